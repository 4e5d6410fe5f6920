"""Blurred fixations. A Gaussian is a product of one profile across and one down, which keeps all this cheap."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Floats, Ints, as_type, outer_sums, padded
from analysis.study.model import Stimulus

# Beyond this many sigmas a profile counts as zero; tinier numbers would slow every product they enter.
_REACH_SIGMAS = 17
# This many cells from its peak, a kernel's blob has fallen below 1e-12.
_REACH_CELLS = 7
PATCH_FIXATIONS = 400


def profiles(position_px: Floats, points_px: Floats, sigma_px: float) -> Floats:
    """(positions, points) unit-height Gaussians."""
    exponents = np.square(points_px - position_px[:, None]) * (-0.5 / sigma_px**2)
    least = -(_REACH_SIGMAS**2) / 2
    return np.exp(np.fmax(exponents, least)) * (exponents > least)


def grid_shape(stimulus: Stimulus, cells: int) -> tuple[int, int]:
    """Rows and columns, with `cells` along the picture's longer side."""
    rows, columns = (
        max(2, round(cells * side / stimulus.longer_side_px))
        for side in (stimulus.height_px, stimulus.width_px)
    )
    return rows, columns


@dataclass(frozen=True, eq=False)
class Blobs:
    """One Gaussian for each fixation, sampled on a grid."""

    across: Floats  # (fixations, columns)
    down: Floats  # (fixations, rows)

    @classmethod
    def on_picture(cls, position_px: Floats, stimulus: Stimulus, sigma_px: float, cells: int) -> "Blobs":
        """Unit-height blobs at the centres of a grid with `cells` along the picture's longer side."""

        def along(axis: int, side_px: int) -> Floats:
            count = grid_shape(stimulus, cells)[1 - axis]
            return profiles(position_px[:, axis], (np.arange(count) + 0.5) * side_px / count, sigma_px)

        return cls(along(0, stimulus.width_px), along(1, stimulus.height_px))

    @classmethod
    def for_kernel(cls, position_px: Floats, sigma_px: float) -> "Blobs":
        """Blobs whose inner products are the Gaussian kernel between fixations, to 1 part in 4,000.

        So no matrix of all fixations by all fixations is ever needed.
        """
        step_px = sigma_px / math.sqrt(2)

        def along(values_px: Floats) -> Floats:
            points_px = np.arange(values_px.min() - 3 * step_px, values_px.max() + 4 * step_px, step_px)
            return profiles(values_px, points_px, step_px) / math.pi**0.25

        return cls(along(position_px[:, 0]), along(position_px[:, 1]))

    def total(self, weights: Floats) -> Floats:
        """(rows, columns) weighted sum."""
        return (self.down.T * weights) @ self.across

    def totals(self, weights: Floats, group: Ints, groups: int) -> Floats:
        """(groups, rows, columns) weighted sum within each group."""
        order = np.argsort(group, kind="stable")
        return outer_sums((self.down * weights[:, None])[order], self.across[order], group[order], groups)

    def heights(self, grid: Floats) -> Floats:
        """(fixations,) each blob's inner product with a (rows, columns) map."""
        return np.vecdot(self.down @ grid, self.across)

    def heights_in(self, maps: Floats, group: Ints) -> Floats:
        """(fixations, maps) the same with each of its own group's maps, from (groups, maps, rows, columns)."""
        order = np.argsort(group, kind="stable")
        down, place = padded(self.down[order], group[order], len(maps))
        along_rows = (down[:, None] @ maps)[group, :, place[np.argsort(order)]]
        return np.einsum("fmc,fc->fm", along_rows, self.across)

    def overlaps(self, maps: Floats) -> Iterator[tuple[Ints, Floats]]:
        """Patch by patch, rising fixations and their blobs' (fixations, maps) inner products with the maps.

        Neighbouring fixations reach only a small window of each of (maps, rows, columns).
        """
        peaks = np.column_stack([self.down.argmax(axis=1), self.across.argmax(axis=1)])
        for patch in _patches(np.arange(len(peaks)), peaks):
            low, high = np.maximum(0, peaks[patch].min(axis=0) - _REACH_CELLS), peaks[patch].max(axis=0)
            rows, columns = map(slice, low, high + _REACH_CELLS + 1)
            flat = as_type(self.down[patch, rows, None] * self.across[patch, None, columns], maps.dtype)
            yield patch, flat.reshape(len(patch), -1) @ maps[:, rows, columns].reshape(len(maps), -1).T


def _patches(fixations: Ints, place: Ints) -> list[Ints]:
    if len(fixations) <= PATCH_FIXATIONS:
        return [np.sort(fixations)]
    along = place[fixations, np.ptp(place[fixations], axis=0).argmax()]
    halves = np.array_split(fixations[np.argsort(along, kind="stable")], 2)
    return [patch for half in halves for patch in _patches(half, place)]
