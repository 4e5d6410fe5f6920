"""Polygons that cover exactly the pixels of a mask."""

import numpy as np
from contourpy import contour_generator
from numpy.typing import ArrayLike

from analysis._base.arrays import Bools, Floats
from analysis._base.errors import GazediffError
from analysis.study.rois.region import MAX_POLYGON_POINTS
from analysis.study.rois.shapes import Polygon, Shape

MAX_MASK_CORNERS = 200_000


def require_smooth(labels: np.ndarray, place: str) -> None:
    """Refuses (rows, columns) labels so speckled that their outlines would swamp the study."""
    is_edge = labels[:, 1:] != labels[:, :-1]
    if np.count_nonzero(is_edge[1:] != is_edge[:-1]) > MAX_MASK_CORNERS:
        raise GazediffError(
            f"{place} is too speckled: its outlines have over {MAX_MASK_CORNERS:,} corners. Smooth the mask."
        )


def polygons_of(mask: Bools, place: str, corner_px: ArrayLike = (0, 0)) -> list[Shape | str]:
    """A polygon for each separate part of a (rows, columns) mask, whose top left lies at the (x, y) `corner_px`."""
    if not mask.any():
        return ["is an empty mask"]
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    filled = mask[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    require_smooth(filled, place)
    outlines = _outlines(filled, np.add(corner_px, (columns[0], rows[0])))
    return [Polygon.through(_clear_of_origin(outline)) for outline in outlines]


def _outlines(mask: Bools, corner_px: Floats) -> list[Floats]:
    """The mask is cut into bands where a polygon would have too many points."""
    height, width = mask.shape
    x_px, y_px = np.arange(-0.5, width + 1), np.arange(-0.5, height + 1)  # with a border of outside pixels
    generator = contour_generator(x_px, y_px, np.pad(mask, 1), fill_type="OuterOffset")
    parts = [
        [_pixel_corners(ring) for ring in np.split(np.asarray(points), np.asarray(starts)[1:-1])]
        for points, starts in zip(*generator.filled(0.5, 2), strict=True)
    ]
    if all(sum(len(ring) + 4 for ring in rings) <= MAX_POLYGON_POINTS for rings in parts):
        return [joined_rings(*rings) + corner_px for rings in parts]
    half = height // 2
    return _outlines(mask[:half], corner_px) + _outlines(mask[half:], corner_px + np.array([0, half]))


def _pixel_corners(ring: Floats) -> Floats:
    """A contour runs from the middle of one pixel's edge to the next, so each step passes one corner."""
    corners = np.rint((ring[:-1] + ring[1:]) / 2) + 0.0  # The sum turns -0 into 0.
    is_turn = (np.roll(corners, 1, axis=0) != np.roll(corners, -1, axis=0)).all(axis=1)
    return corners[is_turn]


def joined_rings(outline: Floats, *holes: Floats) -> Floats:
    """Each hole is reached by a path that is walked there and back, which the even-odd rule cancels.

    The path adds four points. It keeps to the pixels' edges, so that it touches no centre.
    """
    for hole in holes:
        nearest = np.abs(outline - hole[0]).sum(axis=1).argmin()
        bend = outline[nearest, 0], hole[0, 1]
        outline = np.vstack([outline[: nearest + 1], bend, hole, hole[0], bend, outline[nearest:]])
    return outline


def _clear_of_origin(outline: Floats) -> Floats:
    """A speck within 2 pixels of 0,0 would be refused as fractions of the picture. It gets a tail without area."""
    if outline.max() > 2:
        return outline
    return np.vstack([outline, outline[0], (3, outline[0, 1])])
