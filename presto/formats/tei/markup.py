"""The tags of a serialised document, as arrays: where each stands, its name, its partner and its parent."""

import re
from collections.abc import Iterable
from functools import cached_property
from html import unescape
from itertools import repeat

import numpy as np

from presto.columns import Array, Column
from presto.formats.tei.parsing import NAMESPACE, Source
from presto.identifiers import ID_PREFIX
from presto.tokenizer import code_points

REMARK = "!"  # the name given to comments and processing instructions
ALIEN = "?"  # and to elements of other namespaces

_REMARKS = re.compile(r"<(?:!--.*?--|\?.*?\?)>", re.S)
_NAME = re.compile(r"</?([^ />]+)")


class Markup:
    """Piece `i` is the text between tag `i` and the next tag."""

    def __init__(self, source: Source) -> None:
        self.xml = source.root
        # Without the inside of remarks, every < opens a tag and every > closes one.
        self.plain = _REMARKS.sub(lambda found: "<!".ljust(len(found[0]) - 2) + "/>", self.xml)
        self.points = code_points(self.plain)
        self.starts = np.flatnonzero(self.points == ord("<")).astype(np.int32)
        self.ends = np.flatnonzero(self.points == ord(">")).astype(np.int32) + 1
        self.closes = self.points[self.starts + 1] == ord("/")
        self.opens = ~self.closes & (self.points[self.ends - 2] != ord("/"))
        self.depth = (self.opens.astype(np.int32) - self.closes).cumsum(dtype=np.int32)  # of each piece

        # Among the tags of one level, in order, each opening is followed by its closing.
        paired = np.flatnonzero(self.opens | self.closes)
        levels = (self.depth + self.closes)[paired].astype(np.int16)
        by_level = paired[levels.argsort(kind="stable")]
        self.partner = np.arange(len(self.starts))
        self.partner[by_level[0::2]], self.partner[by_level[1::2]] = by_level[1::2], by_level[0::2]
        self._openings = by_level[0::2]

        names = Column.of(_NAME.findall(self.plain))
        self.names = Column([self._local(name, source.prefixes) for name in names.values], names.codes.astype(np.intp))
        if aliens := [tag for tag, uri in self.attribute("xmlns").items() if tag and uri != NAMESPACE]:
            self.names.codes[aliens] = self.names.codes[self.partner[aliens]] = len(self.names.values)
            self.names.values.append(ALIEN)

    @staticmethod
    def _local(name: str, prefixes: tuple[str, ...]) -> str:
        prefix, colon, local = name.rpartition(":")
        return local.lower() if not prefix or prefix + colon in prefixes else ALIEN

    def __len__(self) -> int:
        return len(self.starts)

    def named(self, names: Iterable[str]) -> Array:
        """For each tag, whether it has one of these names, in any letter case."""
        wanted = {name.lower() for name in names}
        found = np.array([name in wanted for name in self.names.values])
        return found.take(self.names.codes) if found.any() else np.zeros(len(self), bool)

    def tag_at(self, offsets: Array | list[int]) -> Array:
        """The tag that holds each offset, or that it follows."""
        return self.starts.searchsorted(np.asarray(offsets, np.int32), "right") - 1

    @cached_property
    def _equals(self) -> tuple[Array, Array]:
        """Where each attribute's = stands, and its tag."""
        offsets = np.flatnonzero(self.points == ord("="))
        tags = self.tag_at(offsets)
        inside = (offsets < self.ends[tags]) & (self.points.take(offsets + 1, mode="clip") == ord('"'))
        return offsets[inside], tags[inside]

    def _values(self, name: str) -> tuple[Array, Array]:
        """The tags that have the attribute, and where its value starts in each."""
        offsets, tags = self._equals
        for back, letter in enumerate(f" {name}"[::-1], 1):
            kept = self.points[offsets - back] == ord(letter)
            offsets, tags = offsets[kept], tags[kept]
        return tags, offsets + 2

    def having(self, name: str, start: str) -> Array:
        """The tags with an attribute whose value starts as the regular expression says."""
        tags, offsets = self._values(name)
        return tags[np.array(list(map(re.compile(start).match, repeat(self.plain), offsets.tolist())), bool)]

    @cached_property
    def our_ids(self) -> Array:
        """For each tag, whether its identifier is one that presto gave."""
        tags, offsets = self._values("xml:id")
        for at, letter in enumerate(ID_PREFIX):
            kept = self.points.take(offsets + at, mode="clip") == ord(letter)
            offsets, tags = offsets[kept], tags[kept]
        return np.bincount(tags, minlength=len(self)) > 0

    def attribute(self, name: str, among: Array | None = None) -> dict[int, str]:
        """The value of the attribute, for each tag that has it, or each of the tags `among`."""
        (tags, offsets), plain = self._values(name), self.plain
        if among is not None:
            wanted = np.isin(tags, among)
            tags, offsets = tags[wanted], offsets[wanted]
        values = (unescape(plain[start : plain.index('"', start)]) for start in offsets.tolist())
        return dict(zip(tags.tolist(), values, strict=True))

    def attributes(self, tag: int) -> dict[str, str]:
        written = self.plain[self.starts[tag] : self.ends[tag]]
        return {name: unescape(value) for name, value in re.findall(r' ([^ =]+)="([^"]*)"', written)}

    def within(self, elements: Array) -> Array:
        """For each piece, how many of the elements it lies in. `elements` says which tags are theirs."""
        steps = (elements & self.opens).astype(np.int32) - (elements[self.partner] & self.closes)
        return steps.cumsum(dtype=np.int32)

    @cached_property
    def holder(self) -> Array:
        """For each piece, the opening tag of the innermost element around it."""
        keys = self.depth[self._openings].astype(np.int64) << 32 | self._openings
        found = keys.searchsorted(self.depth.astype(np.int64) << 32 | np.arange(len(self)), "right") - 1
        return self._openings[found] if len(keys) else np.zeros(len(self), np.int64)

    def parent(self, tags: Array) -> Array:
        """Of opening and empty tags."""
        return self.holder[np.maximum(tags - 1, 0)]
