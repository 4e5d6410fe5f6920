"""Counterbalancing lists, as in a Latin square. People are permuted between the lists, as between groups.

With two lists, one shows image 1 in level A and image 2 in level B, and the other the reverse. Flipping the sign of
a person's effect then amounts to moving them to the other list. But random signs often put most people on one list,
where a statistic cannot be as extreme as under the real, even split. The real one would stand out too often.
"""

from collections.abc import Collection

import numpy as np

from analysis._base.arrays import Floats, Ints
from analysis.inference.centring import single_level_viewings
from analysis.question.coding import Coding
from analysis.question.design import FEWEST_IN_GROUP

_NOT_SEEN = -1


def two_lists_of(coding: Coding, rows_by_image: Collection[Ints]) -> Ints | None:
    """(units,) each one's list, 0 or 1, or None if the design does not have two lists.

    It has two if, on every image, the people of one list have one level and those of the other list the other. To
    find out, we build a graph with a node for each image in each level, for each person, and for an imagined
    opposite of each person. Two lists make it fall into exactly two parts, with nobody in the same part as their
    opposite.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    viewings = single_level_viewings(coding, rows_by_image)
    levels, level = np.unique(viewings.within_contrast, axis=0, return_inverse=True)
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


def many_lists_of(coding: Coding, rows_by_image: Collection[Ints]) -> tuple[Ints, Floats] | None:
    """(units,) each one's list, and the lists' (lists, images, within columns) levels. None unless there are over two.

    People who agree on all the images that they share are on one list. Lists are counterbalanced if they average
    several people, and all have every image, and each level equally often, or as nearly as the images allow.
    """
    viewings, people = single_level_viewings(coding, rows_by_image), coding.unit.max() + 1
    if not viewings.are_all:
        return None
    levels, level = np.unique(viewings.within_contrast, axis=0, return_inverse=True)
    seen = np.full((people, len(rows_by_image)), _NOT_SEEN)
    seen[viewings.person, viewings.image] = level
    lists, own_list = seen[:0], np.zeros(people, np.int16)
    for person in np.argsort(
        (seen == _NOT_SEEN).sum(axis=1), kind="stable"
    ):  # Those who saw most come first.
        is_shared = (lists != _NOT_SEEN) & (seen[person] != _NOT_SEEN)
        fits = is_shared.any(axis=1) & ~(is_shared & (lists != seen[person])).any(axis=1)
        if not fits.any():
            lists, fits = np.vstack([lists, seen[person]]), np.r_[fits, True]
        if len(lists) * FEWEST_IN_GROUP > people:
            return None
        own_list[person] = fits.argmax()
        lists[own_list[person]] = np.maximum(lists[own_list[person]], seen[person])
    if len(lists) < 3 or (lists == _NOT_SEEN).any():
        return None
    counts = np.array([np.bincount(each, minlength=len(levels)) for each in lists])
    return (own_list, levels[lists]) if np.ptp(counts, axis=0).max() <= 1 else None
