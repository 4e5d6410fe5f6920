"""Means beside their chances, and every ROI's share of gaze over time."""

from collections.abc import Sequence

import numpy as np

from analysis._base.arrays import for_json
from analysis._base.words import cut_short
from analysis.figures.theme import (
    HOLLOW_DOT,
    INK,
    LEVEL_COLOURS,
    SIDE_COLOURS,
    Figure,
    Trace,
    as_text,
    axis,
    band,
    dots,
    figure,
    lines,
    reference_line,
    rows_axis,
)
from analysis.figures.time_course import time_title
from analysis.methods.describing.over_time import RoiShares
from analysis.methods.describing.result import Mean, Means

# More would hide each other.
MOST_BANDS = 5


def means_figure(result: Means, means: Sequence[Mean]) -> Figure:
    """A row for each of one measure's means, or of its pairs: the participants, the estimate, and its chances."""
    measure, are_pairs = result.definition(means[0].key), bool(means[0].key.versus)
    rois = list(dict.fromkeys(each.key.roi for each in result.means if each.baselines))
    traces: list[Trace] = []
    for row, mean in enumerate(means):
        has_colour = mean.key.roi in rois and not are_pairs
        colour = (
            LEVEL_COLOURS[rois.index(mean.key.roi) % len(LEVEL_COLOURS)] if has_colour else SIDE_COLOURS[0]
        )
        traces += _row(result, mean, row, colour)
    chances = {
        "Chance by area": ([each.by_area for each in means], HOLLOW_DOT),
        f"By other {result.others}": ([each.by_others for each in means], {"color": INK, "size": 9}),
    }
    for name, (baselines, marker) in chances.items():
        if known := {row: each.chance * measure.scale for row, each in enumerate(baselines) if each}:
            traces.append(dots([*known.values()], [*known], marker, name=name, hoverinfo="name+x"))
    names = [as_text(cut_short(_name(each), 36)) for each in means]
    title = measure.axis_title
    if are_pairs:
        unit = "points" if measure.unit == "%" else measure.unit
        title = f"Difference ({unit})" if unit else "Difference"
    return figure(
        traces,
        xaxis=axis(as_text(title)),
        yaxis=rows_axis(names),
        shapes=[reference_line("x", 0)] if are_pairs else [],
        showlegend=any(each.baselines for each in means),
        meta={"height_px": max(44 * len(means) + 110, 270 if means[0].key.roi else 190)},
    )


def _name(mean: Mean) -> str:
    key = mean.key
    return f"{key.roi} − {key.versus[0]}" if len(key.versus) == 1 else key.area or "All trials"


def _row(result: Means, mean: Mean, row: int, colour: str) -> list[Trace]:
    scale, own, values = result.definition(mean.key).scale, mean.estimate, result.values_of(mean)
    low, high = own.ci or (own.value, own.value)
    bar = {"array": [(high - own.value) * scale], "arrayminus": [(own.value - low) * scale]}
    bar |= {"color": colour, "thickness": 3, "width": 0}  # type: ignore[dict-item]
    places = (row + np.linspace(0.17, 0.38, len(values))).tolist()
    people = {"text": [as_text(each) for each in result.participants], "hoverinfo": "text+x", "opacity": 0.5}
    diamond = {"color": colour, "size": 15, "symbol": "diamond"}
    return [
        dots(for_json(values * scale), places, {"color": colour, "size": 7}, showlegend=False, **people),
        dots([own.value * scale], [row], diamond, error_x=bar, hoverinfo="x", showlegend=False),
    ]


def shares_figure(course: RoiShares) -> Figure:
    edges_ms, time_from = np.array(course.edges_ms), course.comparison.time_from
    x = ((edges_ms[1:] + edges_ms[:-1]) / 2).tolist()
    traces: list[Trace] = []
    for roi, shares, half_widths, colour in zip(
        course.rois, course.shares, course.half_widths, LEVEL_COLOURS, strict=False
    ):
        if len(course.rois) <= MOST_BANDS:
            traces.append(band(x, shares, half_widths, colour))
        line = {"color": colour, "width": 3}
        traces.append(lines(x, for_json(shares), line, name=as_text(roi), mode="lines+markers"))
    top = min(1.02, 1.3 * float(np.nan_to_num(course.shares).max()) or 1)
    return figure(
        traces,
        xaxis=axis(time_title(time_from), range=[course.edges_ms[0], course.edges_ms[-1]]),
        yaxis=axis("Share of gaze", tickformat=".0%", range=[0, top]),
        shapes=[reference_line("x", 0)] if edges_ms[0] < 0 < edges_ms[-1] else [],
        showlegend=True,
    )
