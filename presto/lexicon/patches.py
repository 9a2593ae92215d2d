"""Lexicon patches: tables that add, remove or impose analyses. The format is in docs/lexicon.md."""

import re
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
from presto.tokenizer import forms_in
from presto.translation import gettext

ACTIONS = ("add", "remove", "set", "skip")
_REQUIRED = ("form", "lemma", "pos")
MAX_ANALYSES = 200  # of one form


class Patch(NamedTuple):
    action: str
    entry: Entry
    words: tuple[Entry, ...] = ()  # if it is a phrase
    path: Path = Path()
    line: int = 0

    @property
    def source(self) -> str:
        return f"{self.path}:{self.line}"

    def removes(self, form: str, lemma: str, pos: str) -> bool:
        """An empty lemma or tag in the patch stands for any."""
        return form == self.entry.form and self.entry.lemma in ("", lemma) and self.entry.pos in ("", pos)


def _cattex(tag: str, lemma: str) -> str:
    """A tag of any of the three tagsets, as CATTEX. Where several fit, the commonest."""
    for name in (str, lambda pos: tagset.to_presto(pos, lemma), lambda pos: tagset.to_ud(pos, lemma)):
        for pos in tagset.CATTEX:
            if name(pos).lower() == tag.lower():
                return pos
    raise ValueError(gettext("%(tag)r is not a CATTEX, Presto or UD tag for %(lemma)s", tag=tag, lemma=lemma or "?"))


def _patch(row: dict[str, str], rules: Sequence[Rule]) -> Patch:
    action = row.get("action", "").lower() or "add"
    if action not in ACTIONS:
        raise ValueError(
            gettext("the action %(action)r is not one of %(actions)s", action=action, actions=", ".join(ACTIONS))
        )
    (form,) = fold([" ".join(row["form"].split())], rules)
    lemma, tag, norm = (" ".join(row.get(name, "").split()) for name in ("lemma", "pos", "norm"))
    if action == "skip":
        return Patch(action, Entry(form, lemma, tag))
    if not form:
        raise ValueError(gettext("the form is empty"))
    if strange := set(form) - set(f"{LETTERS} "):
        raise ValueError(
            gettext(
                "%(form)r has %(strange)r; a form is written in the letters of French", form=form, strange=min(strange)
            )
        )
    if action != "remove" and not (lemma and tag):
        raise ValueError(gettext("%(form)r needs a lemma and a tag", form=form))
    morph, lemma = tagset.canonical_morph(row.get("morph", "")), unicodedata.normalize("NFC", lemma)
    words = forms_in(form) if re.search(" |'.", form) else []
    if " " in form and action == "remove":
        raise ValueError(gettext("%(form)r is a phrase, which has no analysis to remove", form=form))
    tags = tag.split() if len(words) > 1 else [tag]
    entry = Entry(form, lemma, tag and _cattex(tags[0], lemma), morph, norm.lower())
    return Patch(action, entry, _phrase(entry, words, tags) if len(words) > 1 and action != "remove" else ())


def _phrase(entry: Entry, words: Sequence[str], tags: Sequence[str]) -> tuple[Entry, ...]:
    """With one tag, each word has the whole phrase's analysis."""
    lemmas, norms = entry.lemma.split(), forms_in(entry.norm)
    if len(tags) > 1 and not len(tags) == len(lemmas) == len(words):
        raise ValueError(
            gettext(
                "%(form)r has %(count)s words; give one tag, or a lemma and a tag for each",
                form=entry.form,
                count=len(words),
            )
        )
    if norms and len(norms) != len(words):
        raise ValueError(
            gettext(
                "%(form)r has %(count)s words, so its modern spelling needs as many", form=entry.form, count=len(words)
            )
        )
    own = (
        [entry[1:4]] * len(words)
        if len(tags) == 1
        else [(one, _cattex(tag, one), "") for one, tag in zip(lemmas, tags, strict=True)]
    )
    rows = zip(words, own, norms or [""] * len(words), strict=True)
    return tuple(Entry(word, *analysis, norm) for word, analysis, norm in rows)


def files_of(source: Path) -> list[Path]:
    return tables_in(source, _REQUIRED)


def read_patches(paths: Iterable[str | Path], rules: Sequence[Rule]) -> list[Patch]:
    patches: dict[Patch, Patch] = {}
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
                patches[patch] = patch._replace(path=path, line=line)
                analyses[patch.entry.form] = analyses.get(patch.entry.form, 0) + 1
                if analyses[patch.entry.form] > MAX_ANALYSES:
                    raise InputError(
                        path,
                        gettext(
                            "more than %(most_analyses)s analyses of %(form)r",
                            most_analyses=MAX_ANALYSES,
                            form=patch.entry.form,
                        ),
                        line,
                    )
    return list(patches.values())
