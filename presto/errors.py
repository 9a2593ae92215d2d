"""Errors that a user can act on. The command prints them without a traceback."""

from os import PathLike


class PrestoError(Exception):
    """A request that cannot be met, with the reason in plain words."""


class InputError(PrestoError):
    """A fault in a user's file, shown as `path:line: cause`."""

    def __init__(self, path: str | PathLike[str], cause: str, line: int | None = None) -> None:
        super().__init__(str(path), cause, line)
        self.path = str(path)
        self.cause = cause
        self.line = line

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}" if self.line else self.path
        return f"{place}: {self.cause}"


class OutputError(InputError):
    """An output that could not be written, or that would have replaced someone's work."""


class UncheckedError(InputError):
    """A tagged file in which someone's edits cannot be told from an earlier model's analyses."""
