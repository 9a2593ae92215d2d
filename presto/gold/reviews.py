"""The journals of the review page. Each is filed under the name that its text had at the time."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from presto.errors import InputError
from presto.folders import all_files
from presto.gold.people import is_journal

if TYPE_CHECKING:
    from presto.gold.anchors import AnchoredText
    from presto.gold.corrections import Journal
    from presto.gold.following import Finder, Lot

FOLDER = "texts"

Moves = dict[str, dict[str, list[str]]]  # by folder, then by version: the texts, where they are not the folder's


@dataclass
class Reviews:
    annotations: Path
    moves: Moves = field(default_factory=dict)

    def folder(self, name: str) -> Path:
        return self.annotations / FOLDER / name

    def names(self) -> list[str]:
        """Of the folders that have journals."""
        root = self.annotations / FOLDER
        found = filter(is_journal, all_files(root) if root.is_dir() else ())
        return sorted({path.parent.relative_to(root).as_posix() for path in found} - {"."})

    def filed(self, name: str) -> list[Path]:
        return sorted(filter(is_journal, self.folder(name).glob("*")))

    def homes(self, name: str) -> list[str]:
        """The folders that may have corrections of this text."""
        moved = (home for home, lots in self.moves.items() if any(name in owners for owners in lots.values()))
        return list(dict.fromkeys([*moved, name]))

    def files(self, name: str) -> list[Path]:
        return [path for home in self.homes(name) for path in self.filed(home)]

    def journals(self, name: str, wanted: Callable[[Path], bool] = bool) -> list[Journal]:
        """Those of `files` that are `wanted`, each with its corrections of this text alone."""
        from presto.gold.journal import read

        found = []
        for home in self.homes(name):
            lots = self.moves.get(home, {})
            for whole in map(read, filter(wanted, self.filed(home))):
                own = [each for each in whole.corrections if name in lots.get(each.anchor.version, [home])]
                found.append(replace(whole, corrections=own))
        return found

    def lots(self) -> list[Lot]:
        from presto.gold.following import Lot
        from presto.gold.journal import read

        anchors: dict[tuple[str, str], dict] = {}
        for home in self.names():
            for path in self.filed(home):
                with suppress(InputError):  # it is reported when its text is corrected
                    for each in read(path).corrections:
                        anchors.setdefault((home, each.anchor.version), {})[each.anchor] = None
        return [Lot.of(home, list(each)) for (home, _), each in anchors.items()]

    def followed(self, finder: Finder, lots: Iterable[Lot] | None = None) -> Reviews:
        """With the corrections, or only these `lots` of them, given to the texts that now have their words."""
        listed, moves = self.lots() if lots is None else list(lots), Moves()
        for lot, owners in zip(listed, finder.owners(listed), strict=True):
            if owners and owners != [lot.home]:
                moves.setdefault(lot.home, {})[lot.version] = owners
        return Reviews(self.annotations, moves)

    def of_text(self, name: str, anchored: AnchoredText, finder: Finder) -> Reviews:
        """Enough for one text: what was made on it under another name, and on another under this one."""
        from presto.gold.following import MOVES

        lots = (lot for lot in self.lots() if lot[:2] != (name, anchored.version))
        return self.followed(finder, (lot for lot in lots if lot.home == name or lot.fit(anchored) >= MOVES))

    def reviewed(self, texts: Iterable[str]) -> list[str]:
        """Those of the texts that have journals."""
        moved = {name for lots in self.moves.values() for owners in lots.values() for name in owners}
        return sorted(moved.union(self.names()).intersection(texts))

    def unread(self) -> list[str]:
        """What to say of the other files among the journals."""
        root = self.annotations / FOLDER
        files = (
            path for path in (all_files(root) if root.is_dir() else ()) if path.parent == root or not is_journal(path)
        )
        return [f"{path}: not read: only journals in {root / '<text>'} are read here" for path in files]

    def orphans(self, texts: Iterable[str]) -> list[str]:
        """The folders that no text has, by name or by content."""
        return sorted(set(self.names()).difference(texts, self.moves))

    def unapplied(self, texts: Iterable[str]) -> list[str]:
        cause = "not applied: none of the texts has this name, or these words"
        return [f"{self.folder(name)}: {cause}" for name in self.orphans(texts)]
