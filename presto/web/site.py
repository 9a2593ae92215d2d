"""What the pages work on: a project's folders, or the texts and index named on the command line."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from flask import current_app

if TYPE_CHECKING:
    from presto.document import Document
    from presto.gold.following import Finder
    from presto.gold.votes import Lemmas
    from presto.pipeline import Pipeline


@dataclass
class Site:
    texts: dict[str, Path] = field(default_factory=dict)  # by the name that their annotations go under
    index: Path | None = None  # the folder that `presto index` wrote; it may not exist yet
    annotations: Path = Path("annotations")
    pipeline: Callable[[], Pipeline] | None = None  # loads the tagger; by default, the shipped one
    read: Callable[[str, Path], Document] | None = None  # tags a text; by default, `pipeline` does
    finder: Finder | None = None  # follows texts that were renamed; by default, with `pipeline`
    lemmas: Lemmas | None = None  # chooses between spellings in a vote; by default, from `pipeline`
    annotator: str = ""  # for a browser that has not given a name
    find_texts: Callable[[], dict[str, Path]] | None = None  # as they are now, if they can change
    metadata: Path | None = None  # a sheet that stands over the texts' headers
    tagger: Callable[[Document], Pipeline] | None = None  # that `read` uses for a text; by default, `pipeline`


def current_site() -> Site:
    site: Site = current_app.config["SITE"]
    return site
