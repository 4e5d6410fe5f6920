"""Running a request at once if it is quick, and as a job if not."""

import time
from contextlib import suppress
from typing import Any

from analysis import GazediffError, Request, Study
from analysis.interface.methods import Answer
from analysis.interface.storage import Pace, Progress
from dashboard.jobs.board import Board, Job
from dashboard.jobs.tasks import RunTask

# Work that looks like taking longer is handed to a job, which shows its progress and outlives the page.
_PATIENCE_S, _MOST_S = 2, 6
_MOST_FIXATIONS = 100_000
_MOST_REFUSALS = 200
_refusals: dict[str, str] = {}


class _TooSlowError(Exception):
    pass


def is_large(study: Study) -> bool:
    return len(study.fixations) >= _MOST_FIXATIONS


def run_or_start(study: Study, request: Request[Answer]) -> Answer | None:
    """The result, or None if a job is making it."""
    if (result := request.stored(study)) is not None:
        return result
    is_untried = unfinished_job(study, request) is None
    if not request.is_slow and (not request.is_stored or (is_untried and not is_large(study))):
        start_s, pace = time.monotonic(), Pace()

        def give_up_if_slow(progress: Progress) -> None:
            spent_s = time.monotonic() - start_s
            left_s = pace.seconds_left(progress) or 0
            # A job starts afresh, so what is already done counts against it.
            is_slow = progress.done > 1 and left_s > _PATIENCE_S + spent_s
            if request.is_stored and (is_slow or spent_s > _MOST_S):
                raise _TooSlowError

        with suppress(_TooSlowError):
            return request.run(study, give_up_if_slow)
    job_of(study, request)
    return None


def unfinished_job(study: Study, request: Request[Any]) -> Job | None:
    """One that is running, was cancelled or failed."""
    job = Board.of(study).find(RunTask.of(request))
    return job if job and job.status.state != "done" else None


def job_of(study: Study, request: Request[Any]) -> Job:
    return Board.of(study).ensure(study, RunTask.of(request))


def prepare(study: Study, request: Request[Any]) -> None:
    """`run_or_start` for a page that is already on screen. A refusal is kept for when it is drawn again."""
    try:
        if run_or_start(study, request) and request.stored(study) is None:
            raise GazediffError("This result cannot be stored, so it shows only on its own page.")
    except GazediffError as error:
        if len(_refusals) > _MOST_REFUSALS:
            _refusals.clear()
        _refusals[request.key(study)] = str(error)


def refusal_of(study: Study, request: Request[Any]) -> str:
    return _refusals.get(request.key(study), "")
