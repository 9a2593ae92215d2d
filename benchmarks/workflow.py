"""Times `presto run` as a whole process: on many small texts, on one text more, and on 29 million words.

    python benchmarks/workflow.py $PRESTO_DATA/tei [--only small|corpus|large]

The projects are made in a temporary folder; the large one needs about 4 GB there.
"""

import argparse
import ctypes
import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir, suppress
from itertools import islice
from pathlib import Path
from xml.sax.saxutils import escape

from lxml import etree

from presto.project import launcher, shards

SMALL_TEXTS, SMALL_WORDS, LARGE_WORDS = 3000, 300, 29_000_000
PR_SET_CHILD_SUBREAPER = 36
TEI = (
    '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><profileDesc><creation><date when="{}"/></creation>'
    "</profileDesc></teiHeader><text><body><p>{}</p></body></text></TEI>"
)


def timed(label: str, project: Path, *arguments: str) -> None:
    start = time.perf_counter()
    command = [sys.executable, "-P", "-m", "presto", *arguments]
    with tempfile.TemporaryFile() as log:
        _, status, used = os.wait4(subprocess.Popen(command, cwd=project, stderr=log).pid, 0)
        if status:
            log.seek(0)
            sys.exit(log.read().decode())
    wall, all_used = time.perf_counter() - start, [used]
    with suppress(ChildProcessError):
        while True:
            all_used.append(os.wait3(0)[2])
    cpu, memory = sum(each.ru_utime + each.ru_stime for each in all_used), max(each.ru_maxrss for each in all_used)
    print(f"{label}\t{wall:.1f}\t{cpu:.1f}\t{memory / 1024:.0f}", flush=True)


def passages(files: list[Path]) -> Iterator[str]:
    """Different passages of real text, a few from each file."""
    parser = etree.XMLParser(resolve_entities=False, recover=True)
    for file in files:
        words = "".join(etree.parse(file, parser).getroot()[-1].itertext()).split()
        for start in range(0, len(words) - SMALL_WORDS, SMALL_WORDS)[:40]:
            yield escape(" ".join(words[start : start + SMALL_WORDS]))


def small(files: list[Path], project: Path, cores: str) -> None:
    launcher.init(project)
    *texts, last = islice(passages(files), SMALL_TEXTS + 1)
    for number, text in enumerate(texts):
        (project / "texts" / f"{number}.xml").write_text(TEI.format(1500 + number % 400, text), "utf-8")
    label = f"{len(texts):,} texts of {SMALL_WORDS} words"
    timed(f"{label}: presto tag", project, "tag", "texts", "-o", "one-core")
    timed(f"{label}: presto tag --jobs {cores}", project, "tag", "texts", "-o", "all-cores", "--jobs", cores)
    timed(f"{label}: presto run", project, "run", "--cores", cores)
    timed("  again, with nothing to do", project, "run", "--cores", cores)
    (project / "texts" / "new.xml").write_text(TEI.format(1600, last), "utf-8")
    timed("  with one text more", project, "run", "--cores", cores)


def copies(files: list[Path], project: Path, count: int, cores: str) -> int:
    """Gives the number of words, without notes and punctuation."""
    launcher.init(project)
    for copy in range(count):
        for file in files:
            (project / "texts" / f"{copy}-{file.name}").symlink_to(file)
    timed(f"{count * len(files):,} files: presto run", project, "run", "--cores", cores)
    with chdir(project):
        texts = [text for noted in shards.all_figures().values() for text in noted["texts"]]
    words = sum(text["words"] for text in texts)
    print(f"  ({words:,} words, {sum(text['tokens'] + text['notes'] for text in texts):,} tokens)")
    (project / "texts" / "new.xml").symlink_to(files[0])
    timed("  with one text more", project, "run", "--cores", cores)
    shutil.rmtree(project)
    return words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tei", type=Path, help="a folder of real TEI files")
    parser.add_argument("--only", choices=["small", "corpus", "large"])
    parser.add_argument("--cores", default="2")
    given = parser.parse_args()
    # Workers are children of a fork server that outlives the command. Only its heir learns what they used.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    files = sorted(given.tei.resolve().rglob("*.xml"))
    print("run\twall seconds\tCPU seconds\tMB in the largest process")
    with tempfile.TemporaryDirectory() as folder:
        if given.only in (None, "small"):
            small(files, Path(folder, "small"), given.cores)
        if given.only != "small":
            words = copies(files, Path(folder, "corpus"), 1, given.cores)
            if given.only != "corpus":
                copies(files, Path(folder, "large"), math.ceil(LARGE_WORDS / words), given.cores)


if __name__ == "__main__":
    main()
