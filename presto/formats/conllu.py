"""CoNLL-U export: UD tags and features, with the document's own tag in XPOS."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from presto import tagset
from presto.document import GLUED, NOTE, Analysis, Array, Document
from presto.formats.conllu_reader import CHECKS, CORRECTED_MARK, check, read
from presto.formats.lines import described

__all__ = ["read", "write"]

_UPOS = {tag for tag in tagset.TAGS["ud"] if "+" not in tag}
_CONTRACTION = re.compile(r"(?:(?P<singular>du|au(?!l?x|s(?:[dq]|$))|ou)|d[eé][sz]|aul?[xsz]|[eéè][sz])(?P<rest>.*)")


class _Token(NamedTuple):
    form: str
    words: list[str]  # fields FORM to FEATS of each
    misc: str
    check: str


def _field(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split()) or "_"


def _misc_value(text: str) -> str:
    return _field(text).replace("\\", "\\\\").replace("|", "\\p")


def _words(row: Analysis) -> list[tuple[str, str, str]]:
    """Form, lemma and tag of each word. Only the tag says that *du* or *des* is a contraction."""
    tags = [tag if tag in _UPOS else "X" for tag in row.pos.split("+")]
    if len(tags) > 1:
        lemmas = row.lemma.split("_")
        found = _CONTRACTION.fullmatch((row.norm or row.form).lower().replace("ſ", "s"))
        if found and len(tags) == 2:
            if len(lemmas) != 2:
                rest = "quel" if "q" in found["rest"] else "dit" if found["rest"] else ""
                lemmas = [{"d": "de", "a": "à"}.get(found[0][0], "en"), f"le{rest}"]
            article = ("le" if found["singular"] else "les") + found["rest"]
            return list(zip([lemmas[0].lower(), article], lemmas, tags, strict=True))
        if len(lemmas) == len(tags):
            return list(zip(lemmas, lemmas, tags, strict=True))
    return [
        (
            row.form,
            row.lemma,
            "VERB" if tags[0] == "AUX" and row.lemma.lower() not in tagset.AUXILIARIES else tags[0],
        )
    ]


def _token(universal: Analysis, own: Analysis) -> _Token:
    words, xpos = _words(universal), _field(own.pos).replace(" ", "_")
    features = [*["_"] * (len(words) - 1), (tagset.allowed_features(universal.morph, words[-1][2]) or "_")]
    fields = [
        f"{_field(form)}\t{_field(lemma)}\t{tag}\t{xpos}\t{feats}"
        for (form, lemma, tag), feats in zip(words, features, strict=True)
    ]
    misc = f"Norm={_misc_value(own.norm)}" if own.norm else ""
    misc += f"|{CORRECTED_MARK}" * (own.origin == "corrected")
    return _Token(_field(own.form), fields, misc, check(fields, own.norm and _field(own.norm)))


def _tokens(doc: Document) -> tuple[list[_Token], Array]:
    """The distinct tokens, and which of them each token of the text is."""
    if doc.universal is None and doc.tagset != "ud":
        raise ValueError("CoNLL-U needs UD tags: tag the document with universal=True")
    rows = doc.analyses.rows
    universal = doc.tagged() if doc.universal is None else doc.universal
    pairs, kinds = np.unique(universal.astype(np.int64) * len(rows) + doc.tagged(), return_inverse=True)
    return [_token(rows[pair // len(rows)], rows[pair % len(rows)]) for pair in pairs.tolist()], kinds


def _comments(doc: Document) -> Iterator[str]:
    """What stands above each sentence, but for its text."""
    stem = re.sub(r"[^\w.-]+", "_", _field(doc.identifier or Path(doc.path).stem)).strip("_") or "text"
    openings = {}
    for number, text in enumerate(doc.texts, 1):
        values = {"newdoc id": f"{stem}-t{number}" if len(doc.texts) > 1 else stem}
        values |= {f"meta::{name}": value for name, value in described(text.metadata).items() if value}
        openings[text.start] = "".join(f"# {name} = {_field(value)}\n" for name, value in values.items())
    given, others, used = doc.columns.get("sent_id"), doc.columns.get("comments"), set[str]()
    for number, start in enumerate(doc.sentences[:-1].tolist(), 1):
        name = _field(given[start]).replace(" ", "_") if given and given[start] else f"{stem}-{number}"
        while name in used:
            name += f"-{number}"
        used.add(name)
        note = "# note = yes\n" if doc.flags[start] & NOTE else ""
        yield f"{openings.get(start, '')}# sent_id = {name}\n{note}{others[start] if others else ''}"


def _tree(doc: Document, start: int, tokens: list[_Token]) -> list[str] | None:
    """HEAD and DEPREL of each word, if the input had them and its tokens still split into the same words."""
    if "head" not in doc.columns or "relation" not in doc.columns:
        return None
    tree = []
    for at, token in enumerate(tokens, start):
        heads, relations = doc.columns["head"][at].split("+"), doc.columns["relation"][at].split("+")
        if not len(heads) == len(relations) == len(token.words):
            return None
        tree += [f"{head}\t{relation}" for head, relation in zip(heads, relations, strict=True)]
    return tree


def _miscs(ours: str, others: str, words: int) -> list[str]:
    """MISC of each line of a token. The input's values stay on their lines, unless those are now other lines."""
    lines = others.split("\t")
    if len(lines) != words + (words > 1):
        lines = ["|".join(dict.fromkeys(filter(None, "|".join(lines).split("|"))))]
    return [line.strip("|") or "_" for line in [f"{ours}|{lines[0]}", *lines[1:]]]


def _sentence(doc: Document, start: int, tokens: list[_Token], glued: list[bool]) -> str:
    tree, own_ids, others = _tree(doc, start, tokens), doc.own_ids, doc.columns.get("misc")
    text, lines, number = [], [], 0
    for at, ((form, words, misc, _), is_glued) in enumerate(zip(tokens, glued, strict=True), start):
        text.append(form if is_glued else f"{form} ")
        if is_glued:
            misc += "|SpaceAfter=No"
        if at in own_ids:
            misc += f"|TokenId={_misc_value(own_ids[at])}"
        miscs = _miscs(misc, others[at], len(words)) if others else [misc.lstrip("|") or "_"]
        if len(words) > 1:
            lines.append(f"{number + 1}-{number + len(words)}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{miscs.pop(0)}\n")
        for word in words:
            misc = miscs.pop(0) if miscs else "_"
            link = tree[number] if tree else "_\t_"
            number += 1
            lines.append(f"{number}\t{word}\t{link}\t_\t{misc}\n")
    checks = "".join([token.check for token in tokens])
    return f"# text = {''.join(text).rstrip()}\n# {CHECKS} = {checks}\n{''.join(lines)}\n"


def write(doc: Document, stream: BinaryIO) -> None:
    distinct, kinds = _tokens(doc)
    table = np.fromiter(distinct, object, len(distinct))
    glued = doc.flags & GLUED > 0
    # A stray accent would combine with the letter before it, and `text` would no longer be NFC.
    stray = np.array([unicodedata.combining(token.form[0]) > 0 for token in distinct], bool)
    glued[:-1] &= ~stray[kinds[1:]]
    bounds = doc.sentences.tolist()
    for comments, start, end in zip(_comments(doc), bounds, bounds[1:], strict=False):
        sentence = _sentence(doc, start, table[kinds[start:end]].tolist(), glued[start:end].tolist())
        stream.write((comments + sentence).encode())
