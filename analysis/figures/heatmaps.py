"""Each level's heatmap on one scale, and the effect."""

from itertools import combinations

import numpy as np

from analysis._base.arrays import Floats
from analysis._base.words import image_called
from analysis.figures.exhibit import Look
from analysis.figures.outlines import level_lines, line_trace, mask_outline
from analysis.figures.overlays import (
    DENSITY_COLOURS,
    density_overlay,
    difference_overlay,
    effect_colours,
    spotlight_overlay,
)
from analysis.figures.panels import ColourBar, Panel, panels_figure
from analysis.figures.theme import ON_PICTURE, Figure, Trace, as_text, colours_of, dots
from analysis.methods.heatmaps import Heatmaps
from analysis.methods.maps.result import ImageMaps
from analysis.question.images import ImageData
from analysis.study.model import Stimulus

CONTOURS = (0.15, 0.4, 0.7)
_MOST_DOTS = 3_000


def heatmaps_figure(maps: Heatmaps, picture: str, look: Look, tests: ImageMaps | None) -> Figure:
    term, stimulus = maps.term, maps.stimulus
    top = float(max(each.max() for each in maps.maps)) or 1
    panels: list[Panel | None] = []
    titles = term.cells if term.column else [image_called(maps.image.name)]
    for cell, (name, colour) in enumerate(zip(titles, colours_of(term), strict=True)):
        values, traces = maps.maps[cell], _marks(maps.image, cell, colour, look.marks)
        if look.style == "contours":
            panels.append(Panel(name, None, [*_contours(values / top, stimulus, colour), *traces], colour))
        else:
            overlay = density_overlay if look.style == "colour" else spotlight_overlay
            panels.append(Panel(name, overlay(values, top), traces, colour))
    span = (0.08, 0.42) if term.column else (0.25, 0.75)
    bars = [ColourBar(DENSITY_COLOURS, (0, top), maps.unit, span)] if look.style == "colour" else []
    if maps.difference is not None:
        widest, colours = float(np.abs(maps.difference).max()) or 1, effect_colours(term)
        overlay_url = (difference_overlay if term.is_signed else density_overlay)(
            maps.difference, widest, colours
        )
        panels.append(Panel(term.effect, overlay_url, _outlines(tests, stimulus) if tests else []))
        bars.append(
            ColourBar(colours, (-widest if term.is_signed else 0, widest), _scale_title(maps), (0.55, 0.95))
        )
    levels, opacity = len(term.levels), look.opacity ** (0.5 if look.style == "spotlight" else 1)
    if not term.other:
        return panels_figure(stimulus, picture, panels, bars, opacity)
    # A row for each level of the other factor, with the interaction beside the first.
    ends = [*panels[len(term.cells) :], *[None] * len(term.other_levels)]
    rows = [[*panels[row * levels : (row + 1) * levels], ends[row]] for row in range(len(term.other_levels))]
    return panels_figure(
        stimulus, picture, [panel for row in rows for panel in row], bars, opacity, levels + 1
    )


def with_ring(figure: Figure, x_px: float, y_px: float, radius_px: float) -> Figure:
    """Around one place, in every panel."""
    angle = np.linspace(0, 2 * np.pi, 49)
    circle = np.column_stack([x_px + radius_px * np.cos(angle), y_px + radius_px * np.sin(angle)])
    ring = line_trace([circle], color=ON_PICTURE, width=3)
    suffixes = [key.removeprefix("xaxis") for key in figure["layout"] if key.startswith("xaxis")]
    return figure | {
        "data": [*figure["data"], *(ring | {"xaxis": f"x{each}", "yaxis": f"y{each}"} for each in suffixes)]
    }


def _scale_title(maps: Heatmaps) -> str:
    term = maps.term
    if not term.is_signed:
        return f"Standard deviation, {maps.unit}"
    if term.is_slope:
        return f"{maps.unit}, for each unit of {term.column}"
    if term.other:
        return f"Difference of differences, {maps.unit}"
    return f"← more with {term.levels[1]}  ·  more with {term.levels[0]} →"


def pairs_figure(maps: Heatmaps, picture: str, look: Look) -> Figure:
    """Each pair of levels' difference, on one scale and in their own colours."""
    cells, colours, levels = maps.term.cells, colours_of(maps.term), len(maps.term.levels)
    pairs = [(a, b) for a, b in combinations(range(len(cells)), 2) if a // levels == b // levels][:15]
    widest = max(float(np.abs(maps.maps[a] - maps.maps[b]).max()) for a, b in pairs) or 1
    panels = [
        Panel(
            f"{cells[a]} − {cells[b]}",
            difference_overlay(maps.maps[a] - maps.maps[b], widest, (colours[b], "#ffffff", colours[a])),
        )
        for a, b in pairs
    ]
    return panels_figure(maps.stimulus, picture, panels, [], look.opacity)


def _contours(shares: Floats, stimulus: Stimulus, colour: str) -> list[Trace]:
    return [
        line_trace(level_lines(shares, stimulus, level), color=colour, width=1 + 3 * level)
        for level in CONTOURS
    ]


def _outlines(tests: ImageMaps, stimulus: Stimulus) -> list[Trace]:
    traces = []
    for name, test, dash in (("clusters", tests.clusters, "5px,4px"), ("pixels", tests.pixels, "solid")):
        outlines = [line for sign in (1, -1) for line in mask_outline(test.marked == sign, stimulus)]
        traces.append(line_trace(outlines, color=ON_PICTURE, width=2, dash=dash) | {"name": name})
    return traces


def _marks(image: ImageData, cell: int, colour: str, marks: tuple[str, ...]) -> list[Trace]:
    """One level's fixations or scanpaths. If there are very many, an even sample of the trials is drawn."""
    is_own = image.cell[image.trial] == cell
    rows = np.flatnonzero(is_own & (image.trial % (1 + is_own.sum() // _MOST_DOTS * 2) == 0))
    traces = []
    if "Scanpaths" in marks:
        paths = np.split(image.position_px[rows], np.flatnonzero(np.diff(image.trial[rows])) + 1)
        traces.append(line_trace(paths, color=colour, width=1.3) | {"name": "scanpaths", "opacity": 0.55})
    if "Fixations" in marks:
        x, y = image.position_px[rows].round(1).T.tolist()
        marker = {
            "color": colour,
            "size": 7 if len(rows) < 1_000 else 3,
            "line": {"color": "white", "width": 0.7},
        }
        people = [as_text(image.participants[each]) for each in image.person[image.trial[rows]]]
        hover = "%{text}: %{x:.0f}, %{y:.0f} px<extra></extra>"
        traces.append(dots(x, y, marker, name="fixations", text=people, hovertemplate=hover))
    return traces
