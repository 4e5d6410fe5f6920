"""Folds for cross-validation."""

import numpy as np

from analysis._base.arrays import Ints


def stratified_folds(stratum: Ints, folds: int, rng: np.random.Generator | None = None) -> Ints:
    """(units,) each unit's fold. The units of each stratum, such as a group, go to the folds in turn.

    They go in a random order with `rng`, and otherwise in their own. Unlike scikit-learn's `StratifiedKFold`, it takes
    strata that all have fewer units than there are folds.
    """
    order = np.arange(len(stratum)) if rng is None else rng.random(len(stratum))
    return np.argsort(np.lexsort([order, stratum])) % folds
