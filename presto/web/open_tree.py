"""The trees of a text as one person sees them: the parser's, around the arcs that have been given."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from presto import notices
from presto.analyses import Given
from presto.columns import Array
from presto.document import Document
from presto.fields import FIELDS, TREE
from presto.gold.division import Division
from presto.gold.links import Arc, Linker, contradicted
from presto.gold.merge import Merge
from presto.gold.open_journal import OpenJournal
from presto.tokenizer import is_word
from presto.web.open_text import OpenText

DOUBT = 0.75  # an arc with a lower confidence is doubtful
_LOOKED_AT = 300  # tokens that are parsed at first, in the search for a doubt


class Candidate(NamedTuple):
    head: int
    relation: str  # empty if the parser is to choose it
    source: str | float  # an annotator, or the parser's probability


@dataclass
class OpenTree:
    text: OpenText
    journal: OpenJournal
    merge: Merge | None = None  # for the adjudicator

    @property
    def division(self) -> Division:
        return self.merge.division if self.merge else self.journal.division

    @cached_property
    def linker(self) -> Linker:
        return Linker(self.text.anchored.letters, self.division.starts)

    @cached_property
    def own(self) -> dict[int, Arc]:
        return self.linker.arcs(self.journal.arcs)

    def sentence_at(self, token: int) -> tuple[int, int]:
        after = int(self.division.sentences.searchsorted(token, "right"))
        return int(self.division.sentences[after - 1]), int(self.division.sentences[after])

    def _settled(self, start: int, end: int) -> dict[int, Arc]:
        if not self.merge:
            return {}
        columns = {name: self.merge.column(name) for name in TREE}
        said = {at: {name: each[at] for name, each in columns.items() if each[at]} for at in range(start, end)}
        return self.linker.arcs({self.division.span(at): values for at, values in said.items() if values})

    def parsed(self, start: int, end: int, arcs: Mapping[int, Arc]) -> Document:
        """Whole sentences, with this person's tags, and with these arcs over those that the votes have settled."""
        piece = self.text.piece(self.division, start, end)
        for token in range(start, end):
            if answer := self.journal.answers.get(self.division.span(token)):
                values = {name: value.removeprefix(FIELDS[name].blank) for name, value in answer.items()}
                piece.give({token - start: Given("corrected", values)})
        for each in (self._settled(start, end), arcs):
            piece.give({at - start: Given("corrected", arc.given(at)) for at, arc in each.items() if start <= at < end})
        with notices.sent_to(bool):  # the page shows the tree as it comes out
            return self.text.tagger(piece).parse(piece, keep="word" in piece.fields, next_heads=True)

    def doubts(self, start: int, parsed: Document) -> Array:
        """How doubtful each token is; 0 if it needs no look."""
        tokens = range(start, start + len(parsed))
        if self.merge:
            found = self.merge.unsettled(TREE)[start : tokens.stop].astype(float)
        else:
            confidence = parsed.array("arc_confidence")
            found = (1 - confidence) * (confidence < DOUBT) * parsed.forms.where(is_word)
        return found * [token not in self.own for token in tokens]

    def candidates(self, start: int, unaided: Document) -> list[list[Candidate]]:
        """The annotators' arcs for the adjudicator, and else the parser's."""
        tokens = range(start, start + len(unaided))
        if self.merge:
            people = [self.linker.arcs(each.arcs) for each in self.merge.poll.opinions]
            named = list(zip(self.merge.annotators, people, strict=True))
            votes = ([(name, arcs[at]) for name, arcs in named if at in arcs] for at in tokens)
            return [
                [Candidate(arc.head, arc.relation, name) for name, arc in row if arc.head is not None] for row in votes
            ]
        found = [
            [Candidate(start + at + int(arc["head"]), arc["relation"], float(unaided.array("arc_confidence")[at]))]
            for at, arc in unaided.arcs(range(len(unaided))).items()
        ]
        for rank in ("second", "third"):
            heads, odds = (unaided.array(f"{rank}_{name}").tolist() for name in ("head", "confidence"))
            for row, head, own in zip(found, heads, odds, strict=True):
                row += [Candidate(start + head, "", own)] * (head >= 0)
        return found

    def next_doubt(self, token: int, back: bool) -> int | None:
        """The worst in the nearest other sentence that has one, going round at the ends."""
        sentences, size = self.division.sentences, _LOOKED_AT
        here = int(sentences.searchsorted(token, "right")) - 1
        order = np.roll(np.arange(len(sentences) - 1), -here - (not back))[:: -1 if back else 1]
        if self.merge:
            order = order[
                np.isin(order, sentences.searchsorted(np.flatnonzero(self.merge.unsettled(TREE)), "right") - 1)
            ]
        while len(order):
            is_near = (abs(np.diff(order, prepend=order[0])) <= 1).cumprod() & (
                np.diff(sentences)[order].cumsum() < size
            )
            (run, order), size = np.split(order, [max(is_near.sum(), 1)]), size * 3
            start = int(sentences[run.min()])
            doubts = self.doubts(start, self.parsed(start, int(sentences[run.max() + 1]), self.own))
            for first, end in zip(sentences[run].tolist(), sentences[run + 1].tolist(), strict=True):
                if (own := doubts[first - start : end - start]).any():
                    return first + int(own.argmax())
        return None

    def completed(self, token: int, head: int, relation: str) -> Arc:
        """The parser chooses a relation that is not given, and those of a contraction's other words."""
        (start, end), arc = self.sentence_at(token), Arc(self.division.span(token), head, relation)
        others = {at: each for at, each in self.own.items() if at != token}
        parsed = self.parsed(start, end, self.consistent(others | {token: arc}))
        return arc._replace(relation=parsed.column("relation")[token - start])

    def consistent(self, arcs: dict[int, Arc]) -> dict[int, Arc]:
        gone = set(contradicted(arcs, self.division.sentences))
        return {token: arc for token, arc in arcs.items() if token not in gone}
