"""The review pages in real browsers, as a new annotator uses them. The texts are our own pastiches."""

from pathlib import Path

import pytest

from presto.gold import journal

expect = pytest.importorskip("playwright.sync_api").expect

TEXT = "Il ouvre la porte. Elle ferme la porte. Le roy garde la porte. Je su is a Paris, dit kil est."
PORTES = [3, 8, 14]
SU, A, KIL = 17, 19, 23
HEADER = "<teiHeader><fileDesc><titleStmt><title>Épître</title><author>Anonyme</author></titleStmt><sourceDesc><bibl><date>1587</date></bibl></sourceDesc></fileDesc></teiHeader>"  # noqa: E501


@pytest.fixture
def opened(browser, server):
    Path("texts/conte.txt").write_text(TEXT, "utf-8")

    def open_text(annotator="anne", **asked):
        page = browser.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(server.address("text", **{"name": "conte", "annotator": annotator, **asked}))
        page.wait_for_selector(".token.current, #sheet .error")
        return page

    faults = []
    yield open_text
    assert faults == []


def token(page, number):
    return page.locator(".token").nth(number)


def field(page, name):
    return page.locator(f"#typed input[name={name}]")


def type_over(page, number, text, key="e"):
    token(page, number).click()
    page.keyboard.press(key)
    page.keyboard.type(text)


def saved(page, annotator="anne"):
    expect(page.locator("#status")).to_contain_text("Saved")
    expect(page.locator(".token.saving")).to_have_count(0)
    corrections = journal.read(Path(f"annotations/texts/conte/{annotator}.jsonl")).latest()
    return {each.anchor.position: each.values for each in corrections if each.values.get("lemma")}


def lemmas(page, annotator="anne"):
    return {at: values["lemma"] for at, values in saved(page, annotator).items()}


def test_nobody_works_under_a_name_that_they_did_not_give(browser, server):
    Path("texts/conte.txt").write_text(TEXT, "utf-8")
    page = browser.new_page()
    page.goto(server.address())
    page.locator("#annotator").fill("Dupont, Anne")
    page.get_by_role("link", name="conte").click()
    type_over(page, 3, "huis\n")
    assert lemmas(page, "Dupont, Anne") == {3: "huis"}

    page.get_by_role("link", name="Review").click()
    page.locator("input#annotator").fill("luc")
    page.evaluate("history.back()")
    expect(page.locator("button#annotator")).to_have_text("luc")

    other = browser.new_page()
    other.goto(server.address("text", name="conte"))
    other.locator("#who input").fill("a/b")
    other.keyboard.press("Enter")
    expect(other.locator("#who-error")).to_contain_text("cannot name an annotator")
    other.locator("#who input").fill("zoé")
    other.keyboard.press("Enter")
    type_over(other, 3, "portail\n")
    assert lemmas(other, "zoé") == {3: "portail"}
    assert sorted(path.stem for path in Path("annotations").rglob("*.jsonl")) == ["Dupont, Anne", "zoé"]


def test_what_is_typed_is_saved_whatever_is_clicked_next(opened):
    page = opened()
    type_over(page, 1, "bâiller")
    expect(page.locator("#status")).to_contain_text("Not saved yet")
    page.get_by_role("button", name="Accept").first.click()
    type_over(page, 6, "clore")
    token(page, 0).click()
    type_over(page, PORTES[0], "huis")
    page.get_by_role("button", name="Like tokens").click()
    expect(page.locator("#like-title")).to_contain_text("huis")
    page.get_by_role("button", name="Cancel").click()
    assert lemmas(page) == {1: "bâiller", 6: "clore", 3: "huis"}
    type_over(page, 11, "sire")
    page.get_by_role("link", name="Français").click()
    expect(page.locator(".token.current.changed .lemma")).to_have_text("sire")
    expect(page.locator("#progress")).to_contain_text("4 relus")


def test_a_failed_save_keeps_what_was_typed_through_enter_and_a_reload(opened, server):
    page, server.refuses = opened(), True
    type_over(page, 3, "huis\n")
    expect(page.locator("#status")).to_have_text("Not saved: the disk is full")
    page.keyboard.press("Enter")
    expect(page.locator(".token.unsaved .lemma")).to_have_text("huis")
    page.reload()
    expect(page.locator("#unsaved")).to_contain_text("huis")
    server.refuses = False
    token(page, 3).click()
    expect(field(page, "lemma")).to_have_value("huis")
    page.keyboard.press("Enter")
    assert lemmas(page) == {3: "huis"}


def test_with_a_slow_save_the_page_says_so_and_typing_goes_on(opened, server):
    page = opened()
    type_over(page, 1, "bâiller\n")
    saved(page)
    server.may_save.clear()
    type_over(page, 3, "huis\n")
    expect(page.locator("#status")).to_have_text("Saving…")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#form")).to_have_text("la")
    type_over(page, 3, "porta")
    server.may_save.set()
    expect(page.locator("#status")).to_contain_text("Not saved yet")
    page.keyboard.type("il\n")
    assert lemmas(page) == {1: "bâiller", 3: "portail"}


def test_a_mistake_given_to_like_tokens_is_mended_the_same_way(opened):
    page = opened()
    type_over(page, PORTES[2], "portail\n")
    for lemma in ("hius", "huis"):
        type_over(page, PORTES[0], f"{lemma}\n")
        page.keyboard.press("l")
        expect(page.locator("#like-rows input:checked")).to_have_count(1)
        page.locator("#like .primary").click()
        expect(token(page, PORTES[1]).locator(".lemma")).to_have_text(lemma)
    assert lemmas(page) == dict(zip(PORTES, ["huis", "huis", "portail"], strict=True))
    expect(token(opened(), PORTES[0])).to_contain_class("current")


