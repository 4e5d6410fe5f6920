"""ROI sensitivity: draw ROIs, and drag their margin."""

import time
from collections import Counter
from contextlib import suppress
from typing import Any

from dash import html

from analysis import GazediffError, RoiRequest, RoiSweep, saved_rois
from analysis.interface.figures import Figure, exhibit_of, picture_url
from analysis.interface.figures import roi as figures
from analysis.interface.methods import MEASURES
from analysis.interface.questions import MOST_LEVELS
from analysis.interface.rois import COLUMNS, OPTIONS
from dashboard.components import live
from dashboard.components.choices import menu
from dashboard.components.figures import download_buttons
from dashboard.components.finding import finding_layout, finding_section, is_finding
from dashboard.components.frame import Page, add_page
from dashboard.components.margins import margin_figures, margin_panel
from dashboard.components.parts import Children, answer, caption, controls, panel, widget
from dashboard.components.results import NoResultYetError, how_tested, result_of
from dashboard.components.rois import lapsed_rois, name_field
from dashboard.components.settings import setting
from dashboard.components.slots import slots_section
from dashboard.components.tables import result_tables
from dashboard.state.roi_entries import entries_on
from dashboard.state.view import View, once

_SECOND_FACTORS = {"stimulus": "image", "roi": "ROI"}


@once
def _sweep(view: View) -> RoiSweep:
    if not saved_rois(view.study):
        raise NoResultYetError(
            "There are no ROIs yet.",
            caption("Draw one on the picture, import a file of them, or find one from examples below."),
        )
    if not view.has_term:  # As tall as the lines above, so that the first shape does not move the editor.
        raise NoResultYetError(
            "Without a comparison, no margin is tested here.",
            caption("The Measures and First looks pages describe the gaze in these ROIs."),
        )
    return result_of(view, view.request(RoiRequest))


def _editor_setup(view: View) -> html.Div:
    read_at = time.time()  # Before the reading, so that it never passes for newer than a save.
    stimulus, rois = view.stimulus, saved_rois(view.study)
    usual = Counter(roi.name for roi in rois if roi.is_plain).most_common(1)
    picture = figures.picture_settings(view.study, stimulus) | {
        "label": f"ROIs and fixations on {stimulus.name}"
    }
    if is_finding(view):  # No coloured fixations lie on it, so it keeps its own colours.
        picture |= {"url": picture_url(view.study, stimulus), "label": f"ROIs on {stimulus.name}"}
    return widget(
        "editor",
        "rois",
        study=view.study_key,
        stimulus=stimulus.name,
        images=list(view.study.stimuli),
        picture=picture,
        entries=entries_on(rois, [stimulus.name])[stimulus.name],
        newName=view.get("find") or view.get("roi") or (usual[0][0] if usual else "ROI"),
        importLabels={each.argument: each.label for each in (*OPTIONS.values(), COLUMNS)},
        readAt=read_at,
    )


def _overlay(view: View) -> html.Div:
    """The fixations on the editor's picture, and with a result the ROI's outlines."""
    try:
        sweep = _sweep(view)
        overlay = figures.slider_picture(sweep, sweep.area(view.look.area), view.stimulus.name)["overlay"]
    except GazediffError:
        overlay = figures.picture_overlay(view.selection, view.stimulus, None, (0,))
    return widget("overlay", "rois", **overlay, stimulus=view.stimulus.name)


def _figures(view: View) -> Children:
    """The script takes the slider's step from the address."""
    sweep = _sweep(view)
    area = sweep.area(view.look.area)
    settings = figures.slider_settings(sweep, area, sweep.drawn_index)
    return margin_figures(settings | {"paper": figures.paper_switch(sweep, area)}, "roi")


def _downloads(view: View) -> dict[str, Figure]:
    return {each.name: each.figure for each in exhibit_of(_sweep(view), view.look, view.page).figures}


