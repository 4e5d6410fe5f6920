"""How people differ in an effect of pictures. `crossed` explains B, S and V."""

import numpy as np

from analysis._base.arrays import (
    Floats,
    Ints,
    group_means,
    group_rows,
    group_sums,
    orthonormal,
    share,
    without,
)
from analysis.inference.contrast import Contrast
from analysis.question.coding import varying_units

# Keeps a division finite, where someone is alone in their group and so has no residual.
_TINY = 1e-6


def _for_leverage(values: Floats) -> Floats:
    """(people,) makes good what fitting their (people, columns) group or age takes from each one's residuals."""
    leverage = (orthonormal(np.column_stack([np.ones(len(values)), values])) ** 2).sum(axis=1)
    return np.sqrt((1 - 1 / len(values)) / np.maximum(1 - leverage, _TINY))


def evenness_of(contrast: Contrast, person: Ints) -> float:
    """1 if all people weigh equally in the effect. Otherwise they count as this share of their number."""
    weights = np.bincount(person, (contrast.trial_weights**2).sum(axis=1))
    return float(share(weights.mean() ** 2, np.mean(weights**2)))


def participant_departures(contrast: Contrast, person: Ints, features: Floats) -> tuple[Floats, Floats]:
    """`by_person` and `shared`, from (trials, features)."""
    picture, within_contrast = contrast.owner, contrast.coding.within_contrast
    residuals = np.empty_like(features)
    for rows in group_rows(picture).values():  # A picture's own mean and effect belong to V.
        own = orthonormal(np.column_stack([np.ones(len(rows)), within_contrast[rows]]))
        residuals[rows] = without(own, features[rows])
    if not contrast.coding.is_between and not varying_units(within_contrast, person).any():
        residuals *= _for_leverage(within_contrast[np.unique(person, return_index=True)[1]])[person, None]
    by_person = np.stack([group_sums(residuals, person, each) for each in contrast.trial_weights.T], axis=1)

    # A person's own habits are no noise of single trials.
    trials = np.bincount(person)[person, None]
    centred = (residuals - group_means(residuals, person)[person]) * np.sqrt(share(trials, trials - 1))
    residuals = np.where(trials > 1, centred, residuals)
    cell = np.unique(person * len(contrast.units) + picture, return_inverse=True)[1]
    shared = [(group_sums(residuals, cell, each) ** 2).sum(axis=0) for each in contrast.trial_weights.T]

    return by_person.astype(float), np.sum(shared, axis=0, dtype=float)
