"""What the pages may choose from, and what they send: it is checked and completed before it is saved."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

from flask import abort, request
from pydantic import AfterValidator, BaseModel, Field, NonNegativeInt, ValidationError

from presto import glossary, tagset
from presto.document import Level
from presto.fields import FIELDS, Analysis
from presto.formats.token_table import ANALYSED, ASKED, SHOWN, as_meant
from presto.gold.checks import closest_tag
from presto.gold.corrections import Answer, Unapplied, as_saved
from presto.gold.division import Division
from presto.gold.letters import Span
from presto.gold.open_journal import Edit, OpenJournal, StaleEditError
from presto.gold.opinions import as_array
from presto.tagging.reading import as_elided
from presto.translation import LANGUAGE, gettext

if TYPE_CHECKING:
    from presto.pipeline import Pipeline

CONTEXT = 10
MOST_LISTED = 300
_UD_FEATURE = re.compile(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9,]*")

type Typed = dict[str, Annotated[str, Field(max_length=200), AfterValidator(as_saved)]]


class AnswerEdit(BaseModel):
    place: tuple[NonNegativeInt, NonNegativeInt]
    was: dict[str, str] | None
    now: Typed | None
    over: dict[str, str] | None = None  # the answer that `now` was typed over, if it has only some of the fields


class BoundaryEdit(BaseModel):
    place: NonNegativeInt
    was: Level | None
    now: Level | None


class Save(BaseModel):
    version: str
    edits: list[AnswerEdit | BoundaryEdit] = Field(max_length=2000)


def sent[Body: BaseModel](kind: type[Body]) -> Body:
    try:
        return kind.model_validate(request.get_json())
    except ValidationError as error:
        is_long = any(each["type"] == "string_too_long" for each in error.errors())
        abort(400, gettext("A value has more than 200 characters.") if is_long else None)


def named(gloss: tuple[str, str, str] | None) -> dict[str, str]:
    """From the English name, the French one and an example."""
    english, french, example = gloss or ("", "", "")
    own, other = (french, english) if LANGUAGE.get() == "fr" else (english, french)
    return {"name": own, "other": other, "example": example}


class Terms:
    """The tags and the analyses of one tagset."""

    def __init__(self, pipeline: Pipeline, name: str) -> None:
        self._name, self._pipeline, self.lexicon = name, pipeline, pipeline.alternatives(name)
        own = pipeline.tags if name == pipeline.tagset else []
        self.tags = glossary.in_order({*own, *tagset.TAGS.get(name, ())}, name)

    def described(self) -> dict[str, Any]:
        """Each tag with its names, the reader's first, and the morphologies that go with it."""

        morphs: dict[str, dict[str, None]] = {tag: {} for tag in self.tags}
        for category, morph in sorted(self._pipeline.analyser.lexicon.inflections):
            for tag in {*self.lexicon.tags(category, ""), *self.lexicon.tags(category, "être")} & morphs.keys():
                morphs[tag][self.lexicon.morph(category, morph, "", tag) or "_"] = None
        features = {
            self.lexicon.morph("", code, "", "").partition("|")[0]: named(each)
            for code, each in glossary.features().items()
        }
        tags = [
            {"value": tag, "morphs": list(morphs[tag]), **named(glossary.of_tag(tag, self._name))} for tag in self.tags
        ]
        return {"tags": tags, "features": features}

    def answer(self, row: Analysis) -> dict[str, str]:
        return {name: getattr(row, name) or FIELDS[name].blank for name in ANALYSED}

    def completed(self, form: str, over: Answer, typed: Answer) -> dict[str, str]:
        """What was not typed follows what was."""
        row = Analysis(form, *(over.get(name, "").removeprefix(FIELDS[name].blank) for name in ANALYSED))
        said = {name: value.removeprefix(FIELDS[name].blank) for name, value in typed.items() if value}
        result = self.lexicon.completed(row._replace(norm=row.norm or as_elided(form)), said)
        return {
            **over,
            **self.answer(result),
            **{name: value for name, value in typed.items() if value or name in ASKED},
        }

    def checked(self, form: str, edit: AnswerEdit, own_tag: str) -> Answer:
        """An editor's `own_tag` may be accepted as it stands."""
        assert edit.now is not None
        if not all(name in SHOWN and value.isprintable() for name, value in edit.now.items()):
            abort(400, gettext("A value has a character that cannot be printed."))
        now = {
            name: as_meant(name, value, self._name) or FIELDS[name].blank * (edit.over is not None)
            for name, value in edit.now.items()
        }
        if edit.over is not None:
            self._check_morph(now.get("morph", "_"), edit.over.get("morph"))
            now = self.completed(form, edit.over, now)
        if not all(map(now.get, ASKED)):
            abort(400, gettext("Give both a lemma and a tag."))
        if self.tags and (tag := now["pos"]) not in (*self.tags, own_tag) and not tagset.is_tag(tag, self._name):
            names = {"tag": tag, "suggestion": closest_tag(tag, self.tags)}
            abort(400, gettext("%(tag)s is not in the tagset. Did you mean %(suggestion)s?", **names))
        return {name: value for name, value in now.items() if value}

    def _check_morph(self, morph: str, former: str | None) -> None:
        for feature in morph.split("|") if morph not in ("_", former) else ():
            if feature not in tagset.MORPH_FEATURES and not (self._name == "ud" and _UD_FEATURE.fullmatch(feature)):
                abort(400, gettext("%(feature)s is not a feature such as NOMB.=s", feature=feature))


