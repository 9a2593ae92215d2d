"""What the report needs to know of a text, noted while it is at hand so that no rerun has to read it."""

import unicodedata
from collections.abc import Iterable
from itertools import repeat
from operator import attrgetter
from typing import Any

import numpy as np

from presto.analyses import ByField
from presto.columns import Array
from presto.document import FOREIGN, NOTE, Document
from presto.formats.lines import quoted
from presto.lexicon import coverage
from presto.lexicon.lookup import Analyser
from presto.tokenizer import is_word

PATCH_FIELDS = ("lemma", "pos", "morph", "norm")  # a list of missing forms is there to become a patch
_PICK = attrgetter(*PATCH_FIELDS)
_MAX_FORMS = 400_000
_NO_WORD, _NOT_LOWER = -2, -1


def _are_guesses(analyses: ByField) -> list[bool]:
    return [origin == "guess" for origin in analyses["origin"]]


def _letters(word: str) -> str:
    return (
        unicodedata.normalize("NFKD", word.lower().replace("œ", "oe"))
        .encode("ascii", "ignore")
        .decode()
        .replace("'", "")
    )


def _are_respelt(analyses: ByField) -> list[bool]:
    """Accents and the long s do not count, as they are the printer's or the transcriber's."""
    pairs = zip(analyses["form"], analyses["norm"], strict=True)
    return [form != norm != "" and _letters(form) != _letters(norm) for form, norm in pairs]


class FormCounter:
    """Remembers at which level the lexicon has each form that it has met."""

    def __init__(self, analyser: Analyser) -> None:
        self._analyser = analyser
        self._levels: dict[str, int] = {}

    def prepare(self, documents: Iterable[Document]) -> None:
        """To be called on the documents before they are counted: forms are cheaper by the thousand."""
        if len(self._levels) > _MAX_FORMS:
            self._levels.clear()
        new = set[str]().union(*(document.forms.values for document in documents)).difference(self._levels)
        words = [form for form in new if is_word(form)]
        lower = [form for form in words if form.islower() and not any(map(str.isdigit, form))]
        self._levels.update(zip(new, repeat(_NO_WORD)))
        self._levels.update(zip(words, repeat(_NOT_LOWER)))
        self._levels.update(zip(lower, coverage.levels(self._analyser, lower).tolist(), strict=True))

    def count(self, document: Document) -> dict[str, Any]:
        forms, flags = document.forms, document.flags
        level = np.fromiter(map(self._levels.__getitem__, forms.values), np.int8).take(forms.codes)
        level[flags & (NOTE | FOREIGN) > 0] = _NO_WORD
        guessed = document.analyses.rendered(_are_guesses).take(document.tagged()).astype(bool)
        guessed &= level != _NO_WORD
        respelt = document.analyses.rendered(_are_respelt).take(document.tagged()).astype(bool) & (level >= 0)
        texts = []
        for text, (start, end) in zip(document.texts, document.text_bounds(), strict=True):
            counts = np.bincount(level[start:end] - _NO_WORD, minlength=coverage.MISSING + 3).tolist()
            notes = int(np.count_nonzero(flags[start:end] & NOTE))
            about = text.metadata
            texts.append(
                {"title": about.title, "year": about.year, "date_source": about.date_source}
                | {"other_years": about.other_years, "tokens": int(end - start - notes), "notes": notes}
                | {"words": sum(counts[1:]), "unknown": int(guessed[start:end].sum()), "levels": counts[2:]}
                | {"respelt": int(respelt[start:end].sum())}
            )
        missing = _missing(document, np.flatnonzero(level == coverage.MISSING))
        return {"path": document.path, "texts": texts, "missing": missing}


def _missing(document: Document, tokens: Array) -> list[list[Any]]:
    """Each form with its count, and the analysis and context of its first token."""
    _, firsts, counts = np.unique(document.forms.codes[tokens], return_index=True, return_counts=True)
    return [
        [document.forms[token], *_PICK(document[token]), count, quoted(document, token)]
        for token, count in zip(tokens[firsts].tolist(), counts.tolist(), strict=True)
    ]
