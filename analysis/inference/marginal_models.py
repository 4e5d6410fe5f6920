"""Correcting the p-values of several models of the same trials (Pipper, Ritz and Bisgaard 2012, JRSS C 61, 315).

Their estimates are jointly normal, and correlate as the participants' and pictures' parts in them do. A p-value is
corrected by how often the least of all would be as small.
"""

from collections.abc import Sequence

import numpy as np

from analysis._base.arrays import Floats, orthonormal
from analysis._base.words import ALPHA
from analysis.inference.shuffles import Shuffles

# Enough to know a p of .05 to a tenth of itself.
_FEWEST_DRAWS = 1_999


class JointModels:
    """`influences` has for each test (units, degrees of freedom): each unit's part in its estimate.

    It is None for a test that can never pass, and all 0 for one whose correlations are unknown.
    """

    def __init__(self, influences: Sequence[Floats | None], shuffles: Shuffles) -> None:
        varying = [each for each in influences if each is not None]
        self._tests = max(1, len(varying))
        self._least_p = _least_p(varying, shuffles) if self._tests > 1 else np.zeros(0)

    def adjusted(self, p: float) -> float:
        """Never below p itself, or above Bonferroni's."""
        simulated = (np.searchsorted(self._least_p, p, "right") + 1) / (len(self._least_p) + 1)
        return float(np.clip(simulated, p, min(1, p * self._tests)))

    @property
    def alpha(self) -> float:
        """The p below which a test passes. Intervals of this level hold all together in 95% of studies."""
        if self._tests == 1:
            return ALPHA
        last_passing = int(ALPHA * (len(self._least_p) + 1)) - 1
        return float(np.clip(self._least_p[last_passing], ALPHA / self._tests, ALPHA))


def _least_p(influences: Sequence[Floats], shuffles: Shuffles) -> Floats:
    """(draws,) rising, from studies without any effect."""
    from scipy.special import chdtrc

    bases = [orthonormal(each) for each in influences]
    degrees = np.array([each.shape[1] for each in bases])
    columns = np.hstack(bases)
    if len(columns) > columns.shape[1] > 0:  # Fewer rows with the same products need fewer random numbers.
        columns = np.asarray(np.linalg.qr(columns, "r"))
    draws = max(shuffles.count, _FEWEST_DRAWS)
    rng = shuffles.generator("models")
    normals = rng.standard_normal((draws, len(columns)), np.float32)
    least_p = rng.random((draws, np.count_nonzero(degrees == 0))).min(axis=1, initial=1)  # as if independent
    for df in np.unique(degrees[degrees > 0]):
        z = normals @ columns[:, np.repeat(degrees == df, degrees)].astype(np.float32)
        chi_squared = np.square(z).reshape(draws, -1, df).sum(axis=2)
        least_p = np.minimum(least_p, chdtrc(df, chi_squared.max(axis=1)))
    return np.sort(least_p)
