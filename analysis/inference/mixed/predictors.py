"""Predictors, and the columns that crossing them gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis._base.arrays import Floats, Ints, helmert

Weights = Mapping[str, Floats]
"""What to estimate, by predictor: (levels,) or (levels, k) weights over a factor's levels, and (2,) or (2, k)
over a number's value at its mean and its slope per unit. Predictors that are not named are averaged over."""

ModelTerm = tuple[str, ...]
"""The names of the predictors in an effect. The intercept has none."""


@dataclass(frozen=True, eq=False)
class Predictor:
    """A factor, whose values are codes of its `levels`, or without levels a number."""

    name: str
    values: np.ndarray
    levels: tuple[str, ...] = ()

    @cached_property
    def coding(self) -> Floats:
        """What weights refer to (rows), in terms of the columns. (levels, levels), or (2, 2) for a number."""
        if self.levels:
            return np.column_stack([np.ones(len(self.levels)), contrasts_of(len(self.levels))])
        return np.diag([1.0, 1 / self._spread])

    @cached_property
    def columns(self) -> Floats:
        """A column of ones, and then the factor's contrasts or the standardised number."""
        if self.levels:
            return self.coding[self.values]
        standardised = (self.values - self.values.mean()) / self._spread
        return np.column_stack([np.ones(len(self.values)), standardised])

    @property
    def _spread(self) -> float:
        return float(self.values.std()) if np.ptp(self.values.astype(float)) > 0 else 1.0

    def varies_within(self, unit: Ints) -> bool:
        """Whether any unit has two values."""
        return bool((self.values != self.values[some_row_of(unit)][unit]).any())


class Crossing:
    """All main effects and interactions of some predictors. The first predictor changes slowest."""

    def __init__(self, predictors: Sequence[Predictor], rows: int) -> None:
        self.predictors = tuple(predictors)
        self.columns: Floats = np.ones((rows, 1))
        for predictor in predictors:
            self.columns = products(self.columns, predictor.columns)
        # For each column, the contrast that it takes from each predictor in its term.
        self.contrasts = [
            {predictor.name: index for predictor, index in zip(predictors, indices, strict=True) if index}
            for indices in np.ndindex(*(len(predictor.coding) for predictor in predictors))
        ]
        self.terms: list[ModelTerm] = [tuple(contrast) for contrast in self.contrasts]

    def combination(self, weights: Weights) -> Floats:
        """The weights as combinations of the columns' coefficients. Returns (K, columns)."""
        rows: Floats = np.ones((1, 1))
        for predictor in self.predictors:
            size = len(predictor.coding)
            if predictor.name in weights:
                own = np.reshape(weights[predictor.name], (size, -1)).T @ predictor.coding
            else:
                own = np.eye(1, size)
            rows = np.kron(rows, own)
        return rows


def contrasts_of(levels: int) -> Floats:
    """Each level against those before it: orthogonal, of mean 0 and mean square 1. (levels, levels - 1)."""
    return -np.sqrt(levels) * helmert(levels)


def products(left: Floats, right: Floats) -> Floats:
    """Each column of `left` times each column of `right`."""
    return (left[:, :, None] * right[:, None, :]).reshape(len(left), -1)


def codes_of(rows: int, *labels: np.ndarray) -> Ints:
    """Number the combinations of some labels from 0, without gaps."""
    codes = np.zeros(rows, dtype=int)
    for label in labels:
        values, own = np.unique(label, return_inverse=True)
        codes = np.unique(codes * len(values) + own, return_inverse=True)[1]
    return codes


def some_row_of(unit: Ints) -> Ints:
    """One row of each unit. Returns (units,)."""
    row = np.zeros(unit.max() + 1, dtype=int)
    row[unit] = np.arange(len(unit))
    return row


def new_columns(known: Floats, candidates: Floats) -> Floats:
    """The candidates that are no combination of the known columns and of earlier candidates."""
    both = np.hstack([known, candidates])
    left = both.T @ both  # What is left of the cross-products, as each column is regressed out in turn.
    is_new = np.zeros(len(left), dtype=bool)
    rounding = 1e-9 * np.maximum(np.diag(left), 1)
    for column in range(len(left)):
        is_new[column] = left[column, column] > rounding[column]
        if is_new[column]:
            left -= np.outer(left[column], left[column]) / left[column, column]
    return candidates[:, is_new[known.shape[1] :]]


def rank_of(columns: Floats) -> int:
    return new_columns(columns[:, :0], columns).shape[1]


def are_independent(*columns: Floats) -> bool:
    joined = np.hstack(columns)
    return rank_of(joined) == joined.shape[1]
