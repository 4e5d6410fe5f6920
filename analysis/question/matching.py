"""Groups with like amounts of data. Less data gives sparser maps, which a test can take for a difference."""

from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Ints
from analysis._base.words import counted, joined
from analysis.question.coding import varying_units
from analysis.question.cutting import Fate
from analysis.question.design import Design

# Matching a trial's fixations would change an amount, such as a dwell time. It suits shares.
Matching = Literal["nothing", "trials", "trials and fixations"]
# Of the groups' noise, which goes with 1 / count. Up to these, the calibration's rates hold without matching.
_MOST_RATIO_OF_TRIALS, _MOST_RATIO_OF_FIXATIONS = 1.3, 2


def matched(design: Design, what: Matching, rng: np.random.Generator) -> tuple[Design, str]:
    """Where one group has far less data a person, the others keep as little, at random. Everybody stays.

    Also a sentence on what was left out, which is empty if nothing was.
    """
    if what == "nothing" or design.kind not in ("between", "mixed"):
        return design, ""
    left_out = []
    trial = pd.Index(design.trial_id).get_indexer(design.selection.fixations["trial_id"])
    viewing = design.trials.groupby(["image", "participant", "cell"], observed=True).ngroup().to_numpy()
    group = _groups(design)
    keeps_trial = _kept(viewing, group, _MOST_RATIO_OF_TRIALS, rng)
    keeps_fixation = np.append(keeps_trial, True)[trial]
    if not keeps_trial.all():
        left_out.append(counted((~keeps_trial).sum(), "trial"))
    if what == "trials and fixations":
        rows = np.flatnonzero(keeps_fixation & (trial >= 0))
        keeps_fixation[rows] = _kept(trial[rows], group[trial[rows]], _MOST_RATIO_OF_FIXATIONS, rng)
        if count := int((~keeps_fixation[rows]).sum()):
            left_out.append(f"{counted(count, 'fixation')} of the {'other ' * len(left_out)}trials")
    if not left_out:
        return design, ""
    selection = design.selection.only(keeps_fixation, Fate.UNMATCHED)
    step = (
        "One group had less data a participant, which gives noisier maps. To match it, the test left out "
        f"{joined(left_out)}; means and figures use all."
    )
    return replace(design.only(keeps_trial), selection=selection), step


def _groups(design: Design) -> Ints:
    """(trials,) from the factors that lie between people."""
    codes = np.divmod(design.cell, len(design.term.levels))
    between = [each for each in codes if not varying_units(each[:, None], design.by_people.unit).any()]
    return np.unique(np.column_stack(between), axis=0, return_inverse=True)[1]


def _kept(owner: Ints, group: Ints, most_ratio: float, rng: np.random.Generator) -> Bools:
    """(rows,) each owner keeps as many rows as the owner of the same rank in the sparsest group has."""
    _, first, owner, counts = np.unique(owner, return_index=True, return_inverse=True, return_counts=True)
    group = group[first]
    noise = pd.Series(1 / counts).groupby(group).mean()
    if noise.max() <= most_ratio * noise.min():
        return np.ones(len(owner), bool)
    ranks = (pd.Series(counts).groupby(group).rank(method="first") - 0.5) / np.bincount(group)[group]
    wanted = np.quantile(counts[group == noise.idxmax()], ranks, method="inverted_cdf")
    lot = pd.Series(rng.random(len(owner))).groupby(owner).rank().to_numpy()
    return lot <= wanted[owner]
