"""A term on one set of trials: each unit's part in the effect, and the weight of its noise under any shuffle.

With trials t, units i, the term's within contrast x and between contrast m (see `question.coding`), and R the
projection that removes the nuisance, the effect on the trials' features F is

    E(m) = h(m)ᵀ F = Σᵢ mᵢ uᵢ,   where h(m) = R (m ∘ x)   and   uᵢ = Σ_{t in i} xₜ (R F)ₜ.

Where m is 1 for every unit, x is first replaced by R x. So a shuffle changes only m. The nuisance always holds an
intercept for each unit in which x varies, and one intercept for all the other units. This is a score test with
signs flipped or values permuted by cluster (Hemerik, Goeman and Finos 2020, JRSS B 82, 841; Winkler et al. 2014,
NeuroImage 92, 381).
"""

from functools import cached_property

import numpy as np

from analysis._base.arrays import Floats, group_means, group_sums, orthonormal, without
from analysis.inference.noise import NoiseTerms
from analysis.question.coding import Coding, crossed

# Someone with both levels spreads a weight of 1 over two trials. So with a half, every trial weighs the same, and the
# effect is that of least squares.
_WEIGHT_OF_SINGLE_LEVEL = 0.5
_ROUNDING = 1e-11


class Contrast:
    """Units weigh equally, however many trials they have. `units` are those that occur, rising."""

    def __init__(self, coding: Coding) -> None:
        self.coding = coding
        self.units, self.owner = np.unique(coding.unit, return_inverse=True)
        varies = coding.varies_in_unit[:, None]
        self.root_weight = np.sqrt(
            np.where(varies, 1, _WEIGHT_OF_SINGLE_LEVEL) / np.bincount(self.owner)[self.owner, None]
        )

        def prepared(columns: Floats) -> Floats:
            return self.root_weight * (
                columns - np.where(varies, group_means(columns, self.owner)[self.owner], 0)
            )

        self._within_contrast = prepared(
            coding.within_contrast
            if coding.expected is None
            else (coding.within_contrast - coding.expected).round(12)
        )
        self._basis = orthonormal(prepared(np.hstack([np.ones_like(varies, float), coding.nuisance])))
        if coding.between_contrast is None:
            # Only what the nuisance leaves of the term is flipped, or else the real signs would be unlike all others.
            self._within_contrast = without(self._basis, self._within_contrast).round(12)
        # (units, within columns, basis): how much of each unit's within contrast lies in the nuisance.
        shape = len(self.units), self._within_contrast.shape[1], self._basis.shape[1]
        self.overlap = group_sums(crossed(self._within_contrast, self._basis), self.owner).reshape(shape)
        self.sizes = np.bincount(self.owner, (self._within_contrast**2).sum(axis=1)).astype(float)  # ‖xᵢ‖²

    def scores(self, features: Floats) -> Floats:
        """(units, within columns, features) u, from (trials, features)."""
        own = [
            group_sums(features, self.owner, each) for each in (self._within_contrast * self.root_weight).T
        ]
        scores = np.stack(own, axis=1)
        if self._basis.size:
            scores = scores - self.overlap @ ((self._basis * self.root_weight).T @ features)
        least = rounding_of(features) * np.sqrt(self.sizes.max())
        return np.where(np.abs(scores) > least, scores, 0)

    @property
    def noise_terms(self) -> NoiseTerms:
        return NoiseTerms(self.sizes, self.overlap[:, None], self.grams[:, None])

    @cached_property
    def grams(self) -> Floats:
        """(units, basis²) QᵢᵀQᵢ"""
        return group_sums(crossed(self._basis, self._basis), self.owner)

    @cached_property
    def information(self) -> Floats:
        """(units,) the scores that an effect of 1 would give."""
        return self.scores(self.coding.term[:, :1])[:, 0, 0]

    @cached_property
    def signature(self) -> bytes:
        """The same for all contrasts with the same weights, as the images of a complete design have."""
        signs = np.where(self._basis.sum(axis=0) < 0, -1, 1)
        parts = self.units, self.sizes, self.overlap * signs, self.grams * np.outer(signs, signs).ravel()
        return b"".join((each.round(9) + 0.0).tobytes() for each in parts)

    @cached_property
    def trial_weights(self) -> Floats:
        """(trials, between columns × within columns) the real h, so that E = hᵀF."""
        between_contrast = self.coding.between_contrast
        term = (
            self._within_contrast
            if between_contrast is None
            else crossed(between_contrast[self.coding.unit], self._within_contrast)
        )
        return self.root_weight * without(self._basis, term)


def rounding_of(features: Floats) -> Floats:
    """(features,) what may be left of a constant feature once its mean is gone. Scaling would blow that up."""
    return max(_ROUNDING, 30 * np.finfo(features.dtype).eps) * np.abs(features).max(axis=0)
