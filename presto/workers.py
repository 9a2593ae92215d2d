"""Runs a task on several cores. A worker that is killed, or runs out of memory, costs only its own item."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from presto.errors import PrestoError


class Lost(NamedTuple):
    """Stands for the result of an item."""

    cause: str


_GRACE = 5  # seconds
_NO_MEMORY = Lost("there is not enough memory for it")
_KILLED = Lost("the process at work on it was killed, perhaps for lack of memory")


def attempt[Result](task: Callable[[Any], Result], item: Any) -> Result | Lost:
    try:
        return task(item)
    except MemoryError:
        return _NO_MEMORY


def _serve(task: Callable[[Any], Any], pipe: Any, thresholds: tuple[int, ...]) -> None:
    import multiprocessing
    import threading
    import traceback

    def end_with_parent() -> None:
        """A worker must not outlive a killed run and go on writing."""
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl+C
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that a file half written is removed
    gc.set_threshold(*thresholds)
    while True:
        try:
            item = pipe.recv()
        except EOFError:
            return
        try:
            pipe.send((attempt(task, item), None))
        except Exception as error:
            error.add_note(traceback.format_exc())
            pipe.send((None, error))


class _Worker:
    def __init__(self, task: Callable[[Any], Any]) -> None:
        import multiprocessing

        self.pipe, theirs = multiprocessing.Pipe()
        self._process = multiprocessing.Process(target=_serve, args=(task, theirs, gc.get_threshold()), daemon=True)
        self._process.start()
        theirs.close()

    def give(self, item: Any) -> None:
        try:
            self.pipe.send(item)
        except OSError:
            self._process.kill()  # `result` will tell

    def result(self) -> Any:
        try:
            result, error = self.pipe.recv()
        except EOFError, OSError:
            return _KILLED
        if error:
            raise error
        return result

    def stop(self) -> None:
        self._process.terminate()
        self._process.join(_GRACE)
        self._process.kill()
        self._process.join()
        self.pipe.close()


def in_parallel[Result](task: Callable[[Any], Result], items: Sequence[Any], jobs: int) -> Iterator[Result | Lost]:
    """`task` of each item, in order. It may hold a Pipeline: each worker gets its own copy, once."""
    if jobs < 2:
        yield from (attempt(task, item) for item in items)
        return
    from multiprocessing.connection import wait

    waiting, done = iter(range(len(items))), dict[int, Any]()
    busy: dict[Any, tuple[_Worker, int]] = {}  # by pipe, with the number of its item

    def employ(worker: _Worker | None) -> None:
        if (number := next(waiting, None)) is not None:
            worker = worker or _Worker(task)
            busy[worker.pipe] = worker, number
            worker.give(items[number])
        elif worker:
            worker.stop()

    try:
        for _ in range(jobs):
            employ(None)
        for wanted in range(len(items)):
            while wanted not in done:
                for pipe in wait(list(busy)):
                    worker, number = busy[pipe]
                    done[number] = worker.result()
                    del busy[pipe]
                    if lost := isinstance(done[number], Lost):
                        worker.stop()
                    employ(None if lost else worker)
            yield done.pop(wanted)
    finally:
        for worker, _ in busy.values():
            worker.stop()


def all_of[Result](results: Iterable[Result | Lost], what: str) -> list[Result]:
    """For work that is of no use in part."""
    found = []
    for result in results:
        if isinstance(result, Lost):
            raise PrestoError(f"{what} stopped: {result.cause}")
        found.append(result)
    return found
