"""Times the merge, the review page and Brill's learner on real gold text.

python benchmarks/gold_speed.py $PRESTO_DATA [merge] [page] [brill]
"""

import random
import resource
import shutil
import statistics
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from gold_tags import presto_tag

from presto.columns import Column
from presto.formats.gold import read_gold
from presto.tagging import corrections
from presto.training import brill

PRESTO = [sys.executable, "-m", "presto"]


def gold_rows(data):
    docs = [read_gold(path) for path in sorted((data / "gold").glob("*.tsv"))]
    return [(row.form, row.lemma, presto_tag(row.pos, row.lemma)) for doc in docs for row in doc]


def merge(data, folder):
    """Each simulated annotator errs on 6% of the tokens, and deletes or splits one row in 2,000."""
    rows = gold_rows(data)
    for size in (2000, 1_000_000):
        for annotator in "abc":
            chance, lines = random.Random(annotator), ["form\tlemma\tpos"]
            for form, lemma, pos in islice(cycle(rows), size):
                draw = chance.random()
                _, lemma, pos = chance.choice(rows) if draw < 0.06 else (form, lemma, pos)
                parts = [form] if draw < 0.9995 else chance.choice([[], [form[:1], form[1:] or "-"]])
                lines += [f"{part}\t{lemma}\t{pos}" for part in parts]
            (folder / f"{annotator}.tsv").write_text("\n".join(lines), "utf-8")
        start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [*PRESTO, "merge", "a.tsv", "b.tsv", "c.tsv", "-o", str(size)]
        done = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(
            f"merge: {time.perf_counter() - start:.1f} s, {sum(after[:2]) - sum(before[:2]):.1f} s of CPU,",
            end=" ",
        )
        print(f"{after.ru_maxrss >> 10} MB; {done.stderr.splitlines()[-1]}")


SHOWN = """() => new Promise(done => {
  const look = () =>
    document.querySelector(".current") ? done(performance.now()) : requestAnimationFrame(look);
  look();
})"""
PRESS = """key => new Promise(done => {
  const start = performance.now();
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => done(performance.now() - start));
  }).observe(document.getElementById("progress"), { childList: true });
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
})"""


def page(data, folder):
    """Two texts are served, so the one that is opened has not been read or tagged in advance."""
    from playwright.sync_api import sync_playwright

    words = " ".join(row[0] for row in islice(cycle(gold_rows(data)), 200_000))
    (folder / "long.txt").write_text(words, "utf-8")
    (folder / "short.txt").write_text("Il vient.", "utf-8")
    command = [*PRESTO, "serve", "long.txt", "short.txt", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            with sync_playwright() as driver:
                tab = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
                address = server.stdout.readline().strip()
                for name, at in [("short", 0), ("long", 0), ("long", 150_000)]:
                    tab.goto(address.replace("?", f"review/text?name={name}&at={at}&annotator=anne&"))
                    shown = tab.evaluate(SHOWN)
                    print(f"page: {name} opens at token {at} in {shown:.0f} ms")
                tab.wait_for_load_state("networkidle")
                for edit, key in [("an answer", "Enter"), ("a join", "j"), ("a sentence break", "b"), ("an undo", "u")]:
                    times = []
                    for _ in range(100):
                        times.append(tab.evaluate(PRESS, key))
                        tab.keyboard.press("ArrowRight")
                    print(f"page: {edit} shows, saved, in {statistics.median(times):.0f} ms, at worst {max(times):.0f}")
        finally:
            server.terminate()


def learn(data, _):
    rows = gold_rows(data)
    blocks = [rows[start : start + 200] for start in range(0, len(rows), 200)]

    def columns(part):
        forms, _, tags = zip(*(row for block in part for row in block), strict=True)
        sentences = np.unique([0, *(at + 1 for at, tag in enumerate(tags) if tag == "Fs"), len(tags)])
        return Column.of(forms), sentences, Column.of(tags)

    forms, sentences, gold = columns(blocks)
    start = time.process_time()
    rules = brill.learn(forms, sentences, None, gold, max_rules=10**6)
    print(f"brill: {len(rules)} rules from {len(forms):,} tokens in {time.process_time() - start:.1f} s of CPU")
    forms, sentences, gold = columns([block for at, block in enumerate(blocks) if at % 10])
    rules = brill.learn(forms, sentences, None, gold)
    new_forms, new_sentences, truth = columns(blocks[::10])
    before = brill.initial_tags(new_forms, forms.tolist(), gold.tolist())
    for name, tags in [
        ("initial tagger", before),
        (f"with {len(rules)} rules", corrections.apply(rules, new_forms, new_sentences, before)),
    ]:
        print(f"brill: held-out tenth, {name}: {np.mean(np.array(tags.tolist()) == truth.tolist()):.2%}")


if __name__ == "__main__":
    parts = {"merge": merge, "page": page, "brill": learn}
    for name in sys.argv[2:] or parts:
        with TemporaryDirectory() as temporary:
            parts[name](Path(sys.argv[1]), Path(temporary))
