"""The report's sections on change over time."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from presto.errors import PrestoError
from presto.report import plots
from presto.report.page import COLOURS, Section, chart, section
from presto.report.plots import FEWEST
from presto.search import change
from presto.search.counting import Unit
from presto.search.index import Index
from presto.search.results import by_part
from presto.search.spellings import spellings as spellings_of
from presto.search.subcorpus import Partition, partition, select


def sections(
    index: Path,
    *,
    by: str | int = "century",
    years: str | int = 30,
    lemmas: Sequence[str] = ("en", "dans", "dedans"),
    spellings: Sequence[str] = ("être", "roi"),
    top: int = 12,
    notes: bool = False,
    foreign: bool = False,
) -> list[Section]:
    """The sections for `page.write_page`, from the folder that `presto index` wrote.

    They show the `top` nouns and verbs of each part (`by`: century, a metadata column or a number of years),
    then `lemmas` and the `spellings` of other lemmas in slices of `years`. An empty list drops its section.
    What the corpus cannot answer (no dates, one period, a missing lemma) is said in the section, not raised.
    """
    opened = Index(index)
    scope = select(opened, notes=notes, foreign=foreign)
    wanted = [
        ("Most specific nouns and verbs", by, partial(_specific_words, top=top), True),
        ("Lemmas over time", years, partial(_lemmas, lemmas=lemmas), lemmas),
        ("Spellings over time", years, partial(_spellings, lemmas=spellings), spellings),
    ]
    made = []
    for title, parts, values, _ in (each for each in wanted if each[-1]):
        try:
            divided = partition(scope, parts)
            if len(divided.parts) < 2:
                raise PrestoError(f"all the texts are in one part ({''.join(divided.parts)})")
            shown = {"remarks": divided.remarks, "problem": "", **values(opened, divided)}
        except PrestoError as error:
            shown = {"problem": str(error)}
        made.append(section(title, "change.html", **shown))
    return made


def _specific_words(index: Index, divided: Partition, top: int) -> dict[str, object]:
    tables = {
        f"{name.capitalize()}s": by_part(change.specificity(divided, Unit(index, pos=name), top=top))
        for name in ("noun", "verb")
    }
    return {"tables": tables, "parts": list(change.sizes(divided).rows())}


def _present(index: Index, lemmas: Iterable[str]) -> tuple[list[str], list[str]]:
    known = {lemma: index.vocabularies["lemma"].code(lemma) is not None for lemma in lemmas}
    return [lemma for lemma in known if known[lemma]], [lemma for lemma in known if not known[lemma]]


def _lemmas(index: Index, divided: Partition, lemmas: Sequence[str]) -> dict[str, object]:
    present, absent = _present(index, lemmas)
    if not present:
        return {"absent": absent}
    table, sizes = change.specificity(divided, Unit(index), words=present), change.sizes(divided)
    charts = [
        ("", chart(f"{name} of {', '.join(present)}", partial(draw, table=table, sizes=sizes, name=name)))
        for name, draw in [("Specificity", plots.draw_scores), ("Per million tokens", plots.draw_rates)]
    ]
    return {"charts": charts, "absent": absent, "counts": by_part(table), "parts": list(sizes.rows())}


def _spellings(index: Index, divided: Partition, lemmas: Sequence[str]) -> dict[str, object]:
    present, absent = _present(index, lemmas)
    charts, unit, few = [], Unit(index), False
    for lemma in present:
        if not (norms := spellings_of(divided, unit, lemma).by_norm()):
            absent.append(lemma)
            continue
        # The inflection most often written otherwise than today. Mixing several would hide their spellings.
        norm, forms = next(iter(norms.items()))
        title, parts = lemma if norm == lemma else f"{lemma}: {norm}", list(divided.parts)
        counts = {
            form: np.array([own[part]["frequency"] if part in own else 0 for part in parts])
            for form, own in forms.items()
        }
        totals = np.sum(list(counts.values()), axis=0)
        few |= bool((totals < FEWEST).any())
        shares = {form: np.where(totals < FEWEST, np.nan, 100 * own / totals.clip(1)) for form, own in counts.items()}
        draw = partial(plots.draw, parts=parts, series=dict(list(shares.items())[: len(COLOURS)]), name=f"% of {norm}")
        charts += [(title, chart(f"Spellings of {title}", draw))] * bool((totals >= FEWEST).any())
    return {"charts": charts, "absent": absent, "fewest": FEWEST * few}
