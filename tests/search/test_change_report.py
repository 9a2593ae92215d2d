from lxml import html

from presto.report.change import sections


def test_the_sections_show_words_plots_and_what_is_left_out(corpus, monkeypatch):
    assert "fewer than 10 tokens is not drawn" in sections(corpus.index.path)[2].html
    monkeypatch.setattr("presto.report.change.FEWEST", 1)
    words, lemmas, spellings = (html.fromstring(each.html) for each in sections(corpus.index.path, top=1))
    assert words.xpath("//td/span/text()") == ["homme", "roi", "venir", "aller"]
    assert "Notes and foreign passages are left out. Texts left out for having no year: 1." in words.text_content()
    assert {"en", "dans", "1531-1560", "1681-1710"} <= set(lemmas.xpath("//svg//text/text()"))
    assert "Not found: dedans." in lemmas.text_content()
    assert spellings.xpath("//h3/text()") == ["être: était", "roi"]
    assert {"estoit", "était", "roy"} <= set(spellings.xpath("//svg//text/text()"))


def test_a_corpus_that_cannot_be_compared_says_why(indexed, documents):
    for document, cause in [(documents[0], "one part"), (documents[2], "no text has a year")]:
        assert [cause in each.html for each in sections(indexed([document]).index.path)] == [True] * 3


def test_markup_in_names_stays_text(corpus, monkeypatch):
    monkeypatch.setattr("presto.report.change.FEWEST", 1)
    for each in sections(corpus.index.path, by="title", years="title", lemmas=["<b>"], spellings=["<u>"]):
        assert not html.fromstring(each.html).xpath("//em | //b | //u | //script")
        assert "&lt;" in each.html
