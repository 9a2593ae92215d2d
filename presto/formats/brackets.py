"""Trees as labelled brackets, a sentence a line. Brackets cannot cross, so a crossing arc is moved up."""

import re
from itertools import pairwise
from typing import BinaryIO

import numpy as np

from presto import trees
from presto.document import Document

_ESCAPES = {"(": "-LRB-", ")": "-RRB-"}


def _atom(text: str) -> str:
    return re.sub(r"[()]|\s+", lambda found: _ESCAPES.get(found[0], "_"), text) or "_"


def write(doc: Document, stream: BinaryIO) -> None:
    """Each token heads a phrase that is labelled with its relation."""
    heads = trees.uncrossed(trees.rooted(doc.linked_tokens("head")))
    (firsts, lasts), columns = trees.spans(heads), map(doc.column, ("relation", "pos", "form"))
    relations, tags, forms = (np.array(list(map(_atom, each.values)), object)[each.codes] for each in columns)
    cells = "(" + tags + " " + forms + ")"
    for token in (-trees.depths(heads)).argsort(kind="stable").tolist():
        cells[firsts[token]] = f"({relations[token]} {cells[firsts[token]]}"
        cells[lasts[token]] += ")"
    for start, end in pairwise(doc.sentences.tolist()):
        stream.write(f"(S {' '.join(cells[start:end])})\n".encode())
