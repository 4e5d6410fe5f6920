"""How much each unit's noise adds to the variance of an effect. `contrast` defines E, h, m, u and x.

If noise is independent between units, and unit i's has the variance σᵢ², then E(m) has the variance Σᵢ wᵢ(m) σᵢ².
The weight wᵢ(m) is ‖hᵢ(m)‖², the squared length of that unit's rows of h. With Q an orthonormal basis of the
nuisance, and g = Qᵀ(m ∘ x) the part of the term that lies in it,

    wᵢ(m) = mᵢ² ‖xᵢ‖² - 2 mᵢ xᵢᵀ Qᵢ g + gᵀ QᵢᵀQᵢ g.

An effect that is summed over images has the sum of their weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis._base.arrays import Floats

# Arrangements are taken in blocks of about this many numbers, which bounds the memory.
_BLOCK_VALUES = 2_000_000
# Of C's largest element. It lets C be solved although units without data have a row of zeros.
_RIDGE = 1e-9
# Up to this many units, solving C as it stands is as quick.
_FEW_UNITS = 50


@dataclass(frozen=True, eq=False)
class NoiseTerms:
    """The three products in wᵢ(m), for images whose nuisance has the same number of columns."""

    sizes: Floats  # (units,) ‖xᵢ‖², summed over the images
    overlap: Floats  # (units, images, within columns, basis) xᵢᵀQᵢ
    grams: Floats  # (units, images, basis²) QᵢᵀQᵢ

    def weights(self, between_contrasts: Floats) -> Floats:
        """(arrangements, units) w, from (arrangements, between columns, units) m."""
        units, images, within_columns, basis = self.overlap.shape
        sizes = self.sizes.astype(between_contrasts.dtype)
        overlap = self.overlap.reshape(units, -1).astype(between_contrasts.dtype)
        grams = self.grams.reshape(units, -1).astype(between_contrasts.dtype)
        weights = np.empty((len(between_contrasts), units), between_contrasts.dtype)
        step = max(1, _BLOCK_VALUES // (between_contrasts.shape[1] * max(units, overlap.shape[1] * basis)))
        for start in range(0, len(between_contrasts), step):
            block = between_contrasts[start : start + step]
            m = block.reshape(-1, units)
            g = m @ overlap
            first_two_terms = (m * (m * sizes - 2 * g @ overlap.T)).reshape(block.shape).sum(axis=1)
            g = g.reshape(*block.shape[:2], images, within_columns, basis)
            last_term = np.einsum("amilb,amilc->aibc", g, g).reshape(len(block), grams.shape[1]) @ grams.T
            weights[start : start + step] = np.maximum(first_two_terms + last_term, 0)
        return weights


class NoiseMixing:
    """The (units, units) matrix C, by which the expected ‖uᵢ‖² is Σₖ Cᵢₖ σₖ².

    Removing the nuisance, such as the mean, puts a little of each unit's noise into the others' scores. A score uᵢ is
    the effect under an m that is 1 for unit i and 0 for all others, so row i of C is w of that m. That makes C a
    diagonal matrix D plus a thin product L Rᵀ. It is kept in this form, since there may be thousands of units.
    """

    def __init__(self, terms: Sequence[NoiseTerms]) -> None:
        units = len(terms[0].sizes)
        self._own = np.sum(
            [each.sizes - 2 * np.square(each.overlap).sum(axis=(1, 2, 3)) for each in terms], 0
        )
        outer_products = (np.einsum("uilb,uilc->uibc", each.overlap, each.overlap) for each in terms)
        self._left = np.hstack([each.reshape(units, -1) for each in outer_products])
        self._right = np.hstack([each.grams.reshape(units, -1) for each in terms])

    @cached_property
    def diagonal(self) -> Floats:
        return np.maximum(self._own + np.vecdot(self._left, self._right), 0)

    @cached_property
    def row_sums(self) -> Floats:
        return np.maximum(self._own + self._left @ self._right.sum(axis=0), 0)

    def solve(self, squares: Floats) -> Floats:
        """The (units, sets) variances a for which C a equals these squared scores."""
        own = self._own + _RIDGE * (self.diagonal.max() or 1)
        units, rank = self._left.shape
        if units <= max(_FEW_UNITS, rank) or (own < self.diagonal / 2).any():
            return np.linalg.solve(np.diag(own) + self._left @ self._right.T, squares)
        # The Woodbury identity. It divides by D, which is safe where that makes up most of C's diagonal.
        left, plain = self._left / own[:, None], squares / own[:, None]
        return plain - left @ np.linalg.solve(np.eye(rank) + self._right.T @ left, self._right.T @ plain)


def noise_of(between_contrasts: Floats, terms: Sequence[NoiseTerms]) -> tuple[Floats, NoiseMixing]:
    """The (arrangements, units) weights w, and C. Where all arrangements have the same weights, they get one row."""
    has_nuisance = any(each.overlap.size for each in terms)
    if not has_nuisance and (between_contrasts[0] == 1).all():  # Flipping a sign then changes no weight.
        between_contrasts = between_contrasts[:1]
    weights = terms[0].weights(between_contrasts)
    for each in terms[1:]:
        weights += each.weights(between_contrasts)
    return weights, NoiseMixing(terms)
