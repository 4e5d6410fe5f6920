"""The look that all figures share. Figures are plain dictionaries, which are far quicker to build."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic_core import to_json

from analysis._base.arrays import Floats
from analysis.question.term import Term

Figure = dict[str, Any]
Trace = dict[str, Any]

# Okabe and Ito's colours, which stay apart in every common kind of colour blindness, and then Tol's.
LEVEL_COLOURS = (
    "#d55e00",
    "#0072b2",
    "#009e73",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
    "#882255",
    "#999933",
    "#332288",
    "#44aa99",
    "#aa4499",
    "#777777",
)
# For the two sides where levels are taken together, and for an effect that is no level's.
SIDE_COLOURS = ("#762a83", "#1b7837")
INK, MUTED, FAINT, ACCENT = "#1d2530", "#667080", "#e3e6eb", "#00795a"
PUBLISHED = "#a8558c"
# Pictures stay pale in the dark theme, which lightens `INK`.
ON_PICTURE = "#111111"
HIGHLIGHT = "#ffd60a"
# The dots of a test that passes, and of one that does not.
FILLED_DOT = {"color": ACCENT, "size": 14}
HOLLOW_DOT = {"color": "white", "size": 11, "line": {"color": INK, "width": 2}}
# Of the lines in each level of a second factor.
DASHES = ("solid", "dash", "dot", "dashdot")
LOWEST_P_DRAWN = 1e-4


def colours_of(term: Term) -> list[str]:
    """A colour for each cell. A level has the same colour in every comparison."""
    own = [
        SIDE_COLOURS[-1 - each] if each < 0 else LEVEL_COLOURS[each % len(LEVEL_COLOURS)]
        for each in term.colours
    ]
    return (own if len(set(own)) == len(own) else list(LEVEL_COLOURS[: len(own)])) * len(term.other_levels)


def as_text(label: str) -> str:
    """plotly reads tags, entities and %{...} templates in labels; a user's names must show as typed."""
    return html.escape(label, quote=False).replace("%{", "&#37;{").replace("$", "&#36;")


def as_json(content: Any) -> str:
    """For a page's scripts, with null for NaN."""
    return to_json(content, inf_nan_mode="null", fallback=lambda each: each.tolist()).decode()


def figure(traces: list[Trace], **layout: Any) -> Figure:
    base = {
        "font": {"family": "system-ui, sans-serif", "size": 15, "color": INK},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "hovermode": "closest",
    }
    return {"data": traces, "layout": base | layout}


def lines(x: Any, y: Any, style: dict[str, Any], **settings: Any) -> Trace:
    return {"x": x, "y": y, "mode": "lines", "line": style} | settings


def dots(x: Any, y: Any, marker: dict[str, Any], **settings: Any) -> Trace:
    return {"x": x, "y": y, "mode": "markers", "marker": marker} | settings


def readable_text(x: Any, y: Any, texts: Sequence[str], size: int = 19) -> Trace:
    """Black in a white halo, which can be read on any picture and colour."""
    font = {"size": size, "color": "#000000", "weight": 700, "shadow": ", ".join(["0 0 3px #ffffff"] * 6)}
    return {"x": x, "y": y, "mode": "text", "text": list(texts), "textfont": font, "hoverinfo": "skip"}


def area(x: Any, y: Any, colour: str, **settings: Any) -> Trace:
    fill = {"mode": "none", "fill": "toself", "fillcolor": colour, "hoverinfo": "skip"}
    return {"x": x, "y": y} | fill | settings


def band(x: list[float], centre: Floats, half_width: Floats, colour: str) -> Trace:
    known = np.flatnonzero(np.isfinite(centre + half_width))
    there_and_back = [x[index] for index in (*known, *known[::-1])]
    y = np.r_[(centre + half_width)[known], (centre - half_width)[known[::-1]]].tolist()
    return area(there_and_back, y, colour, opacity=0.2, showlegend=False)


def axis(title: str = "", **settings: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "font": {"size": 15}, "standoff": 8},
        "ticklabelstandoff": 4,
        "ticklabeloverflow": "allow",
        "gridcolor": FAINT,
        "zeroline": False,
        "automargin": True,
    } | settings


def named_axis(names: Sequence[str], title: str = "", **settings: Any) -> dict[str, Any]:
    """The names stand at 0, 1, 2 and so on."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": names, "range": [-0.5, len(names) - 0.5]}
    return axis(title, **ticks, showgrid=False) | settings


def rows_axis(names: Sequence[str], title: str = "", **settings: Any) -> dict[str, Any]:
    """A y axis with the first name at the top."""
    return named_axis(names, title, range=[len(names) - 0.5, -0.5], **settings)


def reference_line(along: str, at: float) -> dict[str, Any]:
    """A dashed line at this value of axis "x" or "y"."""
    across = "y" if along == "x" else "x"
    ends = {f"{along}0": at, f"{along}1": at, f"{across}0": 0, f"{across}1": 1, f"{across}ref": "paper"}
    return {"type": "line", "line": {"color": MUTED, "dash": "dash", "width": 1.5}, **ends}
