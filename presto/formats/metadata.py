"""Title, author, genre and year of each text of a TEI file, from its header. The body is not walked."""

import re
from collections.abc import Iterable, Iterator

from lxml import etree

from presto.document import Metadata
from presto.formats.dates import EARLIEST, LATEST, year_in

type Element = etree._Element

_ATTRIBUTES = ("when", "value", "notbefore", "from", "notafter", "to")
_ISO_YEAR = re.compile(r"\s*(\d{4})(?:-\d\d|\s*$)")
_TITLE_YEAR = re.compile(r"[(\[][^()\[\]]{0,40}[)\]]\W{0,3}$")
_EVENTS = ("written", "print", "premiere")
_DIGITAL = re.compile("digital|num[eé]ri|electroni", re.IGNORECASE)
_GENRE = re.compile("genre|form|text-?type", re.IGNORECASE)


def describe(root: Element) -> list[Metadata]:
    """One for each `TEI` or `TEI.2` element that is a text, in document order."""
    return [_metadata(text) for text in text_elements(root)]


def text_elements(root: Element) -> Iterator[Element]:
    """A `TEI` that only wraps other `TEI` elements is a collection, as a `teiCorpus` is."""
    inner = list(_children([root], "tei", "tei.2", "teicorpus", "teicorpus.2"))
    if _name(root) in ("tei", "tei.2") and (not inner or list(_children([root], "text"))):
        yield root
    for child in inner:
        yield from text_elements(child)


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2].lower() if isinstance(element.tag, str) else ""


def _children(parents: Iterable[Element], *names: str) -> Iterator[Element]:
    return (child for parent in parents for child in parent if _name(child) in names)


def _below(tops: Iterable[Element], *names: str) -> Iterator[Element]:
    return (element for top in tops for element in top.iter(etree.Element) if _name(element) in names)


def _pieces(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        name = _name(child)
        if name and name not in ("note", "idno"):
            # The parts of a name touch where a program dropped the spaces between elements.
            space = " " if name in ("forename", "surname", "namelink", "lb", "date") and len(element) > 1 else ""
            yield from (space, *_pieces(child))
        yield child.tail or ""


def _words(element: Element) -> str:
    return " ".join("".join(_pieces(element)).split())


def _year(element: Element) -> int | None:
    attributes = {name.lower().removesuffix("-iso"): value for name, value in element.items()}
    for value in filter(None, map(attributes.get, _ATTRIBUTES)):
        iso = _ISO_YEAR.match(value)
        year = int(iso[1]) if iso else year_in(value)
        if year and EARLIEST <= year <= LATEST:
            return year
    return year_in(_words(element))


def _is_aside(element: Element) -> bool:
    """Whether the element is about a scan, a library's record or a person's life, not the edition."""
    for each in (element, *element.iterancestors()):
        name = _name(each)
        if name == "sourcedesc":
            break
        if name in ("additional", "note", "notesstmt", "author", "persname", "respstmt", "idno", "ref"):
            return True
        if _DIGITAL.search(each.get("type", "")):
            return True
    return False


def _candidates(text: Element, header: list[Element]) -> Iterator[tuple[str, int, list[int | None]]]:
    """For each step in order: its name, the first year too late for it, and the years that it finds."""
    files = list(_children(header, "filedesc"))
    sources = list(_below(header, "sourcedesc"))
    statement = list(_children(files, "titlestmt"))
    dated = [date for date in _below(sources, "date", "origdate") if not _is_aside(date)]
    bibls = [bibl for bibl in _below(sources, "bibl") if not _is_aside(bibl)]

    def years(elements: Iterable[Element]) -> list[int | None]:
        return list(map(_year, elements))

    yield "creation", 1990, years(_below(_below(header, "creation"), "date"))
    events = list(_below(_children([text], "standoff"), "event"))
    ordered = (event for kind in _EVENTS for event in events if event.get("type", "").lower() == kind)
    yield "standOff event", LATEST, years(ordered)
    first_editions = (bibl for bibl in _below(header, "bibl") if bibl.get("type", "").lower() == "firstedition")
    yield "first edition", 1990, years(_children(first_editions, "date"))
    yield "origDate", 1990, years(date for date in dated if _name(date) == "origdate")
    yield "imprint", 1990, years(date for date in dated if _name(date.getparent()) == "imprint")
    yield "sourceDesc date", 1990, [*sorted(filter(None, years(dated)))]
    yield "docDate", LATEST, years(_doc_dates(_children([text], "text")))
    yield "titleStmt date", 1990, years(_children(statement, "date"))
    endings = (_TITLE_YEAR.search(_words(title)) for title in _children(statement, "title"))
    yield "title", 1990, [year_in(ending[0]) for ending in endings if ending]
    yield "sourceDesc text", 1990, [year_in(_words(bibl)) for bibl in bibls]
    yield "publicationStmt", 1970, years(_children(_children(files, "publicationstmt"), "date"))


def _doc_dates(texts: Iterable[Element]) -> Iterator[Element]:
    for text in texts:
        for front in _children([text], "front"):
            # lxml filters by tag without making a Python object for each element of a long preface.
            yield from front.iter("{*}docDate", "{*}docdate", "{*}DocDate", "{*}DOCDATE")
        yield from _doc_dates(_children(_children([text], "group"), "text"))


def _metadata(text: Element) -> Metadata:
    header = list(_children([text], "teiheader"))
    statement = list(_children(_children(header, "filedesc"), "titlestmt"))
    titles = sorted(_children(statement, "title"), key=lambda title: title.get("type", "main") != "main")
    authors = list(_children(statement, "author")) or list(_below(_below(header, "sourcedesc"), "author"))[:1]
    metadata = Metadata(
        title=next(filter(None, map(_words, titles)), ""),
        author="; ".join(dict.fromkeys(filter(None, map(_author, authors)))),
        genre=_genre(text, header),
    )
    found = [
        (year, step) for step, limit, years in _candidates(text, header) for year in years if year and year < limit
    ]
    if found:
        metadata.year, metadata.date_source = found[0]
        others = {year for year, _ in found if Metadata(year=year).century != metadata.century}
        metadata.other_years = tuple(sorted(others))
    return metadata


def _author(author: Element) -> str:
    """The first form of the name, where the header lists several."""
    names = list(_children([author], "persname", "name"))
    chosen = names[0] if names and not (author.text or "").strip() else author
    return _words(next(_children([chosen], "reg"), chosen)).strip(", ") or author.get("key", "")


def _genre(text: Element, header: list[Element]) -> str:
    """An element or term that says it is the genre, else the first keyword, else the type of `text`."""
    classes = list(_below(header, "textclass"))
    terms = list(_below(classes, "term"))
    declared = [term for term in terms if _GENRE.search(f"{term.get('type', '')} {term.getparent().get('scheme', '')}")]
    untyped = [term for term in terms if not term.get("type")]
    candidates = [*_below(header, "genre"), *declared, *untyped]
    names = [_words(each) or each.get("subtype", "") for each in candidates]
    names += [body.get("type", "") for body in _children([text], "text")]
    return next(filter(None, names), "")
