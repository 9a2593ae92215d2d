"""The page of trees in real browsers. The text is our own pastiche."""

from pathlib import Path

import pytest

from presto.gold import journal

expect = pytest.importorskip("playwright.sync_api").expect

TEXT = "Le roy vit la fille du marchand. Il partit."


@pytest.fixture
def opened(browser, server):
    Path("texts/conte.txt").write_text(TEXT, "utf-8")

    def open_trees(**asked):
        page = browser.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(server.address("trees", **{"name": "conte", "annotator": "anne", "at": 0, **asked}))
        page.wait_for_selector(".word.current")
        return page

    faults = []
    yield open_trees
    assert faults == []


def word(page, number):
    return page.locator(f"g.word[data-token='{number}']")


def saved(page, count, person="anne"):
    expect(page.locator(".arc.accepted")).to_have_count(count)
    expect(page.locator("#status")).not_to_contain_text("Saving")
    corrections = journal.read(Path(f"annotations/texts/conte/{person}.jsonl")).latest()
    return {each.anchor.form: tuple(each.values.values()) for each in corrections if any(each.values.values())}


def test_by_keyboard(opened):
    page = opened()
    for key in [*["ArrowRight"] * 6, "h", "ArrowLeft", "ArrowLeft", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#form")).to_have_text("marchand ← vit")
    page.keyboard.press("e")
    page.keyboard.type("person addr\n")
    expect(page.locator(".arc.current")).to_have_text("vocative")
    assert saved(page, 1) == {"marchand": ("-4", "vocative")}
    page.keyboard.type("uu")
    assert saved(page, 0) == {}
    page.keyboard.type("rrs")
    expect(page.locator("#page")).to_have_value("2")
    page.keyboard.press("ArrowUp")
    assert saved(page, 8)["marchand"] == ("-4", "vocative")


def test_by_mouse_a_word_may_take_its_own_dependent_for_head(opened):
    page = opened()
    word(page, 4).hover()
    page.mouse.down()
    word(page, 6).hover()
    page.mouse.up()
    assert saved(page, 1)["fille"][0] == "2"
    word(page, 1).click()
    page.get_by_role("button", name="Make it the root").click()
    assert saved(page, 2)["roy"] == ("0", "root")
    expect(page.locator(".arc", has_text="root")).to_have_count(1)
    assert "\\deproot[edge height=" in page.evaluate(
        "fetch(document.getElementById('tex').href).then((each) => each.text())"
    )


def test_a_mistyped_relation_is_not_saved_and_the_page_says_so(opened):
    page = opened()
    page.keyboard.press("e")
    page.keyboard.type("dte\n")
    expect(page.locator("#status")).to_contain_text("dte is not a relation")
    expect(page.locator("g.word.unsaved")).to_have_count(1)


def test_the_adjudicator_is_led_from_the_conflicts_to_the_disputed_arc(opened, server):
    for name, keys in [("anne", ["Enter"]), ("luc", ["h", "ArrowRight", "Enter"])]:
        page = opened(annotator=name)
        for key in keys:
            page.keyboard.press(key)
        saved(page, 1, name)
    page.goto(server.address("conflicts", name="texts/conte"))
    page.get_by_role("link", name="Arcs to settle: 1").click()
    page.locator(".choice", has_text="luc").click()
    assert saved(page, 1, "decisions")["Le"][0] == "2"
    expect(page.locator("#progress")).to_have_text("0 open of 1")
