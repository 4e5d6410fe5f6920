"""The matrix of people, their held-out scores, and each type's gaze."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.arrays import for_json
from analysis._base.words import counted, cut_short
from analysis.figures.overlays import DENSITY_COLOURS, density_overlay
from analysis.figures.panels import ColourBar, Panel, panels_figure
from analysis.figures.picture_urls import picture_url
from analysis.figures.theme import (
    ACCENT,
    LEVEL_COLOURS,
    Figure,
    as_text,
    axis,
    dots,
    figure,
    named_axis,
    reference_line,
    rows_axis,
)
from analysis.methods.heatmaps import heatmaps_of
from analysis.methods.similarity.maps import SIGMA_DEG
from analysis.methods.viewers.types_result import ViewerTypes
from analysis.question.selection import select
from analysis.question.term import Term
from analysis.study.model import Stimulus

MOST_DRAWN, _MOST_NAMED, _MOST_HOVERED = 300, 16, 60
_SCORE_BINS = 24
# A type is no level, so it begins with the colours that few factors reach.
_TYPE_COLOURS = LEVEL_COLOURS[6:] + LEVEL_COLOURS[:6]


def _colour_of(result: ViewerTypes, index: int) -> str:
    return _TYPE_COLOURS[index % len(_TYPE_COLOURS)] if result.types > 1 else ACCENT


def people_matrix(result: ViewerTypes) -> Figure:
    """Type by type, and within each along the greatest difference."""
    people = len(result.order)
    order = np.array(result.order)[np.linspace(0, people - 1, min(people, MOST_DRAWN)).round().astype(int)]
    values = result.matrix[np.ix_(order, order)].astype(float).round(3)
    names = [as_text(cut_short(result.participants[each], 12)) for each in order]
    low, high = np.nanquantile(values, [0.01, 0.99]).tolist()
    cells = {
        "type": "heatmap",
        "z": for_json(values),
        "colorscale": [[0, "#f4f6f8"], [0.6, ACCENT], [1, "#00281e"]],
        "zmin": low,
        "zmax": max(high, low + 0.01),
        "colorbar": {
            "title": {"text": "Similarity (z)", "side": "right"},
            "tickformat": ".2f",
            "thickness": 12,
        },
        "hoverinfo": "z",
    }
    if len(order) <= _MOST_HOVERED:
        cells |= {
            "hovertext": [[f"{row} and {each}" for each in names] for row in names],
            "hoverinfo": "text+z",
        }
    sizes = np.bincount(np.array(result.type_of)[order], minlength=result.types)
    ends = np.cumsum(sizes) - 0.5
    ticks: dict[str, Any] = {"showticklabels": len(order) <= _MOST_NAMED}
    if result.types > 1:
        labels = [f"Type {index + 1}" for index in range(result.types)]
        ticks = {"tickvals": (ends - sizes / 2).tolist(), "ticktext": labels}
    return figure(
        [cells],
        xaxis=named_axis(names, "Participant", **ticks),
        yaxis=rows_axis(names, "Participant", **ticks),
        shapes=[reference_line(along, end) for end in ends[:-1].tolist() for along in "xy"],
    )


def scores_figure(result: ViewerTypes) -> Figure:
    """A histogram made of people, of the first cut's held-out scores."""
    scores, type_of = np.array(result.cuts[0].scores), np.array(result.type_of)
    edges = np.histogram_bin_edges(scores, min(_SCORE_BINS, len(scores)))
    place = np.digitize(scores, edges[1:-1])
    by_type = pd.Series(place).iloc[np.argsort(type_of, kind="stable")]
    height = 1 + by_type.groupby(by_type).cumcount().sort_index().to_numpy()
    traces = [
        dots(
            ((edges[place] + edges[place + 1]) / 2)[type_of == index].tolist(),
            height[type_of == index].tolist(),
            {"color": _colour_of(result, index), "size": int(np.clip(260 / height.max(), 4, 15))},
            name=f"Type {index + 1}",
            text=[as_text(result.participants[each]) for each in np.flatnonzero(type_of == index)],
            hoverinfo="text",
        )
        for index in range(result.types)
    ]
    top = max(6, int(height.max()) + 1)
    return figure(
        traces,
        xaxis=axis("Like the first cluster less the second,<br>on held-out pictures (z)"),
        yaxis=axis("Participants", range=[0.3, top], dtick=1 + top // 8),
        showlegend=result.types > 1,
    )


def gaze_figure(result: ViewerTypes, stimulus: Stimulus, opacity: float) -> Figure:
    """Each type's heatmap on one picture, on one scale."""
    selection = select(result.study, result.comparison)
    type_of = dict(zip(result.participants, result.type_of, strict=True))

    def by_type(rows: pd.DataFrame) -> pd.DataFrame:
        own = rows[rows["participant"].isin(type_of)]
        return own.assign(cell=own["participant"].astype(str).map(type_of).astype(int))

    names = tuple(f"Type {index + 1}" for index in range(result.types))
    of_types = replace(
        selection,
        comparison=result.comparison.without_term,
        term=Term("type" * (result.types > 1), names, tuple(range(result.types))),
        fixations=by_type(selection.on_image(stimulus.name)),
        trials=by_type(selection.trials),
    )
    maps = heatmaps_of(
        of_types, stimulus.name, "dwell" if result.study.has("duration") else "count", SIGMA_DEG
    )
    top = float(max(each.max() for each in maps.maps)) or 1
    panels = [
        Panel(
            f"{name if result.types > 1 else 'Everyone'}: {counted(people, 'participant')}",
            density_overlay(values, top),
            title_colour=_colour_of(result, index),
        )
        for index, (name, people, values) in enumerate(zip(names, maps.participants, maps.maps, strict=True))
    ]
    bar = ColourBar(DENSITY_COLOURS, (0, top), maps.unit, (0.25, 0.75))
    return panels_figure(stimulus, picture_url(result.study, stimulus, grey=True), panels, [bar], opacity)
