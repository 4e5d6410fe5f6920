"""How soon gaze arrives in each ROI."""

from typing import Any

from analysis import Arrivals, ArrivalsRequest, saved_rois
from dashboard.components import live
from dashboard.components.choices import link_with, menu
from dashboard.components.frame import Page, add_page
from dashboard.components.parts import controls
from dashboard.components.results import NoResultYetError, method_layout, result_of
from dashboard.components.rois import lapsed_rois, margin_field, name_field
from dashboard.state.view import View, once


@once
def _arrivals(view: View) -> Arrivals:
    if not saved_rois(view.study):
        raise NoResultYetError(
            "First looks need an ROI to arrive in, and this study has none.",
            controls(link_with("Draw or import ROIs", "/roi", {}, className="btn")),
        )
    return result_of(view, view.request(ArrivalsRequest))


def _plot(view: View) -> Any:
    result = _arrivals(view)
    if result.sets_rois_side_by_side or len(result.areas) < 2:
        return None
    return menu("Plot", "area", [each.roi for each in result.areas], result.area(view.look.area).roi)


add_page(
    Page(
        "/arrivals",
        "First looks",
        method_layout(_arrivals, "Each ROI and level", live.result(_plot), name_field, margin_field),
        question="How and when?",
        place=6,
        terms=("ROI", "Margin"),
        with_image=False,
        lapsed=lapsed_rois,
    )
)
