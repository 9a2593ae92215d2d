"""Trees as stand-off links, after ParlaMint: a `linkGrp` for each sentence, in a `standOff` after each `text`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from html import unescape
from itertools import pairwise
from urllib.parse import quote, unquote
from zlib import crc32

import numpy as np

from presto import notices
from presto.analyses import Given
from presto.columns import Array, Column
from presto.document import Document
from presto.fields import NO_LINK, ROOT, TREE
from presto.formats.lines import xml_value
from presto.identifiers import ID_PREFIX

PREFIX = (
    '<{0}listPrefixDef xml:id="presto-prefixes"><{0}prefixDef ident="ud-syn" matchPattern="([^_]+).*"'
    ' replacementPattern="https://universaldependencies.org/u/dep/$1.html"/></{0}listPrefixDef>'
)
_OURS = re.compile(f"{ID_PREFIX}(?:prefixes|trees-)")  # quick to look for, which the two others are not
_PREFIX = re.compile(r'<([\w.-]+:|)listPrefixDef xml:id="presto-prefixes">.*?</\1listPrefixDef>', re.S)
_STAND_OFF = re.compile(rf'<([\w.-]+:|)standOff xml:id="{ID_PREFIX}trees-\d+">(.*?)</\1standOff>', re.S)
_GROUP = re.compile(rf'<([\w.-]+:|)linkGrp\b([^>]*\sxml:id="{ID_PREFIX}s\d+"[^>]*)(?<!/)>(.*?)</\1linkGrp>', re.S)
_CHILD, _ATTRIBUTE = (
    re.compile(r"<(?:[\w.-]+:)?(link|ptr)\s([^>]*)>"),
    re.compile(r"""(\S+?)\s*=\s*(["'])(.*?)\2""", re.S),
)

Groups = list[tuple[str, str]]  # the attributes and the content of each linkGrp


def _check(relations: list[str], targets: list[str]) -> str:
    """By which a tree that was edited by hand is known."""
    return format(crc32(" ".join([*relations, *targets]).encode()), "08x")


def _pointer(relation: str) -> str:
    return "ud-syn:" + quote(relation, ":").replace("_", "%5F").replace(":", "_")


def _groups(document: Document, tei: str) -> Iterator[str]:
    """Empty for a sentence without a tree."""
    bounds, links, labels = document.word_bounds(), document.array("head"), document.labels("relation")
    sizes, sentences = np.diff(bounds), bounds[document.sentences]
    owners = np.arange(len(sentences) - 1).repeat(np.diff(sentences))
    names = np.array(document.token_ids(), object).repeat(sizes)
    pointers = np.full(len(links), "", object)
    for token in np.flatnonzero(sizes > 1).tolist():
        for word in range(bounds[token], bounds[token + 1]):
            own = f"{ID_PREFIX}s{owners[word] + 1}.{word - sentences[owners[word]] + 1}"
            pointers[word] = (
                f'<{tei}ptr xml:id="{own}" target="#{xml_value(names[word])}" n="{word - bounds[token] + 1}"/>\n'
            )
            names[word] = own
    heads = names[links.clip(0)]
    heads[links == ROOT] = [f"{ID_PREFIX}s{number + 1}" for number in owners[links == ROOT].tolist()]
    targets = list(map("#{} #{}".format, heads.tolist(), names.tolist()))
    relations = Column(list(map(_pointer, labels.values)), labels.codes).tolist()
    sure = document.column("arc_confidence")
    theirs = {token: ' type="corrected"' for token in document.given_values(TREE) if sure[token] == "1.000"}
    rest = Column([cell and f' cert="{cell}"' for cell in sure.values], sure.codes).changed(theirs)
    line = f'{{}}<{tei}link ana="{{}}" target="{{}}"{{}}/>\n'.format
    escaped = list(map(xml_value, targets)) if document.own_ids else targets
    lines = list(
        map(line, pointers.tolist(), relations, escaped, rest.take(np.arange(len(sizes)).repeat(sizes)).tolist())
    )
    for word in np.flatnonzero(links == NO_LINK).tolist():
        lines[word], relations[word], targets[word] = pointers[word], "", ""
    for number, (start, end) in enumerate(pairwise(sentences.tolist()), 1):
        check = _check(list(filter(None, relations[start:end])), list(filter(None, targets[start:end])))
        opening = f'<{tei}linkGrp xml:id="{ID_PREFIX}s{number}" type="UD-SYN" targFunc="head argument" n="{check}">'
        yield (content := "".join(lines[start:end])) and f"{opening}\n{content}</{tei}linkGrp>\n"


