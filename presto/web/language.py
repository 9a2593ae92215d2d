"""Has each request answered in its reader's language: in templates, in scripts and in errors."""

from functools import cache
from typing import Any
from urllib.parse import urlencode

from babel.numbers import format_decimal
from flask import Flask, Response, request

from presto.translation import LANGUAGE, LANGUAGES, catalogue, gettext

YEAR = 365 * 24 * 3600


def _choose() -> None:
    asked = (
        request.args.get("lang"),
        request.cookies.get("presto_language"),
        request.accept_languages.best_match(LANGUAGES),
    )
    LANGUAGE.set(next((each for each in asked if each in LANGUAGES), None) or "en")


def _forget(_: BaseException | None) -> None:
    LANGUAGE.set("en")


def _remember(response: Response) -> Response:
    if request.args.get("lang") in LANGUAGES and response.mimetype == "text/html":
        response.set_cookie("presto_language", request.args["lang"], max_age=YEAR, samesite="Strict")
    return response


@cache
def _for_scripts(language: str) -> dict[Any, Any]:
    messages = () if language == "en" else catalogue(language)
    return {each.id: each.string for each in messages if any(path.endswith(".js") for path, _ in each.locations)}


def field_label(name: str) -> str:
    """A field that has no label yet goes by its name in the registry."""
    labels = {
        "form": gettext("Form"),
        "lemma": gettext("Lemma"),
        "pos": gettext("Tag"),
        "morph": gettext("Morphology"),
        "norm": gettext("Modern form"),
        "relation": gettext("Relation"),
    }
    return labels.get(name, name)


def _template_names() -> dict[str, Any]:
    asked = {name: values for name, values in request.args.lists() if name != "token"}
    links = [(code, name, "?" + urlencode(asked | {"lang": [code]}, doseq=True)) for code, name in LANGUAGES.items()]
    return {
        "field_label": field_label,
        "language": LANGUAGE.get(),
        "translations": _for_scripts(LANGUAGE.get()),
        "other_languages": [each for each in links if each[0] != LANGUAGE.get()],
    }


def install(app: Flask) -> None:
    app.before_request(_choose)
    app.after_request(_remember)
    app.teardown_request(_forget)
    app.context_processor(_template_names)
    app.jinja_env.filters["counted"] = lambda count: format_decimal(int(count), locale=LANGUAGE.get())
    app.jinja_env.add_extension("jinja2.ext.i18n")
    app.jinja_env.add_extension("jinja2.ext.do")
    app.jinja_env.install_gettext_callables(gettext, None, newstyle=True)  # type: ignore[attr-defined]
