"""Maps' scores between the floor and the ceiling, their gains, and the maps themselves."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image

from analysis._base.arrays import Floats, for_json
from analysis._base.words import capitalised, cut_short
from analysis.figures.curves import numbers_axis
from analysis.figures.overlays import density_overlay
from analysis.figures.panels import Panel, panels_figure
from analysis.figures.picture_urls import picture_url
from analysis.figures.theme import (
    INK,
    MUTED,
    SIDE_COLOURS,
    Figure,
    Trace,
    area,
    axis,
    dots,
    figure,
    lines,
    reference_line,
    rows_axis,
)
from analysis.methods.describing.estimates import MeanEstimate
from analysis.methods.salience.gains import InformationGain
from analysis.methods.salience.measures import SCORES
from analysis.methods.salience.result import Salience
from analysis.question.salience.maps import CENTRE, EDGES, PEOPLE, map_of
from analysis.study.model import Stimulus

# Not the first levels' colours, since maps are no levels.
_OWN_COLOURS = (SIDE_COLOURS[0], "#e69f00", "#56b4e9", "#cc79a7", "#882255", "#332288")
_COLOURS = {CENTRE: MUTED, PEOPLE: INK, EDGES: SIDE_COLOURS[1]}
_NAMES = {CENTRE: "centre", PEOPLE: "other people", EDGES: "edge density"}
_OVERLAY_PX, _MOST_DOTS = 256, 1_500


def _colour(result: Salience, name: str) -> str:
    return _COLOURS.get(name) or _OWN_COLOURS[list(result.study.maps).index(name) % len(_OWN_COLOURS)]


def _name(name: str) -> str:
    return capitalised(_NAMES[name]) if name in _NAMES else cut_short(name, 24)


def _diamond(estimate: MeanEstimate, row: int, colour: str, is_filled: bool = True) -> Trace:
    low, high = estimate.ci or (estimate.value, estimate.value)
    bar: dict[str, Any] = {"array": [high - estimate.value], "arrayminus": [estimate.value - low]}
    bar |= {"color": colour, "thickness": 3, "width": 0}
    marker = {"color": colour if is_filled else "white", "size": 14, "symbol": "diamond"}
    marker["line"] = {"color": colour, "width": 2}
    return dots([estimate.value], [row], marker, error_x=bar, hoverinfo="x")


def scores_figure(result: Salience, score: str) -> Figure:
    """A row for each map, the best at the top, under the ceiling and over the floor."""
    found = result.of(score)
    between = sorted(result.maps, key=lambda name: -found[name].mean.value)
    names = [name for name in (PEOPLE, *between, CENTRE) if name in found]
    return figure(
        [_diamond(found[name].mean, row, _colour(result, name)) for row, name in enumerate(names)],
        xaxis=axis(SCORES[score].title),
        yaxis=rows_axis([_name(name) for name in names]),
        shapes=[reference_line("x", found[name].mean.value) for name in (CENTRE, PEOPLE) if name in found],
        showlegend=False,
    )


def by_fixation_figure(result: Salience, score: str) -> Figure:
    bands, traces, found = [], [], result.of(score)
    for name, each in found.items():
        curves, colour = each.by_number, _colour(result, name)
        x, is_known = curves.x, ~np.isnan(curves.low[0])
        edge = np.r_[curves.high[0, is_known], curves.low[0, is_known][::-1]].tolist()
        around = np.r_[x[is_known], x[is_known][::-1]].tolist()
        bands += [area(around, edge, colour, opacity=0.15, showlegend=False)] if around else []
        style = {"color": colour, "width": 3, "dash": "dash" if name in (CENTRE, PEOPLE) else "solid"}
        mode = "lines" if name in (CENTRE, PEOPLE) and len(x) > 1 else "lines+markers"
        traces.append(lines(x.tolist(), for_json(curves.mean[0]), style, name=_name(name), mode=mode))
    return figure(
        [*bands, *traces],
        xaxis=numbers_axis("Fixation number", found[CENTRE].by_number.x),
        yaxis=axis(SCORES[score].title),
        showlegend=True,
    )


def gains_figure(result: Salience, gains: Sequence[InformationGain]) -> Figure:
    def title(gain: InformationGain) -> str:
        other = "" if gain.other == CENTRE else f"{_NAMES.get(gain.other, _name(gain.other))} and "
        return f"{_name(gain.map)}, added to {other}the centre"

    return figure(
        [
            _diamond(each.estimate, row, _colour(result, each.map), each.passes)
            for row, each in enumerate(gains)
        ],
        xaxis=axis("Information gain (bits a fixation)"),
        yaxis=rows_axis([title(each) for each in gains]),
        shapes=[reference_line("x", 0)],
        showlegend=False,
        meta={"height_px": max(44 * len(gains) + 110, 230)},
    )


def maps_figure(result: Salience, stimulus: Stimulus, position_px: Floats, opacity: float) -> Figure:
    """The fixations, and each map beside them."""
    x, y = position_px[:: len(position_px) // _MOST_DOTS + 1].T.tolist()
    marker = {"color": SIDE_COLOURS[0], "size": 6, "line": {"color": "#ffffff", "width": 1}}
    panels = [Panel("Fixations", None, [dots(x, y, marker, hoverinfo="skip")])]
    for name in result.maps:
        if (values := map_of(result.study, name, stimulus)) is not None:
            values = np.exp(values) if name == EDGES else values  # Its log would cover the whole picture.
            raised = values.astype(float) - values.min()
            shown = Image.fromarray((raised / (raised.max() or 1)).astype(np.float32))
            shown.thumbnail((_OVERLAY_PX, _OVERLAY_PX), Image.Resampling.BOX)
            panels.append(Panel(_name(name), density_overlay(np.asarray(shown), 1)))
    return panels_figure(stimulus, picture_url(result.study, stimulus, grey=True), panels, [], opacity)
