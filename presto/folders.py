"""The files of a user's folder. Each is either used or named, but for the litter that systems leave."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from presto import notices

_LITTER = re.compile(
    r"\.[_#].*|~\$.*|\.~lock.*|\..*\.sw[a-p]"  # resource forks, and the locks of open files
    r"|\.ds_store|\.directory|thumbs\.db|desktop\.ini|__macosx"
    r"|\.presto-.*|\.lock|\.snakemake_timestamp",
    re.IGNORECASE | re.DOTALL,
)
_MOST_NAMED = 20  # of one kind in one folder: an edition may come with a picture of each page


def is_litter(name: str) -> bool:
    return _LITTER.fullmatch(name) is not None


def all_files(folder: Path, leave_out: Path | None = None) -> list[Path]:
    """But litter, and what hidden folders such as .git and the folder `leave_out` hold."""

    def unreadable(error: OSError) -> None:
        notices.warn(f"{error.filename}: not read: {error.strerror}")

    found, left_out = [], {leave_out.resolve()} if leave_out else set()
    for top, folders, names in os.walk(folder, onerror=unreadable, followlinks=True):
        here = Path(top)
        # A link back to a folder above would never end.
        barred = left_out | {parent.resolve() for parent in (here, *here.parents)}
        shown = (name for name in folders if name[0] != "." and not is_litter(name))
        folders[:] = [name for name in shown if (here / name).resolve() not in barred]
        found += [here / name for name in names if not is_litter(name)]
    return sorted(found)


def name_unread(files: Iterable[Path], cause: str) -> None:
    kinds: dict[tuple[Path, str], list[Path]] = defaultdict(list)
    for file in files:
        kinds[file.parent, file.suffix.lower()].append(file)
    for (folder, suffix), alike in kinds.items():
        for file in alike[:_MOST_NAMED]:
            notices.warn(f"{file}: not read: {cause}")
        if len(alike) > _MOST_NAMED:
            notices.warn(f"{folder}: {len(alike) - _MOST_NAMED:,} more {suffix or 'such'} files are not read")


def files_in(
    path: Path, suffixes: tuple[str, ...], leave_out: Path | None = None, also: Callable[[Path], bool] | None = None
) -> list[Path]:
    """A file itself, or the files under a folder that have one of the suffixes or that `also` accepts."""
    if not path.is_dir():
        return [path]
    used, hidden, others = [], [], []
    for file in all_files(path, leave_out):
        wanted = file.name.lower().endswith(suffixes)
        if file.name[0] == ".":
            hidden += [file] * wanted  # others are the settings of other programs
        elif wanted or (also and also(file)):
            used.append(file)
        else:
            others.append(file)
    name_unread(hidden, "it is hidden; take the dot off its name")
    name_unread(others, f"only {', '.join(suffixes)} files are read here")
    return used
