"""From shuffled statistics to p-values, alone and corrected together."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np

from analysis._base.arrays import Floats, Ints, share
from analysis._base.words import ALPHA

# Standardised statistics this close are one value reached by two orders of rounding.
_TIE = 2e-5
# A p this unlikely under a true .05 decides: about three standard errors.
_CLOSE = 0.001
# A test whose least p is at most this many times another's has as much data.
_AS_RICH = 1.5
# Fewer shuffles than this that tie with the real one are a coincidence, and no limit of the design.
_CHANCE_TIES = 4
# The weight of z in a rank score. It is small, so that z only orders equal p-values.
_TIE_BREAKER = 0.01


@dataclass(frozen=True, eq=False)
class Null:
    """A statistic under each arrangement, the real one first. Larger means more different.

    Where it has arrangements of its own, `joint_rows` says which it takes in each shuffle of the whole study.
    """

    statistics: Floats
    joint_rows: Ints | None = None

    @cached_property
    def z(self) -> Floats:
        return standardised(self.statistics.astype(float))

    @property
    def p(self) -> float:
        return tail(self.z, self.z[0])

    @property
    def joint(self) -> Floats:
        return in_joint_rows(self.z, self.joint_rows)

    def ranked(self, weight: float = 1) -> "Null":
        """As a rank score, -log(p / weight), which puts statistics of any shape on one scale.

        A little of z is added, which only decides between equal p-values.
        """
        return _Ranked(
            -np.log(tails(self.z, self.z) / weight) + _TIE_BREAKER * np.arcsinh(self.z), self.joint_rows
        )


class _Ranked(Null):
    @cached_property
    def z(self) -> Floats:
        return self.statistics


def in_joint_rows(values: Floats, joint_rows: Ints | None) -> Floats:
    """From a row for each of a test's own arrangements, a row for each shuffle of the whole study."""
    return values if joint_rows is None else values[joint_rows]


def standardised(statistics: Floats) -> Floats:
    """z-scores over the arrangements (axis 0). The real one is among them, which keeps the test exact."""
    spread = statistics.std(axis=0)
    is_constant = spread <= 1e-6 * np.abs(statistics).max(axis=0)
    return share(statistics - statistics.mean(axis=0), np.where(is_constant, 0, spread))


def tail(null: Floats, observed: float) -> float:
    return float(np.mean(null >= observed - _TIE))


def tails(null: Floats, observed: Floats) -> Floats:
    """`tail` for each of many observed values."""
    return (len(null) - np.searchsorted(np.sort(null), np.asarray(observed, float) - _TIE)) / len(null)


def summed(nulls: Sequence[Null]) -> Null:
    """Sensitive to small effects in many."""
    return nulls[0] if len(nulls) == 1 else Null(np.sum([each.joint for each in nulls], axis=0))


def largest(nulls: Sequence[Null]) -> Null:
    """Sensitive to a large effect in one."""
    return nulls[0] if len(nulls) == 1 else Null(np.max([each.joint for each in nulls], axis=0))


class RunningNulls:
    """`summed` and `largest` of nulls that come one by one, and are too many to keep."""

    def __init__(self) -> None:
        self._count = 0
        self._sum: Any = 0
        self._peak: Any = -np.inf

    def add(self, null: Null) -> None:
        self._last = null
        self._count += 1
        self._sum = self._sum + null.joint
        self._peak = np.maximum(self._peak, null.joint)

    @property
    def summed(self) -> Null:
        return self._last if self._count == 1 else Null(self._sum)

    @property
    def largest(self) -> Null:
        return self._last if self._count == 1 else Null(self._peak)


def anywhere(nulls: Sequence[Null]) -> Null:
    """Sensitive both to small effects in many, and to a large one in one."""
    return best_of(summed(nulls), largest(nulls))


def best_of(*nulls: Null) -> Null:
    """Tippett's combination: the least of the tests' p-values, so that each has the same chance to decide."""
    return largest([each.ranked() for each in nulls])


