"""The study's abstract: one answer, its size, and every method's finding."""

from typing import Any

from dash import html

from analysis import CompareRequest, DecodingResult, GazediffError, Request, planned_test
from analysis._base.words import unbroken
from analysis.catalogue import METHODS, exhibit_of
from analysis.figures import overview
from analysis.figures.exhibit import Look, Shown
from analysis.method.tested import Tested
from analysis.reporting.abstract import disagreement, name_of
from analysis.reporting.contents import current_requests, identity_of
from analysis.reporting.planned import is_test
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
from dashboard.components.results import figures_of, how_tested, offer, result_or_job, result_soon
from dashboard.components.tables import result_tables
from dashboard.jobs.running import is_large, refusal_of
from dashboard.state.catalog import current_catalog
from dashboard.state.view import View

_IMAGES_A_PAGE = 18


def body(view: View) -> Children:
    planned, about = _planned(view), folded("The study", bullets(describe_study(view.study)))
    overall = view.request(CompareRequest)
    try:
        result, cards = result_or_job(view, overall)
    except GazediffError as error:  # A number a trial may still be tested where no map can.
        refusal = _headline("The overall test cannot be run.", str(error), is_secondary=bool(planned))
        return [*planned, refusal, _findings(view, overall, None, str(error)), about]
    if result is None:
        return [_welcome(view), *(planned or [answer("The comparison has no result yet.")]), *cards, about]
    first, *rest = result_tables(view, result, "The numbers")
    return [
        _welcome(view),
        *planned,
        _headline(result.answer, result.detail, is_secondary=bool(planned)),
        bullets(result.sizes[1:]) if result.sizes[1:] else None,
        *_sizes(result),
        _findings(view, overall, None if planned else result),
        section(
            "Where gaze falls, image by image", *image_gallery(view, result, "/heatmaps", _IMAGES_A_PAGE)
        ),
        folded("Each image's numbers", *first.children[1:]),
        *rest,
        how_tested(result),
        about,
    ]


def _headline(sentence: str, detail: str, is_secondary: bool) -> Any:
    if is_secondary:
        return section("The overall test (secondary)", html.P(unbroken(f"{sentence} {detail}")))
    return answer(sentence, detail)


def _planned(view: View) -> Children:
    """The planned test's answer and figures, unless it is the overall test that follows anyway."""
    study, request = view.study, planned_test(view.study)
    if request is None or identity_of(request, study) == identity_of(view.request(CompareRequest), study):
        return []
    link = html.P(
        ["The planned test: ", html.A(name_of(request), href=view.link_to(request))], className="caption"
    )
    try:
        result, cards = result_or_job(view, request) if not request.is_slow else (request.stored(study), [])
    except GazediffError as error:
        return [answer("The planned test cannot be run.", str(error)), link]
    if result is None:
        return [answer("The planned test has no result yet."), link, *cards]
    exhibit = exhibit_of(result, Look())
    figures = html.Div([figures_of(exhibit), caption(exhibit.caption)], className="panel")
    return [link, answer(result.answer, result.detail), figures]


def _sizes(result: DecodingResult) -> Children:
    def panel(title: str, shown: Shown | None, *more: Any, **settings: Any) -> Any:
        return shown and section(title, graph(shown.figure, shown.name, **settings), *more)

    key = caption(overview.SIZES_KEY)
    return [
        panel("Where it lies", overview.headline_crops(result), height=230),
        columns(
            panel(overview.follow_ups_title(result), overview.follow_up_sizes_shown(result)),
            panel("In what way", overview.parts_shown(result), key),
        ),
        panel("Where each lies", overview.follow_up_crops(result)),
    ]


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


def _findings(
    view: View, overall: CompareRequest, main: DecodingResult | None, said: str = ""
) -> html.Section:
    """The tests that a report would hold. A verdict that is not that of `main` says why.

    `said` is an error that the page has shown already.
    """
    rows: Children = []
    refusals: list[tuple[str, str]] = []
    reasons: set[str] = set()
    for method in METHODS:
        try:
            for request in current_requests(
                method.request, view.study, overall.comparison, overall.draws.as_arguments
            ):
                if not is_test(request) or isinstance(request, CompareRequest):
                    continue
                if reason := refusal_of(view.study, request):
                    refusals.append((request.title, reason))
                else:
                    rows.append(_finding(view, request, main, reasons))
        except GazediffError as error:
            refusals.append((method.request.title, str(error)))
    for titles, reason in overview.refusals_once(refusals, said):
        rows.append(html.Li([html.Strong(titles), html.Span(), caption(reason)]))
    return section("What each method finds", html.Ul(rows, className="findings"))


def _finding(view: View, request: Request[Any], main: DecodingResult | None, reasons: set[str]) -> html.Li:
    """`reasons` are those that rows above have given, and this adds its own."""
    link = html.A(request.title, href=view.link_to(request))
    if (request.is_slow or is_large(view.study)) and request.stored(view.study) is None:
        return html.Li([link, html.Span(), offer(view, request, "Run")])
    result, waiting = result_soon(view, request)
    if result is None:
        return html.Li([link, html.Span(), html.Div(waiting)])
    why = disagreement(main, result) if main else ""
    remark = caption(why) if why and why not in reasons else None
    reasons.add(why)
    sentence = result.finding if isinstance(result, Tested) else result.answer
    verdict = _verdict(result) if isinstance(result, Tested) else html.Span()
    return html.Li(
        [link, verdict, html.Div([unbroken(f"{sentence} {overview.size_of_finding(result)}"), remark])]
    )


def _verdict(result: Tested[Any]) -> html.Span:
    return (
        html.Span("Confounded", className="verdict")
        if result.falls_with_confounds
        else badge(result.headline)
    )


frame.PAGES["/"] = frame.Page("Overview", body, with_image=False)
