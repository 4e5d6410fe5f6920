"""Figures whose axes are a picture's pixels: origin at the top-left, y downwards, square pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from analysis._base.words import cut_short
from analysis.figures.theme import INK, Figure, Trace, as_text, dots, figure
from analysis.study.model import Stimulus

_GAP, _ROW_GAP = 0.012, 0.085
TITLE_PX, COLOUR_BAR_PX = 34, 78


@dataclass(frozen=True)
class Backdrop:
    """A panel's own picture, and where it lies. What is beyond the panel is cut off."""

    source: str
    left_px: float
    top_px: float
    width_px: float
    height_px: float


@dataclass(frozen=True)
class Panel:
    title: str
    overlay: str | None
    traces: Sequence[Trace] = ()
    title_colour: str = INK
    backdrop: Backdrop | None = None


@dataclass(frozen=True)
class ColourBar:
    colours: tuple[str, ...]
    limits: tuple[float, float]
    title: str
    span: tuple[float, float]  # of the figure's width


def columns_for(panels: int, stimulus: Stimulus) -> int:
    """The number of columns that makes the panels largest on a wide screen."""
    aspect = stimulus.height_px / stimulus.width_px
    return max(
        range(1, panels + 1),
        key=lambda columns: (min(2.3 / columns, 1 / (aspect + 0.12) / math.ceil(panels / columns)), -columns),
    )


def panels_figure(
    stimulus: Stimulus,
    picture: str,
    panels: Sequence[Panel | None],
    bars: Sequence[ColourBar],
    opacity: float,
    columns: int = 0,
) -> Figure:
    """Panels in rows, each over one picture. They zoom together. None leaves a gap."""
    columns = columns or columns_for(len(panels), stimulus)
    rows = math.ceil(len(panels) / columns)
    filled = {divmod(index, columns): panel for index, panel in enumerate(panels) if panel}
    shape = {
        "columns": columns,
        "rows": rows,
        "aspect": stimulus.height_px / stimulus.width_px,
        "places": list(filled),
    }
    layout: dict[str, Any] = {"images": [], "annotations": [], "meta": shape}
    traces = [_colour_bar(bar) for bar in bars]
    width = (1 + _GAP) / columns
    row_gap = _ROW_GAP if rows > 1 else 0
    height = (1 + row_gap) / rows
    for index, ((row, column), panel) in enumerate(filled.items()):
        suffix = str(index + 1) if index else ""
        x, y = f"x{suffix}", f"y{suffix}"
        shared = {"visible": False, "constrain": "domain"}
        across = [column * width, min(1, (column + 1) * width - _GAP)]
        down = [max(0, 1 - (row + 1) * height + row_gap), 1 - row * height]
        layout[f"xaxis{suffix}"] = {**shared, "range": [0, stimulus.width_px], "domain": across, "anchor": y}
        layout[f"yaxis{suffix}"] = {**shared, "range": [stimulus.height_px, 0], "domain": down, "anchor": x}
        if index:
            layout[f"xaxis{suffix}"]["matches"], layout[f"yaxis{suffix}"]["matches"] = "x", "y"
        else:
            layout["yaxis"]["scaleanchor"] = "x"
        whole = Backdrop(picture, 0, 0, stimulus.width_px, stimulus.height_px)
        layout["images"].append(_image(panel.backdrop or whole, suffix, opacity=1))
        if panel.overlay:
            # plotly keeps only one of two images in exactly the same place, hence the nudge.
            layout["images"].append(
                _image(replace(whole, source=panel.overlay, left_px=1e-6), suffix, opacity)
            )
        layout["annotations"].append(_title(panel, suffix, columns))
        # An axis without a trace is not drawn.
        traces += [{**each, "xaxis": x, "yaxis": y} for each in panel.traces or [{"x": [], "y": []}]]
    margin = {"l": 0, "r": 0, "t": TITLE_PX, "b": COLOUR_BAR_PX if bars else 4}
    return figure(traces, **layout, margin=margin, showlegend=False, uirevision=stimulus.name)


def _image(backdrop: Backdrop, suffix: str, opacity: float) -> dict[str, Any]:
    place = {"xref": f"x{suffix}", "yref": f"y{suffix}", "x": backdrop.left_px, "y": backdrop.top_px}
    size = {"sizex": backdrop.width_px, "sizey": backdrop.height_px, "sizing": "stretch"}
    return {"source": backdrop.source, "opacity": opacity, "layer": "below", **place, **size}


def _title(panel: Panel, suffix: str, columns: int) -> dict[str, Any]:
    text = f"<b>{as_text(cut_short(panel.title, 130 // columns))}</b>"
    font = {"color": panel.title_colour, "size": 18 if columns < 4 else 15}
    place = {"xref": f"x{suffix} domain", "yref": f"y{suffix} domain", "x": 0.5, "y": 1, "yanchor": "bottom"}
    return {"text": text, "font": font, "showarrow": False, **place}


def _colour_bar(bar: ColourBar) -> Trace:
    left, right = bar.span
    scale = [[index / (len(bar.colours) - 1), colour] for index, colour in enumerate(bar.colours)]
    placement = {"orientation": "h", "x": (left + right) / 2, "len": right - left, "y": 0, "yanchor": "top"}
    title = {"text": as_text(bar.title), "side": "bottom", "font": {"size": 15}}
    marker = {
        "color": list(bar.limits),
        "colorscale": scale,
        "showscale": True,
        "colorbar": {**placement, "title": title, "thickness": 12, "outlinewidth": 0, "nticks": 6},
    }
    return dots([None, None], [None, None], marker, hoverinfo="skip")
