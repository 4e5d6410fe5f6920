"""What a command says while it works: a bar on a terminal, or else lines. Quick work says nothing."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any, TextIO

from analysis.interface.storage import Pace, Progress
from analysis.interface.words import duration

QUIET_S, _TICK_S = 1.0, 0.25
# A training can take a day, and its log should stay readable.
_LONG_WORK_S, _QUIET_IN_LONG_LOG_S = 300, 30
_WORKING = "Still working"
_CLEAR_LINE = "\x1b[K"


class Ticker:
    """It speaks from a thread of its own, so a step that reports nothing still shows how long it has taken."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._begin()

    def _begin(self) -> None:
        self._pace = Pace()
        self._left_s: float | None = None
        self._progress: Progress | None = Progress(_WORKING)
        self._start_s = self._reported_s = self._said_s = time.monotonic()
        self._has_bar = False

    @contextmanager
    def running(self) -> Iterator[None]:
        self._begin()
        has_ended = threading.Event()
        thread = threading.Thread(target=self._tick_until, args=[has_ended], daemon=True)
        thread.start()
        try:
            with redirect_stdout(_Results(sys.stdout, self)):
                yield
        finally:
            has_ended.set()
            self.pause()

    def report(self, progress: Progress) -> None:
        with self._lock:
            if not progress.total and progress != self._progress:
                self.note(progress.message)
            self._progress, self._reported_s = progress, time.monotonic()
            self._left_s = self._pace.seconds_left(progress)

    def note(self, line: str) -> None:
        with self._lock:
            self._clear_bar()
            print(line, file=sys.stderr, flush=True)
            self._said_s = time.monotonic()

    def pause(self) -> None:
        """Says nothing more until the next report."""
        with self._lock:
            self._clear_bar()
            self._progress = None

    def _clear_bar(self) -> None:
        if self._has_bar:
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)
        self._has_bar = False

    def _tick_until(self, has_ended: threading.Event) -> None:
        while not has_ended.wait(_TICK_S):
            with self._lock, suppress(OSError):  # Nobody may be reading any more.
                if self._progress and not has_ended.is_set():
                    self._tick(self._progress)

    def _tick(self, progress: Progress) -> None:
        now_s = time.monotonic()
        spent_s, quiet_s = now_s - self._start_s, now_s - self._said_s
        if quiet_s < QUIET_S:
            return
        # The last report may be of a step that has ended since.
        is_current = now_s - self._reported_s < QUIET_S
        if progress.total and is_current:
            left = "" if self._left_s is None else f", about {duration(self._left_s)} left"
            text = f"{progress.message}: {progress.done / progress.total:.0%}{left}"
        else:
            text = f"{_WORKING if progress.total else progress.message}, after {duration(spent_s)}"
        if sys.stderr.isatty():
            filled = 20 * progress.done // progress.total if progress.total else 0
            print(f"[{'#' * filled:<20}] {text[-55:]}{_CLEAR_LINE}\r", end="", file=sys.stderr, flush=True)
            self._has_bar = True
        elif spent_s < _LONG_WORK_S or quiet_s > _QUIET_IN_LONG_LOG_S:
            self.note(text)


class _Results:
    """Standard output, which pauses the ticker: its bar would be drawn over the result, or over a pager."""

    def __init__(self, stream: TextIO, ticker: Ticker) -> None:
        self._stream, self._ticker = stream, ticker

    def write(self, text: str) -> int:
        self._ticker.pause()
        return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


TICKER = Ticker()