def save(
    opened: OpenJournal,
    vocabulary: Terms,
    division: Division,
    level: Callable[[BoundaryEdit], Level | None],
    own_tag: Callable[[Span], str] = lambda span: "",
) -> list[dict[str, Any]]:
    """The request's edits, which are on tokens of `division`. `level` gives what is to be saved of a boundary."""
    body, letters = sent(Save), opened.anchored.letters.text
    check_version(opened, body.version)
    edits, divides = [], any(isinstance(each, BoundaryEdit) for each in body.edits)
    is_stale = False
    for each in body.edits:
        if isinstance(each, BoundaryEdit):
            edits.append(Edit(each.place, each.was, level(each) if 0 < each.place < len(letters) else abort(400)))
        elif not each.place[0] < each.place[1] <= len(letters):
            abort(400)
        elif each.now is None:
            edits.append(Edit(each.place, each.was, None))
        else:
            is_stale |= not divides and division.tokens(as_array([each.place]))[0] < 0
            edits.append(
                Edit(each.place, each.was, vocabulary.checked(letters[slice(*each.place)], each, own_tag(each.place)))
            )
    return saved(opened.edit, edits, is_stale)


def check_version(opened: OpenJournal, version: str) -> None:
    if version != opened.anchored.version:
        abort(409, gettext("The text has changed on disk. The page now shows the new text."))


def saved(write: Callable[[list[Edit]], list[Edit]], edits: list[Edit], is_stale: bool = False) -> list[dict[str, Any]]:
    try:
        if is_stale:
            raise StaleEditError
        return [each._asdict() for each in write(edits)]
    except StaleEditError:
        abort(409, gettext("This token was changed in another tab. The page now shows that change."))


def in_context(division: Division, start: int, end: int) -> dict[str, Any]:
    """Some tokens."""
    left, right = division.words(start - CONTEXT, start), division.words(end, end + CONTEXT)
    return {
        "span": division.starts[[start, end]].tolist(),
        "left": left,
        "form": division.words(start, end),
        "right": right,
    }


def unapplied(found: list[Unapplied]) -> list[dict[str, Any]]:
    return [
        {"anchor": one.anchor[:2], "context": str(one.anchor), "answer": one.in_words(), "cause": cause}
        for _, one, cause in found[:MOST_LISTED]
    ]
