"""A worker's death costs its own file alone, however workers are started."""

import multiprocessing
import os
import subprocess
import sys
from pathlib import Path

import pytest

import presto
from presto import batch, workers
from presto.formats import plain

METHODS = multiprocessing.get_all_start_methods()


@pytest.fixture
def texts(tmp_path):
    (tmp_path / "texts").mkdir()
    for name in "abc":
        (tmp_path / f"texts/{name}.txt").write_text("Le roy dort. " * 30_000)
    (tmp_path / "texts/small.txt").write_text("Il dort.")
    (tmp_path / "texts/fatal.txt").write_text("Il meurt.")
    return tmp_path / "texts"


@pytest.mark.parametrize("method", METHODS)
def test_each_way_of_starting_workers(texts, tmp_path, method):
    """Python 3.14 has made forkserver the default on Linux; macOS and Windows spawn."""
    start = f"import multiprocessing as m, presto.cli as c; m.set_start_method({method!r}); c.main()"
    subprocess.run([sys.executable, "-c", start, "tag", texts, "-o", tmp_path / "out", "-j", "2"], check=True)
    assert len(list((tmp_path / "out").glob("*.tsv"))) == 5


def out_of_memory():
    raise MemoryError


@pytest.mark.parametrize(("death", "jobs"), [(lambda: os._exit(9), 2), (out_of_memory, 2), (out_of_memory, 1)])
def test_the_file_is_named_and_the_others_are_finished(texts, tmp_path, monkeypatch, forking, death, jobs):
    read = plain.read
    monkeypatch.setattr(plain, "read", lambda path, *more: death() if path.stem == "fatal" else read(path, *more))
    _, (fault,), _ = batch.tag_files(presto.load(), [texts], tmp_path / "out", batch.Options(), jobs)
    assert (Path(fault.path).name, "memory" in fault.cause) == ("fatal.txt", True)
    assert sorted(path.stem for path in (tmp_path / "out").glob("*.tsv")) == ["a", "b", "c", "small"]


def test_a_pipeline_that_was_stopped_halfway_still_tags_rightly(pipeline, monkeypatch):
    tagger, text = presto.load(), "La royne veille sur les enfans."
    with monkeypatch.context() as patched, pytest.raises(MemoryError):
        patched.setattr("presto.tagging.types.is_word", lambda _: out_of_memory())
        tagger.tag_text("Le grxmblq dort.")
    assert list(tagger.tag_text(text)) == list(pipeline.tag_text(text))


def test_a_task_s_error_reaches_the_caller():
    with pytest.raises(ValueError, match="invalid literal"):
        list(workers.in_parallel(int, ["1", "x"], 2))


@pytest.mark.parametrize("method", METHODS)
def test_workers_end_with_their_parent(tmp_path, method):
    (tmp_path / "run.py").write_text(
        "import multiprocessing, time\nfrom presto.workers import in_parallel\n"
        "def task(item):\n    print(item, flush=True)\n    time.sleep(100)\n"
        f"if __name__ == '__main__':\n    multiprocessing.set_start_method({method!r})\n"
        "    list(in_parallel(task, [1, 2], 2))\n"
    )
    with subprocess.Popen([sys.executable, tmp_path / "run.py"], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline() and parent.stdout.readline()
        parent.kill()
        assert parent.communicate(timeout=60)[0] == b""  # the pipe closes once no worker holds it
