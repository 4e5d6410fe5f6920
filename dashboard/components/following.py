"""Keeping a page up with its study's jobs, and with whether the server is there.

While jobs run, a background callback watches them. Each of its reports brings the cards and the sidebar up to date,
and a milestone has the page drawn again. `assets/connection.js` notices a job that was started elsewhere.
"""

import time
from typing import Any

import dash_bootstrap_components as dbc
from dash import (
    ALL,
    ClientsideFunction,
    Input,
    Output,
    Patch,
    State,
    callback,
    clientside_callback,
    ctx,
    dcc,
    html,
    no_update,
)

from analysis import GazediffError
from analysis.interface.figures import learning_curve_figure
from analysis.interface.words import counted
from dashboard.components.job_card import LABELS, milestone_of, progress_text
from dashboard.components.parts import marks
from dashboard.jobs.board import Board, Job
from dashboard.jobs.tasks import TimingTask
from dashboard.jobs.watcher import LOOK_EVERY_S, watch
from dashboard.state.view import View

_HEARTBEAT_MS = 2_000
_STORES = (
    "server-news",
    "job-news",
    "jobs-known",
    "milestone",
    "to-watch",
    "watched",
    "watch-ended",
    "is-watching",
    "unwatched",
)


def connection_notice() -> html.Div:
    return html.Div(id="connection", role="alert")


def indicator() -> html.Div:
    """It stands under the menu, so that no link moves when a job begins or ends."""
    bar = html.Div(dbc.Progress(id="jobs-bar", value=0), **{"aria-hidden": "true"})  # type: ignore[arg-type]
    link = html.A([html.Span(id="jobs-text"), bar], id="jobs-link", href="/jobs", **marks(page="/jobs"))
    return html.Div(
        [
            link,
            dcc.Interval(id="heartbeat", interval=_HEARTBEAT_MS),
            *(dcc.Store(id=name) for name in _STORES),
        ]
    )


callback(
    Output("watch-ended", "data"),
    Input("watched", "data"),
    background=True,
    running=[(Output("is-watching", "data"), True, False)],
    progress=[Output("job-news", "data"), Output("jobs-bar", "value")],
    interval=int(1000 * LOOK_EVERY_S),
    prevent_initial_call=True,
)(watch)


@callback(
    output={
        "bars": Output({"job-bar": ALL, "in": ALL}, "value"),
        "texts": Output({"job-text": ALL, "in": ALL}, "children"),
        "curves": Output({"job-curves": ALL, "in": ALL}, "figure"),
        "summary": Output("jobs-text", "children"),
        "kind": Output("jobs-link", "className"),
        "known": Output("jobs-known", "data"),
        "milestone": Output("milestone", "data"),
        "to_watch": Output("to-watch", "data"),
    },
    inputs={
        "cards": Input({"job": ALL, "in": ALL}, "data-milestone"),
        "server": Input("server-news", "data"),
        "unwatched": Input("unwatched", "data"),
        "_news": Input("job-news", "data"),
        "search": State("url", "search"),
        "known": State("jobs-known", "data"),
        "watched": State("to-watch", "data"),
    },
)
def _follow(
    cards: list[str], server: Any, unwatched: Any, _news: Any, search: str | None, known: Any, watched: Any
) -> dict[str, Any]:
    view = View.from_search(search)
    try:
        board = Board.of(view.study)
        jobs, workers = {job.id: job for job in board.jobs()}, board.workers()
    except (GazediffError, OSError):  # The page says what is wrong.
        jobs, workers = {}, {}
    on_page = {each["id"]["job"]: card for each, card in zip(ctx.inputs_list[0], cards, strict=True)}
    now = {job_id: milestone_of(job) for job_id, job in jobs.items()}
    if not known or known["study"] != view.study_key:
        known = {"milestones": now | on_page, "ended": ""}
    # Each milestone has the page drawn once, and not at all if its card shows it already.
    news = [
        jobs[job_id]
        for job_id, milestone in now.items()
        if milestone not in (known["milestones"].get(job_id), on_page.get(job_id))
    ]
    ended = next((job.id for job in news if not job.is_running), known["ended"])
    ended = "" if ended in on_page else ended
    summary, kind = _summary(list(jobs.values()), jobs.get(ended))
    to_watch = {"workers": workers, "server": server and server["id"], "after": unwatched}
    bars, texts, curves = (
        [jobs.get(each["id"][name]) for each in outputs]
        for name, outputs in zip(("job-bar", "job-text", "job-curves"), ctx.outputs_list, strict=False)
    )
    return {
        "bars": [_percent_done(job) if job else no_update for job in bars],
        "texts": [progress_text(job.status) if job and job.is_running else no_update for job in texts],
        "curves": [_curves(job) if job else no_update for job in curves],
        "summary": summary,
        "kind": kind,
        "known": {"study": view.study_key, "milestones": now, "ended": ended},
        "milestone": time.time() if news else no_update,
        "to_watch": to_watch if workers and server and to_watch != watched else no_update,
    }


def _summary(jobs: list[Job], ended: Job | None) -> tuple[str, str]:
    """The sidebar's words and their class. A job that ended out of sight is named until its card has been seen."""
    if running := sum(job.is_running and not isinstance(job.order.task, TimingTask) for job in jobs):
        return f"{counted(running, 'job')} running", "at-work"
    if ended and not ended.is_running and not isinstance(ended.order.task, TimingTask):
        return f"{ended.order.task.title}: {LABELS[ended.status.state].lower()}", "ended"
    return "", ""


def _percent_done(job: Job) -> float:
    progress = job.status.progress
    return 100 * progress.done / progress.total if progress.total else 0


def _curves(job: Job) -> Patch:
    progress, patch = job.status.progress, Patch()
    figure = learning_curve_figure(progress.curve, progress.control_curve)
    for index, trace in enumerate(figure["data"]):
        patch["data"][index].update({"x": trace["x"], "y": trace["y"]})
    patch["layout"]["xaxis"] = figure["layout"]["xaxis"]
    return patch


# Dash holds a callback back while any that feeds it is at work, and a watcher is at work for minutes.
# So these pass their news on without being one another's inputs.
for _source, _script in {
    "to-watch": "data => void dash_clientside.set_props('watched', {data})",
    "is-watching": "is => { if (!is) dash_clientside.set_props('unwatched', {data: Date.now()}); }",
    "milestone": "() => void gazediff.address.showNews()",
}.items():
    clientside_callback(_script, Input(_source, "data"), prevent_initial_call=True)
clientside_callback(ClientsideFunction("connection", "check"), Input("heartbeat", "n_intervals"))
