"""How often a found ROI is right, from answers about random fixations inside and outside it."""

from dataclasses import dataclass

import numpy as np

from analysis.study.rois.searches import Check

_Z = 1.959964


@dataclass(frozen=True)
class Share:
    value: float
    low: float  # of its 95% interval
    high: float

    def __str__(self) -> str:
        return f"{self.value:.0%}, 95% CI [{self.low:.0%}, {self.high:.0%}]"


def wilson_share(hits: int, count: int) -> Share:
    """(k + z²/2 ± z √(k (n - k) / n + z²/4)) / (n + z²) (Wilson 1927, JASA 22, 209)."""
    reach = _Z * (hits * (count - hits) / count + _Z**2 / 4) ** 0.5
    low, high = ((hits + _Z**2 / 2 + side * reach) / (count + _Z**2) for side in (-1, 1))
    return Share(hits / count, max(low, 0), min(high, 1))


def accuracy_of(check: Check) -> Share:
    """The share of all fixations that are on the right side of the outlines.

    Each side counts by its share of the fixations. The interval adds the sides' own in squares, each way apart,
    which is the method of variance estimates recovery.
    """
    sides = [
        (weight, wilson_share(sum(each.is_thing == is_inside for each in answers), len(answers)))
        for weight, answers, is_inside in (
            (check.share_inside, check.inside, True),
            (1 - check.share_inside, check.outside, False),
        )
        if answers
    ]
    value = sum(weight * side.value for weight, side in sides)
    below = np.linalg.norm([weight * (side.value - side.low) for weight, side in sides])
    above = np.linalg.norm([weight * (side.high - side.value) for weight, side in sides])
    return Share(value, value - float(below), value + float(above))


def share_on_thing(check: Check) -> float:
    """Of all fixations, by the answers."""
    sides = (check.share_inside, check.inside), (1 - check.share_inside, check.outside)
    return sum(weight * each.is_thing / len(answers) for weight, answers in sides for each in answers)
