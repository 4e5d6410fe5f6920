"""Trials of like lengths in every level.

Trials end either by the clock (the picture goes, or a response comes) or after some number of fixations. Only
that one is matched. The other follows from it and from how long fixations last, which is a result.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints, group_means, group_rows, share
from analysis._base.words import ALPHA
from analysis.question.coding import varying_units
from analysis.question.confounds.copies import Draft
from analysis.question.confounds.strata import solved, strata_of
from analysis.question.covariates import lost_in_trials
from analysis.question.cutting import Fate, cut
from analysis.question.design import Design
from analysis.question.selection import Selection

_ROUNDS_OF_FITTING = 8
_CUT = "by cutting each trial to the shortest of itself and one matched trial from each other level"
_BY_CLOCK = f"Viewing time was held equal {_CUT}, and giving every trial's last fixation the median duration."
_BY_COUNT = f"The number of fixations was held equal {_CUT}."
MATCHED = "Trials were matched on the length expected for their participant and picture (Little, 1988)."


@dataclass(frozen=True, eq=False)
class Lengths:
    """The located fixations of a design's trials, within its window."""

    design: Design
    rows: Ints  # (fixations,) of the study's table
    trial: Ints  # (fixations,) rising index into the design's trials
    onset_ms: Floats  # (fixations,) from the window's start. Without onsets, durations are added up.
    viewing_ms: Floats  # (trials,) NaN without times

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.trial, minlength=len(self.viewing_ms))

    @cached_property
    def place(self) -> Ints:
        """(fixations,) in its trial, from 0."""
        return np.arange(len(self.trial)) - (np.cumsum(self.counts) - self.counts)[self.trial]

    @cached_property
    def ends_by_clock(self) -> bool:
        """Whether trials end after some time, and not after some number of fixations.

        A trial's time is its number of fixations times their mean duration. Whichever of the two ends the trial does
        not depend on that duration, and so varies less between trials.
        """
        design = self.design
        if design.selection.comparison.time_from:
            return True
        is_known = (self.viewing_ms > 0) & (self.counts > 0)
        if not is_known.any():
            return False
        lost = lost_in_trials(design.selection.study)[design.trial_id]
        is_whole = is_known & (lost <= np.median(lost[is_known]))  # Gaps make counts vary too.
        logs = pd.DataFrame({"time": self.viewing_ms, "count": self.counts})[is_whole].apply(np.log)
        cell, length = design.cell[is_whole], logs.sum(axis=1)
        if not _counts_vary_less(logs - logs.groupby(cell).transform("mean"), len(design.term.cells)):
            return True
        # A search ends after some number of fixations, unless it meets a limit of time, as its longest trials show.
        shortest = length[cell == length.groupby(cell).mean().idxmin()]
        at_limit = logs.loc[shortest.index[shortest >= shortest.median()]]
        return bool(at_limit["time"].std() < at_limit["count"].std())


def _counts_vary_less(centred_logs: pd.DataFrame, means: int) -> bool:
    """Most trials end by the clock, so they must do so significantly (Pitman 1939, Biometrika 31, 9)."""
    from scipy.special import stdtr

    time, count = centred_logs.round(9).to_numpy().T
    if not count.any():
        return bool(time.any())
    both, pace = time + count, time - count
    r = min(float(share(both @ pace, np.linalg.norm(both) * np.linalg.norm(pace))), 1 - 1e-9)
    free = max(len(time) - means - 1, 1)
    return bool(stdtr(free, -r * np.sqrt(free / max(1 - r**2, 1e-9))) <= ALPHA)


