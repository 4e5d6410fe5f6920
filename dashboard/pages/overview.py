"""The study's abstract: one answer, its size, and every method's finding."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from dash import html

from analysis import (
    CompareRequest,
    DecodingResult,
    GazediffError,
    Means,
    MeansRequest,
    MeasuresRequest,
    Request,
    planned_test,
)
from analysis.interface.figures import METHODS, Look, Shown, exhibit_of, overview
from analysis.interface.methods import Tested
from analysis.interface.reports import current_requests, disagreement, identity_of, is_test, name_of
from analysis.interface.rois import rois_vary_by_trial
from analysis.interface.studies import describe_study
from analysis.interface.words import unbroken
from dashboard.components import live
from dashboard.components.choices import link_with
from dashboard.components.description import first_maps, other_descriptions
from dashboard.components.figures import figures_of, graph
from dashboard.components.frame import Page, add_page
from dashboard.components.gallery import gallery_fields, image_gallery
from dashboard.components.parts import (
    Children,
    answer,
    badge,
    bullets,
    caption,
    columns,
    controls,
    folded,
    panel,
    section,
)
from dashboard.components.results import NoResultYetError, how_tested, offer, result_of, result_soon
from dashboard.components.tables import result_tables
from dashboard.jobs.running import is_large, refusal_of
from dashboard.state.catalog import current_catalog
from dashboard.state.view import View, once

_IMAGES_A_PAGE = 18


@once
def _overall(view: View) -> DecodingResult:
    return result_of(view, view.request(CompareRequest))


def _overall_or_refusal(view: View) -> tuple[DecodingResult | None, str]:
    """A number a trial may still be tested where no map can."""
    try:
        return _overall(view), ""
    except NoResultYetError:
        raise
    except GazediffError as error:
        _ = view.selection, view.request(CompareRequest)  # A bad value, though, leaves nothing to test.
        return None, str(error)


def _of_overall(draw: Callable[[View, DecodingResult], Any]) -> live.Draw:
    """For parts that have nothing to add to a refusal."""
    return lambda view: (result := _overall_or_refusal(view)[0]) and draw(view, result)


def _answer(view: View) -> Children:
    result, refusal = _overall_or_refusal(view)
    is_secondary = _leading_request(view) is not None
    if result is None:
        return [_headline("The overall test cannot be run.", refusal, is_secondary)]
    return [_headline(result.answer, " ".join(result.sizes[:1]), is_secondary)]


def _in_words(_view: View, result: DecodingResult) -> html.Section | None:
    if list(result.sizes) == [result.detail]:  # It stands under the headline already.
        return None
    more_sizes = bullets(result.sizes[1:]) if result.sizes[1:] else None
    return section("The overall test in words", html.P(unbroken(result.detail)), more_sizes)


def _headline(sentence: str, detail: str, is_secondary: bool) -> Any:
    if is_secondary:
        return section("The overall test (secondary)", html.P(unbroken(f"{sentence} {detail}")))
    return answer(sentence, detail)


@once
def _leading_request(view: View) -> Request[Any] | None:
    """The test that goes before the overall test or, without a term, before the means. As in a report."""
    study, request = view.study, planned_test(view.study)
    if request is None and view.has_term and rois_vary_by_trial(study):
        return view.request(MeasuresRequest)
    main: Any = CompareRequest if view.has_term else MeansRequest
    is_other = request and identity_of(request, study) != identity_of(view.request(main), study)
    return request if is_other else None


def _leading(view: View) -> Children:
    if (request := _leading_request(view)) is None:
        return []
    is_planned = planned_test(view.study) is not None
    called = "The planned test" if is_planned else "The test of the measures"
    why = (
        "The planned test: "
        if is_planned
        else "The ROIs vary by trial, which maps cannot see, so this leads: "
    )
    link = html.P([why, html.A(name_of(request), href=view.link_to(request))], className="caption")
    try:
        result = request.stored(view.study) if request.is_slow else result_of(view, request)
    except NoResultYetError as waiting:
        return [answer(f"{called} has no result yet."), link, *waiting.shown]
    except GazediffError as error:
        return [answer(f"{called} cannot be run.", str(error)), link]
    if result is None:
        return [answer(f"{called} has no result yet."), link]
    exhibit = exhibit_of(result, Look())
    return [link, answer(result.answer, result.detail), panel(figures_of(exhibit), caption(exhibit.caption))]


def _sizes(_view: View, result: DecodingResult) -> Children:
    def titled(title: str, shown: Shown | None, *more: Any, **settings: Any) -> Any:
        return shown and section(title, graph(shown.figure, shown.name, **settings), *more)

    key = caption(overview.SIZES_KEY)
    return [
        titled("Where it lies", overview.headline_crops(result), height="230px"),
        columns(
            titled(overview.follow_ups_title(result), overview.follow_up_sizes_shown(result)),
            titled("In what way", overview.parts_shown(result), key),
        ),
        titled("Where each lies", overview.follow_up_crops(result)),
    ]


def _welcome(view: View) -> html.Div | None:
    if view.query.keys() != {"study"} or not (current_catalog().shows_demos and view.study.simulated):
        return None
    ways = [
        link_with("Try the demo", "/heatmaps", {}, className="btn primary"),
        html.A("Import my data", href="/data?tab=import", className="btn"),
    ]
    text = html.P(
        "Do your conditions or groups look at pictures differently, where, and can you "
        "trust it? Below is the answer for a simulated study."
    )
    return html.Div([text, *ways], className="panel welcome")


def _findings(view: View) -> html.Section:
    """The tests that a report would hold. A verdict that is not the overall test's says why."""
    overall, (main, said) = view.request(CompareRequest), _overall_or_refusal(view)
    main = None if _leading_request(view) else main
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


def _gallery(view: View) -> Children:
    if (result := _overall_or_refusal(view)[0]) is None:
        return [caption("This needs the overall test.")]
    return image_gallery(view, result, "/heatmaps", _IMAGES_A_PAGE)


def _details(view: View, result: DecodingResult) -> Children:
    return [result_tables(view, result, "Each image's numbers"), how_tested(result)]


def _means(view: View) -> Children:
    means: Means = result_of(view, view.request(MeansRequest))
    exhibit = exhibit_of(means, Look())
    opening = (
        section("The means (secondary)", html.P(unbroken(f"{exhibit.title} {exhibit.detail}")))
        if _leading_request(view)
        else answer(exhibit.title, exhibit.detail)
    )
    return [opening, panel(figures_of(exhibit), caption(exhibit.caption))]


_DESCRIBED = [live.result(_means), live.result(first_maps), live.result(other_descriptions)]
_COMPARED = [
    live.result(_answer),
    live.result(_of_overall(_sizes)),
    live.result(_of_overall(_in_words)),
    live.result(_findings),
    section("Where gaze falls, image by image", controls(*gallery_fields()), live.result(_gallery)),
    live.tables(_of_overall(_details)),
]


def _body(view: View) -> Children:
    with suppress(GazediffError, OSError):  # The answer says what is wrong.
        if not view.has_term:
            return _DESCRIBED
    return _COMPARED


add_page(
    Page(
        "/",
        "Overview",
        [
            live.control(_welcome),
            live.result(_leading),
            live.layout(_body),
            live.tables(lambda view: folded("The study", bullets(describe_study(view.study)))),
        ],
        question="What is the answer?",
        place=1,
        terms=("p", "Adjusted p", "People in general", "These participants", "Typicality", "Confound", "ROI"),
        with_image=False,
    )
)
