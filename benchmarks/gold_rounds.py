"""Three rounds of annotation on the Presto gold corpus, with simulated annotators.

python benchmarks/gold_rounds.py $PRESTO_DATA MODERN_MODEL [SEEDS]

The corpus's own labels stand in for three annotators, who leave a wrong proposal as it is, or slip, at the
rates below. The adjudicator gives the corpus's label. The first round is pre-annotated by the modern model,
and each later one by that model adapted to the merged rounds. A fifth of each work is kept apart for
scoring.
"""

import random
import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from gold_tags import presto_tag

import presto
from presto import tagset
from presto.document import Document
from presto.fields import Analysis
from presto.formats.gold import read_gold
from presto.formats.token_table import ASKED
from presto.gold import disambiguation, ids, results, sampling, work
from presto.gold.anchors import AnchoredText
from presto.gold.corrections import Correction, Journal
from presto.gold.merge import Merge
from presto.gold.progress import accuracy
from presto.gold.projection import project, simplify
from presto.gold.votes import Lemmas, without_diacritics
from presto.gold.workbook import write_columns
from presto.pipeline import Pipeline
from presto.recipe import corpora
from presto.recipe.sources import Sources
from presto.settings import MergeSettings, SampleSettings
from presto.training import fit

ROUNDS, TOKENS = 3, 2000
OVERLOOKED = 0.15  # of wrong proposals, by each annotator
SLIPS = 0.02  # of tokens get another candidate or tag
UNACCENTED = 0.05  # of lemmas are typed without their accents
YEARS = [1547, 1631, 1681, 1756, 1776]


def corpus(data):
    pool, test = {}, []
    for year, (name, sentences) in zip(YEARS, corpora.presto_works(Sources(data), Counter()).items(), strict=True):
        rows = [[Analysis(form, lemma, presto_tag(pos, lemma)) for form, lemma, pos, *_ in each] for each in sentences]
        pool[name] = Document.from_analyses((each for at, each in enumerate(rows) if at // 10 % 5), "presto")
        pool[name].texts[0].metadata.year = year
        test += [each for at, each in enumerate(rows) if not at // 10 % 5]
    cells = [(*row[:3], str(number)) for number, each in enumerate(test) for row in each]
    return pool, dict(zip(["form", "lemma", "pos", "sentence"], map(list, zip(*cells, strict=True)), strict=True))


def preannotate(columns, pipeline):
    columns = simplify(project(columns, pipeline), "presto")
    if pipeline.tagset == "ud":
        return disambiguation.by_modern_model(columns, pipeline, "presto")
    return disambiguation.by_period_model(columns, pipeline)


def annotate(table, truth, chance):
    answers = []
    for right, offered in zip(truth, disambiguation.choices(table), strict=True):
        lemma, pos = offered[0] if chance.random() < OVERLOOKED else right
        if chance.random() < SLIPS:
            others = [each for each in offered if each != right]
            lemma, pos = chance.choice(others or [(lemma, chance.choice(tagset.TAGS["presto"]))])
        answers.append((without_diacritics(lemma) if chance.random() < UNACCENTED else lemma, pos))
    return {name: table[name] for name in ("form", "sentence", "id")} | dict(
        zip(ASKED, zip(*answers, strict=True), strict=True)
    )


def one_round(table, pool, folder, lemmas, chance):
    """The round's gold; the shares of wrong proposals, of tokens merged automatically, and of those right."""
    places = zip(table["text"], map(ids.parse, table["id"]), strict=True)
    truth = [pool[name][position][1:3] for name, (_, _, position) in places]
    for annotator in "abc":
        write_columns(folder / "sheets" / f"{annotator}.tsv", annotate(table, truth, chance))
    poll, _ = work.poll_work(work.find_work([folder / "sheets"]), None, lemmas, MergeSettings(check=False))
    merge = Merge(poll, lemmas)
    settled = merge.complete().nonzero()[0]
    right = mean(tuple(merge.column(name)[token] for name in ASKED) == truth[token] for token in settled)
    anchored, conflicts = AnchoredText(merge.forms, merge.sentences), merge.conflicts().tolist()
    decisions = [Correction(anchored.quote(at), dict(zip(ASKED, truth[at], strict=True))) for at in conflicts]
    merge = Merge(poll, lemmas, [Journal(folder, None, decisions)])
    results.write(results.results_of(merge), folder)
    wrong = mean(map(tuple.__ne__, zip(table["lemma"], table["pos"], strict=True), truth))
    return read_gold(folder / "gold.tsv"), (wrong, len(settled) / len(truth), right)


def simulate(pool, test, modern, strategy, seed, folder):
    pipeline, golds, chance = modern, [], random.Random(seed)
    for number in range(1, ROUNDS + 1):
        texts = ((name, doc.untagged()) for name, doc in pool.items())
        if strategy == "uncertain":
            texts = ((name, pipeline.tag(doc)) for name, doc in texts)
        done = [gold.forms.tolist() for gold in golds]
        table = sampling.table(
            sampling.sample(texts, SampleSettings(tokens=TOKENS, strategy=strategy, seed=seed + 100 * number), done)
        )
        gold, shares = one_round(
            preannotate(table, pipeline), pool, folder / str(number), Lemmas(lambda: modern), chance
        )
        golds.append(gold)
        pipeline = Pipeline(fit.train(golds, modern.model, seed))
        _, lemma, pos = accuracy(test, disambiguation.by_period_model(test, pipeline))
        yield number, (sum(map(len, golds)), *(100 * share for share in (*shares, pos, lemma)))


def main(data, model, seeds="2"):
    pool, test = corpus(Path(data))
    modern = presto.load(model)
    proposed = preannotate(test, modern)
    print("modern model on {:,} held-out tokens: lemma {:.2%}, pos {:.2%}".format(*accuracy(test, proposed)))
    for stage in disambiguation.ambiguity(proposed):
        print("{}: {:.2f} analyses a token, {:.1%} ambiguous, {:.1%} without analysis".format(*stage))
    print("sampling\tround\ttokens\twrong proposals\tmerged\tmerged right\tpos\tlemma\tpos by seed")
    for strategy in ("random", "uncertain"):
        found = defaultdict(list)
        for seed in range(int(seeds)):
            with TemporaryDirectory() as folder:
                for number, figures in simulate(pool, test, modern, strategy, seed, Path(folder)):
                    found[number].append(figures)
        for number, runs in found.items():
            tokens, *shares = map(mean, zip(*runs, strict=True))
            by_seed = " ".join(f"{run[-2]:.2f}" for run in runs)
            print(
                strategy,
                number,
                round(tokens),
                *(f"{share:.2f}" for share in shares),
                by_seed,
                sep="\t",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
