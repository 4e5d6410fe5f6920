"""The study's abstract: one answer, its size, and every method's finding."""

from typing import Any

from dash import html

from analysis import CompareRequest, DecodingResult, GazediffError, Request
from analysis._base.words import unbroken
from analysis.catalogue import METHODS
from analysis.figures.evidence import follow_up_figure, parts_figure
from analysis.method.tested import Tested, TestRequest
from analysis.reporting.abstract import disagreement
from analysis.study.summary import describe_study
from dashboard.components import frame
from dashboard.components.gallery import image_gallery
from dashboard.components.parts import (
    Children,
    answer,
    badge,
    bullets,
    caption,
    columns,
    folded,
    graph,
    section,
)
from dashboard.components.results import how_tested, offer, result_or_job, result_soon
from dashboard.components.tables import result_tables
from dashboard.jobs.running import is_large
from dashboard.state.catalog import current_catalog
from dashboard.state.view import View

_IMAGES_A_PAGE = 18


def body(view: View) -> Children:
    result, cards = result_or_job(view, view.request(CompareRequest))
    about = folded("The study", bullets(describe_study(view.study)))
    if result is None:
        return [_welcome(view), answer("The comparison has no result yet."), *cards, about]
    first, *rest = result_tables(view, result, "The numbers")
    return [
        _welcome(view),
        answer(result.answer, result.detail),
        bullets(result.sizes[1:]) if result.sizes[1:] else None,
        section("What each method finds", html.Ul(_findings(view, result), className="findings")),
        _follow_ups(result),
        section(
            "Where gaze falls, image by image", *image_gallery(view, result, "/heatmaps", _IMAGES_A_PAGE)
        ),
        folded("Each image's numbers", *first.children[1:]),
        *rest,
        how_tested(result),
        about,
    ]


def _follow_ups(result: DecodingResult) -> html.Div | None:
    if not result.follow_ups:
        return None
    title = "Simple effects" if result.simple_effects else "Which pairs"
    return columns(
        section(title, graph(follow_up_figure(result), "follow-ups", height=260)),
        section("In what way", graph(parts_figure(result), "parts", height=260)),
    )


def _welcome(view: View) -> html.Div | None:
    if view.query or not current_catalog().shows_demos:
        return None
    ways = [
        html.A("Try the demo", href="/heatmaps" + view.search(study=view.study_key), className="btn primary"),
        html.A("Import my data", href="/data?tab=import", className="btn"),
    ]
    text = html.P(
        "Do your conditions or groups look at pictures differently, where, and can you "
        "trust it? Below is the answer for a simulated study."
    )
    return html.Div([text, *ways], className="panel welcome")


def _findings(view: View, main: DecodingResult) -> Children:
    rows = []
    for method in METHODS:
        try:
            request = method.request(
                comparison=main.comparison, shuffles=main.request.shuffles, seed=main.request.seed
            )
            if (
                isinstance(request, TestRequest)
                and not isinstance(request, CompareRequest)
                and request.suits(view.study)
            ):
                rows.append(_finding(view, main, request))
            elif request.is_slow:
                done = [
                    each
                    for each in method.request.run_before(view.study)
                    if each.comparison in (main.comparison, request.comparison)
                ]
                rows += [_finding(view, main, each) for each in done[-1:] if each.stored(view.study)]
        except GazediffError as error:
            rows.append(html.Li([html.Strong(method.request.title), html.Span(), caption(str(error))]))
    return rows


def _finding(view: View, main: DecodingResult, request: Request[Any]) -> html.Li:
    link = html.A(request.title, href=view.link_to(request))
    if is_large(view.study) and request.stored(view.study) is None:
        return html.Li([link, html.Span(), offer(view, request, "Run")])
    result, waiting = result_soon(view, request)
    if result is None:
        return html.Li([link, html.Span(), html.Div(waiting)])
    why = disagreement(main, result)
    sentence = result.finding if isinstance(result, Tested) else result.answer
    return html.Li(
        [
            link,
            badge(result.headline) if isinstance(result, Tested) else html.Span(),
            html.Div([unbroken(sentence), caption(why) if why else None]),
        ]
    )


frame.PAGES["/"] = frame.Page("Overview", body, with_image=False)
