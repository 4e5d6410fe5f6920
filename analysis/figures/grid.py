"""The grid of dwell times over its picture, and the images' accuracies."""

from collections.abc import Mapping

import numpy as np

from analysis.figures.exhibit import Look
from analysis.figures.outlines import line_trace
from analysis.figures.overlays import cell_overlay, effect_colours
from analysis.figures.panels import ColourBar, Panel, panels_figure
from analysis.figures.theme import (
    ACCENT,
    FAINT,
    INK,
    ON_PICTURE,
    Figure,
    Trace,
    as_text,
    axis,
    figure,
    lines,
    reference_line,
)
from analysis.methods.gridmaps.result import GridResult, ImageGrid
from analysis.study.model import Stimulus

_PAPER_COLOURS = ("#1a9c2e", "#ffffff", "#e31a1c")
# More numbers than this would not be legible.
_MOST_NUMBERS = 24
# A number is wider than its cell.
_CELLS_A_NUMBER = 3
# Beyond this share of the largest effect, a cell is too dark for black numbers.
_DARK_SHARE = 0.65


def grid_figure(result: GridResult, image: ImageGrid, stimulus: Stimulus, picture: str, look: Look) -> Figure:
    term, widest = result.term, float(np.abs(image.difference).max()) or 1
    colours = _PAPER_COLOURS if look.colours == "paper" and term.is_signed else effect_colours(term)
    cell_px = np.array([stimulus.width_px, stimulus.height_px]) / result.side_cells
    traces = [_marks(image, cell_px), _numbers(result, image, cell_px, "Numbers" in look.marks)]
    panel = Panel(
        f"{image.stimulus}: {term.effect}", cell_overlay(image.difference / widest, colours), traces
    )
    title = f"{result.unit} a trial"
    if term.is_signed and term.has_classes:
        title = f"← {term.levels[1]} more  ·  {title}  ·  {term.levels[0]} more →"
    if term.is_signed:
        bar = ColourBar(colours, (-widest, widest), title, (0.2, 0.8))
    else:
        bar = ColourBar(("#ffffff", colours[-1]), (0, widest), title, (0.2, 0.8))
    return panels_figure(stimulus, picture, [panel], [bar], look.opacity**0.5)


def _marks(image: ImageGrid, cell_px: np.ndarray) -> Trace:
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])
    frames = [(corner[::-1] + square) * cell_px for corner in np.argwhere(image.marked)]
    return line_trace(frames, color=ON_PICTURE, width=3) | {"name": "marked"}


def _legible(row: np.ndarray, column: np.ndarray, sizes: np.ndarray) -> list[int]:
    """The cells with the largest effects whose numbers do not touch."""
    chosen: list[int] = []
    for cell in np.argsort(-sizes)[:_MOST_NUMBERS].tolist():
        is_near = (row[chosen] == row[cell]) & (np.abs(column[chosen] - column[cell]) < _CELLS_A_NUMBER)
        if not is_near.any():
            chosen.append(cell)
    return chosen


def _numbers(result: GridResult, image: ImageGrid, cell_px: np.ndarray, in_all: bool) -> Trace:
    """The largest effects, or on request all."""
    row, column = np.nonzero(image.means.any(axis=0))
    effects, form = image.difference[row, column], ".0f" if np.abs(image.difference).max() >= 10 else ".2f"
    shown = range(len(effects)) if in_all else _legible(row, column, np.abs(effects))
    is_dark = np.abs(effects) > _DARK_SHARE * np.abs(image.difference).max()
    inks = ["#ffffff" if each else "#000000" for each in is_dark]
    cells = [as_text(each) for each in result.term.cells]
    return {
        "name": "numbers",
        "x": ((column + 0.5) * cell_px[0]).tolist(),
        "y": ((row + 0.5) * cell_px[1]).tolist(),
        "mode": "text",
        "text": [format(abs(each), form) if index in shown else "" for index, each in enumerate(effects)],
        "textfont": {"size": min(18, 260 // result.side_cells), "color": inks},
        "hovertext": [
            "<br>".join(f"{cell}: {mean:.3g} {result.unit}" for cell, mean in zip(cells, own, strict=True))
            for own in image.means[:, row, column].T
        ],
        "hoverinfo": "text",
    }


def grid_size_figure(results: Mapping[int, GridResult], stimulus: str) -> Figure:
    """Every image's accuracy against the grid's size."""
    sides = sorted(results)
    accuracy: dict[str, list[float]] = {each.stimulus: [] for each in results[sides[0]].stimuli}
    for side in sides:
        for image in results[side].stimuli:
            accuracy[image.stimulus].append(image.accuracy or 0)

    def line(name: str, y: list[float], colour: str, width: int) -> Trace:
        return lines(sides, y, {"color": colour, "width": width}, name=as_text(name), mode="lines+markers")

    traces = [
        line(name, y, FAINT, 2) | {"showlegend": False} for name, y in accuracy.items() if name != stimulus
    ]
    traces.append(line("Mean of all images", np.mean(list(accuracy.values()), axis=0).tolist(), INK, 3))
    if stimulus in accuracy:
        traces.append(line(stimulus, accuracy[stimulus], ACCENT, 3))
    return figure(
        traces,
        xaxis=axis("Cells a side", tickvals=sides),
        yaxis=axis("Held-out accuracy", tickformat=".0%"),
        shapes=[reference_line("y", 1 / len(results[sides[0]].term.levels))],
    )