def holm(p: Floats) -> Floats:
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)))
    return adjusted


def step_down_maximum(joint: Floats) -> Floats:
    """Westfall and Young's (1993) correction, from (shuffles, tests) statistics with the real ones first."""
    rising = np.argsort(joint[0])
    maxima = accumulate((joint[:, test] for test in rising), np.maximum)
    p = np.array([tail(own, real) for own, real in zip(maxima, joint[0, rising], strict=True)])
    adjusted = np.empty(len(p))
    adjusted[rising] = np.maximum.accumulate(p[::-1])[::-1]
    return adjusted


class Correction(StrEnum):
    MAXIMUM = "maximum statistic"
    HOLM = "Holm"
    MODELS = "multiple marginal models"


@dataclass(frozen=True)
class Significance:
    p: float
    p_adjusted: float
    smallest_p: float  # the least adjusted p that the design allows
    is_close: bool  # another seed could put `p_adjusted` on the other side of .05


def correction_for(nulls: Sequence[Null]) -> Correction | None:
    """The maximum statistic. But follow-ups on different people may differ in their arrangements, and get Holm's."""
    if len(nulls) == 1:
        return None
    return Correction.MAXIMUM if len({len(each.joint) for each in nulls}) == 1 else Correction.HOLM


def corrected(nulls: Sequence[Null], shuffles: int) -> list[Significance]:
    """Each test's p, alone and corrected over them all. `shuffles` is how many were asked for."""
    p = np.array([each.p for each in nulls])
    # A shuffle that repeats the real arrangement can never be beaten by it.
    repeats = np.array([np.mean(np.abs(each.z - each.z[0]) <= _TIE) for each in nulls])
    # But a statistic may also tie at its lowest, as when there is no cluster.
    floors = np.minimum(repeats, [tail(each.z, each.z.max()) for each in nulls])
    arrangements = max(len(each.z) for each in nulls)
    if (correction := correction_for(nulls)) is None:
        adjusted = p
        smallest = floors
    elif correction == Correction.MAXIMUM:
        joint = np.array([each.joint for each in nulls]).T  # So each test's column lies together in memory.
        arrangements = len(joint)
        adjusted = np.maximum(p, step_down_maximum(joint))
        smallest = floors if (floors < repeats).any() else _joint_floors(joint, floors)
    else:
        adjusted = holm(p)
        smallest = np.minimum(1, floors * len(nulls))
    return [
        Significance(float(raw), float(own), float(min(least, own)), _is_close(own, arrangements, shuffles))
        for raw, own, least in zip(p, adjusted, smallest, strict=True)
    ]


def _joint_floors(joint: Floats, floors: Floats) -> Floats:
    """(tests,) the least adjusted p that each could reach.

    If a shuffle repeats the real arrangement on one test, that test's statistic is as large there as the real one.
    Under the maximum statistic, that also counts against each other test, unless the other has much more data.

    joint: (shuffles, tests) statistics.
    floors: (tests,) each one's least p when it is alone.
    """
    richest_first = np.argsort(floors)
    is_repeat = (np.abs(joint[:, test] - joint[0, test]) <= _TIE for test in richest_first)
    repeats_so_far = np.array([each.mean() for each in accumulate(is_repeat, np.logical_or)])
    last_as_rich = np.searchsorted(floors[richest_first], _AS_RICH * floors, "right") - 1
    return np.where(floors * len(joint) < _CHANCE_TIES, floors, repeats_so_far[last_as_rich])


def _is_close(p: float, arrangements: int, shuffles: int) -> bool:
    """Whether a true p of .05 could well have given this one. With no more arrangements than shuffles, p is exact."""
    if arrangements <= shuffles:
        return False
    from scipy.special import bdtr, bdtrc

    reached = max(0, round(p * arrangements) - 1)
    return bool(min(bdtr(reached, shuffles, ALPHA), bdtrc(reached - 1, shuffles, ALPHA)) > _CLOSE)
