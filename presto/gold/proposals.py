"""What each row of a sheet held when it was handed out, by which a cell that was only left there is told."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from presto.columns import Array, Column
from presto.fields import Analysis
from presto.formats.token_table import TokenTable
from presto.gold.anchors import spelling
from presto.gold.letters import NEW_SENTENCE
from presto.gold.realign import Realigned
from presto.tagging.reading import as_elided

if TYPE_CHECKING:
    from presto.pipeline import Pipeline

COLUMN = "proposed"
NAMES = Analysis._fields[:5]
_SEPARATOR, _OPENS = " | ", f"{NEW_SENTENCE}: "
_MOST_INVARIABLE = 0.8  # about half of a text's tokens have no morphology


def cells(columns: Mapping[str, Sequence[str]], opens: Iterable[bool]) -> list[str]:
    rows = zip(opens, *map(columns.__getitem__, NAMES), strict=True)
    return [_OPENS * is_first + _SEPARATOR.join(value or "_" for value in row) for is_first, *row in rows]


def sentence_starts(sheet: TokenTable) -> Array:
    """As they were handed out. A row that was copied, to split its token, has the same cell as the one above."""
    if COLUMN not in sheet.columns or "sentence" not in sheet.columns:
        return sheet.sentence_starts()
    proposed, ids = sheet.columns[COLUMN], sheet.column("id")
    is_copy = (np.diff(proposed.codes, prepend=-1) == 0) & ((np.diff(ids.codes, prepend=-1) == 0) | ~ids.where(bool))
    return np.union1d([0], np.flatnonzero(proposed.where(lambda cell: cell.startswith(_OPENS)) & ~is_copy))


def _analysis(cell: str) -> Analysis:
    """Empty for a row that someone has added."""
    values = cell.removeprefix(_OPENS).split(_SEPARATOR)
    return Analysis(*values) if len(values) == len(NAMES) else Analysis("", "", "")


def _handed_out(sheet: Realigned, pipeline: Pipeline, tags: str) -> list[Analysis]:
    """Pyrrha does not give the column back, so the model is asked again."""
    if COLUMN in sheet.rows.columns:
        return list(map(cache(_analysis), sheet.rows.columns[COLUMN].tolist()))
    forms, tagger = sheet.forms.tolist(), pipeline.giving(tags)
    if tagger.tagset != tags:
        return []
    bounds = np.union1d(np.flatnonzero(sheet.opens), [0, len(forms)]).tolist()
    return list(tagger.tag_tokens(forms[start:end] for start, end in pairwise(bounds)))


def answered(morphs: Column) -> Column:
    """Pyrrha writes `_` for an empty cell too. In a table that was given no morphology, it is nobody's answer."""
    if morphs.where("_".__eq__).sum() <= _MOST_INVARIABLE * len(morphs):
        return morphs
    return Column.of("" if morph == "_" else morph for morph in morphs.tolist())


def followed(sheet: Realigned, values: Mapping[str, Column], pipeline: Pipeline, tags: str) -> dict[str, Column]:
    """The morphologies and modern spellings, where those that were left as they were follow what was changed."""
    if not (proposed := _handed_out(sheet, pipeline, tags)):
        return {}
    lexicon, blank = pipeline.alternatives(tags), Column.blank(len(proposed))

    @cache
    def follow(was: Analysis, form: str, lemma: str, pos: str, morph: str, norm: str) -> tuple[str, str]:
        own_morph, own_norm = morph * (morph != (was.morph or "_")), norm * (norm != was.norm.replace("’", "'"))
        is_new = spelling(was.form) != form
        if not (lemma and pos):
            return own_morph, own_norm
        if (lemma, pos) == was[1:3] and not (is_new or own_morph):
            return morph, norm
        row = Analysis(form, "", "", "", as_elided(form)) if is_new else was._replace(morph=was.morph.strip("_"))
        result = lexicon.completed(
            row, {"lemma": lemma, "pos": pos} | ({"morph": morph.strip("_")} if own_morph else {})
        )
        return result.morph or "_", own_norm or result.norm

    rows = list(map(follow, proposed, sheet.forms.tolist(), *(values.get(name, blank).tolist() for name in NAMES[1:])))
    return {name: Column.of(row[at] for row in rows) for at, name in enumerate(NAMES[3:]) if name in values}
