"""Merges the annotators' opinions, and applies the adjudicator's decisions: first to boundaries, then to tokens."""

from collections.abc import Iterable, Sequence

import numpy as np

from presto.columns import Array, Column
from presto.fields import FIELDS, TREE
from presto.formats.token_table import ASKED, FOLLOWING
from presto.gold.corrections import Journal, Unapplied
from presto.gold.division import Division
from presto.gold.links import Linker
from presto.gold.opinions import Dispute, Opinion, Poll, settle_boundaries
from presto.gold.votes import DECIDED, OPEN, Lemmas, Votes, agreeing, invented, respell, settle


class Merge:
    """A later journal of `decisions` stands over an earlier one."""

    def __init__(self, poll: Poll, lemmas: Lemmas | None = None, decisions: Iterable[Journal] = ()) -> None:
        self.poll, self.annotators, self.tagset = poll, poll.annotators, poll.tagset
        self.unapplied, self.decisions = list(poll.unapplied), list[Opinion]()
        for journal in decisions:
            placed = journal.place(poll.base, poll.tagset)
            self.unapplied += placed.unapplied
            self.decisions.append(Opinion.of(journal.path, placed, poll.base))
        self.boundaries = settle_boundaries(poll, self.decisions)
        self.division = Division(poll.base, self.boundaries.levels)
        self.forms, self.sentences = self.division.forms, self.division.sentences
        self.linker = Linker(poll.base.letters, self.division.starts)
        origins, _ = self.division.origins()
        self.columns = {name: column.take(origins) for name, column in poll.columns.items()}
        # The tokens that wait for a boundary, and those of them that might be no tokens at all.
        self.disputed, self.held = self._at_open_places()
        self.problems = [*poll.problems, *(each for each, spans in poll.redivided if self._are_overruled(spans).any())]

        # By field: those that are asked, and any other that someone has answered.
        self.votes, self.settled = dict[str, Votes](), dict[str, Array]()
        self.how, self._wanted = dict[str, Array](), dict[str, Array]()
        self._count(lemmas)
        for each in [*poll.opinions, *self.decisions]:
            lost = map(tuple, each.spans[self._are_overruled(each.spans)].tolist() if each.corrections else ())
            self.unapplied += [Unapplied.divided(each.path, each.corrections[span]) for span in lost]

    def __len__(self) -> int:
        return len(self.forms)

    def _at_open_places(self) -> tuple[Array, Array]:
        disputed, held = np.zeros((2, len(self)), bool)
        for place, of_tokens in self.boundaries.open.items():
            disputed[self.division.token_at(place)] = True
            held[[self.division.token_at(place - 1), self.division.token_at(place)]] |= of_tokens
        return disputed | held, held

    def _are_overruled(self, spans: Array) -> Array:
        """For each of someone's tokens, whether the text has been divided otherwise for good."""
        firsts = self.division.starts.searchsorted(spans[:, 0], "right") - 1
        return (self.division.tokens(spans) < 0) & ~self.held.take(firsts)

    def _answers(self, opinion: Opinion, name: str) -> tuple[Array, Column]:
        if name in TREE:
            arcs = sorted(self.linker.arcs(opinion.arcs).items())
            heads = {at: self.linker.written(at, arc.head) for at, arc in arcs if arc.head is not None}
            cells = heads if name == "head" else {at: arc.relation for at, arc in arcs if arc.relation}
            return np.array(list(cells), int), Column.of(cells.values())
        tokens = self.division.tokens(opinion.spans)
        column = opinion.values.get(name) or Column.blank(len(tokens))
        rows = np.flatnonzero((tokens >= 0) & column.where(bool))
        return tokens[rows], column.take(rows)

    def _count(self, lemmas: Lemmas | None) -> None:
        poll, quorum = self.poll, np.full(len(self), self.poll.quorum)
        for start, end in (each.span for each in self.boundaries.disputes):
            # Only those who had the division that was chosen can have answered its tokens.
            quorum[self.division.token_at(start) : self.division.token_at(end - 1) + 1] = 1
        answered = {
            name for each in [*poll.opinions, *self.decisions] for name in (*each.values, *(TREE if each.arcs else ()))
        }
        for name in (name for name in FIELDS if name in ASKED or name in answered):
            votes = self.votes[name] = Votes.of(len(self), [self._answers(each, name) for each in poll.opinions])
            self._wanted[name] = votes.codes.any(axis=1) | (poll.whole and name in ASKED)
            self.settled[name], self.how[name] = settle(votes, quorum)
        if lemmas:
            respell(self.votes["lemma"], self.forms, self.settled["lemma"], self.how["lemma"], lemmas)
        nobody_s = invented(self.votes, self.settled)
        for name in ("lemma", "pos"):
            self.settled[name][nobody_s], self.how[name][nobody_s] = 0, OPEN
        for name, votes in self.votes.items():
            if name in FOLLOWING:  # they go with a lemma and a tag, which are settled by now
                counted = Votes(votes.values, votes.codes * agreeing(self.votes, self.settled))
                self._wanted[name] = counted.codes.any(axis=1)
                self.settled[name], self.how[name] = settle(counted, 1)
            self.settled[name][self.held], self.how[name][self.held] = 0, OPEN
            for tokens, answers in (self._answers(each, name) for each in self.decisions):
                codes = np.array(list(map(votes.code, answers.values)), np.int32)
                self.settled[name][tokens], self.how[name][tokens] = codes[answers.codes], DECIDED
                self._wanted[name][tokens] = True

    def column(self, name: str) -> Column:
        """The settled values of a field, empty where unsettled."""
        return Column(self.votes[name].values, self.settled[name]) if name in self.votes else Column.blank(len(self))

    def asked(self) -> Array:
        """The tokens that should get an answer: all of a sheet, those touched in a review."""
        return np.logical_or.reduce([*self._wanted.values(), self.disputed])

    def unsettled(self, names: Sequence[str]) -> Array:
        """In any of these fields."""
        each = (self._wanted[name] & (self.settled[name] == 0) for name in names if name in self.votes)
        return np.logical_or.reduce([np.zeros(len(self), bool), *each])

    def complete(self) -> Array:
        return np.logical_and.reduce([self.settled[name] > 0 for name in ASKED])

    def conflicts(self) -> Array:
        return np.flatnonzero(self.unsettled(list(self.votes)) | self.disputed)

    def open_disputes(self) -> list[Dispute]:
        return [each for each in self.boundaries.disputes if not self.boundaries.open.keys().isdisjoint(each.places)]