@lru_cache(maxsize=2)
def lengths_of(design: Design) -> Lengths:
    study, comparison = design.selection.study, design.selection.comparison
    parts = cut(study, comparison.timing)
    trial_of_row = pd.Index(design.trial_id).get_indexer(np.arange(len(parts.end_ms)))[study.trial_id]
    is_used = np.isin(parts.fate, [Fate.KEPT, Fate.OFF_IMAGE]) & (trial_of_row >= 0)
    rows = parts.order[is_used[parts.order]]
    trial = trial_of_row[rows]
    if comparison.time_from:
        starts_ms, ends_ms = parts.start_ms[design.trial_id], parts.end_ms[design.trial_id]
        return Lengths(design, rows, trial, parts.onset_ms[rows] - starts_ms[trial], ends_ms - starts_ms)
    if study.has("onset"):
        start_ms, most_ms = comparison.window_ms or (0, None)
        start_ms = start_ms or 0
        end_ms = parts.end_ms[design.trial_id]
        end_ms = np.minimum(end_ms + _unseen_ms(design, end_ms, trial), most_ms or np.inf)
        return Lengths(design, rows, trial, parts.onset_ms[rows] - start_ms, end_ms - start_ms)
    duration_ms = pd.Series(parts.duration_ms[rows])
    onset_ms = duration_ms.groupby(trial).cumsum() - duration_ms
    viewing_ms = duration_ms.groupby(trial).sum(min_count=1).reindex(range(len(design.trials)))
    return Lengths(design, rows, trial, onset_ms.to_numpy(), viewing_ms.to_numpy())


def _unseen_ms(design: Design, end_ms: Floats, trial: Ints) -> Floats:
    """(trials,) Where only gaze shows a trial's end, a gap there goes unseen. It is the usual one after a fixation."""
    study = design.selection.study
    is_end_known = np.bincount(study.trial_id, ~np.isnan(study.shown_ms) | study.blank)[design.trial_id] > 0
    gaps_ms = lost_in_trials(study)[design.trial_id] * end_ms
    return np.where(is_end_known, 0, share(gaps_ms, np.bincount(trial, minlength=len(end_ms))))


def with_equal_lengths(design: Design, by_clock: bool, rng: np.random.Generator) -> tuple[Selection, str]:
    """A copy of the data whose trials are as long in every level, and the methods sentence."""
    lengths, draft = lengths_of(design), Draft.of(design.selection.study)
    if by_clock:
        draft = _with_usual_ends(draft, lengths, _past_the_time(lengths, rng))
    else:
        draft = _ended_at(draft, lengths.rows[_past_the_count(lengths, rng)])
    # A trial now ends with its last fixation, whether it was cut or not.
    shown_ms = draft.shown_ms.copy()
    shown_ms[design.trial_id[lengths.counts > 0]] = np.nan
    draft = replace(draft, shown_ms=shown_ms)
    return draft.selected_like(design.selection), f"{_BY_CLOCK if by_clock else _BY_COUNT} {MATCHED}"


def _ended_at(draft: Draft, cut_rows: Ints) -> Draft:
    """Without these rows, and without any that follow one of them in its trial."""
    is_cut = pd.Series(np.isin(draft.rows, cut_rows, kind="table"))
    return draft.without(draft.rows[is_cut.groupby(draft.study.trial_id[draft.rows]).cummax()])


def _with_usual_ends(draft: Draft, lengths: Lengths, is_cut: Bools) -> Draft:
    """The fixation under way when a trial ends is either cut short or, if kept whole, longer than most, since long
    ones are likelier to be under way. So it gets the usual duration. Its place stays: a search ends on its target.
    """
    rows = lengths.rows[~is_cut]
    is_last = np.diff(lengths.trial[~is_cut], append=-1) != 0
    duration_ms = draft.duration_ms.copy()
    duration_ms[rows[is_last]] = pd.Series(duration_ms[rows if is_last.all() else rows[~is_last]]).median()
    is_in_turn = np.diff(draft.study.trial_id[draft.rows]) == 0
    next_rows = draft.rows[1:][is_in_turn & np.isin(draft.rows[:-1], rows[is_last], kind="table")]
    return _ended_at(replace(draft, duration_ms=duration_ms), next_rows)


def _past_the_count(lengths: Lengths, rng: np.random.Generator) -> Bools:
    """(fixations,) whether each comes after its trial's matched number of fixations."""
    wanted = matched_lengths(lengths.design, lengths.counts.astype(float), rng)
    excess = lengths.place + 1 - wanted[lengths.trial]
    return _beyond(lengths, wanted, excess, np.ones(len(excess)))


