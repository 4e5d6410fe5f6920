"""Steps from one area to the next."""

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints
from analysis.methods.measures.scan import Scan, ratio
from analysis.question.covariates import LONGEST_SACCADE_MS


def direct_steps(scan: Scan) -> Bools:
    """(fixations,) whether each follows the one before directly. After a long gap, a fixation may have been lost."""
    gap_ms = scan.onset_ms - np.roll(scan.onset_ms + scan.duration_ms, 1)
    return scan.follows & ~(gap_ms > LONGEST_SACCADE_MS)


def transition_counts(scan: Scan, state: Ints, states: int, ends_a_step: Bools) -> Floats:
    """(trials, from, to) counts of the steps that end at the marked fixations, including steps within one area."""
    step = np.flatnonzero(ends_a_step)
    place = (scan.trial[step] * states + state[step - 1]) * states + state[step]
    return (
        np.bincount(place, minlength=len(scan.trial_id) * states**2)
        .reshape(-1, states, states)
        .astype(np.float32)
    )


def first_steps(scan: Scan, ends_a_step: Bools, cell: Ints) -> tuple[Bools, Bools, int]:
    """Choose the same number of steps from the start of each trial, since fewer steps would give less entropy.

    The number is the largest that three in four trials of each level have, and at least 2. Returns (fixations,) whether
    each ends a chosen step, (trials,) whether each has enough steps, and that number.
    """
    steps = scan.total(ends_a_step)
    wanted = max(2, int(pd.Series(steps).groupby(cell).quantile(0.25).min()))
    nth = np.cumsum(ends_a_step) - (np.cumsum(steps) - steps)[scan.trial]
    return ends_a_step & (nth <= wanted), steps >= wanted, wanted


def entropy_bits(counts: Floats) -> Floats:
    """H = -Σᵢ πᵢ Σⱼ pᵢⱼ log₂ pᵢⱼ, from (..., from, to) counts (Krejtz et al. 2014).

    π is the rows' shares of the steps. Krejtz et al. take the chain's stationary distribution, which a short trial
    need not have.
    """
    onward = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1, dtype=float)
    surprise = np.log2(1 / np.where(counts > 0, onward, 1))
    return ratio((counts * surprise).sum(axis=(-2, -1)), counts.sum(axis=(-2, -1)))
