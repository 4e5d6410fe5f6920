"""Getting a request's result for a page, and showing it or why it is not there."""

import threading
import time
from collections.abc import Callable
from typing import Any

from dash import Input, callback, html

from analysis import GazediffError, Request, Result
from analysis.interface.addresses import request_at
from analysis.interface.figures import Exhibit, exhibit_of
from analysis.interface.methods import Answer
from analysis.interface.words import RefusedValueError
from dashboard.components import live
from dashboard.components.actions import Click, action, action_button, redraw
from dashboard.components.choices import link_with, setter
from dashboard.components.figures import figures_of
from dashboard.components.job_card import job_card
from dashboard.components.parts import (
    Children,
    answer,
    bullets,
    caption,
    controls,
    folded,
    link_button,
    panel,
    problem,
)
from dashboard.components.tables import result_tables
from dashboard.jobs.board import Board
from dashboard.jobs.running import job_of, prepare, refusal_of, run_or_start, unfinished_job
from dashboard.jobs.tasks import RunTask
from dashboard.state.view import View, once

# Tabs and quick changes may ask for the same result, and it is worked out once.
_preparing = threading.Lock()
_MOMENT_S = 1
_DESCRIBING_PAGES = {
    "/": "Overview",
    "/heatmaps": "Heatmaps",
    "/measures": "Measures",
    "/model": "Model",
    "/scanpaths": "Scanpaths",
    "/similarity": "Similarity",
    "/time": "Time course",
    "/arrivals": "First looks",
    "/saccades": "Saccades",
    "/content": "Content",
    "/salience": "Salience",
    "/individuals": "Individuals",
}


class NoResultYetError(GazediffError):
    """`shown` takes the place of the results: a job's card, or the button that starts one."""

    def __init__(self, sentence: str, *shown: Any) -> None:
        super().__init__(sentence)
        self.shown = shown


def no_comparison(view: View, what: str = "This page") -> NoResultYetError:
    """For what has no meaning without a term."""
    why = "none is chosen under “Compare”" if view.factors else "this study has no factor with two levels"
    links = [
        link_with(name, page, {}, className="btn")
        for page, name in _DESCRIBING_PAGES.items()
        if page != view.page
    ]
    return NoResultYetError(
        f"{what} needs a comparison, and {why}.",
        caption("These pages describe the gaze as it is:"),
        controls(*links),
    )


def explained(view: View, error: Exception, page_name: str) -> Children:
    """In place of a result. With `page_name`, it heads the page."""
    if isinstance(error, NoResultYetError):
        return [answer(str(error)) if page_name else caption(str(error)), *error.shown]
    key = error.key if isinstance(error, RefusedValueError) else ""
    try:
        start = view.in_this_study(view.page, {}) if view.study else "/"
    except (GazediffError, OSError):
        start = "/" if "study" in view.query else "/data?tab=open"
    ways_on = [setter("Clear it", {key: None}) if key else None, link_button("Start afresh", start)]
    return [answer(f"{page_name} cannot be shown.") if page_name else None, problem(str(error), *ways_on)]


def result_of(view: View, request: Request[Answer]) -> Answer:
    if request.takes_term == "always" and not request.comparison.column:
        raise no_comparison(view, f"‘{request.title}’")
    if (result := run_or_start(view.study, request)) is None:
        card = job_card(view, job_of(view.study, request))
        raise NoResultYetError(f"{request.title}: there is no result yet.", card)
    return result


def result_soon(view: View, request: Request[Answer]) -> tuple[Answer | None, Children]:
    """For what a page can do without. The page shows at once, and is updated when the result is there."""
    if result := request.stored(view.study):
        return result, []
    if reason := refusal_of(view.study, request):
        return None, [caption(reason)]
    if job := unfinished_job(view.study, request):
        return None, [job_card(view, job)]
    view.pending.append(view.link_to(request))
    return None, [html.P("Working it out…", className="caption pending")]


def _request_at(address: str) -> tuple[View, Request[Any]]:
    view = View.at_address(address)
    return view, request_at(view.page, view.query, view.study)


@callback(Input("pending", "data"), prevent_initial_call=True)
def _prepare(addresses: list[str]) -> None:
    """As many as a moment allows. The page is then updated, and asks for the rest."""
    until_s = time.monotonic() + _MOMENT_S
    for view, request in map(_request_at, addresses):
        with _preparing:
            prepare(view.study, request)
        if time.monotonic() > until_s:
            break
    redraw()


@action
def start_job(_click: Click, address: str) -> None:
    view, request = _request_at(address)
    Board.of(view.study).start(view.study, RunTask.of(request))


def start_button(view: View, request: Request[Any], label: str) -> html.Button:
    return action_button(label, start_job, "primary", address=view.link_to(request))


def offer(view: View, request: Request[Any], label: str, start: html.Button | None = None) -> Any:
    """For slow work without a result: its job, even one that is out of date, or else the button that starts it."""
    job = Board.of(view.study).find(RunTask.of(request))
    if job and (job.status.state != "done" or job.order.fingerprint != view.study.fingerprint):
        return job_card(view, job, start)
    return controls(start_button(view, request, label) if start is None else start)


def how_tested(result: Result[Any]) -> html.Details:
    return folded(
        "How this was tested, and what it leaves out", html.P(result.methods()), bullets(result.account)
    )


def exhibit_layout(exhibit: Callable[[View], Exhibit], *fields: Any) -> Children:
    """The answer, then the figures under their controls."""
    exhibit = once(exhibit)
    return [
        live.result(lambda view: answer(exhibit(view).title, exhibit(view).detail)),
        panel(
            controls(*fields),
            live.result(lambda view: [figures_of(exhibit(view)), caption(exhibit(view).caption)]),
        ),
    ]


def method_layout(result: Callable[[View], Result[Any]], table_title: str, *fields: Any) -> Children:
    """A whole page, for a method that needs no more."""
    result = once(result)
    return [
        *exhibit_layout(lambda view: exhibit_of(result(view), view.look, view.page), *fields),
        live.tables(lambda view: [result_tables(view, result(view), table_title), how_tested(result(view))]),
    ]
