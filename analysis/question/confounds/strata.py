"""The sets of trials that are made alike: the term's cells or, for a slope, ranges of its values."""

from collections.abc import Callable

import numpy as np

from analysis._base.arrays import Floats, Ints
from analysis.question.coding import varying_units
from analysis.question.design import Design
from analysis.study.viewings import first_rows

# Ten ranges leave about 1% of an even column's variance within them.
_RANGES, _FEWEST_TRIALS_IN_RANGE, _FEWEST_PEOPLE_IN_RANGE = 10, 20, 8
_HALVINGS = 14


def strata_of(design: Design) -> Ints:
    """(trials,) from 0 without gaps."""
    cell = design.cell
    if design.term.is_slope:
        count = int(
            np.clip(len(cell) // _FEWEST_TRIALS_IN_RANGE // len(design.term.other_levels), 2, _RANGES)
        )
        cell = ranges_of(design.trials["value"].to_numpy(), count) + count * (cell // 2)
    return np.unique(cell, return_inverse=True)[1]


def ranges_of(values: Floats, count: int) -> Ints:
    """Which of up to `count` ranges, about equally filled, each value is in. Equal values stay together."""
    _, distinct, counts = np.unique(values, return_inverse=True, return_counts=True)
    if len(counts) <= count:
        return distinct
    middle_rank = (np.cumsum(counts) - counts / 2) / len(values)
    return (count * middle_rank).astype(int)[distinct]


def solved(rising: Callable[[float], float], target: float, low: float, high: float) -> float:
    """Where a function that rises, perhaps in steps, reaches the target. An end of the range if it never does."""
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if rising(middle) < target else (low, middle)
    return min(low, high, key=lambda end: abs(rising(end) - target))


def values_of_people(design: Design) -> Ints | None:
    """(people,) a code for each combination of the term's factors that lie between people. None if none does."""
    unit = design.by_people.unit
    between = [each for each in design.factors if not varying_units(each, unit).any()]
    if not between:
        return None
    return np.unique(np.hstack(between)[first_rows(unit)], axis=0, return_inverse=True)[1]


def groups_of_people(design: Design) -> Ints | None:
    """(people,) `values_of_people`, but with a slope's in ranges."""
    unit, values = design.by_people.unit, values_of_people(design)
    if values is None or not design.term.is_slope or varying_units(design.factors[0], unit).any():
        return values
    one_trial = first_rows(unit)
    other = design.cell[one_trial] // 2 if design.by_people.is_between else np.zeros(len(values), int)
    count = int(np.clip(len(values) // _FEWEST_PEOPLE_IN_RANGE // (other.max() + 1), 2, _RANGES))
    ranges = ranges_of(design.trials["value"].to_numpy()[one_trial], count)
    return np.unique(ranges + count * other, return_inverse=True)[1]
