"""A small project, run as a user would, gives exactly the files in expected/.

The texts are our own pastiches and the corrections are model-labelled. The model is the tiny one of
tests/released, so that training a better one changes nothing here; its analyses are poor, and are no gold.
After a change that is meant, run this test with PRESTO_UPDATE_GOLDEN=1 and read the difference.
"""

import os
import re
import shutil
from pathlib import Path

import pandas as pd

HERE = Path(__file__).parent
RELEASED = HERE.parent / "released" / "v1"
COMPARED = ["tagged/**/*.*", "exports/**/*.*", "gold/rounds/*/*.tsv", "gold/next/**/*.tsv", "evaluation/scores.tsv"]


def results(folder):
    found = {}
    for path in (path for pattern in [*COMPARED, "lexicon/missing.tsv"] for path in folder.glob(pattern)):
        if path.suffix == ".parquet":
            text = pd.read_parquet(path).drop(columns="confidence").to_csv(sep="\t", index=False)
            path = path.with_name(f"{path.name}.tsv")
        else:
            text = path.read_text("utf-8")
        text = text.replace(f"{folder.parent}/", "")
        found[path.relative_to(folder).as_posix()] = re.sub(r'(ident="presto" version=)"[^"]*"', r'\1""', text)
    return {name: text for name, text in found.items() if "/." not in name}


def test_the_golden_project(cli, tmp_path):
    project = shutil.copytree(RELEASED / "project", tmp_path / "project")
    shutil.copytree(HERE / "project", project, dirs_exist_ok=True)
    shutil.copytree(RELEASED / "model", project / "tiny")
    cli("run", "all", "sheets", cwd=project)
    found = results(project / "results")
    found["search.tsv"] = cli(
        "search", "results/index", '[pos="D.*"] [lemma="roi|cité|courtil"]', "--format", "tsv", cwd=project
    ).stdout
    if os.environ.get("PRESTO_UPDATE_GOLDEN"):
        shutil.rmtree(HERE / "expected", ignore_errors=True)
        for name, text in found.items():
            (HERE / "expected" / name).parent.mkdir(parents=True, exist_ok=True)
            (HERE / "expected" / name).write_bytes(text.encode())
    stored = (path for path in (HERE / "expected").rglob("*") if path.is_file())
    expected = {path.relative_to(HERE / "expected").as_posix(): path.read_text("utf-8") for path in stored}
    assert sorted(found) == sorted(expected)
    for name, text in found.items():
        assert text == expected[name], name
