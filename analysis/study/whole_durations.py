"""How long fixations lasted before the import cut them to the picture's time."""

from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Bools, Floats

_ROUNDING_MS = 0.001
_UNKNOWN = "those that were cut at the picture's end, whose whole durations this older study did not keep"
# What a rule's words must add where any `may_be_longer`.
EXCEPTIONS = {"shortest_ms": f", but not {_UNKNOWN}", "longest_ms": f", going by what is left of {_UNKNOWN}"}


@dataclass(frozen=True, eq=False)
class WholeDurations:
    at_least_ms: Floats
    may_be_longer: Bools  # where format 2 did not keep how much was cut from the end

    def are_under(self, limit_ms: float) -> Bools:
        return (self.at_least_ms < limit_ms) & ~self.may_be_longer

    def are_over(self, limit_ms: float) -> Bools:
        return self.at_least_ms > limit_ms


def whole_durations(
    onset_ms: Floats, duration_ms: Floats, *, shown_ms: Floats, early_ms: Floats, outlasted_ms: Floats
) -> WholeDurations:
    """Each fixation's duration before it was cut to the picture's time.

    All arguments are (fixations,). The last three are those of each fixation's trial, and `outlasted_ms` is NaN where
    the study did not keep it.
    """
    is_at_end = np.abs(onset_ms + duration_ms - shown_ms) < _ROUNDING_MS
    before_ms = np.where(onset_ms == 0, np.nan_to_num(early_ms), 0)
    after_ms = np.where(is_at_end, np.nan_to_num(outlasted_ms), 0)
    return WholeDurations((before_ms + duration_ms + after_ms).round(6), is_at_end & np.isnan(outlasted_ms))