def stand_offs(document: Document, starts: Array, places: Array, tei: str) -> Iterator[tuple[int, str]]:
    """What goes at each of the `places` in the XML: the trees before it. `starts` are those of the tokens."""
    groups = list(_groups(document, tei))
    owners = places.searchsorted(starts[document.sentences[:-1]]).clip(max=len(places) - 1)
    for number, (first, last) in enumerate(pairwise(owners.searchsorted(np.arange(len(places) + 1)).tolist())):
        if content := "".join(groups[first:last]):
            yield (
                int(places[number]),
                f'<{tei}standOff xml:id="{ID_PREFIX}trees-{number + 1}">\n{content}</{tei}standOff>',
            )


def taken_out(xml: str) -> tuple[str, Groups]:
    """Anything else that someone has put in our standOff stays."""
    groups = Groups()

    def others(found: re.Match[str]) -> str:
        pieces = _GROUP.split(found[2])
        groups.extend(zip(pieces[2::4], pieces[3::4], strict=True))
        return (rest := "".join(pieces[::4]).strip()) and f"<{found[1]}standOff>{rest}</{found[1]}standOff>"

    return _STAND_OFF.sub(others, _PREFIX.sub("", xml)) if _OURS.search(xml) else xml, groups


def _attributes(text: str) -> dict[str, str]:
    return {name: unescape(value) for name, _, value in _ATTRIBUTE.findall(text)}


def _read(groups: Groups) -> tuple[dict[str, str], list[dict[str, str]]]:
    """The token of each word of a contraction, in their order; and the links, with those of edited trees marked."""
    words, links = dict[str, str](), list[dict[str, str]]()
    for attributes, content in groups:
        children, group = [(name, _attributes(text)) for name, text in _CHILD.findall(content)], _attributes(attributes)
        words |= {each.get("xml:id", ""): each.get("target", "")[1:] for name, each in children if name == "ptr"}
        own = [
            {"ana": "", "target": "", "sentence": group["xml:id"]} | each for name, each in children if name == "link"
        ]
        is_edited = group.get("n") != _check([each["ana"] for each in own], [each["target"] for each in own])
        links += [each | {"type": "corrected"} for each in own] if is_edited else own
    return words, links


def count_corrected(groups: Groups) -> int:
    return sum(link.get("type") == "corrected" for link in _read(groups)[1])


def with_trees(document: Document, groups: Groups) -> Document:
    """The arcs that are marked as corrected, and the trees that were edited by hand, are also `given`."""
    parts, links = _read(groups)
    tokens = dict(zip(document.token_ids(), range(len(document)), strict=True))
    parts = {name: token for name, token in parts.items() if token in tokens}
    sizes = np.bincount([tokens[token] for token in parts.values()], minlength=len(document)).clip(1)
    bounds, words, taken = np.append(0, sizes.cumsum()), dict[str, int](), dict[str, int]()
    words |= {name: int(bounds[token + 1]) - 1 for name, token in tokens.items()}
    for name, token in parts.items():
        taken[token] = words[name] = taken.get(token, int(bounds[tokens[token]]) - 1) + 1
    heads, names = np.full(bounds[-1], NO_LINK, np.int32), dict[int, str]()
    sure, theirs, lost = np.full(bounds[-1], np.nan, np.float32), np.zeros(bounds[-1], bool), []
    for link in links:
        head, _, own = " ".join(link["target"].replace("#", "").split()).partition(" ")
        if own not in words or (head not in words and head != link["sentence"]):
            lost.append(link["target"])
            continue
        word = words[own]
        heads[word], names[word] = words.get(head, ROOT), unquote(link["ana"].removeprefix("ud-syn:").replace("_", ":"))
        theirs[word] = link.get("type") == "corrected"
        sure[word] = 1 if theirs[word] else cert if re.fullmatch(r"[01]\.\d+", cert := link.get("cert", "")) else np.nan
    if lost:
        notices.warn(f"{document.path}: {len(lost):,} link(s) name no token and are left out, the first {lost[0]!r}")
    document = replace(document)
    document.set_tree(bounds, heads, Column.blank(len(heads)).changed(names).compact())
    if len(document) and not np.isnan(sure).all():
        document.fill("arc_confidence", np.minimum.reduceat(np.nan_to_num(sure), bounds[:-1]))
    chosen = np.unique(bounds.searchsorted(np.flatnonzero(theirs), "right") - 1).tolist()
    document.give({token: Given("corrected", values) for token, values in document.arcs(chosen).items()})
    return document
