"""Images are independent work: done on this computer's cores, or on a Dask cluster."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

from analysis._base.cores import on_cores
from analysis._base.errors import GazediffError
from analysis._base.progress import Progress, Reporter
from analysis._base.source import library_digest

Returned = TypeVar("Returned")

_CONNECTING_S = 15
_client: ContextVar[Any] = ContextVar("client", default=None)


@contextmanager
def on_cluster(scheduler: str | None) -> Iterator[None]:
    """Send the work on each image to a Dask cluster, for as long as a `with` block lasts.

    Parameters
    ----------
    scheduler
        The address of the Dask scheduler, as in "tcp://host:8786". None keeps the work on this computer.

    Returns
    -------
    context manager
        It gives no value.

    Examples
    --------
    >>> with on_cluster(None):
    ...     print(compare(study, comparison).headline.verdict)
    Differs
    """
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client, KilledWorker
        from distributed.client import FutureCancelledError
    except ImportError as error:
        raise GazediffError('A scheduler needs Dask. Install it with: pip install ".[cluster]"') from error
    try:
        client = Client(scheduler, timeout=_CONNECTING_S, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise GazediffError(f"No Dask scheduler answers at '{scheduler}': {error}") from error
    before = _client.set(client)
    try:
        yield
    except KilledWorker as error:
        raise GazediffError("One image ended every worker that tried it. Give them more memory.") from error
    except FutureCancelledError as error:
        raise GazediffError(f"The scheduler at '{scheduler}' was lost, or cancelled the work.") from error
    except ModuleNotFoundError as error:
        raise GazediffError(f"{error}. Install gazediff for the scheduler and every worker.") from error
    finally:
        _client.reset(before)
        client.close()


def is_on_cluster() -> bool:
    return _client.get() is not None


def for_images(
    work: Callable[..., Returned],
    *arguments: Iterable[Any],
    names: Sequence[str],
    verb: str,
    report: Reporter,
) -> Iterator[Returned]:
    """Like `map`. Outcomes come in the images' order, so that sums do not depend on who finishes first."""
    rows = zip(*arguments, strict=True)
    if is_on_cluster():
        outcomes = _in_order(_submitted(work, rows, report))
    elif len(names) == 1:  # BLAS keeps its own threads.
        outcomes = (work(*row) for row in rows)
    else:
        outcomes = on_cores(work, rows)
    with closing(outcomes):
        for done, name in enumerate(names):
            report(Progress(f"{verb} {name}", done, len(names)))
            yield next(outcomes)


def as_finished(
    work: Callable[[Any], Returned], items: Sequence[Any], report: Reporter
) -> Iterator[Returned]:
    """Run slow work on the cluster, and yield each result as it comes.

    A failure is raised only after all the other results, so that none of them is lost.
    """
    from distributed import as_completed

    failed = []
    for future in as_completed(_submitted(work, zip(items), report), loop=_client.get().loop):
        if future.status == "finished":
            yield future.result()
        else:
            failed.append(future)
    for future in failed:
        yield future.result()


def _in_order(futures: list[Any]) -> Generator[Any, None, None]:
    while futures:
        yield futures.pop(0).result()


def _submitted(work: Callable[..., Any], rows: Iterable[tuple[Any, ...]], report: Reporter) -> list[Any]:
    client = _client.get()
    if not client.nthreads():
        report(Progress("Waiting for the cluster's first worker"))
    # Sent once, and as a task: scattered data would die with its worker.
    shared = client.submit(partial(_same, work), pure=False)
    return [
        client.submit(partial(_run, library_digest(), row), shared, pure=False, priority=-index)
        for index, row in enumerate(rows)
    ]


def _same(work: Any) -> Any:
    return work


def _run(code: str, row: tuple[Any, ...], work: Callable[..., Returned]) -> Returned:
    if code != library_digest():
        raise GazediffError("A worker has another version of gazediff. Install the same everywhere.")
    return work(*row)
