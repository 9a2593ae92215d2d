"""Running text in modern spelling: each token's `norm`, then the words that have since been joined."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from presto.boundaries import Boundaries, places
from presto.document import Document
from presto.fields import Analysis
from presto.formats.plain import divided, without_controls
from presto.formats.words import Words
from presto.resources import listed
from presto.tagging.lemmas import recased
from presto.tokenizer import Tokens

_SUBJECTS = set(listed("subject_pronouns"))
_OBJECTS = set(listed("pronouns_after_imperative"))
_BEFORE_VERB = set(listed("between_subject_and_verb"))


class Spaced(NamedTuple):
    gaps: list[str]  # before each token, then after the last
    analyses: list[Analysis]


def analysed(text: str, words: Words, tag: Callable[[Document], Document]) -> Spaced:
    def within_lines(tokens: Tokens) -> Boundaries:
        found, starts = words.divide(tokens), places(tokens.forms)
        first_of_lines = starts[tokens.starts.searchsorted([each.end() for each in re.finditer("\n", text)])]
        return {place: found[place] for place in found.keys() - set(first_of_lines.tolist())}

    document, tokens = divided(without_controls(text), words._replace(divide=within_lines))
    tag(document)
    bounds = zip([0, *tokens.ends.tolist()], [*tokens.starts.tolist(), len(text)], strict=True)
    return Spaced([text[start:end] for start, end in bounds], list(document))


def _is_enclitic(words: Sequence[str], analyses: Sequence[Analysis], place: int) -> bool:
    """Whether a pronoun belongs to the verb before it, which printers long left without a hyphen."""
    verb, pronoun = analyses[place - 1], words[place]
    if verb.pos != "VERcjg" or not analyses[place].pos.startswith("PRO"):
        return False
    after = analyses[place + 1].pos if place + 1 < len(words) else ""
    if "MODE=imp" in verb.morph and pronoun in _OBJECTS and after != "VERinf":
        return True
    before = place - 2
    while before >= 0 and words[before] in _BEFORE_VERB:
        before -= 1
    if pronoun not in _SUBJECTS or after == "VERcjg" or (before >= 0 and words[before] == pronoun):
        return False
    if pronoun == "ce":
        return verb.lemma == "être" and after != "PROrel"
    agreement = {feature for feature in analyses[place].morph.split("|") if feature.startswith(("PERS", "NOMB"))}
    return agreement <= set(verb.morph.split("|"))


def normalise(text: str, known: Words, tag: Callable[[Document], Document], phrases: Mapping[str, str]) -> str:
    """`tag` gives CATTEX tags. Spaces, line ends and punctuation stay, but apostrophes all become ’."""
    gaps, analyses = analysed(text, known, tag)
    norms = [analysis.norm for analysis in analyses]
    words = [norm.lower() for norm in norms]
    joined = False
    for place in range(1, len(words)):
        pair = phrases.get(f"{words[place - 1]} {words[place]}") if gaps[place] == " " and not joined else None
        joined = pair is not None
        if pair is not None:
            norms[place - 1], gaps[place], norms[place] = (
                recased(pair, norms[place - 1] + norms[place]),
                "",
                "",
            )
        elif not gaps[place] and words[place - 1][-1].isalpha():
            gaps[place] = " " * words[place][0].isalpha()  # ell'a is elle a, and tresbon très bon
        elif gaps[place] == " " and _is_enclitic(words, analyses, place):
            euphonic = words[place - 1][-1] in "aec" and words[place][0] in "ieo" and words[place] != "en"
            gaps[place] = "-t-" if euphonic else "-"
    spelt = "".join(gap + norm for gap, norm in zip(gaps, [*norms, ""], strict=True))
    return re.sub(r"(?<=\w)'", "’", spelt)
