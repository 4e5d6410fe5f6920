"""Whether what a job made still holds."""

from contextlib import suppress
from dataclasses import dataclass

from analysis import AlexNetRequest, GazediffError, Study
from analysis.interface.methods import Networks
from analysis.interface.studies import folder_of, read_settings
from dashboard.jobs.board import Job
from dashboard.jobs.tasks import AddTask, ImportTask, ReportTask, RunTask


@dataclass(frozen=True)
class Lapse:
    label: str
    reason: str


def lapse_of(study: Study, job: Job) -> Lapse | None:
    task, is_done = job.order.task, job.status.state == "done"
    if isinstance(task, AddTask):
        part = job.status.added_part
        is_undone = part is not None and part not in read_settings(folder_of(study)).added
        return Lapse("Undone", "This addition was taken out of the study again.") if is_undone else None
    if is_done and isinstance(task, ImportTask | ReportTask) and not task.out.exists():
        return Lapse("Gone", "What it saved has been moved or deleted.")
    if not isinstance(task, RunTask | ReportTask) or job.order.fingerprint == study.fingerprint:
        return None
    if is_done and isinstance(task, RunTask) and _is_still_trained(study, task):
        return None
    return Lapse("Out of date", "The study's data have changed since it began.")


def _is_still_trained(study: Study, task: RunTask) -> bool:
    """A network outlasts a change that leaves its own image's gaze alone."""
    if isinstance(task.request, AlexNetRequest):
        with suppress(GazediffError):
            networks = Networks(study, task.request)
            return len(networks.stored()) == len(networks.images)
    return False
