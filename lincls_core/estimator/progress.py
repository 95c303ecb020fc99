"""One line that says what a slow call is doing, and is wiped when the call ends."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from threading import Event, Thread
from time import monotonic
from typing import Any

from lincls_core.estimator.problems import held
from lincls_core.language import say

DELAY = 2.0  # seconds before the line appears
LARGE = 500_000  # numbers, from which one NumPy call may be long


class Line:
    """A thread draws the line, so it appears even while one long NumPy call is running."""

    def __init__(self, silent: bool) -> None:
        self.parts: list[Callable[[], str]] = []  # put into words only if they are drawn
        self.start, self.silent = monotonic(), silent
        self.watcher: tuple[Thread, Event] | None = None

    def draw(self, done: Event) -> None:
        if not done.wait(self.start + DELAY - monotonic()):
            from tqdm import tqdm

            with tqdm(desc=str(self), bar_format="{desc}", leave=False) as bar:
                while not done.wait(0.25):
                    bar.set_description_str(f"{self} · {monotonic() - self.start:.0f} s")

    def __str__(self) -> str:
        return " · ".join(part() for part in self.parts)


current: ContextVar[Line | None] = ContextVar("current", default=None)


@contextmanager
def progress(text: str, silent: bool = False, **fields: Any) -> Iterator[None]:
    """Name a piece of work. Work inside it adds its own name to the same line."""
    line = current.get() or Line(silent or held.get() is not None)
    token, depth = current.set(line), len(line.parts)
    line.parts.append(partial(say, text, **fields))
    try:
        yield
    finally:
        current.reset(token)
        if depth == 0 and line.watcher:
            line.watcher[1].set()
            line.watcher[0].join()
        del line.parts[depth:]


def report(text: str = "", size: int = 0, **fields: Any) -> None:
    """Say how far the innermost work has got, or how many numbers it is about to handle."""
    if (line := current.get()) is None or line.silent:
        return
    line.parts[-1] = partial(say, text, **fields) if text else line.parts[-1]
    # A thread costs as much as a small fit, so it starts only once the work may be long.
    if not line.watcher and (size >= LARGE or monotonic() - line.start >= DELAY / 100):
        done = Event()
        line.watcher = Thread(target=line.draw, args=[done], daemon=True), done
        line.watcher[0].start()
