"""The distinct strings of one attribute, and which of them a regular expression matches."""

import math
import time
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from presto.columns import Array, Column
from presto.formats.arrow import from_integers, from_strings, to_numbers, with_default

_MARKS = regex.compile(r"\p{Mn}+")
_LITERAL_START = regex.compile(r"(?:[^\\.\[\](){}|?*+^$](?![?*{]))*")
# RE2 is several times faster than `regex` and cannot run away, but its \w and \b are ASCII only, and it has
# no back reference or look-around. It gets the patterns that have none of those.
_NOT_FOR_RE2 = regex.compile(r"\\\w|\(\?|\[:|\{(?!\d+(,\d*)?\})")
_MOST_REPEATS = 100_000


def untypeset(text: str) -> str:
    """Without what is the printer's choice and not the author's: the long s, the shape of the apostrophe."""
    return text.replace("ſ", "s").replace("’", "'").replace("ʼ", "'")


def lowered(word: str) -> str:
    """What tells one spelling from another."""
    return untypeset(word.lower())


def unaccent(text: str) -> str:
    return text if text.isascii() else _MARKS.sub("", unicodedata.normalize("NFD", untypeset(text)))


def fold(text: str) -> str:
    """Without case or accents. Vocabularies are sorted by it, so that a prefix is a range under any flag."""
    return unaccent(text.casefold())


def compile_pattern(pattern: str, case: bool, accents: bool) -> regex.Pattern[str]:
    """Raises `regex.error`. `case` and `accents` say what to ignore."""
    # The compiler unrolls counted repetition, so that x{9999999999} would take all the memory.
    if math.prod(int(count) or 1 for count in regex.findall(r"\{(\d+)", pattern)) > _MOST_REPEATS:
        raise regex.error("repetition count too large")
    return regex.compile(unaccent(pattern) if accents else pattern, regex.IGNORECASE if case else 0)


def write_vocabulary(
    path: Path, strings: Sequence[str], former: tuple[Vocabulary, Array] | None
) -> tuple[Array, Array]:
    """Stores the distinct `strings`, with those that some codes of a former vocabulary name.

    Gives the new code for each of these codes, and for each of the strings.
    """
    column = Column.of(unicodedata.normalize("NFC", string) for string in strings)
    cells = {
        "value": column.values,
        "unaccented": list(map(unaccent, column.values)),
        "key": list(map(fold, column.values)),
    }
    table = pa.table({name: from_strings(each) for name, each in cells.items()})
    rows, old_rows = np.arange(len(table)), np.zeros(0, int)
    if former:
        is_used = np.bincount(former[1], minlength=len(former[0])) > 0
        old, old_rows = former[0].table.select(list(cells)), (is_used.cumsum() - 1)[former[1]]
        old = old if is_used.all() else old.take(from_integers(np.flatnonzero(is_used)))
        same = pc.index_in(old["value"], table["value"].combine_chunks()).combine_chunks()
        rows[:] = -1
        rows[to_numbers(same.drop_null())] = np.flatnonzero(to_numbers(same.is_valid()))
        new = np.flatnonzero(rows < 0)
        rows[new], table = len(old) + np.arange(len(new)), pa.concat_tables([old, table.take(from_integers(new))])
    order = to_numbers(pc.sort_indices(table["key"]))
    table, codes = table.take(from_integers(order)).combine_chunks(), np.empty(len(order), np.int32)
    codes[order], keys = np.arange(len(order)), table["key"].combine_chunks()
    ranks = np.cumulative_sum(to_numbers(pc.not_equal(keys[1:], keys[:-1])), dtype=np.int32, include_initial=True)
    table = table.append_column("rank", from_integers(ranks))
    with path.open("wb") as stream, pa.ipc.new_file(stream, table.schema) as writer:
        writer.write_table(table)
    return codes[old_rows], codes[rows[column.codes]]


class Vocabulary:
    def __init__(self, path: Path) -> None:
        batch = pa.ipc.open_file(pa.memory_map(str(path))).get_batch(0)
        self.table = pa.Table.from_batches([batch])
        self._values, self._unaccented = batch["value"], batch["unaccented"]
        self.ranks: Array = to_numbers(batch["rank"])  # alphabetical; the same for Roy and roy

    def __len__(self) -> int:
        return len(self._values)

    def __getitem__(self, code: int) -> str:
        return self._values[code].as_py()

    def take(self, codes: Array) -> Array:
        """The strings with these codes, as an object array."""
        return np.array(self._values.take(from_integers(codes)).to_pylist(), object)

    def tolist(self) -> list[str]:
        return self._values.to_pylist()

    def codes_in(self, other: Vocabulary) -> Array:
        """The code that each string has there, or -1."""
        return with_default(pc.index_in(self._values, other._values), -1)

    def alike(self, word: str) -> range:
        """The codes of the strings that are `word` but for case and accents."""
        key = fold(word)
        return range(bisect_left(self, key, key=fold), bisect_right(self, key, key=fold))

    def code(self, word: str) -> int | None:
        word = unicodedata.normalize("NFC", word)
        return next((code for code in self.alike(word) if self[code] == word), None)

    def matching(self, pattern: str, case: bool, accents: bool, deadline: float) -> Array:
        """For each string, whether the pattern matches all of it. Raises TimeoutError past `deadline`."""
        compiled = compile_pattern(pattern, case, accents)
        start = _LITERAL_START.match(pattern)
        prefix = fold(start[0]) if start and "|" not in pattern and "(?" not in pattern else ""
        first = bisect_left(self, prefix, key=fold)
        end = bisect_right(self, prefix, key=lambda value: fold(value)[: len(prefix)])
        found = np.zeros(len(self), bool)
        if first < end:
            strings = (self._unaccented if accents else self._values)[first:end]
            found[first:end] = _full_matches(strings, compiled, case, deadline)
        return found


def _full_matches(strings: pa.Array, compiled: regex.Pattern[str], case: bool, deadline: float) -> Array:
    if not _NOT_FOR_RE2.search(compiled.pattern):
        try:
            found = pc.match_substring_regex(strings, f"^(?:{compiled.pattern})$", ignore_case=case)
            return to_numbers(found)
        except pa.ArrowInvalid:
            pass  # valid, as it compiled, but beyond RE2: a possessive repeat, a count over 1,000
    matches = (
        compiled.fullmatch(string, timeout=max(deadline - time.monotonic(), 0)) is not None
        for string in strings.to_pylist()
    )
    return np.fromiter(matches, bool, len(strings))
