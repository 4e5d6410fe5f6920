"""A job as the page and the tray show it. `assets/jobs.js` draws it, and keeps it up to date."""

from dataclasses import asdict
from typing import Any

from dash import html

from analysis._base.words import counted, duration
from dashboard.components.parts import widget
from dashboard.jobs.board import Board, Job, Status
from dashboard.jobs.tasks import ImportTask, RunTask, Task
from dashboard.state.view import View

_LABELS = {"running": "Running", "done": "Finished", "cancelled": "Cancelled", "failed": "Failed"}


def job_for(view: View, task: Task) -> html.Div:
    return job_card(view, Board.of(view.study).ensure(view.study, task))


def job_card(view: View, job: Job) -> html.Div:
    return widget("job", job.id, job=described(view, job))


def described(view: View, job: Job) -> dict[str, Any]:
    task, status, progress = job.order.task, job.status, job.status.progress
    is_current = job.order.fingerprint == view.study.fingerprint or not isinstance(task, RunTask)
    link = {
        "label": "Open the new study" if isinstance(task, ImportTask) else "Show the result",
        "href": view.in_this_study(task.page, task.address),
    }
    return {
        "id": job.id,
        "title": task.title,
        "subject": task.subject,
        "state": status.state,
        "label": "Queued" if job.is_running and status.is_queued else _LABELS[status.state],
        "share": progress.done / progress.total if progress.total else 0,
        "text": _text(status) if is_current or job.is_running else "The study's data have changed since.",
        "link": link if status.state == "done" and is_current else None,
        "curves": [
            [asdict(point) for point in curve]
            for curve in (progress.curve, progress.control_curve)
            if job.is_running
        ],
        "milestone": [job.order.started_s, status.state, progress.saved_images],
    }


def _text(status: Status) -> str:
    progress = status.progress
    if status.state == "done":
        return ""
    if status.state != "running":
        kept = f"Kept: {counted(progress.saved_images, 'finished image')}." if progress.saved_images else ""
        return f"{status.error} {kept}".strip()
    if status.seconds_left is None:
        return f"{progress.message}…"
    return f"{progress.message}: {progress.done / progress.total:.0%}, about {duration(status.seconds_left)} left."
