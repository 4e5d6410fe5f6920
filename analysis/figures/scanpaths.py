"""Trials' paths over the picture."""

import math

import numpy as np

from analysis._base.arrays import for_json
from analysis.figures.panels import Panel, panels_figure
from analysis.figures.theme import Figure, Trace, as_text, colours_of, dots, lines
from analysis.question.images import ImageData
from analysis.question.term import Term

MOST_TRIALS = 12


def scanpaths_figure(image: ImageData, term: Term, picture: str) -> Figure:
    """Up to `MOST_TRIALS` of each level. `customdata` has the onsets, by which `assets/replay.js` replays them."""
    panels = []
    for cell, (name, colour) in enumerate(zip(term.cells, colours_of(term), strict=True)):
        trials = np.flatnonzero(image.cell == cell)
        trials = trials[:: math.ceil(len(trials) / MOST_TRIALS) or 1]
        traces = [trace for each in trials.tolist() for trace in _path(image, each, colour, len(trials))]
        panels.append(Panel(name, None, traces, colour))
    return panels_figure(image.stimulus, picture, panels, [], 1)


def _path(image: ImageData, trial: int, colour: str, trials: int) -> list[Trace]:
    is_own = image.trial == trial
    rows, (x, y) = image.fixations[is_own], image.position_px[is_own].round(1).T.tolist()
    duration_ms = rows["duration"].fillna(250).to_numpy() if "duration" in rows else np.full(len(rows), 250)
    onset_ms = (
        rows["onset"].to_numpy()
        if "onset" in rows and rows["onset"].notna().all()
        else np.cumsum(duration_ms) - duration_ms
    )
    sizes = np.sqrt(duration_ms).clip(8, 40) * (1.3 if trials == 1 else 0.7)
    who = as_text(image.participants[image.person[trial]])
    hover = [f"{who}: fixation {number}, {each:.0f} ms" for number, each in enumerate(duration_ms, 1)]
    marker = {"color": colour, "size": sizes.round(1).tolist()}
    traces = [
        lines(x, y, {"color": colour, "width": 2}, opacity=0.55, hoverinfo="skip"),
        dots(x, y, marker, opacity=0.85, hovertext=hover, hoverinfo="text"),
    ]
    if trials == 1:
        numbers = list(range(1, len(x) + 1))
        font = {"size": 14, "color": ["white"] * len(x)}
        traces.append(
            {"x": x, "y": y, "mode": "text", "text": numbers, "textfont": font, "hoverinfo": "skip"}
        )
    return [trace | {"customdata": for_json(onset_ms)} for trace in traces]
