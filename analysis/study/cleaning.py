"""What a study's cleaning rules do to its fixations."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints, share
from analysis._base.errors import GazediffError
from analysis.study.cleaning_rules import Cleaning
from analysis.study.losses import lost_share, participants_losing
from analysis.study.model import Study
from analysis.study.viewings import viewing_order
from analysis.study.whole_durations import WholeDurations


@dataclass(frozen=True, eq=False)
class Cleaned:
    """Arrays have a value for each row of the study's table. Merged fixations live on in their first row."""

    order: Ints  # the rows by trial, then in time
    position_px: Floats
    onset_ms: Floats
    duration_ms: Floats
    whole: WholeDurations
    removed: dict[str, Bools]  # by the first rule that takes each

    @property
    def is_removed(self) -> Bools:
        return np.any([np.zeros(len(self.order), bool), *self.removed.values()], axis=0)


@lru_cache(maxsize=2)
def cleaned(study: Study, cleaning: Cleaning) -> Cleaned:
    table, rules = study.fixations, cleaning.rules
    if not study.has("duration") and rules.keys() & {"shortest_ms", "longest_ms"}:
        raise GazediffError("This study has no durations, so there is no shortest or longest fixation.")
    onset_ms, duration_ms = (
        table[name].to_numpy() if study.has(name) else np.full(len(table), np.nan)
        for name in ("onset", "duration")
    )
    result = Cleaned(
        viewing_order(study.trial_id, onset_ms),
        table[["x", "y"]].to_numpy(),
        onset_ms,
        duration_ms,
        study.whole_durations,
        {},
    )
    if cleaning.merge_deg:
        result = _merged(study, result, cleaning.merge_deg, cleaning.merge_gap_ms)
    for name in [each for each in rules if each != "merge_deg"]:
        result.removed[name] = (
            _taken(study, result, name, getattr(cleaning, name)) & ~result.is_removed & ~study.excluded
        )
    return result


def _taken(study: Study, gaze: Cleaned, rule: str, limit: float) -> Bools:
    if rule == "shortest_ms":
        return gaze.whole.are_under(limit)
    if rule == "longest_ms":
        return gaze.whole.are_over(limit)
    if rule == "drop_first":
        is_first = np.empty(len(gaze.order), bool)
        is_first[gaze.order] = np.diff(study.trial_id[gaze.order], prepend=-1) != 0
        return (gaze.onset_ms <= 0) | (is_first & np.isnan(gaze.onset_ms))
    if rule == "most_lost_in_trial":
        return (100 * lost_share(study) > limit)[study.trial_id]
    return study.fixations["participant"].isin(participants_losing(study, limit)).to_numpy()


def _merged(study: Study, gaze: Cleaned, most_deg: float, most_gap_ms: float) -> Cleaned:
    """Merge fixations that are close in place and time. Without times, only place decides.

    Their durations add up, and the new position is their mean, weighted by duration.
    """
    rows = gaze.order[~(study.blank | study.off_image | study.excluded)[gaze.order]]
    shown = study.fixations["stimulus"].cat
    degree_px = np.array([study.degrees_px[name] for name in shown.categories])[shown.codes[rows]]
    position_px, onset_ms, duration_ms = gaze.position_px[rows], gaze.onset_ms[rows], gaze.duration_ms[rows]
    is_next = (np.diff(np.argsort(gaze.order)[rows]) == 1) & (np.diff(study.trial_id[rows]) == 0)
    is_near = np.hypot(*np.diff(position_px, axis=0).T) <= most_deg * degree_px[1:]
    is_late = np.diff(onset_ms) - duration_ms[:-1] > most_gap_ms
    joins = np.zeros(len(rows), bool)
    joins[1:] = is_next & is_near & ~is_late
    group, weights = np.cumsum(~joins) - 1, np.where(duration_ms > 0, duration_ms, 1)
    has_parts = np.bincount(group) > 1
    first = rows[~joins][has_parts]
    merged = Cleaned(
        gaze.order,
        gaze.position_px.copy(),
        gaze.onset_ms,
        gaze.duration_ms.copy(),
        WholeDurations(gaze.whole.at_least_ms.copy(), gaze.whole.may_be_longer.copy()),
        {"merge_deg": np.zeros(len(gaze.order), bool)},
    )
    merged.removed["merge_deg"][rows[joins]] = True
    merged.duration_ms[first] = np.bincount(group, duration_ms)[has_parts]
    merged.whole.at_least_ms[first] = np.bincount(group, gaze.whole.at_least_ms[rows])[has_parts]
    merged.whole.may_be_longer[first] = np.bincount(group, gaze.whole.may_be_longer[rows])[has_parts] > 0
    for axis, values in enumerate(position_px.T):
        merged.position_px[first, axis] = share(
            np.bincount(group, values * weights), np.bincount(group, weights)
        )[has_parts]
    return merged


def cleaning_counts(study: Study, cleaning: Cleaning) -> pd.DataFrame:
    """Count what each cleaning rule would take away. Nothing is saved.

    Parameters
    ----------
    study
        The study.
    cleaning
        The rules to try.

    Returns
    -------
    pandas.DataFrame
        A row for each rule, with the number of fixations, and of the trials and participants that they come from.

    Examples
    --------
    >>> list(cleaning_counts(study, Cleaning(shortest_ms=120)).columns)
    ['rule', 'fixations', 'percent', 'trials', 'participants']
    """
    people = study.fixations["participant"].cat.codes.to_numpy()
    removed = cleaned(study, cleaning).removed
    rows = []
    for name, words in study.rules_in_words(cleaning).items():
        own = removed[name]
        trials, participants = (len(np.unique(each[own])) for each in (study.trial_id, people))
        rows.append((words, int(own.sum()), round(100 * own.mean(), 1), trials, participants))
    return pd.DataFrame(rows, columns=["rule", "fixations", "percent", "trials", "participants"])
