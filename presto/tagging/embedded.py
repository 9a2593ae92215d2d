"""The embedded engine: from a document's forms to its analyses."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise, repeat

import numpy as np

from presto import tagset
from presto.document import FOREIGN, Analyses, Analysis, Array, Column, Document
from presto.lexicon.lookup import Analyser
from presto.tagging import corrections
from presto.tagging.choice import Chooser, distinct
from presto.tagging.features import Describer
from presto.tagging.foreign import latin_clauses
from presto.tagging.lemmas import Lemmatiser
from presto.tagging.model import Label, Model
from presto.tagging.network import MAIN, MARGIN, UNIVERSAL
from presto.tagging.types import SIGNS, Growing, KnownTypes

MAX_TYPES = 400_000  # past this, what is kept for each type is dropped, so memory does not grow with the corpus
_BLOCK = 1 << 15  # tokens at a time

Naming = Callable[[list[int], list[str], Array | None], list[str]]  # from labels, lemmas and entries to tags


class Embedded:
    def __init__(self, model: Model, analyser: Analyser, output: str) -> None:
        assert model.network
        self._model, self._network, self._analyser, self._output = model, model.network, analyser, output
        self._describer, self._lemmatiser = Describer(analyser, model.network.inventory), Lemmatiser(model, analyser)
        # Foreign text and patches can call for a category that the model's corpus never had.
        learnt = {label.category for label in model.labels}
        extra = (Label(tagset.convert(pos, "", model.tagset), pos) for pos in tagset.CATTEX if pos not in learnt)
        self._labels = [*model.labels, *extra]
        self._categories = [label.category for label in self._labels]
        self._is_punctuation = np.array([pos.startswith("PON") for pos in self._categories])
        self._sign_labels = np.array([self._categories.index(pos) for pos in SIGNS])
        self._imposed = {entry.form: entry.pos for action, entry in analyser.patches if action == "set"}
        self._forget()

    def _forget(self) -> None:
        self._types = KnownTypes(self._describer, self._network)
        self._chooser = Chooser(self._types, self._describer, self._labels)
        self._analyses = Analyses([Analysis("", "", "")])
        self._rows = Growing(np.int32)  # for each option, its analysis; 0 until it is first chosen
        self._universal_rows: dict[int, int] = {}

    def prepare(self, forms: Sequence[str]) -> None:
        """Types are cheaper by the thousand: this takes those of several small documents at once."""
        if len(self._types) > MAX_TYPES:
            self._forget()
        self._types.numbers(forms)

    def tag(self, document: Document, universal: bool) -> None:
        self.prepare([])
        types = self._types.numbers(document.forms.values).take(document.forms.codes)
        wants_ud = universal or self._output == "ud"
        heads = [MAIN, UNIVERSAL] if wants_ud and self._model.universal else [MAIN]
        # What the network reads: the tokens, with a boundary after each sentence.
        padded = np.insert(types, np.concatenate([[0] * MARGIN, document.sentences[1:], [len(types)] * MARGIN]), 0)

        options, upos = np.empty(len(types), np.int32), np.full(len(types) * wants_ud, -1, np.int32)
        confidence = np.empty(len(types), np.float32)
        for first, last in _blocks(document.sentences):
            block = slice(document.sentences[first], document.sentences[last])
            window = padded[block.start + first : block.stop + last + 2 * MARGIN]
            read, states = self._network.predict(self._types.first_layer.array, window, heads)
            tokens = window[MARGIN:-MARGIN].nonzero()[0]
            labels = read[0].label.take(tokens)
            if self._model.corrections:
                forms = Column(document.forms.values, document.forms.codes[block])
                labels = self._corrected(labels, forms, document.sentences[first : last + 1] - block.start)
            settled = self._settle(
                labels, types[block], document.flags[block], document.sentences[first:last] - block.start
            )
            options[block] = self._chooser.choose(types[block], labels, partial(self._morphology, states, tokens))
            confidence[block] = read[-1 if self._output == "ud" else 0].confidence.take(tokens)
            confidence[block][settled] = 1
            if len(read) > 1:
                upos[block] = np.where(settled, -1, read[1].label.take(tokens))
        document.analyses, document.confidence = self._analyses, confidence
        ud = self._universal(options, upos) if wants_ud else None
        document.analysis = ud if self._output == "ud" else self._rows_of(options)
        document.universal = ud.copy() if universal and ud is not None else None

    def _morphology(self, states: Array, places: Array, tokens: Array) -> Array:
        return self._network.morphology(states.take(places.take(tokens), 0))

    def _corrected(self, labels: Array, forms: Column, sentences: Array) -> Array:
        tags = Column.of(label.tag for label in self._labels)
        before = tags.codes.take(labels)
        after = corrections.apply(self._model.corrections, forms, sentences, Column(tags.values, before)).codes
        first_label = np.unique(tags.codes, return_index=True)[1]
        return np.where(after == before, labels, first_label.take(after))

    def _settle(self, labels: Array, types: Array, flags: Array, sentences: Array) -> Array:
        """Changes the labels that markup and patches decide, and gives those tokens."""
        known, settled = self._types, np.zeros(len(labels), bool)
        # The corpora lack many marks, such as quotes and dashes, so the network can take one for a word.
        signs = known.sign.array.take(types)
        strays = ((signs > 0) != self._is_punctuation.take(labels)).nonzero()[0]
        labels[strays] = self._sign_labels.take(signs.take(strays))
        breaks, foreign = signs > 0, self._categories.index("ETR")
        breaks[sentences] = True
        labels[latin_clauses(labels == foreign, breaks, types, known.folded)] = foreign
        if self._imposed:
            numbers, places = np.unique(types, return_inverse=True)
            tags = (self._imposed.get(known.folded[number]) for number in numbers.tolist())
            imposed = np.array([self._categories.index(tag) if tag else -1 for tag in tags])[places]
            settled = imposed >= 0
            labels[settled] = imposed[settled]
        if len(marked := ((flags & FOREIGN > 0) & (signs == 0)).nonzero()[0]):
            words = marked[[not known.forms[number].isdigit() for number in types.take(marked).tolist()]]
            labels[words], settled[words] = foreign, True
        return settled

    def _rows_of(self, options: Array) -> Array:
        self._rows.grow(len(self._chooser.type) - len(self._rows))[:] = 0
        rows = self._rows.array.take(options)
        if not rows.all():
            fresh = distinct(options[rows == 0], self._rows.array)
            for chosen, analyses in self._analysed(fresh, self._tags):
                self._rows.array[chosen] = np.arange(len(chosen)) + len(self._analyses.rows)
                self._analyses.rows += map(self._model.cased, analyses) if self._model.lemma_case else analyses
            rows = self._rows.array.take(options)
        return rows

    def _analysed(self, options: Array, naming: Naming) -> Iterator[tuple[Array, list[Analysis]]]:
        """The options that have a candidate with their analyses, then those that must be guessed."""
        known, chooser = self._types, self._chooser
        guessed = chooser.candidate.array.take(options) < 0
        for chosen in (options[~guessed], options[guessed]):
            if not len(chosen):
                continue
            types, labels = (
                chooser.type.array.take(chosen).tolist(),
                chooser.label.array.take(chosen).tolist(),
            )
            forms, folded = (
                list(map(known.forms.__getitem__, types)),
                list(map(known.folded.__getitem__, types)),
            )
            tags, found = (
                list(map(self._categories.__getitem__, labels)),
                chooser.candidate.array.take(chosen),
            )
            if found[0] < 0:
                entries, words = None, self._lemmatiser.guessed(forms, folded, tags)
            else:
                entries = known.entry.array.take(found)
                words = self._lemmatiser.from_entries(forms, folded, tags, entries, known.path.array.take(found))
            rows = zip(forms, words.lemmas, naming(labels, words.lemmas, entries), *words[1:], strict=True)
            # This is Analysis._make, without a Python call for each row.
            yield chosen, list(map(tuple.__new__, repeat(Analysis), rows))

    def _tags(self, labels: list[int], lemmas: list[str], entries: Array | None) -> list[str]:
        if self._model.tagset == self._output:
            return [self._labels[label].tag for label in labels]
        tags = self._cattex_tags(labels, lemmas, entries)
        if entries is not None:
            # In Presto, an adjective that has the form of a participle is a participle.
            adjectives = [place for place, tag in enumerate(tags) if tag == "ADJqua"]
            for place, participle in zip(adjectives, self._analyser.participles(entries[adjectives]), strict=True):
                tags[place] = participle or "ADJqua"
        return tagset.all_to_presto(tags, lemmas)

    def _cattex_tags(self, labels: list[int], lemmas: list[str], entries: Array | None) -> list[str]:
        return list(map(self._categories.__getitem__, labels))

    def _universal(self, options: Array, labels: Array) -> Array:
        """The row of each token's UD analysis. A label of -1 leaves the tag to the table."""
        pairs, places = np.unique(options.astype(np.int64) << 8 | labels + 1, return_inverse=True)
        if new := [pair for pair in pairs.tolist() if pair not in self._universal_rows]:
            analysed = self._analysed(np.unique(np.array(new) >> 8), self._cattex_tags)
            cattex = {
                option: row for chosen, rows in analysed for option, row in zip(chosen.tolist(), rows, strict=True)
            }
            for pair in new:
                option, label = pair >> 8, (pair & 255) - 1
                own = self._labels[self._chooser.label.array[option]].tag if self._model.tagset == "ud" else ""
                upos = self._model.universal[label] if label >= 0 else own
                row = as_universal(cattex[option], upos, own=bool(own))
                self._universal_rows[pair] = self._analyses.add(self._model.cased(row))
        return np.array(list(map(self._universal_rows.__getitem__, pairs.tolist())), np.int32)[places]


