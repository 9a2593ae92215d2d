"""Plain text, and ready-made tokens."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from presto.boundaries import Boundaries, holding, numbering, redivided
from presto.columns import Column
from presto.document import DIVIDED, GLUED, Document, Text
from presto.errors import InputError
from presto.files import read_text
from presto.formats import breaks, tables
from presto.formats.dates import named
from presto.formats.words import Words
from presto.tokenizer import BREAK, Tokens, code_points, from_code_points, tokenize
from presto.translation import gettext

_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\ufeff\uffff]")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


def without_controls(text: str) -> str:
    """Control characters become spaces: the readers use them as marks."""
    return _CONTROLS.sub(" ", text)


def divided(text: str, words: Words, path: str = "", boundaries: Boundaries | None = None) -> tuple[Document, Tokens]:
    """With where each token stands in the text."""
    plain = tokenize(text)
    tokens = redivided(text, plain, {**words.divide(plain), **(boundaries or {})})
    flags, numbers = tokens.glued * np.uint8(GLUED) | np.uint8(DIVIDED), numbering(plain.forms, tokens.forms)
    held = holding(boundaries or {}, tokens)
    return Document(path, tokens.forms, tokens.sentences, flags, numbering=numbers, boundaries=held), tokens


def from_text(text: str, words: Words, path: str = "", boundaries: Boundaries | None = None) -> Document:
    """An empty line ends a sentence. A word that a hyphen breaks at the end of a line is joined."""
    text = _BLANK_LINE.sub(BREAK, without_controls(text).replace("\r\n", "\n"))
    if re.search(f"[-‐‑⸗] *\n|[{breaks.JOINERS}{breaks.INVISIBLE}]", text):
        points = code_points(re.sub("(?<=[-‐‑⸗]) +\n", "\n", text)).copy()
        keep = breaks.mend(points, words.plausibility)
        text = from_code_points(points[keep])
    return divided(text, words, path, boundaries)[0]


def _named(document: Document, path: Path) -> Document:
    return replace(document, texts=[Text(0, named(path))])


def _is_table(text: str) -> bool:
    """By a header, or by lines that have tabs between their words and no space."""
    lines = [line.strip() for line in text[:5000].split("\n")[:-1] if line.strip() and line[0] != "#"]
    tabbed = sum("\t" in line and " " not in line for line in lines)
    return tabbed >= max(0.8 * len(lines), 3) or any(
        tables.has_header(text[:5000], ["form", n]) for n in ("lemma", "pos")
    )


def running_text(path: Path) -> str:
    if path.suffix.lower() in (*tables.SUFFIXES, *tables.UNREAD_SUFFIXES) or _is_table(text := read_text(path)):
        raise InputError(
            path, gettext("is a table, not a text. To tag its words, put one on each line and give --tokenized")
        )
    return text


def read(path: Path, words: Words, boundaries: Boundaries | None = None) -> Document:
    text = running_text(path)
    if not text.strip():
        raise InputError(path, gettext("the file is empty"), 1)
    return _named(from_text(text, words, str(path), boundaries), path)


def _lines(text: str) -> Column:
    """With their line ends. Arrow finds the distinct ones without making a string of each."""
    import pyarrow as pa

    data = (text + "\n").encode()
    offsets = np.append(0, np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")) + 1)
    lines = pa.Array.from_buffers(
        pa.large_string(), len(offsets) - 1, [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    )
    coded = lines.dictionary_encode()
    return Column(coded.dictionary.to_pylist(), np.frombuffer(coded.indices.buffers()[1], np.int32, len(lines)))


def read_tokens(path: Path) -> Document:
    """One token a line, exactly as it is written; an empty line ends a sentence."""
    lines = _lines(read_text(path))
    values = [line.strip() for line in lines.values]
    if "\t" in "".join(values):
        first = int(np.argmax(np.array(["\t" in value for value in values])[lines.codes]))
        raise InputError(path, gettext("a tab inside a token; give one token a line, and no other column"), first + 1)
    forms = Column.of(filter(None, values))
    filled = np.array(list(map(bool, values)))
    renumbered = np.zeros(len(values), np.int32)
    renumbered[filled] = forms.codes
    is_token = filled[lines.codes]
    blanks = np.flatnonzero(~is_token)
    codes = renumbered[lines.codes[is_token]]
    bounds = np.concatenate([[0], blanks - np.arange(len(blanks)), [len(codes)]])
    sentences = bounds[np.diff(bounds, prepend=-1) > 0]
    return _named(Document(str(path), Column(forms.values, codes), sentences, np.zeros(len(codes), np.uint8)), path)
