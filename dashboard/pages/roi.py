"""ROI sensitivity: draw ROIs, and drag their margin."""

import time
from collections import Counter
from typing import Any

from dash import Input, Output, State, callback, dcc, html
from dash.exceptions import PreventUpdate

from analysis import GazediffError, RoiRequest, RoiSweep, saved_rois
from analysis.figures.roi import (
    OUTLINES_KEY,
    picture_overlay,
    picture_settings,
    slider_picture,
    slider_settings,
)
from analysis.methods.roi import wording
from analysis.methods.roi.settings import MEASURES, paper_margin_px
from analysis.question.term import MOST_LEVELS
from analysis.study.rois.entries import entry_of
from dashboard.components import frame
from dashboard.components.choices import menu, toggle
from dashboard.components.parts import Children, answer, caption, controls, widget
from dashboard.components.results import how_tested, result_or_job
from dashboard.components.rois import name_field
from dashboard.components.tables import result_tables
from dashboard.state.view import View

_PARTS = ("roi-answer", "roi-results", "roi-details")


def body(view: View) -> Children:
    """The results are drawn again after each saved edit, and the editor never is."""
    first, results, details = (
        html.Div(part, id=name) for name, part in zip(_PARTS, _results(view), strict=True)
    )
    page = html.Div(
        [html.Div(_editor(view), className="panel"), html.Div(results, className="panel")],
        className="roi-page",
    )
    return [first, page, details, dcc.Store(id="roi-saved")]


def _editor(view: View) -> html.Div:
    stimulus, rois = view.stimulus, saved_rois(view.study)
    usual = Counter(roi.name for roi in rois).most_common(1)
    return widget(
        "editor",
        "rois",
        study=view.study_key,
        stimulus=stimulus.name,
        images=list(view.study.stimuli),
        picture=picture_settings(view.study, stimulus) | {"label": f"ROIs and fixations on {stimulus.name}"},
        entries=[entry_of(roi) for roi in rois if roi.stimulus == stimulus.name],
        newName=view.get("roi") or (usual[0][0] if usual else "ROI"),
        readAt=time.time(),
    )


@callback(
    *(Output(name, "children") for name in _PARTS),
    Output("roi-saved", "data"),
    Input("roi-saved", "data"),
    State("shown", "data"),
    prevent_initial_call=True,
)
def _after_saving(is_saved: Any, shown: dict[str, Any]) -> Any:
    """The store is emptied, since it outlives its page and would call this again on the next."""
    if not is_saved:
        raise PreventUpdate
    return *_results(View.from_search(shown["search"])), False


def _results(view: View) -> tuple[Any, Children, Children]:
    fields = _fields(view)
    bare = widget("margins", "rois", overlay=picture_overlay(view.selection, view.stimulus, None, (0,)))
    if not saved_rois(view.study):
        return (
            answer("There are no ROIs yet.", "Draw one on the picture, or import a file of them."),
            [bare],
            [],
        )
    try:
        sweep, cards = result_or_job(view, view.request(RoiRequest))
    except GazediffError as error:
        return answer("These ROIs cannot be tested.", str(error)), [controls(*fields), bare], []
    if sweep is None:
        return answer("The ROIs have no result yet."), [controls(*fields), bare, *cards], []
    area = sweep.area(view.look.area)
    if len(sweep.areas) > 1:
        fields.append(menu("Show", "area", [each.name for each in sweep.areas], area.name))
    settings = slider_settings(sweep, area, view.look.margin_index(sweep.margins_px))
    overlay = slider_picture(sweep, area, view.stimulus.name)["overlay"]
    margins = widget("margins", "rois", **settings, overlay=overlay, paper=_as_in_paper(view, sweep))
    advice = (
        "Choosing the margin that works is a multiple test. Report the p above, or a margin fixed in advance."
    )
    results = [
        controls(*fields),
        margins,
        caption(f"{area.anova.description} {OUTLINES_KEY} Dots: participants. Band: 95% interval. {advice}"),
    ]
    return (
        answer(sweep.answer, sweep.detail),
        results,
        [*result_tables(view, sweep, "Each margin"), how_tested(sweep)],
    )


def _as_in_paper(view: View, sweep: RoiSweep) -> dict[str, Any] | None:
    smaller_px = paper_margin_px(view.study)
    if not {0, smaller_px} <= {*sweep.margins_px}:
        return None
    text = " ".join(wording.smaller_versus_larger(sweep, sweep.area(view.look.area), smaller_px))
    return {"steps": [sweep.margins_px.index(each) for each in (smaller_px, 0)], "text": text}


def _fields(view: View) -> Children:
    study, comparison = view.study, view.comparison
    measures = {name: each.label for name, each in MEASURES.items() if study.has(each.needs)}
    seconds = {"stimulus": "image"} | ({"roi": "ROI"} if name_field(view) else {})
    seconds |= {
        name: name
        for name in view.factors
        if name != comparison.column and len(study.levels(name)) <= MOST_LEVELS
    }
    count = len(study.levels(comparison.column))
    return [
        menu("Measure", "measure", measures, view.get("measure", "share")),
        name_field(view),
        menu("ANOVA's second factor", "across", seconds, view.get("across", "stimulus"))
        if len(seconds) > 1
        else None,
        toggle(
            "Levels in the ANOVA",
            "anova",
            {"two": "Those chosen", "all": f"All {count}"},
            view.get("anova", "two"),
        )
        if 0 < len(comparison.levels) < count <= MOST_LEVELS
        else None,
    ]


frame.PAGES["/roi"] = frame.Page("ROI sensitivity", body)
