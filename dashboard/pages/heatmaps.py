"""Where each level looked on one image."""

import math
from dataclasses import replace

from dash import html

from analysis import GazediffError, Heatmaps, HeatmapsRequest
from analysis._base.words import capitalised, counted, signed
from analysis.figures.exhibits import places
from analysis.figures.heatmaps import with_ring
from analysis.methods.decoding.sizes import place_of, size_at
from analysis.methods.measures.definitions import ROI_MEASURES
from analysis.methods.spots import Spot, spot_at
from analysis.reporting.address import value_in
from dashboard.components import frame
from dashboard.components.choices import menu, number, setter, slider, switches, toggle
from dashboard.components.parts import Children, action, caption, entry, form
from dashboard.components.results import exhibited, how_tested, result_soon
from dashboard.components.tables import result_tables
from dashboard.state.view import View

_SHARE = ROI_MEASURES["fixation_share"]


def body(view: View) -> Children:
    request = view.request(HeatmapsRequest)
    maps, tests = request.run(view.study), places.tests_of(request)
    tested, waiting = result_soon(view, tests) if tests else (None, [])
    exhibit, spot = places.heatmaps(maps, view.look), _clicked(view, maps)
    if spot:
        (shown,) = exhibit.figures
        ringed = with_ring(shown.figure, spot.x_px, spot.y_px, spot.radius_px)
        exhibit = replace(exhibit, figures=[replace(shown, figure=ringed)])
    first, figures = exhibited(exhibit, *_fields(view, request, maps), clickable=True)
    figures.children.insert(2, _spot_panel(maps, spot) if spot else None)
    counts = "; ".join(
        f"{cell}: {counted(people, 'participant')}"
        for cell, people in zip(maps.term.cells, maps.participants, strict=True)
    )
    details = [*result_tables(view, tested, "Map tests of each image"), how_tested(tested)] if tested else []
    return [
        first,
        figures,
        caption(f"Click a place to see what each level did there. {counts}. {maps.fixations.describe()}"),
        *waiting,
        *details,
    ]


def _fields(view: View, request: HeatmapsRequest, maps: Heatmaps) -> Children:
    study, look = view.study, view.look
    people = {"": "Everyone"} | {name: name for name in study.levels("participant")}
    return [
        toggle("Show", "show", {"one": "Levels", "pairs": "Pairs"}, look.show)
        if len(maps.maps) > 2
        else None,
        toggle(
            "Style",
            "style",
            {"colour": "Colour", "contours": "Contours", "spotlight": "Spotlight"},
            look.style,
        ),
        switches("Marks", "marks", ("Tests", "Fixations", "Scanpaths"), look.marks),
        menu("Of", "heat", {"count": "Fixations", "dwell": "Dwell time"}, request.weighting)
        if study.has("duration")
        else None,
        menu("Who", "who", people, request.participant or ""),
        slider(f"Blur {request.sigma_deg:g}°", "sigma", request.sigma_deg, 0.25, 4, 0.25),
        slider("Opacity", "opacity", look.opacity, 0, 1, 0.05),
        *(
            [number(view, "Draw from (ms)", "heat_from", "start"), number(view, "to (ms)", "heat_to", "end")]
            if study.has("onset")
            else []
        ),
    ]


def _clicked(view: View, maps: Heatmaps) -> Spot | None:
    x_px, y_px = (value_in(view.query, key, float) for key in "xy")
    if x_px is None or y_px is None or not math.isfinite(x_px + y_px) or not len(maps.image.cell):
        return None
    try:
        return spot_at(maps.design(), maps.image, x_px, y_px)
    except GazediffError:
        return None


def _spot_panel(maps: Heatmaps, spot: Spot) -> html.Div:
    design = maps.design()
    means = "; ".join(
        f"{cell} {_SHARE.amount(mean)}"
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
    making = action(
        "Make an ROI of it",
        "spot",
        stimulus=maps.stimulus.name,
        x_px=spot.x_px,
        y_px=spot.y_px,
        radius_px=spot.radius_px,
    )
    return form(
        html.P(words, role="status"),
        entry("Name", "name", "spot"),
        making,
        setter("Close", {"x": None, "y": None}),
        kind="spot controls",
    )


frame.PAGES["/heatmaps"] = frame.Page("Heatmaps", body)
