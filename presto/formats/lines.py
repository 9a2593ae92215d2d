"""What the exports that give a line to each token have in common."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, BinaryIO

import numpy as np

from presto.analyses import by_field
from presto.columns import Array
from presto.document import GLUED, NOTE, Document, Metadata
from presto.fields import FIELDS, Kind, names_of
from presto.identifiers import ID_PREFIX

# Joining keeps a record for each piece: short runs stay in the cache.
_CHUNK = 4096
_BREAKS = re.compile("[\t\n\r]")
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_NEEDS_ESCAPE = re.compile('[&<>"\x00-\x1f\ud800-\udfff\ufffe\uffff]')


def one_line(text: str) -> str:
    return _BREAKS.sub(" ", text)


def xml_text(text: str) -> str:
    """Escaped for a line of XML. What XML cannot hold becomes U+FFFD."""
    if not text.isprintable():
        text = _NOT_XML.sub("\ufffd", one_line(text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def xml_value(text: str) -> str:
    return xml_text(text).replace('"', "&quot;")


def xml_attributes(values: dict[str, str]) -> str:
    return "".join([f' {name}="{xml_value(value)}"' for name, value in values.items()])


def attribute_column(name: str, values: Sequence[str], even_if_empty: bool = True) -> list[str]:
    """As `xml_attributes` would write each."""
    if _NEEDS_ESCAPE.search("".join(values)):
        values = list(map(xml_value, values))
    return [f' {name}="{value}"' if value or even_if_empty else "" for value in values]


def ascii_name(name: str) -> str:
    """Lower-case letters and digits, starting with a letter: CWB and TXM take no other attribute names."""
    plain = re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", name).lower())
    return plain if plain[:1].isalpha() else f"x{plain}"


def described(metadata: Metadata) -> dict[str, str]:
    """A text's metadata as strings, under distinct ASCII names, none of which is `id`."""
    values = {"title": metadata.title, "author": metadata.author, "genre": metadata.genre}
    values |= {"year": str(metadata.year or ""), "century": str(metadata.century or "")}
    for name, value in metadata.extra.items():
        name = ascii_name(name)
        while name in values or name == "id":
            name += "x"
        values[name] = value
    return values


def exported(doc: Document) -> tuple[str, ...]:
    """The token's own fields that go into a table by default, and that this document has; `id` too, for links."""
    names = names_of(lambda field: field.exported and field.name in doc.fields)
    return ("id", *names) if any(FIELDS[name].kind is Kind.LINK for name in names) else names


def rendered(doc: Document, render: Callable[..., Iterable[Any]], own: Sequence[str] = ()) -> tuple[Array, Array]:
    """A table of lines, and each token's line in it.

    `render` takes analyses `ByField` and, if some of the tokens' `own` fields are wanted, those too.
    """
    if not own:
        return doc.analyses.rendered(render), doc.tagged()
    columns = {name: doc.token_ids() if name == "id" else doc.column(name).tolist() for name in own}
    return np.fromiter(render(by_field(list(doc)), columns), object, len(doc)), np.arange(len(doc))


def quoted(document: Document, token: int, reach: int = 6) -> str:
    """The token in brackets, among its neighbours."""
    start, end = max(token - reach, 0), token + reach + 1
    words = document.forms.take(slice(start, end)).tolist()
    words[token - start] = f"[{words[token - start]}]"
    spaces = ("" if flag & GLUED else " " for flag in document.flags[start:end].tolist())
    return "".join(map(str.__add__, words, spaces)).strip()


def sentence_marks(doc: Document, opening: bytes, note: bytes, closing: bytes) -> Array:
    """For each of `doc.sentences`, the markup that closes the sentence before and opens this one."""
    is_note = doc.flags[doc.sentences[:-1]] & NOTE > 0
    marks = np.array([closing + opening, closing + note, closing], object)[np.append(is_note, 2)]
    marks[0] = marks[0].removeprefix(closing)
    return marks


def enclose_texts(doc: Document, marks: Array, sentence_end: bytes, starts: list[bytes], end: bytes) -> None:
    """Adds to `marks` the start and end of each text that has tokens. Texts begin where sentences do."""
    for (first, last), start in zip(doc.text_bounds(), starts, strict=True):
        if first < last:
            at = np.searchsorted(doc.sentences, first)
            marks[at] = (sentence_end + end if first else b"") + start + marks[at].removeprefix(sentence_end)
    if len(doc):
        marks[-1] += end


def template(text: str) -> bytes:
    """For `write_tokens` to fill in: a NUL, which no input can hold, stands for the token's identifier."""
    return text.replace("%", "%%").replace("\0", "%b").encode()


Identifiers = Callable[[int, int], tuple[bytes, ...]]  # of the tokens from one to another


def identifiers(doc: Document, own: Mapping[int, str]) -> Identifiers:
    """Those in `own`, and presto's for the other tokens."""
    numbers = doc.numbering.numbers(len(doc))
    odd = {token: ID_PREFIX + label for token, label in doc.numbering.later_words().items()} | {**own}

    def between(start: int, end: int) -> tuple[bytes, ...]:
        names = (f"{ID_PREFIX}%d ".encode() * (end - start) % tuple(numbers[start:end].tolist())).split()
        if odd:
            names = [odd[token].encode() if token in odd else name for token, name in enumerate(names, start)]
        return tuple(names)

    return between


def write_tokens(
    stream: BinaryIO,
    table: Array,
    rows: Array,
    places: Array,
    marks: Any,
    named: Identifiers | None = None,
) -> None:
    """Writes `table[rows]`, with `marks` (bytes, or an object array of them) before the tokens at `places`.

    `places` are sorted and distinct; one equal to the number of tokens puts its mark at the end.
    With `named`, lines and marks are `template`s.
    """
    if isinstance(marks, bytes):
        marks = np.array([marks], object).repeat(len(places))
    starts = range(0, len(rows) + 1, _CHUNK)
    cuts = np.searchsorted(places, [*starts, len(rows) + 1]).tolist()
    for start, low, high in zip(starts, cuts, cuts[1:], strict=False):
        end = min(start + _CHUNK, len(rows))
        lines = table[rows[start:end]]
        if len(lines) < _CHUNK:
            lines = np.append(lines, np.array([b""], object))
        marked = places[low:high] - start
        lines[marked] = marks[low:high] + lines[marked]
        chunk = b"".join(lines.tolist())
        stream.write(chunk if named is None else chunk % named(start, end))
