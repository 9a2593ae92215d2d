"""Makes the rest of an analysis agree with the part that a person has given."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from presto import tagset
from presto.fields import Analysis
from presto.lexicon.lookup import Analyser
from presto.resources import listed
from presto.tagging.lemmas import Lemmatiser, recased
from presto.tagging.model import Model

_MOST_FORMS = 50_000  # that are remembered
_INFLECTED_ALIKE = {*listed("inflected_alike"), "VERppe"}
_USUAL = {"MODE=ind", "PERS.=3"}  # where nothing tells which of a verb's readings is meant
_KEPT = 3  # what it is worth to leave the lemma or the tag as it is, against a shared feature or a unit of cost
_NEAR = 0.34


class _Option(NamedTuple):
    row: Analysis
    category: str
    features: frozenset[str]  # in CATTEX
    cost: float


def _as_read(row: Analysis) -> str:
    """The l of lhomme is l'."""
    return row.norm if row.norm.endswith("'") and row.form[-1].isalpha() else " ".join(row.form.split())


class Alternatives:
    """What else the lexicon can make of a token, in the tagset `target`."""

    def __init__(self, model: Model, analyser: Analyser, target: str) -> None:
        self._model, self._analyser, self.target = model, analyser, target
        self._lemmatiser, self._known = Lemmatiser(model, analyser), dict[str, list[_Option]]()
        self._others: dict[Analysis, list[Analysis]] = {}

    def tags(self, category: str, lemma: str) -> list[str]:
        """Those that a CATTEX tag can have."""
        if self.target not in tagset.TAGS:
            return [label.tag for label in self._model.labels if label.category == category]
        tag = tagset.convert(category, lemma, self.target)
        return [tag, "VERB"] if tag == "AUX" else [tag]

    def morph(self, category: str, morph: str, lemma: str, tag: str) -> str:
        return tagset.features(category, morph, lemma, tag) if self.target == "ud" else morph

    def prepare(self, rows: Iterable[Analysis]) -> None:
        """Forms are cheaper by the thousand."""
        if len(self._known) > _MOST_FORMS:
            self._known.clear()
            self._others.clear()
        if not (forms := list(set(map(_as_read, rows)).difference(self._known))):
            return
        for form, key, readings in zip(forms, self._analyser.fold(forms), self._analyser.readings(forms), strict=True):
            options = self._known[form] = []
            for modern, listed_lemma, category, morph, origin, cost, _ in readings:
                lemma = (origin != "patch" and self._lemmatiser.attested(key, category, listed_lemma)) or listed_lemma
                norm = recased(self._model.norms.get((key, category, modern), modern), form)
                for tag in self.tags(category, lemma):
                    row = Analysis(form, lemma, tag, self.morph(category, morph, lemma, tag), norm)
                    options.append(_Option(self._model.cased(row), category, frozenset(morph.split("|")), cost))

    def _options(self, row: Analysis) -> list[_Option]:
        if _as_read(row) not in self._known:
            self.prepare([row])
        return self._known[_as_read(row)]

    def of(self, row: Analysis) -> list[Analysis]:
        """One for each lemma and tag, the likeliest first."""
        if row not in self._others:
            pairs = dict.fromkeys(each.row[1:3] for each in self._options(row))
            self._others[row] = [self.completed(row, {"lemma": lemma, "pos": tag}) for lemma, tag in pairs]
        return self._others[row]

    def morphs(self, row: Analysis) -> list[str]:
        return list(dict.fromkeys(each.row.morph for each in self._options(row)))

    def completed(self, row: Analysis, said: Mapping[str, str]) -> Analysis:
        """The tagger's `row` with the lemma, tag and morphology that are `said`. What is not said follows them."""
        stated = {name: said[name] for name in ("lemma", "pos", "morph") if name in said}
        if (result := row._replace(**stated)) == row:
            return row
        options = self._options(row)
        of_lemma = [each for each in options if each.row.lemma.lower() == result.lemma.lower()]
        of_tag = [each for each in options if each.row.pos == result.pos]
        both = [each for each in of_lemma if each.row.pos == result.pos]
        # A new lemma alone may bring its tag, and a new tag alone its lemma.
        fitting = both or (of_lemma if "pos" not in said else of_tag if "lemma" not in said else [])
        if fitting and (both or result[1:3] != row[1:3]):
            return _closest(fitting, result).row._replace(form=row.form, origin=row.origin)._replace(**stated)
        if result.pos != row.pos:
            return self._converted(row, result, of_lemma, of_tag)._replace(**stated)
        return self._named(result)

    def _converted(self, row: Analysis, result: Analysis, of_lemma: list[_Option], of_tag: list[_Option]) -> Analysis:
        """For a word in a use that the lexicon lacks, such as an adjective as a noun."""
        if of_tag and not of_lemma:  # the lemma is another convention's
            return _closest(of_tag, result).row._replace(form=row.form, origin=row.origin)
        if not of_lemma:
            return self._named(result._replace(morph=""))
        best, categories = _closest(of_lemma, result), tagset.equivalents(result.pos, "", self.target, "cattex")
        is_alike = best.category in _INFLECTED_ALIKE and _INFLECTED_ALIKE.intersection(categories[:1])
        return result._replace(morph=best.row.morph if is_alike else "", norm=best.row.norm)

    def _named(self, row: Analysis) -> Analysis:
        """A name is spelt today as its lemma is."""
        is_near = Levenshtein.normalized_distance(row.lemma.lower(), row.norm.lower()) <= _NEAR
        is_name = row.pos in self.tags("NOMpro", "")
        return row._replace(norm=recased(row.lemma.lower(), row.form)) if is_name and is_near else row


def _closest(options: list[_Option], row: Analysis) -> _Option:
    features = set(tagset.from_features(row.morph).split("|"))

    def merit(option: _Option) -> float:
        kept = (option.row.lemma == row.lemma) + (option.row.pos == row.pos) + (option.row.morph == row.morph != "")
        return _KEPT * kept + len(option.features & features) + len(option.features & _USUAL) / 3 - option.cost

    return max(options, key=merit)
