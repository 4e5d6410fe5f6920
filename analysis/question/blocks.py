"""Whether the levels were interleaved, or came in blocks.

A block's trials share its calibration and the person's state, so they are not so many separate looks at its level.
"""

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, Ints
from analysis.study.model import Study

_PARTS_OF_A_VISIT = ("session", "block")
# One-sided p = .001, so that a random order is hardly ever said to have blocks.
_BEYOND_CHANCE_Z = 3.09


def blocks_of(study: Study, trial_id: Ints, person: Ints, level: Ints) -> Ints | None:
    """(trials,) each one's block, a run of one level in one person. None if levels are interleaved, for all we know."""
    order = viewing_order(study, trial_id, person, level)
    if order is None:
        return None
    is_new = np.r_[True, (np.diff(person[order]) != 0) | (np.diff(level[order]) != 0)]
    counts = pd.crosstab(person, level).to_numpy(float)
    repeats = int(np.count_nonzero(~is_new))
    # A few trials cannot show much beyond chance, so the fewest runs that there could be are blocks too.
    has_fewest_runs = repeats > 0 and is_new.sum() == np.count_nonzero(counts)
    if not has_fewest_runs and runs_z(repeats, counts) <= _BEYOND_CHANCE_Z:
        return None
    block = np.empty(len(order), int)
    block[order] = np.cumsum(is_new) - 1
    return block


def viewing_order(study: Study, trial_id: Ints, person: Ints, level: Ints) -> Ints | None:
    """The trials by person and then in time, as far as the study tells. None if it tells nothing."""
    trials = study.trials.iloc[trial_id]
    parts = [pd.factorize(trials[name], sort=True)[0] for name in _PARTS_OF_A_VISIT if name in trials]
    if study.has("trial") and study.columns["trial"].is_number:
        number = trials["trial"].to_numpy()
        # Numbers may start afresh in each session or block. If they do in each level, levels were recorded apart.
        starts = [[], parts[:1], parts] + [[*parts, level]] * (trials["stimulus"].nunique() > 1)
        for keys in ([person, *each, number] for each in starts):
            if not pd.DataFrame(np.column_stack(keys)).duplicated().any():
                return np.lexsort(keys[::-1])
    if not parts:
        return None
    any_order = np.random.default_rng(0).permutation(len(person))
    return np.lexsort([any_order, *parts[::-1], person])


def runs_z(repeats: int, counts: Floats) -> float:
    """How much more often than by chance a trial has the level of the one before: the runs test, over all people.

    For two levels it is Wald and Wolfowitz's (1940, Annals of Mathematical Statistics 11, 147).
    counts: (people, levels) trials.
    """
    counts = counts[counts.sum(axis=1) > 1]
    n = counts.sum(axis=1)
    pairs = (counts * (counts - 1)).sum(axis=1)
    triples = (counts * (counts - 1) * (counts - 2)).sum(axis=1)
    mean = (pairs / n).sum()
    variance = ((pairs * (n - 3) + pairs**2 / n - 2 * triples) / (n * (n - 1))).sum()
    return float((repeats - mean) / np.sqrt(variance)) if variance > 1e-9 else 0.0
