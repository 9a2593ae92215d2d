"""Messages in the language of the page that asks. The command and the Python API speak English.

The catalogues are in `locale/`; docs/architecture.md tells how to update them.
"""

from contextvars import ContextVar
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gettext import NullTranslations

    from babel.messages import Catalog

LANGUAGES = {"en": "English", "fr": "Français"}
LANGUAGE = ContextVar("language", default="en")


@cache
def catalogue(language: str) -> Catalog:
    from babel.messages.pofile import read_po

    with (Path(__file__).parent / "locale" / f"{language}.po").open("rb") as stream:
        return read_po(stream)


@cache
def _compiled(language: str) -> NullTranslations:
    from gettext import GNUTranslations

    from babel.messages.mofile import write_mo

    write_mo(stream := BytesIO(), catalogue(language))
    return GNUTranslations(BytesIO(stream.getvalue()))


def gettext(message: str, /, **values: object) -> str:
    """With each `%(name)s` filled from `values`."""
    text = message if (language := LANGUAGE.get()) == "en" else _compiled(language).gettext(message)
    return text % values if values else text
