"""A fitted model: estimates, tests and variances."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats
from analysis.inference.mixed.departures import Departures
from analysis.inference.mixed.likelihood import OutcomeProducts
from analysis.inference.mixed.predictors import ModelTerm, Weights
from analysis.inference.mixed.random import PARTICIPANT, REPEATS, RESIDUAL, RandomFactor, Variance
from analysis.inference.mixed.reml import Optimum

if TYPE_CHECKING:
    from analysis.inference.mixed.model import MixedModel


@dataclass(frozen=True, eq=False)
class Estimates:
    """Each is (K,)."""

    value: Floats
    standard_error: Floats
    df: Floats


@dataclass(frozen=True)
class FTest:
    F: float
    df1: int
    df2: float
    p: float


class Fit:
    """One outcome in a `MixedModel`.

    The search runs on what least squares leaves of the outcome, scaled to variance 1. If it leaves nothing,
    the fit `is_exact`: the estimates stand, their standard errors are 0, and there is nothing to test.
    """

    def __init__(self, model: "MixedModel", outcome: Floats, start: "Fit | None" = None) -> None:
        self.model = model
        mean = outcome.mean()
        self.coefficients = model.least_squares @ (outcome - mean)
        left = outcome - mean - model.fixed.columns @ self.coefficients
        self.coefficients[0] += mean
        self._sd = float(np.sqrt(np.mean(left**2)))
        self.is_exact = bool(model.residual_df == 0 or self._sd <= 1e-11 * np.abs(outcome).max())
        self._optimum: Optimum | None = None
        self._departures: dict[str, Departures] = {}
        self._theta: Floats = np.zeros(len(model.equations.variances))
        self.covariance = np.zeros((len(self.coefficients), len(self.coefficients)))
        if self.is_exact:
            return
        self._left = left
        similar = start._optimum if start is not None and start.model is model else None
        self._optimum = model.reml.optimum(
            OutcomeProducts(model.equations, left / self._sd), None if similar is None else similar.theta
        )
        solution, fixed = self._optimum.solution, slice(model.equations.random, None)
        self.coefficients += self._sd * solution.coefficients[fixed]
        self.covariance = self._sd**2 * solution.inverse.J[fixed] @ solution.inverse.J[fixed].T
        self._theta = self._sd**2 * self._optimum.theta

    def estimate(self, weights: Weights) -> Estimates:
        """The K combinations of marginal means that the weights describe, or a covariate's own effect."""
        return self._estimates(self.model.fixed.combination(weights), on_these_pictures=False)

    def test(self, weights: Weights, on_these_pictures: bool = False) -> FTest:
        """Whether all K are zero. The rows are made uncorrelated, and their t² averaged.

        The degrees of freedom match the mean of that average (Fai and Cornelius 1996, J Stat Comput Simul 54,
        363). They depend a little on the rows' basis, so that is made orthonormal. lmerTest keeps the basis
        that it is given, and so does `pool_variances`.

        on_these_pictures: of the mean over exactly these pictures, not over all like them.
        """
        from scipy.special import fdtrc

        rows = self.model.fixed.combination(weights)
        _, lengths, directions = np.linalg.svd(rows, full_matrices=False)
        basis = directions[lengths > 1e-10 * lengths.max()]
        if self.is_exact or not len(basis):
            return FTest(np.nan, len(basis), np.nan, np.nan)
        if self.model.pool_variances and len(basis) == len(rows):
            basis = rows
        _, axes = np.linalg.eigh(basis @ self._covariance(on_these_pictures) @ basis.T)
        parts = self._estimates(axes.T @ basis, on_these_pictures)
        ratio = float(np.mean((parts.value / parts.standard_error) ** 2))
        if np.ptp(parts.df) < 1e-6:
            df = float(parts.df[0])
        else:
            df = 2.0 if parts.df.min() <= 2 else 2 + 1 / float(np.mean(1 / (parts.df - 2)))
        if on_these_pictures and self.model.people_are_random:
            # It is a test over people, even if their slopes' variance came out as zero.
            df = min(df, float(len(basis) * self.model.people_df))
        return FTest(ratio, len(basis), df, float(fdtrc(len(basis), df, ratio)))

    def variance_on_these_pictures(self, weights: Weights) -> Floats:
        """The estimates' variance about the mean of exactly these pictures. Returns (K,)."""
        rows = self.model.fixed.combination(weights)
        return np.vecdot(rows @ self._covariance(on_these_pictures=True), rows)

    def participant_residuals(self, weights: Weights) -> tuple[Floats, Floats]:
        """Each participant's standardised departure, and the variance of their own estimate. See `Departures`.

        Only predictors that vary within participants count. Each is (participants, K of those predictors).
        Where a participant's rows cannot give the estimate, they are 0 and infinite.
        """
        return self._departures_of(self.model.people, weights)[:2]

    def participant_freedom(self, weights: Weights) -> Floats:
        """(participants, K) one less each one's leverage. Together they are the departures' degrees of freedom."""
        return self._departures_of(self.model.people, weights)[2]

    def picture_residuals(self, weights: Weights) -> tuple[Floats, Floats]:
        """The same for pictures. It has no rows where they are not random."""
        return self._departures_of(self.model.pictures, weights)[:2]

    @cached_property
    def residuals(self) -> Floats:
        """The outcome less the fixed effects and the participant's and the picture's own. (rows,)."""
        equations = self.model.equations
        if self._optimum is None:
            return np.zeros(equations.matrix.shape[0])
        solution = self._optimum.solution
        fitted = equations.matrix @ (solution.inverse.scale * solution.coefficients)
        return self._left - self._sd * equations.residuals.rotate(fitted[:, None])[:, 0]

    @cached_property
    def components(self) -> dict[Variance, float]:
        """Each variance that was estimated. That of participant × picture is a covariance, and may be negative."""
        model = self.model
        found = dict(zip(model.equations.variances, self._theta.tolist(), strict=True))
        for group in model.groups.names:
            residual, repeats = Variance(RESIDUAL, group=group), Variance(REPEATS, group=group)
            if repeats in found:
                found[repeats] = (found[repeats] - found[residual]) / model.equations.residuals.most_repeats
                continue
            for units in model.equations.units:
                own = [v for v in units.variances if v.group == group and v.term in units.crossing.terms]
                if units.has_one_row_a_cell and own and not model.pool_variances:
                    # What all of a unit's terms have in common is what a residual would be.
                    common = min(found[variance] for variance in own)
                    found.update({variance: found[variance] - common for variance in own})
                    found[residual] += common * len(units.crossing.terms)
        return {variance: found[variance] for variance in model.variances}

    @property
    def variances(self) -> pd.DataFrame:
        """A row a variance. A slope's is that of one contrast of mean square 1, or of a standardised number."""
        sources = {REPEATS: "trial"} if self.model.has_rows_of_trials else {}
        rows = [
            (sources.get(variance.source, variance.source), self._name_of(variance), variance.group, value)
            for variance, value in self.components.items()
        ]
        table = pd.DataFrame(rows, columns=["source", "term", "group", "variance"])
        return table.assign(sd=np.sqrt(table["variance"].where(table["variance"] >= 0)))

    @cached_property
    def total_sd(self) -> float:
        """The root of the summed variances: the SD of one trial in one cell (Westfall et al., 2014)."""
        model, total = self.model, 0.0
        for variance, value in self.components.items():
            is_shared = variance.term and variance.contrast is None
            columns = self._terms_beside(variance).count(variance.term) if is_shared else 1
            total += value * columns / (len(model.groups.names) if variance.group else 1)
        return float(np.sqrt(total))

    def _terms_beside(self, variance: Variance) -> list[ModelTerm]:
        """The term of each column of the variance's kind of unit."""
        return (self.model.people if variance.source == PARTICIPANT else self.model.pictures).terms

    def _name_of(self, variance: Variance) -> str:
        if not variance.term:
            return "" if variance.source == RESIDUAL else "intercept"
        name, terms = ":".join(variance.term), self._terms_beside(variance)
        if variance.contrast is None or terms.count(variance.term) == 1:
            return name
        return f"{name}, contrast {terms[: variance.contrast + 1].count(variance.term)}"

    def _covariance(self, on_these_pictures: bool) -> Floats:
        """C or, on these pictures, C less what drawing them adds: θ / N for a term that varies in them."""
        if not on_these_pictures:
            return self.covariance
        covariance = self.covariance * (1 + 1e-9)  # So that rounding leaves it positive.
        for variance, columns, spread in self.model.picture_draws:
            covariance[np.ix_(columns, columns)] -= self._theta[variance] * spread
        return covariance

    def _estimates(self, rows: Floats, on_these_pictures: bool) -> Estimates:
        """With v = l' C l and g its gradient in θ, df = 2 v² / (g' cov(θ) g) (Satterthwaite, 1946)."""
        value = rows @ self.coefficients
        variance = np.vecdot(rows @ self._covariance(on_these_pictures), rows)
        if self._optimum is None:
            return Estimates(value, variance, np.full(len(rows), np.nan))
        inverse = self._optimum.solution.inverse
        equations = inverse.equations
        # With h = S l, source j adds h' N_j h to v. For a random effect, N_j just picks its columns.
        h = inverse.J @ (inverse.J[equations.random :].T @ rows.T)
        parts = np.zeros((len(equations.variance_map), len(rows)))
        np.add.at(parts, equations.source_of, h[: equations.random] ** 2)
        for row_class in range(len(equations.rows_in_class) - 1):
            parts[equations.random_sources + row_class] = np.vecdot(h.T, inverse.class_times(row_class, h).T)
        parts[-1] = np.vecdot(rows, h[equations.random :].T) - parts.sum(axis=0)  # They add up to l' C l.
        gradient = parts.T @ (equations.variance_map / inverse.source_variances[:, None])
        for index, columns, spread in self.model.picture_draws if on_these_pictures else ():
            gradient[:, index] -= np.vecdot(rows[:, columns] @ spread, rows[:, columns])
        uncertainty = self._sd**4 * np.vecdot(gradient @ self._optimum.covariance, gradient)
        df = np.divide(2 * variance**2, uncertainty, out=np.full(len(rows), np.inf), where=uncertainty > 0)
        return Estimates(value, np.sqrt(variance), np.minimum(df, self.model.residual_df))

    def _departures_of(self, units: RandomFactor, weights: Weights) -> tuple[Floats, Floats, Floats]:
        is_modelled = units in self.model.equations.units
        if self._optimum is None or not is_modelled:
            shape = (units.count if is_modelled else 0, len(units.crossing.combination(weights)))
            return np.zeros(shape), np.zeros(shape), np.zeros(shape)
        if units.name not in self._departures:
            self._departures[units.name] = Departures(units, self._optimum.solution)
        standardised, variance, freedom = self._departures[units.name].of(weights)
        return standardised, self._sd**2 * variance, freedom
