"""How much of the variance between the shuffled units an effect explains: partial ε² (Kelley 1935)."""

from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Floats, share
from analysis.inference.effects import Effects, squared_lengths

# Above this ε², F is nearly infinite, and no interval is given.
_NEARLY_ALL = 0.999


@dataclass(frozen=True, eq=False)
class Explained:
    """The sums of squares that give ε², each less what chance gives. They can be added over features and images."""

    found: float = 0.0
    most: float = 0.0  # if every unit had just the same effect
    dfs: tuple[float, float] | None = None  # of the effect and of the error, where it is of one feature

    def __add__(self, other: "Explained") -> "Explained":
        return Explained(self.found + other.found, self.most + other.most)

    @property
    def epsilon_squared(self) -> float | None:
        """It is 0 on average without an effect, and so can be negative. None if nothing varies."""
        return min(1.0, self.found / self.most) if self.most > 0 else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% interval of one feature's. Of many, whose noise is correlated, the distribution is unknown.

        ε² estimates λ / (λ + df1 + df2), with λ the noncentrality of F. Its ends are those of the λ under which
        the F that was found is the 97.5th and the 2.5th percentile. It is widened to hold a negative estimate.
        """
        from scipy.special import fdtr, ncfdtrinc

        size = self.epsilon_squared
        if self.dfs is None or size is None or size > _NEARLY_ALL:
            return None
        df1, df2 = self.dfs
        f = max(0, (1 + size * df2 / df1) / (1 - size))
        low, high = (
            float(ncfdtrinc(df1, df2, below, f)) if fdtr(df1, df2, f) > below else 0.0
            for below in (0.975, 0.025)
        )
        if not np.isfinite(low + high):
            return None
        return min(size, low / (low + df1 + df2)), high / (high + df1 + df2)


def explained(effects: Effects) -> Explained:
    """Of all features together. For one feature of a balanced design, ε² is the ANOVA's (F - 1) / (F + df2 / df1)."""
    squares = float(squared_lengths(effects.estimates(slice(1))).sum())
    by_chance = _by_chance(effects)
    df1, df2 = effects.numerator_df, _total_df(effects) - effects.numerator_df
    dfs = (df1, df2) if effects.scores.shape[2] == 1 else None
    return Explained(squares - by_chance, by_chance * df2 / df1, dfs)


def _by_chance(effects: Effects) -> float:
    if effects.noise_mixing is None:
        return float(effects.noise(slice(1)).sum())
    # `noise` errs on the high side, which is safe for a test but would bias a size.
    variances = share((effects.scores**2).sum(axis=(1, 2)), effects.noise_mixing.row_sums)
    return float(effects.weights[0] @ variances)


def _total_df(effects: Effects) -> float:
    """The degrees of freedom of the effect and the error together."""
    if effects.residual_df is not None:
        return effects.residual_df
    units, within_columns = effects.scores.shape[:2]
    if effects.noise_mixing is None:
        return units * within_columns
    # C is the square of each element of the projection that removes the nuisance, whose rank this is.
    diagonal: Floats = np.sqrt(effects.noise_mixing.diagonal)
    return within_columns * float(share(diagonal.sum() ** 2, effects.noise_mixing.row_sums.sum()))
