"""When in the trial there is an effect."""

from typing import Any

from analysis import (
    CourseRequest,
    GazediffError,
    RoiCourseRequest,
    RoiShares,
    RoiSharesRequest,
    TimeCourse,
    saved_rois,
)
from dashboard.components.choices import toggle
from dashboard.components.frame import Page, add_page
from dashboard.components.results import NoResultYetError, method_layout, no_comparison, result_of
from dashboard.components.rois import lapsed_rois, margin_field, name_field
from dashboard.components.settings import setting
from dashboard.state.view import View

_FOLLOWED = {CourseRequest.name: "The whole picture", RoiCourseRequest.name: "Looks at the ROI"}


def _kind(view: View) -> type[CourseRequest]:
    return RoiCourseRequest if view.get("method") == RoiCourseRequest.name else CourseRequest


def _has_times(view: View) -> bool:
    return view.study.has("onset")


def _course(view: View) -> TimeCourse | RoiShares:
    if not _has_times(view):
        raise NoResultYetError(
            "This study has no time course: its fixations were imported without their onsets."
        )
    if view.has_term:
        return result_of(view, view.request(_kind(view)))
    if not saved_rois(view.study):
        raise no_comparison(view, "Without ROIs to follow, a time course")
    return result_of(view, view.request(RoiSharesRequest))


def _compares_times(view: View) -> bool:
    return _has_times(view) and view.has_term


def _follows_rois(view: View) -> bool:
    return _kind(view) is RoiCourseRequest if view.has_term else _has_times(view)


def _follow(view: View) -> Any:
    has_choice = _compares_times(view) and saved_rois(view.study)
    return toggle("Follow", "method", _FOLLOWED, _kind(view).name) if has_choice else None


def _overs(view: View) -> list[str]:
    """Where each image has one level, or too few people, one image alone cannot be tested."""
    if view.get("over") != "one":
        request = view.request(_kind(view), over="one", stimulus=view.stimulus.name)
        selection = view.selection
        try:
            request.design(selection)
        except GazediffError:
            return ["all"]
    return ["all", "one"]


def _lapsed(view: View) -> dict[str, Any]:
    has_lost_rois = _kind(view) is RoiCourseRequest and not saved_rois(view.study)
    return lapsed_rois(view) | ({"method": None} if has_lost_rois else {})


add_page(
    Page(
        "/time",
        "Time course",
        method_layout(
            _course,
            "Each bin",
            _follow,
            setting(CourseRequest, "over", choices=_overs, applies=_compares_times),
            lambda view: name_field(view) if _follows_rois(view) else None,
            lambda view: margin_field(view) if _follows_rois(view) else None,
            setting(CourseRequest, "bin_ms", applies=_has_times),
        ),
        question="How and when?",
        place=5,
        terms=("Accuracy", "ROI", "Cluster", "p"),
        lapsed=_lapsed,
    )
)