def _past_the_time(lengths: Lengths, rng: np.random.Generator) -> Bools:
    """(fixations,) A trial's length is here its last fixation's onset, since its end distorts that one's duration."""
    design, trial, onset_ms = lengths.design, lengths.trial, lengths.onset_ms
    is_last = np.diff(trial, append=-1) != 0
    length_ms = np.full(len(design.trials), np.nan)
    length_ms[trial[is_last]] = onset_ms[is_last].clip(min=1)
    wanted_ms = matched_lengths(design, length_ms, rng)
    since_ms = np.where(lengths.place > 0, onset_ms - np.roll(onset_ms, 1), onset_ms)
    return _beyond(lengths, wanted_ms, onset_ms - wanted_ms[trial], np.nan_to_num(since_ms))


def _beyond(lengths: Lengths, wanted: Floats, excess: Floats, size: Floats) -> Bools:
    """(fixations,) those that end too far past their trial's wanted length. The first always stays.

    Only whole fixations are kept, so they may end past it by just as much as gives their stratum the wanted total.
    excess, size: (fixations,) how far past it each ends, and how much it adds to the length.
    """
    is_cut, stratum = np.zeros(len(excess), bool), strata_of(lengths.design)
    for each in range(stratum.max() + 1):
        own = stratum[lengths.trial] == each
        is_cut[own] = excess[own] > _most_excess(excess[own], size[own], np.nansum(wanted[stratum == each]))
    return is_cut & (lengths.place > 0)


def _most_excess(excess: Floats, size: Floats, total: float) -> float:
    return solved(lambda most: size[excess <= most].sum(), total, 0, size.max(initial=0)) + 1e-6


def matched_lengths(design: Design, lengths: Floats, rng: np.random.Generator) -> Floats:
    """(trials,) each length, cut to the shortest of its partners in all strata. 0 and NaN stay as they are.

    A trial's own length must not set its cut, as it would if ranks were matched. Gaze can end a trial, as a search
    ends on its target, and cutting each a little would take just that away.
    """
    is_known = lengths > 0
    if not is_known.any():
        return lengths
    design, known = design.only(is_known), lengths[is_known]
    stratum = strata_of(design)
    usual = _usual_for_person_and_picture(design, stratum, np.log(known)).round(9)
    shortest = known
    for each, rows in group_rows(stratum).items():
        partner = rows[_nearest(usual[rows], usual, rng)]
        shortest = np.where(stratum == each, shortest, np.minimum(shortest, known[partner]))
    wanted = lengths.copy()
    wanted[is_known] = shortest
    return wanted


def _nearest(candidates: Floats, values: Floats, rng: np.random.Generator) -> Ints:
    """(values,) the candidate that is closest to each. Chance decides among equals."""
    order = np.argsort(candidates, kind="stable")
    distinct, first, counts = np.unique(candidates[order], return_index=True, return_counts=True)
    closest = np.searchsorted((distinct[1:] + distinct[:-1]) / 2, values)
    return order[first[closest] + rng.integers(counts[closest])]


def _usual_for_person_and_picture(design: Design, stratum: Ints, logs: Floats) -> Floats:
    """(trials,) the length that each trial's participant and picture predict.

    Trials are matched by this, so that a slow person or a hard picture stays slow in all levels.
    """
    units = [
        np.unique(design.trials[name].cat.codes, return_inverse=True)[1] for name in ("participant", "image")
    ]
    groups = [stratum, *(unit for unit in units if varying_units(stratum[:, None], unit).any())]
    effects = np.zeros((len(groups), len(logs)))
    for _ in range(_ROUNDS_OF_FITTING):
        for effect, group in zip(effects, groups, strict=True):
            effect += group_means((logs - effects.sum(axis=0))[:, None], group)[group, 0]
    return effects[1:].sum(axis=0)
