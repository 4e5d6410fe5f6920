"""As much lost data in every level: the better ones are given the worst one's own gaps.

Lost data shortens dwell times and counts, and makes two saccades look like one. No straight line undoes all of
that, but the same gaps do the same to every level.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints
from analysis.question.confounds.copies import Draft
from analysis.question.confounds.strata import solved, strata_of
from analysis.question.confounds.tracks import Track, track_of
from analysis.question.covariates import LONGEST_SACCADE_MS, LOST, lost_in_trials
from analysis.question.design import Design
from analysis.question.selection import Selection

# Gaps overlap, and short ones go unseen, so one donor's may not be enough.
_DONORS = 2
_STEP = (
    "Lost data was held equal by leaving out fixations of the better-tracked levels, in the pattern of gaps that "
    "the worst-tracked level had, until all had lost as much."
)


def with_equal_gaps(design: Design, rng: np.random.Generator) -> tuple[Selection, str] | None:
    """Also the methods sentence. None if the loss shows in no gaps, as with blinks that fixations bridge."""
    study = design.selection.study
    if LOST in study.trials:  # The study's own column of that name is one like any other.
        return None
    draft, stratum = Draft.of(study), strata_of(design)
    track = track_of(draft, design.trial_id, stratum)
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


def _surviving(track: Track, donors: Track, rng: np.random.Generator) -> Bools:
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


def _pattern_of(donors: Track) -> tuple[Ints, Ints]:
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
