"""Pairs of an old and a modern spelling, from parallel sentences or from TEI's `orig` and `reg`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from presto.errors import InputError
from presto.files import read_text
from presto.folders import files_in
from presto.formats import tei
from presto.tokenizer import tokenize


def parallel_lines(path: Path) -> list[tuple[str, str]]:
    """An old spelling, a tab and the modern one on each line: words or whole sentences."""
    pairs = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        cells = line.rstrip("\t ").split("\t")
        if len(cells) > 2:
            raise InputError(path, "more than two columns; give the old spelling, a tab, the modern one", number)
        if len(cells) == 2 and cells[0].strip():
            pairs.append((cells[0].strip(), cells[1].strip()))
    if not pairs:
        raise InputError(path, "no line has an old spelling, a tab, then the modern one", 1)
    return pairs


def lines_of(paths: Sequence[Path]) -> list[tuple[str, str]]:
    return [line for path in paths for line in parallel_lines(path)]


def _choices(path: Path) -> Iterator[tuple[str, str]]:
    for choice in tei.parse(path).iter("{*}choice"):
        sides = [choice.find(f"{{*}}{name}") for name in ("orig", "reg")]
        if all(side is not None and not len(side) for side in sides):
            yield sides[0].text or "", sides[1].text or ""


def aligned(old: Sequence[str], modern: str) -> list[str]:
    """For each old token, the stretch of the modern sentence that answers to it, with any space before it."""
    source = "".join(old).lower().replace("ſ", "s").replace("’", "'")
    owners = [token for token, form in enumerate(old) for _ in form.lower()]
    letters = [found.start() for found in re.finditer(r"\S", modern)]
    target = "".join(modern[place].lower()[0] for place in letters).replace("’", "'")
    stretches = [""] * len(old)
    for _, start, end, first, last in Levenshtein.opcodes(source, target).as_list():
        for step, place in enumerate(letters[first:last]):
            spaced = place > 0 and modern[place - 1].isspace()
            # An added letter goes with the token before it, unless it starts a word.
            starts_word = " " in modern[max(letters[first] - 1, 0) : place] or modern[place] == "-"
            at = start + step if end > start else start - (not starts_word)
            if owners:
                stretches[owners[min(max(at, 0), len(owners) - 1)]] += " " * spaced + modern[place]
    return stretches


def word_pairs(paths: Sequence[Path]) -> Counter[tuple[str, str]]:
    """From .tsv files of parallel lines, and .xml files."""
    lines: Counter[tuple[str, str]] = Counter()
    for path in (file for given in paths for file in files_in(given, (".tsv", ".txt", ".xml"))):
        lines.update(_choices(path) if path.suffix.lower() == ".xml" else parallel_lines(path))
    pairs: Counter[tuple[str, str]] = Counter()
    for line, count in lines.items():
        old, modern = (unicodedata.normalize("NFC", side) for side in line)
        forms = [old] if old.isalpha() else tokenize(old).forms.tolist()
        for form, stretch in zip(forms, aligned(forms, modern), strict=True):
            if stretch.strip().isalpha() and re.fullmatch(r"[^\W\d_]+", form):
                pairs[form, stretch.strip()] += count
    return pairs
