"""Changes to where tokens and sentences start, which stand over the tokenizer's: the divider's, then people's."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from presto.columns import Array, Column
from presto.document import ByToken, Level
from presto.identifiers import Numbering
from presto.tokenizer import INNER_SPACE, OPEN, Tokens

# By the number of characters in the forms before the place, spaces aside, which no boundary changes.
Boundaries = Mapping[int, Level]
GONE = -1


def places(forms: Column) -> Array:
    """Where each token starts, as `Boundaries` count, and then where the last one ends."""
    sizes = np.array([len(form) - form.count(" ") for form in forms.values], np.int64)
    return np.append(0, sizes[forms.codes].cumsum())


def size(forms: Column) -> int:
    return int(places(forms)[-1])


def levels_at(wanted: Sequence[int], starts: Array, sentences: Array) -> list[Level]:
    """`starts` are the `places` of a text's tokens."""
    tokens = starts.searchsorted(wanted)
    rows = zip((starts.take(tokens, mode="clip") == wanted).tolist(), np.isin(tokens, sentences).tolist(), strict=True)
    return ["nothing" if not is_start else "sentence" if opens else "token" for is_start, opens in rows]


def by_place(boundaries: ByToken, forms: Column) -> dict[int, Level]:
    """But for those past the end of their token, which someone has since shortened."""
    starts = places(forms).tolist() if boundaries else []
    found = (
        (token, starts[token] + offset, level) for token, own in boundaries.items() for offset, level in own.items()
    )
    return {place: level for token, place, level in found if place < starts[token + 1]}


def holding(boundaries: Boundaries, tokens: Tokens) -> ByToken:
    """Those that the tokens follow."""
    if not boundaries:
        return {}
    found, starts = dict[int, dict[int, Level]](), places(tokens.forms)
    wanted = sorted(place for place in boundaries if 0 <= place < starts[-1])
    for place, level in zip(wanted, levels_at(wanted, starts, tokens.sentences), strict=True):
        if level == boundaries[place]:
            token = int(starts.searchsorted(place, "right")) - 1
            found.setdefault(token, {})[place - int(starts[token])] = level
    return found


def new_numbers(before: Column, after: Column) -> Array:
    """Of each token, in a text that is divided otherwise; GONE for one that was split or joined."""
    then, now = places(before), places(after)
    numbers = now.searchsorted(then)
    is_whole = (now[numbers] == then)[:-1] & (now.take(numbers[:-1] + 1, mode="clip") == then[1:])
    return np.where(is_whole, numbers[:-1], GONE)


def numbering(plain: Column, forms: Column) -> Numbering:
    """Of tokens that the tokenizer gave as `plain`."""
    return Numbering() if forms is plain else Numbering.of(places(plain).searchsorted(places(forms)[:-1], "right"))


def redivided(text: str, tokens: Tokens, boundaries: Boundaries) -> Tokens:
    """The tokens of `text`, with the boundaries that its markup allows.

    A token that the source has delimited stays as it is, and nothing is joined across a paragraph or a note.
    """
    if not (boundaries and len(tokens.forms)):
        return tokens
    firsts = places(tokens.forms)
    wanted = np.array(sorted(place for place in boundaries if 0 < place < firsts[-1]), int)
    owners = firsts.searchsorted(wanted, "right") - 1
    opens, continues = np.zeros(len(firsts), bool), np.zeros(len(firsts) - 1, bool)
    opens[tokens.sentences] = True
    cuts, closed_up = list[tuple[int, int, bool]](), dict[int, str]()
    columns = wanted, owners, wanted - firsts[owners], tokens.starts[owners], tokens.ends[owners]
    for place, at, offset, start, end in reversed(list(zip(*(each.tolist() for each in columns), strict=True))):
        level = boundaries[place]
        if offset and level == "nothing":  # one `w` may hold the words that were joined, with their space
            closed_up[at] = re.sub(rf"^((?: *[^ ]){{{offset}}}) +", r"\1", closed_up.get(at, tokens.forms[at]))
        elif offset and text[start] != OPEN and INNER_SPACE not in text[start:end]:
            cuts.append((at, start + offset, level == "sentence"))
        elif not offset and level == "sentence":
            opens[at] = True
        elif not offset and tokens.ends[at - 1] <= start and not text[tokens.ends[at - 1] : start].strip():
            opens[at] &= level != "token"
            continues[at] = level == "nothing" and OPEN not in (text[tokens.starts[at - 1]], text[start])
    return _rebuilt(text, tokens, opens[:-1], continues, cuts[::-1], closed_up)


def _rebuilt(
    text: str, tokens: Tokens, opens: Array, continues: Array, cuts: list[tuple[int, int, bool]], forms: dict[int, str]
) -> Tokens:
    """`cuts` have a token, a place in the text and whether a sentence starts there. `forms` replace some tokens'."""
    owners, at, cut_opens = np.array(cuts, int).reshape(-1, 3).T
    starts, ends = np.insert(tokens.starts, owners + 1, at), np.insert(tokens.ends, owners, at)
    glued, opens = np.insert(tokens.glued, owners, True), np.insert(opens, owners + 1, cut_opens)
    origins = np.insert(np.arange(len(continues)), owners, owners)
    firsts = np.flatnonzero(~np.insert(continues, owners + 1, False))
    lasts = np.append(firsts[1:], len(starts)) - 1
    starts, ends, origins, last_origins = starts[firsts], ends[lasts], origins[firsts], origins[lasts]

    is_new = (starts != tokens.starts[origins]) | (ends != tokens.ends[origins])
    changed = np.flatnonzero(is_new | np.isin(origins, list(forms)))

    def form(token: int) -> str:
        """From those of the tokens that it has letters of."""
        start, end, parts = int(starts[token]), int(ends[token]), []
        for old in range(origins[token], last_origins[token] + 1):
            is_cut = start > tokens.starts[old] or end < tokens.ends[old]
            letters = text[max(start, tokens.starts[old]) : min(end, tokens.ends[old])]
            parts.append(letters if is_cut else forms.get(old) or tokens.forms[old])
        return "".join(parts)

    spelt = map(form, changed.tolist())
    values = Column.of([*tokens.forms.values, *spelt])
    codes = tokens.forms.codes[origins]
    codes[changed] = np.arange(len(tokens.forms.values), len(values))
    sentences = np.append(np.flatnonzero(opens[firsts]), len(firsts))
    return Tokens(values.take(codes).compact(), starts, ends, sentences, glued[lasts])
