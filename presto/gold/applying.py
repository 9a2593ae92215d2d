"""Puts people's corrections on a text. They live outside it, so that no rerun can lose them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from presto import tagset
from presto.analyses import Given
from presto.document import Document
from presto.fields import FIELDS
from presto.formats.token_table import ASKED
from presto.gold.corrections import WAITS, Answer, Correction, Journal, Unapplied
from presto.gold.dividing import divided
from presto.gold.merge import Merge, merge_journals
from presto.gold.votes import Lemmas
from presto.pipeline import Pipeline
from presto.tagging.given import overrule

_GONE = "its token has been split or joined"


class Corrected(NamedTuple):
    document: Document
    unapplied: list[Unapplied]


def corrected(
    document: Document, work: Iterable[Sequence[Journal]], pipeline: Pipeline, lemmas: Lemmas, force: bool
) -> Corrected:
    """The document with what people have settled, ready for the pipeline to tag, unless it is tagged already.

    Each lot of journals in `work` is merged by itself, and a later lot stands over an earlier one. Boundaries come
    before tagging, so a text that has some is read again, with `force`.
    """
    result, lots, unapplied, gone = divided(document, [list(each) for each in work if each], pipeline, force)
    for journals in lots:
        merge = merge_journals(result, result.tagset or pipeline.tagset, journals, lemmas)
        given, left_out = _given(result, merge, journals[-1].path.parent)
        unapplied += [
            each._replace(cause=_GONE) if each.correction.anchor in gone else each for each in merge.unapplied
        ]
        unapplied += left_out
        result.give(given)
        if result.analysis is not None:
            overrule(result, {token: [said] for token, said in given.items()})
    return Corrected(result, unapplied)


def _given(document: Document, merge: Merge, folder: Path) -> tuple[dict[int, Given], list[Unapplied]]:
    """The fields that are asked stand or wait together. Any other waits by itself."""
    given, left_out = {}, []
    settled = {name: merge.column(name) for name in merge.votes}
    waiting, is_open = merge.unsettled(ASKED), {name: merge.unsettled([name]) for name in merge.votes}

    def leave_out(token: int, values: Answer, cause: str) -> None:
        left_out.append(Unapplied(folder, Correction(merge.anchored.quote(token), values), cause))

    for token in merge.asked().nonzero()[0].tolist():
        values = {name: column[token] for name, column in settled.items() if name in ASKED or column[token]}
        if waiting[token]:
            leave_out(token, values, WAITS)
            continue
        if values["pos"] and not _is_allowed(values["pos"], merge.tagset, document, token):
            leave_out(token, values, f"it is not a {merge.tagset} tag")
            continue
        if stated := {name: "" if value == FIELDS[name].blank else value for name, value in values.items() if value}:
            given[token] = Given("corrected", stated)
        # With no value, a field shows its name.
        if disputed := {name: name for name in settled if is_open[name][token]}:
            leave_out(token, disputed, WAITS)
    return given, left_out


def _is_allowed(tag: str, tags: str, document: Document, token: int) -> bool:
    """An editor's own tag may be accepted as it stands."""
    own = [said.values.get("pos") for said in document.given.get(token, ())]
    own += [] if document.analysis is None else [document[token].pos]
    return (tagset.is_tag(tag, tags) if tags in tagset.TAGS else tag in tag.split()) or tag in own
