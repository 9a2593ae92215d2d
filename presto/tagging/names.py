"""Which of the words inside the markup of a name are names themselves: not le, de or roy in le roy de France."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import compress

import numpy as np

from presto import tagset
from presto.columns import Array
from presto.lexicon.store import hashes
from presto.resources import listed
from presto.tagging.types import KnownTypes

_OPEN = tagset.HASHES[[tagset.CATTEX.index(tag) for tag in (*listed("open_classes"), "NOMpro", "INJ")]]
_NAME = tagset.HASHES[tagset.CATTEX.index("NOMpro")]
_TITLES = hashes(listed("titles"))
_COMMON = 3.0  # a score: see lookup.Candidates
_NAME_LEAD = 7.0  # that a common word may have over a name, and still give way to it inside the markup


def marked_names(tokens: Array, forms: Sequence[str], types: Array, known: KnownTypes) -> dict[int, str]:
    """Those of the marked tokens that are names, each with a capital. `types` are those of the whole text.

    A word that is alone in its markup need not be known as a name. Beside others, a common word must.
    """
    capitalised = [form[0].upper() + form[1:] for form in forms]
    own = known.beside(capitalised, types.take(tokens))
    best, is_alone = known.best(own), ~np.isin(tokens - 1, tokens) & ~np.isin(tokens + 1, tokens)
    is_word = np.array([form[0].isalpha() and form[-1] not in ".'’" and len(form) > 1 for form in forms], bool)
    is_common = (best.score > _COMMON) & (best.tag != _NAME)
    never = (
        ~is_word | (known.roman.take(own) > 0) | is_common & (~np.isin(best.tag, _OPEN) | np.isin(best.lemma, _TITLES))
    )
    as_name = np.array(list(map(cache(partial(known.score_as, tag="NOMpro")), own.tolist())))
    chosen = ~never & (is_alone | ~is_common | (as_name > best.score - _NAME_LEAD))
    return dict(compress(zip(tokens.tolist(), capitalised, strict=True), chosen))
