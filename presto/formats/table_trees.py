"""The trees of a table: its `head` names a token by its `id` or, as in CoNLL-U, by its number in the sentence."""

from dataclasses import replace

import numpy as np

from presto import arcs
from presto.columns import Column
from presto.document import Document
from presto.fields import ROOT
from presto.formats.token_table import TokenTable
from presto.relations import described


def _relation(cell: str) -> str:
    """UD's names may be typed in any case."""
    return cell.lower() if all(described(name).en for name in cell.lower().split("+")) else cell


def with_trees(document: Document, table: TokenTable) -> Document:
    """A row with a relation and no head is a root; one with neither, or with `_`, has no arc."""
    if "relation" not in table.columns or "head" not in table.columns:
        return document
    heads, ids, names = (table.column(name).tolist() for name in ("head", "id", "relation"))
    given, names = dict[int, dict[str, str]](), list(map(_relation, names))
    for start, end in zip(document.sentences.tolist(), document.sentences[1:].tolist(), strict=False):
        tokens = {str(at - start + 1): at for at in range(start, end)} | {ids[at]: at for at in range(start, end)}
        for at in (at for at in range(start, end) if names[at].strip("_") and heads[at] != "_"):
            head = at if heads[at] in ("", "0") else tokens.get(heads[at])
            if head is None:
                table.refuse(np.arange(len(table)) == at, f"the head {heads[at]!r} is no token of its sentence")
            else:
                given[at] = {"head": str(head - at), "relation": names[at]}
    bounds = np.cumsum([0, *(name.count("+") + 1 for name in names)])
    links, relations = arcs.of_words(document, given, bounds)
    links[links == np.arange(len(links))] = ROOT
    document = replace(document)
    document.set_tree(bounds, links, Column.blank(len(links)).changed(relations))
    document.fill("word", Column.blank(len(links)))
    return document
