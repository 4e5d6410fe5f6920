"""The restricted likelihood and its derivatives (Harville 1977, JASA 72, 320).

With P = V⁻¹ - V⁻¹ X (X' V⁻¹ X)⁻¹ X' V⁻¹, and V_j the part of V that comes from source j,

    deviance   = log |V| + log |X' V⁻¹ X| + y' P y
    gradient_j = tr(P V_j) - y' P V_j P y
    expected_jk = tr(P V_j P V_k)
    observed_jk = 2 y' P V_j P V_k P y - expected_jk

for relative changes in the sources' variances. P is never formed: all of these follow from the inverse S of
the mixed-model equations, since Λ Z' P Z Λ = I - S on the random columns.
"""

from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Floats
from analysis.inference.mixed.equations import Equations, Inverse, times_triangle


@dataclass(frozen=True, eq=False)
class Traces:
    """What does not depend on the outcome. single: (sources,), tr(P V_j). double: tr(P V_j P V_k)."""

    single: Floats
    double: Floats


@dataclass(frozen=True, eq=False)
class Derivatives:
    """Of the deviance, with respect to θ."""

    gradient: Floats
    expected: Floats
    observed: Floats


class OutcomeProducts:
    """The cross-products of y. with_columns: (columns, classes), M_c' y_c. squares: (classes,), y_c' y_c."""

    def __init__(self, equations: Equations, values: Floats) -> None:
        self.rotated = equations.residuals.rotate(values[:, None])[:, 0]
        by_class = np.zeros((len(values), len(equations.rows_in_class)))
        by_class[np.arange(len(values)), equations.residuals.class_of] = self.rotated
        self.with_columns = equations.matrix.T @ by_class
        self.squares = self.rotated @ by_class


class Solution:
    """The equations solved for one outcome at one θ. coefficients: (columns,), b."""

    def __init__(self, inverse: Inverse, outcome: OutcomeProducts) -> None:
        self.inverse = inverse
        self._right_sides = inverse.scale[:, None] * outcome.with_columns / inverse.class_variances
        self._squares = outcome.squares / inverse.class_variances
        right_side = self._right_sides.sum(axis=1)
        self.coefficients = inverse.times(right_side[:, None])[:, 0]
        self.deviance = float(inverse.log_determinant + self._squares.sum() - self.coefficients @ right_side)

    def derivatives(self, traces: Traces) -> Derivatives:
        """Each source has residuals: a class y_c - M_c Λ b, and a random effect -b. If q_j is the sum of their
        weighted squares, and g_j their pull on the equations, then

            y' P V_j P y = q_j        y' P V_j P V_k P y = δ_jk q_j - g_j' S g_k
        """
        inverse, b = self.inverse, self.coefficients
        equations = inverse.equations
        sources, effects = equations.random_sources, b[: equations.random]
        pulls = np.zeros((len(b), len(traces.single)))
        pulls[np.arange(equations.random), equations.source_of] = -effects
        for row_class, right_side in enumerate(self._right_sides.T):
            pulls[:, sources + row_class] = right_side - inverse.class_times(row_class, b[:, None])[:, 0]
        class_squares = self._squares - b @ (self._right_sides + pulls[:, sources:])
        squares = np.concatenate([np.bincount(equations.source_of, effects**2), class_squares])
        quadratic = np.diag(squares) - pulls.T @ inverse.times(pulls)

        per_theta = equations.variance_map / inverse.source_variances[:, None]
        return Derivatives(
            gradient=(traces.single - squares) @ per_theta,
            expected=per_theta.T @ traces.double @ per_theta,
            observed=per_theta.T @ (2 * quadratic - traces.double) @ per_theta,
        )


def traces_of(inverse: Inverse) -> Traces:
    equations = inverse.equations
    count, random = len(equations.variance_map), equations.random_sources
    single, double = np.zeros(count), np.zeros((count, count))
    single[:random], double[:random, :random] = _of_random_effects(inverse)
    if count - random > 1:
        classes = slice(random, count - 1)
        single[classes], double[classes, :random], double[classes, classes] = _of_classes(inverse)
        double[:random, classes] = double[classes, :random].T
    # The last class needs no work. The V_j sum to V, while P V P = P and tr(P V) = rows - fixed columns.
    single[-1] = equations.rows_in_class.sum() - equations.fixed - single.sum()
    double[-1, :-1] = double[:-1, -1] = single[:-1] - double[:-1, :-1].sum(axis=1)
    double[-1, -1] = single[-1] - double[-1, :-1].sum()
    return Traces(single, double)


