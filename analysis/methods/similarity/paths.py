"""Scanpaths in batches of pairs, and the walk over a table that aligns them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Floats, Ints
from analysis.methods.measures.scan import Scan

# A batch's tables then fit a processor's cache.
_CELLS_AT_ONCE = 300_000


@dataclass(frozen=True, eq=False)
class FixationSequences:
    """A scan's fixations on the picture. Steps pass over those beside it."""

    x: Floats  # (fixations,) as a share of the picture's width
    y: Floats
    duration_ms: Floats
    starts: Ints  # (trials,)
    counts: Ints
    size_px: Ints  # (trials, 2)

    @classmethod
    def of(cls, scan: Scan) -> "FixationSequences":
        is_on, size_px = scan.on_picture, scan.study.sizes_px[scan.picture]
        counts = np.bincount(scan.trial[is_on], minlength=len(scan.trial_id))
        x, y = np.ascontiguousarray((scan.position_px[is_on] / size_px[scan.trial[is_on]]).T)
        return cls(x, y, scan.duration_ms[is_on], np.cumsum(counts) - counts, counts, size_px)

    def rows(self, trials: Ints) -> Ints:
        """(most fixations, trials). A shorter trial repeats its last fixation."""
        counts = self.counts[trials]
        return self.starts[trials] + np.minimum(np.arange(counts.max())[:, None], counts - 1)


def batches(first_counts: Ints, second_counts: Ints, fewest: int) -> Iterator[Ints]:
    """The pairs in which both have at least so many fixations, grouped by like lengths to need little padding."""
    pairs = np.flatnonzero(np.minimum(first_counts, second_counts) >= fewest)
    first, second = first_counts[pairs], second_counts[pairs]
    first_class, second_class = (np.ceil(2 * np.log2(each)).astype(np.int16) for each in (first, second))
    both = first_class * 64 + second_class
    order = np.argsort(both, kind="stable")
    for own in filter(len, np.split(order, np.flatnonzero(np.diff(both[order])) + 1)):
        at_once = max(1, _CELLS_AT_ONCE // int(first[own].max() * second[own].max()))
        yield from np.split(pairs[own], range(at_once, len(own), at_once))


def diagonals(rows: int, columns: int) -> Iterator[tuple[slice, slice, slice, slice]]:
    """Walks a flattened table from its top left, without its first row and column.

    Gives cells that can be filled at once, and the cells above them, left of them, and above and left.
    """
    step = columns - 1
    for diagonal in range(2, rows + columns - 1):
        top, bottom = max(1, diagonal - step), min(rows - 1, diagonal - 1)
        start, stop = diagonal + top * step, diagonal + bottom * step + 1
        here, above, left, both = (
            slice(start - back, stop - back, step) for back in (0, columns, 1, columns + 1)
        )
        yield here, above, left, both
