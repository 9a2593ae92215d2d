"""The rules run forward: the modern lexicon with the old spellings that three loops of rules give."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from presto import tagset
from presto.columns import Array, Column, spread
from presto.files import atomic
from presto.lexicon.engine import Engine, Traces, path_holds
from presto.lexicon.lookup import COST_WEIGHT, Analyser
from presto.progress import track

if TYPE_CHECKING:
    import pyarrow as pa

LOOPS = 3
BUDGET = 4.5
# A spelling is listed if its score reaches this, so common words get their costlier spellings and rare words
# only their likeliest: listing all would make tens of millions of forms that no text has.
THRESHOLD = -5.5
_NARROWEST, _WIDEST = 6, 24  # spellings in each loop, for the rarest words and for the commonest
_BATCH = 20_000


def _rows(
    analyser: Analyser, year: int | None, threshold: float
) -> Iterator[tuple[int, Array, Traces, list[str], list[str]]]:
    """For batches of modern forms and each loop: the entries, their traces, their spellings and their rules."""
    lexicon = analyser.lexicon
    rules = [rule for rule in analyser.rules if year is None or rule.period[0] <= year <= rule.period[1]]
    engine = Engine(rules, forward=True)
    admitted = engine.admitted(lexicon.inflections)
    nodes = np.flatnonzero(lexicon.sizes)
    for start in track(range(0, len(nodes), _BATCH), "Archaising"):
        batch = nodes[start : start + _BATCH]
        words, number = lexicon.trie.words(batch), np.arange(len(batch))
        weights = np.maximum.reduceat(
            lexicon.weight[: lexicon.firsts[batch[-1]] + lexicon.sizes[batch[-1]]], lexicon.firsts[batch]
        )
        budgets = np.minimum((weights - threshold) / COST_WEIGHT, BUDGET)
        widths = (_NARROWEST + 3 * weights).clip(_NARROWEST, _WIDEST)
        modern = Traces(number, number, np.zeros(len(batch), np.float32), np.zeros(len(batch), np.int64))
        for loop, (traces, spellings) in enumerate([(modern, words), *engine.archaise(words, budgets, LOOPS, widths)]):
            sizes = lexicon.sizes[batch[traces.word]].astype(np.int32)
            trace, entries = (
                np.arange(len(sizes)).repeat(sizes),
                spread(lexicon.firsts[batch[traces.word]], sizes),
            )
            kept = path_holds(admitted, traces.path[trace], lexicon.inflection[entries])
            kept &= (lexicon.weight[entries] - COST_WEIGHT * traces.cost[trace] >= threshold) | (loop == 0)
            kept &= lexicon.weight[entries] > -np.inf
            found = Traces(*(part[trace[kept]] for part in traces))
            paths = {
                path: " ".join(step.rule.id for step in engine.rewrites_of(path))
                for path in np.unique(found.path).tolist()
            }
            yield (
                loop,
                entries[kept],
                found,
                list(map(spellings.__getitem__, trace[kept].tolist())),
                list(map(paths.__getitem__, found.path.tolist())),
            )


def archaised(analyser: Analyser, year: int | None = None, threshold: float = THRESHOLD) -> pa.Table:
    """A row for each form and analysis, by form, the likeliest first. With `year`, only that time's rules."""
    import pyarrow as pa
    import pyarrow.compute as pc

    lexicon, parts = analyser.lexicon, []
    for loop, entries, traces, forms, rules in _rows(analyser, year, threshold):
        columns = {
            "form": pa.array(forms, pa.string()),
            "entry": entries,
            "loop": np.full(len(forms), loop, np.int8),
        }
        parts.append(pa.table(columns | {"cost": traces.cost, "rules": pa.array(rules, pa.string())}))
    table = pa.concat_tables(parts)
    table = table.filter(pc.not_equal(table["form"], ""))
    entries = table["entry"].to_numpy()
    score = lexicon.weight[entries] - COST_WEIGHT * table["cost"].to_numpy()
    table = table.append_column("score", [score]).sort_by([("form", "ascending"), ("score", "descending")])
    # Of several ways to one analysis, the cheapest comes first.
    forms = pc.dictionary_encode(table["form"].combine_chunks()).indices.to_numpy()
    _, firsts = np.unique(forms.astype(np.int64) << 32 | table["entry"].to_numpy(), return_index=True)
    table = table.take(np.sort(firsts))

    def of_entry(values: list[str], codes: Array) -> pa.Array:
        return pa.DictionaryArray.from_arrays(codes[table["entry"].to_numpy()], values)

    numbers = np.arange(len(lexicon.lemma), dtype=np.int32)
    inflections = lexicon.inflection.astype(np.int32)
    tags = [lexicon.inflections[kind][0] for kind in inflections.tolist()]
    presto = Column.of(map(tagset.to_presto, tags, map(lexicon.lemmas.__getitem__, lexicon.lemma.tolist())))
    return pa.table(
        {
            "form": table["form"],
            "lemma": of_entry(lexicon.lemmas, lexicon.lemma),
            "pos": of_entry(presto.values, presto.codes),
            "cattex": of_entry([pos for pos, _ in lexicon.inflections], inflections),
            "morph": of_entry([morph for _, morph in lexicon.inflections], inflections),
            "modern": of_entry(analyser.moderns(numbers, np.zeros_like(numbers)), numbers),
            "loop": table["loop"],
            "cost": table["cost"],
            "rules": table["rules"],
            "score": table["score"],
        }
    )


def one_lemma_a_tag(table: pa.Table, tags: str) -> pa.Table:
    """The form, tag and lemma of the likeliest row for each form and tag, as TreeTagger needs."""
    import pyarrow as pa

    plain = pa.table(
        {
            "form": table["form"],
            "pos": table[tags].cast(pa.string()),
            "lemma": table["lemma"].cast(pa.string()),
        }
    )
    best = plain.group_by(["form", "pos"], use_threads=False).aggregate([("lemma", "first")])
    return best.select(["form", "pos", "lemma_first"]).rename_columns(["form", "pos", "lemma"])


def write(table: pa.Table, folder: Path, tags: str = "pos") -> None:
    """`lexicon.tsv`, and `treetagger.lex` with the tags of the column `tags`."""
    import pyarrow as pa
    import pyarrow.compute as pc
    from pyarrow import csv

    with atomic(folder / "lexicon.tsv") as stream:
        listed = table.drop_columns("score")
        listed = listed.set_column(7, "cost", pc.round(listed["cost"].cast(pa.float64()), 2))
        stream.write(("\t".join(listed.column_names) + "\n").encode())
        csv.write_csv(listed, stream, csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none"))
    best = one_lemma_a_tag(table, tags)
    best = best.append_column("item", pc.binary_join_element_wise(best["pos"], best["lemma"], " "))
    lines = best.group_by("form", use_threads=False).aggregate([("item", "list")]).sort_by("form")
    with atomic(folder / "treetagger.lex") as stream:
        for batch in lines.to_batches(100_000):
            text = pc.binary_join_element_wise(batch["form"], pc.binary_join(batch["item_list"], "\t"), "\t")
            stream.write(("\n".join(text.to_pylist()) + "\n").encode())
