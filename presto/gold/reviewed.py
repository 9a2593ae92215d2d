"""From journals that someone names, to their text as it is named now."""

import os
from collections.abc import Callable
from pathlib import Path

from presto import notices
from presto.document import Document
from presto.errors import PrestoError
from presto.gold import ids
from presto.gold.anchors import AnchoredText
from presto.gold.corrections import Journal
from presto.gold.following import Finder, Lot
from presto.gold.reviews import FOLDER, Reviews


def _filing(journals: list[Journal]) -> tuple[Reviews, str] | None:
    """Their annotations, and the name that they are filed under, if they are all that one text's folder holds."""
    folder = journals[0].path.resolve().parent
    if top := next((parent for parent in folder.parents if parent.name == FOLDER), None):
        reviews, name = Reviews(top.parent), folder.relative_to(top).as_posix()
        if {each.path.resolve() for each in journals} == {path.resolve() for path in reviews.filed(name)}:
            return reviews, name
    return None


def _texts_in(folder: Path) -> dict[str, Path]:
    with notices.sent_to(bool):  # nobody asked for this folder to be read
        return ids.named_now([folder])


def with_text(
    journals: list[Journal], read: Callable[[Path], Document], reference: Path | None
) -> tuple[Document, list[Journal]]:
    """The text, and the journals; for a text's whole folder, also those from under its other names."""
    named = reference or next((Path(os.path.normpath(each.text)) for each in journals if each.text), None)
    if named and not reference and (filing := _filing(journals)):
        reviews, name = filing
        finder = Finder(_texts_in(named.parents[name.count("/")]), read)
        anchors = [one.anchor for each in journals for one in each.corrections]
        for owner in finder.owners([Lot.of(name, anchors)])[0][:1] if anchors else ():
            doc = read(finder.texts[owner])
            return doc, reviews.of_text(owner, AnchoredText.of(doc), finder).journals(owner)
    if named is None or not named.exists():
        raise PrestoError(f"{named or 'the text of these journals'} is not found; name it with --reference")
    return read(named), journals
