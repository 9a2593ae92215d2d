"""One person's corrections, as JSON Lines: a header, then a line for each edit. Lines are only ever added."""

import json
import os
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, get_args

from presto.document import Level
from presto.errors import InputError
from presto.files import atomic, read_bytes, write_text, writing
from presto.gold.anchors import Anchor
from presto.gold.corrections import Boundary, Correction, Journal, as_saved
from presto.gold.letters import Span
from presto.translation import gettext

# In version 1 each token has a lemma and a tag. In version 2 it has any fields, or a boundary.
FORMAT, VERSION = "presto corrections", 2
_NOT_VALUES = {*Anchor._fields, "boundary", "letters"}


def _whole_lines(content: bytes) -> bytes:
    """Without a last line that a crash cut short. That edit was never confirmed to its author."""
    start = content.rfind(b"\n") + 1
    try:
        json.loads(content[start:])
    except ValueError:
        return content[:start]
    return content + b"\n"


def read(path: Path) -> Journal:
    journal = Journal(path)
    lines = _whole_lines(read_bytes(path)).splitlines() or [b""]
    for number, line in enumerate(lines, 1):
        if number > 1 and not line.strip():
            continue
        try:
            entry = json.loads(line)
            if number > 1:
                journal.corrections += [_correction(row, entry, number) for row in entry["tokens"]]
            elif entry["format"] != FORMAT or entry["version"] not in range(1, VERSION + 1):
                cause = gettext(
                    "is in format %(format)s %(version)s; this presto reads %(format2)s 1 to %(version2)s",
                    format=entry["format"],
                    version=entry["version"],
                    format2=FORMAT,
                    version2=VERSION,
                )
                raise InputError(path, cause, 1)
            elif entry.get("text"):
                journal.text = path.resolve().parent / entry["text"]
        except (ValueError, KeyError, TypeError, OverflowError) as error:
            cause = gettext("not a line of a corrections file (%(error)s); repair or remove this line", error=error)
            raise InputError(path, cause, number) from None
    return journal


def _value(name: str, value: object) -> str:
    """`null` withdraws, as it does a boundary."""
    if value is not None and not isinstance(value, str):
        raise ValueError(gettext("the %(name)s is not in quotation marks", name=name))
    return as_saved((value or "").encode().decode())  # encoding refuses a lone surrogate


def _boundary(value: Any, form: str) -> Boundary:
    match value:
        case [int(offset), level] if 0 <= offset < len(form) and level in (*get_args(Level), None):
            return Boundary(offset, level)
    raise ValueError(
        gettext('%(value)s is no boundary in %(form)r, as [0, "sentence"] would be', value=json.dumps(value), form=form)
    )


def _letters(value: Any, form: str) -> Span:
    match value:
        case [int(start), int(end)] if 0 <= start < min(end, len(form)):
            return start, end
    raise ValueError(gettext("%(value)s are no letters of %(form)r, as [0, 1] would be", value=value, form=form))


def _correction(row: dict, entry: dict, line: int) -> Correction:
    (before, after), (which, twins) = row["sentence"], row["twin"]
    left, form, right = (unicodedata.normalize("NFC", str(row[name])) for name in ("left", "form", "right"))
    anchor = Anchor(
        *(str(row["version"]), int(row["position"]), left, form, right),
        *((int(before), int(after)), int(row["rival"]), (int(which), int(twins))),
    )
    values = {name: _value(name, value) for name, value in row.items() if name not in _NOT_VALUES}
    boundary = _boundary(row["boundary"], form) if "boundary" in row else None
    letters = _letters(row["letters"], form) if "letters" in row else None
    if bool(values or letters) == bool(boundary):
        raise ValueError(gettext("a token has either values or a boundary"))
    return Correction(anchor, values, entry["tagset"], line, str(entry.get("time", "")), None, boundary, letters)


def _row(correction: Correction) -> dict[str, Any]:
    said: dict[str, Any] = {"boundary": correction.boundary} if correction.boundary else dict(correction.values)
    if correction.letters or not said:
        said["letters"] = correction.letters or (0, len(correction.anchor.form))
    return {**said, **correction.anchor._asdict()}


def _line(corrections: Sequence[Correction], **more: str) -> str:
    tokens = list(map(_row, corrections))
    return json.dumps({**more, "tagset": corrections[0].tagset, "tokens": tokens}, ensure_ascii=False) + "\n"


def _header(path: Path, text: Path | None) -> str:
    source = {"text": Path(os.path.relpath(text.resolve(), path.resolve().parent)).as_posix()} if text else {}
    return json.dumps({"format": FORMAT, "version": VERSION, **source}, ensure_ascii=False) + "\n"


def write(path: Path, corrections: Iterable[Correction]) -> None:
    """For corrections that were worked out from other files. A person's own journal is only appended to."""
    write_text(path, _header(path, None) + "".join(_line([correction]) for correction in corrections))


def _raise_version(path: Path) -> None:
    """So that an earlier presto refuses the lines that it would misread. Those already there stay as they are."""
    with path.open("rb") as stream:
        first = stream.readline()
    with suppress(ValueError, KeyError, TypeError):  # reading the journal will tell
        if (header := json.loads(first))["version"] < VERSION:
            rest = read_bytes(path)[len(first) :]
            with atomic(path, durable=True) as output:
                output.write(json.dumps(header | {"version": VERSION}, ensure_ascii=False).encode() + b"\n" + rest)


def append(path: Path, corrections: Sequence[Correction], text: Path | None = None) -> None:
    """Adds one edit, whole or not at all. It is on the disk when this returns."""
    if not corrections:
        return
    line = _line(corrections, time=datetime.now(UTC).isoformat(timespec="seconds"))
    if not path.exists():
        write_text(path, _header(path, text) + line, durable=True)
        return
    with writing(path):
        _raise_version(path)
    with writing(path), path.open("r+b") as stream:
        stream.seek(max(stream.seek(0, os.SEEK_END) - 1, 0))
        if stream.read(1) != b"\n":
            whole = _whole_lines(read_bytes(path)) or b"\n"
            stream.seek(len(whole) - 1)
            stream.write(b"\n")
            stream.truncate()
        stream.write(line.encode())
        stream.flush()
        os.fsync(stream.fileno())
