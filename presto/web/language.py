"""The pages' words in French and English, from `labels/*.tsv` (key, en, fr)."""

from functools import cache
from pathlib import Path

from flask import Response, request

from presto import resources

LANGUAGES = {"en": "English", "fr": "Français"}
YEAR = 365 * 24 * 3600


@cache
def labels(language: str) -> dict[str, str]:
    paths = sorted((Path(__file__).parent / "labels").glob("*.tsv"))
    return {row["key"]: row[language] for path in paths for row in resources.table(path)}


def current_language() -> str:
    for asked in (request.args.get("lang"), request.cookies.get("presto_language")):
        if asked in LANGUAGES:
            return asked
    return request.accept_languages.best_match(LANGUAGES) or "en"


def label(key: str, **values: object) -> str:
    """The label in the reader's language, with each `{name}` filled from `values`."""
    text = labels(current_language())[key]
    return text.format(**values) if values else text


def field_label(name: str) -> str:
    """A field that has no label yet goes by its name in the registry."""
    return labels(current_language()).get(f"field.{name}", name)


def remember_language(response: Response) -> Response:
    if request.args.get("lang") in LANGUAGES:
        response.set_cookie("presto_language", request.args["lang"], max_age=YEAR, samesite="Strict")
    return response
