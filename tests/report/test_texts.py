"""The report's list of texts. The sentences are pastiche."""

import lxml.html

import presto
from presto.project.figures import FormCounter
from presto.report.corpus import texts_section


def test_an_empty_text_and_a_reprint_are_pointed_out():
    pipeline = presto.load()
    counter, texts = FormCounter(pipeline.analyser), []
    old, printed = "Le roy estoit en la forest avecques ses amys. " * 20, "Le roi eſt aſſis ſous le chene. " * 20
    for path, year, words in [
        ("reprint", 1880, old),
        ("old", 1550, old),
        ("long s", 1780, printed),
        ("empty", None, "…"),
    ]:
        counter.prepare([doc := pipeline.tag_text(words)])
        texts += [text | {"path": path, "year": year} for text in counter.count(doc)["texts"]]
    html = lxml.html.fromstring(texts_section(texts)[0].html)
    assert html.xpath("//td[3]/text()") == ["old", "long s", "reprint", "empty"]
    empty, reprint = html.xpath("//p[@class='notice']/text()")
    assert (empty, reprint[:21]) == ("No word was found in empty.", "reprint is dated 1880")
