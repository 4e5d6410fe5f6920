"""The variances that maximise the restricted likelihood, for an outcome of variance 1.

Each step minimises a quadratic model of the deviance within the bounds: first with the expected Hessian
(Fisher scoring), which is safe far from the optimum, and then with the observed one (Newton), which is quick.
"""

from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Bools, Floats
from analysis._base.cores import one_blas_thread
from analysis.inference.mixed.equations import Equations, Inverse
from analysis.inference.mixed.likelihood import Derivatives, OutcomeProducts, Solution, traces_of

# The derivatives are found by dividing by a variance, so this stands for zero.
_ZERO = 1e-10
# The equations divide by the residual variance. They keep about eight digits down to this one.
_SMALLEST_RESIDUAL = 1e-6
_FISHER_STEPS, _MOST_STEPS, _MOST_HALVINGS = 2, 200, 20
_DEVIANCE_TOLERANCE = 1e-8
_FLAT = 1e-8  # An eigenvalue of the scaled Hessian below this is a direction that the data cannot tell.


@dataclass(frozen=True, eq=False)
class Optimum:
    """theta: (variances,), with true zeros. covariance: that of θ's estimate, zero for a θ at its bound."""

    solution: Solution
    theta: Floats
    covariance: Floats


class Reml:
    """The search for one design. Its first point does not depend on the outcome, and is worked out once."""

    def __init__(self, equations: Equations) -> None:
        self.equations = equations
        random = equations.random_sources
        is_random = np.arange(len(equations.variances)) < random
        absent = set().union(*(kind.absent for kind in equations.units))
        self.is_estimated: Bools = np.array([variance not in absent for variance in equations.variances])
        self.lowest = np.where(is_random, _ZERO, _SMALLEST_RESIDUAL)
        self._begin(np.where(is_random, 0.05, 0.7))
        # Random effects that the fixed ones already hold, as with one participant, leave no trace.
        has_trace = self._first_traces.single @ equations.variance_map > 1e-7
        if (self.is_estimated & ~has_trace).any():
            self.is_estimated &= has_trace
            self._begin(np.where(is_random, self._first.theta, 0.7))

    @one_blas_thread()
    def _begin(self, theta: Floats) -> None:
        is_random = np.arange(len(theta)) < self.equations.random_sources
        self._first = Inverse(self.equations, np.where(is_random & ~self.is_estimated, _ZERO, theta))
        self._first_traces = traces_of(self._first)

    @one_blas_thread()
    def optimum(self, outcome: OutcomeProducts, start: Floats | None = None) -> Optimum:
        solution, traces = Solution(self._first, outcome), self._first_traces
        fisher_steps = _FISHER_STEPS
        if start is not None:
            other = self._solve(np.where(self.is_estimated, start, self._first.theta), outcome)
            if other is not None and other.deviance < solution.deviance:
                solution, traces, fisher_steps = other, traces_of(other.inverse), 0
        derivatives = solution.derivatives(traces)
        for steps in range(_MOST_STEPS):
            step = self._step(solution.inverse.theta, derivatives, use_observed=steps >= fisher_steps)
            slope = float(derivatives.gradient @ step)
            better = self._along(solution, step, slope, outcome) if -slope > _DEVIANCE_TOLERANCE else None
            if better is None:
                break
            solution, derivatives = better, better.derivatives(traces_of(better.inverse))
        theta = solution.inverse.theta
        is_inside = self.is_estimated & (theta > 2 * self.lowest)
        return Optimum(solution, np.where(theta > 2 * _ZERO, theta, 0), _covariance(derivatives, is_inside))

    def _solve(self, theta: Floats, outcome: OutcomeProducts) -> Solution | None:
        try:
            return Solution(Inverse(self.equations, np.maximum(theta, self.lowest)), outcome)
        except np.linalg.LinAlgError:  # A step so wild that rounding broke the equations.
            return None

    def _along(
        self, solution: Solution, step: Floats, slope: float, outcome: OutcomeProducts
    ) -> Solution | None:
        """The longest of the step, its half, its quarter and so on that lowers the deviance (Armijo's rule)."""
        for halvings in range(_MOST_HALVINGS):
            length = 0.5**halvings
            tried = self._solve(solution.inverse.theta + length * step, outcome)
            if tried is not None and tried.deviance <= solution.deviance + 1e-4 * length * slope:
                return tried
        return None

    def _step(self, theta: Floats, derivatives: Derivatives, use_observed: bool) -> Floats:
        """Minimise g' s + s' H s / 2 with θ + s at or above its bounds, as non-negative least squares."""
        from scipy.optimize import nnls

        is_held = (theta <= 2 * self.lowest) & (derivatives.gradient > 0)
        free = self.is_estimated & ~is_held & (np.diag(derivatives.expected) > 0)
        step = np.zeros(len(theta))
        if free.any():
            scale, values, vectors = _curvature(derivatives, free, use_observed)
            roots = np.sqrt(np.maximum(values, _FLAT))
            root = roots[:, None] * vectors.T
            room = (theta - self.lowest)[free] * scale
            target = root @ room - vectors.T @ (derivatives.gradient[free] / scale) / roots
            step[free] = (nnls(root, target, maxiter=100 * len(room))[0] - room) / scale
        return step


def _curvature(derivatives: Derivatives, free: Bools, use_observed: bool) -> tuple[Floats, Floats, Floats]:
    """The scale, eigenvalues and eigenvectors of the observed Hessian if it is convex, else the expected."""
    scale = np.sqrt(np.diag(derivatives.expected)[free])
    scales = np.outer(scale, scale)
    if use_observed:
        values, vectors = np.linalg.eigh(derivatives.observed[free][:, free] / scales)
        if values[0] > -_FLAT:
            return scale, values, vectors
    values, vectors = np.linalg.eigh(derivatives.expected[free][:, free] / scales)
    return scale, values, vectors


def _covariance(derivatives: Derivatives, is_inside: Bools) -> Floats:
    """Twice the inverse Hessian. As in lmerTest, a variance at its bound counts as known."""
    free = is_inside & (np.diag(derivatives.expected) > 0)
    covariance = np.zeros_like(derivatives.expected)
    if free.any():
        scale, values, vectors = _curvature(derivatives, free, use_observed=True)
        is_curved = values > _FLAT
        root = vectors[:, is_curved] / np.sqrt(values[is_curved]) / scale[:, None]
        covariance[np.ix_(free, free)] = 2 * root @ root.T
    return covariance
