"""A model's marginal means with their intervals, and its residuals against the normal distribution."""

from dataclasses import replace

import numpy as np

from analysis._base.words import capitalised, cut_short
from analysis.figures.theme import (
    ACCENT,
    LEVEL_COLOURS,
    MUTED,
    Figure,
    Trace,
    as_text,
    axis,
    dots,
    figure,
    lines,
    named_axis,
)
from analysis.methods.measures.definitions import Measure
from analysis.methods.model.findings import Levels, MarginalMean
from analysis.methods.model.residuals import Residuals
from analysis.methods.model.result import ModelResult


def means_figure(result: ModelResult, factors: list[str], panel: Levels) -> Figure:
    """The means of these factors. The panel has one level of some. Of the other one or two, the one with more
    levels runs along x, and the other is told by colour.
    """
    means = result.means_by(*factors)
    own = [mean for mean in means if panel.items() <= mean.levels.items()]
    free = sorted((name for name in factors if name not in panel), key=lambda name: len(result.levels[name]))
    along, names = (free[-1], result.levels[free[-1]]) if free else ("", ("All trials",))
    series = result.levels[free[0]] if free else names
    traces: list[Trace] = []
    for index, level in enumerate(series):
        chosen = [mean for mean in own if not free or mean.levels[free[0]] == level]
        shift = 0.35 * ((index + 0.5) / len(series) - 0.5) if len(free) > 1 else 0
        x = [(names.index(mean.levels[along]) if free else 0) + shift for mean in chosen]
        colour = _colour(result, free[0], level) if free else ACCENT
        name = f"{free[0]} = {level}" if free else level
        traces += _series(x, np.array([_heights(result, mean) for mean in chosen]), colour, name)

    heights = [_heights(result, mean) for mean in means]  # All panels share their y axis.
    low, high = float(np.min(heights)), float(np.max(heights))
    room = 0.06 * (high - low) or 1
    where = ", ".join(f"{name} = {level}" for name, level in panel.items())
    return figure(
        traces,
        xaxis=named_axis(
            [as_text(cut_short(name, 24)) for name in names],
            as_text(f"{along} ({where})" if where else along),
        ),
        yaxis=axis(as_text(capitalised(_plotted(result).title)), range=[low - room, high + room]),
        showlegend=len(free) > 1,
    )


def _plotted(result: ModelResult) -> Measure:
    if len(result.rois) == 1:
        return replace(result.measure, label=f"{result.measure.label} in {cut_short(result.rois[0], 24)}")
    return result.measure


def _heights(result: ModelResult, mean: MarginalMean) -> list[float]:
    """The mean, and the ends of its interval."""
    size = mean.size
    return [
        result.shown(each) * result.measure.scale for each in (size.value, *(size.ci or [size.value] * 2))
    ]


def _series(x: list[float], heights: np.ndarray, colour: str, name: str) -> list[Trace]:
    bars_x = [each for place in x for each in (place, place, None)]
    bars_y = [each for low, high in heights[:, 1:].tolist() for each in (low, high, None)]
    bars = lines(bars_x, bars_y, {"color": colour, "width": 2.5}, hoverinfo="skip", showlegend=False)
    marks = dots(
        x, heights[:, 0].tolist(), {"color": colour, "size": 12}, name=as_text(name), hoverinfo="y+name"
    )
    return [bars, marks | {"mode": "lines+markers", "line": {"color": colour, "width": 1.5}}]


def _colour(result: ModelResult, factor: str, level: str) -> str:
    """The colour that the level has on every other page."""
    study = result.study
    known = study.levels(factor) if factor in study.factors else list(result.levels[factor])
    if len(known) > len(LEVEL_COLOURS):
        known = list(result.levels[factor])
    return LEVEL_COLOURS[known.index(level)]


def residuals_figure(residuals: Residuals) -> Figure:
    ends = [residuals.normal[0], residuals.normal[-1]]
    traces = [
        lines(ends, ends, {"color": MUTED, "dash": "dash", "width": 1.5}, hoverinfo="skip"),
        dots(list(residuals.normal), list(residuals.quantiles), {"color": ACCENT, "size": 6}),
    ]
    return figure(traces, xaxis=axis("Normal quantile"), yaxis=axis("Residual (SD)"), showlegend=False)
