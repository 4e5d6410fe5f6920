"""A time course, with its clusters."""

import numpy as np

from analysis._base.words import p_equals
from analysis.figures.roi import on_axis
from analysis.figures.theme import (
    ACCENT,
    DASHES,
    INK,
    Figure,
    Trace,
    as_text,
    axis,
    band,
    colours_of,
    figure,
    lines,
    reference_line,
)
from analysis.methods.time_course.result import TimeCourse
from analysis.question.events import event_called

_TITLES = {
    "accuracy": "Held-out accuracy",
    "z": "Evidence for the effect (z)",
}


def time_title(time_from: str) -> str:
    """The title of an axis of time."""
    return as_text(f"Time from {event_called(time_from)} (ms)") if time_from else "Time in the trial (ms)"


def has_bands(course: TimeCourse) -> bool:
    """More than four would hide each other."""
    return course.half_widths is not None and len(course.curves) <= 4


def time_course_figure(course: TimeCourse) -> Figure:
    edges_ms = np.array(course.edges_ms)
    x = ((edges_ms[1:] + edges_ms[:-1]) / 2).tolist()
    is_roi = course.shows == "share"
    title = f"Share of gaze in {on_axis(course.roi)}" if course.roi else _TITLES[course.shows]
    names, colours = (course.term.cells, colours_of(course.term)) if is_roi else ([title], [INK])
    chance = 1 / len(course.term.levels) if course.shows == "accuracy" else 0
    traces: list[Trace] = []
    for side, (name, colour) in enumerate(zip(names, colours, strict=True)):
        if course.half_widths is not None and has_bands(course):
            traces.append(band(x, course.curves[side], course.half_widths[side], colour))
        line = {"color": colour, "width": 3, "dash": DASHES[side // len(course.term.levels) % len(DASHES)]}
        traces.append(lines(x, course.curves[side].tolist(), line, name=as_text(name), mode="lines+markers"))
    shading = {
        "type": "rect",
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "fillcolor": ACCENT,
        "opacity": 0.12,
        "line": {"width": 0},
    }
    label = {"yref": "paper", "y": 1, "yanchor": "top", "showarrow": False, "font": {"color": ACCENT}}
    highest = float(np.nanmax(course.curves, initial=0))
    limits = (
        [0, min(1.02, 1.45 * highest or 1)]
        if is_roi
        else [float(np.nanmin(course.curves, initial=chance)) - 0.04, 1.1 * max(highest, chance)]
    )
    time_from = course.comparison.time_from
    return figure(
        traces,
        xaxis=axis(time_title(time_from), range=[course.edges_ms[0], course.edges_ms[-1]]),
        yaxis=axis(title, range=limits) | ({} if course.shows == "z" else {"tickformat": ".0%"}),
        shapes=[
            *(shading | {"x0": each.start_ms, "x1": each.end_ms} for each in course.periods),
            *([reference_line("x", 0)] if time_from and edges_ms[0] < 0 < edges_ms[-1] else []),
            *([] if is_roi else [reference_line("y", chance)]),
        ],
        annotations=[
            label | {"x": (each.start_ms + each.end_ms) / 2, "text": as_text(p_equals(each.p))}
            for each in course.periods
        ],
        showlegend=is_roi,
    )
