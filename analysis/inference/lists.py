"""The two lists of a Latin square, and signs that keep them as even as they really are.

Flipping a person's sign moves them to the other list. Free signs often put most people on one list, and a statistic
cannot be as extreme there as under the real, even split. Few people would then pass too often.
"""

from collections.abc import Collection

import numpy as np

from analysis._base.arrays import Floats, Ints
from analysis.question.coding import Coding

# Of the levels' variation. A few lost trials that leave people with one level make no lists.
_LEAST_SHARE = 1 / 3


def lists_of(coding: Coding, rows_by_image: Collection[Ints]) -> Floats | None:
    """(units,) above 0 on one list and below on the other, or None if the design has no two lists."""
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
    return patterns[:, 0] if sizes[0] ** 2 > _LEAST_SHARE * viewings * coding.loading.var() else None


def balanced(signs: Floats, lists: Floats, lots: Floats) -> Floats:
    """(arrangements, units) signs, of which a few are turned back so that `signs @ lists` is near 0.

    The first row is the real arrangement, and stays.

    lots: (arrangements, units) random numbers. The unit with the lowest is tried first.
    """
    signs = signs.copy()
    rows = np.arange(len(signs))
    excess = signs @ lists
    for unit in np.argsort(lots, axis=1).T:
        if_turned = excess - 2 * signs[rows, unit] * lists[unit]
        helps = (np.abs(if_turned) < np.abs(excess) - 1e-9) & (rows > 0)
        signs[rows[helps], unit[helps]] *= -1
        excess[helps] = if_turned[helps]
    return signs
