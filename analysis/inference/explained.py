"""How much of the variance between the shuffled units an effect explains: partial ε² (Kelley 1935)."""

from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Floats, share
from analysis.inference.effects import Effects, squared_lengths


@dataclass(frozen=True, eq=False)
class Explained:
    """Sums of squares, less what chance gives. They add up over features and images."""

    found: float = 0.0
    most: float = 0.0  # if every unit had just the same effect

    def __add__(self, other: "Explained") -> "Explained":
        return Explained(self.found + other.found, self.most + other.most)

    @property
    def epsilon_squared(self) -> float | None:
        """It is 0 on average without an effect, and so can be negative. None if nothing varies."""
        return min(1.0, self.found / self.most) if self.most > 0 else None


def explained(effects: Effects) -> Explained:
    """Of all features together. For one feature of a balanced design, ε² is the ANOVA's (F - 1) / (F + df2 / df1)."""
    squares = float(squared_lengths(effects.estimates(slice(1))).sum())
    by_chance = _by_chance(effects)
    times_chance = _freedom(effects) / effects.degrees
    return Explained(squares - by_chance, by_chance * (times_chance - 1))


def _by_chance(effects: Effects) -> float:
    if effects.leak is None:
        return float(effects.noise(slice(1)).sum())
    # `noise` errs on the high side, which is safe for a test but would bias a size.
    variances = share((effects.scores**2).sum(axis=(1, 2)), effects.leak.sum(axis=1))
    return float(effects.weights[0] @ variances)


def _freedom(effects: Effects) -> float:
    """The degrees of freedom of the effect and the error together."""
    if effects.freedom is not None:
        return effects.freedom
    units, loadings = effects.scores.shape[:2]
    if effects.leak is None:
        return units * loadings
    # C is the square of each element of the projection that removes the nuisance, whose rank this is.
    diagonal: Floats = np.sqrt(effects.leak.diagonal().clip(0))
    return loadings * float(share(diagonal.sum() ** 2, effects.leak.sum()))
