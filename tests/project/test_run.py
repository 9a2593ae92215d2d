"""Snakemake takes seconds to start, so one project goes through its life here. Steps are tested apart."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import filelock

from presto.files import BUNDLED
from presto.project import plan
from presto.search import open_corpus

NAMES = ["Tome {1}", "sous dossier/l'été $HOME *", "-n"]


def stamps():
    return {path: path.stat().st_mtime_ns for path in Path("results").rglob("*") if path.is_file()}


def kill_while_tagging():
    command = [sys.executable, "-P", "-m", "presto", "run"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True) as process:
        while process.poll() is None and not Path("results/.state/ledgers").exists():
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGKILL)


def test_a_killed_run_resumes_and_a_bad_text_stops_no_other(project, cli):
    for name in NAMES:
        Path(f"texts/{name}.xml").parent.mkdir(exist_ok=True)
        Path(f"texts/{name}.xml").write_text("<TEI><text><p>Il vient de Zanzibar.</p></text></TEI>")
    Path("texts/<b>bad.xml").write_text("<TEI>\n<text></TEI>")
    Path("presto").mkdir()
    Path("presto/__init__.py").write_text("raise SystemExit('shadowed')")
    kill_while_tagging()
    assert not Path("results/report").exists()

    done = cli("run", ok=False)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-2].startswith("presto: texts/<b>bad.xml:2: ")
    assert all(Path(f"results/tagged/{name}.xml").exists() for name in [*NAMES, "voyage"])
    assert list(Path("results").rglob("*.part")) == []
    assert len(open_corpus("results/index").index.metadata["text"]) == 6
    page = Path("results/report/index.html").read_text("utf-8")
    assert "texts/&lt;b&gt;bad.xml:2:" in page
    assert all(f"<h2>{title}</h2>" in page for title in ["Dates to check", "Lexicon coverage", "Lemmas over time"])

    tagged = Path("results/tagged/voyage.xml").stat().st_mtime_ns
    Path("texts/<b>bad.xml").unlink()
    cli("run", "--cores", "1")
    assert "bad.xml" not in Path("results/report/index.html").read_text("utf-8")
    assert Path("results/tagged/voyage.xml").stat().st_mtime_ns == tagged

    before = stamps()
    assert "Nothing to be done" in cli("run").stderr
    after = stamps()
    assert {path.name for path in after if after[path] != before.get(path)} <= {"digests.json"}


def test_a_job_s_workers_get_one_thread_each():
    command = plan.shell_prefix().format() + "echo $OPENBLAS_NUM_THREADS; presto --version"
    given = os.environ | {"OPENBLAS_NUM_THREADS": "8"}
    assert subprocess.check_output(["bash", "-c", command], env=given).split()[:2] == [b"1", b"presto"]


def test_two_runs_do_not_share_a_project(project, cli):
    with filelock.FileLock(".snakemake/presto.lock"):
        assert "another `presto run`" in cli("run", ok=False).stderr


def test_outside_a_project(tmp_path, cli):
    assert "presto init" in cli("run", cwd=tmp_path, ok=False).stderr


def test_the_workflow_passes_snakemake_s_lint(project):
    command = [sys.executable, "-m", "snakemake", "--snakefile", BUNDLED / "Snakefile", "--lint"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def test_nothing_is_skipped_in_silence_or_lost_in_a_run(tmp_path, cli, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parents[1] / "released/v1/project", tmp_path / "project"))
    Path("config.yaml").write_bytes(("# Réglages\n" + Path("config.yaml").read_text()).encode("cp1252"))
    cli("run")
    misplaced = ["annotations/round-1/a/sheet.xlsx", "annotations/b.xlsx", "annotations/texts/conte/c.xlsx"]
    unread = [*misplaced, "patches/p.ods", "rules/r.pdf", "gold/g.txt", "texts/a.docx"]
    for name in [*unread, "annotations/texts/conte/._a.jsonl"]:
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(b"\0\5")
    Path("texts/sous dossier/lettre.xml").rename("texts/missive.xml")
    Path("texts/conte.txt").rename("texts/meunier.txt")
    mine = ["index/notes.txt", "lexicon/missing.tsv", "gold/rounds/round-1/gold.tsv"]
    for name in mine:
        Path("results", name).write_text(f"my {name}")

    said = cli("run").stderr.rpartition("Complete log")[2]
    report = Path("results/report/index.html").read_text("utf-8")
    assert [name for name in unread if f"{name}: not read" not in said or name not in report] == []
    assert "._a" not in said
    assert "not applied" not in said
    assert 'lemma="courtil"' in Path("results/tagged/missive.xml").read_text("utf-8")
    assert "\tormeau\t" in Path("results/tagged/meunier.tsv").read_text("utf-8")
    kept = [path for path in Path("results").rglob("*") if "-edited-" in str(path) and path.is_file()]
    assert sorted(path.read_text() for path in kept) == sorted(f"my {name}" for name in mine)
    assert said.count("-edited-") == len(mine)
    assert "Nothing to be done" in cli("run").stderr
