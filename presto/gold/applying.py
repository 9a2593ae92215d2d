"""Puts people's corrections on a text. They live outside it, so that no rerun can lose them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from presto import tagset
from presto.analyses import Given
from presto.columns import Array
from presto.document import Document
from presto.fields import FIELDS, Kind
from presto.formats.token_table import ASKED
from presto.gold import dividing
from presto.gold.anchors import AnchoredText, spelt
from presto.gold.corrections import WAITS, Answer, Journal, Unapplied, corrections_at
from presto.gold.letters import Letters, tokens_of
from presto.gold.links import Linker
from presto.gold.merge import Merge
from presto.gold.polling import poll_journals
from presto.gold.votes import Lemmas
from presto.pipeline import Pipeline
from presto.tagging.given import overrule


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
    if not (lots := [each for each in work if each]):
        return Corrected(document, [])
    undivided = dividing.undivided(document, pipeline)
    base, tags = AnchoredText.of(undivided), document.tagset or pipeline.tagset
    polls = (poll_journals(undivided, tags, journals, base=base) for journals in lots)
    merges = [Merge(poll, lemmas, decisions) for poll, decisions in polls]
    levels = {place: level for merge in merges for place, level in merge.boundaries.levels.items()}
    result, refused = dividing.divided(document, base, levels, pipeline, force)
    starts, unapplied = (base.letters if result is undivided else Letters(spelt(result.forms))).starts, []
    for number, (merge, journals) in enumerate(zip(merges, lots, strict=True)):
        unapplied += merge.unapplied
        for place, cause in (dict.fromkeys(merge.boundaries.open, WAITS) | refused).items():
            speakers = (each for each in [*merge.poll.opinions, *merge.decisions] if place in each.corrections)
            unapplied += [Unapplied(each.path, each.corrections[place], cause) for each in speakers]
        # A token that is gone through these places is accounted for.
        known = {*refused, *(place for later in merges[number + 1 :] for place in later.boundaries.levels)}
        given, left_out = _given(result, starts, merge, journals[-1].path.parent, known)
        unapplied += left_out
        result.give(given)
        if result.analysis is not None:
            overrule(result, {token: [said] for token, said in given.items()}, pipeline.alternatives)
    if result.analysis is not None and pipeline.would_parse(result):
        pipeline.giving(result.tagset).parse(result, keep=True)
    return Corrected(result, unapplied)


def _given(
    document: Document, starts: Array, merge: Merge, folder: Path, known: set[int]
) -> tuple[dict[int, Given], list[Unapplied]]:
    """The fields that are asked stand or wait together. Any other waits by itself."""
    given, left_out, base = {}, [], merge.poll.base
    settled = {name: merge.column(name) for name in merge.votes}
    waiting, is_open = merge.unsettled(ASKED), {name: merge.unsettled([name]) for name in merge.votes}
    asked = np.flatnonzero(merge.asked() & ~merge.held)
    spans = merge.division.starts.take(asked[:, None] + [0, 1])

    def leave_out(token: int, values: Answer, cause: str = "") -> None:
        (each,) = corrections_at(base, [(merge.division.span(token), values)], merge.tagset)
        left_out.append(Unapplied(folder, each, cause) if cause else Unapplied.divided(folder, each))

    def value(name: str, said: str, token: int, now: int) -> str:
        """A link was counted among the base's tokens."""
        if FIELDS[name].kind is not Kind.LINK:
            return "" if said == FIELDS[name].blank else said
        head = Linker(base.letters, starts).head(merge.division.span(token), said)
        return "" if head is None else str(head - now)

    for token, now, (start, end) in zip(asked.tolist(), tokens_of(spans, starts).tolist(), spans.tolist(), strict=True):
        values = {name: column[token] for name, column in settled.items() if name in ASKED or column[token]}
        if waiting[token]:
            leave_out(token, values, WAITS)
        elif now < 0:
            if known.isdisjoint(range(start, end + 1)):
                leave_out(token, values)
        elif values["pos"] and not _is_allowed(values["pos"], merge.tagset, document, now):
            leave_out(token, values, f"it is not a {merge.tagset} tag")
        else:
            if stated := {name: value(name, said, token, now) for name, said in values.items() if said}:
                given[now] = Given("corrected", stated)
            # With no value, a field shows its name.
            if disputed := {name: name for name in settled if is_open[name][token]}:
                leave_out(token, disputed, WAITS)
    return given, left_out


def _is_allowed(tag: str, tags: str, document: Document, token: int) -> bool:
    """An editor's own tag may be accepted as it stands."""
    own = [said.values.get("pos") for said in document.given.get(token, ())]
    own += [] if document.analysis is None else [document[token].pos]
    return (tagset.is_tag(tag, tags) if tags in tagset.TAGS else tag in tag.split()) or tag in own
