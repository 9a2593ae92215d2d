"""The tags of the MCVF and PPCHF corpora, as the CATTEX tags that each leaves possible."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from presto import resources, tagset
from presto.fields import Analysis
from presto.files import read_text
from presto.tagging.types import sign_tag
from presto.tokenizer import forms_in, is_word

_LEAF = re.compile(r"\(([A-Z]+)[^ ()]* ([^ ()]+)\)")
_SIGNS = {"<slash>": "/", "<paren>": "(", "<$$paren>": ")", "<<": "«", ">>": "»"}
_STARTS = {row["penn"]: tuple(row["cattex"].split()) for row in resources.table(resources.LEXICONS / "penn.tsv")}


def spelt(word: str) -> str:
    """~ follows a letter that has a tilde, + precedes an abbreviated one, and # stands for a missing apostrophe."""
    return re.sub("[#=+@]", "", _SIGNS.get(word, word).replace("+q", "q~").replace("~", "\u0303"))


def is_text(label: str, word: str) -> bool:
    return label not in ("CODE", "ID") and word[0] != "*" and word.strip("@") not in ("0", "EOS", "eos")


def bracketed(paths: Sequence[Path]) -> Iterator[str]:
    return (tree for path in paths for tree in re.split(r"\n\s*\n", read_text(path)))


def _tags(labels: Sequence[str]) -> str:
    """For the words of a token."""
    if len(labels) == 1:
        starts = _STARTS.get(labels[0], ())
    elif labels[0] in ("P", "DAT", "DF"):
        starts = ("PRE.", "DETndf") if labels[1] in ("D", "DF", "WPRO", "WD") else ()
    else:
        starts = ("DETcom",) if labels[:2] in (["D", "VPP"], ["DZ", "VPP"]) else ()
    return " ".join(tag for tag in tagset.CATTEX if tag.startswith(starts) and ("." in tag) <= (len(labels) > 1))


def _tokens(tree: str) -> Iterator[Analysis]:
    """`a@ @u` is one token. An elided word or très stays apart, as we would cut it."""
    labels, form = list[str](), ""
    for label, word in _LEAF.findall(tree):
        if not is_text(label, word):
            continue
        labels, form = [*labels, label], form + spelt(word)
        if not word.endswith("@") or re.fullmatch("(?i)tres@|qu@|[cjmnst]@", word):
            parts = forms_in(form)
            for part in parts:
                yield Analysis(part, "", sign_tag(part) if not is_word(part) else _tags(labels) * (len(parts) == 1))
            labels, form = [], ""


def sentences(paths: Sequence[Path]) -> list[list[Analysis]]:
    """A tree is one clause, which often ends at a comma."""
    found, sentence = [], list[Analysis]()
    for tree in bracketed(paths):
        sentence += _tokens(tree)
        if sentence and (sentence[-1].form in ".?!" or "EOS" in tree):
            found.append(sentence)
            sentence = []
    return found
