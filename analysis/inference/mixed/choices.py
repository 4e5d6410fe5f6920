"""Levels that people choose, such as remembered and forgotten.

People who remember more may also look differently on all their trials. A random intercept takes up only part
of that, and the rest passes as an effect. With each unit's mean of the predictor as a covariate, the
effect is estimated within units alone (Mundlak 1978, Econometrica 46, 69).
"""

from collections.abc import Sequence

import numpy as np

from analysis._base.arrays import Floats, Ints, group_means
from analysis.inference.mixed.fixed import FixedEffects
from analysis.inference.mixed.predictors import Crossing, Predictor, products, some_row_of

_ALPHA = 0.05


def add_unit_means(fixed: FixedEffects, unit: Ints, pair: Ints, covariates: Sequence[Predictor]) -> list[str]:
    """Add the units' means of each predictor that they did not get at random. Returns those predictors.

    unit: (rows,), the participant or the picture. pair: (rows,), the two together.
    covariates: those whose own effect is tested, such as a rating. The same goes for them.
    """
    predictors = fixed.crossing.predictors
    within = [predictor for predictor in predictors if predictor.varies_within(unit)]
    between = Crossing([predictor for predictor in predictors if predictor not in within], len(unit)).columns
    groups = between[some_row_of(unit)]
    added = []
    for predictor in [*within, *(each for each in covariates if each.varies_within(unit))]:
        if _p_of_equal_shares(predictor, between, unit, pair) > _ALPHA:
            continue
        # Centred in each group of units, so that differences between groups stay as they are.
        means = _residuals(group_means(predictor.columns[:, 1:], unit), groups)
        # A slope for each group, or failing that one for all: the units' variance needs a unit to spare.
        for columns in (products(groups, means), means):
            if columns.shape[1] < fixed.spare_units(unit):
                if fixed.add(columns[unit]):
                    added.append(predictor.name)
                break
    return added


def _p_of_equal_shares(predictor: Predictor, between: Floats, unit: Ints, pair: Ints) -> float:
    """The p of an analysis of variance of the predictor itself, by unit, pooled over its whitened columns."""
    from scipy.special import fdtrc

    # A level that holds for all of a person's rows on a picture was given once, however many rows there are.
    rows = np.arange(len(unit)) if predictor.varies_within(pair) else some_row_of(pair)
    directions, lengths, _ = np.linalg.svd(
        _residuals(predictor.columns[rows, 1:], between[rows]), full_matrices=False
    )
    whitened = directions[:, lengths > 1e-8]
    counts = np.bincount(unit[rows])
    columns = whitened.shape[1]
    df_between, df_within = columns * (len(counts) - between.shape[1]), columns * (len(rows) - len(counts))
    squares_between = float(counts @ (group_means(whitened, unit[rows]) ** 2).sum(axis=1))
    squares_within = columns - squares_between
    if min(df_between, df_within, squares_within) <= 0:
        return 1.0
    return float(fdtrc(df_between, df_within, squares_between / df_between / (squares_within / df_within)))


def _residuals(columns: Floats, on: Floats) -> Floats:
    return columns - on @ np.linalg.lstsq(on, columns)[0]
