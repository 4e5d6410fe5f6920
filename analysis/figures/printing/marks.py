"""Plotly's traces, drawn with matplotlib. Only what `analysis.figures` uses is covered."""

import html
import re
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.patheffects import withStroke

from analysis.figures.theme import INK, Trace

_DASHES = {"solid": "-", "dot": ":", "dashdot": "-."}  # Any other pattern is printed as dashes.
_LUMA = (0.299, 0.587, 0.114)  # how light red, green and blue look
_CELL_A_DIGIT = 0.9  # with room to spare, as a share of the type's size


def plain(label: Any) -> str:
    """A plotly label as the text that it shows."""
    return html.unescape(re.sub(r"<[^>]*>", "", str(label or "").replace("<br>", "\n")))


def colour_of(colour: str) -> Any:
    if not colour.startswith("rgb"):
        return colour
    red, green, blue, *alpha = map(float, re.findall(r"[\d.]+", colour))
    return red / 255, green / 255, blue / 255, *alpha


def line_style(line: dict[str, Any], pt: float) -> dict[str, Any]:
    """`pt` is the points that one of the screen's pixels stands for."""
    dash = _DASHES.get(line.get("dash", "solid"), "--")
    return {
        "color": colour_of(line.get("color", INK)),
        "linewidth": line.get("width", 2) * pt,
        "linestyle": dash,
    }


def scale_of(stops: list[list[Any]], low: float, high: float) -> ScalarMappable:
    return ScalarMappable(
        Normalize(low, high), LinearSegmentedColormap.from_list("", [tuple(each) for each in stops])
    )


def draw_scatter(axes: Axes, trace: Trace, pt: float) -> Any:
    """Returns what stands for the trace in a legend."""
    x, y = np.array(trace["x"], float), np.array(trace["y"], float)
    mode = trace.get("mode", "lines")
    opacity, marker, line = trace.get("opacity", 1), trace.get("marker", {}), trace.get("line", {})
    if not np.isfinite(x).any() or not opacity:
        return None
    if trace.get("fill"):
        style = {"facecolor": colour_of(trace["fillcolor"]), "linewidth": 0} | (
            {"alpha": opacity} if opacity < 1 else {}
        )
        parts = np.split(np.column_stack([x, y]), np.flatnonzero(np.isnan(x)))
        return axes.fill(*(column for part in parts for column in part[~np.isnan(part[:, 0])].T), **style)[0]
    if mode == "text":
        font = trace["textfont"]
        style = {"size": 0.8 * font["size"] * pt, "ha": "center", "va": "center"}
        style["weight"] = "bold" if "weight" in font else "normal"
        halo = [withStroke(linewidth=0.2 * font["size"] * pt, foreground="white")]
        for across, up, text in zip(x, y, trace["text"], strict=True):
            if text:
                axes.text(across, up, plain(text), color=font["color"], path_effects=halo, zorder=4, **style)
        return None
    if bars := trace.get("error_x"):
        axes.hlines(y, x - bars["arrayminus"], x + bars["array"], bars["color"], lw=bars["thickness"] * pt)
    if bars := trace.get("error_y"):
        above, below = np.array([bars["array"], bars.get("arrayminus", bars["array"])], float)
        axes.vlines(x, y - below, y + above, bars["color"], lw=bars["thickness"] * pt)
    if "markers" in mode and isinstance(marker.get("size"), list):
        areas = (np.array(marker["size"]) * pt) ** 2
        return axes.scatter(x, y, areas, marker["color"], alpha=opacity, edgecolors="white", lw=pt, zorder=3)
    style = line_style(line, pt) | ({} if "lines" in mode else {"linestyle": "none"})
    if "markers" in mode:
        style |= {
            "marker": "D" if marker.get("symbol") == "diamond" else "o",
            "markersize": marker.get("size", 6) * pt * (0.75 if marker.get("symbol") else 1),
            "markerfacecolor": colour_of(marker.get("color", line.get("color", INK))),
            "markeredgecolor": colour_of(marker.get("line", {}).get("color", INK)),
            "markeredgewidth": marker.get("line", {}).get("width", 0) * pt,
        }
    return axes.plot(x, y, alpha=marker.get("opacity", opacity), **style)[0]


def draw_bars(axes: Axes, trace: Trace, places: np.ndarray, width: float, pt: float) -> Any:
    is_level = trace.get("orientation") == "h"
    lengths = np.array(trace["x" if is_level else "y"], float)
    bars = (axes.barh if is_level else axes.bar)(
        places, np.nan_to_num(lengths), width, color=trace["marker"]["color"]
    )
    if spread := trace.get("error_y"):
        axes.vlines(
            places, np.maximum(0, lengths - spread["array"]), lengths + spread["array"], INK, lw=0.6 * pt
        )
    if trace.get("textposition"):
        axes.bar_label(bars, [plain(each) for each in trace["text"]], padding=3 * pt, size=12 * pt)
    return bars


def draw_heatmap(axes: Axes, trace: Trace) -> ScalarMappable:
    scale, values = scale_of(trace["colorscale"], trace["zmin"], trace["zmax"]), np.array(trace["z"], float)
    axes.imshow(scale.to_rgba(values), aspect="auto", interpolation="nearest")
    return scale


def write_cells(axes: Axes, trace: Trace, most_pt: float) -> None:
    """A laid-out heatmap's numbers, as large as its cells allow, in black or white as each is easier to read."""
    texts = [[plain(each) for each in row] for row in trace["text"]]
    width_pt, height_pt = np.array(axes.bbox.size) / axes.figure.dpi * 72 / len(texts)
    letters = max(len(each) for row in texts for each in row)
    size_pt = min(most_pt, 0.8 * height_pt, width_pt / (_CELL_A_DIGIT * max(1, letters)))
    colours = scale_of(trace["colorscale"], trace["zmin"], trace["zmax"]).to_rgba(np.array(trace["z"], float))
    for (row, column), lightness in np.ndenumerate(colours[..., :3] @ _LUMA):
        ink = "white" if lightness < 0.5 else INK
        axes.text(
            column,
            row,
            texts[row][column],
            color=ink,
            size=size_pt,
            ha="center",
            va="center",
            in_layout=False,
        )
