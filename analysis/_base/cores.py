"""Independent pieces of work on this computer's cores. NumPy lets other threads run while it computes."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache
from itertools import starmap
from typing import Any, TypeVar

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
    import scipy.linalg  # noqa: F401 (loads NumPy's BLAS and SciPy's, so that both are limited)

    return ThreadpoolController().select(user_api="blas")


def thread_count() -> int:
    """As many threads as NumPy's linear algebra may use, so that OMP_NUM_THREADS limits ours too."""
    allowed = min((library["num_threads"] for library in _blas().info()), default=os.cpu_count() or 1)
    return min(allowed, _MOST_THREADS)


@contextmanager
def one_blas_thread() -> Iterator[bool]:
    """For work on many small matrices. Gives False if another caller has set this limit already.

    NumPy and SciPy each bring a BLAS, whose idle threads spin and hold up the other's. That triples a model's time.
    """
    if not _ALL_CORES.acquire(blocking=False):
        yield False
        return
    try:
        with _blas().limit(limits=1):
            yield True
    finally:
        _ALL_CORES.release()


def on_cores(
    work: Callable[..., Returned], rows: Iterable[tuple[Any, ...]]
) -> Generator[Returned, None, None]:
    """Like `starmap`. Only a few rows are taken ahead, so memory stays flat. Closing it stops the work."""
    threads = thread_count()
    with one_blas_thread() as has_the_cores:
        yield from _on_threads(work, rows, threads) if has_the_cores and threads > 1 else starmap(work, rows)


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
