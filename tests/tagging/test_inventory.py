"""A model's answers do not depend on the order, or the number, of the tags in lexicons/tagsets.tsv."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TINY = ROOT / "tests/released/v1/model"


def reversed_ranks(rows):
    return [[*row[:5], row[5] and str(100 - int(row[5]))] for row in rows]


@pytest.mark.parametrize("change", [sorted, lambda rows: [["NEW", "", "Xs", "X", "", "0"], *reversed_ranks(rows)]])
def test_another_table_gives_the_same_tags(cli, tmp_path, change):
    for name in ("presto", "lexicons", "rules_archaism"):
        shutil.copytree(ROOT / name, tmp_path / name)
    table = tmp_path / "lexicons/tagsets.tsv"
    rows = [line.split("\t") for line in table.read_text("utf-8").splitlines() if not line.startswith("#")]
    table.write_text("\n".join(map("\t".join, [rows[0], *change(rows[1:])])), "utf-8")
    for model in ("default", TINY):
        arguments = ["tag", ROOT / "examples/voyage.xml", "--format", "tsv", "--model", model]
        command, variables = [sys.executable, "-P", "-m", "presto", *arguments], {"PYTHONPATH": str(tmp_path)}
        changed = subprocess.check_output(command, env=os.environ | variables, encoding="utf-8")
        assert changed == cli(*arguments).stdout
