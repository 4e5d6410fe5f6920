"""How long work reports on itself."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class CurvePoint:
    step: int
    training_loss: float
    training_accuracy: float
    held_out_accuracy: float


@dataclass(frozen=True)
class Progress:
    """`done` and `total` are in any one unit of work. `total` is 0 while waiting to begin."""

    message: str
    done: int = 0
    total: int = 0
    saved_images: int = 0
    curve: tuple[CurvePoint, ...] = ()
    control_curve: tuple[CurvePoint, ...] = ()


Reporter = Callable[[Progress], None]
WAITING_FOR_DEVICE = Progress("Waiting for another training to finish")


def silent(progress: Progress) -> None:
    """The reporter for callers who do not want one."""


@contextmanager
def progress_bar(report: Reporter | None) -> Iterator[Reporter]:
    """The caller's own reporter or else, in a terminal or a notebook, a bar once the work has taken a second."""
    if report or not (sys.stderr.isatty() or "ipykernel" in sys.modules):
        yield report or silent
        return
    from tqdm import tqdm

    with tqdm(delay=1, leave=False, bar_format="{l_bar}{bar}| {remaining} left") as bar:

        def show(progress: Progress) -> None:
            bar.total = progress.total or 1
            bar.set_description(progress.message[:50], refresh=False)
            bar.update(progress.done - bar.n)

        yield show


_MOST_STEPS_UNSEEN = 20


class Pace:
    """Time left, from the rate since the work really began."""

    def __init__(self) -> None:
        self._first, self._last = (0.0, 0), Progress("")

    def seconds_left(self, progress: Progress) -> float | None:
        if not progress.total:
            return None
        step = progress.done - self._last.done
        # Another stage has begun, or a checkpoint has been taken up.
        if progress.total != self._last.total or step < 0 or (progress.curve and step > _MOST_STEPS_UNSEEN):
            self._first = time.monotonic(), progress.done
        self._last, (start_s, done_then) = progress, self._first
        if progress.done == done_then:
            return None
        return (time.monotonic() - start_s) * (progress.total - progress.done) / (progress.done - done_then)
