"""Figures over a study's picture, in print."""

import base64
import io
from functools import partial
from typing import Any
from urllib.parse import parse_qs, urlsplit

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Sheet
from matplotlib.ticker import MaxNLocator
from PIL import Image

from analysis.figures.printing.marks import draw_scatter, plain, scale_of
from analysis.figures.printing.paper import (
    BOLD_LETTER,
    INCHES_PER_MM,
    MM_PER_PT,
    Paper,
    longest_line,
    wrapped,
)
from analysis.figures.printing.photographs import Layer, Photograph
from analysis.figures.theme import MUTED, Figure, Trace
from analysis.study.model import Study
from analysis.study.picture import picture_of

_FEWEST_TITLE_LETTERS = 12
_SCREEN_GRID_PX = 520


def image_at(source: str, study: Study, side_px: int) -> Image.Image:
    if source.startswith("data:"):
        return Image.open(io.BytesIO(base64.b64decode(source.partition(",")[2])))
    asked = parse_qs(urlsplit(source).query)
    return picture_of(study.stimulus(asked["image"][0]), min(1_400, side_px), asked["grey"] == ["1"])


def _layer(image: dict[str, Any], size: tuple[float, float], study: Study) -> Layer:
    width, height = size
    box = image["x"] / width, image["y"] / height, image["sizex"] / width, image["sizey"] / height
    return Layer(partial(image_at, image["source"], study), box, image["opacity"])


def _titles(figure: Figure, panel_mm: float, paper: Paper) -> tuple[list[str], float]:
    """The panels' titles, and the one size in points at which each stays above its own panel."""
    texts = [plain(each["text"]) for each in figure["layout"]["annotations"]]
    one_letter_pt = panel_mm / MM_PER_PT / BOLD_LETTER
    size_pt = float(
        np.clip(one_letter_pt / max(1, longest_line(texts)), 0.8 * paper.font_pt, 1.1 * paper.font_pt)
    )
    letters = max(_FEWEST_TITLE_LETTERS, round(one_letter_pt / size_pt))
    return [wrapped(text, letters) for text in texts], min(size_pt, one_letter_pt / letters * 1.05)


def _cell_pt(numbers: Trace, side_mm: float) -> float:
    """What a pixel of the screen becomes for a grid's numbers, so that the longest about fills its cell."""
    digits = max(2, longest_line(numbers["text"]))
    return side_mm / MM_PER_PT / _SCREEN_GRID_PX * 3.3 / digits


def picture_sheet(figure: Figure, study: Study, paper: Paper) -> Sheet:
    """Panels over a picture, with their colour bars beneath."""
    layout, line_mm = figure["layout"], paper.line_mm
    bars = [each["marker"] for each in figure["data"] if each.get("marker", {}).get("showscale")]
    suffixes = [key.removeprefix("xaxis") for key in layout if key.startswith("xaxis")]
    columns, rows, aspect = (layout["meta"][name] for name in ("columns", "rows", "aspect"))
    above_mm, gap_mm = 2 * line_mm, 1.2
    below_mm = (4.6 if bars else 0.4) * line_mm + (1.2 * line_mm if study.simulated else 0)
    panel_mm = min(
        (paper.width_mm + gap_mm) / columns - gap_mm,
        ((paper.most_height_mm - below_mm) / rows - above_mm) / aspect,
    )
    row_mm = panel_mm * aspect + above_mm
    left_mm = (paper.width_mm + gap_mm - columns * (panel_mm + gap_mm)) / 2
    size_mm = np.array([paper.width_mm, rows * row_mm + below_mm])
    sheet = Sheet(tuple(size_mm * INCHES_PER_MM))

    def place(*box_mm: float) -> Axes:
        return sheet.add_axes(tuple(np.array(box_mm) / np.tile(size_mm, 2)))

    size = layout["xaxis"]["range"][1], layout["yaxis"]["range"][0]
    titles, title_pt = _titles(figure, panel_mm, paper)
    for index, suffix in enumerate(suffixes):
        row, column = layout["meta"]["places"][index]
        axes = place(
            left_mm + column * (panel_mm + gap_mm),
            below_mm + (rows - 1 - row) * row_mm,
            panel_mm,
            panel_mm * aspect,
        )
        layers = [_layer(each, size, study) for each in layout["images"] if each["xref"] == f"x{suffix}"]
        axes.add_artist(Photograph(layers, size))
        for trace in figure["data"]:
            if trace.get("xaxis", "x") == f"x{suffix}":
                in_cells = trace.get("name") == "in every cell"
                draw_scatter(
                    axes, trace, _cell_pt(trace, panel_mm * min(1, aspect)) if in_cells else paper.pt
                )
        axes.set(xlim=layout["xaxis"]["range"], ylim=layout["yaxis"]["range"])
        axes.set_axis_off()
        colour = layout["annotations"][index]["font"]["color"]
        axes.set_title(
            titles[index],
            color=colour,
            weight="bold",
            size=title_pt,
            pad=0.4 * paper.font_pt,
            linespacing=0.95,
        )
    for bar in bars:
        where = bar["colorbar"]
        axes = place(
            (where["x"] - where["len"] / 2) * paper.width_mm,
            below_mm - 1.3 * line_mm,
            where["len"] * paper.width_mm,
            0.7 * line_mm,
        )
        scale = sheet.colorbar(
            scale_of(bar["colorscale"], *bar["color"]), axes, orientation="horizontal", ticks=MaxNLocator(4)
        )
        room_mm, label = paper.width_mm / len(bars) ** 1.5, plain(where["title"]["text"])
        scale.set_label(
            label,
            labelpad=0.2 * paper.font_pt,
            size=paper.font_pt * min(1, room_mm / (paper.letter_mm * len(label))),
        )
        axes.spines["outline"].set_visible(False)
    if study.simulated:
        sheet.text(
            0.995, 0.01, "Simulated data", ha="right", va="bottom", size=0.85 * paper.font_pt, color=MUTED
        )
    return sheet
