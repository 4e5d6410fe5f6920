"""Whether values have more than one mode: the dip test of Hartigan and Hartigan (1985).

The dip is half the excess mass of Müller and Sawitzki (1991), which can be had for many samples at once.
"""

from functools import lru_cache

import numpy as np

from analysis._base.arrays import Floats

# A sample's work grows with the square of its values.
_MOST_SAMPLES, _FEWEST_SAMPLES, _SAMPLES_TIMES_VALUES = 10_000, 2_000, 500_000


def dips(samples: Floats) -> Floats:
    """How far each sample is from having one mode.

    dip = ½ max over λ of E₂(λ) − E₁(λ), where E_k(λ) is the most that k separate intervals can hold of
    (their share of the values − λ × their length).

    samples: (samples, values). Returns (samples,).
    """
    values = np.sort(samples, axis=1)
    count = values.shape[1]
    levels = _corners(values)
    # The best first and second interval that end at this value, and the best that have ended so far.
    first, second, one, two = np.zeros((4, *levels.shape))
    for gap in np.diff(values, prepend=values[:, :1]).T:
        cost = levels * gap[:, None]
        second = 1 + np.maximum(second - cost, one)
        first = 1 + np.maximum(first - cost, 0)
        one, two = np.maximum(one, first), np.maximum(two, second)
    return (two - one).max(axis=1) / (2 * count)


def _corners(values: Floats) -> Floats:
    """(samples, corners) each λ, in values a unit, at which the best single interval changes.

    E₁ is straight between these and E₂ is convex, so their difference is largest at one of them.
    """
    count = values.shape[1]
    shortest = np.column_stack(
        [(values[:, more:] - values[:, : count - more]).min(axis=1) for more in range(count)]
    )
    # From the most values that tie, go on each time to the interval that gains most values for its length.
    reached = (shortest == 0).sum(axis=1, keepdims=True) - 1
    corners = [np.zeros(len(values))]
    while (reached < count - 1).any():
        longer = shortest - np.take_along_axis(shortest, reached, axis=1)
        gains = (np.arange(count) - reached) / np.where(longer > 0, longer, np.inf)
        corners.append(gains.max(axis=1))
        reached = np.where(gains.any(axis=1), gains.argmax(axis=1), count - 1)[:, None]
    return np.column_stack(corners)


def dip_test(values: Floats) -> tuple[float, float]:
    """The dip, and its p. The null is even spread, which of all shapes with one mode dips most in the long run."""
    dip, null = float(dips(values[None])[0]), _null(len(values))
    return dip, float(1 + (null >= dip - 1e-12).sum()) / (1 + len(null))


@lru_cache(maxsize=256)
def _null(count: int) -> Floats:
    """The dips of uniform samples. They take the place of a printed table, so they do not depend on a run's seed."""
    samples = np.clip(_SAMPLES_TIMES_VALUES // count, _FEWEST_SAMPLES, _MOST_SAMPLES)
    return dips(np.random.default_rng(count).random((samples, count)))
