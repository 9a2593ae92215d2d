"""One person's corrections, as JSON Lines: a header, then a line for each edit. Lines are only ever added."""

import heapq
import json
import os
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from presto.errors import InputError
from presto.files import read_bytes, write_text, writing
from presto.gold.anchors import Anchor, Wording
from presto.gold.people import owner
from presto.gold.reviews import SUFFIX
from presto.tagset import equivalents

FORMAT, VERSION = "presto corrections", 1
DECISIONS = "decisions" + SUFFIX  # the adjudicator's journal, beside the annotators'


class Correction(NamedTuple):
    """An empty lemma or tag gives no opinion on it, so with both empty an earlier correction is withdrawn."""

    anchor: Anchor
    lemma: str
    pos: str
    tagset: str = ""
    line: int = 0
    time: str = ""
    path: Path | None = None  # of its file, where a journal is made of several


class Misfit(NamedTuple):
    """A correction that is kept in its file but could not be used."""

    path: Path
    correction: Correction
    cause: str = "its place in the text has changed or is gone"

    def __str__(self) -> str:
        anchor, lemma, pos, _, line, _, path = self.correction
        cause = f"{lemma or '?'} {pos or '?'} for “{anchor}” is not applied: {self.cause}"
        return str(InputError(path or self.path, cause, line))


@dataclass
class Journal:
    path: Path
    text: Path | None = None  # the file that was being read
    corrections: list[Correction] = field(default_factory=list)

    def place(self, wording: Wording, tagset: str) -> tuple[dict[int, Correction], list[Misfit]]:
        """The last word on each token, in this tagset, and the corrections that do not fit."""
        latest: dict[tuple[str, int], Correction] = {}
        for correction in self.corrections:
            latest.pop(correction.anchor[:2], None)
            latest[correction.anchor[:2]] = correction
        found, misfits = dict[int, Correction](), []
        tokens = wording.find(correction.anchor for correction in latest.values())
        for token, correction in zip(tokens, latest.values(), strict=True):
            if token is not None:
                found.pop(token, None)
                found[token] = correction
            elif correction.lemma or correction.pos:
                misfits.append(Misfit(self.path, correction))
        placed = {}
        for token, correction in found.items():
            tags = equivalents(correction.pos, correction.lemma, correction.tagset, tagset)
            if len(tags) != 1:
                cause = f"this {correction.tagset} tag has no single equivalent among the {tagset} tags"
                misfits.append(Misfit(self.path, correction, cause))
            elif correction.lemma or correction.pos:
                placed[token] = correction._replace(pos=tags[0])
        return placed, misfits


def is_decisions(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX and owner(path) + SUFFIX == DECISIONS


def combined(journals: Sequence[Journal]) -> Journal:
    """One person's files as one journal, in order of time."""
    own = ([each._replace(path=journal.path) for each in journal.corrections] for journal in journals)
    text = next(filter(None, (journal.text for journal in journals)), None)
    path = min((journal.path for journal in journals), key=lambda path: len(path.name))
    return Journal(path, text, list(heapq.merge(*own, key=lambda each: each.time)))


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
            elif (entry["format"], entry["version"]) != (FORMAT, VERSION):
                cause = f"is in format {entry['format']} {entry['version']}; this presto reads {FORMAT} {VERSION}"
                raise InputError(path, cause, 1)
            elif entry.get("text"):
                journal.text = path.resolve().parent / entry["text"]
        except (ValueError, KeyError, TypeError, OverflowError) as error:
            cause = f"not a line of a corrections file ({error}); repair or remove this line"
            raise InputError(path, cause, number) from None
    return journal


def _correction(row: dict, entry: dict, line: int) -> Correction:
    (before, after), (which, twins) = row["sentence"], row["twin"]
    left, form, right = (unicodedata.normalize("NFC", str(row[name])) for name in ("left", "form", "right"))
    anchor = Anchor(
        *(str(row["version"]), int(row["position"]), left, form, right),
        *((int(before), int(after)), int(row["rival"]), (int(which), int(twins))),
    )
    return Correction(anchor, str(row["lemma"]), str(row["pos"]), entry["tagset"], line, str(entry.get("time", "")))


def _line(corrections: Sequence[Correction], **more: str) -> str:
    tokens = [{"lemma": each.lemma, "pos": each.pos, **each.anchor._asdict()} for each in corrections]
    return json.dumps({**more, "tagset": corrections[0].tagset, "tokens": tokens}, ensure_ascii=False) + "\n"


def _header(path: Path, text: Path | None) -> str:
    source = {"text": Path(os.path.relpath(text.resolve(), path.resolve().parent)).as_posix()} if text else {}
    return json.dumps({"format": FORMAT, "version": VERSION, **source}, ensure_ascii=False) + "\n"


def write(path: Path, corrections: Iterable[Correction]) -> None:
    """For corrections that were worked out from other files. A person's own journal is only appended to."""
    write_text(path, _header(path, None) + "".join(_line([correction]) for correction in corrections))


def append(path: Path, corrections: Sequence[Correction], text: Path | None = None) -> None:
    """Adds one edit, whole or not at all. It is on the disk when this returns."""
    if not corrections:
        return
    line = _line(corrections, time=datetime.now(UTC).isoformat(timespec="seconds"))
    if not path.exists():
        write_text(path, _header(path, text) + line, durable=True)
        return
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
