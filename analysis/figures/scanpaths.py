"""Trials' paths, each over the picture that was shown."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, Ints, for_json
from analysis._base.words import image_called
from analysis.figures.panels import Backdrop, Panel, panels_figure
from analysis.figures.picture_urls import picture_url
from analysis.figures.theme import (
    SIDE_COLOURS,
    Figure,
    Trace,
    as_text,
    colours_of,
    dots,
    lines,
    readable_text,
)
from analysis.question.design import Design
from analysis.study.model import Stimulus, Study

# More than these in one panel are a tangle.
_MOST_TRIALS, _MOST_FIXATIONS, _FIRST_FIXATIONS = 12, 48, 8
# Of the picture's longer side: numbers that are nearer run together.
_NUMBERS_APART = 0.05


@dataclass(frozen=True)
class ScanpathFigure:
    figure: Figure
    left_out: str  # in a sentence; empty if all is drawn


def scanpaths_figure(design: Design, rows: Ints, canvas: Stimulus) -> ScanpathFigure:
    """A panel for each level and picture of these rows, as large as `canvas`.

    `customdata` has the onsets, by which `assets/replay.js` replays them.
    """
    study, term, fixations = design.selection.study, design.term, design.selection.fixations
    trials = design.trials.iloc[rows]
    own = fixations[fixations["trial_id"].isin(trials.index)]
    if "onset" in own:  # A replay starts at 0, and times before an event are negative.
        own = own.assign(onset=own["onset"] - min(0, own["onset"].min()))
    paths = dict(list(own.groupby("trial_id")))
    groups = trials.groupby(["cell", "stimulus"], observed=True)
    lengths = own["trial_id"].value_counts()
    is_crowded = len(trials) > len(groups) and any(
        lengths[each.index].sum() > _MOST_FIXATIONS or len(each) > _MOST_TRIALS for _, each in groups
    )
    first = _FIRST_FIXATIONS if is_crowded else None
    most = (
        int(min(_MOST_TRIALS, _MOST_FIXATIONS / min(_FIRST_FIXATIONS, lengths.median()))) if first else None
    )
    panels, has_others = [], (trials["stimulus"] != canvas.name).any()
    for (cell, name), group in groups:
        stimulus, colour = study.stimuli[name], colours_of(term)[cell]
        zoom, backdrop = _fitted(study, stimulus, canvas)
        count = min(most or len(group), len(group))
        shown = group.iloc[np.linspace(0, len(group) - 1, count).astype(int)]
        apart_px = _NUMBERS_APART * canvas.longer_side_px if count == 1 else None
        traces = [
            trace
            for trial_id, who in shown["participant"].items()
            for trace in _path(paths[trial_id].iloc[:first], who, zoom, colour, apart_px)
        ]
        title = f"{term.cells[cell]}: {name}" if has_others else term.cells[cell]
        title = title if term.column else image_called(name)
        panels.append(Panel(title, None, traces, colour, backdrop))
    picture = picture_url(study, canvas, grey=True)
    figure = panels_figure(canvas, picture, panels or [Panel("No trial", None)], [], 1)
    parts = [f"the first {first} fixations"] if first and lengths.max() > first else []
    parts += (
        [f"up to {most} trials{' a level' * bool(term.column)}"]
        if most and groups.size().max() > most
        else []
    )
    return ScanpathFigure(figure, f"Only {' of '.join(parts)} are drawn." if parts else "")


def pair_figure(design: Design, rows: Sequence[int], titles: Sequence[str]) -> Figure:
    """Two trials side by side, each as large as the first one's picture."""
    study, fixations = design.selection.study, design.selection.fixations
    stimuli = [study.stimuli[name] for name in design.trials["stimulus"].iloc[list(rows)]]
    canvas, panels = stimuli[0], []
    for row, stimulus, title, colour in zip(rows, stimuli, titles, SIDE_COLOURS, strict=True):
        zoom, backdrop = _fitted(study, stimulus, canvas)
        own = fixations[fixations["trial_id"] == design.trial_id[row]]
        traces = _path(own, own["participant"].iloc[0], zoom, colour, _NUMBERS_APART * canvas.longer_side_px)
        panels.append(Panel(title, None, traces, colour, backdrop))
    return panels_figure(canvas, picture_url(study, canvas, grey=True), panels, [], 1, columns=2)


def _fitted(study: Study, stimulus: Stimulus, canvas: Stimulus) -> tuple[float, Backdrop]:
    """The zoom at which a picture fits the canvas, and the picture at that size."""
    zoom = min(canvas.width_px / stimulus.width_px, canvas.height_px / stimulus.height_px)
    source = picture_url(study, stimulus, grey=True)
    return zoom, Backdrop(source, 0, 0, zoom * stimulus.width_px, zoom * stimulus.height_px)


def _path(rows: pd.DataFrame, who: str, zoom: float, colour: str, apart_px: float | None) -> list[Trace]:
    """One trial's scanpath. With `apart_px`, it is the only one that is drawn, and its fixations are numbered."""
    position_px = zoom * rows[["x", "y"]].to_numpy(float)
    x, y = position_px.round(1).T.tolist()
    duration_ms = rows["duration"].fillna(250).to_numpy() if "duration" in rows else np.full(len(rows), 250)
    onset_ms = (
        rows["onset"].to_numpy()
        if "onset" in rows and rows["onset"].notna().all()
        else np.cumsum(duration_ms) - duration_ms
    )
    sizes = np.sqrt(duration_ms).clip(8, 40) * (1.1 if apart_px else 0.7)
    hover = [
        f"{as_text(who)}: fixation {number}, {each:.0f} ms" for number, each in enumerate(duration_ms, 1)
    ]
    marker = {"color": colour, "size": sizes.round(1).tolist()}
    traces = [
        lines(x, y, {"color": colour, "width": 2}, opacity=0.55, hoverinfo="skip"),
        dots(x, y, marker, opacity=0.85, hovertext=hover, hoverinfo="text"),
    ]
    if apart_px:
        traces.append(readable_text(x, y, _numbers(position_px, apart_px)))
    return [trace | {"customdata": for_json(onset_ms)} for trace in traces]


def _numbers(position_px: Floats, apart_px: float) -> list[str]:
    """Each fixation's, unless it would cover an earlier one."""
    written: list[int] = []
    for index, place_px in enumerate(position_px):
        if (np.abs(position_px[written] - place_px).max(axis=1) >= apart_px).all():
            written.append(index)
    return [str(index + 1) if index in written else "" for index in range(len(position_px))]
