"""Lines of Gothic prints, each beside its editors' text. The lines of one file do not all follow each other."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from presto.formats.breaks import Plausibility
from presto.lexicon.pairs import aligned, lines_of, parallel_lines
from presto.tokenizer import forms_in, is_word


def cut_lines(path: Path) -> Iterator[list[tuple[str, bool | None]]]:
    """The tokens of each line, with whether the editors cut them. The first and last may be parts of words."""
    for printed, edited in parallel_lines(path):
        forms = forms_in(printed.replace("¬", ""))
        stretches = aligned(forms, edited.replace("¬", ""))
        cut = [
            is_word(form) and re.search(r"\w['’ ]\w", each) is not None
            for form, each in zip(forms, stretches, strict=True)
        ]
        yield [(form, cut[at] if 0 < at < len(forms) - 1 else None) for at, form in enumerate(forms)]


def running_text(paths: Sequence[Path], plausibility: Plausibility) -> str:
    """As printed. The halves of a broken word are joined if they make one, and left out otherwise."""
    lines = [printed.rstrip("¬") + "¬" * edited.endswith("¬") for printed, edited in lines_of(paths)]
    pieces = re.split(r"(?<!\S)(\S*)¬\n([^\s/.,:¬]*)", "\n".join(lines))
    joined = [left + right for left, right in zip(pieces[1::3], pieces[2::3], strict=True)]
    scores = plausibility([word or "-" for word in joined]).tolist()
    words = [word if score > -6 else "" for word, score in zip(joined, scores, strict=True)]
    return "".join(text + word for text, word in zip(pieces[::3], [*words, ""], strict=True))
