"""What is measured in an ROI. Each measure is (trials, columns), and the columns are ROIs or one ROI's margins."""

from functools import cached_property

import numpy as np

from analysis._base.arrays import Bools, Floats, Ints
from analysis.methods.measures.scan import Scan, ratio


class InRois:
    """`is_inside` is (fixations, columns), and False beside the picture."""

    def __init__(self, scan: Scan, is_inside: Bools) -> None:
        self._scan, self._is_inside = scan, is_inside

    @cached_property
    def fixations(self) -> Floats:
        return self._scan.sums(self._is_inside)

    @property
    def fixation_share(self) -> Floats:
        return ratio(self.fixations, self._scan.total(self._scan.on_picture)[:, None])

    def _time_ms(self, is_counted: Bools) -> Floats:
        scan = self._scan
        sums = scan.sums(is_counted * np.nan_to_num(scan.duration_ms)[:, None])
        return np.where(scan.is_untimed(scan.duration_ms)[:, None], np.nan, sums)

    @cached_property
    def dwell_ms(self) -> Floats:
        return self._time_ms(self._is_inside)

    @property
    def dwell_share(self) -> Floats:
        return ratio(self.dwell_ms, self._time_ms(self._scan.on_picture[:, None]))

    @cached_property
    def _enters(self) -> Bools:
        return self._is_inside & ~(np.roll(self._is_inside, 1, axis=0) & self._scan.follows[:, None])

    @property
    def visits(self) -> Floats:
        return self._scan.sums(self._enters)

    @cached_property
    def _first(self) -> Ints:
        """The first fixation inside, or -1."""
        row, column = np.nonzero(self._enters[::-1])  # The last that is written stays.
        row = len(self._enters) - 1 - row
        first = np.full((len(self._scan.trial_id), self._is_inside.shape[1]), -1)
        first[self._scan.trial[row], column] = row
        return first

    def _at_first(self, values: Floats | Ints) -> Floats:
        return np.append(values, np.nan)[self._first]

    @property
    def time_to_first_ms(self) -> Floats:
        return self._at_first(self._scan.onset_ms)

    @property
    def first_fixation_ms(self) -> Floats:
        return self._at_first(self._scan.duration_ms)

    @property
    def first_run_ms(self) -> Floats:
        scan = self._scan
        visit = np.cumsum(self._enters, axis=0, dtype=np.int32)
        visit -= (visit - self._enters)[scan.starts[scan.trial]]
        return np.where(self._first < 0, np.nan, self._time_ms(self._is_inside & (visit == 1)))

    @property
    def fixations_before(self) -> Floats:
        scan = self._scan
        return self._at_first(np.arange(len(scan.trial)) - scan.starts[scan.trial])
