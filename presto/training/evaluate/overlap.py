"""Which sentences a model has seen. Models keep a hash of each training sentence, never its words."""

import re
import unicodedata
import zlib

import numpy as np

from presto.columns import Array
from presto.document import Document

# Shorter sentences ("Oui, Monsieur.") recur by chance.
MIN_TOKENS = 8

_NOT_LETTER = re.compile(r"[\W_ʼ]+")


def _letters(form: str) -> bytes:
    return _NOT_LETTER.sub("", unicodedata.normalize("NFKD", form).casefold()).encode(errors="replace")


def sentence_hashes(doc: Document) -> tuple[Array, Array]:
    """The numbers of the sentences that are long enough to tell, and a hash of the letters of each.

    Case, accents, punctuation and the division into tokens make no difference to the hash.
    """
    letters = np.fromiter(map(_letters, doc.forms.values), object)[doc.forms.codes].tolist()
    bounds, numbers, hashes = doc.sentences.tolist(), [], []
    for number in np.flatnonzero(np.diff(doc.sentences) >= MIN_TOKENS).tolist():
        if text := b"".join(letters[bounds[number] : bounds[number + 1]]):
            numbers.append(number)
            hashes.append(zlib.crc32(text))
    return np.array(numbers, np.int64), np.array(hashes, np.uint32)


def fingerprints(doc: Document) -> Array:
    """A uint32 for each sentence of `MIN_TOKENS` tokens or more, in the order of the text."""
    return sentence_hashes(doc)[1]


def seen_sentences(doc: Document, seen: Array) -> Array:
    """For each sentence, whether its fingerprint is in the sorted array `seen`."""
    numbers, hashes = sentence_hashes(doc)
    found = np.zeros(len(doc.sentences) - 1, bool)
    if len(seen):
        found[numbers] = seen[np.searchsorted(seen, hashes).clip(max=len(seen) - 1)] == hashes
    return found
