"""Finds the text that corrections were made on by its content, for when it has been renamed or moved."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, MutableMapping, Sequence
from pathlib import Path
from typing import NamedTuple

from presto.document import Document
from presto.errors import InputError
from presto.gold.anchors import Anchor, AnchoredText

SAMPLE = 24  # of a lot's corrections are looked for
# How well a text fits a lot: the share of that sample which it has, or SAME if it has not changed at all.
SAME, RIVALS, STAYS, MOVES = 2.0, 0.8, 0.5, 0.3


class Lot(NamedTuple):
    """Corrections that were made on one version of one text."""

    home: str  # the name that they are filed under
    version: str
    sample: tuple[Anchor, ...]

    @classmethod
    def of(cls, home: str, anchors: Sequence[Anchor]) -> Lot:
        return cls(home, anchors[0].version, tuple(anchors[:: -(-len(anchors) // SAMPLE)]))

    def fit(self, anchored: AnchoredText) -> float:
        if self.version == anchored.version:
            return SAME
        return sum(map(bool, anchored.spans(self.sample))) / len(self.sample)


class Finder:
    """Reads the text that a lot is filed under, and the others only if that one does not fit.

    `memory` keeps what was found, under each text's `digest`, so that no text is read twice for one lot.
    """

    def __init__(
        self,
        texts: Mapping[str, Path],
        read: Callable[[Path], Document],
        digest: Callable[[Path], str] = str,
        memory: MutableMapping[str, dict[str, float]] | None = None,
    ) -> None:
        self.texts, self._read, self._digest = texts, read, digest
        self._memory = {} if memory is None else memory

    def remembered(self) -> dict[str, dict[str, float]]:
        """The memory, without the texts that have since changed or gone."""
        return {key: self._memory[key] for key in map(self._digest, self.texts.values()) if key in self._memory}

    def _fits(self, name: str, lots: Iterable[Lot]) -> dict[Lot, float]:
        known = self._memory.setdefault(self._digest(self.texts[name]), {})
        keys = {lot: hashlib.sha256(repr(lot[1:]).encode()).hexdigest()[:16] for lot in lots}
        if new := [lot for lot, key in keys.items() if key not in known]:
            try:
                document = self._read(self.texts[name])
            except InputError:  # whatever tags it will say so
                return dict.fromkeys(keys, 0)
            anchored = AnchoredText.of(document)
            known.update((keys[lot], lot.fit(anchored)) for lot in new)
        return {lot: known[key] for lot, key in keys.items()}

    def owners(self, lots: Sequence[Lot]) -> list[list[str]]:
        """The texts of each lot: none if its text is gone, several if that was cut in two or copied."""
        at_home = dict.fromkeys(lots, 0.0)
        for name in {lot.home for lot in lots}.intersection(self.texts):
            at_home |= self._fits(name, (lot for lot in lots if lot.home == name))
        strays = [lot for lot, fit in at_home.items() if fit < STAYS]
        fits = {name: self._fits(name, strays) for name in self.texts} if strays else {}

        def owners(lot: Lot) -> list[str]:
            if at_home[lot] >= STAYS:
                return [lot.home]
            # The text that has not changed may be a backup of the one that has.
            least = RIVALS if any(each[lot] == SAME for each in fits.values()) else MOVES
            found = [name for name, each in fits.items() if each[lot] >= least or (name == lot.home and each[lot])]
            return found or [lot.home] * (lot.home in self.texts)

        return list(map(owners, lots))
