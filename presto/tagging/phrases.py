"""The stage that gives a phrase, such as parce que, the analysis of a user's patch. Its words stay tokens."""

from collections.abc import Iterator

import numpy as np

from presto.analyses import ByField, Given
from presto.document import FOREIGN, Document
from presto.lexicon.lookup import Analyser
from presto.lexicon.patches import Patch
from presto.lexicon.store import Entry
from presto.tagging.agreeing import Alternatives
from presto.tagging.lemmas import recased

type _Way = tuple[Patch, tuple[Entry, ...]]  # with an entry for each token


class Phrases:
    def __init__(self, analyser: Analyser) -> None:
        self._fold, self._by_first_word = analyser.fold, dict[str, list[_Way]]()
        for patch in reversed(analyser.phrases):  # a later row stands over an earlier one
            for words in (patch.words, (patch.entry,)):  # a ready-made token may hold the whole phrase
                self._by_first_word.setdefault(words[0].form, []).append((patch, words))
        self._words = {word.form for ways in self._by_first_word.values() for _, words in ways for word in words}

    def _keys(self, analyses: ByField) -> Iterator[set[str]]:
        """A word of a phrase stands for its old spellings, and que for qu' too."""
        for form, norm in zip(self._fold(analyses["form"]), map(str.lower, analyses["norm"]), strict=True):
            yield self._words & {form, norm, *([f"{norm[:-1]}e"] if norm.endswith("'") else ())}

    def found(self, document: Document) -> dict[int, tuple[Patch, Entry]]:
        """By token. Of phrases that overlap, the first is taken, and then the longest."""
        found = dict[int, tuple[Patch, Entry]]()
        keys = document.analyses.rendered(self._keys).take(document.tagged())
        tokens = np.flatnonzero(keys.astype(bool) & (document.flags & FOREIGN == 0))
        ends = document.sentences.take(document.sentences.searchsorted(tokens, "right"))
        for token, end in zip(tokens.tolist(), ends.tolist(), strict=True):
            ways = (way for key in sorted(keys[token]) for way in self._by_first_word.get(key, ()))
            fitting = [
                (patch, words)
                for patch, words in ways
                if token + len(words) <= end and all(word.form in keys[at] for at, word in enumerate(words, token))
            ]
            if fitting and token not in found:
                patch, words = max(fitting, key=lambda way: len(way[1]))
                found |= {at: (patch, word) for at, word in enumerate(words, token)}
        return found

    def given(self, document: Document, lexicon: Alternatives) -> dict[int, list[Given]]:
        def said(word: Entry, form: str) -> Given:
            tag = next(iter(lexicon.tags(word.pos, word.lemma)), word.pos)
            values = {
                "lemma": word.lemma,
                "pos": tag,
                "morph": word.morph,
                "norm": word.norm and recased(word.norm, form),
            }
            return Given("patch", {name: value for name, value in values.items() if value})

        return {token: [said(word, document.forms[token])] for token, (_, word) in self.found(document).items()}
