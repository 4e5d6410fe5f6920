"""Trials' paths over the picture, and the transitions between ROIs."""

from typing import Any

from analysis import PathsRequest, ScanpathsRequest
from analysis.interface.figures import trial_choices, viewer_choices
from dashboard.components.choices import menu, toggle
from dashboard.components.frame import Page, add_page
from dashboard.components.parts import button
from dashboard.components.results import method_layout, result_of
from dashboard.components.rois import lapsed_rois, margin_field, name_field
from dashboard.components.settings import setting
from dashboard.state.view import View

_SHOWN = {"one": "Paths", "all": "Transitions"}


def _result(view: View) -> Any:
    kind: Any = ScanpathsRequest if view.has_term else PathsRequest
    return result_of(view, view.request(kind))


def _counts_stays(view: View) -> object:
    return view.has_term and (not _shows_paths(view) or view.get("stays"))


def _shows_paths(view: View) -> bool:
    return view.get("show") != "all"


def _who(view: View) -> Any:
    if not _shows_paths(view):
        return None
    return menu(
        "Who", "who", viewer_choices(view.design, view.look), view.get("who"), clears=["nth", "trial"]
    )


def _trial(view: View) -> Any:
    if not (_shows_paths(view) and view.get("who")):
        return None
    trials, chosen = trial_choices(view.design, view.look)
    return menu("Trial", "trial", trials, chosen, "wide", clears=["nth"])


def _lapsed(view: View) -> dict[str, Any]:
    """Someone who did not see this image, or a trial of another."""
    changes = lapsed_rois(view)
    if view.get("who") and view.get("who") not in viewer_choices(view.design, view.at(who=None).look):
        return changes | {"who": None, "trial": None, "nth": None}
    if view.get("trial") and view.get("trial") not in trial_choices(view.design, view.at(trial=None).look)[0]:
        return changes | {"trial": None}
    return changes


add_page(
    Page(
        "/scanpaths",
        "Scanpaths",
        method_layout(
            _result,
            "The numbers",
            lambda view: toggle("Show", "show", _SHOWN, "one" if _shows_paths(view) else "all"),
            name_field,
            margin_field,
            _who,
            _trial,
            setting(ScanpathsRequest, "stays", applies=_counts_stays),
            lambda view: button("▶ Replay", id="replay") if _shows_paths(view) else None,
        ),
        question="How and when?",
        place=3,
        terms=("Adjusted p", "ROI", "Entropy"),
        lapsed=_lapsed,
    )
)
