"""A job's card. It is drawn again only at a milestone; in between, `following.py` fills in its progress."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import dcc, html

from analysis.interface.addresses import settings_of
from analysis.interface.figures import key_of, learning_curve_figure
from analysis.interface.words import counted, duration
from dashboard.components import live
from dashboard.components.actions import Click, action, action_button
from dashboard.components.figures import GRAPH_CONFIG
from dashboard.components.parts import caption, link_button, marks
from dashboard.jobs.board import Board, Job, Status, holder_of_device
from dashboard.jobs.lapses import lapse_of
from dashboard.jobs.tasks import AddTask, ImportTask, RunTask, Task
from dashboard.state.catalog import current_catalog
from dashboard.state.view import View

LABELS = {"running": "Running", "done": "Finished", "cancelled": "Cancelled", "failed": "Failed"}


@action
def cancel(click: Click, job_id: str) -> None:
    board = Board.of(click.view.study)
    if job := board.with_id(job_id):
        board.cancel(job)


@action
def cancel_holder(click: Click, job_id: str) -> None:
    """Of the device, for a training whose study this server cannot open."""
    for waiting in Board.of(click.view.study).jobs():
        if (holder := holder_of_device(waiting)) and holder.id == job_id:
            Board.at(holder.order.study_folder).cancel(holder)


@action
def start_again(click: Click, job_id: str) -> None:
    board = Board.of(click.view.study)
    if job := board.with_id(job_id):
        board.start(click.view.study, job.order.task)


def job_for(view: View, task: Task) -> html.Div:
    return job_card(view, Board.of(view.study).ensure(view.study, task))


def milestone_of(job: Job) -> str:
    """Changes whenever its card or its results do."""
    status, holder = job.status, holder_of_device(job)
    stage = status.state, status.is_queued, status.progress.saved_images, bool(status.progress.curve)
    return str((job.order.started_s, *stage, holder and holder.order.started_s))


def job_card(view: View, job: Job, start: html.Button | None = None) -> html.Div:
    """start: a button of the page's own, in place of the one that runs the job again."""
    task, status, lapse = job.order.task, job.status, lapse_of(view.study, job)
    label, kind = LABELS[status.state], str(status.state)
    way_on: html.Button | html.A | None
    if job.is_running:
        label = "Queued" if status.is_queued or job.waits_for_device else label
        way_on, body = action_button("Cancel", cancel, job_id=job.id), _progress(view, job)
    elif status.state == "done" and not lapse:
        way_on, body = _result_link(view, task), []
    else:
        way_on = _way_to_retry(view, job) if start is None else start
        body = [caption(text)] if (text := _ending(status, is_current=not lapse)) else []
        if lapse and status.state == "done":
            label, kind = lapse.label, "lapsed"
    names = html.Div([html.Strong(task.title), html.Span(task.subject, className="caption")])
    head = html.Div([html.Span(label, className=f"state {kind}"), names, way_on], className="head")
    return html.Div(
        [head, caption(lapse.reason) if lapse else None, *body],
        id=live.movable_id("job", job.id),
        className="panel job",
        **marks(milestone=milestone_of(job)),
    )


def _way_to_retry(view: View, job: Job) -> html.Button | html.A | None:
    """An import or addition starts again only from its form, which may have been corrected since."""
    if not isinstance(job.order.task, ImportTask | AddTask):
        return action_button("Train again" if job.is_training else "Run again", start_again, job_id=job.id)
    tab = job.order.task.kind
    is_at_form = (view.page, view.get("tab")) == ("/data", tab)
    return None if is_at_form else link_button("Back to the form", view.in_this_study("/data", {"tab": tab}))


def _result_link(view: View, task: Task) -> html.A:
    """It stays on the image in view, unless the job chose its own."""
    address: dict[str, Any] = dict(task.address)
    if isinstance(task, RunTask) and all(
        each.key != "image" for each in settings_of(type(task.request)).values()
    ):
        address.setdefault("image", view.get("image"))
    label = "Open the new study" if isinstance(task, ImportTask) else "Show the result"
    return link_button(label, view.in_this_study(task.page, address))


def _progress(view: View, job: Job) -> list[Any]:
    holder = holder_of_device(job)
    curves = dcc.Graph(
        id=live.movable_id("job-curves", job.id),
        figure=learning_curve_figure((), ()),
        config=GRAPH_CONFIG,
        responsive=True,
        className="curves",
        style={"height": "13rem"},
    )
    return [
        html.Div(dbc.Progress(id=live.movable_id("job-bar", job.id), value=0), **{"aria-hidden": "true"}),  # type: ignore[arg-type]
        html.P(id=live.movable_id("job-text", job.id), className="caption progress-text"),
        _whose(view, holder) if holder else None,
        curves if job.status.progress.curve else None,
    ]


def _whose(view: View, holder: Job) -> html.Div:
    folder = holder.order.study_folder
    name = current_catalog().names.get(key := key_of(folder))
    study = (
        "this study" if key == view.study_key else f"the study “{name}”" if name else f"the study in {folder}"
    )
    way_on = (
        link_button("Show that training", view.in_this_study("/jobs", {"study": key}))
        if name
        else action_button("Cancel that training", cancel_holder, job_id=holder.id)
    )
    return html.Div([caption(f"AlexNet is training on {study}."), way_on], className="holder")


def _ending(status: Status, is_current: bool) -> str:
    saved = status.progress.saved_images
    kept = f"Kept: {counted(saved, 'finished image')}." if saved and is_current else ""
    return f"{status.error} {kept}".strip()


def progress_text(status: Status) -> str:
    progress = status.progress
    if status.seconds_left is None:
        return f"{progress.message}…"
    return f"{progress.message}: {progress.done / progress.total:.0%}, about {duration(status.seconds_left)} left."
