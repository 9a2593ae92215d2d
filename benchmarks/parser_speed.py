"""Tags and trees from raw text, beside spaCy's medium French model, as whole processes on one core.

    python benchmarks/parser_speed.py $PRESTO_DATA WORK_FOLDER SPACY_PYTHON

SPACY_PYTHON is the interpreter of an environment that has spacy and fr_core_news_md. The text is the start of each
TEI file, so nothing is repeated. Each command runs `--runs` times, in turn with the others, and the median counts.
"""

import argparse
import statistics
import time
from pathlib import Path

from speed import PRESTO, timed

import presto
from presto.training.evaluate.division import running_text

TOKENS_A_FILE = 2000
# It writes nothing, and with `ner` as its second argument it leaves out named entities.
SPACY = """
import sys, spacy
texts = open(sys.argv[1], encoding="utf-8").read().split("\\n\\n")
for _ in spacy.load("fr_core_news_md", exclude=sys.argv[2:]).pipe(texts):
    pass
"""


def prepare(data: Path, text: Path) -> int:
    pipeline = presto.load()
    documents = (pipeline.read(path) for path in sorted((data / "tei").rglob("*.xml")))
    starts = [each.take_sentences(each.sentences[1:] <= TOKENS_A_FILE) for each in documents]
    text.write_text("".join(running_text(each, "\n\n") for each in starts if len(each)), "utf-8")
    return sum(map(len, starts))


def in_proportion() -> str:
    pipeline, words = presto.load(parse=True), "le roy vint , & dit que tout estoit perdu ;"
    pipeline.tag_text(words)
    rates = []
    for size in (300, 10_000, 100_000):
        start = time.perf_counter()
        pipeline.tag_tokens([(words.split() * size)[:size]] * (100_000 // size))
        rates.append(f"of {size:,} tokens in {time.perf_counter() - start:.2f} s")
    return f"100,000 tokens, in sentences {', '.join(rates)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "work", "spacy"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    tokens = prepare(arguments.data, text := arguments.work / "text.txt")
    commands = {
        "spaCy": [arguments.spacy, "-c", SPACY, text],
        "spaCy without named entities": [arguments.spacy, "-c", SPACY, text, "ner"],
        "presto": [*PRESTO, "tag", text, "--parse"],
        "presto, to TEI": [*PRESTO, "tag", text, "--parse", "--format", "tei"],
        "presto, to CoNLL-U": [*PRESTO, "tag", text, "--parse", "--format", "conllu"],
        "presto without trees": [*PRESTO, "tag", text],
    }
    runs = [
        [timed(command, 1, arguments.work / "output") for command in commands.values()] for _ in range(arguments.runs)
    ]
    seconds = list(map(statistics.median, zip(*runs, strict=True)))
    print(f"{tokens:,} tokens\n\ncommand\tseconds\ttokens a second\tagainst spaCy\tagainst spaCy without entities")
    for name, spent in zip(commands, seconds, strict=True):
        print(f"{name}\t{spent:.2f}\t{tokens / spent:,.0f}\t{seconds[0] / spent:.2f}x\t{seconds[1] / spent:.2f}x")
    print(f"\n{in_proportion()}")


if __name__ == "__main__":
    main()
