"""Clusters: neighbouring cells beyond a threshold on one side, weighed by the sum of their scores."""

from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Bools, Floats, Ints

# Any threshold gives a valid test. This one is about p = .05 for one cell, two-sided.
THRESHOLD_Z = 2.0


@dataclass(frozen=True, eq=False)
class Cluster:
    cells: Bools  # (rows, columns)
    mass: float  # negative where the scores are


def largest_masses(scores: Floats) -> Floats:
    """For each of (maps, rows, columns), its heaviest cluster's absolute mass, or 0."""
    cell, cluster, masses = _labelled(scores)
    owner = np.zeros(len(masses), int)
    owner[cluster] = cell // scores[0].size
    largest = np.zeros(len(scores))
    np.maximum.at(largest, owner, np.abs(masses))
    return largest


def clusters_of(scores: Floats) -> list[Cluster]:
    """Of one (rows, columns) map, heaviest first."""
    cell, cluster, masses = _labelled(scores[None])
    labels = np.full(scores.shape, -1)
    labels.flat[cell] = cluster
    return [Cluster(labels == each, float(masses[each])) for each in np.argsort(-np.abs(masses))]


def _labelled(scores: Floats) -> tuple[Ints, Ints, Floats]:
    """Flat indices of the cells beyond the threshold, the cluster of each, and the clusters' masses.

    Only those few cells are visited: they are joined into runs along each row, and the runs across rows.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    _, rows, columns = scores.shape
    flat = scores.ravel()
    cell = np.flatnonzero((flat > THRESHOLD_Z) | (flat < -THRESHOLD_Z))
    if not len(cell):
        return cell, cell, np.zeros(0)
    values = flat[cell]
    line = cell // columns
    starts_run = np.r_[True, (np.diff(cell + line) > 1) | np.diff(values > 0)]
    run = np.cumsum(starts_run) - 1
    touches = flat.take(cell + columns, mode="clip") * np.sign(values) > THRESHOLD_Z
    # Where two runs overlap, one link is enough.
    touches[1:] &= ~touches[:-1] | starts_run[1:]
    above = np.flatnonzero(touches)
    above = above[line[above] % rows < rows - 1]  # A map's last row does not touch the next map.
    below = np.searchsorted(cell, cell[above] + columns)
    runs = run[-1] + 1
    first_link = np.r_[0, np.bincount(run[above], minlength=runs).cumsum()]
    links = csr_array((np.ones(len(above)), run[below], first_link), shape=(runs, runs))
    cluster = connected_components(links, directed=False)[1][run]
    return cell, cluster, np.bincount(cluster, values).astype(float)
