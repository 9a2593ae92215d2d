"""Which tokens a user's patches have changed: their sentences are tagged again without them."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from presto.document import Document
from presto.lexicon.lookup import Analyser
from presto.lexicon.patches import Patch
from presto.tagging.phrases import Phrases


class PatchCounter:
    """`tag` gives a tagset, and has no patches."""

    def __init__(self, analyser: Analyser, tag: Callable[[Document, str], Document]) -> None:
        self._fold, self._tag, self._phrases = analyser.fold, tag, Phrases(analyser)
        self._removals, self._additions = dict[str, list[Patch]](), dict[str, list[Patch]]()
        for patch in analyser.patches:
            if patch.action == "remove":
                self._removals.setdefault(patch.entry.form, []).append(patch)
            else:
                self._additions.setdefault(patch.entry.lemma.lower(), []).append(patch)

    def __call__(self, document: Document) -> Counter[str]:
        """By the `source` of each row."""
        origins = document.column("origin")
        is_patched = origins.where("patch".__eq__)
        if self._removals:
            is_removed = np.array([form in self._removals for form in self._fold(document.forms.values)], bool)
            is_patched |= is_removed.take(document.forms.codes) & ~origins.where({"corrected", "editor"}.__contains__)
        if not is_patched.any():
            return Counter()
        chosen = np.logical_or.reduceat(is_patched, document.sentences[:-1])
        after = document.take_sentences(chosen)
        before, tokens = (
            self._tag(after.untagged(), after.tagset),
            np.flatnonzero(is_patched[chosen.repeat(np.diff(document.sentences))]),
        )
        phrases, found = self._phrases.found(before), Counter[str]()
        for token, form in zip(tokens.tolist(), self._fold(after.forms.take(tokens).tolist()), strict=True):
            if (old := before[token])[1:5] == (new := after[token])[1:5]:
                continue
            if token in phrases:
                rows = [phrases[token][0]]
            elif new.origin == "patch":  # by its own form, or else by another spelling of it
                rows = sorted(self._additions.get(new.lemma.lower(), ()), key=lambda each: each.entry.form != form)
            else:
                rows = [each for each in self._removals[form] if each.entry.lemma.lower() in ("", old.lemma.lower())]
            found.update(each.source for each in rows[:1])
        return found
