"""Times indexing and searching on a large corpus, made of copies of a tagged one.

    presto tag $PRESTO_DATA/tei --parse --format parquet -o tagged
    python benchmarks/search.py tagged work

In each copy the forms and lemmas that occur once are respelt, so that the vocabulary grows with the corpus,
and faster than a real one would. If CWB's programs are on the PATH, CQP is timed on the same tokens.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from presto.analyses import Analyses
from presto.columns import Column
from presto.formats import parquet
from presto.search import open_corpus

QUERIES = [
    "roi",
    "de",
    '".*ment"%c',
]
TREE_QUERIES = [
    '[relation="nsubj" & head.lemma="dire"]',
    '[lemma="dire" & !child(relation="nsubj")]',
    '[lemma="ne" & head.child(lemma="pas")]',
    '[pos="V.c" & child(relation="nsubj" & pos="Pp") & child(relation="obj" & pos="Nc")]',
    '[relation="obj" & head.relation="ccomp"]',
]
PATTERNS = [
    '[lemma="dans"] [pos="D.*"] [pos="Nc"]',
    '[pos="S"] [pos="D.*"] [pos="Nc"]',
    '[lemma="de"] [lemma="le"] [pos="Nc"]',
    '[lemma="ne"] []{0,3} [lemma="point"]',
    '[pos="D.*"] [pos="Ag"]* [pos="Nc"]',
    '[lemma="si"] []* [lemma="que"]',
    '[lemma="roi"] [lemma="de"] [pos="Np"]',
    'a:[pos="Nc"] [pos="S"] b:[pos="Nc"] :: a.lemma = b.lemma',
    '[pos="D.*"] [pos="Ag"]* @[pos="Nc"] [pos="S"]',
]


def seen_once(documents, attribute):
    counts = Counter()
    for document in documents:
        column = document.column(attribute)
        counts.update(dict(zip(column.values, np.bincount(column.codes).tolist(), strict=True)))
    return {value for value, count in counts.items() if count == 1}


def respelt(document, forms, lemmas, suffix):
    def changed(row):
        if row.form not in forms:
            return row
        lemma = row.lemma + suffix * (row.lemma in lemmas)
        return row._replace(form=row.form + suffix, norm=row.norm + suffix, lemma=lemma)

    values = [form + suffix * (form in forms) for form in document.forms.values]
    analyses = Analyses(map(changed, document.analyses.rows))
    return replace(document, forms=Column(values, document.forms.codes), analyses=analyses, universal=None)


def write_copies(tagged, folder, tokens):
    documents = [document for path in sorted(tagged.rglob("*.parquet")) for document in parquet.read(path)]
    forms, lemmas = seen_once(documents, "form"), seen_once(documents, "lemma")
    folder.mkdir(parents=True)
    size = shard = 0
    while size < tokens:
        copy, part = divmod(shard, 8)
        with (folder / f"{shard:03}.parquet").open("wb") as stream:
            copies = (respelt(document, forms, lemmas, "z" * copy) for document in documents[part::8])
            parquet.write_many(copies, stream)
        size += sum(map(len, documents[part::8]))
        shard += 1


def run_command(label, *arguments):
    start = time.perf_counter()
    command = subprocess.Popen([sys.executable, "-P", "-m", "presto", *map(str, arguments)])
    _, status, usage = os.wait4(command.pid, 0)
    if status:
        sys.exit(f"{label} failed")
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    print(f"{label}: {wall:.2f} s, {cpu:.2f} s of CPU, peak {usage.ru_maxrss >> 10} MB")


def measure(label, call, *arguments, runs=5, **options):
    times, cpu = [], time.process_time()
    for _ in range(runs):
        start = time.perf_counter()
        result = call(*arguments, **options)
        times.append(1000 * (time.perf_counter() - start))
    size = result if isinstance(result, int) else len(result)
    cpu = 1000 * (time.process_time() - cpu) / len(times)
    print(f"{label}: {size:,}; first {times[0]:.0f} ms, median {statistics.median(times):.0f}, CPU {cpu:.0f}")
    return statistics.median(times)


def encode_for_cqp(index, folder):
    (folder / "registry").mkdir(parents=True)
    options = ["-c", "utf8", "-d", folder, "-R", folder / "registry" / "t", "-P", "lemma", "-P", "pos", "-S", "s"]
    with subprocess.Popen(["cwb-encode", *options], stdin=subprocess.PIPE, encoding="utf-8") as encoder:
        cells = (index.vocabularies[name].take(index.codes[name]) for name in ("form", "lemma", "pos"))
        rows = np.array(["\t".join(row).replace("<", "‹") + "\n" for row in zip(*cells, strict=True)], object)
        for start, end in pairwise(index.sentences.tolist()):
            encoder.stdin.write(f"<s>\n{''.join(rows[index.types[start:end]])}</s>\n")
    subprocess.run(["cwb-makeall", "-r", folder / "registry", "T"], check=True, capture_output=True)


def against_cqp(corpus, folder):
    if not folder.exists():
        encode_for_cqp(corpus.index, folder)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8", "bufsize": 1}
    with subprocess.Popen(["cqp", "-c", "-r", folder / "registry", "-D", "T"], **pipes) as cqp:
        cqp.stdout.readline()

        def count(query):
            cqp.stdin.write(f"A = {query}; size A;\n")
            return int(cqp.stdout.readline())

        for query in (f"{pattern} within s" for pattern in PATTERNS):
            ours, theirs = measure(f"presto {query}", corpus.count, query), measure("  CQP", count, query, runs=3)
            print(f"  ratio {theirs / ours:.1f}")


def add_one_text(shards, index):
    text = next(each for each in parquet.read(shards / "000.parquet") if 10_000 < len(each) < 50_000)
    with (added := shards / "added.parquet").open("wb") as stream:
        parquet.write_many([replace(text, path="added.xml")], stream)
    run_command(f"presto index, {len(text):,} tokens alone", "index", added, "-o", index.with_name("alone"))
    run_command("presto index, with them added", "index", shards, "-o", index)
    added.unlink()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tagged", type=Path, help="a folder of presto's Parquet files")
    parser.add_argument("work", type=Path, help="where the copies and the index go")
    parser.add_argument("--tokens", type=int, default=29_000_000)
    parser.add_argument("--step", choices=["all", "copies", "queries"], default="all")
    options = parser.parse_args()
    shards, index = options.work / "tokens", options.work / "index"
    if options.step == "copies":
        return write_copies(options.tagged, shards, options.tokens)
    if options.step == "all":
        if not shards.exists():
            # In a process of its own: a child's peak memory starts from its parent's.
            subprocess.run([sys.executable, *sys.argv, "--step", "copies"], check=True)
        shutil.rmtree(index, ignore_errors=True)
        run_command("presto index", "index", shards, "-o", index)
        add_one_text(shards, index)
        run_command("presto search --count", "search", index, "roi", "--count")
    corpus = open_corpus(index)
    sizes = {name: len(corpus.index.vocabularies[name]) for name in ("form", "lemma")}
    print(corpus, sizes, f"{sum(path.stat().st_size for path in index.iterdir()) >> 20} MB")
    corpus.texts()  # imports pandas
    for query in QUERIES + TREE_QUERIES * corpus.index.has_trees:
        measure(f"count {query}", corpus.count, query)
    measure("100 lines of roi, sorted right", corpus.concordance, "roi", sort="right", limit=100)
    for lemma in ("dans", "de", "le"):
        measure(f"collocates of {lemma}", corpus.collocates, f'[lemma="{lemma}"]')
    measure("collocates of le by century", corpus.collocates, '[lemma="le"]', by="century")
    for by in ("century", 30):
        measure(f"specificity by {by}", corpus.specificity, by)
    measure("frequency of dans by 30", corpus.frequency, '[lemma="dans"]', 30)
    if corpus.index.has_trees:
        measure("collocates of dire by relation", corpus.collocates, '[lemma="dire"]', relations="main", by="century")
    if shutil.which("cqp"):
        against_cqp(corpus, options.work / "cwb")


if __name__ == "__main__":
    main()
