"""Trials as stretches of located gaze, with the gaps between them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints, share
from analysis._base.words import ALPHA
from analysis.question.confounds.copies import Draft
from analysis.question.covariates import LONGEST_SACCADE_MS

# Without times, each row stands for this long, so that a blank one is a gap.
_ROW_MS = 2 * LONGEST_SACCADE_MS


@dataclass(frozen=True, eq=False)
class Track:
    """Trials' located fixations. Every trial has at least one."""

    rows: Ints  # (fixations,) of the study's table
    trial: Ints  # (fixations,) rising from 0
    onset_ms: Floats
    end_ms: Floats
    start_ms: float  # when a well-tracked trial's first fixation begins
    until_ms: Floats  # (trials,) NaN where only the last located fixation shows the end

    def of_trials(self, is_kept: Bools) -> "Track":
        own = self.only(is_kept[self.trial])
        return replace(own, trial=(np.cumsum(is_kept) - 1)[own.trial], until_ms=self.until_ms[is_kept])

    def only(self, is_kept: Bools) -> "Track":
        return replace(
            self,
            rows=self.rows[is_kept],
            trial=self.trial[is_kept],
            onset_ms=self.onset_ms[is_kept],
            end_ms=self.end_ms[is_kept],
        )

    @cached_property
    def is_first(self) -> Bools:
        return np.diff(self.trial, prepend=-1) != 0

    @cached_property
    def is_last(self) -> Bools:
        return np.diff(self.trial, append=-1) != 0

    @cached_property
    def pause_ms(self) -> Floats:
        """(fixations,) before each."""
        return self.onset_ms - np.where(self.is_first, self.start_ms, np.roll(self.end_ms, 1))

    @cached_property
    def saccade_ms(self) -> float:
        """The usual pause that is no gap."""
        pauses_ms = self.pause_ms[~self.is_first & (self.pause_ms <= LONGEST_SACCADE_MS)]
        return float(np.median(pauses_ms)) if len(pauses_ms) else 0

    @property
    def gaps_ms(self) -> tuple[Floats, Floats]:
        """Before each fixation, and after each trial's last. 0 where there is none."""
        after_ms = self.until_ms[self.trial[self.is_last]] - self.end_ms[self.is_last]
        return _if_gap(self.pause_ms), _if_gap(after_ms)

    @property
    def length_ms(self) -> Floats:
        """For each trial with a fixation. Where its end is unknown, its last fixation is located by definition,
        and so does not count.
        """
        until_ms = self.until_ms[self.trial[self.is_last]]
        return np.nan_to_num(
            np.where(np.isnan(until_ms), self.onset_ms[self.is_last], until_ms) - self.start_ms
        )

    @property
    def lost(self) -> float:
        """The share of all time that lies in gaps, whatever the trials' lengths."""
        if not len(self.rows):
            return 1.0
        return float(share(sum(each.sum() for each in self.gaps_ms), self.length_ms.sum()))

    @property
    def gaps_cut_fixations(self) -> bool:
        """Whether those beside a gap are significantly shorter, as when a blink ends them."""
        from scipy.special import ndtr

        follows_gap = self.gaps_ms[0] > 0
        duration_ms = self.end_ms - self.onset_ms
        is_inner = ~self.is_first & ~self.is_last & (duration_ms > 0)
        is_beside = follows_gap | np.roll(follows_gap, -1)
        trial = self.trial[is_inner]
        values = pd.DataFrame({"log": np.log(duration_ms[is_inner]), "beside": is_beside[is_inner] * 1.0})
        # People who lose more may have shorter fixations anyway, so each trial is compared with itself.
        products = (values - values.groupby(trial).transform("mean")).prod(axis="columns").round(9)
        by_trial = products.groupby(trial).sum()
        return bool(ndtr(share(by_trial.sum(), np.linalg.norm(by_trial))) <= ALPHA)


def _if_gap(pause_ms: Floats) -> Floats:
    return np.where(pause_ms > LONGEST_SACCADE_MS, pause_ms, 0)


def track_of(draft: Draft, trial_id: Ints, stratum: Ints) -> Track:
    study = draft.study
    trial = pd.Index(trial_id).get_indexer(study.trial_id[draft.rows])
    rows, trial = draft.rows[trial >= 0], trial[trial >= 0]
    if study.has("onset") and study.has("duration"):
        onset_ms, end_ms = draft.onset_ms[rows], (draft.onset_ms + draft.duration_ms)[rows]
        until_ms = pd.Series(draft.shown_ms[trial_id])
    else:
        onset_ms = _ROW_MS * (np.arange(len(rows), dtype=float) - np.searchsorted(trial, trial))
        end_ms, until_ms = onset_ms + _ROW_MS, pd.Series(np.nan, range(len(trial_id)))
    if study.blank[rows].any():  # A table that lists what was lost runs to each trial's end.
        until_ms = until_ms.fillna(pd.Series(end_ms).groupby(trial).max())
    track = Track(rows, trial, onset_ms, end_ms, 0, until_ms.to_numpy()).only(~study.blank[rows])
    start_ms = pd.Series(track.onset_ms[track.is_first]).groupby(stratum).median().min()
    return replace(track, start_ms=np.nan_to_num(start_ms))