def test_tags_and_morphologies_are_picked_by_name_and_the_other_fields_follow(opened):
    page = opened(lang="fr")
    expect(page.locator("#legend")).to_contain_text("douteux")
    expect(page.locator("#meaning")).to_contain_text("pronom personnel")
    type_over(page, PORTES[0], "verbe", "t")
    expect(page.locator("#pos-options li").first).to_have_text("Vvcverbe conjuguéle roy parloit")
    page.keyboard.press("Enter")
    expect(token(page, PORTES[0]).locator(".lemma")).to_have_text("porter")
    type_over(page, PORTES[1], "plur fém\n", "m")
    type_over(page, A, "avoir")
    expect(field(page, "norm")).to_have_value("a")
    page.keyboard.press("Enter")
    type_over(page, 11, "rey\n", "o")
    page.get_by_role("link", name="English").click()
    page.get_by_role("button", name="Accept the sentence").click()
    found, present = saved(page), "MODE=ind|TEMPS=pst|PERS.=3|NOMB.=s"
    assert [tuple(found[at].values()) for at in (*PORTES[:2], A, 11)] == [
        ("porter", "Vvc", present, "porte"),
        ("porte", "Nc", "NOMB.=p|GENRE=f", "porte"),
        ("avoir", "Vuc", present, "a"),
        ("roi", "Nc", "NOMB.=s|GENRE=m", "rey"),
    ]


def test_tokens_and_sentences_are_split_and_joined_and_each_step_has_its_button(opened):
    page = opened()
    token(page, KIL).click()
    page.locator("#form .gap").first.click()
    expect(token(page, KIL + 1).locator(".pos")).to_have_text("Pp")
    token(page, SU).click()
    page.keyboard.press("j")
    expect(page.locator(".token.current .lemma")).to_have_text("être")
    page.keyboard.press("b")
    expect(page.locator(".sentence")).to_have_count(5)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".sentence")).to_have_count(4)
    for key in ("Enter", "ArrowLeft", "x", "Digit3"):
        page.keyboard.press(key)
    expect(page.locator("#form")).to_have_text("sui")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".token.accepted .word")).to_have_text(["suis"])
    page.get_by_role("button", name="Withdraw").click()
    expect(page.locator(".token.accepted")).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".token.accepted")).to_have_count(1)
    page.get_by_role("button", name="Redo").click()
    expect(page.locator(".token.accepted")).to_have_count(0)


def test_no_candidate_is_cut_off(opened):
    Path("texts/que.txt").write_text("Que dit-il ?")
    page = opened(name="que", lang="fr")
    assert page.locator("#candidates .choice").count() >= 5
    assert page.evaluate("candidates.scrollHeight <= candidates.clientHeight")
    expect(page.locator("#candidates .choice").nth(4)).to_be_in_viewport(ratio=1)


def test_boundaries_and_morphologies_are_adjudicated(opened, browser, server, cli):
    anne, luc = opened(), opened("luc")
    type_over(anne, 3, "NOMB.=p\n", "m")
    token(anne, SU).click()
    anne.keyboard.press("j")
    expect(anne.locator("#form")).to_have_text("suis")
    for number in (3, SU):
        token(luc, number).click()
        luc.keyboard.press("Enter")
    saved(luc, "luc")
    page = browser.new_page()
    page.goto(server.address())
    page.get_by_role("link", name="to settle").click()
    expect(page.locator(".conflict").last.locator(".choice .french")).to_have_text(["suis", "su is"])
    for key in ("Digit1", "Digit1"):
        page.keyboard.press(key)
    expect(page.locator(".decision")).to_have_text(["porte Nc NOMB.=p porte", "suis"])
    expect(page.locator("#progress")).to_have_text("0 open of 2")
    cli("gold", "correct", "texts", "-o", "out")
    tagged = Path("out/conte.tsv").read_text("utf-8")
    assert ("suis\têtre" in tagged, "porte\tNc\tNOMB.=p\t" in tagged) == (True, True)


def test_the_list_tells_of_each_text_and_notices_those_that_come_and_go(opened, browser, server):
    type_over(anne := opened(), 3, "huis\n")
    saved(anne)
    page = browser.new_page()
    page.goto(server.address())
    expect(page.locator("#texts tbody td")).to_have_text(["conte", "", "", "26", "3%", "anne", ""])
    Path("texts/b.xml").write_text(f"<TEI>{HEADER}<text><p>Ie vous escris.</p></text></TEI>", "utf-8")
    page.locator("#filter").fill("epitre 1587")
    expect(page.locator("#texts tbody tr:visible td")).to_have_text(["Épîtreb", "Anonyme", "1587", "4", "0%", "", ""])
    Path("texts/conte.txt").unlink()
    expect(page.locator("#count")).to_have_text("1 shown of 1")


def test_errors_are_pages_and_are_in_the_page_s_language(opened, server):
    type_over(page := opened(), KIL, "quille\n")
    saved(page)
    Path("texts/conte.txt").write_text(TEXT.replace("kil", "mot"), "utf-8")
    expect(opened(lang="fr").locator("#unapplied")).to_contain_text("son emplacement dans le texte a changé")
    Path("texts/cassé.xml").write_text("<TEI><text>")
    page = opened(name="cassé", lang="fr")
    page.keyboard.press("Enter")
    expect(page.locator("#sheet")).to_contain_text("cassé.xml:1: XML mal formé")
    page.goto(server.address("nowhere"))
    expect(page.locator("main .error")).to_have_text("Cette page n’existe pas.")
