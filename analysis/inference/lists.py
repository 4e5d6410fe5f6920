"""The two lists of a Latin square. Its people are shuffled between them, as between two groups.

Flipping a person's sign moves them to the other list. But free signs often put most people on one list, and a
statistic cannot be as extreme there as under the real, even split. Few people would then pass too often.
"""

from collections.abc import Collection

import numpy as np

from analysis._base.arrays import Floats, Ints
from analysis.inference.shuffles import Shuffles, rearranged
from analysis.question.coding import Coding

# Of the levels' variation. A few people with one level make no two lists, and three lists give a half.
_LEAST_SHARE = 0.55


def lists_of(coding: Coding, rows_by_image: Collection[Ints]) -> Ints | None:
    """(units,) each one's list, 0 or 1, or None if the design has no two lists."""
    if coding.loading.shape[1] > 1:
        return None
    levels = np.zeros((coding.unit.max() + 1, len(rows_by_image)))
    viewings = 0
    for image, rows in enumerate(rows_by_image):
        own = coding.of(rows)
        viewings += len(np.unique(own.unit))
        singles = own.of(~own.varies_in_unit)
        if len(singles.unit):
            levels[singles.unit, image] = singles.loading[:, 0] - singles.loading.mean()
    patterns, sizes, _ = np.linalg.svd(levels, full_matrices=False)
    if sizes[0] ** 2 <= _LEAST_SHARE * viewings * coding.loading.var():
        return None
    return ((patterns[:, 0] > 0) != (patterns[0, 0] > 0)).astype(np.int16)


def list_multipliers(lists: Ints, shuffles: Shuffles) -> Floats:
    """(arrangements, units) what turns each one's loading into that of the list that they are dealt.

    With lists of equal size, that is 1 for those who stay and -1 for those who move.
    """
    dealt = rearranged([lists], shuffles.count, shuffles.generator("lists"))
    return (dealt - lists.mean()) / (lists - lists.mean())
