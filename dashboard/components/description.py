"""The Overview of a study that is described as it is."""

from dataclasses import replace
from typing import Any

from dash import html

from analysis import GazediffError, HeatmapsRequest, MeansRequest, Request, SummaryRequest
from analysis.interface.figures import METHODS, Look, places
from analysis.interface.reports import current_requests
from analysis.interface.words import unbroken
from dashboard.components.figures import figures_of
from dashboard.components.parts import Children, caption, section
from dashboard.components.results import offer, result_soon
from dashboard.jobs.running import is_large
from dashboard.state.view import View

_MOST_MAPS = 3


def first_maps(view: View) -> html.Section:
    names = [name for name in view.study.stimuli if name in view.kept_images][:_MOST_MAPS]
    maps = [view.request(HeatmapsRequest, stimulus=name, participant=None).run(view.study) for name in names]
    shown = [places.heatmaps(each, Look()) for each in maps[: 1 if view.comparison.aligned else None]]
    return section(
        "Where gaze falls",
        figures_of(replace(shown[0], figures=[figure for each in shown for figure in each.figures])),
        caption("Each map has its own scale. The Heatmaps page has every image."),
    )


def other_descriptions(view: View) -> html.Section:
    """What else a report would hold."""
    usual = view.request(MeansRequest)
    rows: Children = []
    for kind in (each.request for each in METHODS):
        if kind not in (SummaryRequest, HeatmapsRequest, MeansRequest):
            requests = current_requests(kind, view.study, view.comparison, usual.draws.as_arguments)
            rows += [_row(view, each) for each in requests]
    return section("What each method finds", html.Ul(rows, className="findings"))


def _row(view: View, request: Request[Any]) -> html.Li:
    link = html.A(request.title, href=view.link_to(request))
    shown: Any
    try:
        if not request.is_stored and not is_large(view.study):
            shown = unbroken(request.run(view.study).answer)
        elif (request.is_slow or is_large(view.study)) and request.stored(view.study) is None:
            shown = offer(view, request, "Run") if request.is_stored else None
        else:
            result, waiting = result_soon(view, request)
            shown = unbroken(result.answer) if result else waiting
    except GazediffError as error:
        shown = caption(str(error))
    return html.Li([link, html.Span(), html.Div(shown)])
