"""Decoding accuracy against what shuffled labels give."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from analysis._base.arrays import Floats
from analysis._base.words import p_equals
from analysis.figures.evidence import rows_height
from analysis.figures.opening import Changes, on_click
from analysis.figures.theme import (
    ACCENT,
    FILLED_DOT,
    HOLLOW_DOT,
    INK,
    MUTED,
    PUBLISHED,
    Figure,
    Trace,
    area,
    as_text,
    axis,
    dots,
    figure,
    lines,
    reference_line,
    rows_axis,
)
from analysis.inference.verdicts import Verdict
from analysis.methods.compare.result import ImageResult

_NULL_FILL = "#d3d8df"
_MARKERS: dict[Verdict, dict[str, object]] = dict.fromkeys(Verdict, HOLLOW_DOT) | {
    Verdict.DIFFERS: FILLED_DOT,
    Verdict.IN_SAMPLE: HOLLOW_DOT | {"line": {"color": ACCENT, "width": 3}},
    Verdict.BORDERLINE: HOLLOW_DOT | {"color": MUTED},
}
_BINS = np.linspace(-0.00625, 1.00625, 82)
_CENTRES = (_BINS[1:] + _BINS[:-1]) / 2


def _outline(accuracies: Floats) -> tuple[Floats, Floats]:
    """A lightly smoothed histogram with its peak at 1, over the range that it covers."""
    height = np.convolve(np.histogram(accuracies, _BINS)[0], [1, 4, 6, 4, 1], "same")
    first, last = np.flatnonzero(height)[[0, -1]]
    return _CENTRES[first : last + 1], height[first : last + 1] / height.max()


def accuracy_figure(images: Sequence[Any], chance: float, opens: Sequence[Changes]) -> Figure:
    """`opens` has what a click on each image changes."""
    null_x: list[float | None] = []
    null_y: list[float | None] = []
    nulls = [image.decoded.null for image in images if isinstance(image, ImageResult) and image.decoded]
    for row, null in enumerate(nulls):
        x, height = _outline(null)
        null_x += [*x.round(4), *x[::-1].round(4), None]
        null_y += [*(row - 0.4 * height).round(3), *(row + 0.4 * height[::-1]).round(3), None]
    traces = [
        area(null_x, null_y, _NULL_FILL, name="Shuffled labels"),
        *(_points(verdict, images, marker, opens) for verdict, marker in _MARKERS.items()),
    ]
    names = [as_text(image.stimulus) for image in images]
    ends = np.concatenate(
        [
            [chance],
            *(image.ci for image in images),
            *(null.clip(chance - 0.3, chance + 0.3) for null in nulls),
        ]
    )
    return figure(
        traces,
        xaxis=axis(
            f"Accuracy, 95% CI<br>(dashed: chance, {chance:.0%})",
            tickformat=".0%",
            range=[float(min(ends)) - 0.03, float(max(ends)) + 0.03],
        ),
        yaxis=rows_axis(names),
        shapes=[reference_line("x", chance)],
        meta=rows_height(len(images)),
    )


def _points(
    verdict: Verdict, images: Sequence[Any], marker: dict[str, object], opens: Sequence[Changes]
) -> Trace:
    rows = [row for row, image in enumerate(images) if image.verdict == verdict]
    own = [images[row] for row in rows]
    intervals = {
        "array": [image.ci[1] - image.accuracy for image in own],
        "arrayminus": [image.accuracy - image.ci[0] for image in own],
        "color": ACCENT if verdict == Verdict.DIFFERS else INK,
        "width": 0,
        "thickness": 3 if verdict == Verdict.DIFFERS else 1.5,
    }
    texts = [as_text(f"{image.stimulus}, adjusted {p_equals(image.verdict_p)}") for image in own]
    x = [image.accuracy for image in own]
    hover = "%{x:.1%} on %{text}<extra></extra>"
    clicks = on_click([opens[row] for row in rows])
    return dots(
        x,
        rows,
        marker,
        name=str(verdict),
        error_x=intervals,
        text=texts,
        hovertemplate=hover,
        customdata=clicks,
    )


def distributions_figure(image: Any) -> Figure:
    """Why the two procedures can disagree: the bootstrap is far narrower than chance really is."""
    traces = []
    for name, accuracies, colour in (
        ("Shuffled labels", image.decoded.null, _NULL_FILL),
        ("Bootstrap as published", image.published.bootstrap, "rgba(168,85,140,0.45)"),
    ):
        x, height = _outline(accuracies)
        traces.append(area([x[0], *x, x[-1]], [0, *height, 0], colour, name=name))
    for name, at, line in (
        ("Accuracy", image.accuracy, {"color": ACCENT if image.differs else INK, "width": 3}),
        ("Chance as published", image.published.chance, {"color": PUBLISHED, "dash": "dot"}),
    ):
        traces.append(lines([at, at], [0, 1.08], line, name=name, hoverinfo="x"))
    return figure(
        traces,
        xaxis=axis("Accuracy", tickformat=".0%", linecolor=MUTED, showline=True),
        yaxis=axis(visible=False, range=[0, 1.1]),
    )
