"""The cluster test over a time course's bins."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Floats
from analysis._base.words import ALPHA
from analysis.inference.clusters import clusters_of, largest_masses
from analysis.inference.pvalues import Null, tail
from analysis.inference.verdicts import Test
from analysis.inference.whom import Whom, for_participants, most_general
from analysis.methods.time_course.result import Period
from analysis.pipeline.run import Run


@dataclass(frozen=True, eq=False)
class ClusterTest:
    headline: Test  # covers all curves
    strongest: int  # the curve with the heaviest cluster
    periods: tuple[Period, ...]  # of that curve


def cluster_test(run: Run, curves: Sequence[Mapping[Whom, Floats]], edges_ms: Floats) -> ClusterTest:
    """Test clusters of neighbouring bins, over all curves. Each curve has (arrangements, bins) z."""
    # (curves, arrangements)
    masses = {whom: np.array([largest_masses(each[whom][:, None]) for each in curves]) for whom in curves[0]}
    headline = run.test({whom: Null(own.max(axis=0)) for whom, own in masses.items()})
    deciding = most_general if headline.can_generalise else for_participants
    strongest = int(deciding(masses)[:, 0].argmax())
    periods = []
    for cluster in clusters_of(deciding(curves[strongest])[:1]):
        p = tail(deciding(masses).max(axis=0), abs(cluster.mass))
        if p <= ALPHA:
            first, last = np.flatnonzero(cluster.cells)[[0, -1]]
            periods.append(
                Period(float(edges_ms[first]), float(edges_ms[last + 1]), int(np.sign(cluster.mass)), p)
            )
    return ClusterTest(headline, strongest, tuple(sorted(periods, key=lambda each: each.start_ms)))