def as_universal(cattex: Analysis, upos: str = "", own: bool = False) -> Analysis:
    """Whether a token is a contraction, a sign or foreign is left to its CATTEX tag, so that the two tags agree.

    `own` says that `upos` is the only tag that the model gives.
    """
    form, lemma, pos, morph, norm, origin = cattex
    if own and upos in ("DET", "ADP+DET") and norm.lower() in ("du", "des"):
        # UD has a partitive article, which CATTEX counts as a contraction.
        article = "un" if norm.lower() == "des" else "du"
        lemma, pos = (article, "DETndf") if upos == "DET" else ("de_le", "PRE.DETdef")
    by_table = tagset.to_ud(pos, lemma)
    is_sign = not own and (pos.startswith("PON") or upos == "PUNCT")
    if not upos or pos == "ETR" or is_sign or ("+" in upos) != ("+" in by_table):
        upos = by_table
    if upos == "AUX" and lemma not in tagset.AUXILIARIES:
        upos = "VERB"
    return Analysis(form, lemma, upos, tagset.features(pos, morph, lemma, upos), norm, origin)


def _blocks(sentences: Array) -> list[tuple[int, int]]:
    """Runs of whole sentences, of about _BLOCK tokens."""
    cuts = [*dict.fromkeys([*sentences.searchsorted(range(0, sentences[-1], _BLOCK)).tolist(), len(sentences) - 1])]
    return list(pairwise(cuts))
