"""The last two steps: the report put together from its parts, and the verdict on the inputs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from presto import notices
from presto.errors import PrestoError
from presto.project import layout
from presto.report import page, stored


def printable(text: str) -> str:
    """A file's name need not be UTF-8."""
    return text.encode(errors="replace").decode()


@contextmanager
def logged() -> Iterator[None]:
    """Notices and a last error go to standard output: the job's log, from which `presto run` repeats them."""
    try:
        with notices.sent_to(lambda notice: print(printable(f"presto: warning: {notice}"), flush=True)):
            yield
    except PrestoError as error:
        print(printable(f"presto: {error}"))
        raise


def _messages(parts: Sequence[Path], kind: str) -> list[str]:
    return list(map(printable, stored.messages(parts, kind)))


def _listing(title: str, note: str, messages: list[str], style: str) -> list[page.Section]:
    values = {"note": note, "messages": messages, "style": style}
    return [page.section(title, "corpus.html", part="messages", **values)] if messages else []


def write_report(parts: Sequence[Path]) -> None:
    problems, warnings = _messages(parts, "problems"), _messages(parts, "warnings")
    sections = [
        *_listing("Files left out", "These could not be used, or replaced. All else is done.", problems, "error"),
        *stored.sections(parts),
        *_listing("Warnings", "These did not stop the run.", warnings, "notice"),
    ]
    page.write_page(layout.REPORT, printable(Path.cwd().name) or "Report", sections)


def check(parts: Sequence[Path]) -> None:
    problems = _messages(parts, "problems")
    for message in [*(f"warning: {warning}" for warning in _messages(parts, "warnings")), *problems]:
        print(f"presto: {message}")
    if problems:
        raise PrestoError(f"files left out or not replaced: {len(problems):,}. The rest is done; see {layout.REPORT}")
