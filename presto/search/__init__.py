"""Concordances, collocations and change over time, on an index that `presto index` wrote."""

from pathlib import Path
from typing import TYPE_CHECKING

from presto.settings import QUERY_TIMEOUT

if TYPE_CHECKING:
    from presto.search.corpus import Corpus


def open_corpus(path: str | Path, timeout: float = QUERY_TIMEOUT) -> Corpus:
    """Opens an index. A query that takes more than `timeout` seconds is stopped."""
    from presto.search.corpus import Corpus

    return Corpus(path, timeout)
