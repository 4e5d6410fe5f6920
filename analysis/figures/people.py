"""Every participant's value in each level, with the mean and its interval."""

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, for_json
from analysis._base.words import cut_short
from analysis.figures.outlines import line_trace
from analysis.figures.theme import (
    LEVEL_COLOURS,
    MUTED,
    Figure,
    Trace,
    as_text,
    axis,
    colours_of,
    dots,
    figure,
    lines,
    named_axis,
)
from analysis.methods.measures.definitions import Measure
from analysis.pipeline.finding import Finding
from analysis.question.term import Term

_MOST_JOINED = 60


def places_of(people: int, cells: int) -> Floats:
    """(people, cells) along the x axis."""
    return np.arange(cells) + np.linspace(-0.25, 0.1, people + 2)[1:-1, None]


def people_axes(term: Term, measure: Measure, values: Floats) -> Figure:
    """Axes that hold all these values."""
    low, high = (
        float(np.nan_to_num(each)) * measure.scale for each in pd.Series(values.ravel()).agg(["min", "max"])
    )
    room = 0.06 * (high - low) or 1
    names = [as_text(cut_short(each, 24)).replace(", ", "<br>") for each in term.cells]
    return figure(
        [{"x": [], "y": []}],
        xaxis=named_axis(names, fixedrange=True),
        yaxis=axis(measure.axis_title, range=[low - room, high + room], fixedrange=True),
        showlegend=False,
    )


def people_figure(
    finding: Finding, measure: Measure, values: Floats, participants: tuple[str, ...] = ()
) -> Figure:
    """The finding's means and intervals, beside (people, cells) values, which are NaN where there is none."""
    term, scaled, places = finding.term, values * measure.scale, places_of(*values.shape)
    means = np.array(finding.means, float) * measure.scale
    lows, highs = np.array([ci or (None, None) for ci in finding.mean_cis], float).T * measure.scale
    joins = list(np.dstack([places, scaled])) if len(values) <= _MOST_JOINED else []
    traces: list[Trace] = [line_trace(joins, color=MUTED, width=0.7) | {"opacity": 0.5}]
    names = [as_text(each) for each in participants]
    for cell, colour in enumerate(colours_of(term)):
        x, y = places[:, cell].tolist(), for_json(scaled[:, cell])
        traces.append(dots(x, y, {"color": colour, "size": 8}, text=names, opacity=0.65, hoverinfo="text+y"))
        above, below = for_json(highs[cell] - means[cell]), for_json(means[cell] - lows[cell])
        interval = {"array": [above], "arrayminus": [below], "color": colour, "thickness": 3, "width": 0}
        diamond = {"color": colour, "size": 14, "symbol": "diamond"}
        mean = for_json(means[cell])
        traces.append(dots([cell + 0.25], [mean], diamond, error_y=interval, hoverinfo="y"))
    ends = np.r_[means, lows, highs] / measure.scale
    return people_axes(term, measure, np.r_[values.ravel(), ends]) | {"data": traces}


def slope_figure(finding: Finding, measure: Measure, values: Floats, along: Floats) -> Figure:
    """The same values against each participant's own (people,) value of the slope's column, and the model's line."""
    term, traces = finding.term, []
    for index, other in enumerate(term.other_levels):
        own = pd.DataFrame(values[:, 2 * index : 2 * index + 2]).mean(axis=1).to_numpy() * measure.scale
        x, y, colour = along[~np.isnan(own)], own[~np.isnan(own)], LEVEL_COLOURS[index]
        traces.append(dots(x.tolist(), y.tolist(), {"color": colour, "size": 9}, name=as_text(other)))
        if len(set(x)) > 1 and len(set(finding.at)) > 1:
            ends = [float(x.min()), float(x.max())]
            means = np.array(finding.means[2 * index : 2 * index + 2], float) * measure.scale
            fit = np.polyval(np.polyfit(finding.at, means, 1), ends).tolist()
            traces.append(lines(ends, fit, {"color": colour, "width": 3}, hoverinfo="skip", showlegend=False))
    return figure(
        traces, xaxis=axis(as_text(term.column)), yaxis=axis(measure.axis_title), showlegend=bool(term.other)
    )
