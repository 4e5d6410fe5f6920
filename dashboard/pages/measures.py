"""The standard measures, and the tables that they come from."""

from typing import Any

from dash import html

from analysis import Means, MeansRequest, Measures, MeasuresRequest, saved_rois
from analysis.interface.methods import (
    label_of,
    listed_names,
    measurable_columns,
    roi_measures,
    trial_measures,
)
from analysis.interface.words import capitalised
from dashboard.components import live
from dashboard.components.choices import link_with, menu
from dashboard.components.frame import Page, add_page
from dashboard.components.parts import caption, controls, section
from dashboard.components.results import method_layout, result_of
from dashboard.components.rois import comparable_rois, lapsed_rois, margin_field, name_field
from dashboard.components.settings import setting
from dashboard.state.view import View, once

_TABLES = {
    "trial": "Each trial",
    "roi": "Each trial and ROI",
    "fixation": "Each fixation",
    "saccade": "Each saccade",
    "transition": "Each transition",
}


@once
def _measures(view: View) -> Measures | Means:
    if not view.has_term:
        return result_of(view, view.request(MeansRequest))
    return result_of(view, view.request(MeasuresRequest))


def _plot(view: View) -> html.Label:
    result = _measures(view)
    if isinstance(result, Means):
        groups = {str(index or ""): name for index, name in enumerate(result.group_names)}
        return menu("Plot", "focus", groups, view.get("focus"), "wide")
    names = {
        str(index): capitalised(label_of(result, each.key)) for index, each in enumerate(result.findings)
    }
    return menu("Plot", "focus", {"": "The strongest"} | names, view.get("focus"), "wide")


def _known_measures(view: View) -> dict[str, str]:
    study = view.study
    known = {**(roi_measures(study) if saved_rois(study) else {}), **trial_measures(study)}
    shown = listed_names(study, known, view.query.get("only", []))
    return {name: known[name].label for name in shown} | {name: name for name in measurable_columns(study)}


def _lapsed(view: View) -> dict[str, Any]:
    changes = lapsed_rois(view)
    for key, offered in (("only", _known_measures), ("versus", comparable_rois)):
        if (chosen := view.query.get(key)) and (
            kept := [each for each in chosen if each in offered(view)]
        ) != chosen:
            changes |= {key: kept, "focus": None}
    return changes


def _downloads(view: View) -> html.Div:
    kinds = list(_TABLES) if saved_rois(view.study) else ["trial", "fixation", "saccade"]
    return controls(
        *(
            link_with(_TABLES[per], f"/download/per/{per}", {}, download="", className="btn btn-sm")
            for per in kinds
        )
    )


add_page(
    Page(
        "/measures",
        "Measures",
        [
            *method_layout(
                _measures,
                "Every measure",
                live.result(_plot),
                name_field,
                margin_field,
                setting(MeasuresRequest, "only", choices=_known_measures, clears=["focus"]),
                setting(
                    MeasuresRequest,
                    "versus",
                    choices=comparable_rois,
                    applies=comparable_rois,
                    clears=["focus"],
                ),
            ),
            section(
                "Tables for R, JASP or Excel",
                live.control(_downloads),
                caption(
                    "Each is a CSV file with its data dictionary, zipped. It has all levels, and "
                    "obeys the filters, exclusions and cleaning rules."
                ),
            ),
        ],
        question="How and when?",
        place=1,
        terms=("Adjusted p", "ROI", "Chance", "Restricted mean", "Partial η²"),
        with_image=False,
        lapsed=_lapsed,
    )
)
