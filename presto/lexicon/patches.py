"""Lexicon patches: tables that add, remove or impose analyses. The format is in docs/lexicon.md."""

import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from presto import tagset
from presto.errors import InputError
from presto.formats.tables import read_table, tables_in
from presto.lexicon.alphabet import LETTERS
from presto.lexicon.rules import Rule, fold
from presto.lexicon.store import Entry

ACTIONS = ("add", "remove", "set", "skip")
_REQUIRED = ("form", "lemma", "pos")
MAX_ANALYSES = 200  # of one form


class Patch(NamedTuple):
    action: str
    entry: Entry

    def removes(self, form: str, lemma: str, pos: str) -> bool:
        """An empty lemma or tag in the patch stands for any."""
        return form == self.entry.form and self.entry.lemma in ("", lemma) and self.entry.pos in ("", pos)


def _cattex(tag: str, lemma: str) -> str:
    """A tag of any of the three tagsets, as CATTEX. Where several fit, the commonest."""
    for name in (str, lambda pos: tagset.to_presto(pos, lemma), lambda pos: tagset.to_ud(pos, lemma)):
        for pos in tagset.CATTEX:
            if name(pos).lower() == tag.lower():
                return pos
    raise ValueError(f"{tag!r} is not a CATTEX, Presto or UD tag for {lemma or 'this form'}")


def _patch(row: dict[str, str], rules: Sequence[Rule]) -> Patch:
    action = row.get("action", "").lower() or "add"
    if action not in ACTIONS:
        raise ValueError(f"the action {action!r} is not one of {', '.join(ACTIONS)}")
    (form,) = fold([" ".join(row["form"].split())], rules)
    lemma, tag, norm = (" ".join(row.get(name, "").split()) for name in ("lemma", "pos", "norm"))
    if action == "skip":
        return Patch(action, Entry(form, lemma, tag))
    if not form:
        raise ValueError("the form is empty")
    if strange := set(form) - set(LETTERS):
        raise ValueError(f"{form!r} has {min(strange)!r}; a form is one word, in the letters of French")
    if action != "remove" and not (lemma and tag):
        raise ValueError(f"{form!r} needs a lemma and a tag")
    morph = tagset.canonical_morph(row.get("morph", ""))
    lemma = unicodedata.normalize("NFC", lemma)
    return Patch(action, Entry(form, lemma, tag and _cattex(tag, lemma), morph, norm.lower()))


def files_of(source: Path) -> list[Path]:
    return tables_in(source, _REQUIRED)


def read_patches(paths: Iterable[str | Path], rules: Sequence[Rule]) -> list[Patch]:
    patches: dict[Patch, None] = {}
    analyses: dict[str, int] = {}
    for path in (path for source in paths for path in files_of(Path(source))):
        for line, row in read_table(path, _REQUIRED, ["action", "morph", "norm"]).rows():
            if next(filter(None, row.values()), "#").startswith("#"):
                continue
            try:
                patch = _patch(row, rules)
            except ValueError as error:
                raise InputError(path, str(error), line) from None
            if patch.action != "skip" and patch not in patches:
                patches[patch] = None
                analyses[patch.entry.form] = analyses.get(patch.entry.form, 0) + 1
                if analyses[patch.entry.form] > MAX_ANALYSES:
                    raise InputError(path, f"more than {MAX_ANALYSES} analyses of {patch.entry.form!r}", line)
    return list(patches)
