"""Training, measured on the corpora in $PRESTO_DATA.

`presto` reruns the Presto project's experiment on its gold. `adapt` times and scores an adaptation.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from gold_tags import presto_tag

import presto
from presto.analyses import Analyses
from presto.document import Document, Metadata, Text
from presto.formats.gold import read_gold
from presto.recipe import corpora
from presto.report import evaluation
from presto.settings import TrainSettings
from presto.training import comparison, evaluate, fit, splitting

YEARS = {"Saulsaye": 1547, "Lisandre": 1631, "Bussy": 1681, "Essay": 1756, "Paysan": 1776}
CORRECTED_TOKENS = 5000


def presto_gold(data: Path) -> Document:
    """The file as published, with Presto tags and each work's year."""
    gold = read_gold(data / "gold" / "presto_gold.tsv")
    assert gold.rows is not None
    rows = (row._replace(pos=row.pos and presto_tag(row.pos, row.lemma)) for row in gold.analyses.rows)
    starts = gold.rows.searchsorted(list(corpora.PRESTO_WORKS)).tolist()
    works = zip(starts, corpora.PRESTO_WORKS.values(), strict=True)
    texts = [Text(start, Metadata(year=YEARS[name])) for start, name in works]
    return replace(gold, analyses=Analyses(rows), tagset="presto", texts=texts)


def experiment(data: Path, work: Path, trials: int, report: Path | None) -> None:
    """Only TreeTagger is tuned, as it was in that project."""
    gold = presto_gold(data)
    modern = fit.train([read_gold(data / "ud" / "fr_sequoia-ud-train.conllu")])
    modern.save(work / "modern")
    found = comparison.compare([gold], TrainSettings(), work, str(work / "modern"), treetagger_trials=trials)
    assert found.curve is not None
    print("tokens", *(sum(map(len, part)) for part in splitting.split([gold], 0)))
    print(*found.notes, sep="\n")
    print(
        evaluation.tsv(
            evaluate.scores(found.runs)[["model", "century", "tokens", "pos", "lemma", "pos_low", "pos_high"]]
        )
    )
    print(evaluation.tsv(found.curve.pivot(index="words", columns="century", values="pos").reset_index()))
    for table in found.trials.values():
        print(table.iloc[[0, table["score"].argmax()]].to_string(index=False))
    if report:
        evaluation.write(found.runs, report, found.trials, found.curve, comparison.PERIOD, found.notes)


def adaptation(data: Path, work: Path, model: str) -> None:
    path = data / "ud" / "fr_alts-ud-dev.conllu"
    gold, blocks = read_gold(path), path.read_text(encoding="utf-8").split("\n\n")
    count = int(gold.sentences.searchsorted(CORRECTED_TOKENS))
    (work / "gold.conllu").write_text("\n\n".join(blocks[:count]) + "\n\n", encoding="utf-8")
    command = ["presto", "train", work / "gold.conllu", "-o", work / "model", "--from", model]
    start = time.perf_counter()
    subprocess.run([sys.executable, "-P", "-m", *command], check=True, stdout=subprocess.DEVNULL)
    wall, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    size = len(read_gold(work / "gold.conllu"))
    print(f"{size} tokens: {wall:.1f} s, {used.ru_utime + used.ru_stime:.1f} s of processor time")

    # The corpus is hardly larger than the sample, so each stretch of it is held out in turn.
    folds, base = 10, presto.load(model).model
    fold = gold.sentences[:-1] * folds // len(gold)
    tests = [gold.take_sentences(fold == number) for number in np.unique(fold)]
    samples = [
        splitting.sample([gold.take_sentences(fold != number)], CORRECTED_TOKENS, 0) for number in np.unique(fold)
    ]
    adapted = [evaluate.pipeline_for(fit.train(sample, base), "ud") for sample in samples]
    runs = {
        model: evaluate.run(evaluate.pipeline_for(base, "ud"), tests),
        "adapted": evaluate.run(adapted, tests),
    }
    print(f"{len(tests)} folds, trained on {np.mean([len(sample[0]) for sample in samples]):.0f} tokens each")
    for table in (evaluate.scores(runs).iloc[:, :7], evaluate.paired(runs)):
        print(evaluation.tsv(table[table["century"] == evaluate.ALL]))
    print(*evaluate.warnings(runs), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["presto", "adapt"])
    parser.add_argument("--model", default="default", help="the model to adapt")
    parser.add_argument("--trials", type=int, default=10, help="of TreeTagger's settings")
    parser.add_argument("--report", type=Path, help="a folder for the report of the experiment")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if given.part == "presto":
            experiment(Path(os.environ["PRESTO_DATA"]), Path(scratch), given.trials, given.report)
        else:
            adaptation(Path(os.environ["PRESTO_DATA"]), Path(scratch), given.model)
