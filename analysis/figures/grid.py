"""The grid of dwell times over its picture, and the images' accuracies."""

from collections.abc import Mapping

import numpy as np

from analysis._base.arrays import Bools, Floats
from analysis._base.words import signed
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
    readable_text,
    reference_line,
)
from analysis.methods.gridmap.result import GridResult, ImageGrid
from analysis.study.model import Stimulus

_PAPER_COLOURS = ("#1a9c2e", "#ffffff", "#e31a1c")
_MOST_UNMARKED = 5
# A number's width and height, as shares of the picture's longer side where that is at its smallest on a page.
_NUMBER_SIZE = np.array([0.135, 0.055])


def grid_figure(result: GridResult, image: ImageGrid, stimulus: Stimulus, picture: str, look: Look) -> Figure:
    term, widest = result.term, float(np.abs(image.difference).max()) or 1
    colours = _PAPER_COLOURS if look.colours == "paper" and term.is_signed else effect_colours(term)
    cell_px = np.array([stimulus.width_px, stimulus.height_px]) / result.side_cells
    patches = _patches(result, image)
    traces = [_frames(patches, cell_px), _cells(result, image, cell_px, "Numbers" in look.marks)]
    if "Numbers" not in look.marks:
        traces += _numbers(result, image, patches or _largest_cells(image), cell_px)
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


def _patches(result: GridResult, image: ImageGrid) -> list[Bools]:
    """The marked cells, joined where they share a side and a direction."""
    from scipy.ndimage import label

    is_negative = (image.difference < 0) & result.term.is_signed
    found = [label((image.marked != 0) & own) for own in (~is_negative, is_negative)]
    return [numbered == each for numbered, count in found for each in range(1, count + 1)]


def _largest_cells(image: ImageGrid) -> list[Bools]:
    sizes = np.abs(image.difference)
    index = np.arange(sizes.size).reshape(sizes.shape)
    return [index == each for each in np.argsort(-sizes, axis=None)[:_MOST_UNMARKED] if sizes.flat[each]]


def _frames(patches: list[Bools], cell_px: Floats) -> Trace:
    sides = []
    for patch in patches:
        for axis_across, along in ((0, [1, 0]), (1, [0, 1])):
            edges = np.diff(patch, axis=axis_across, prepend=False, append=False)
            sides += [np.array([corner, corner + along]) * cell_px for corner in np.argwhere(edges)[:, ::-1]]
    return line_trace(sides, color=ON_PICTURE, width=2) | {"name": "marked"}


def _text(result: GridResult, effect: float) -> str:
    form = ".0f" if abs(effect) >= 10 else ".2g"
    return signed(effect, form) if result.term.is_signed else format(effect, form)


def _numbers(result: GridResult, image: ImageGrid, patches: list[Bools], cell_px: Floats) -> list[Trace]:
    """A legible number is wider than a cell, so each patch has one: the effect on all its cells together.

    It stands in the nearest free place, with a line to its patch.
    """
    term, size_px = result.term, cell_px * result.side_cells
    effects = [
        float(
            image.difference[each].sum()
            if term.is_signed
            else term.effect_of(image.means[:, each].sum(axis=1))
        )
        for each in patches
    ]
    number_px = _NUMBER_SIZE * max(size_px[0], 1.35 * size_px[1])
    along = (
        np.arange(own / 2, whole - own / 2, own / 4) for own, whole in zip(number_px, size_px, strict=True)
    )
    free_px = np.stack(np.meshgrid(*along), axis=-1).reshape(-1, 2)
    marked_px = (np.argwhere(np.any(patches, axis=0))[:, ::-1] + 0.5) * cell_px if patches else free_px[:0]
    covers = (np.abs(free_px[:, None] - marked_px) < (number_px + cell_px) / 2).all(axis=2).any(axis=1)
    places_px, texts, leaders = [], [], []
    for index in np.argsort(-np.abs(effects)):
        if not len(free_px):
            break
        cells_px = (np.argwhere(patches[index])[:, ::-1] + 0.5) * cell_px
        distances_px = np.linalg.norm(free_px[:, None] - cells_px, axis=2)
        # Beside the frames if it can be, so that they stay in sight.
        best = (distances_px.min(axis=1) + 2 * number_px[0] * covers).argmin()
        places_px.append(free_px[best])
        texts.append(_text(result, effects[index]))
        leaders.append(np.array([free_px[best], cells_px[distances_px[best].argmin()]]))
        is_free = (np.abs(free_px - free_px[best]) >= 0.99 * number_px).any(axis=1)
        free_px, covers = free_px[is_free], covers[is_free]
    x, y = np.reshape(places_px, (-1, 2)).T.tolist()
    return [line_trace(leaders, color=ON_PICTURE, width=1), readable_text(x, y, texts) | {"name": "numbers"}]


def _cells(result: GridResult, image: ImageGrid, cell_px: Floats, with_numbers: bool) -> Trace:
    """Each cell's means, for the pointer, and on request its effect, which takes zooming in to read."""
    row, column = np.nonzero(image.means.any(axis=0))
    x, y = ((np.column_stack([column, row]) + 0.5) * cell_px).T.tolist()
    texts = [_text(result, each) if with_numbers else "" for each in image.difference[row, column]]
    cells = [as_text(each) for each in result.term.cells]
    return readable_text(x, y, texts, min(18, 240 // result.side_cells)) | {
        "name": "in every cell",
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
        yaxis=axis("Held-out accuracy (dashed: chance)", tickformat=".0%"),
        shapes=[reference_line("y", 1 / len(results[sides[0]].term.levels))],
    )
