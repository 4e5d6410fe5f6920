"""People permuted between groups, or between the lists of a Latin square.

Where an image was seen by only some of them, a permutation also changes how many of each group saw it. A statistic
can be most extreme under an even split, so the real split must be one that the permutations could as well have given.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis._base.arrays import MANY_ROWS, Bools, Floats, Ints
from analysis._base.words import ALPHA
from analysis.inference.shuffles import Shuffles, rearranged
from analysis.question.design import FEWEST_IN_GROUP

# The real spread of the groups over the images is compared with this many random ones.
_SPREADS = 999


@dataclass(frozen=True, eq=False)
class Permutations:
    group: Ints  # (arrangements, units) each one's, the real ones first
    values: Floats  # (groups, between columns) of the term in each group
    # (units,) for counterbalancing lists. The within contrast already holds each one's real list, so the permuted
    # values are divided by it.
    in_within_contrast: Floats | None
    viewers: Sequence[Ints]  # for each image, the units that saw it
    shuffles: Shuffles

    def between_contrasts(self) -> Floats:
        """(arrangements, between columns, units)"""
        return self._between_contrasts(self.group, slice(None))

    def contrasts_among(self, units: Ints) -> Floats:
        """The between contrasts of one image's viewers.

        Where a permutation must keep the real group sizes on this image, as few viewers as possible change group.
        """
        group = self.group[:, units]
        is_mended = np.ones(len(group), bool) if self.keeps_counts else self._lacks_a_group(group)
        if is_mended.any():
            in_line = group[is_mended] + self._lots[np.ix_(is_mended, units)]
            group[is_mended] = np.sort(group[0])[in_line.argsort(axis=1).argsort(axis=1)]
        return self._between_contrasts(group, units)

    @cached_property
    def keeps_counts(self) -> bool:
        """Whether the groups are spread more evenly over the images than by chance, and so by design."""
        partly_seen = [units for units in self.viewers if len(units) < self.group.shape[1]]
        if not partly_seen:
            return False
        has_seen = np.zeros((self.group.shape[1], len(partly_seen)))
        for image, units in enumerate(partly_seen):
            has_seen[units, image] = 1 / np.sqrt(len(units))
        # Permutations of its own, so that the answer turns on neither the seed nor the number of shuffles.
        group = rearranged([self.group[0]], _SPREADS, np.random.default_rng(0))
        unevenness = np.square(self.values[group].transpose(0, 2, 1) @ has_seen).sum(axis=(1, 2))
        return bool(np.mean(unevenness <= unevenness[0] + 1e-9) <= ALPHA)

    def _lacks_a_group(self, group: Ints) -> Bools:
        """(arrangements,) under which the image would not have been tested at all."""
        if len(self.values) * FEWEST_IN_GROUP > group.shape[1]:
            return np.zeros(len(group), bool)
        counts = [np.count_nonzero(group == each, axis=1) for each in range(len(self.values))]
        is_lacking = np.min(counts, axis=0) < FEWEST_IN_GROUP
        return is_lacking & ~is_lacking[0]

    @cached_property
    def _lots(self) -> Floats:
        """(arrangements, units) who changes first. It is the same on all images, so that their tests stay linked."""
        return self.shuffles.generator("lots").random(self.group.shape)

    def _between_contrasts(self, group: Ints, units: Ints | slice) -> Floats:
        precision = float if self.group.shape[1] <= MANY_ROWS else np.float32
        permuted = np.stack([column[group] for column in self.values.T.astype(precision)], axis=1)
        return (
            permuted
            if self.in_within_contrast is None
            else permuted / self.in_within_contrast[units].astype(precision)
        )
