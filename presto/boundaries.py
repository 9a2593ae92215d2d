"""People's changes to where tokens and sentences start, which stand over the tokenizer's."""

import re
from collections.abc import Mapping

import numpy as np

from presto.columns import Array, Column
from presto.document import ByToken, Level
from presto.tokenizer import INNER_SPACE, OPEN, Tokens

# By the number of characters in the forms before the place, spaces aside, which no boundary changes.
Boundaries = Mapping[int, Level]


def places(forms: Column) -> Array:
    """Where each token starts, as `Boundaries` count, and then where the last one ends."""
    sizes = np.array([len(form) - form.count(" ") for form in forms.values], np.int64)
    return np.append(0, sizes[forms.codes].cumsum())


def level_at(place: int, starts: Array, sentences: Array) -> Level:
    """`starts` are the `places` of a text's tokens."""
    token = int(starts.searchsorted(place))
    return "nothing" if starts[token] != place else "sentence" if token in sentences else "token"


def by_place(boundaries: ByToken, forms: Column) -> dict[int, Level]:
    """But for those past the end of their token, which someone has since shortened."""
    starts = places(forms).tolist() if boundaries else []
    found = (
        (token, starts[token] + offset, level) for token, own in boundaries.items() for offset, level in own.items()
    )
    return {place: level for token, place, level in found if place < starts[token + 1]}


def holding(boundaries: Boundaries, tokens: Tokens) -> ByToken:
    """Those that the tokens follow."""
    found: dict[int, dict[int, Level]] = {}
    starts = places(tokens.forms) if boundaries else np.zeros(1, int)
    for place, level in sorted(boundaries.items()):
        if 0 <= place < starts[-1] and level_at(place, starts, tokens.sentences) == level:
            token = int(starts.searchsorted(place, "right")) - 1
            found.setdefault(token, {})[place - int(starts[token])] = level
    return found


def redivided(text: str, tokens: Tokens, boundaries: Boundaries) -> Tokens:
    """The tokens of `text`, with the boundaries that its markup allows.

    A token that the source has delimited stays as it is, and nothing is joined across a paragraph or a note.
    """
    if not boundaries:
        return tokens
    forms, starts, ends = tokens.forms.tolist(), tokens.starts.tolist(), tokens.ends.tolist()
    glued, opens = tokens.glued.tolist(), np.isin(np.arange(len(forms)), tokens.sentences).tolist()
    firsts = places(tokens.forms)
    # From the end, so that the tokens still to be changed keep their numbers.
    for place, level in sorted(boundaries.items(), reverse=True):
        if not 0 < place < firsts[-1]:
            continue
        at = int(firsts.searchsorted(place, "right")) - 1
        if offset := place - int(firsts[at]):
            spelt = text[starts[at] : ends[at]]
            if level == "nothing":  # one `w` may hold the words that were joined, with their space
                forms[at] = re.sub(rf"^((?: *[^ ]){{{offset}}}) +", r"\1", forms[at])
            if level == "nothing" or spelt[0] == OPEN or INNER_SPACE in spelt:
                continue
            forms[at : at + 1] = forms[at][:offset], forms[at][offset:]
            starts.insert(at + 1, starts[at] + offset)
            ends.insert(at, starts[at] + offset)
            glued.insert(at, True)
            opens.insert(at + 1, level == "sentence")
        elif level == "sentence":
            opens[at] = True
        elif ends[at - 1] <= starts[at] and not text[ends[at - 1] : starts[at]].strip():
            if level == "token":
                opens[at] = False
            elif OPEN not in (text[starts[at - 1]], text[starts[at]]):
                forms[at - 1 : at + 1] = [forms[at - 1] + forms[at]]
                del starts[at], ends[at - 1], glued[at - 1], opens[at]
    sentences = np.append(np.flatnonzero(opens), len(forms))
    return Tokens(
        Column.of(forms), np.array(starts, np.int32), np.array(ends, np.int32), sentences, np.array(glued, bool)
    )
