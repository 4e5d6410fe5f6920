"""A report's tests and figures are largely Python, so it takes processes to use all cores."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from analysis._base.cores import thread_count
from analysis._base.errors import GazediffError
from analysis._base.progress import Progress, Reporter, silent
from analysis._base.workers import is_on_cluster
from analysis.pipeline.request import Request
from analysis.study.model import Study

# Each process holds a copy of the study. A larger one's tests fill the cores by their own threads.
_MOST_FIXATIONS = 300_000


def in_processes(work: Sequence[Any], message: str, report: Reporter) -> Iterator[Any]:
    """The outcomes of joblib's `delayed` calls, in order. The processes stay for the next call."""
    from joblib import Parallel

    # Between two calls joblib replaces a process that has grown by 300 MB, and warns though no work is lost.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning)
    report(Progress(message, 0, len(work) + 1))
    pool = Parallel(thread_count(), return_as="generator", batch_size=1, pre_dispatch="all", max_nbytes=None)
    for done, outcome in enumerate(pool(work), 1):
        report(Progress(message, done, len(work) + 1))
        yield outcome


def store_side_by_side(requests: Sequence[Request[Any]], study: Study, report: Reporter) -> None:
    """Runs those that lack a stored result, where that saves time. The caller then finds the results stored."""
    from joblib import delayed

    if thread_count() == 1 or is_on_cluster() or not study.folder or len(study.fixations) > _MOST_FIXATIONS:
        return
    lacking = [each for each in requests if _is_lacking(each, study)]
    if len(lacking) > 1:
        copy = replace(study)  # Without all that it has worked out, which would have to be sent too.
        list(in_processes([delayed(_store)(each, copy) for each in lacking], "Running the tests", report))


def _is_lacking(request: Request[Any], study: Study) -> bool:
    with suppress(GazediffError):
        return request.is_stored and not request.is_slow and request.stored(study) is None
    return False


def _store(request: Request[Any], study: Study) -> None:
    with suppress(GazediffError):  # The caller meets the refusal again, and reports it.
        request.run(study, silent)
