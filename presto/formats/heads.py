"""Links between words as CoNLL-U writes them: counted from 1 in each sentence, 0 for the root, `_` for none."""

import numpy as np

from presto.columns import Array, Column
from presto.document import Document
from presto.fields import NO_LINK, ROOT


def _sentence_of_each_word(doc: Document) -> tuple[Array, Array]:
    """Its first word, and its number of words."""
    firsts = doc.word_bounds()[doc.sentences]
    sizes = np.diff(firsts)
    return firsts[:-1].repeat(sizes), sizes.repeat(sizes)


def written(doc: Document, name: str) -> Column:
    """A cell for each word."""
    links, (first, size) = doc.array(name), _sentence_of_each_word(doc)
    numbers = np.where(links == ROOT, 0, links - first + 1)
    codes = np.where((links == NO_LINK) | (numbers < 0) | (numbers > size), 0, numbers + 1)
    return Column(["_", *map(str, range(size.max(initial=0) + 1))], codes.astype(np.int32)).compact()


def parsed(doc: Document, cells: Column) -> Array:
    """The link of each word. A cell that names no word of its sentence gives none."""
    first, size = _sentence_of_each_word(doc)
    numbers = np.array([int(cell) if cell.strip().isdecimal() and len(cell) < 10 else -1 for cell in cells.values], int)
    numbers = numbers[cells.codes]
    links = np.select([(numbers < 0) | (numbers > size), numbers == 0], [NO_LINK, ROOT], first + numbers - 1)
    return links.astype(np.int32)
