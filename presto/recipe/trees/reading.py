"""The texts that the parser's teachers read: tagged by presto, with XLM-RoBERTa's vector for each word."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from presto.columns import Array, Column
from presto.document import FOREIGN, Document
from presto.pipeline import Pipeline
from presto.recipe import corpora, encoder
from presto.recipe.sources import Sources
from presto.tagging.types import with_boundaries

_RUN, _LONGEST = 6, 200  # sentences in a row; tokens in a sentence
# Tokens in each helping: from a file of each century, and from Frantext, which is the nearest to today's prose.
_FROM_A_FILE, _OTHERWISE, _FROM_FRANTEXT = {15: 2000, 16: 2000, 17: 600}, 700, 90_000


def _helping(text: Document, number: int, size: int) -> Document:
    """Runs of sentences from all over the text. Those of another `number` are others."""
    lengths = np.diff(text.sentences)
    wanted = (lengths <= _LONGEST) & (np.bitwise_or.reduceat(text.flags, text.sentences[:-1]) & FOREIGN == 0)
    ranks = np.random.default_rng(0).permutation(len(lengths))[np.arange(len(lengths)) // _RUN]
    order = ranks.argsort(kind="stable")
    chosen = np.zeros(len(lengths), bool)
    chosen[order] = (lengths * wanted)[order].cumsum() // size == number
    return replace(text.take_sentences(chosen & wanted), fields={}, given={})


def unlabelled(sources: Sources, pipeline: Pipeline, helpings: int) -> dict[str, Document]:
    """More helpings leave the first ones as they are, and so their vectors in the cache."""
    texts = [text for path in sources.files("tei/*.xml") if len(text := pipeline.read(path))]
    sizes = [_FROM_A_FILE.get(text.texts[0].metadata.century or 0, _OTHERWISE) for text in texts]
    novels = corpora.silver(sources.files("silver/frantext/*"), Counter(), hyphens_apart=False)
    frantext = Document.from_tokens([row.form for row in sentence] for sentence in novels)
    found = {}
    for number in range(helpings):
        parts = (_helping(text, number, size) for text, size in zip(texts, sizes, strict=True))
        found[f"tei-{number}"] = Document.concat(list(parts))
        found[f"frantext-{number}"] = _helping(frantext, number, _FROM_FRANTEXT)
    return found


def vectors(documents: Sequence[Document], encode: encoder.Encode, work: Path, jobs: int) -> list[Array]:
    """For each token of these tagged documents, read in its modern spelling."""
    spellings = Column.of(chain([""], (row.norm or row.form for document in documents for row in document)))
    codes = np.split(spellings.codes[1:], np.cumsum([len(each) for each in documents])[:-1])
    rows = [with_boundaries(own, each.sentences) for own, each in zip(codes, documents, strict=True)]
    found = encoder.vectors(rows, spellings.values, encode, work, jobs)
    return [each[row > 0] for each, row in zip(found, rows, strict=True)]
