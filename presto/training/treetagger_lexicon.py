"""Our lexicon as TreeTagger needs it: each spelling listed, in the user's tags."""

from collections.abc import Iterator
from functools import cache

from presto import tagset
from presto.lexicon import archaisation
from presto.lexicon.lookup import Analyser
from presto.pipeline import load
from presto.tagging.model import Model
from presto.training.treetagger import LexiconRow

# See archaisation.THRESHOLD. TreeTagger reads its whole lexicon at each start and at each trial, so it gets
# every modern form but the old spellings of common words only.
_MODERN, _OLD = -10.0, 1.0


@cache
def _listed(modern: float, old: float) -> list[list[str]]:
    """The forms, their CATTEX tags and their lemmas. Where a form has a modern reading, that comes first."""
    analyser = load().analyser
    columns: list[list[str]] = [[], [], []]
    for source, threshold in [(Analyser(analyser.lexicon, [], []), modern), (analyser, old)]:
        table = archaisation.one_lemma_a_tag(archaisation.archaised(source, threshold=threshold), "cattex")
        for column, values in zip(columns, table.columns, strict=True):
            column += values.to_pylist()
    return columns


def entries(model: Model) -> Iterator[LexiconRow]:
    """The shipped lexicon, with the tags that the model's labels link to each category."""
    tags = {pos: [label.tag for label in model.labels if label.category == pos] for pos in tagset.CATTEX}
    for key, pos, lemma in zip(*_listed(_MODERN, _OLD), strict=True):
        form = key if pos != "NOMpro" else lemma if key == lemma.lower() else key.title()
        for tag in [tagset.to_presto(pos, lemma)] if model.tagset == "presto" else tags[pos]:
            yield form, tag, lemma
