import io
import shutil
import threading

import pytest
from openpyxl import load_workbook

from presto.search.build import write_index
from presto.search.pieces import reduce_document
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
    page.get_by_label(field, exact=True).fill(text)
    tab(page, "Search")


def tab(page, name):
    follow(page, page.get_by_role("button", name=name, exact=True))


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
    assert matches(page) == ["roy", "Roy"]
    follow(page, page.locator("td.source a").last)
    assert "text=songe.xml&at=2" in page.url
    assert page.locator("h1").inner_text() == "Le Songe, 1540, p. 3"
    assert page.locator(".marked").inner_text() == "Roy"
    assert "L’homme ne vint point" in page.locator(".passage").inner_text()


def test_collocates_of_two_periods_lead_to_their_lines(page):
    ask(page, "roi")
    tab(page, "Collocates")
    page.get_by_label("Compare by").select_option("century")
    ask(page, "roi")
    assert page.locator(".words th:first-child").all_inner_texts() == ["16", "17"]
    assert "Notes and foreign passages are left out" in page.get_by_role("status").inner_text()
    link(page, "être")
    tab(page, "Search")
    assert (matches(page), page.locator(".kwic mark").all_inner_texts()) == (["Roy"], ["eſtoit"])
    assert "Occurrences of être: 1. Lines: 1." in page.get_by_role("status").inner_text()
    link(page, "century=16 ×")
    assert matches(page) == ["Roy", "roi"]


def test_tabs_keep_what_was_typed_and_enter_stays_on_one(page):
    page.get_by_label("Query").fill("roy")
    tab(page, "Over time")
    link(page, "roi")
    assert page.locator(".spellings td.french").all_inner_texts() == ["roy", "roi", "rois"]
    with page.expect_navigation():
        page.get_by_label("Lemmas").press("Enter")
    follow(page, page.locator(".spellings a"))
    assert matches(page) == ["Roy"]


def test_a_newcomer_builds_a_query_filters_it_and_counts_it(page):
    page.get_by_text("Build a query").click()
    page.get_by_label("Word 1").fill("la")
    page.locator("[name=tag1]").select_option("Nc")
    page.locator("[name=gap1]").fill("1")
    tab(page, "Search for these words")
    assert matches(page) == ["la forest", "la belle forêt", "la ville"]
    page.get_by_text("Filters", exact=True).click()
    link(page, "Paris")
    tab(page, "Frequency")
    assert page.locator("img.plot").evaluate("image => image.naturalWidth") > 500
    link(page, "2")
    assert matches(page) == ["la belle forêt", "la ville"]


def test_specific_words_and_the_plot(page):
    tab(page, "Specific words")
    link(page, "dans")
    assert matches(page) == ["dans", "dans"]
    tab(page, "Over time")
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


def test_the_french_page_is_french_in_its_errors_and_its_classes(client):
    assert "beau" in client.get("/search/?lang=fr&view=collocates&q=forêt&pos=adjectif").text
    assert "guillemet" in client.get('/search/?lang=fr&q=[lemma="roi]').text
    assert "pas la valeur" in client.get("/search/?lang=fr&view=time&lemmas=licorne").text
    assert "roy\troi\t" in client.get("/search/export.tsv?view=time&spellings=roi").text


def test_a_passage_has_its_tree_and_collocates_their_relations(drama, visit, tmp_path):
    client = visit(Site(index=drama[0].index.path, annotations=tmp_path))
    assert client.get("/search/passage?text=1.xml&at=9&length=1").text.count('class="word marked"') == 1
    assert "(obj_of)</th>" in client.get("/search/?view=collocates&q=a&relation=main&by=century").text
