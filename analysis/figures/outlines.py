"""Outlines of regions, in image pixels."""

import numpy as np
from contourpy import contour_generator

from analysis._base.arrays import Bools, Floats
from analysis.figures.theme import Trace, lines
from analysis.study.model import Stimulus
from analysis.study.rois.region import Region

_FIELD_CELLS = 160
_FINE_CELLS = 6  # for each cell of a mask


def margin_outlines(region: Region, stimulus: Stimulus, margins_px: tuple[float, ...]) -> list[list[Floats]]:
    """For each margin, closed (points, 2) lines. They close just beyond the picture's edge."""
    reach_px = max(0, *margins_px) + 3
    size_px = np.array([stimulus.width_px, stimulus.height_px])
    low_px = np.maximum(region.bounds_px[0] - reach_px, -4)
    high_px = np.minimum(region.bounds_px[1] + reach_px, size_px + 4)
    step_px = max(1, int((high_px - low_px).max() / _FIELD_CELLS))
    x_px, y_px = (
        np.arange(int(low), high + step_px, step_px) + 0.5 for low, high in zip(low_px, high_px, strict=True)
    )
    entry_px = region.entry_margins_px(
        np.stack(np.meshgrid(x_px, y_px), axis=-1).reshape(-1, 2), max(map(abs, margins_px)) + 3 * step_px
    )
    # Distances run between pixels' centres, so the edge itself is half a pixel nearer on either side.
    field_px = (entry_px - np.sign(entry_px) / 2).reshape(len(y_px), -1)
    return _contours(x_px, y_px, field_px, margins_px)


def mask_outline(mask: Bools, stimulus: Stimulus) -> list[Floats]:
    """Around the cells of a (rows, columns) grid that covers the picture, with rounded corners."""
    from scipy.ndimage import gaussian_filter

    fine = gaussian_filter(np.kron(mask, np.ones((_FINE_CELLS,) * 2)), _FINE_CELLS / 3, mode="nearest")
    return level_lines(fine, stimulus, 0.5)


def level_lines(values: Floats, stimulus: Stimulus, level: float) -> list[Floats]:
    """Around where a (rows, columns) map that covers the picture reaches this level."""
    sides = zip(values.shape[::-1], (stimulus.width_px, stimulus.height_px), strict=True)
    x_px, y_px = ((np.arange(cells) + 0.5) * side_px / cells for cells, side_px in sides)
    return _contours(x_px, y_px, -values, (-level,))[0]


def _contours(x_px: Floats, y_px: Floats, field: Floats, levels: tuple[float, ...]) -> list[list[Floats]]:
    """Around where the field is at most each level."""
    x_px, y_px = (np.r_[each[0] - 0.01, each, each[-1] + 0.01] for each in (x_px, y_px))
    generator = contour_generator(x_px, y_px, np.pad(field.clip(-1e8, 1e8), 1, constant_values=1e9))
    return [[np.asarray(line) for line in generator.lines(level)] for level in levels]


def line_trace(pieces: list[Floats], **style: object) -> Trace:
    gap = np.full((1, 2), np.nan)
    points = np.vstack([np.empty((0, 2)), *(part for piece in pieces for part in (piece, gap))])
    x, y = points.round(3).T.tolist()
    return lines(x, y, style, hoverinfo="skip")


def svg_path(lines: list[Floats]) -> str:
    return "".join("M" + " ".join(map(str, line.round(1).ravel().tolist())) + "Z" for line in lines)
