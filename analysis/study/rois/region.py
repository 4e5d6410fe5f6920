"""A region as pixels, and the margin at which each place falls inside it."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from analysis._base.arrays import Bools, Floats, Ints
from analysis._base.errors import GazediffError
from analysis.study.model import Stimulus
from analysis.study.rois.shapes import Polygon, Roi, Shape

MAX_POLYGON_POINTS = 5_000
MAX_REGION_PIXELS = 100_000_000
_LARGE_PICTURE_PX = 4_000_000


class NoAreaError(GazediffError):
    """A shape that covers no pixel's centre."""


class Region:
    """The union of some shapes, rasterised whole: the picture's edge is no edge of the region."""

    def __init__(self, shapes: Sequence[Shape], width_px: int, height_px: int) -> None:
        self._size_px, self._margin_px = np.array([width_px, height_px]), 0.0
        self._origin_px, end_px = _bounds_px(np.vstack([shape.corners for shape in shapes]))
        self.bounds_px = self._origin_px, end_px
        columns, rows = end_px - self._origin_px
        if columns * rows > MAX_REGION_PIXELS:
            raise GazediffError(f"The ROIs of one image span over {MAX_REGION_PIXELS:,} pixels.")
        self._mask = np.zeros((rows, columns), bool)
        for shape in shapes:
            low_px, high_px = _bounds_px(shape.corners)
            covered = shape.covers(*(np.arange(low_px[axis], high_px[axis]) + 0.5 for axis in (0, 1)))
            self._mask[self._window(low_px, high_px)] |= covered

    def with_margin(self, margin_px: float) -> "Region":
        """Grown, or shrunk if negative, for `holds` and `share_of_picture`. All else stays as it was drawn."""
        if margin_px == self._margin_px:
            return self
        grown = copy(self)
        vars(grown).update(_margin_px=margin_px, _rims=self._rims)
        vars(grown).pop("share_of_picture", None)
        return grown

    def _window(self, low_px: Ints, high_px: Ints) -> tuple[slice, slice]:
        (left, top), (right, bottom) = np.maximum(0, np.array([low_px, high_px]) - self._origin_px)
        return slice(top, bottom), slice(left, right)

    @property
    def _picture(self) -> tuple[slice, slice]:
        return self._window(np.zeros(2, int), self._size_px)

    @property
    def has_area(self) -> bool:
        return bool(self._mask.any())

    @property
    def touches_picture(self) -> bool:
        return bool(self._mask[self._picture].any())

    @cached_property
    def area_px(self) -> int:
        return int(np.count_nonzero(self._mask))

    @cached_property
    def share_of_picture(self) -> float:
        from scipy.ndimage import distance_transform_edt

        mask, origin_px = self._mask, self._origin_px
        if self._margin_px < 0:
            mask = distance_transform_edt(mask) > -self._margin_px
        elif self._margin_px > 0:
            reach_px = int(self._margin_px)
            before_px = np.clip(origin_px, 0, reach_px)
            after_px = np.clip(self._size_px - self.bounds_px[1], 0, reach_px)
            mask = np.pad(mask, np.column_stack([before_px, after_px])[::-1])
            mask, origin_px = distance_transform_edt(~mask) <= self._margin_px, origin_px - before_px
        (left, top), (right, bottom) = np.maximum(0, [-origin_px, self._size_px - origin_px])
        return np.count_nonzero(mask[top:bottom, left:right]) / self._size_px.prod()

    @cached_property
    def _rims(self) -> tuple[Any, Any]:
        """Search trees of the pixels on the inner and on the outer side of the edge."""
        from scipy.spatial import KDTree

        mask, width = self._mask.ravel(), self._mask.shape[1]
        ends = [(first := np.flatnonzero(mask[step:] != mask[:-step]), first + step) for step in (1, width)]
        edge = np.unique(np.concatenate([*ends[0], *ends[1]]))
        inner, outer = (
            KDTree(np.column_stack(np.divmod(edge[mask[edge] == side], width)[::-1]), 32)
            for side in (True, False)
        )
        return inner, outer

    def _holds(self, pixel: Ints) -> Bools:
        column, row = np.clip(pixel, 0, np.array(self._mask.shape[::-1]) - 1).T  # The border is outside.
        return self._mask[row, column]

    def holds(self, position_px: Floats) -> Bools:
        if not self._margin_px:
            return self._holds(np.floor(position_px).astype(int) - self._origin_px)
        (low_px, high_px), reach_px = self.bounds_px, abs(self._margin_px)
        is_near = ((position_px >= low_px - reach_px) & (position_px <= high_px + reach_px)).all(axis=1)
        is_held = np.zeros(len(position_px), bool)
        is_held[is_near] = self.entry_margins_px(position_px[is_near], reach_px) <= self._margin_px
        return is_held

    @cached_property
    def greatest_depth_px(self) -> float:
        """Eroding by this much or more leaves nothing on the picture.

        Depth changes no faster than distance, so ever finer grids need only look near the deepest points.
        """
        rows, columns = self._picture
        low = np.array([columns.start, rows.start])
        high = np.minimum([columns.stop, rows.stop], self._mask.shape[::-1]) - 1
        corners, side, deepest = low[None], 2 ** int((high - low).max()).bit_length(), 0.0
        while side > 1 and len(corners):
            side //= 2
            corners = (corners[:, None] + side * np.array([[0, 0], [0, 1], [1, 0], [1, 1]])).reshape(-1, 2)
            corners = corners[(corners <= high).all(axis=1)]
            centres = np.minimum(corners + side // 2, high)
            depth_px = np.where(self._holds(centres), self._rims[1].query(centres)[0], 0)
            deepest = max(deepest, depth_px.max(initial=0))
            corners = corners[depth_px + side / np.sqrt(2) > deepest]
        return float(deepest)

    def entry_margins_px(self, position_px: Floats, reach_px: float = np.inf) -> Floats:
        """For (points, 2) positions, the least margin at which the region holds each one's pixel.

        `entry <= margin` is exactly binary dilation, or for a negative margin erosion, by a Euclidean disk.
        Beyond `reach_px` from the edge, margins are infinite.
        """
        pixel = np.floor(position_px).astype(int) - self._origin_px
        is_inside, (inner, outer), entry_px = self._holds(pixel), self._rims, np.empty(len(pixel))
        # Erosion keeps only what lies deeper than the disk's radius, hence the next float.
        entry_px[is_inside] = np.nextafter(
            -outer.query(pixel[is_inside], distance_upper_bound=reach_px + 1)[0], 0
        )
        entry_px[~is_inside] = inner.query(pixel[~is_inside], distance_upper_bound=reach_px + 1)[0]
        return entry_px

    def gap_px(self, other: "Region", reach_px: float = np.inf) -> float:
        """The distance between the two regions' nearest pixels, or 0 if they overlap."""
        pairs = (self, other), (other, self)
        margins_px = [
            one.entry_margins_px(two._rims[0].data + two._origin_px, reach_px) for one, two in pairs
        ]
        return max(0.0, np.concatenate(margins_px).min())


def region_of(shapes: Sequence[Shape], stimulus: Stimulus) -> Region:
    """The region that these shapes cover. It is cached, so pictures of one size share a template's regions."""
    large = stimulus.width_px * stimulus.height_px > _LARGE_PICTURE_PX
    return (_few_regions if large else _many_regions)(tuple(shapes), stimulus.width_px, stimulus.height_px)


_few_regions, _many_regions = lru_cache(maxsize=6)(Region), lru_cache(maxsize=64)(Region)


def _bounds_px(corners_px: Floats) -> tuple[Ints, Ints]:
    """The corners of a box of whole pixels around these points, with a border of one pixel."""
    return np.floor(corners_px.min(axis=0)).astype(int) - 1, np.ceil(corners_px.max(axis=0)).astype(int) + 1


@lru_cache(maxsize=200_000)  # Every trial of a search study may have shapes of its own.
def check_roi(roi: Roi, stimulus: Stimulus) -> None:
    """Refuse a shape that could hold no fixation, or that cannot be in this picture's pixels."""
    shape, side_px = roi.shape, stimulus.longer_side_px
    picture = (
        f"the {stimulus.width_px}x{stimulus.height_px} picture. Give it in image pixels from the top-left"
    )
    no_area = NoAreaError(f"{roi.describe()} has no area: it covers no pixel.")
    if not roi.name.strip():
        raise GazediffError(f"An ROI on image '{roi.stimulus}' has no name.")
    if isinstance(shape, Polygon):
        if len(shape.points) > MAX_POLYGON_POINTS:
            raise GazediffError(f"{roi.describe()} has more than {MAX_POLYGON_POINTS:,} points.")
        if len(shape.points) < 3:
            raise no_area
    elif not np.isfinite([shape.cx, shape.cy, shape.rx, shape.ry, shape.angle_deg]).all():
        raise GazediffError(f"{roi.describe()} lacks a number for its centre, radii or angle.")
    elif min(shape.rx, shape.ry) <= 0:
        raise no_area
    if not (np.abs(shape.corners - side_px / 2) <= 2 * side_px).all():
        raise GazediffError(f"{roi.describe()} reaches far off {picture}.")
    if (np.abs(shape.corners) <= 2).all():
        raise GazediffError(
            f"{roi.describe()} has no area to speak of, and looks like fractions of {picture}."
        )
    region = region_of([shape], stimulus)
    if not region.has_area:
        raise no_area
    if not region.touches_picture:
        raise GazediffError(f"{roi.describe()} lies off {picture}.")
