"""Tagger and lemmatiser for historical French. Start with `presto.load()`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"
__all__ = ["Document", "InputError", "Pipeline", "PrestoError", "load"]

if TYPE_CHECKING:
    from presto.document import Document
    from presto.errors import InputError, PrestoError
    from presto.pipeline import Pipeline, load


def __getattr__(name: str) -> Any:
    # Resolved on first use, so that `presto --help` and the workflow's parsing do not load numpy.
    if name in __all__:
        return getattr(import_module("presto.pipeline"), name)
    raise AttributeError(f"module 'presto' has no attribute {name!r}")
