"""False alarms, leaks and power."""

from itertools import cycle

from analysis._base.words import ALPHA, counted
from analysis.checking.false_alarms import FalseAlarms
from analysis.checking.planting import PlantedEffect
from analysis.checking.power import IN_GENERAL, WANTED_POWER, Power, PowerPoint
from analysis.figures.heatmaps import with_ring
from analysis.figures.panels import Panel, panels_figure
from analysis.figures.theme import (
    ACCENT,
    HIGHLIGHT,
    INK,
    MUTED,
    PUBLISHED,
    Figure,
    Trace,
    axis,
    dots,
    figure,
    lines,
    reference_line,
    rows_axis,
)
from analysis.study.model import Stimulus


def alarms_figure(result: FalseAlarms) -> Figure:
    traces = []
    for name, colour, is_ours in (
        ("Ours", ACCENT, True),
        ("As published, or picked afterwards", PUBLISHED, False),
    ):
        rows = {row: each for row, each in enumerate(result.rates) if each.is_ours == is_ours}
        above, below = ([abs(each.ci[end] - each.rate) for each in rows.values()] for end in (1, 0))
        intervals = {"array": above, "arrayminus": below, "color": colour, "width": 0, "thickness": 3}
        x = [each.rate for each in rows.values()]
        marker = {"color": colour, "size": 13}
        traces.append(
            dots(x, list(rows), marker, name=name, error_x=intervals, hovertemplate="%{x:.0%}<extra></extra>")
        )
    return figure(
        traces,
        xaxis=axis("Runs with any false alarm (dashed: 5%)", tickformat=".0%", range=[-0.02, 1.03]),
        yaxis=rows_axis([each.method for each in result.rates]),
        shapes=[reference_line("x", ALPHA)],
    )


def leak_figure(result: FalseAlarms) -> Figure:
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": [each.split.replace(" on ", "<br>on ") for each in result.splits],
        "textposition": "outside",
    }
    traces = [
        bars | {"name": name, "x": x, "text": [f"{each:.1%}" for each in x], "marker": {"color": colour}}
        for name, colour, x in (
            ("Shuffled labels", MUTED, [each.shuffled for each in result.splits]),
            ("Real labels", ACCENT, [each.real for each in result.splits]),
        )
    ]
    return figure(
        traces,
        xaxis=axis("Accuracy (dashed: chance)", tickformat=".0%", range=[0, 1.15]),
        yaxis=axis(autorange="reversed"),
        shapes=[reference_line("x", result.chance)],
    )


def _power_figure(traces: list[Trace], across: dict[str, object]) -> Figure:
    up = axis("Power (dashed: 80%)", tickformat=".0%", range=[0, 1.04])
    return figure(traces, xaxis=across, yaxis=up, shapes=[reference_line("y", WANTED_POWER)], showlegend=True)


def _own(x: float, result: Power) -> Trace:
    marker = {"size": 14, "color": HIGHLIGHT, "line": {"color": INK, "width": 2}}
    whom = "" if result.own.test_of == IN_GENERAL else f", {result.own.test_of} only"
    return dots([x], [result.own.power], marker, name="This study and shift" + whom)


def _line(x: list[float], points: list[PowerPoint], colour: str, dash: str, name: str) -> Trace:
    """The power curve of one test. Its name says which test, unless it is that for people in general."""
    bars = {
        "array": [each.ci_high - each.power for each in points],
        "arrayminus": [each.power - each.ci_low for each in points],
        "color": colour,
        "width": 0,
        "thickness": 1.5,
    }
    name += "" if points[0].test_of == IN_GENERAL else f", {points[0].test_of} only"
    line = {"color": colour, "width": 3, "dash": dash}
    return lines(x, [each.power for each in points], line, name=name, mode="lines+markers", error_y=bars)


def power_by_design_figure(result: Power) -> Figure:
    by_line: dict[tuple[str, int], list[PowerPoint]] = {}
    for point in sorted(result.by_design, key=lambda each: each.participants):
        by_line.setdefault((point.test_of, point.repetitions), []).append(point)
    styles = cycle([(MUTED, "dot"), (ACCENT, "solid"), (INK, "dash"), (PUBLISHED, "dot")])
    traces = [
        _line([each.participants for each in points], points, *next(styles), counted(count, "repetition"))
        for (_, count), points in sorted(by_line.items())
    ]
    across = axis(f"Participants, for a shift of {result.effect.size:.0%} of the fixations")
    return _power_figure([*traces, _own(result.own.participants, result)], across)


def power_by_size_figure(result: Power) -> Figure:
    line = _line([each.size for each in result.by_size], list(result.by_size), ACCENT, "solid", "This design")
    end = min(1, 1.3 * max(result.detectable_size or 1, result.effect.size) + 0.1)
    return _power_figure(
        [line, _own(result.effect.size, result)],
        axis("Share of fixations that shift", tickformat=".0%", range=[0, end]),
    )


def place_figure(effect: PlantedEffect, stimulus: Stimulus, degree_px: float, picture: str) -> Figure:
    bare = panels_figure(stimulus, picture, [Panel("Click the place", None)], [], 1)
    return with_ring(bare, effect.x_px, effect.y_px, effect.spread_deg * degree_px)
