"""How people differ: each score's reliability, and its correlation with their traits."""

from typing import Any

from dash import html

from analysis import Individuals, IndividualsRequest, saved_rois
from analysis.interface.methods import listed_names, roi_measures, scorable, trial_measures
from analysis.interface.words import capitalised
from dashboard.components import live
from dashboard.components.choices import link_with, menu
from dashboard.components.frame import Page, add_page
from dashboard.components.parts import caption, controls, section
from dashboard.components.results import method_layout, result_of
from dashboard.components.rois import comparable_rois, lapsed_rois, margin_field, name_field
from dashboard.components.settings import setting
from dashboard.state.view import View, once


@once
def _individuals(view: View) -> Individuals:
    return result_of(view, view.request(IndividualsRequest))


def _plot(view: View) -> list[html.Label | None]:
    result = _individuals(view)
    scores = {str(index): capitalised(each.name) for index, each in enumerate(result.scores)}
    usual = "The strongest" if result.correlations else "The most reliable"
    traits = {"": "The strongest"} | {name: name for name in result.traits}
    return [
        menu("Plot", "focus", {"": usual} | scores, view.get("focus"), "wide"),
        menu("Against", "trait", traits, view.get("trait")) if len(result.traits) > 1 else None,
    ]


def _measures(view: View) -> dict[str, str]:
    study = view.study
    lacking = set() if saved_rois(study) else roi_measures(study).keys() - trial_measures(study).keys()
    labels = scorable(study)
    shown = listed_names(study, labels, view.query.get("scored", []))
    return {name: labels[name] for name in shown if name not in lacking}


def _traits(view: View) -> list[str]:
    return view.request(IndividualsRequest).offered_traits(view.study)


def _lapsed(view: View) -> dict[str, Any]:
    changes = lapsed_rois(view)
    offers = {"scored": _measures, "versus": comparable_rois, "traits": _traits, "trait": _traits}
    for key, offered in offers.items():
        chosen = view.query.get(key, [])
        if (kept := [each for each in chosen if each in offered(view)]) != chosen:
            changes |= {key: kept, "focus": None}
    return changes


add_page(
    Page(
        "/individuals",
        "Individuals",
        [
            *method_layout(
                _individuals,
                "Reliability",
                live.result(_plot),
                name_field,
                margin_field,
                setting(IndividualsRequest, "only", choices=_measures, clears=["focus"]),
                setting(
                    IndividualsRequest,
                    "versus",
                    choices=comparable_rois,
                    applies=comparable_rois,
                    clears=["focus"],
                ),
                setting(
                    IndividualsRequest,
                    "traits",
                    choices=_traits,
                    applies=lambda view: len(_traits(view)) > 1,
                    clears=["trait"],
                ),
            ),
            section(
                "Table for R, JASP or Excel",
                controls(
                    link_with(
                        "Each participant",
                        "/download/per/participant",
                        {},
                        download="",
                        className="btn btn-sm",
                    )
                ),
                caption("Each person's columns, and the plain mean of each measure over their trials."),
            ),
        ],
        question="Who?",
        place=1,
        terms=("Reliability", "Trait", "Adjusted p", "ROI"),
        with_image=False,
        lapsed=_lapsed,
    )
)
