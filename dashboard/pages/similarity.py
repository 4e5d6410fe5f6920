"""How alike gaze is: each person's scores, two scanpaths, the matrix of people, and their types."""

from dataclasses import replace
from typing import Any

from analysis import MeanSimilarityRequest, SimilarityRequest, ViewerTypesRequest
from analysis.interface.figures import shown_pair
from analysis.interface.methods import KINDS, similarity_scores, trial_measures
from analysis.interface.words import capitalised
from dashboard.components.choices import menu, menu_of_changes, toggle
from dashboard.components.frame import Page, add_page
from dashboard.components.results import method_layout, result_of
from dashboard.components.rois import lapsed_rois, margin_field, name_field
from dashboard.state.view import View, once

_TYPES = ViewerTypesRequest.name


def _asks_types(view: View) -> bool:
    return view.get("method") == _TYPES


def _request(view: View) -> Any:
    with_term: Any = SimilarityRequest if view.has_term else MeanSimilarityRequest
    return view.request(ViewerTypesRequest if _asks_types(view) else with_term)


def _question(view: View) -> Any:
    questions = {"scores": "How alike?", _TYPES: "Types of viewer?"}
    return toggle("Ask", "method", questions, _TYPES if _asks_types(view) else "scores", clears=["show"])


def _show(view: View) -> Any:
    views = {"one": "Each person", "pairs": "Two scanpaths"}
    if _asks_types(view):
        views = {"one": "Matrix of people", "all": "Their gaze"}
    return toggle("Show", "show", views, view.get("show") if view.get("show") in views else "one")


def _reference(view: View) -> Any:
    if _asks_types(view):
        return None
    own, measures = _request(view).score(view.study), trial_measures(view.study)
    listed = [each for name, each in similarity_scores(view.study).items() if measures[name].is_listed]
    choices = {
        capitalised(each.reference.label): {"like": replace(each, kind=own.kind).name, "right": None}
        for each in (*listed, own)
    }
    return (
        menu_of_changes("Like", choices, capitalised(own.reference.label), "wide")
        if len(choices) > 1
        else None
    )


def _kind(view: View) -> Any:
    if _asks_types(view) or _shows_pair(view):
        return None
    own, known = _request(view).score(view.study), similarity_scores(view.study)
    names = {kind.label: replace(own, kind=name).name for name, kind in KINDS.items()}
    choices = {label: {"like": name} for label, name in names.items() if name in known}
    return menu_of_changes("Score", choices, KINDS[own.kind].label)


def _shows_pair(view: View) -> bool:
    return view.get("show") == "pairs" and not _asks_types(view)


@once
def _pair(view: View) -> Any:
    return shown_pair(view.study, _request(view), view.look)


def _left(view: View) -> Any:
    if not _shows_pair(view):
        return None
    return menu("Left", "left", list(_pair(view).choices[0]), _pair(view).names[0], clears=["right"])


def _right(view: View) -> Any:
    return (
        menu("Right", "right", list(_pair(view).choices[1]), _pair(view).names[1])
        if _shows_pair(view)
        else None
    )


def _right_image(view: View) -> Any:
    if not _shows_pair(view):
        return None
    images = {"": "The same"} | {name: name for name in view.study.stimuli}
    return menu("Right image", "right_image", images, view.get("right_image"), clears=["right"])


def _reads_rois(view: View) -> bool:
    return (
        not _asks_types(view) and trial_measures(view.study)[_request(view).score(view.study).name].reads_rois
    )


def _lapsed(view: View) -> dict[str, Any]:
    """What another study had, or a trial of another image."""
    changes = lapsed_rois(view)
    for key, offered in (("like", similarity_scores(view.study)), ("right_image", view.study.stimuli)):
        if view.get(key) and view.get(key) not in offered:
            changes[key] = None
    if _shows_pair(view) and not changes:
        sides = zip(("left", "right"), _pair(view).choices, strict=True)
        changes = {key: None for key, choices in sides if view.get(key) and view.get(key) not in choices}
    return changes


add_page(
    Page(
        "/similarity",
        "Similarity",
        method_layout(
            lambda view: result_of(view, _request(view)),
            "The numbers",
            _question,
            _show,
            _reference,
            _kind,
            lambda view: name_field(view) if _reads_rois(view) else None,
            lambda view: margin_field(view) if _reads_rois(view) else None,
            _left,
            _right,
            _right_image,
        ),
        question="How and when?",
        place=4,
        terms=("Matched and mismatched", "Type of viewer", "Mixed model"),
        lapsed=_lapsed,
    )
)
