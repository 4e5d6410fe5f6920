"""Henderson's mixed-model equations, in the scaled form of Bates et al. (2015, J Stat Softw 67, 1).

With M = [Z X], and Λ holding each random column's SD and 1 for each fixed one,

    (Σ_c Λ M_c' M_c Λ / d_c + E) b = Σ_c Λ M_c' y_c / d_c,

where c runs over the classes of rows with residual variance d_c, and E is 1 on the random columns' diagonal.
The kind of unit with more columns is "blocked": its part of the matrix is block diagonal, a small block a unit,
and is eliminated first. The other kind and X are the "rest". The rows are read once, for the cross-products.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from analysis._base.arrays import Floats, Ints
from analysis._base.errors import GazediffError
from analysis.inference.mixed.random import RandomFactor, ResidualCovariance, Variance

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MOST_NUMBERS = 2e8  # A fit holds about three arrays of this size, or 5 GB.


class Equations:
    """The cross-products M_c' M_c, for m blocked units with q columns each, and w other columns.

    blocks: (classes, m, q, q). links: (classes, m q, w). rest: (classes, w, w).
    A "source" is what adds to V: one variance of random effects, or after those one class of rows.
    source_of: (random columns,). variance_map: (sources, variances), each source's variance in terms of θ.
    """

    def __init__(self, units: Sequence[RandomFactor], residuals: ResidualCovariance, fixed: Floats) -> None:
        from scipy import linalg, sparse

        self.units = sorted(units, key=lambda kind: -kind.variance_of.size)
        self.residuals = residuals
        self.variances: list[Variance] = []
        sources = []
        for kind in self.units:
            sources.append(len(self.variances) + kind.variance_of.ravel())
            self.variances += kind.variances
        self.source_of: Ints = np.concatenate(sources)
        self.random_sources = len(self.variances)
        self.variances += residuals.variances
        self.variance_map = linalg.block_diag(np.eye(self.random_sources), residuals.variance_map)

        self.m, self.q = self.units[0].variance_of.shape
        self.blocked, self.random, self.fixed = self.m * self.q, len(self.source_of), fixed.shape[1]
        self._require_memory()
        self.entries = [residuals.rotate(kind.columns) for kind in self.units]
        self.matrix = self._matrix(residuals.rotate(fixed))
        self.rows_in_class = np.bincount(residuals.class_of)

        blocks, links, rest = [], [], []
        for row_class in range(len(self.rows_in_class)):
            rows = np.flatnonzero(residuals.class_of == row_class)
            own = self.matrix[rows]
            transposed = sparse.csr_array(own.T)
            with_rest = (transposed @ own[:, self.blocked :]).toarray()
            blocks.append(
                (transposed @ self.entries[0][rows])[: self.blocked].reshape(self.m, self.q, self.q)
            )
            links.append(with_rest[: self.blocked])
            rest.append(with_rest[self.blocked :])
        self.blocks, self.links, self.rest = np.array(blocks), np.array(links), np.array(rest)

    def _require_memory(self) -> None:
        rest = self.random - self.blocked + self.fixed
        numbers = (self.blocked + rest) * rest * (2 + len(self.residuals.variance_map))
        if numbers > _MOST_NUMBERS:
            raise GazediffError(
                f"This model has {self.random:,} random effects, which would not fit in memory. "
                "Leave out a factor, or some of its levels."
            )

    def _matrix(self, fixed: Floats) -> "csr_array":
        """M, which has the same number of entries in each row."""
        from scipy import sparse

        places, start = [], 0
        for kind in self.units:
            width = kind.variance_of.shape[1]
            places.append(start + kind.of_row[:, None] * width + np.arange(width))
            start += kind.variance_of.size
        places.append(np.broadcast_to(start + np.arange(self.fixed), fixed.shape))
        entries = np.hstack([*self.entries, fixed])
        row_starts = np.arange(len(entries) + 1) * entries.shape[1]
        return sparse.csr_array(
            (entries.ravel(), np.hstack(places).ravel(), row_starts), (len(entries), start + self.fixed)
        )

    def columns_of(self, kind: RandomFactor) -> slice:
        return slice(0, self.blocked) if kind is self.units[0] else slice(self.blocked, self.random)

    def times(self, row_class: int, vectors: Floats) -> Floats:
        """M_c' M_c times (columns, k)."""
        head, tail = vectors[: self.blocked], vectors[self.blocked :]
        links = self.links[row_class]
        within_blocks = (self.blocks[row_class] @ head.reshape(self.m, self.q, -1)).reshape(head.shape)
        return np.vstack([within_blocks + links @ tail, links.T @ head + self.rest[row_class] @ tail])


