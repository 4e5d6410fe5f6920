"""As much lost data in every level: the better ones are given the worst one's own gaps.

Lost data shortens dwell times and counts, and makes two saccades look like one. A covariate cannot undo all of that,
but the same gaps do the same to every level. A trial whose gaps are copied to another is called its donor.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, Ints
from analysis.question.confounds.copies import Draft
from analysis.question.confounds.strata import solved, strata_of
from analysis.question.confounds.tracks import Track, track_of
from analysis.question.covariates import LOST, lost_in_trials
from analysis.question.design import Design
from analysis.question.selection import Selection

# Gaps overlap, and short ones go unseen, so one donor's may not be enough.
_DONORS = 2
_STEP = (
    "Lost data was held equal by {} the better-tracked levels, in the pattern of gaps that the worst-tracked level "
    "had, until all had lost as much."
)
# Takes how many donors' gaps a trial gets, from 0 to `_DONORS`, and gives what is left.
Degrade = Callable[[float], Track]


def with_equal_gaps(design: Design, rng: np.random.Generator) -> tuple[Selection, str] | None:
    """A copy of the data with as many gaps in every level, and the methods sentence.

    None if the loss leaves no gaps, as with blinks inside fixations.
    """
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
    donors = tracks.pop(in_gaps.argmax())
    left, cuts = _degraded(tracks, donors, rng)
    onset_ms, duration_ms = draft.onset_ms.copy(), draft.duration_ms.copy()
    for own in left if cuts else ():
        onset_ms[own.rows], duration_ms[own.rows] = own.onset_ms, own.end_ms - own.onset_ms
    kept = [own.rows for own in (donors, *left)]

    # From here on only gaps say what was lost, since only they were made alike.
    blinked, shown_ms = np.zeros(len(draft.blinked)), draft.shown_ms.copy()
    if study.has("onset") and study.has("duration"):
        shown_ms[design.trial_id] = track.until_ms
    gone = track.rows[~np.isin(track.rows, np.concatenate(kept), kind="table")]
    draft = replace(draft, onset_ms=onset_ms, duration_ms=duration_ms, blinked=blinked, shown_ms=shown_ms)
    return (
        draft.without(np.append(gone, np.flatnonzero(study.blank))).selected_like(design.selection),
        _STEP.format("cutting stretches of time out of" if cuts else "leaving out fixations of"),
    )


def _degraded(tracks: list[Track], donors: Track, rng: np.random.Generator) -> tuple[list[Track], bool]:
    """Also whether fixations were cut short, which is right only if the donors' were, and are shorter for it."""
    if donors.gaps_cut_fixations:
        cut = [_losing(donors.lost, _cutting(own, donors, rng)) for own in tracks]
        if _mean_duration_ms([donors]) < (_mean_duration_ms(cut) + _mean_duration_ms(tracks)) / 2:
            return cut, True
    return [_losing(donors.lost, _skipping(own, donors, rng)) for own in tracks], False


def _mean_duration_ms(tracks: list[Track]) -> float:
    return float(np.nanmean(np.concatenate([own.end_ms - own.onset_ms for own in tracks])))


def _losing(lost: float, degrade: Degrade) -> Track:
    return degrade(solved(lambda taken: degrade(taken).lost, lost, 0, _DONORS))


def _drawn_start(starts: Floats | Ints, track: Track, rng: np.random.Generator) -> Any:
    """(fixations,) the start of each one's donor. All donors are used about equally."""
    return rng.permutation(np.resize(rng.permutation(starts), len(track.until_ms)))[track.trial]


def _lots(gap: Ints, track: Track, rng: np.random.Generator) -> Floats:
    """(..., fixations) random numbers from 0 to 1. All fixations that one gap would cover share a number."""
    return (rng.random(gap.max() + 2)[gap] + rng.random(len(track.until_ms))[track.trial]) % 1


def _skipping(track: Track, donors: Track, rng: np.random.Generator) -> Degrade:
    """A trial's n-th fixation goes where its donor's n-th would have been in a gap."""
    pattern, starts = _pattern_of(donors)
    place = np.arange(len(track.trial)) - np.searchsorted(track.trial, track.trial)
    turn = np.full(len(place), np.inf)
    for nth in range(_DONORS):
        gap = pattern[(_drawn_start(starts, track, rng) + place) % len(pattern)]
        turn = np.minimum(turn, np.where(gap >= 0, nth + _lots(gap, track, rng), np.inf))
    return lambda taken: track.only(turn >= taken)


def _cutting(track: Track, donors: Track, rng: np.random.Generator) -> Degrade:
    """A trial loses the same stretches of time as its donor. A fixation keeps its longer remnant, if long enough."""
    # The donors' trials lie end to end on one clock, which then starts again.
    total_ms = donors.length_ms.sum()
    starts_ms = np.cumsum(donors.length_ms) - donors.length_ms - donors.start_ms
    ends_ms = np.append(donors.onset_ms + starts_ms[donors.trial], donors.until_ms + starts_ms)
    sizes_ms = np.concatenate(donors.gaps_ms)
    order = np.argsort(np.where(sizes_ms > 0, ends_ms, np.inf))[: np.count_nonzero(sizes_ms)]
    # A gap between fixations holds a saccade too, which the trial that is cut has already.
    ends_ms, sizes_ms = ends_ms[order] - donors.saccade_ms / 2, sizes_ms[order] - donors.saccade_ms
    masks = []
    for nth in range(_DONORS):
        clock_ms = (track.onset_ms + _drawn_start(starts_ms, track, rng)) % total_ms
        lap, gap = np.divmod(np.searchsorted(ends_ms, clock_ms) + np.arange(2)[:, None], len(ends_ms))
        to_ms = track.onset_ms + ends_ms[gap] + lap * total_ms - clock_ms  # of the next two gaps
        masks += list(zip(to_ms - sizes_ms[gap], to_ms, nth + _lots(gap, track, rng), strict=True))
    # The detector's least duration shows among the donors' remnants. A trial's edge cuts a fixation shorter still.
    shortest_ms = np.nanmin((donors.end_ms - donors.onset_ms)[~donors.is_first & ~donors.is_last])

    def degrade(taken: float) -> Track:
        onset_ms, end_ms = track.onset_ms, track.end_ms
        for from_ms, to_ms, turn in masks:
            is_hit = (turn < taken) & (from_ms < end_ms) & (onset_ms < to_ms)
            keeps_start = from_ms - onset_ms >= end_ms - to_ms
            onset_ms = np.where(is_hit & ~keeps_start, to_ms, onset_ms)
            end_ms = np.where(is_hit & keeps_start, from_ms, end_ms)
        is_gone = end_ms - onset_ms < np.minimum(shortest_ms, track.end_ms - track.onset_ms)
        return replace(track, onset_ms=onset_ms, end_ms=end_ms).only(~is_gone)

    return degrade


def _pattern_of(donors: Track) -> tuple[Ints, Ints]:
    """The donors' fixations in one row: -1 if located, or else the number of its gap. Also where trials start."""
    before_ms, after_ms = donors.gaps_ms
    saccade_ms = donors.saccade_ms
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
