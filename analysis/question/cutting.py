"""Which part of each fixation counts: only time on the picture, and inside the window."""

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints
from analysis._base.errors import GazediffError
from analysis.study.cleaning import cleaned
from analysis.study.model import Study

WindowMs = tuple[float, float | None]
FixationNumbers = tuple[int, int | None]


class Fate(IntEnum):
    """What becomes of a fixation. Of several reasons to leave it out, the first holds."""

    KEPT = 0
    EXCLUDED = 1
    NOT_SHOWN = 2  # wholly before the picture appeared, or after it went
    OUT_OF_RANGE = 3
    BLANK = 4
    OFF_IMAGE = 5
    UNTIMED = 6
    CLEANED = 7
    UNMATCHED = 8  # to give groups like amounts of data


@dataclass(frozen=True, eq=False)
class Cut:
    """Arrays have a value for each row of the study's table, but for `end_ms`, which has one for each trial."""

    order: Ints  # the rows by trial, then in time
    position_px: Floats  # (rows, 2)
    onset_ms: Floats
    duration_ms: Floats
    fate: Ints
    end_ms: Floats  # each trial's: its picture's end or else its gaze's, within the window


@lru_cache(maxsize=2)
def cut(study: Study, window_ms: WindowMs | None = None, numbers: FixationNumbers | None = None) -> Cut:
    if window_ms and not study.has("onset"):
        raise GazediffError("A time window needs an 'onset' column, and this study has none.")
    table, trial, gaze = study.fixations, study.trial_id, cleaned(study, study.cleaning)
    order, onset_ms, duration_ms = gaze.order, gaze.onset_ms, gaze.duration_ms

    onset_ms, duration_ms, is_shown = between(onset_ms, duration_ms, 0, study.shown_ms)
    is_shown |= np.isnan(onset_ms)
    gaze_end_ms = np.where(is_shown, onset_ms + np.nan_to_num(duration_ms), np.nan)
    known_end_ms = np.where(np.isnan(study.shown_ms), gaze_end_ms, study.shown_ms)
    end_ms = pd.Series(known_end_ms).groupby(trial).max().to_numpy()

    in_range = np.ones(len(table), bool)
    if window_ms:
        window_end_ms = np.inf if window_ms[1] is None else window_ms[1]
        onset_ms, duration_ms, in_range = between(onset_ms, duration_ms, window_ms[0], window_end_ms)
        end_ms = np.minimum(end_ms, window_end_ms)
    if numbers:
        # A first fixation that fell off the image does not promote the second. An excluded or cleaned one does.
        number = np.empty(len(table))
        number[order] = (
            pd.Series((is_shown & ~study.excluded & ~gaze.is_removed)[order]).groupby(trial[order]).cumsum()
        )
        in_range &= (numbers[0] <= number) & (number <= (numbers[1] or np.inf))
        last_end_ms = pd.Series(np.where(number == numbers[1], gaze_end_ms, np.nan)).groupby(trial).min()
        end_ms = np.fmin(end_ms, last_end_ms.to_numpy())
    reasons = {
        Fate.EXCLUDED: study.excluded,
        Fate.NOT_SHOWN: ~is_shown,
        Fate.CLEANED: gaze.is_removed,
        Fate.OUT_OF_RANGE: ~in_range,
        Fate.BLANK: study.blank,
        Fate.OFF_IMAGE: study.off_image,
    }
    return Cut(
        order,
        gaze.position_px,
        onset_ms,
        duration_ms,
        np.select(list(reasons.values()), list(reasons)),
        end_ms,
    )


def between(
    onset_ms: Floats, duration_ms: Floats | float, start_ms: float, end_ms: Floats | float
) -> tuple[Floats, Floats, Bools]:
    """Onsets and durations cut at both edges, and whether anything is left. NaN is no edge.

    A fixation without a duration is inside if it begins there.
    """
    own_end_ms = onset_ms + duration_ms
    is_inside = ((onset_ms >= start_ms) | (own_end_ms > start_ms)) & ~(onset_ms >= end_ms)
    too_early_ms = np.fmax(start_ms - onset_ms, 0)
    too_late_ms = np.fmax(own_end_ms - end_ms, 0)
    return np.maximum(onset_ms, start_ms), duration_ms - too_early_ms - too_late_ms, is_inside
