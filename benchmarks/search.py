"""Times indexing and searching on a large corpus, made of copies of a tagged one.

    presto tag $PRESTO_DATA/tei --format parquet -o tagged
    python benchmarks/search.py tagged work

In each copy the forms and lemmas that occur once are respelt, so that the vocabulary grows with the corpus,
and faster than a real one would.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from presto.analyses import Analyses
from presto.columns import Column
from presto.formats import parquet
from presto.search import open_corpus

QUERIES = [
    "roi",
    "de",
    '[lemma="dans"] [pos="D.*"] [pos="Nc"]',
    '[pos="S"] [pos="D.*"] [pos="Nc"]',
    '[lemma="de"] [lemma="le"] [pos="Nc"]',
    '".*ment"%c',
    'ne []{0,3} [lemma="point"] within s',
    '[pos="D.*"] [pos="Ag"]* [pos="Nc"]',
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


def measure(label, call, *arguments, **options):
    times, cpu = [], time.process_time()
    for _ in range(5):
        start = time.perf_counter()
        result = call(*arguments, **options)
        times.append(1000 * (time.perf_counter() - start))
    size = result if isinstance(result, int) else len(result)
    cpu = 1000 * (time.process_time() - cpu) / len(times)
    print(f"{label}: {size:,}; first {times[0]:.0f} ms, median {statistics.median(times):.0f}, CPU {cpu:.0f}")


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
        run_command("presto index", "index", shards, "-o", index)
        run_command("presto search --count", "search", index, "roi", "--count")
    corpus = open_corpus(index)
    sizes = {name: len(corpus.index.vocabularies[name]) for name in ("form", "lemma")}
    print(corpus, sizes, f"{sum(path.stat().st_size for path in index.iterdir()) >> 20} MB")
    corpus.texts()  # imports pandas
    for query in QUERIES:
        measure(f"count {query}", corpus.count, query)
    measure("100 lines of roi, sorted right", corpus.concordance, "roi", sort="right", limit=100)
    for lemma in ("dans", "de", "le"):
        measure(f"collocates of {lemma}", corpus.collocates, f'[lemma="{lemma}"]')
    measure("collocates of le by century", corpus.collocates, '[lemma="le"]', by="century")
    for by in ("century", 30):
        measure(f"specificity by {by}", corpus.specificity, by)


if __name__ == "__main__":
    main()
