"""Each level's curve with its interval, along an axis or around the compass."""

from typing import Any

import numpy as np

from analysis._base.arrays import Floats, for_json
from analysis.figures.theme import (
    DASHES,
    FAINT,
    INK,
    MUTED,
    Figure,
    Trace,
    area,
    as_text,
    axis,
    colours_of,
    figure,
    lines,
)
from analysis.methods.curves import Curves, even_edges
from analysis.question.term import Term

MOST_BANDS = 4  # More would hide each other.
_MOST_RINGS = 4
_MOST_MARKERS = 30
_COMPASS = {"right": (1.22, 0), "up": (0, 1.1), "left": (-1.18, 0), "down": (0, -1.1)}


def has_bands(term: Term, curves: Curves) -> bool:
    return len(term.cells) <= MOST_BANDS and not np.isnan(curves.low).all()


def highest(term: Term, curves: Curves) -> float:
    """The highest value that is drawn of these curves, including their bands."""
    shown = np.fmax(curves.mean, curves.high) if has_bands(term, curves) else curves.mean
    return float(np.nanmax(shown, initial=0.01))


def _styles(term: Term) -> list[dict[str, Any]]:
    return [
        {"color": colour, "width": 3, "dash": DASHES[cell // len(term.levels) % len(DASHES)]}
        for cell, colour in enumerate(colours_of(term))
    ]


def _name(term: Term, cell: int) -> str:
    return as_text(term.called(term.cells[cell]))


def _band(x: Floats, y: Floats, colour: str) -> Trace:
    is_known = ~np.isnan(y)
    return area(x[is_known].tolist(), y[is_known].tolist(), colour, opacity=0.2, showlegend=False)


def curves_figure(term: Term, curves: Curves, xaxis: dict[str, Any], yaxis: dict[str, Any]) -> Figure:
    x, bands, traces = curves.x, [], []
    mode = "lines+markers" if len(x) <= _MOST_MARKERS else "lines"
    for cell, style in enumerate(_styles(term)):
        if has_bands(term, curves):
            bands.append(
                _band(np.r_[x, x[::-1]], np.r_[curves.high[cell], curves.low[cell, ::-1]], style["color"])
            )
        traces.append(
            lines(x.tolist(), for_json(curves.mean[cell]), style, name=_name(term, cell), mode=mode)
        )
    return figure([*bands, *traces], xaxis=xaxis, yaxis=yaxis, showlegend=bool(term.column))


def numbers_axis(title: str, numbers: Floats) -> dict[str, Any]:
    """An axis with ticks at whole numbers only."""
    return axis(title, dtick=next(each for each in (1, 2, 5, 10, len(numbers)) if len(numbers) <= 15 * each))


def compass_figure(term: Term, curves: Curves) -> Figure:
    """Shares by direction, where 0° is rightwards and 90° upwards. The outer ring has radius 1."""
    rings = even_edges(np.array([0.999 * highest(term, curves)]), _MOST_RINGS)[1:]
    around = np.r_[np.arange(len(curves.x)), 0]
    angle = np.radians(curves.x[around])
    across, up = np.cos(angle) / rings[-1], np.sin(angle) / rings[-1]
    bands, traces = [], []
    for cell, style in enumerate(_styles(term)):
        if has_bands(term, curves):  # Out along the upper ends and back along the lower, which leaves a hole.
            high, low = curves.high[cell, around], curves.low[cell, around]
            x, y = (np.r_[high * each, (low * each)[::-1]] for each in (across, up))
            bands.append(_band(x, y, style["color"]))
        mean = curves.mean[cell, around]
        texts = [
            f"{share:.1%} towards {degrees:g}°" for share, degrees in zip(mean, curves.x[around], strict=True)
        ]
        hover = {"hovertext": texts, "hoverinfo": "text+name"}
        traces.append(
            lines(for_json(mean * across), for_json(mean * up), style, name=_name(term, cell), **hover)
        )
    hidden: dict[str, Any] = {"visible": False, "fixedrange": True}
    return figure(
        [*_grid(rings), *bands, *traces],
        xaxis=axis(range=[-1.4, 1.4], **hidden),
        yaxis=axis(range=[-1.2, 1.2], scaleanchor="x", **hidden),
        showlegend=bool(term.column),
    )


def _grid(rings: Floats) -> list[Trace]:
    radii, circle = rings / rings[-1], np.append(np.exp(2j * np.pi * np.linspace(0, 1, 73)), np.nan)
    spokes = np.outer(np.exp(1j * np.pi * np.arange(4) / 4), [-1, 1, np.nan])
    path = np.r_[np.outer(radii, circle).ravel(), spokes.ravel()]
    quiet = {"hoverinfo": "skip", "showlegend": False}

    def labels(x: Any, y: Any, texts: list[str], colour: str, size: int) -> Trace:
        return {
            "x": x,
            "y": y,
            "mode": "text",
            "text": texts,
            "textfont": {"size": size, "color": colour},
        } | quiet

    on_rings = radii * np.exp(1j * np.radians(56))
    return [
        lines(for_json(path.real), for_json(path.imag), {"color": FAINT, "width": 1}, **quiet),
        labels(
            on_rings.real.tolist(), on_rings.imag.tolist(), [f"{100 * each:g}%" for each in rings], MUTED, 13
        ),
        labels([x for x, _ in _COMPASS.values()], [y for _, y in _COMPASS.values()], list(_COMPASS), INK, 15),
    ]
