"""A short checksum for each token, by which an edit made by hand is found, whatever model made the analyses.

They stand in base 64, in an instruction at the end of the root element: two bytes for the analysis, one for the form.
They are listed by the tokens' numbers. A token that is a later word of its number is named in `more`, with its own.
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
from presto.identifiers import Numbering

_ALWAYS_COUNTED = 4
_MOST_SKIPPED = 100  # a number over this many times the tokens was typed by hand, and is not worth a list that long
_INSTRUCTION = re.compile(r'<\?presto checks="([A-Za-z0-9+/\s]*)"(?:\s+more="([-\da-f:\s]*)")?\?>')
_MORE = re.compile(r"(\S+):([\da-f]{1,6})")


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


def instruction(checks: Array, numbering: Numbering) -> bytes:
    later, numbers = numbering.later_words(), numbering.numbers(len(checks))
    firsts = np.delete(np.arange(len(checks)), list(later))
    firsts = firsts[numbers[firsts] <= _MOST_SKIPPED * len(checks)]
    listed = np.zeros(numbers[firsts].max(initial=0) + 1, "<u4")
    listed[numbers[firsts]] = checks[firsts]
    packed = base64.encodebytes(listed[1:].view(np.uint8).reshape(-1, 4)[:, :3].tobytes())
    more = " ".join(f"{label}:{checks[token]:x}" for token, label in later.items())
    return b'<?presto checks="\n%s"%s?>' % (packed, f' more="{more}"'.encode() if more else b"")


class Stored(NamedTuple):
    """Tagged files may have been joined into one, so each list is for the elements since the list before."""

    ends: list[int]
    lists: list[Array]
    more: list[dict[str, str]]

    def of(self, elements: Elements) -> Array:
        """The checksum that each element was written with; -1 if there is none."""
        found, start = np.full(len(elements.tags), -1), 0
        for end, checks, more in zip(elements.starts.searchsorted(self.ends).tolist(), *self[1:], strict=True):
            found[start:end] = np.concatenate([[-1], checks, [-1]]).take(elements.numbers[start:end], mode="clip")
            for at in (start + np.flatnonzero(elements.words[start:end] > 1)).tolist():
                found[at] = int(more.get(elements.labels[at], "-1"), 16)
            start = end
        return found


def taken_out(xml: str) -> tuple[str, Stored]:
    pieces = _INSTRUCTION.split(xml)
    ends = np.cumsum(list(map(len, pieces[::3])))[:-1].tolist()
    more = [dict(_MORE.findall(each or "")) for each in pieces[2::3]]
    return "".join(pieces[::3]), Stored(ends, list(map(_unpacked, pieces[1::3])), more)


def _unpacked(text: str) -> Array:
    letters = "".join(text.split())
    packed = np.frombuffer(base64.b64decode(letters[: len(letters) // 4 * 4]), np.uint8)
    return packed.reshape(-1, 3) @ np.array([1, 1 << 8, 1 << 16])
