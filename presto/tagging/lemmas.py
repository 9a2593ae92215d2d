"""From a chosen entry to the strings of an analysis: the lemma and where it came from, and the modern spelling."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from presto.columns import Array
from presto.lexicon import numerals
from presto.lexicon.lookup import Analyser
from presto.lexicon.numerals import NUMERAL
from presto.resources import listed
from presto.tagging.guesser import OPEN_CLASSES, Guesser
from presto.tagging.model import Model
from presto.tokenizer import is_word

_NUMBERS = listed("number_tags")
_INFLECTED_ALIKE = {*listed("inflected_alike"), *_NUMBERS}
_WORD_START = re.compile(r"(?<![^\W\d_])[^\W\d_]")


def recased(word: str, form: str) -> str:
    """A lower-case word, with the capitals of the form."""
    if form.islower():
        return word
    if form[1:].islower() and form[0].isupper():
        return word[:1].upper() + word[1:]
    # QVand starts with a drop capital.
    if form.lower() == word and not (form[:2].isupper() and form[2:].islower() and form.isalpha()):
        return form
    if len(form) > 1 and form.isupper():
        return word.upper()
    capitals = (start[0].isupper() for start in _WORD_START.finditer(form))
    return _WORD_START.sub(lambda start: start[0].upper() if next(capitals, False) else start[0], word)


class Lemmatised(NamedTuple):
    lemmas: list[str]
    morphs: list[str]
    norms: list[str]
    origins: list[str]


class Lemmatiser:
    def __init__(self, model: Model, analyser: Analyser) -> None:
        self._model, self._analyser = model, analyser

    @cached_property
    def _guesser(self) -> Guesser:
        return Guesser(self._model.endings, self._model.lexicon.lemmas, self._analyser.rules)

    @cached_property
    def _remembered(self) -> tuple[set[str], set[str]]:
        """The forms and the lemmas of which the model's corpora have something to say."""
        model = self._model
        return {form for form, _, _ in (*model.lemmas, *model.norms)}, {
            lemma for form, _, lemma in model.lemmas if not form
        }

    def from_entries(
        self, forms: Sequence[str], folded: Sequence[str], tags: Sequence[str], entries: Array, paths: Array
    ) -> Lemmatised:
        """In CATTEX: `tags` are the chosen ones, which an entry's may differ from."""
        analyser, lexicon = self._analyser, self._analyser.lexicon
        inflections = list(map(lexicon.inflections.__getitem__, lexicon.inflection.take(entries).tolist()))
        moderns = analyser.moderns(entries, paths)
        words = Lemmatised(
            list(map(lexicon.lemmas.__getitem__, lexicon.lemma.take(entries).tolist())),
            [morph for _, morph in inflections],
            moderns,
            ["lexicon" if modern == key else "rule" for modern, key in zip(moderns, folded, strict=True)],
        )
        for place in [place for place, (pos, _) in enumerate(inflections) if pos != tags[place]]:
            pos, tag = inflections[place][0], tags[place]
            if not (pos in _INFLECTED_ALIKE and tag in _INFLECTED_ALIKE):
                words.morphs[place] = ""
            if tag in _NUMBERS and pos not in _NUMBERS and NUMERAL.fullmatch(folded[place]):
                words.lemmas[place], moderns[place], words.origins[place] = (
                    forms[place],
                    folded[place],
                    "rule",
                )
        for place in (entries >= analyser.first_patched).nonzero()[0].tolist():
            words.origins[place] = "patch"
        return self._finished(words, forms, folded, tags)

    def guessed(self, forms: Sequence[str], folded: Sequence[str], tags: Sequence[str]) -> Lemmatised:
        """For forms that the lexicon does not have with their tag."""
        rows = []
        moderns, romans = self._guesser.modernise(folded, tags), numerals.roman(forms, folded).tolist()
        for form, key, tag, modern, is_roman in zip(forms, folded, tags, moderns, romans, strict=True):
            if not is_word(form):
                sign = "…" if form.startswith("...") else form
                rows.append((sign, "", sign, "lexicon"))
            elif tag == "ETR":
                rows.append((key.replace("~", ""), "", form.lower(), "foreign"))
            elif is_roman or ((tag in _NUMBERS or not key.isalpha()) and NUMERAL.fullmatch(key)):
                rows.append((form, "", form.lower(), "rule"))
            elif tag == "NOMpro":
                name = recased(modern, form.title() if form.isupper() or form.islower() else form)
                rows.append((name, "", modern, "guess"))
            else:
                lemma, morph = self._guesser.lemma(modern, tag) if tag in OPEN_CLASSES else (modern, "")
                rows.append((lemma, morph, modern, "guess"))
        return self._finished(Lemmatised(*map(list, zip(*rows, strict=True))), forms, folded, tags)

    def _finished(
        self, words: Lemmatised, forms: Sequence[str], folded: Sequence[str], tags: Sequence[str]
    ) -> Lemmatised:
        """With the corpora's answer where it is not the lexicon's, and the forms' capitals."""
        lemmas, _, moderns, origins = words
        known_forms, known_lemmas = self._remembered
        for place in [at for at, key in enumerate(folded) if key in known_forms or lemmas[at] in known_lemmas]:
            key, tag = folded[place], tags[place]
            if origins[place] != "patch":
                moderns[place] = self._model.norms.get((key, tag, moderns[place]), moderns[place])
                if theirs := self.attested(key, tag, lemmas[place]):
                    lemmas[place], origins[place] = theirs, "corpus"
        norms = [word if form.islower() else recased(word, form) for word, form in zip(moderns, forms, strict=True)]
        return words._replace(norms=norms)

    def attested(self, folded: str, tag: str, lemma: str) -> str | None:
        """The corpora's lemma, where the lexicon gives `lemma`."""
        theirs = self._model.lemmas.get((folded, tag, lemma)) or self._model.lemmas.get(("", tag, lemma))
        return theirs if theirs and not self._analyser.is_removed(folded, theirs, tag) else None
