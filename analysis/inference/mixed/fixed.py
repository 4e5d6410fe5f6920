"""The fixed effects: crossed predictors, covariates, and pictures that are too few to be random."""

import itertools
from collections.abc import Sequence

import numpy as np

from analysis._base.arrays import Floats, Ints
from analysis._base.errors import GazediffError, listed
from analysis.inference.mixed.predictors import (
    Crossing,
    Predictor,
    Weights,
    are_independent,
    codes_of,
    contrasts_of,
    new_columns,
    products,
    rank_of,
    some_row_of,
)

# A variance needs five or six levels to be estimated (Bolker et al. 2009, Trends Ecol Evol 24, 127).
FEWEST_RANDOM_PICTURES = 5


class FixedEffects:
    """The matrix X. The crossed predictors come first, and every later column is zero in a marginal mean."""

    def __init__(self, predictors: Sequence[Predictor], covariates: Sequence[Predictor], rows: int) -> None:
        self.crossing = Crossing(predictors, rows)
        self.covariates = tuple(covariates)
        self.columns = self.crossing.columns
        _require_all_cells(self.crossing)
        known = self.columns[:, :1]
        # The columns of each covariate that has all of its own: one for a number, or its labels' contrasts.
        self.columns_of: dict[str, Ints] = {}
        self.kept: list[Predictor] = []  # those that have any column
        for covariate in covariates:
            new = new_columns(known, _covariate_columns(covariate))
            if 0 < new.shape[1] == len(covariate.coding) - 1:
                start = self.columns.shape[1] + known.shape[1] - 1
                self.columns_of[covariate.name] = start + np.arange(new.shape[1])
            if new.size:
                self.kept.append(covariate)
            known = np.hstack([known, new])
        extra = known[:, 1:]
        if not are_independent(self.columns, extra):
            raise GazediffError(
                f"The effects of {listed(p.name for p in predictors)} cannot be told from those of "
                f"{listed(c.name for c in covariates)}: one follows from the other."
            )
        self.columns = np.hstack([self.columns, extra])

    def combination(self, weights: Weights) -> Floats:
        """L, (K, columns). Covariates are centred, so they have no weight unless one is named, and alone."""
        for covariate in self.covariates:
            if list(weights) == [covariate.name]:
                own = Crossing([covariate], len(self.columns)).combination(weights)[:, 1:]
                return own @ np.eye(self.columns.shape[1])[self.columns_of[covariate.name]]
        crossed = self.crossing.combination(weights)
        return crossed @ np.eye(crossed.shape[1], self.columns.shape[1])

    def add(self, columns: Floats) -> bool:
        """Add the columns that are new, and say whether there were any."""
        new = new_columns(self.columns, columns)
        self.columns = np.hstack([self.columns, new])
        return new.shape[1] > 0

    def between(self, unit: Ints) -> Floats:
        """The columns that are constant within each unit. Returns (units, columns)."""
        return self.columns[some_row_of(unit)][:, self.is_between(unit)]

    def is_between(self, unit: Ints) -> np.ndarray:
        return np.abs(self.columns - self.columns[some_row_of(unit)[unit]]).max(axis=0) < 1e-12

    def spare_units(self, unit: Ints) -> int:
        """The degrees of freedom that are left for differences between the units."""
        between = self.between(unit)
        return len(between) - rank_of(between)

    def fix_pictures(self, picture: Ints) -> str:
        """Give each of a few pictures its own intercept and, where all cells are there, its own effects.

        Returns what was added: 'effects', 'intercepts' or nothing.
        """
        count = picture.max() + 1
        if not 1 < count < FEWEST_RANDOM_PICTURES:
            return ""
        contrasts = contrasts_of(count)[picture]
        if not are_independent(self.columns, contrasts):  # Something varies only between the pictures.
            return ""
        crossed = products(self.crossing.columns, contrasts)
        has_rows_left = self.columns.shape[1] + crossed.shape[1] < len(picture)
        if self.crossing.predictors and has_rows_left and are_independent(self.columns, crossed):
            self.add(crossed)
            return "effects"
        self.add(contrasts)
        return "intercepts"


def _covariate_columns(covariate: Predictor) -> Floats:
    if not covariate.levels:
        return covariate.columns[:, 1:]
    level = codes_of(len(covariate.values), covariate.values)  # Levels that never occur get no weight.
    return contrasts_of(level.max() + 1)[level]


def _require_all_cells(crossing: Crossing) -> None:
    if are_independent(crossing.columns):
        return
    factors = [predictor for predictor in crossing.predictors if predictor.levels]
    seen = set(zip(*(factor.values.tolist() for factor in factors), strict=True))
    for cell in itertools.product(*(range(len(factor.levels)) for factor in factors)):
        if factors and cell not in seen:
            where = " and ".join(
                f"{factor.name} '{factor.levels[level]}'" for factor, level in zip(factors, cell, strict=True)
            )
            raise GazediffError(f"No trial has {where}, and the model needs every combination of levels.")
    numbers = [predictor.name for predictor in crossing.predictors if not predictor.levels]
    where = " within every combination of levels" if factors else ""
    raise GazediffError(f"A slope needs {listed(numbers)} to vary{where}.")
