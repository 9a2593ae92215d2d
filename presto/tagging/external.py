"""TreeTagger's tags and lemmas, completed with the lexicon's morphology and modern spelling."""

from collections.abc import Sequence

import numpy as np

from presto import tagset
from presto.document import FOREIGN, Analyses, Analysis, Column, Document
from presto.lexicon.lookup import Analyser, Reading
from presto.tagging import corrections
from presto.tagging.embedded import as_universal
from presto.tagging.lemmas import Lemmatiser, recased
from presto.tagging.model import Model
from presto.tagging.treetagger import TreeTagger
from presto.tokenizer import is_word


class External:
    def __init__(self, model: Model, analyser: Analyser, output: str) -> None:
        assert model.treetagger
        self._model, self._analyser, self._output = model, analyser, output
        self._program, self._lemmatiser = TreeTagger(model.treetagger), Lemmatiser(model, analyser)

    def prepare(self, forms: Sequence[str]) -> None:
        """TreeTagger keeps nothing between documents."""

    def tag(self, document: Document, universal: bool) -> None:
        answers = self._program.analyse(document)
        tags = Column.of(tag for tag, _ in answers)
        corrected = corrections.apply(self._model.corrections, document.forms, document.sentences, tags).tolist()
        foreign = tagset.convert("ETR", "", self._model.tagset)
        words = np.array(list(map(is_word, document.forms.values)), bool)[document.forms.codes]
        marked = (words & (document.flags & FOREIGN > 0)).tolist()
        index: dict[tuple[int, str, str | None], int] = {}
        keys = (
            (code, foreign, None) if is_foreign else (code, tag, lemma if tag == answered else None)
            for code, (answered, lemma), tag, is_foreign in zip(
                document.forms.codes.tolist(), answers, corrected, marked, strict=True
            )
        )
        analysis = np.array([index.setdefault(key, len(index)) for key in keys], np.int32)
        readings = self._analyser.readings(document.forms.values)
        cattex = [self._cattex(document.forms.values[code], tag, lemma, readings[code]) for code, tag, lemma in index]

        own = [tag for _, tag, _ in index]
        if self._output != self._model.tagset:
            own = [tagset.convert(row.pos, row.lemma, self._output) for row in cattex]
        rows = [row._replace(pos=tag) for row, tag in zip(cattex, own, strict=True)]
        in_ud = self._model.tagset == "ud"
        ud = [as_universal(row, tag if in_ud else "", in_ud) for row, tag in zip(cattex, own, strict=True)]
        document.analyses = Analyses(map(self._model.cased, rows + ud))
        document.confidence = None
        document.analysis = analysis + len(rows) * (self._output == "ud")
        document.universal = analysis + len(rows) if universal else None

    def _cattex(self, form: str, tag: str, lemma: str | None, readings: list[Reading]) -> Analysis:
        model = self._model
        categories = [label.category for label in model.labels if label.tag == tag]
        categories = categories or [pos for pos in tagset.CATTEX if tagset.convert(pos, "", model.tagset) == tag]
        fitting = [each for each in readings if lemma in (None, each.lemma) and categories != ["ETR"]]
        if fitting := [each for each in fitting if each.pos in categories] or (
            fitting if lemma or not categories else []
        ):
            best = fitting[0]
            pos = best.pos if best.pos in categories or not categories else categories[0]
            return Analysis(
                form, best.lemma, pos, best.morph * (pos == best.pos), recased(best.modern, form), best.origin
            )
        pos = categories[0] if categories else "NOMcom" if is_word(form) else "PONfbl"
        (guessed,), (morph,), (norm,), (origin,) = self._lemmatiser.guessed([form], self._analyser.fold([form]), [pos])
        guess = Analysis(form, guessed, pos, morph, norm, origin)
        return guess._replace(lemma=lemma, origin="corpus") if lemma else guess
