"""How many tokens each row of the user's patches has changed."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from presto.lexicon.patches import Patch

_FEW = 10  # rows of a file that are named one by one


def summary(patches: Sequence[Patch], changed: Mapping[str, int]) -> Iterator[str]:
    """`changed` is by the rows' `source`. Of a long patch, only the rows that did nothing are named."""
    for path, group in groupby(patches, lambda patch: patch.path):
        rows = [(patch, changed.get(patch.source, 0)) for patch in group]
        if len(rows) <= _FEW:
            yield from (f"{patch.source}: {patch.entry.form}: {count:,} token(s) changed" for patch, count in rows)
            continue
        idle = [str(patch.line) for patch, count in rows if not count]
        lines = f"; {len(idle):,} row(s) changed none: line {', '.join(idle[:_FEW])}" + "…" * (len(idle) > _FEW)
        yield f"{path}: {sum(count for _, count in rows):,} token(s) changed" + lines * bool(idle)
