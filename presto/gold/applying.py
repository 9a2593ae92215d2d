"""Puts people's corrections on a text. They live outside it, so that no rerun can lose them."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from presto import boundaries, tagset
from presto.analyses import Given
from presto.columns import Array
from presto.document import Document
from presto.fields import FIELDS, Kind
from presto.gold.corrections import Correction, Journal, Unapplied
from presto.gold.merge import Merge, merge_journals
from presto.gold.votes import Lemmas
from presto.tagging.given import overrule

_WAITS = "it waits for the adjudicator"
_GONE = -1


class Corrected(NamedTuple):
    document: Document
    unapplied: list[Unapplied]


def corrected(
    document: Document,
    work: Iterable[Sequence[Journal]],
    tags: str,
    lemmas: Lemmas,
    read_again: Callable[[boundaries.Boundaries], Document],
) -> Corrected:
    """The document with what people have settled, ready to be tagged in the tagset `tags`, unless it still is.

    Each lot of journals in `work` is merged by itself, and a later lot stands over an earlier one. Boundaries come
    before tagging, so a text that has some is read again.
    """
    merges = [
        (journals[-1].path.parent, merge_journals(document, tags, journals, lemmas)) for journals in work if journals
    ]
    unapplied = [each for _, merge in merges for each in merge.unapplied]
    unapplied += [Unapplied(at, each, _WAITS) for at, merge in merges for each in merge.disputed_boundaries.values()]
    result, moved = document, np.arange(len(document))
    if any(merge.boundaries for _, merge in merges):
        result, refused = _divided(document, merges, read_again)
        moved, unapplied = _new_numbers(document, result), unapplied + refused
    for folder, merge in merges:
        given, left_out = _given(document, merge, moved, folder)
        unapplied += left_out
        result.give(given)
        if result.analysis is not None:
            overrule(result, {token: [said] for token, said in given.items()})
    return Corrected(result, unapplied)


def _divided(
    document: Document, merges: list[tuple[Path, Merge]], read_again: Callable[[boundaries.Boundaries], Document]
) -> Corrected:
    starts = boundaries.places(document.forms)
    changes = {
        int(starts[token]) + offset: (each.boundary.level, Unapplied(folder, each, "the markup does not allow it"))
        for folder, merge in merges
        for (token, offset), each in merge.boundaries.items()
        if each.boundary and each.boundary.level
    }
    divided = read_again({place: level for place, (level, _) in changes.items()})
    now = boundaries.places(divided.forms)
    if now[-1] != starts[-1]:  # it was tagged with other settings for what is read
        return Corrected(document, [refusal for _, refusal in changes.values()])
    made = {place: boundaries.level_at(place, now, divided.sentences) for place in changes}
    return Corrected(divided, [refusal for place, (level, refusal) in changes.items() if made[place] != level])


def _new_numbers(before: Document, after: Document) -> Array:
    """Of each token; _GONE for one that was split or joined."""
    then, now = boundaries.places(before.forms), boundaries.places(after.forms)
    numbers = now.searchsorted(then)
    is_whole = (now[numbers] == then)[:-1] & (now.take(numbers[:-1] + 1, mode="clip") == then[1:])
    return np.where(is_whole, numbers[:-1], _GONE)


def _given(document: Document, merge: Merge, moved: Array, folder: Path) -> tuple[dict[int, Given], list[Unapplied]]:
    given, left_out = {}, []
    settled, unsettled = {name: merge.column(name) for name in merge.votes}, merge.unsettled()
    for token in merge.asked().nonzero()[0].tolist():
        values = {name: column[token] for name, column in settled.items()}
        if unsettled[token]:
            cause = _WAITS
        elif values["pos"] and not _is_allowed(values["pos"], merge.tagset, document, token):
            cause = f"it is not a {merge.tagset} tag"
        elif moved[token] == _GONE:
            cause = "its token has been split or joined"
        else:
            stated = {name: _stated(name, value, token, moved) for name, value in values.items() if value}
            given[int(moved[token])] = Given("corrected", stated)
            continue
        left_out.append(Unapplied(folder, Correction(merge.anchored.quote(token), values), cause))
    return given, left_out


def _is_allowed(tag: str, tags: str, document: Document, token: int) -> bool:
    """An editor's own tag may be accepted as it stands."""
    own = [said.values.get("pos") for said in document.given.get(token, ())]
    own += [] if document.analysis is None else [document[token].pos]
    return tag in tagset.TAGS.get(tags, tag.split()) or tag in own


def _stated(name: str, value: str, token: int, moved: Array) -> str:
    """As `Given` has it: empty for a blank, and a link's distance among the tokens as they now are."""
    if FIELDS[name].kind is not Kind.LINK:
        return "" if value == FIELDS[name].blank else value
    target = token + int(value)
    return str(moved[target] - moved[token]) if 0 <= target < len(moved) and moved[target] != _GONE else ""
