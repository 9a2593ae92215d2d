import multiprocessing
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session", autouse=True)
def own_state(tmp_path_factory):
    """`presto serve` keeps its secret there."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture
def forking(monkeypatch):
    """Workers then have the faults that a test has planted."""
    if "fork" not in multiprocessing.get_all_start_methods():
        pytest.skip("this system does not fork")
    monkeypatch.setattr(multiprocessing, "Process", multiprocessing.get_context("fork").Process)


@pytest.fixture(scope="session")
def visit():
    """A client of the pages that has been given their secret."""

    def client_of(site):
        from presto.web.app import create_app

        client = create_app(site, "secret").test_client()
        client.get("/?token=secret")
        return client

    return client_of


@pytest.fixture(scope="session")
def data():
    """The real corpora, laid out as the workflow downloads them. Tests that need them skip without."""
    folder = Path(os.environ.get("PRESTO_DATA", ROOT.parent / "shared" / "data"))
    if not (folder / "gold").is_dir():
        pytest.skip("no real data: set PRESTO_DATA")
    return folder.resolve()


@pytest.fixture(scope="session")
def pipeline():
    import presto

    return presto.load()


@pytest.fixture(scope="session")
def cli():
    """Runs the command as a user would; `ok=False` allows a failure."""

    def run(*arguments, cwd=None, ok=True):
        command = [sys.executable, "-P", "-m", "presto", *map(str, arguments)]
        done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=False)
        assert "Traceback" not in done.stderr and "Warning: " not in done.stderr, done.stderr
        assert done.returncode == 0 or not ok, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def sources_of():
    """Writes these files, by their paths, and a manifest that lists them."""
    from presto.recipe.sources import Sources

    def write(folder, files):
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode())
        (folder / "sources.tsv").write_text("\n".join(["path\turl\tsha256\tlicence", *files]), "utf-8")
        return Sources(folder, folder / "sources.tsv")

    return write


@pytest.fixture(scope="session")
def desk(visit):
    """One annotator at the review page of one text, through its requests."""

    class Desk:
        def __init__(self, site, name, annotator="anne"):
            self.client, self.who = visit(site), {"name": name, "annotator": annotator}

        def page(self, **asked):
            return self.client.get("/review/api/tokens", query_string=self.who | asked).json

        def send(self, *edits):
            body, ours = {"version": self.page()["version"], "edits": edits}, {"Origin": "http://localhost"}
            return self.client.post("/review/api/edit", query_string=self.who, json=body, headers=ours)

        def type(self, at, **typed):
            """Over token `at` of the page; with nothing typed, it is accepted."""
            token = self.page()["tokens"][at]
            over = token["answer"] or token["proposed"]
            return self.send({"place": token["span"], "was": token["answer"], "now": typed, "over": over})

        def divide(self, at, offset, level):
            page = self.page()
            place = page["tokens"][at]["span"][0] + offset
            return self.send({"place": place, "was": page["levels"].get(str(place)), "now": level})

    return Desk
