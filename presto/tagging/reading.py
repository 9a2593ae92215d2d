"""The words that the tagger reads, where they are not a document's forms, and the way back to those.

The l of lhomme is read as l', a token that its editor has spelt out as that spelling, and a token that holds
several words as all of them.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from presto import tagset
from presto.columns import Array, Column, spread
from presto.document import DIVIDED, GLUED, NAMED, Document
from presto.fields import Analysis
from presto.tagging import names
from presto.tagging.division.cuts import Cutter
from presto.tagging.division.parts import words_in
from presto.tagging.types import KnownTypes
from presto.tokenizer import HYPHEN, is_word, word_lists

_STROKES = "\u0303\u0304"


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    lists = word_lists()
    return re.compile(f"{lists['glued_elided']}|(?i:q[{_STROKES}]?|entr)"), re.compile(
        f"{lists['glued_adverb']}{HYPHEN}"
    )


def _in_full(first: str, second: str) -> tuple[str, str]:
    """Two words that touch, as they are printed apart. The stroke of q̃lle stands for letters of both."""
    elided, adverb = _patterns()
    if adverb.fullmatch(first):
        return first[:-1], second
    if not elided.fullmatch(first):
        return first, second
    letters = first.rstrip(_STROKES)
    return f"{letters}{'u' * (letters[-1] in 'qQ')}'", f"{'e' * (letters != first)}{second}"


def as_elided(form: str) -> str:
    """A piece of a glued form, as it is printed apart."""
    return _in_full(form, "")[0]


def touching(document: Document) -> dict[int, str]:
    """How the tokens are read that are glued to a word."""
    forms, read = document.forms, dict[int, str]()
    tokens = (document.flags[:-1] & GLUED).nonzero()[0]
    if len(tokens):
        opens_word = np.array([form[0].isalpha() or form[0] == "\u0365" for form in forms.values])
        tokens = tokens[opens_word.take(forms.codes.take(tokens + 1))]
        tokens = tokens[forms.take(tokens).compact().where(lambda form: form[-1] not in "'’" and is_word(form))]
    in_full = cache(_in_full)
    for token in tokens.tolist():
        read[token], read[token + 1] = in_full(read.get(token) or forms[token], forms[token + 1])
    return {token: word for token, word in read.items() if word != forms[token]}


def _spelt_out(form: str) -> list[str]:
    words = words_in(form)
    for at in range(len(words) - 1):
        words[at : at + 2] = _in_full(words[at], words[at + 1])
    return words


def _compound(form: str, words: Sequence[Analysis], tags: str) -> Analysis:
    """As CATTEX has que_il. The morphology is that of the last word."""
    if len(words) == 1:
        return words[0]._replace(form=form)
    if all(each.origin == "foreign" for each in words):
        return words[0]._replace(form=form, lemma="".join(each.lemma.strip("'") for each in words), norm=form)
    lemma, pos = "_".join(each.lemma for each in words), tagset.compound([each.pos for each in words], tags)
    norm = "".join(each.norm + " " * (each.norm[-1] != "'") for each in words[:-1]) + words[-1].norm
    return words[-1]._replace(form=form, lemma=lemma, pos=pos, norm=norm)


class AsRead:
    """`document` is what the tagger is to tag, and `types` are those of its tokens."""

    def __init__(self, source: Document, known: KnownTypes, cutter: Cutter) -> None:
        self._source, self.document, self.types = source, source, known.of(source.forms)
        words = {token: [word] for token, word in touching(source).items()}
        if (source.flags & DIVIDED == 0).any():
            glued, spelt_out = cutter.glued(self.types, source.sentences), cache(_spelt_out)
            glued = glued[source.flags.take(glued) & DIVIDED == 0].tolist()
            words |= {token: spelt_out(source.forms[token]) for token in glued}
        if "reading" in source.fields:
            readings = source.labels("reading")
            words |= {token: readings[token].split() for token in np.flatnonzero(readings.where(bool)).tolist()}
        if (source.flags & NAMED).any():
            self._read_names(words, known)
        self._tokens = np.array(sorted(words), int)
        if words or self.document is not source:
            self._read([words[token] for token in self._tokens.tolist()], known)

    def _read(self, words: list[list[str]], known: KnownTypes) -> None:
        source, sizes = self._source, np.array(list(map(len, words)), int)
        self._sizes, more = sizes, self._tokens.repeat(sizes - 1)
        self._firsts = self._tokens + (sizes - 1).cumsum() - (sizes - 1)  # of those tokens' words
        codes, flags, self.types = (
            np.insert(each, more, each[more]) for each in (source.forms.codes, self.document.flags, self.types)
        )
        sentences = source.sentences + more.searchsorted(source.sentences)
        self.document = Document(source.path, Column(source.forms.values, codes), sentences, flags)
        self._replace(spread(self._firsts, sizes), [word for each in words for word in each], known)

    def _read_names(self, words: dict[int, list[str]], known: KnownTypes) -> None:
        """With a capital. Only they stay marked."""
        source = self._source
        marked = [token for token in (source.flags & NAMED).nonzero()[0].tolist() if len(words.get(token, "")) < 2]
        forms = [words[token][0] if token in words else source.forms[token] for token in marked]
        found = names.marked_names(np.array(marked, int), forms, self.types, known)
        flags = source.flags & ~np.uint8(NAMED)
        flags[list(found)] |= NAMED
        words |= {token: [name] for token, name in found.items() if name != source.forms[token]}
        self.document = Document(source.path, source.forms, source.sentences, flags)

    def _replace(self, words: Array, forms: list[str], known: KnownTypes) -> None:
        old, new = self.document.forms, Column.of(forms)
        self.types[words], codes = known.beside(forms, self.types.take(words)), old.codes.copy()
        codes[words] = new.codes + len(old.values)
        self.document = replace(self.document, forms=Column([*old.values, *new.values], codes))

    def hand_back(self) -> None:
        """Gives the source its analyses, once `document` has them."""
        source, read = self._source, self.document
        if read is source:
            return
        later = spread(self._firsts + 1, self._sizes - 1)
        analysis = self._analyses(read.tagged(), later, read.tagset)
        universal = None if read.universal is None else self._analyses(read.universal, later, "ud")
        source.set_analyses(read.analyses, analysis, universal)
        source.set_tagger(read.model, read.tagset)
        confidence = None if read.confidence is None else np.delete(read.confidence, later)
        if confidence is not None and read.confidence is not None:
            np.multiply.at(confidence, self._tokens.repeat(self._sizes - 1), read.confidence[later])
        source.fill("confidence", confidence)

    def _analyses(self, of_words: Array, later: Array, tags: str) -> Array:
        """`later` are the words that are not the first of their token."""
        table, forms = self.document.analyses, self._source.forms

        @cache
        def row(form: str, *numbers: int) -> int:
            return table.number(_compound(form, [table.rows[number] for number in numbers], tags))

        analysis = np.delete(of_words, later)
        spans = zip(self._tokens.tolist(), self._firsts.tolist(), (self._firsts + self._sizes).tolist(), strict=True)
        analysis[self._tokens] = [row(forms[token], *of_words[start:end].tolist()) for token, start, end in spans]
        return analysis
