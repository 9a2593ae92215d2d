"""What a user must hear of although the work goes on, such as a file that was not read.

They are warnings of the logger `presto`, which Python prints unless a program arranges otherwise.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_LOGGER = logging.getLogger("presto")


def warn(message: object) -> None:
    _LOGGER.warning("%s", message)


class _Listener(logging.Handler):
    def __init__(self, hear: Callable[[str], object]) -> None:
        super().__init__()
        self._hear, self._heard = hear, set[str]()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._heard:
            self._heard.add(message)
            self._hear(message)


@contextmanager
def sent_to(hear: Callable[[str], object]) -> Iterator[None]:
    """Meanwhile each distinct notice goes to `hear` alone, once."""
    former, _LOGGER.handlers = _LOGGER.handlers, [_Listener(hear)]
    try:
        yield
    finally:
        _LOGGER.handlers = former


def silence() -> None:
    _LOGGER.handlers, _LOGGER.propagate = [logging.NullHandler()], False
