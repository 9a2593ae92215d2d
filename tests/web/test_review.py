"""The review pages in Chromium, against the real command."""

import subprocess
import sys

import pytest

from presto.gold import journal

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.parametrize("engine", ["chromium"], indirect=True)

# Pastiche, with one word that no lexicon has, and one that must stay text.
TEXT = "Il ouvre la porte. Elle ferme la porte. Le roy garde la porte. Ce grxmblq est <b> icy.\n"
PORTES = [3, 8, 14]


@pytest.fixture
def serve(tmp_path):
    (tmp_path / "conte.txt").write_text(TEXT, "utf-8")
    servers = []

    def start():
        command = [
            sys.executable,
            "-P",
            "-m",
            "presto",
            "serve",
            "conte.txt",
            "--port",
            "0",
            "--annotator",
            "anne",
        ]
        servers.append(subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True))
        return servers[-1], servers[-1].stdout.readline().strip()

    yield start
    for server in servers:
        server.kill()
        server.communicate()


def open_text(browser, address, annotator="anne"):
    page = browser.new_page()
    page.goto(address.replace("?", f"review/text?name=conte&annotator={annotator}&"))
    page.wait_for_selector(".token.current")
    return page


def token(page, number):
    return page.locator(".token").nth(number)


def type_answer(page, lemma, tag):
    page.keyboard.press("e")
    page.keyboard.type(lemma)
    page.keyboard.press("Tab")
    page.keyboard.type(f"{tag}\n")


def correct(page, number, lemma, tag):
    token(page, number).click()
    type_answer(page, lemma, tag)
    expect(page.locator(".token.current.changed .lemma")).to_have_text(lemma)


def test_correct_accept_jump_and_undo_from_the_keyboard(browser, serve):
    page = open_text(browser, serve()[1])
    for key in ["Enter", "ArrowRight", "ArrowRight"]:
        page.keyboard.press(key)
    expect(page.locator("#form")).to_have_text("porte")
    expect(page.locator(".token.accepted .word")).to_have_text(["Il"])
    number = page.locator(".choice", has_text="porter").first.locator("kbd").inner_text()
    page.keyboard.press(f"Digit{number}")
    expect(page.locator(".token.changed .lemma")).to_have_text(["porter"])

    type_answer(page, "<i>huis", "Nx")
    expect(page.locator("#status")).to_contain_text("Nx is not in the tagset")
    page.keyboard.type("nc\n")
    expect(page.locator(".token.changed .lemma")).to_have_text(["<i>huis"])
    page.reload()
    page.wait_for_selector(".token.current")
    for key, lemma in [("u", "porter"), ("Control+z", "porte"), ("r", "porter")]:
        page.keyboard.press(key)
        expect(token(page, 3).locator(".lemma")).to_have_text(lemma)

    token(page, 16).click()
    page.keyboard.press("n")
    expect(page.locator("#form")).to_have_text("grxmblq")
    page.keyboard.press("s")
    expect(page.locator(".sentence").last.locator(".token:not(.accepted)")).to_have_count(0)
    assert page.locator("#sheet b, #sheet i").count() == 0


def test_like_tokens_are_shown_first_and_undone_together(browser, serve):
    page = open_text(browser, serve()[1])
    correct(page, PORTES[0], "huis", "Nc")
    page.keyboard.press("l")
    expect(page.locator("#like-rows label")).to_have_count(2)
    page.locator("#like-rows input").first.uncheck()
    page.locator("#like .primary").click()
    expect(token(page, PORTES[2]).locator(".lemma")).to_have_text("huis")
    expect(token(page, PORTES[1]).locator(".lemma")).to_have_text("porte")
    page.keyboard.press("u")
    expect(page.locator(".token.changed")).to_have_count(1)


