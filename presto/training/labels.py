"""Links a user's tags to the lexicon's categories, so that any tagset gets lemmas and modern spellings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from presto import tagset
from presto.columns import Column
from presto.document import DIVIDED, Document
from presto.errors import PrestoError
from presto.fields import Analysis
from presto.pipeline import Pipeline
from presto.tagging.model import Label, Model

MAX_TAGS = 500
_NAMES = ("NOMpro", "Np", "PROPN")
_INEXPRESSIBLE = 0.003  # the share of a Presto-tagged corpus that CATTEX may fail to express


def gold_tagset(golds: Sequence[Document]) -> str:
    if len(names := {gold.tagset: gold.path for gold in golds}) > 1:
        listed = "; ".join(f"{path} has {name} tags" for name, path in names.items())
        raise PrestoError(f"the gold files must share one tagset: {listed}")
    return golds[0].tagset


def _lemma_case(gold: Document) -> str:
    lemmas = [row.lemma for row in gold if row.lemma.lower() != row.lemma.upper()]
    if lemmas and sum(map(str.isupper, lemmas)) >= 0.9 * len(lemmas):
        return "upper"
    names = [row.lemma for row in gold if row.pos in _NAMES and row.lemma]
    return "lower" if len(names) >= 5 and sum(map(str.islower, names)) >= 0.9 * len(names) else ""


def one_gold(golds: Sequence[Document]) -> tuple[Document, str]:
    """All the gold, and the case that it gives its lemmas. Capitals are undone, to match the lexicon."""
    # Of the analyses alone, in a table of their own: that of a split also has the sentences that are held out.
    gold = Document.from_analyses((rows for each in golds for rows in each.by_sentence()), gold_tagset(golds))
    # A glued form is never tagged as one word, so there is nothing to learn from it.
    name = gold.tagset
    gold = gold.with_each(lambda row: Analysis(row.form, "", "") if tagset.words_of_tag(row.pos, name)[1:] else row)
    if not any(row.pos for row in gold.analyses.rows):
        raise PrestoError("the gold has no tagged token to train on")
    if (case := _lemma_case(gold)) == "upper":
        gold = gold.with_each(lambda row: row._replace(lemma=row.lemma.lower()))
    return replace(gold, flags=gold.flags | DIVIDED), case  # what the gold has as one word is not to be cut


def by_category(model: Model) -> Pipeline:
    """The model without its memory and its rules, giving each token's category as its tag."""
    labels = [Label(label.category, label.category) for label in model.labels]
    return Pipeline(
        replace(model, tagset="cattex", labels=labels, lemmas={}, lemma_case="", norms={}, tag_rules=[]),
        "cattex",
    )


def categories(gold: Document, guide: Model) -> Column:
    return by_category(guide).tag(gold.untagged()).column("pos")


def cattex_sources(row: Analysis, offered: set[str]) -> list[str]:
    """The CATTEX tags for which presto prints this Presto tag, given those that the lexicon offers."""
    participle = next((pos for pos in ("VERppe", "VERppa") if pos in offered), "ADJqua")
    return [
        pos for pos in tagset.CATTEX if tagset.to_presto(participle if pos == "ADJqua" else pos, row.lemma) == row.pos
    ]


def stays_cattex(gold: Document, base: Model) -> bool:
    """Whether a CATTEX model can learn this gold as it is, and so go on giving all three tagsets."""
    if base.tagset != "cattex" or gold.tagset not in ("cattex", "presto"):
        return False
    rows = Counter(row for row in gold if row.pos)
    if gold.tagset == "cattex":
        return all(row.pos in tagset.CATTEX or count < 3 for row, count in rows.items())
    lost = sum(count for row, count in rows.items() if not cattex_sources(row, set()))
    return lost <= _INEXPRESSIBLE * rows.total()


def link(gold: Document, guide: Model) -> list[Label]:
    """A label for each tag and each category that `guide` often gives where the gold has that tag."""
    tags = gold.column("pos")
    if len(tags.values) > MAX_TAGS:
        raise PrestoError(
            f"the gold has {len(tags.values)} tags and the limit is {MAX_TAGS}; is `pos` the right column?"
        )
    given = categories(gold, guide)
    pairs = Counter(Label(*pair) for pair in zip(tags.tolist(), given.tolist(), strict=True) if pair[0])
    totals = Counter(given.tolist())
    labels: dict[Label, None] = {}
    linked = set()
    for label, count in pairs.most_common():
        if gold.tagset == "cattex" and label.tag in tagset.CATTEX:
            labels[Label(label.tag, label.tag)] = None
        elif label.tag not in linked or (count >= 2 and count >= 0.25 * totals[label.category]):
            labels[label] = None
        linked.add(label.tag)
    return sorted(labels)


def unmet(linked: Sequence[Label], base: Model, name: str) -> list[Label]:
    """For a known tagset, labels for the base's categories that a small gold has no example of."""
    met = {label.category for label in linked}
    missing = dict.fromkeys(label.category for label in base.labels if label.category not in met)
    found = [Label(tagset.convert(pos, "", name), pos) for pos in missing] if name in tagset.TAGS else []
    if name == "ud":
        found += (Label(tag, pos) for tag in ("AUX", "VERB") for pos in tagset.CATTEX if pos.startswith("VER"))
    return [label for label in dict.fromkeys(found) if label not in linked]
