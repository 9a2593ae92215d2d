import os
from pathlib import Path

from presto.project import keeping, layout, state


def test_what_was_added_to_the_first_release_s_results_is_kept(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    state.write(layout.STATE / "sheets.json", {str(layout.MISSING): "0" * 24})
    for moment, name in enumerate(["models/all/tables.json", "logs/check.log", "models/all/corrections.tsv"]):
        path = Path("results", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(name)
        os.utime(path, (moment, moment))
    (message,) = keeping.keep_edits(["results/models/all", "results/index"])
    assert [path.read_text() for path in Path(message.split()[-1]).iterdir()] == ["models/all/corrections.tsv"]
