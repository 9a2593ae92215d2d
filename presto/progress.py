"""Progress bars on standard error, shown only on a terminal."""

import sys
from collections.abc import Iterable


def track[Item](items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    if not sys.stderr.isatty():
        return items
    from rich import progress
    from rich.console import Console

    return progress.track(items, description, total=total, console=Console(stderr=True), transient=True)
