"""Getting a request's result for a page, and showing it."""

from typing import Any

from dash import html

from analysis import Request, Result
from analysis.catalogue import exhibit_of
from analysis.figures.exhibit import Exhibit
from analysis.method.request import Answer
from dashboard.components.job_card import job_card
from dashboard.components.parts import (
    Children,
    action,
    answer,
    bullets,
    caption,
    controls,
    folded,
    graph,
    widget,
)
from dashboard.components.tables import result_tables
from dashboard.jobs.running import job_of, refusal_of, run_or_start, unfinished_job
from dashboard.state.view import View


def result_or_job(view: View, request: Request[Answer]) -> tuple[Answer | None, Children]:
    result = run_or_start(view.study, request)
    return result, [] if result else [job_card(view, job_of(view.study, request))]


def result_soon(view: View, request: Request[Answer]) -> tuple[Answer | None, Children]:
    """For what a page can do without. The page shows at once, and is drawn again when the result is there."""
    if result := request.stored(view.study):
        return result, []
    if reason := refusal_of(view.study, request):
        return None, [caption(reason)]
    if job := unfinished_job(view.study, request):
        return None, [job_card(view, job)]
    return None, [widget("pending", request.name, address=view.link_to(request))]


def offer(view: View, request: Request[Any], label: str) -> Any:
    """For slow work: its job, or the button that starts it."""
    if job := unfinished_job(view.study, request):
        return job_card(view, job)
    return controls(start_button(view, request, label))


def start_button(view: View, request: Request[Any], label: str) -> html.Button:
    return action(label, "start", "primary", address=view.link_to(request))


def figures_of(exhibit: Exhibit, **settings: Any) -> html.Div:
    """Side by side, or in rows if there are many."""
    graphs = [
        html.Div(
            graph(each.figure, each.name, **settings),
            style={"flexGrow": each.width, "flexBasis": f"{17 * each.width}rem"},
        )
        for each in exhibit.figures
    ]
    return html.Div(graphs, className="figures")


def exhibited(exhibit: Exhibit, *fields: Any, **settings: Any) -> Children:
    """The answer, then the figures under their controls."""
    panel = [
        controls(*fields) if any(each is not None for each in fields) else None,
        figures_of(exhibit, **settings),
        caption(exhibit.caption),
    ]
    return [answer(exhibit.title, exhibit.detail), html.Div(panel, className="panel")]


def how_tested(result: Result[Any]) -> html.Details:
    return folded(
        "How this was tested, and what it leaves out", html.P(result.methods()), bullets(result.account)
    )


def method_page(view: View, request: Request[Any], page: str, title: str, *fields: Any) -> Children:
    """A whole page, for a method that needs no more. `title` heads its table."""
    result, cards = result_or_job(view, request)
    if result is None:
        return [answer(f"{request.title}: there is no result yet."), controls(*fields), *cards]
    return [
        *exhibited(exhibit_of(result, view.look, page), *fields),
        *result_tables(view, result, title),
        how_tested(result),
    ]
