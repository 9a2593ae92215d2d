"""A short checksum for each token, by which an edit made by hand is found, whatever model made the analyses.

They stand in base 64, in an instruction at the end of the root element: two bytes for the analysis, one for the form.
"""

import base64
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from presto.analyses import ByField
from presto.columns import Array
from presto.formats.tei.elements import Elements, stored_values

_ALWAYS_COUNTED = 4
_INSTRUCTION = re.compile(r'<\?presto checks="([A-Za-z0-9+/\s]*)"\?>')


def of_values(columns: Sequence[Iterable[str]]) -> list[int]:
    """For each row. Past the first few, an empty value does not count, so that a new field leaves older checks true."""
    later = ([value and f"\t{value}" for value in column] for column in columns[_ALWAYS_COUNTED:])
    rows = map("".join, zip(map("\t".join, zip(*columns[:_ALWAYS_COUNTED], strict=True)), *later, strict=True))
    return [crc32(row.encode()) & 0xFFFF for row in rows]


def of_rows(rows: Iterable[Sequence[str]]) -> Array:
    return np.array(of_values(list(zip(*rows, strict=True))), int)


def of_form(form: str) -> int:
    return crc32(form.encode()) & 0xFF


def of_analyses(analyses: ByField) -> list[int]:
    pairs = zip(of_values(stored_values(analyses)), analyses["form"], strict=True)
    return [check | of_form(form) << 16 for check, form in pairs]


def instruction(checks: Array) -> bytes:
    packed = checks.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3].tobytes()
    return b'<?presto checks="\n%s"?>' % base64.encodebytes(packed)


class Stored(NamedTuple):
    """Tagged files may have been joined into one, so each list is for the elements since the list before."""

    ends: list[int]
    lists: list[Array]

    def of(self, elements: Elements) -> Array:
        """The checksum that each element was written with; -1 if there is none."""
        found, start = np.full(len(elements.tags), -1), 0
        for end, checks in zip(elements.starts.searchsorted(self.ends).tolist(), self.lists, strict=True):
            found[start:end] = np.concatenate([[-1], checks, [-1]]).take(elements.numbers[start:end], mode="clip")
            start = end
        return found


def taken_out(xml: str) -> tuple[str, Stored]:
    pieces = _INSTRUCTION.split(xml)
    ends = np.cumsum(list(map(len, pieces[::2])))[:-1].tolist()
    return "".join(pieces[::2]), Stored(ends, list(map(_unpacked, pieces[1::2])))


def _unpacked(text: str) -> Array:
    letters = "".join(text.split())
    packed = np.frombuffer(base64.b64decode(letters[: len(letters) // 4 * 4]), np.uint8)
    return packed.reshape(-1, 3) @ np.array([1, 1 << 8, 1 << 16])
