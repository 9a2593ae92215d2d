"""Running text in modern spelling: each token's `norm`, then the words that have since been joined."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from presto.boundaries import Boundaries, places
from presto.document import Document
from presto.fields import Analysis
from presto.formats.plain import divided, without_controls
from presto.formats.words import Words
from presto.lexicon.alphabet import VOWELS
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


def phrase_keys(analyses: Sequence[Analysis], place: int) -> list[str]:
    """For the two words that end at `place`: with the next word, with their tags and the next, and alone."""
    first, second, *after = analyses[place - 1 : place + 2]
    pair, then = f"{first.norm} {second.norm}".lower(), after[0] if after else Analysis("", "", "", norm="")
    return [f"{pair} {then.norm.lower()}", f"{pair} {first.pos} {second.pos} {then.pos[:3]}", pair]


def normalise(text: str, known: Words, tag: Callable[[Document], Document], phrases: Mapping[str, str]) -> str:
    """`tag` gives CATTEX tags. Spaces, line ends and punctuation stay, but apostrophes all become ’."""
    gaps, analyses = analysed(text, known, tag)
    norms = [analysis.norm for analysis in analyses]
    words = [norm.lower() for norm in norms]
    for place in range(1, len(words)):
        keys = phrase_keys(analyses, place) if gaps[place] == " " and norms[place - 1] else []
        pair = next((phrases[key] for key in keys if key in phrases), "")
        if pair == f"{words[place - 1]}-{words[place]}":
            gaps[place] = "-"
        elif pair:
            norms[place - 1], gaps[place], norms[place] = recased(pair, norms[place - 1] + norms[place]), "", ""
        elif keys and analyses[place - 1].lemma == "jusque" and words[place][0] in VOWELS:
            norms[place - 1], gaps[place] = recased("jusqu'", norms[place - 1]), ""
        elif not gaps[place] and words[place - 1][-1].isalpha():
            gaps[place] = " " * words[place][0].isalpha()  # ell'a is elle a, and tresbon très bon
        elif gaps[place] == " " and _is_enclitic(words, analyses, place):
            euphonic = words[place - 1][-1] in "aec" and words[place][0] in "ieo" and words[place] != "en"
            gaps[place] = "-t-" if euphonic else "-"
    spelt = "".join(gap + norm for gap, norm in zip(gaps, [*norms, ""], strict=True))
    return re.sub(r"(?<=\w)'", "’", spelt)
