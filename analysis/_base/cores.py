"""Independent pieces of work on this computer's cores. NumPy lets other threads run while it computes."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from itertools import starmap
from typing import Any, TypeVar

import numpy as np  # noqa: F401 (loads the BLAS that is limited here)
from threadpoolctl import ThreadpoolController

Returned = TypeVar("Returned")

# Each thread holds a piece's arrays, and more would mostly wait for the interpreter.
_MOST_THREADS = 8
# A piece that ends this soon is mostly Python, which two threads run more slowly than one.
_HEAD_START_S = 0.004
# BLAS's limit holds for the whole process, so one caller at a time may change it.
_ALL_CORES = threading.Lock()


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def thread_count() -> int:
    """As many threads as NumPy's linear algebra may use, so that OMP_NUM_THREADS limits ours too."""
    allowed = min((library["num_threads"] for library in _blas().info()), default=os.cpu_count() or 1)
    return min(allowed, _MOST_THREADS)


def on_cores(
    work: Callable[..., Returned], rows: Iterable[tuple[Any, ...]]
) -> Generator[Returned, None, None]:
    """Like `starmap`. Only a few rows are taken ahead, so memory stays flat. Closing it stops the work."""
    threads = thread_count()
    if threads == 1 or not _ALL_CORES.acquire(blocking=False):
        yield from starmap(work, rows)
        return
    try:
        with _blas().limit(limits=1):
            yield from _on_threads(work, rows, threads)
    finally:
        _ALL_CORES.release()


def _on_threads(
    work: Callable[..., Returned], rows: Iterable[tuple[Any, ...]], threads: int
) -> Generator[Returned, None, None]:
    pool = ThreadPoolExecutor(threads)
    in_flight: deque[Future[Returned]] = deque()
    try:
        for row in rows:
            in_flight.append(pool.submit(work, *row))
            wait([in_flight[0]], _HEAD_START_S)
            while in_flight and (in_flight[0].done() or len(in_flight) > threads):
                yield in_flight.popleft().result()
        while in_flight:
            yield in_flight.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
