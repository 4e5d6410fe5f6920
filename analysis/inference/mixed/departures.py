"""How far each participant, or each picture, departs from the model's answer to a question."""

import numpy as np

from analysis._base.arrays import Floats
from analysis.inference.mixed.likelihood import Solution
from analysis.inference.mixed.predictors import Weights
from analysis.inference.mixed.random import RandomFactor


class Departures:
    """With Z_i a unit's q columns, G_i their variances, and c the question in terms of those columns:

        A_i = Z_i' R⁻¹ Z_i                 what the unit's own rows tell
        h_i = (A_i⁻¹ + G_i) c              D_i⁻¹ c, where D_i = Z_i' (Z_i G_i Z_i' + R)⁻¹ Z_i
        r_i = h_i' Z_i' P y                its own estimate less the model's, not shrunk
        var(r_i) = h_i' Z_i' P Z_i h_i

    `variance` is c' h_i: that of the unit's own estimate about the population's value.
    """

    def __init__(self, units: RandomFactor, solution: Solution) -> None:
        inverse = solution.inverse
        equations = inverse.equations
        self._units = units
        shape, columns = units.variance_of.shape, equations.columns_of(units)
        scale = inverse.scale[columns].reshape(shape)
        self._variances = scale**2
        self._scores = solution.coefficients[columns].reshape(shape) / scale  # b = Λ Z' P y

        factor = inverse.J[columns].reshape(*shape, -1)
        if units is equations.units[0]:
            blocks, left = equations.blocks, np.eye(shape[1]) - inverse.K
        else:
            own = np.arange(scale.size).reshape(shape)
            blocks, left = equations.rest[:, own[:, :, None], own[:, None, :]], np.eye(shape[1])
        self._score_covariance = (left - factor @ factor.mT) / scale[:, :, None] / scale[:, None, :]

        information = np.tensordot(1 / inverse.class_variances, blocks, axes=1)
        values, vectors = np.linalg.eigh(information)
        is_seen = values > 1e-11 * values[:, -1:]
        inverse_values = np.divide(1, values, out=np.zeros_like(values), where=is_seen)
        self._noise = (vectors * inverse_values[:, None, :]) @ vectors.mT
        self._unseen = vectors * ~is_seen[:, None, :]

    def of(self, weights: Weights) -> tuple[Floats, Floats, Floats]:
        """r_i over its SD, the variance, and the share of that which r_i keeps. Each is (units, K)."""
        crossed = self._units.crossing.combination(weights)
        question = np.eye(len(self._units.terms), crossed.shape[1]) @ crossed.T
        is_estimable = ((self._unseen.mT @ question) ** 2).sum(axis=1) <= 1e-10 * (question**2).sum(axis=0)
        h = self._noise @ question + self._variances[:, :, None] * question
        departure = (h * self._scores[:, :, None]).sum(axis=1)
        spread = (h * (self._score_covariance @ h)).sum(axis=1)
        variance = (h * question).sum(axis=1)
        # A unit that alone decides a fixed effect cannot depart from it.
        can_depart = is_estimable & (spread > 1e-5 * variance)
        standardised = np.where(can_depart, departure / np.sqrt(np.where(can_depart, spread, 1)), 0)
        standardised[np.abs(standardised) < 1e-7] = 0  # Rounding must not look like a sign.
        freedom = np.where(can_depart, spread / np.where(can_depart, variance, 1), 0).clip(max=1)
        return standardised, np.where(is_estimable, variance, np.inf), freedom
