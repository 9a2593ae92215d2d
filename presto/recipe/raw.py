"""What the shipped model learns from TEI that nobody tagged: plain text, marked foreign words, and names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import repeat

import numpy as np

from presto.analyses import Analyses
from presto.columns import Array, Column
from presto.document import FOREIGN, NAMED, NOTE, Document
from presto.fields import Analysis
from presto.formats.breaks import Plausibility
from presto.lexicon.numerals import NUMERAL
from presto.recipe.corpora import Sentences
from presto.tagging.division.cuts import Cutter
from presto.tagging.reading import AsRead
from presto.tagging.types import KnownTypes

RAW_TOKENS = 12_000  # from each file, so that long novels do not outweigh pamphlets
NOT_A_NAME = "-"
_RARE = -3.0  # a word with a lower plausibility is one that the lexicon hardly knows
_LAST_SAINT = 1720  # until then, S. before a name is saint and no initial
_NAME_COUNT, _EXAMPLES = 4, 3


def _tagged(document: Document, chosen: Array, tags: Array) -> Document:
    """The chosen sentences, with these tags and nothing else."""
    tokens = np.flatnonzero(chosen[document.sentence_numbers()])
    part = document.take(tokens)
    rows = list(map(Analysis, part.forms.tolist(), repeat(""), tags[tokens].tolist()))
    part.set_analyses(Analyses(rows), np.arange(len(rows)))
    return part


def _foreign_tags(document: Document) -> Array:
    """A single marked word is as often a name or a borrowing, which nothing tells from rare French."""
    marked = document.flags & FOREIGN > 0
    passage = marked & (np.roll(marked, 1) | np.roll(marked, -1))
    words = np.array([form.isalpha() or form == "&" for form in document.forms.values])[document.forms.codes]
    return np.where(passage & words, "ETR", np.where(marked & words, "?", ""))


def name_tags(forms: Sequence[str], counts: Sequence[int], plausibility: Plausibility) -> list[str]:
    """For one text's forms. A rare word that it often has, never with a small letter, is a name.

    The gold corpora have no speakers' names and few in capitals, so they cannot teach this.
    """
    small, large = Counter[str](), Counter[str]()
    for form, count in zip(forms, counts, strict=True):
        (large if form[0].isupper() else small)[form.lower()] += count
    words = [word for word in large if word.isalpha() and len(word) > 3 and not NUMERAL.fullmatch(word)]
    tags = {}
    for word, score in zip(words, plausibility(words).tolist(), strict=True):
        if score < _RARE and not small[word] and large[word] >= _NAME_COUNT:
            tags[word] = "NOMpro"
        elif score < _RARE and small[word] >= large[word]:
            tags[word] = NOT_A_NAME
    return [tags.get(form.lower(), "") if form[0].isupper() else "" for form in forms]


def _name_examples(document: Document, plausibility: Plausibility) -> Sentences:
    """A few sentences for each form, with the sentence after: a speaker's name is one by itself."""
    forms = document.forms
    counts = np.bincount(forms.codes, minlength=len(forms.values)).tolist()
    tags = np.array(name_tags(forms.values, counts, plausibility), object)[forms.codes]
    if (document.texts[0].metadata.year or _LAST_SAINT) < _LAST_SAINT:
        tags[forms.where("S.".__eq__) & np.roll(forms.where(str.istitle), -1)] = "ADJqua"
    tags[document.flags & FOREIGN > 0] = ""
    tokens = np.flatnonzero(tags != "")
    tokens = tokens[forms.codes[tokens].argsort(kind="stable")]
    codes = forms.codes[tokens]
    tokens = tokens[np.arange(len(codes)) - codes.searchsorted(codes) < _EXAMPLES]
    chosen = np.zeros(len(document.sentences), bool)
    after = document.sentences.searchsorted(tokens, "right")
    chosen[after - 1] = chosen[after] = True
    return _tagged(document, chosen[:-1] & (np.diff(document.sentences) < 40), tags).by_sentence()


def as_read(text: Document, known: KnownTypes, cutter: Cutter) -> Document:
    """With the words that the tagger reads, such as l' for the l of lhomme. Nothing is told of names."""
    plain = Document(text.path, text.forms, text.sentences, text.flags & ~np.uint8(NAMED))
    read = AsRead(plain, known, cutter).document
    return replace(read, forms=Column.of(read.forms.tolist()))


def blank(text: Document) -> Sentences:
    return _tagged(text, np.ones(len(text.sentences), bool), np.full(len(text), "")).by_sentence()


def lessons(texts: Sequence[Document], plausibility: Plausibility) -> dict[str, Sentences]:
    found: dict[str, Sentences] = {"foreign": [], "names": [], "raw": []}
    for document in filter(len, texts):
        flags = np.bitwise_or.reduceat(document.flags, document.sentences[:-1])
        step = max(len(document) // RAW_TOKENS, 1)
        sampled = (np.arange(len(flags)) // 20 % step == 0) & (flags & (NOTE | FOREIGN) == 0)
        tags = _foreign_tags(document)
        found["raw"] += _tagged(document, sampled, tags).by_sentence()
        found["foreign"] += _tagged(document, flags & FOREIGN > 0, tags).by_sentence()
        found["names"] += _name_examples(document, plausibility)
    return found
