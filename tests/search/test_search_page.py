import io
import shutil
import threading

import pytest
from openpyxl import load_workbook

from presto.search.build import reduce_document, write_index
from presto.web.app import listen
from presto.web.site import Site


@pytest.fixture
def client(corpus, tmp_path, visit):
    return visit(Site(index=corpus.index.path, annotations=tmp_path))


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not shutil.which("chromium"):
        pytest.skip("no Chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def address(corpus, tmp_path_factory):
    server = listen(Site(index=corpus.index.path, annotations=tmp_path_factory.mktemp("annotations")), 0, "secret")
    threading.Thread(target=server.run, daemon=True).start()
    return f"http://127.0.0.1:{server.effective_port}"


@pytest.fixture
def page(browser, address):
    page, faults = browser.new_page(locale="en-GB"), []
    page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    page.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())
    page.goto(f"{address}/?token=secret")
    yield page
    page.close()
    assert not faults


def follow(page, locator):
    with page.expect_navigation():
        locator.first.click()


def ask(page, text, field="Query"):
    page.get_by_label(field).fill(text)
    follow(page, page.get_by_role("button", name="Search"))


def link(page, name):
    follow(page, page.get_by_role("link", name=name, exact=True))


def matches(page):
    return page.locator("td.match b").all_inner_texts()


def test_from_a_word_to_its_passage(page):
    ask(page, "roi")
    assert matches(page) == ["Roy", "roy", "roi", "roi"]
    link(page, "Left")
    assert matches(page)[0] == "roy"
    page.get_by_label("To year").fill("1600")
    ask(page, "roi")
    assert matches(page) == ["Roy", "roy"]
    follow(page, page.locator("td.source a"))
    assert page.locator("h1").inner_text() == "Le Songe, 1540, p. 3"
    assert page.locator(".marked").inner_text() == "Roy"
    assert "L’homme ne vint point" in page.locator(".passage").inner_text()


def test_collocates_of_two_periods_lead_to_their_lines(page):
    ask(page, "roi")
    link(page, "Collocates")
    page.get_by_label("Compare by").select_option("century")
    ask(page, "roi")
    assert page.locator(".words th:first-child").all_inner_texts() == ["16", "17"]
    assert "Notes and foreign passages are left out" in page.get_by_role("status").inner_text()
    link(page, "être")
    assert matches(page) == ["Roy"]


def test_specific_words_and_the_plot(page):
    link(page, "Specific words")
    link(page, "dans")
    assert matches(page) == ["dans", "dans"]
    link(page, "Over time")
    ask(page, "en, dans", "Lemmas")
    assert page.locator("img.plot").evaluate("image => image.naturalWidth") > 500
    assert page.locator(".scores a").all_inner_texts() == ["2", "0", "0", "2"]


def test_markup_in_texts_and_queries_stays_text(page):
    ask(page, '"<script>.*"')
    assert matches(page) == ["<script>alert(1)</script>"]
    assert page.locator("td.source").inner_text() == "<em>Titre</em>"
    planted = page.locator("main :is(script, img, em, i, u)")
    assert planted.count() == 0
    follow(page, page.locator("td.source a"))
    assert "<img src=x>" in page.locator(".passage").inner_text()
    assert planted.count() == 0
    link(page, "Search")
    ask(page, 'roi "><img src=x onerror=alert(1)>')
    assert "never closed" in page.get_by_role("alert").inner_text()
    assert page.locator("pre mark").inner_text() == '"'
    assert planted.count() == 0
    page.goto(page.url.split("?")[0] + "?view=specific&by=text")
    link(page, '"\\')
    assert matches(page) == ["src=x>"]


def test_exports_hold_every_line(client):
    assert len(client.get("/search/export.tsv?q=roi&start=3").text.splitlines()) == 5
    book = load_workbook(io.BytesIO(client.get("/search/export.xlsx?view=collocates&q=roi").data))
    assert ("=1+1", "s") in [(cell.value, cell.data_type) for cell in book["results"]["A"]]
    assert book["remarks"]["A1"].value == "Notes and foreign passages are left out."


def test_lines_come_a_page_at_a_time(client, monkeypatch):
    monkeypatch.setattr("presto.web.search.LINES_A_PAGE", 3)
    first, second = (client.get(f"/search/?q=roi&start={start}").text for start in (0, 3))
    assert (first.count('class="match french"'), second.count('class="match french"')) == (3, 1)
    assert 'rel="next"' in first
    assert 'rel="next"' not in second


@pytest.mark.parametrize(
    "request_",
    [
        "/?q=roi&from=x",
        "/?q=roi&sort=size",
        "/?q=roi&where=lieu",
        "/?view=collocates&q=roi&left=999",
        "/?view=specific&unit=colour",
        "/?view=time&lemmas=licorne",
        "/passage?position=9999999999",
        "/export.tsv",
        "/export.tsv?view=time",
        "/plot.png",
    ],
)
def test_a_wrong_request_is_refused_with_a_reason(client, request_):
    assert client.get(f"/search{request_}").status_code == 400


def test_the_guards_and_both_languages_apply(client):
    assert client.get("/search/?q=roi", headers={"Host": "corpus.example"}).status_code == 403
    assert "Cooccurrents" in client.get("/search/?q=roi&lang=fr").text


def test_the_page_follows_the_index(tmp_path, documents, visit):
    client = visit(Site(index=tmp_path / "index", annotations=tmp_path))
    assert "no index yet" in client.get("/search/?q=roi").text
    for count, matches_ in [(1, "Matches: 1."), (2, "Matches: 3.")]:
        write_index(map(reduce_document, documents[:count]), tmp_path / "index")
        assert matches_ in client.get("/search/?q=roi").text
