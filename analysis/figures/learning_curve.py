"""A network's accuracy as it trains."""

from collections.abc import Sequence

from analysis._base.progress import CurvePoint
from analysis.figures.theme import ACCENT, INK, MUTED, Figure, axis, figure, lines


def learning_curve_figure(curve: Sequence[CurvePoint], control: Sequence[CurvePoint]) -> Figure:
    series = (
        ("Training", curve, "training_accuracy", {"color": INK, "width": 1.5}),
        ("Held out", curve, "held_out_accuracy", {"color": ACCENT, "width": 3}),
        ("Shuffled-label control", control, "held_out_accuracy", {"color": MUTED, "dash": "dot"}),
    )
    traces = [
        lines([each.step for each in points], [getattr(each, key) for each in points], style, name=name)
        for name, points, key, style in series
    ]
    return figure(
        traces,
        xaxis=axis("Step", rangemode="tozero", **({} if curve else {"range": [0, 100]})),
        yaxis=axis("Accuracy", range=[0.2, 1.02], tickformat=".0%"),
        showlegend=True,
    )
