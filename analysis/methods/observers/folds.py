"""Which trials are held out together."""

from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Bools, Ints
from analysis.inference.folds import stratified_folds

_PUBLISHED_SPLITS, _PUBLISHED_HELD_OUT = 14, 0.3


@dataclass(frozen=True, eq=False)
class FoldUnits:
    """What is held out as a whole, which is an image or a participant.

    The units of each stratum, such as a group, are spread evenly over the folds.
    """

    unit: Ints  # (trials,)
    stratum: Ints  # (trials,)

    def subset(self, kept: Bools) -> "FoldUnits":
        return FoldUnits(self.unit[kept], self.stratum[kept])

    def folds(self, most: int, rng: np.random.Generator) -> list[Bools]:
        """For each fold, the held-out trials. None if a stratum has a single unit."""
        _, first, unit = np.unique(self.unit, return_index=True, return_inverse=True)
        strata = self.stratum[first]
        count = min(most, np.unique(strata, return_counts=True)[1].min())
        fold = stratified_folds(strata, count, rng)
        return [fold[unit] == each for each in range(count)] if count > 1 else []


def published_splits(labels: Ints, rng: np.random.Generator) -> list[Bools]:
    """Lee et al.'s random 70/30 splits of trials, which put the same people on both sides."""
    splits = np.zeros((_PUBLISHED_SPLITS, len(labels)), bool)
    for held_out in splits:
        for label in np.unique(labels):
            own = np.flatnonzero(labels == label)
            held_out[rng.choice(own, max(1, round(_PUBLISHED_HELD_OUT * len(own))), replace=False)] = True
    return list(splits)
