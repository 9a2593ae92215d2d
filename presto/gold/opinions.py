"""What each person says of a text, from a sheet or a journal alike, and the boundaries that their votes settle."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from presto.boundaries import levels_at
from presto.columns import Array, Column
from presto.document import Level
from presto.gold.anchors import AnchoredText
from presto.gold.checks import Problem
from presto.gold.corrections import Answer, Correction, Place, Placed, Unapplied
from presto.gold.division import Division, Levels
from presto.gold.letters import Span, tokens_of
from presto.gold.votes import Votes, settle

_EDGE = "edge"  # the vote of someone who has answered a token, and says nothing of sentences


def as_array(spans: Sequence[Span]) -> Array:
    return np.array(spans, np.int64).reshape(-1, 2)


def implied_levels(base: AnchoredText, spans: Array) -> dict[int, tuple[Level, Span]]:
    """The boundaries that make tokens of these spans, each with the span that calls for it."""
    starts, found = base.letters.starts, dict[int, tuple[Level, Span]]()
    for span in map(tuple, spans[tokens_of(spans, starts) < 0].tolist()):
        inside = starts[starts.searchsorted(span[0], "right") : starts.searchsorted(span[1])]
        found |= dict.fromkeys(inside.tolist(), ("nothing", span))
        found |= {edge: ("token", span) for edge in span if base.letters.token_at(edge)[1]}
    return found


@dataclass
class Opinion:
    path: Path
    spans: Array  # the tokens that this person has answered, in their order
    values: dict[str, Column]  # by field, for each of them
    levels: dict[int, Level]  # their boundaries, those that their tokens imply among them
    sees_sentences: bool = False  # whether to leave a sentence as it is counts as a vote, as in a sheet
    corrections: Mapping[Place, Correction] = field(default_factory=dict)  # for a journal, where each was said
    arcs: Mapping[Span, Answer] = field(default_factory=dict)

    @classmethod
    def of(cls, path: Path, placed: Placed, base: AnchoredText) -> Opinion:
        answers = [placed.values[span].values for span in sorted(placed.values)]
        implied = implied_levels(base, spans := as_array(sorted(placed.values)))
        values = {name: Column.of(each.get(name, "") for each in answers) for name in set[str]().union(*answers)}
        sources: dict[Place, Correction] = {place: placed.values[span] for place, (_, span) in implied.items()}
        sources.update([*placed.values.items(), *placed.boundaries.items()])
        levels = {place: level for place, (level, _) in implied.items()} | placed.levels()
        return cls(path, spans, values, levels, corrections=sources, arcs=placed.arcs)

    def votes(self, base: AnchoredText, places: Sequence[int], usual: Sequence[Level]) -> list[str]:
        """At these places, where the base has the `usual` levels.

        To answer a token is to vote for its edges, and to split one is to vote against splitting it elsewhere.
        """
        found, token_at = [], base.letters.token_at
        split = {at[0] for place, level in self.levels.items() if level != "nothing" and (at := token_at(place))[1]}
        rows = self.spans[:, 0].searchsorted(places, "right").tolist()
        for place, level, row in zip(places, usual, rows, strict=True):
            start, end = self.spans[row - 1] if row else (-1, -1)
            if place in self.levels:
                found.append(str(self.levels[place]))
            elif start < place < end or (level == "nothing" and token_at(place)[0] in split):
                found.append("nothing")
            else:
                found.append((level if self.sees_sentences else _EDGE) * (place in (start, end)))
        return found


@dataclass
class Poll:
    """Everyone's opinion of one text, or of one round's sample."""

    base: AnchoredText
    tagset: str
    annotators: list[str]
    opinions: list[Opinion]
    quorum: int
    whole: bool  # every token needs the fields that are asked, as in a sheet; otherwise only those that have a vote
    columns: dict[str, Column] = field(default_factory=dict)  # id, text and year, where known
    problems: list[Problem] = field(default_factory=list)
    redivided: list[tuple[Problem, Array]] = field(default_factory=list)  # rows split or joined, with their spans
    unapplied: list[Unapplied] = field(default_factory=list)


class Dispute(NamedTuple):
    """Tokens in a row whose division the votes leave open."""

    span: Span
    agreed: Levels  # inside it; at the disputed places, as the base has them
    votes: list[Levels]  # each annotator's, at the disputed places

    @property
    def places(self) -> list[int]:
        return sorted(set[int]().union(*self.votes))


class Boundaries(NamedTuple):
    levels: dict[int, Level]  # that are settled
    disputes: list[Dispute]  # those that the adjudicator has decided too
    open: dict[int, bool]  # the places that wait, each with whether tokens depend on it, or only sentences


def settle_boundaries(poll: Poll, decisions: Sequence[Opinion]) -> Boundaries:
    base, everyone = poll.base, [*poll.opinions, *decisions]
    places = sorted({place for each in everyone for place in each.levels if 0 < place < len(base.letters.text)})
    usual = levels_at(places, base.letters.starts, base.sentences)
    rows: list[list] = [list(row) for row in zip(*(each.votes(base, places, usual) for each in everyone), strict=True)]
    for row, level in zip(rows, usual, strict=True):
        row[:] = [level * ("nothing" in row) if vote == _EDGE else vote for vote in row]
    said = [row[: len(poll.opinions)] for row in rows]
    votes = Votes.of(len(places), [(np.arange(len(places)), Column.of(own)) for own in zip(*said, strict=True)])
    winners: list = Column(votes.values, settle(votes, poll.quorum)[0]).tolist() if places else []
    levels, disputed = {}, {}
    for place, level, winner, row in zip(places, usual, winners, said, strict=True):
        if winner:
            levels[place] = winner
        elif set(row) - {"", level}:
            disputed[place] = row
    disputes = _disputes(Division(base, levels), disputed)
    decided = {
        place: vote for place, row in zip(places, rows, strict=True) for vote in row[len(poll.opinions) :] if vote
    }
    left = ((place, level) for place, level in zip(places, usual, strict=True) if place in disputed.keys() - decided)
    return Boundaries(levels | decided, disputes, {at: "nothing" in (level, *disputed[at]) for at, level in left})


def _disputes(agreed: Division, disputed: Mapping[int, list[Level]]) -> list[Dispute]:
    """Each takes in the tokens on both sides of its places."""
    groups: list[tuple[Span, list[int]]] = []
    for place in disputed:
        start, end = agreed.span(agreed.token_at(place - 1))[0], agreed.span(agreed.token_at(place))[1]
        (start, _), places = groups.pop() if groups and groups[-1][0][1] > start else ((start, end), [])
        groups.append(((start, end), [*places, place]))
    found = []
    for span, places in groups:
        rows = zip(*map(disputed.__getitem__, places), strict=True)
        votes: list[Levels] = [{at: vote for at, vote in zip(places, row, strict=True) if vote} for row in rows]
        found.append(Dispute(span, {place: agreed.level_at(place) for place in places} | agreed.levels_in(span), votes))
    return found
