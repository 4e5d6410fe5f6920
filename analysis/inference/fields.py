"""A map of effects under every shuffle, reduced to its peak and its heaviest cluster."""

from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Floats, Ints, share
from analysis._base.words import ALPHA
from analysis.inference.clusters import THRESHOLD_Z, clusters_of, largest_masses
from analysis.inference.effects import Effects, squared_lengths
from analysis.inference.pvalues import Null, tail, tails

# Of the largest variance, added to all: otherwise the faint tails of a few fixations would count as much
# as the places where people look.
_VARIANCE_FLOOR = 0.02


@dataclass(frozen=True, eq=False)
class Field:
    """Marks are the effect's sign, or 1 where it has none. They are corrected over this map alone."""

    z: Floats  # (rows, columns) under the real labels
    peaks: Null
    masses: Null

    def marked_cells(self) -> Ints:
        passes = tails(self.peaks.statistics, np.abs(self.z)) <= ALPHA
        return np.where(passes, np.sign(self.z), 0).astype(np.int8)

    def marked_clusters(self) -> Ints:
        marked = np.zeros(self.z.shape, np.int8)
        for cluster in clusters_of(self.z):
            if tail(self.masses.statistics, abs(cluster.mass)) <= ALPHA:
                marked[cluster.cells] = np.sign(cluster.mass)
        return marked


def cluster_scale(numerator_df: int) -> float:
    """Brings an effect of several numbers to the scale on which chance passes the threshold as often."""
    from scipy.special import chdtri

    return 1.0 if numerator_df == 1 else THRESHOLD_Z / np.sqrt(chdtri(numerator_df, ALPHA) / numerator_df)


def shuffled_field(effects: Effects, shape: tuple[int, int], with_clusters: bool = True) -> Field:
    """The features are the cells of a (rows, columns) map."""
    usual, scale = effects.usual_noise, cluster_scale(effects.numerator_df)
    outline = share(usual, usual.sum()).astype(usual.dtype)
    peaks, masses = [], []
    for rows in effects.blocks():
        z = _steadied_z(*effects.with_noise(rows), outline, scale).reshape(-1, *shape)
        if not rows.start:
            real = z[0].copy()
        peaks.append(np.maximum(z.max(axis=(1, 2)), -z.min(axis=(1, 2))))
        masses.append(largest_masses(z) if with_clusters else np.zeros(len(z)))
    return Field(real, *(Null(_tied(np.concatenate(each)), effects.joint_rows) for each in (peaks, masses)))


def _steadied_z(estimates: Floats, noise: Floats, outline: Floats, scale: float) -> Floats:
    """(arrangements, cells) z = scale · E / √noise, with a floor under the noise. `outline` is each cell's usual share.

    A sparse map's own deviations are often too small, so no cell gets less than its usual share. All of this grows
    with the arrangement's whole noise, or else the noisiest arrangements would have the largest z.
    The arrays are large, so each step works in place, and `estimates` is overwritten.
    """
    whole = (noise @ np.ones_like(outline))[:, None]
    error = noise * share(1, whole).astype(noise.dtype)
    np.maximum(error, outline, out=error)
    error += _VARIANCE_FLOOR * outline.max() or 1
    np.sqrt(error, out=error)
    z = estimates[:, 0] if estimates.shape[1] == 1 else np.sqrt(squared_lengths(estimates))
    z *= np.divide(share(scale, np.sqrt(whole)).astype(z.dtype), error, out=error)
    return z


def _tied(statistics: Floats) -> Floats:
    """In single precision, an arrangement that mirrors the real one may miss its value by rounding."""
    statistics = statistics.astype(float)
    return np.where(np.isclose(statistics, statistics[0], rtol=1e-5, atol=0), statistics[0], statistics)