def _of_random_effects(inverse: Inverse) -> tuple[Floats, Floats]:
    """With Q = I - S: the sum of Q's diagonal over a source's columns, and of Q² over two sources' columns."""
    equations = inverse.equations
    m, q, blocked, random = equations.m, equations.q, equations.blocked, equations.random
    member = np.eye(equations.random_sources)[equations.source_of]
    in_blocks, in_rest = member[:blocked], member[blocked:]
    j_blocks, j_rest = inverse.J[:blocked], inverse.J[blocked:random]

    own = np.eye(q) - inverse.K
    shared = j_blocks.reshape(m, q, -1) @ j_blocks.reshape(m, q, -1).mT
    rest = np.eye(random - blocked) - j_rest @ j_rest.T
    single = np.diagonal(own - shared, axis1=1, axis2=2).ravel() @ in_blocks + np.diag(rest) @ in_rest

    with_rest = times_triangle(j_blocks, inverse.J[blocked:], transposed=True)[:, : len(j_rest)]
    across = in_blocks.T @ with_rest**2 @ in_rest
    double = across + across.T + in_rest.T @ rest**2 @ in_rest
    # Among the blocked columns Q = own - J J', which is too large to form. Expand its square instead.
    double += in_blocks.T @ ((own * (own - 2 * shared)) @ in_blocks.reshape(m, q, -1)).reshape(blocked, -1)
    sources = len(equations.units[0].variances)
    grams = np.empty((sources, inverse.J.shape[1] ** 2))
    for source in range(sources):
        rows = j_blocks[equations.source_of[:blocked] == source]
        grams[source] = (rows.T @ rows).ravel()
    double[:sources, :sources] += grams @ grams.T
    return single, double


def _of_classes(inverse: Inverse) -> tuple[Floats, Floats, Floats]:
    """For all classes but the last, of n_c rows each, with S = K + J J' expanded:

    tr(P V_c)       = n_c - tr(S N_c)
    tr(P V_c P V_k) = the sum of the diagonal of S N_c S over the columns of random effect k
    tr(P V_c P V_e) = δ_ce (n_c - 2 tr(S N_c)) + tr(S N_c S N_e)
    """
    equations, K, J = inverse.equations, inverse.K, inverse.J
    m, q, blocked, random = equations.m, equations.q, equations.blocked, equations.random
    classes = len(equations.rows_in_class) - 1
    scale = inverse.scale[:blocked].reshape(m, q)
    blocks = equations.blocks[:classes] * scale[:, :, None] * scale[:, None, :]
    kn = K @ blocks / inverse.class_variances[:classes, None, None, None]
    nj = np.empty((classes, m, q, J.shape[1]))
    jnj = np.empty((classes, J.shape[1], J.shape[1]))
    for row_class in range(classes):
        product = inverse.class_times(row_class, J)
        nj[row_class], jnj[row_class] = product[:blocked].reshape(m, q, -1), J.T @ product
    knj = K @ nj

    with_random = np.empty((classes, equations.random_sources))
    for row_class in range(classes):
        diagonal = np.vecdot(J[:random] @ jnj[row_class], J[:random])
        diagonal[:blocked] += np.vecdot(kn[row_class], K).ravel()
        diagonal[:blocked] += 2 * np.vecdot(knj[row_class].reshape(blocked, -1), J[:blocked])
        with_random[row_class] = np.bincount(equations.source_of, diagonal)

    def inner(left: Floats, right: Floats) -> Floats:
        return left.reshape(classes, -1) @ right.reshape(classes, -1).T

    rows = equations.rows_in_class[:classes]
    used = np.einsum("cmii->c", kn) + np.einsum("cii->c", jnj)
    among = np.diag(rows - 2 * used) + inner(kn, kn.mT) + 2 * inner(nj, knj) + inner(jnj, jnj)
    return rows - used, with_random, among
