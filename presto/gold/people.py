"""Whose work a file is, by its name."""

import re
import unicodedata
from pathlib import Path

JOURNAL = ".jsonl"
DECISIONS = "decisions" + JOURNAL  # the adjudicator's journal, beside the annotators'

# What browsers, file managers, shared drives and people add to the name of a copy, in English and in French.
_COPY = re.compile(
    r"^(?:copy|copie)(?: \(\d+\))? (?:of|de) "
    r"| ?\(\d{1,2}\)$"
    r"|(?: - |[ _-])(?:copy|copie)(?: \d+)?$"
    r"|(?: - |[ ._-])(?:v\d{1,2}|bak|backup|old|ancien|final|finale|corrigé|corrige|corrected)$"
    r"| \([^()]*\b(?:copy|copie)\b[^()]*\)$"
    r"|\.sync-conflict-.*$"
)


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold().strip()


def owner(path: Path) -> str:
    """The same for `Anne.xlsx`, `anne (1).xlsx` and `Copie de anne.tsv`: one person, who must not vote twice."""
    name = folded(path.stem)
    while (shorter := _COPY.sub("", name)) not in (name, ""):
        name = shorter
    return name


def extends(path: Path, other: Path) -> bool:
    """Whether it is named as the other with something after, as macOS names a duplicate: `anne 2.xlsx`."""
    return re.match(rf"{re.escape(owner(other))}[\W_]", owner(path)) is not None


def is_journal(path: Path) -> bool:
    return path.suffix.lower() == JOURNAL and path.name[0] != "."


def is_decisions(path: Path) -> bool:
    return path.suffix.lower() == JOURNAL and owner(path) + JOURNAL == DECISIONS
