"""Real browsers, and a server in this process whose answers a test can hold back or refuse."""

import shutil
import threading
from pathlib import Path
from urllib.parse import urlencode

import pytest
from flask import abort, request
from werkzeug.serving import make_server

from presto.gold import ids
from presto.web.app import create_app
from presto.web.site import Site

PROGRAMS = {"chromium": ("chromium", "chromium-browser", "google-chrome"), "firefox": ("firefox-esr", "firefox")}


@pytest.fixture(scope="session")
def driver():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as started:
        yield started


@pytest.fixture(scope="session", params=PROGRAMS)
def engine(driver, request):
    if not (program := next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)):
        pytest.skip(f"needs {request.param}")
    # Playwright's own Firefox is a patched one. This channel drives a stock one, by WebDriver BiDi.
    channel = "moz-firefox" if request.param == "firefox" else None
    return getattr(driver, request.param).launch(executable_path=program, channel=channel)


@pytest.fixture
def browser(engine):
    with engine.new_context(locale="en-GB", viewport={"width": 1280, "height": 800}) as context:
        context.set_default_timeout(10_000)
        yield context


class Server:
    def __init__(self, pipeline):
        site = Site(pipeline=lambda: pipeline, find_texts=lambda: ids.named_now([Path("texts")]))
        app, self.may_save, self.refuses = create_app(site, "secret"), threading.Event(), False
        app.before_request(self._gate)
        self.may_save.set()
        self.http = make_server("127.0.0.1", 0, app, threaded=True)
        threading.Thread(target=self.http.serve_forever, args=[0.01], daemon=True).start()

    def _gate(self):
        if request.method == "POST":
            self.may_save.wait()
            if self.refuses:
                abort(503, "the disk is full")

    def address(self, page="", **asked):
        return f"http://127.0.0.1:{self.http.port}/review/{page}?{urlencode({'token': 'secret', **asked})}"


@pytest.fixture
def server(pipeline, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("texts").mkdir()
    yield (started := Server(pipeline))
    started.may_save.set()
    started.http.shutdown()
