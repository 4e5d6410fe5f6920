"""Tests of data from which something was dropped, or to which noise was added, at random."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from analysis.inference.shuffles import Shuffles
from analysis.inference.verdicts import Test

Returned = TypeVar("Returned")

# An odd number, so that one of them is the median. Each costs a whole test.
DRAWS = 5
# These only put the draws in order.
_MOST_SHUFFLES = 999
MEDIAN_DRAW = (
    f"What was dropped from the data, or added to them, was drawn at random {DRAWS} times, and we "
    "report the draw with the median p."
)


def median_draw(
    test: Callable[[np.random.Generator, Shuffles, bool], Returned],
    headline_of: Callable[[Returned], Test],
    shuffles: Shuffles,
) -> Returned:
    """Tests several random draws of the data, and returns the outcome of the one with the median p.

    So no single draw decides. `test` is told whether its outcome is the one that will be returned.
    """
    few = replace(shuffles, count=min(shuffles.count, _MOST_SHUFFLES))

    def generator(draw: int) -> np.random.Generator:
        return shuffles.generator("draw", str(draw))

    headlines: list[Test] = []
    for draw in range(DRAWS):
        headlines.append(headline_of(test(generator(draw), few, False)))
        if draw == DRAWS // 2 and all(_has_least_p(each, few) for each in headlines):
            return test(generator(draw), shuffles, True)  # No later draw could come before these.
    p = [each.deciding_p for each in headlines]
    return test(generator(int(np.argsort(p, kind="stable")[DRAWS // 2])), shuffles, True)


def _has_least_p(test: Test, shuffles: Shuffles) -> bool:
    return test.is_permuted and test.deciding_p == 1 / (shuffles.count + 1)
