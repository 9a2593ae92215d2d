"""presto beside the real TreeTagger, as whole processes on one core, on real text that is not repeated.

    python benchmarks/speed.py $PRESTO_DATA WORK_FOLDER

TreeTagger (set TREETAGGER_HOME) is trained on the gold files and the LEFFF. Each command runs `--runs` times, in
turn with the others, and the median counts. presto keeps no cache between runs.
"""

import argparse
import filecmp
import itertools
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

import presto
from presto.formats.gold import read_gold
from presto.recipe.lefff import read_lefff
from presto.tagging.treetagger import program
from presto.training import treetagger

PRESTO = [str(Path(sys.executable).with_name("presto"))]
SENTENCE = "Le bon homme marchoit vers la fontaine, ne sçachant où estoient ses brebis.\n"
# What users do today. It writes no TEI.
WRAPPER = """
import sys
from pathlib import Path
from lxml import etree
from presto.tagging.treetagger import _wrapper
tagger = _wrapper().TreeTagger(TAGLANG="fr", TAGDIR=sys.argv[1], TAGPARFILE=sys.argv[2], TAGABBREV="")
for path in sorted(Path(sys.argv[3]).rglob("*.xml")):
    for text in etree.parse(path).iter("{*}text"):
        tagger.tag_text(" ".join("".join(text.itertext()).split()))
        break
"""


def prepare(data: Path, work: Path) -> int:
    pipeline, tokens = presto.load(), 0
    with (work / "tokens.txt").open("w", encoding="utf-8") as stream:
        for path in sorted((data / "tei").rglob("*.xml")):
            document = pipeline.read(path)
            forms, bounds = document.forms.tolist(), document.sentences.tolist()
            stream.writelines("\n".join(forms[a:b]) + "\n\n" for a, b in itertools.pairwise(bounds))
            tokens += len(document)
    if not (work / "french.par").exists():
        golds = [read_gold(path) for path in sorted((data / "gold").iterdir())]
        lefff = read_lefff(data / "lexicons" / "lefff-3.4.mlex")
        entries = {(lemma if pos == "NOMpro" else form, pos, lemma): None for form, lemma, pos, *_ in lefff}
        treetagger.train(golds, entries, work / "french.par")
    (work / "sentence.txt").write_text(SENTENCE, encoding="utf-8")
    return tokens


def timed(command: list, cores: int, output: Path) -> float:
    allowed = sorted(os.sched_getaffinity(0))[-cores:]
    with output.open("wb") as stream:
        start = time.perf_counter()
        subprocess.run(command, stdout=stream, check=True, preexec_fn=lambda: os.sched_setaffinity(0, allowed))
        return time.perf_counter() - start


def sentence_times(data: Path) -> tuple[float, float]:
    """Median milliseconds for sentences of 10 to 30 tokens: met for the first time, then again."""
    document = presto.load().read(max((data / "tei" / "BVH").iterdir()))
    forms, bounds = document.forms.tolist(), document.sentences.tolist()
    texts = [" ".join(forms[a:b]) for a, b in itertools.pairwise(bounds) if 10 <= b - a <= 30][:200]
    pipeline, medians = presto.load(), []
    for _ in range(2):
        times = []
        for text in texts:
            start = time.perf_counter()
            pipeline.tag_text(text)
            times.append(1000 * (time.perf_counter() - start))
        medians.append(statistics.median(times))
    return medians[0], medians[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--wrapper", action="store_true", help="also time lxml with treetaggerwrapper, once")
    arguments = parser.parse_args()
    data, work = arguments.data, arguments.work
    work.mkdir(parents=True, exist_ok=True)
    tokens, tagger = prepare(data, work), program("tree-tagger")
    commands = {
        "tree-tagger, tokens": (
            [tagger, "-token", "-lemma", "-quiet", work / "french.par", work / "tokens.txt"],
            1,
        ),
        "presto, tokens": ([*PRESTO, "tag", work / "tokens.txt", "--tokenized"], 1),
        "presto, TEI to TEI": ([*PRESTO, "tag", data / "tei", "-o", work / "one"], 1),
        "presto, TEI to TEI, 2 cores": ([*PRESTO, "tag", data / "tei", "-o", work / "two", "--jobs", "2"], 2),
        "presto, one sentence": ([*PRESTO, "tag", work / "sentence.txt"], 1),
    }
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(arguments.runs):
        for folder in ("one", "two"):
            shutil.rmtree(work / folder, ignore_errors=True)
        for name, (command, cores) in commands.items():
            (work / "output").unlink(missing_ok=True)
            times[name].append(timed(command, cores, work / "output"))
    if arguments.wrapper:
        command = [
            sys.executable,
            "-c",
            WRAPPER,
            tagger.parent.parent,
            (work / "french.par").resolve(),
            data / "tei",
        ]
        times["lxml and treetaggerwrapper"] = [timed(command, 1, work / "output")]

    print(f"{tokens:,} tokens\n\ncommand\tseconds\ttokens a second\tagainst tree-tagger")
    seconds = {name: statistics.median(each) for name, each in times.items()}
    for name, spent in seconds.items():
        rates = f"\t{tokens / spent:,.0f}\t{seconds['tree-tagger, tokens'] / spent:.2f}x"
        print(f"{name}\t{spent:.2f}" + rates * ("sentence" not in name))
    outputs = [path.relative_to(work / "one") for path in (work / "one").rglob("*.xml")]
    same = all(filecmp.cmp(work / "one" / name, work / "two" / name, shallow=False) for name in outputs)
    gain = seconds["presto, TEI to TEI"] / seconds["presto, TEI to TEI, 2 cores"]
    print(f"\ntwo cores: {gain:.2f}x; the same bytes in all {len(outputs)} files: {same}")
    print("one sentence from Python: {:.2f} ms, and {:.2f} ms when its words are known".format(*sentence_times(data)))


if __name__ == "__main__":
    main()
