"""The only place where XML is parsed. No DTD, external entity or address is ever opened."""

import codecs
import re
from html.entities import html5
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree

from presto.errors import InputError
from presto.files import piled_accents, read_bytes, too_many_accents
from presto.translation import gettext

NAMESPACE = "http://www.tei-c.org/ns/1.0"
_ROOTS = ("TEI", "TEI.2", "teiCorpus", "teiCorpus.2")
_MISC = r"<!--.*?-->|<\?.*?\?>"
_QUOTED = r""""[^"]*"|'[^']*'"""
_PROLOG = re.compile(
    rf"\ufeff?(?:<\?xml\s(.*?)\?>)?((?:\s|{_MISC}|<!DOCTYPE(?:{_QUOTED}|\[(?:{_MISC}|{_QUOTED}|[^\]])*+\]|[^>])*+>)*+)",
    re.S,
)
_LATIN_1 = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["'](?:iso[-_]?8859-1|latin-?1)["']""", re.I)


class Source(NamedTuple):
    """A document as text. In `root`, attributes are in double quotes and the only entities are XML's own."""

    prolog: str
    root: str
    epilog: str
    prefixes: tuple[str, ...]  # those that TEI's elements have, the root's first: "" or such as "tei:"


class _StandIn(etree.Resolver):
    """Answers for every outside file, with the standard character entities that the document uses."""

    def __init__(self, data: bytes) -> None:
        self.data = data

    def resolve(self, url: str, public_id: str, context: Any) -> Any:
        used = {name.decode() for name in re.findall(rb"&([A-Za-z][A-Za-z0-9]*;)", self.data)}
        declarations = [
            f'<!ENTITY {name[:-1]} "{"".join(f"&#38;#{ord(letter)};" for letter in html5[name])}">'
            for name in used & html5.keys() - {"amp;", "lt;", "gt;", "quot;", "apos;"}
        ]
        # The last one makes this ill-formed as content: a missing chapter must not pass as an empty one.
        return self.resolve_string("".join(declarations) + '<!ENTITY presto "">', context, base_url="outside")


def _cause(error: etree.XMLSyntaxError) -> str:
    message = re.sub(r",? line \d+, column \d+.*", "", error.msg, flags=re.S).strip()
    if error.filename == "outside":
        return gettext("includes an external entity, which presto never opens; merge it into the file")
    if "amplification" in message or "entity nesting" in message.lower():
        return gettext("its entities expand past the limit: five times the size of the file, or 1 MB if that is more")
    if "depth" in message:
        return gettext("elements are nested deeper than the limit of 2,048")
    if re.match("Entity .* not defined", message):
        return gettext("%(message)s; presto opens no DTD, so declare the entity in the file itself", message=message)
    return gettext("not well-formed XML: %(message)s", message=message)


def _content(path: Path) -> tuple[bytes, str | None]:
    """The bytes to parse, and their encoding if it is not the declared one."""
    data = read_bytes(path)
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if not wide and not _LATIN_1.match(data):
        return data, None
    try:
        # Windows writes ’ and œ where Latin-1 has control characters, whatever the file declares.
        return data.decode("utf-16" if wide else "cp1252").encode(), "UTF-8"
    except UnicodeDecodeError as error:
        cause = gettext("is not in %(wide)s throughout; save it as UTF-8", wide="UTF-16" if wide else "Latin-1")
        raise InputError(path, cause, data.count(b"\n", 0, error.start) + 1) from None


def _parse(path: Path, data: bytes, encoding: str | None) -> Any:
    if not data.strip():
        raise InputError(path, gettext("the file is empty"), 1)
    parser = etree.XMLParser(
        encoding=encoding, load_dtd=True, resolve_entities=True, no_network=True, huge_tree=True, collect_ids=False
    )
    parser.resolvers.add(_StandIn(data))
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(path, _cause(error), error.lineno or 1) from None
    name = etree.QName(root)
    if name.localname not in _ROOTS:
        cause = gettext(
            "not TEI: the root element is <%(localname)s>, not <TEI> or <teiCorpus>", localname=name.localname
        )
        raise InputError(path, cause, root.sourceline)
    return root.getroottree()


def parse(path: str | Path) -> Any:
    """The file as an lxml tree."""
    return _parse(Path(path), *_content(Path(path)))


def load(path: Path) -> tuple[Any, Source]:
    """The root element, and the text to write back."""
    data, encoding = _content(path)
    tree = _parse(path, data, encoding)
    root = tree.getroot()
    # The prolog is copied and not serialised: lxml would rewrite the DOCTYPE, or drop one named unlike the root.
    try:
        found = _PROLOG.match(data.decode(encoding or tree.docinfo.encoding, "replace"))
    except LookupError:
        raise InputError(
            path, gettext("the encoding %(encoding)s is not read; save as UTF-8", encoding=tree.docinfo.encoding), 1
        ) from None
    assert found
    standalone = re.search(r"\sstandalone\s*=\s*.(yes|no).", found[1] or "")
    declaration = f'<?xml version="1.0" encoding="UTF-8"{standalone[0] if standalone else ""}?>'
    prolog = declaration + ("" if found[1] else "\n") + found[2].replace("\r\n", "\n")
    epilog = "".join("\n" + etree.tostring(node, encoding="unicode") for node in root.itersiblings())
    own = [root.prefix, *(prefix for prefix, uri in root.nsmap.items() if uri == NAMESPACE)]
    prefixes = tuple(dict.fromkeys(f"{prefix}:" if prefix else "" for prefix in own))
    xml = etree.tostring(root, encoding="unicode")
    if (pile := piled_accents(xml)) is not None:
        raise InputError(path, too_many_accents(), root.sourceline + xml.count("\n", 0, pile))
    return root, Source(prolog, xml, epilog + "\n", prefixes)
