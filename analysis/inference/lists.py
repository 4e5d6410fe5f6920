"""The two lists of a Latin square. Its people are permuted between them, as between two groups.

Flipping a person's sign moves them to the other list. But free signs often put most people on one list, and a
statistic cannot be as extreme there as under the real, even split. Few people would then pass too often.
"""

from collections.abc import Collection

import numpy as np

from analysis._base.arrays import Ints
from analysis.inference.centring import single_level_viewings
from analysis.question.coding import Coding


def lists_of(coding: Coding, rows_by_image: Collection[Ints]) -> Ints | None:
    """(units,) each one's list, 0 or 1, or None if the design has no two lists.

    It has where, on every image, the people of one list have one level and those of the other list the other.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    viewings = single_level_viewings(coding, rows_by_image)
    levels, level = np.unique(viewings.loading, axis=0, return_inverse=True)
    if not viewings.are_all or len(levels) != 2:
        return None
    # A person is linked to the version of each image that they saw, and their opposite to the other version.
    people, nodes = coding.unit.max() + 1, 2 * (coding.unit.max() + 1 + len(rows_by_image))
    own, image = viewings.person, 2 * (people + viewings.image)
    links = np.r_[own, people + own], np.r_[image + level, image + 1 - level]
    side = connected_components(coo_array((np.ones(2 * len(own)), links), (nodes, nodes)), directed=False)[1]
    if len(np.unique(side[np.r_[own, people + own]])) != 2 or (side[own] == side[people + own]).any():
        return None
    return (side[:people] != side[own.min()]).astype(np.int16)