def test_a_confirmed_edit_outlasts_a_killed_server_and_an_edited_text(browser, serve, tmp_path):
    server, address = serve()
    page = open_text(browser, address)
    correct(page, PORTES[1], "huis", "Nc")
    correct(page, 17, "rare", "Ag")
    server.kill()
    server.wait()
    page.keyboard.press("Backspace")
    expect(page.locator("#status")).to_contain_text("does not answer")
    expect(page.locator(".token.changed, .token.unsaved")).to_have_count(2)

    (tmp_path / "conte.txt").write_text("Un titre.\n\n" + TEXT.replace("grxmblq", "mot"), "utf-8")
    page = open_text(browser, serve()[1])
    expect(token(page, PORTES[1] + 3).locator(".lemma")).to_have_text("huis")
    expect(page.locator("#unapplied")).to_contain_text("[grxmblq]")


def test_two_tabs_do_not_overwrite_each_other(browser, serve, tmp_path):
    _, address = serve()
    one, other = open_text(browser, address), open_text(browser, address)
    correct(one, 3, "huis", "Nc")
    correct(other, 1, "bâiller", "Vvc")
    token(other, 3).click()
    type_answer(other, "portail", "Nc")
    expect(other.locator("#status")).to_contain_text("another tab")
    expect(token(other, 3).locator(".lemma")).to_have_text("portail")
    other.get_by_role("button", name="Discard").click()
    expect(token(other, 3).locator(".lemma")).to_have_text("huis")
    saved = journal.read(tmp_path / "annotations/texts/conte/anne.jsonl").corrections
    assert [each.values["lemma"] for each in saved] == ["huis", "bâiller"]


def test_conflicts_of_reviewers_are_settled_and_merged(browser, serve, cli, tmp_path):
    _, address = serve()
    for annotator, lemma in [("anne", "huis"), ("luc", "portail")]:
        correct(open_text(browser, address, annotator), 3, lemma, "Nc")
    page = browser.new_page()
    page.goto(address.replace("?", "review/?lang=fr&"))
    page.get_by_text("1 à arbitrer").click()
    expect(page.locator(".conflict .choice .french")).to_have_text(["huis", "portail"])
    rest = "Nc NOMB.=s|GENRE=f porte"
    for key, decision in [("1", f"huis {rest}"), ("u", ""), ("2", f"portail {rest}")]:
        page.keyboard.press(key)
        expect(page.locator(".decision")).to_have_text(decision)
    expect(page.locator("#progress")).to_have_text("0 à arbitrer sur 1")
    cli("merge", "annotations/texts/conte", "-o", "out", cwd=tmp_path)
    assert "porte\tportail\tNc" in (tmp_path / "out/merged.tsv").read_text("utf-8")


def test_conflicts_of_sheets_are_settled_and_merged(browser, serve, cli, tmp_path):
    folder = tmp_path / "annotations/round-1"
    folder.mkdir(parents=True)
    for annotator, tag in [("anne", "Da"), ("luc", "Pp")]:
        (folder / f"{annotator}.tsv").write_text(f"form\tlemma\tpos\nla\tle\t{tag}\nporte\tporte\tNc\n")
    page = browser.new_page()
    page.goto(serve()[1].replace("?", "review/conflicts?name=round-1&"))
    page.locator(".choice", has_text="Pp").click()
    expect(page.locator(".decision")).to_have_text("le Pp")
    expect(page.locator("#status")).to_have_text("Saved")
    cli("merge", folder, "-o", tmp_path / "out")
    assert "la\tle\tPp" in (tmp_path / "out/merged.tsv").read_text("utf-8")


def test_a_bookmark_outlasts_a_restart_and_holds_no_secret(browser, engine, serve):
    server, address = serve()
    page = open_text(browser, address)
    bookmark = page.url
    assert "token" not in bookmark
    server.kill()
    bookmark = serve()[1].partition("?")[0] + bookmark.split("/", 3)[3]
    assert page.goto(bookmark).status == 200
    assert engine.new_page().goto(bookmark).status == 403