class Inverse:
    """S, the inverse of the equations' matrix at variances θ, as S = K + J J'.

    K is (m, q, q): the inverses of the blocks, and zero outside them. J is (columns, w), and its last w rows
    are an upper triangle.
    """

    def __init__(self, equations: Equations, theta: Floats) -> None:
        from scipy.linalg.lapack import dtrtri

        self.equations, self.theta = equations, theta
        m, q, blocked = equations.m, equations.q, equations.blocked
        self.source_variances = equations.variance_map @ theta
        self.class_variances = self.source_variances[equations.random_sources :]
        self.scale = np.concatenate([np.sqrt(theta[equations.source_of]), np.ones(equations.fixed)])
        block_scale, rest_scale = self.scale[:blocked].reshape(m, q), self.scale[blocked:]

        precision = 1 / self.class_variances
        blocks = (
            _weighted_sum(precision, equations.blocks) * block_scale[:, :, None] * block_scale[:, None, :]
        )
        links = _weighted_sum(precision, equations.links) * self.scale[:blocked, None] * rest_scale
        rest = _weighted_sum(precision, equations.rest) * rest_scale[:, None] * rest_scale
        random_rest = np.arange(equations.random - blocked)
        rest[random_rest, random_rest] += 1

        block_roots = np.linalg.cholesky(blocks + np.eye(q))
        inverse_roots = np.linalg.inv(block_roots)
        reduced_links = (inverse_roots @ links.reshape(m, q, -1)).reshape(links.shape)
        rest_root = np.linalg.cholesky(rest - reduced_links.T @ reduced_links)
        rest_part = dtrtri(rest_root, lower=True)[0].T
        block_part = inverse_roots.mT @ times_triangle(reduced_links, -rest_part).reshape(m, q, -1)

        self.K = inverse_roots.mT @ inverse_roots
        self.J = np.vstack([block_part.reshape(links.shape), rest_part])
        # log |V| + log |X' V⁻¹ X|
        self.log_determinant = float(
            equations.rows_in_class @ np.log(self.class_variances)
            + 2 * np.log(np.diagonal(block_roots, axis1=1, axis2=2)).sum()
            + 2 * np.log(np.diag(rest_root)).sum()
        )

    def times(self, vectors: Floats) -> Floats:
        """S times (columns, k)."""
        blocked = self.equations.blocked
        result = self.J @ (self.J.T @ vectors)
        result[:blocked] += (self.K @ vectors[:blocked].reshape(*self.K.shape[:2], -1)).reshape(blocked, -1)
        return result

    def class_times(self, row_class: int, vectors: Floats) -> Floats:
        """N_c times (columns, k), where N_c = Λ M_c' M_c Λ / d_c is the class's part of the matrix."""
        scale = self.scale[:, None]
        return scale / self.class_variances[row_class] * self.equations.times(row_class, scale * vectors)


def times_triangle(matrix: Floats, upper: Floats, transposed: bool = False) -> Floats:
    """matrix @ upper, or matrix @ upper.T, in half the time of a full product."""
    from scipy.linalg.blas import dtrmm

    # BLAS goes by columns, so it is given the transposes.
    return dtrmm(1.0, upper.T, matrix.T, lower=True, trans_a=transposed).T


def _weighted_sum(weights: Floats, arrays: Floats) -> Floats:
    return (weights @ arrays.reshape(len(arrays), -1)).reshape(arrays.shape[1:])
