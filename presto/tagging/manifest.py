"""What can be told of a model from its manifest, without loading it."""

from collections.abc import Mapping
from typing import Any

MANIFEST = "manifest.json"


def is_better(about: Mapping[str, Any]) -> bool:
    """Whether a trained model is to replace the one that it was compared with, for its tagger or for its parser."""
    return any(each.get("gain", {}).get("better") for each in (about, about.get("parser", {})))
