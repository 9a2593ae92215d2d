import io
from dataclasses import replace

import numpy as np
import pandas as pd

from presto.formats.gold import read_gold
from presto.training.evaluate import overlap

# The last lemma is wrong on purpose.
WORDS = "Le roy est dans la ville avec nous"
LEMMAS = "le roi être dans le ville avec zzz"
TAGS = {"16": "DETdef NOMcom VERcjg PRE DETdef NOMcom PRE PROper", "17": "Da Nc Vuc S Da Nc S Pp"}


def write_gold(folder):
    for century, tags in TAGS.items():
        rows = map("\t".join, zip(WORDS.split(), LEMMAS.split(), tags.split(), strict=True))
        (folder / century).mkdir(parents=True)
        (folder / century / "a.tsv").write_text("\n".join(["form\tlemma\tpos", *rows]), encoding="utf-8")


def test_two_models_on_gold_in_two_tagsets(cli, pipeline, tmp_path):
    write_gold(tmp_path / "gold")
    (tmp_path / "gold" / "bad.tsv").write_text("form\tlemma\n")
    seen = np.sort(overlap.fingerprints(read_gold(tmp_path / "gold" / "16" / "a.tsv")))
    replace(pipeline.model, seen=seen).save(tmp_path / "mine")
    done = cli("evaluate", "gold", "--model", "default", "--model", "mine", "-o", "out", cwd=tmp_path, ok=False)
    scores = pd.read_csv(io.StringIO(done.stdout), sep="\t")
    assert scores["century"].tolist() == ["16", "17", "all"] * 2
    assert (set(scores["pos"]), set(scores["lemma"])) == ({100}, {87.5})
    assert "training data of mine" in done.stderr
    assert "training data of default" not in done.stderr
    assert "bad.tsv:1: no column named pos" in done.stderr
    assert done.returncode == 1
    assert (tmp_path / "out" / "scores.tsv").read_text() == done.stdout
    assert "Known and unknown words" in (tmp_path / "out" / "index.html").read_text(encoding="utf-8")


def test_the_report_never_replaces_a_gold_file(cli, tmp_path):
    (tmp_path / "errors.tsv").write_text("mine")
    assert "would overwrite" in cli("evaluate", tmp_path / "errors.tsv", "-o", tmp_path, ok=False).stderr
    assert (tmp_path / "errors.tsv").read_text() == "mine"
