"""As much lost data in every level: the better ones are given the worst one's own gaps.

Lost data shortens dwell times and counts, and makes two saccades look like one. No straight line undoes all of
that, but the same gaps do the same to every level.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints, share
from analysis.question.confounds.copies import Draft
from analysis.question.confounds.strata import solved, strata_of
from analysis.question.covariates import LONGEST_SACCADE_MS, LOST, lost_in_trials
from analysis.question.design import Design
from analysis.question.selection import Selection

# Without times, each row stands for this long, so that a blank one is a gap.
_ROW_MS = 2 * LONGEST_SACCADE_MS
# Gaps overlap, and short ones go unseen, so one donor's may not be enough.
_DONORS = 2
_STEP = (
    "Lost data was held equal by leaving out fixations of the better-tracked levels, in the pattern of gaps that "
    "the worst-tracked level had, until all had lost as much."
)


@dataclass(frozen=True, eq=False)
class _Track:
    """Trials' located fixations. Every trial has at least one."""

    rows: Ints  # (fixations,) of the study's table
    trial: Ints  # (fixations,) rising from 0
    onset_ms: Floats
    end_ms: Floats
    start_ms: float  # when a well-tracked trial's first fixation begins
    until_ms: Floats  # (trials,) NaN where only the last located fixation shows the end

    def of_trials(self, is_kept: Bools) -> "_Track":
        own = self.only(is_kept[self.trial])
        return replace(own, trial=(np.cumsum(is_kept) - 1)[own.trial], until_ms=self.until_ms[is_kept])

    def only(self, is_kept: Bools) -> "_Track":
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

    @property
    def gaps_ms(self) -> tuple[Floats, Floats]:
        """Before each fixation, and after each trial's last. 0 where there is none."""
        after_ms = self.until_ms[self.trial[self.is_last]] - self.end_ms[self.is_last]
        return _if_gap(self.pause_ms), _if_gap(after_ms)

    @property
    def lost(self) -> float:
        """The share of all time that lies in gaps, whatever the trials' lengths.

        Where a trial's end is unknown, it ends on a located fixation by definition, so that one does not count.
        """
        until_ms = self.until_ms[self.trial[self.is_last]]
        length_ms = np.where(np.isnan(until_ms), self.onset_ms[self.is_last], until_ms) - self.start_ms
        return float(share(sum(each.sum() for each in self.gaps_ms), np.nansum(length_ms)))


def _if_gap(pause_ms: Floats) -> Floats:
    return np.where(pause_ms > LONGEST_SACCADE_MS, pause_ms, 0)


def with_equal_gaps(design: Design, rng: np.random.Generator) -> tuple[Selection, str] | None:
    """Also the methods sentence. None if the loss shows in no gaps, as with blinks that fixations bridge."""
    study = design.selection.study
    if LOST in study.trials:  # The study's own column of that name is one like any other.
        return None
    draft, stratum = Draft.of(study), strata_of(design)
    track = _track_of(draft, design.trial_id, stratum)
    tracks = [track.of_trials(stratum == each) for each in range(stratum.max() + 1)]
    in_gaps = np.array([each.lost for each in tracks])
    reported = pd.Series(lost_in_trials(study)[design.trial_id]).groupby(stratum).mean()
    if np.ptp(in_gaps) <= np.ptp(reported) / 2:
        return None
    is_kept = np.ones(len(track.rows), bool)
    for each in np.flatnonzero(in_gaps < in_gaps.max()):
        is_kept[stratum[track.trial] == each] = _surviving(tracks[each], tracks[in_gaps.argmax()], rng)

    # From here on only gaps say what was lost, since only they were made alike.
    blinked, shown_ms = np.zeros(len(draft.blinked)), draft.shown_ms.copy()
    if study.has("onset") and study.has("duration"):
        shown_ms[design.trial_id] = track.until_ms
    draft = draft.without(np.append(track.rows[~is_kept], np.flatnonzero(study.blank)))
    return replace(draft, blinked=blinked, shown_ms=shown_ms).selected_like(design.selection), _STEP


def _track_of(draft: Draft, trial_id: Ints, stratum: Ints) -> _Track:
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
    track = _Track(rows, trial, onset_ms, end_ms, 0, until_ms.to_numpy()).only(~study.blank[rows])
    start_ms = pd.Series(track.onset_ms[track.is_first]).groupby(stratum).median().min()
    return replace(track, start_ms=np.nan_to_num(start_ms))


def _surviving(track: _Track, donors: _Track, rng: np.random.Generator) -> Bools:
    """(fixations,) Each trial takes gaps from donors, as many of them as bring the loss to theirs."""
    pattern, starts = _pattern_of(donors)
    place = np.arange(len(track.trial)) - np.searchsorted(track.trial, track.trial)
    trials = len(track.until_ms)
    turn = np.full(len(place), np.inf)  # A fixation goes once this share of a donor's gaps is taken.
    for nth in range(_DONORS):
        start = np.resize(rng.permutation(starts), trials)[rng.permutation(trials)]
        gap = pattern[(start[track.trial] + place) % len(pattern)]
        lot = (rng.random(pattern.max() + 2)[gap] + rng.random(trials)[track.trial]) % 1
        turn = np.minimum(turn, np.where(gap >= 0, nth + lot, np.inf))

    def lost(taken: float) -> float:
        return track.only(turn >= taken).lost if (turn >= taken).any() else 1

    return turn >= solved(lost, donors.lost, 0, _DONORS)


def _pattern_of(donors: _Track) -> tuple[Ints, Ints]:
    """The donors' fixations in one row: -1 if located, or else the number of its gap. Also where trials start."""
    before_ms, after_ms = donors.gaps_ms
    saccades_ms = donors.pause_ms[~donors.is_first & (donors.pause_ms <= LONGEST_SACCADE_MS)]
    saccade_ms = np.median(saccades_ms) if len(saccades_ms) else 0
    cycle_ms = np.nanmean(donors.end_ms - donors.onset_ms) + saccade_ms
    # Each located fixation has three stretches: the gap before it, itself, and the gap after a trial's last.
    gaps_ms = np.zeros((len(before_ms), 3))
    gaps_ms[:, 0], gaps_ms[donors.is_last, 2] = before_ms, after_ms
    is_gap = gaps_ms > 0
    hidden = (gaps_ms[is_gap] - saccade_ms) / cycle_ms

    def rounded(up_from: float) -> Floats:
        return np.floor(hidden + up_from).clip(min=1)

    counts = np.zeros(gaps_ms.shape, int)
    counts[is_gap] = rounded(solved(lambda up_from: rounded(up_from).sum(), hidden.sum(), 0, 1))
    # As in `lost`, a last fixation that is last only because nothing later was located does not count.
    counts[:, 1] = ~(donors.is_last & np.isnan(donors.until_ms)[donors.trial])
    pattern = np.repeat(np.where(is_gap, np.cumsum(is_gap).reshape(is_gap.shape) - 1, -1), counts.ravel())
    sizes = counts.sum(axis=1)
    return pattern, (np.cumsum(sizes) - sizes)[donors.is_first]
