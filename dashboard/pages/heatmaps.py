"""Where each level looked on one image."""

import math
from dataclasses import replace
from typing import Any

from dash import html

from analysis import Ellipse, GazediffError, Heatmaps, HeatmapsRequest, Roi
from analysis.interface.addresses import value_in
from analysis.interface.figures import Exhibit, Look, places, with_ring
from analysis.interface.methods import ROI_MEASURES, Spot, place_of, size_at, spot_at
from analysis.interface.questions import picture_of
from analysis.interface.rois import RoiEdit, edit_rois
from analysis.interface.words import capitalised, counted, signed
from dashboard.components import live
from dashboard.components.actions import Click, action, action_button, entry, go
from dashboard.components.choices import setter, switches, toggle
from dashboard.components.figures import figures_of
from dashboard.components.frame import Page, add_page
from dashboard.components.parts import Children, answer, caption, controls, panel
from dashboard.components.results import how_tested, result_soon
from dashboard.components.settings import setting
from dashboard.components.tables import result_tables
from dashboard.state.view import View, once

_SHARE = ROI_MEASURES["fixation_share"]


@once
def _maps(view: View) -> Heatmaps:
    return view.request(HeatmapsRequest).run(view.study)


@once
def _exhibit(view: View) -> Exhibit:
    exhibit = places.heatmaps(_maps(view), view.look)
    if (spot := _clicked(view)) is None:
        return exhibit
    (shown,) = exhibit.figures
    ringed = with_ring(shown.figure, spot.x_px, spot.y_px, spot.radius_px)
    return replace(exhibit, figures=[replace(shown, figure=ringed)])


def _counts(view: View) -> Children:
    maps, tests = _maps(view), places.tests_of(view.request(HeatmapsRequest))
    counts = "; ".join(
        f"{cell}: {counted(people, 'participant')}"
        for cell, people in zip(maps.term.cells, maps.participants, strict=True)
    )
    what = "what each level did"
    if not view.has_term:
        what, counts = "how much gaze fell", counted(maps.participants[0], "participant")
    return [
        caption(f"Click a place to see {what} there. {counts}. {maps.fixations.describe()}"),
        *(result_soon(view, tests)[1] if tests else []),
    ]


def _details(view: View) -> Children:
    tests = places.tests_of(view.request(HeatmapsRequest))
    tested = tests.stored(view.study) if tests else None
    return [result_tables(view, tested, "Map tests of each image"), how_tested(tested)] if tested else []


def _has_pairs(view: View) -> bool:
    return len(view.selection.term.cells) > 2


def _show(view: View) -> html.Div | None:
    shown = "pairs" if view.get("show") == "pairs" else "one"
    return toggle("Show", "show", {"one": "Levels", "pairs": "Pairs"}, shown) if _has_pairs(view) else None


def _marks(view: View) -> html.Div:
    chosen = view.query.get("marks", Look.marks)
    offered = ["Tests"] * view.has_term + ["Fixations", "Scanpaths"]
    return switches("Marks", "marks", offered, [each for each in chosen if each in offered], none="none")


def _viewers(view: View) -> list[str]:
    """Those who saw this image, in the levels that are compared."""
    return list(picture_of(view.design, view.stimulus)[0].participants)


def _lapsed(view: View) -> dict[str, Any]:
    changes: dict[str, Any] = (
        {"who": None} if view.get("who") and view.get("who") not in _viewers(view) else {}
    )
    return changes | ({"show": None} if view.get("show") == "pairs" and not _has_pairs(view) else {})


@once
def _clicked(view: View) -> Spot | None:
    maps = _maps(view)
    x_px, y_px = (value_in(view.query, key, float) for key in "xy")
    if x_px is None or y_px is None or not math.isfinite(x_px + y_px) or not len(maps.image.cell):
        return None
    try:
        return spot_at(maps.design(), maps.image, x_px, y_px)
    except GazediffError:
        return None


def _spot_words(view: View) -> html.P | None:
    if (spot := _clicked(view)) is None:
        return None
    maps = _maps(view)
    design = maps.design()
    means = "; ".join(
        f"{cell} {_SHARE.amount(mean)}" if view.has_term else _SHARE.amount(mean)
        for cell, mean in zip(maps.term.cells, spot.means, strict=True)
        if math.isfinite(mean)
    )
    words = f"Share of the looks {place_of(design, spot)[0]}: {means}."
    if spot.interval[0] < spot.interval[1]:  # Neither unknown, nor of a place where nothing varies.
        row = size_at(design, spot).row
        effect = row["effect"] if maps.term.has_classes else capitalised(row["effect"])
        over = " over trials" if len(maps.image.participants) == 1 else ""
        words += (
            f" {effect}: {signed(row['difference (points)'], '.1f')} points, 95% CI{over} "
            f"{signed(row['ci_low'], '.1f')} to {signed(row['ci_high'], '.1f')}. A place picked by eye is no test."
        )
    return html.P(words, role="status")


@action
def _make_roi(click: Click) -> None:
    if (spot := _clicked(click.view)) is None:
        raise GazediffError("Click a place on the picture first.")
    name, image = (click.entries["spot"] or "").strip(), click.view.stimulus.name
    shape = Ellipse(spot.x_px, spot.y_px, spot.radius_px, spot.radius_px)
    edit_rois(click.view.study, RoiEdit(added=(Roi(image, name, shape),)))
    go(page="/roi", x=None, y=None, image=image, area=name)


def _spot(view: View) -> html.Div | None:
    if not view.get("x"):
        return None
    making = action_button("Make an ROI of it", _make_roi)
    closing = setter("Close", {"x": None, "y": None})
    return html.Div(
        [live.result(_spot_words), entry("Name", "spot", "spot"), making, closing], className="spot controls"
    )


def _has_times(view: View) -> bool:
    return view.study.has("onset")


add_page(
    Page(
        "/heatmaps",
        "Heatmaps",
        [
            live.result(lambda view: answer(_exhibit(view).title, _exhibit(view).detail)),
            panel(
                controls(
                    _show,
                    setting(Look, "style"),
                    _marks,
                    setting(HeatmapsRequest, "weighting", applies=lambda view: view.study.has("duration")),
                    setting(HeatmapsRequest, "participant", choices=_viewers),
                    setting(HeatmapsRequest, "sigma_deg", slides=(0.25, 4, 0.25)),
                    setting(Look, "opacity", slides=(0, 1, 0.05)),
                    setting(HeatmapsRequest, "start_ms", applies=_has_times),
                    setting(HeatmapsRequest, "end_ms", applies=_has_times),
                ),
                live.result(lambda view: figures_of(_exhibit(view), picks_place=True)),
                live.layout(_spot),
                live.result(lambda view: caption(_exhibit(view).caption)),
            ),
            live.result(_counts),
            live.tables(_details),
        ],
        question="Where?",
        place=1,
        terms=("Adjusted p", "Blur", "Cluster"),
        lapsed=_lapsed,
    )
)