def _has_rois(view: View) -> bool:
    return bool(saved_rois(view.study))


def _measures(view: View) -> list[str]:
    return [name for name, each in MEASURES.items() if view.study.has(each.needs)]


@once
def _areas(view: View) -> list[str]:
    """Those on a picture that the filters keep."""
    if not _has_rois(view):
        return []
    areas = view.request(RoiRequest).areas(view.study)
    return [name for name in areas.names if areas.pictures_with(name) & view.kept_images]


def _area_field(view: View) -> Any:
    if len(_areas(view)) < 2:
        return None
    return menu(
        "Show", "area", {"": "The strongest"} | {name: name for name in _areas(view)}, view.get("area")
    )


@once
def _second_factors(view: View) -> dict[str, str]:
    """Empty where the model's test stands in for the ANOVA."""
    names = view.request(RoiRequest).second_factors(view.study) if _has_rois(view) and view.has_term else []
    return {
        name: _SECOND_FACTORS.get(name, name)
        for name in names
        if name in (*_SECOND_FACTORS, view.get("across").lower())
        or len(view.study.levels(name)) <= MOST_LEVELS
    }


def _has_more_levels(view: View) -> bool:
    if not view.has_term:
        return False
    chosen, count = len(view.comparison.levels), len(view.study.levels(view.comparison.column))
    return bool(_second_factors(view)) and 0 < chosen < count <= MOST_LEVELS


def _lapsed(view: View) -> dict[str, Any]:
    changes = lapsed_rois(view)
    if not view.query.keys() & {"area", "across", "anova"}:
        return changes
    with suppress(GazediffError):  # The results say what is wrong.
        if view.get("area") and view.get("area") not in _areas(view):
            changes["area"] = None
        if view.get("across") and view.get("across").lower() not in _second_factors(view):
            changes["across"] = None
        if view.get("anova") and not _second_factors(view):
            changes["anova"] = None
    return changes


_CONTROLS = controls(
    setting(RoiRequest, "measure", choices=_measures, applies=_has_rois),
    name_field,
    setting(RoiRequest, "across", choices=_second_factors, applies=_second_factors),
    setting(RoiRequest, "anova_levels", applies=_has_more_levels),
    _area_field,
)
_EDITOR = html.Div(
    [
        html.Div(className="roi-top"),
        html.Div(
            [html.Div(className="roi-canvas"), download_buttons("roi-picture")], className="downloadable"
        ),
        html.Div(className="roi-bottom"),
    ],
    className="roi-editor",
)
# The scripts put the editor and the slider into places that are never drawn again. The parts only bring them data.
_LAYOUT = [
    html.Div(
        live.result(lambda view: answer(_sweep(view).answer, _sweep(view).detail)),
        className="roi-above roi-answer",
    ),
    html.Div(
        [
            panel(
                _EDITOR,
                live.control(_editor_setup),
                live.result(_overlay),
            ),
            panel(
                html.Div(_CONTROLS, className="roi-above"),
                margin_panel(live.result(_figures)),
                live.result(
                    lambda view: caption(
                        figures.slider_caption(_sweep(view), _sweep(view).area(view.look.area))
                    )
                ),
            ),
        ],
        className="roi-page",
    ),
    live.layout(finding_section),
    live.control(slots_section),
    live.tables(lambda view: [result_tables(view, _sweep(view), "Each margin"), how_tested(_sweep(view))]),
]
_FINDING = finding_layout(panel(_EDITOR, live.control(_editor_setup)))

add_page(
    Page(
        "/roi",
        "ROI sensitivity",
        [live.layout(lambda view: _FINDING if is_finding(view) else _LAYOUT)],
        question="Where?",
        place=3,
        terms=("ROI", "Margin", "p", "Adjusted p", "People in general", "Partial η²"),
        is_blind=is_finding,
        lapsed=_lapsed,
        scripted_figures=_downloads,
    )
)
