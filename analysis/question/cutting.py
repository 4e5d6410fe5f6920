"""Which part of each fixation counts: only time on the picture, and inside the window."""

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints
from analysis._base.errors import GazediffError
from analysis.question.events import events_of
from analysis.study.cleaning import cleaned
from analysis.study.model import Study
from analysis.study.viewings import first_rows

WindowMs = tuple[float | None, float | None]
FixationNumbers = tuple[int, int | None]

# By how much a trial may fall short of a window. Logged times differ by a frame. Where only gaze shows the trial's
# end, that may have come in a saccade or, without durations, anywhere in the last fixation.
_FRAME_MS, _SACCADE_MS, _FIXATION_MS = 20, 150, 500


@dataclass(frozen=True)
class Timing:
    """Which part of each trial counts, and what its time counts from. `Comparison` explains the first three."""

    window_ms: WindowMs | None = None
    fixation_numbers: FixationNumbers | None = None
    time_from: str = ""
    keeps_short_trials: bool = False  # those that last through only a part of a window around an event

    @property
    def edges_ms(self) -> tuple[float, float]:
        """The window's, infinite where it is open."""
        start_ms, end_ms = self.window_ms or (None, None)
        return -np.inf if start_ms is None else start_ms, np.inf if end_ms is None else end_ms


WHOLE_TRIALS = Timing()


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
    NO_EVENT = 9
    SHORT_TRIAL = 10  # which did not last through the window around its event


@dataclass(frozen=True, eq=False)
class Cut:
    """Arrays have a value for each row of the study's table, but for the last three, which have one for each trial.

    Times count from the event if there is one, and else from the picture's onset.
    """

    order: Ints  # the rows by trial, then in time
    position_px: Floats  # (rows, 2)
    onset_ms: Floats
    duration_ms: Floats
    fate: Ints
    start_ms: Floats  # its picture's onset, or the window's start if that is later
    end_ms: Floats  # its picture's end or else its gaze's, within the window
    zero_ms: Floats  # what times count from, after the picture's onset. NaN where a trial lacks the event.
    code_for_none: float | None  # the number that stands for no event in its column


@lru_cache(maxsize=2)
def cut(study: Study, timing: Timing = WHOLE_TRIALS) -> Cut:
    if timing.window_ms and not study.has("onset"):
        raise GazediffError("A time window needs an 'onset' column, and this study has none.")
    table, trial, gaze = study.fixations, study.trial_id, cleaned(study, study.cleaning)
    order, onset_ms, duration_ms = gaze.order, gaze.onset_ms, gaze.duration_ms

    onset_ms, duration_ms, is_shown = between(onset_ms, duration_ms, 0, study.shown_ms)
    is_shown |= np.isnan(onset_ms)
    gaze_end_ms = np.where(is_shown, onset_ms + np.nan_to_num(duration_ms), np.nan)
    known_end_ms = np.where(np.isnan(study.shown_ms), gaze_end_ms, study.shown_ms)
    end_ms = pd.Series(known_end_ms).groupby(trial).max().to_numpy()

    zero_ms: Floats = np.zeros(len(end_ms))
    code_for_none, is_short = None, np.zeros(len(end_ms), bool)
    if timing.time_from:
        events = events_of(study, timing.time_from, end_ms)
        zero_ms, code_for_none = events.time_ms, events.code_for_none
        onset_ms, gaze_end_ms = onset_ms - zero_ms[trial], gaze_end_ms - zero_ms[trial]
        end_ms = end_ms - zero_ms
        is_short = _is_short(study, timing, -zero_ms, end_ms)

    in_range = np.ones(len(table), bool)
    if timing.window_ms:
        onset_ms, duration_ms, in_range = between(onset_ms, duration_ms, *timing.edges_ms)
    start_ms, end_ms = np.maximum(0 - zero_ms, timing.edges_ms[0]), np.minimum(end_ms, timing.edges_ms[1])
    if numbers := timing.fixation_numbers:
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
        Fate.NO_EVENT: np.isnan(zero_ms)[trial],
        Fate.SHORT_TRIAL: is_short[trial],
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
        start_ms,
        end_ms,
        zero_ms,
        code_for_none,
    )


def _is_short(study: Study, timing: Timing, start_ms: Floats, end_ms: Floats) -> Bools:
    """(trials,) Time before the picture or after it was not watched, and must not pass for looking elsewhere."""
    first_ms, last_ms = timing.edges_ms
    misses_it = ~(np.minimum(end_ms, last_ms) > np.maximum(start_ms, first_ms))
    if timing.keeps_short_trials:
        return misses_it
    is_end_known = ~np.isnan(study.shown_ms[first_rows(study.trial_id)])
    slack_ms = np.where(is_end_known, _FRAME_MS, _SACCADE_MS if study.has("duration") else _FIXATION_MS)
    begins_late = np.isfinite(first_ms) & (start_ms > first_ms + _FRAME_MS)
    ends_early = np.isfinite(last_ms) & (end_ms < last_ms - slack_ms)
    return misses_it | begins_late | ends_early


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
