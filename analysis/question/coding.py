"""A term as numbers, for one kind of unit: people, or pictures.

Any term is the product of two parts. Its between contrast is constant within a unit, and its within contrast varies
there.

| Term            | Between contrast      | Within contrast       |
|-----------------|-----------------------|-----------------------|
| within people   | 1                     | the levels' contrasts |
| groups, or age  | their contrasts       | 1                     |
| within × groups | the groups' contrasts | the levels' contrasts |

A permutation test changes only the between contrasts. If there is no effect, they can be permuted among the units.
Where they are all 1, any of them could just as well be -1, so their signs are flipped instead.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from analysis._base.arrays import Bools, Floats, Ints, helmert, orthonormal, share, without
from analysis.question.term import Term


@dataclass(frozen=True, eq=False)
class Coding:
    unit: Ints  # (trials,) from 0
    within_contrast: Floats  # (trials, within columns)
    nuisance: Floats  # (trials, columns) covariates, and the main effects under an interaction
    between_contrast: Floats | None  # (units, between columns); None where all are 1
    is_between: bool  # the within contrast is 1
    held: Floats  # (units, columns) orthonormal: the constant and covariates, removed from the term
    # (trials, within columns) the contrast that the unit and the image alone predict; see `inference.centring`
    expected: Floats | None = None

    @property
    def held_columns(self) -> int:
        return self.held.shape[1]

    def of(self, rows: Ints | Bools) -> "Coding":
        return replace(
            self,
            unit=self.unit[rows],
            within_contrast=self.within_contrast[rows],
            nuisance=self.nuisance[rows],
            expected=None if self.expected is None else self.expected[rows],
        )

    @property
    def term(self) -> Floats:
        """(trials, between columns × within columns)"""
        return (
            self.within_contrast
            if self.between_contrast is None
            else crossed(self.between_contrast[self.unit], self.within_contrast)
        )

    @property
    def varies_in_unit(self) -> Bools:
        """(trials,) whether this trial's unit has more than one value of the within contrast."""
        return varying_units(self.within_contrast, self.unit)[self.unit]


def contrasts(level: Ints, levels: int) -> Floats:
    """(trials, levels - 1). Two levels get 1/2 and -1/2, so that the effect is the first less the second."""
    return helmert(levels)[level] / np.sqrt(2)


def factors_of(term: Term, cell: Ints, values: Floats | None = None) -> list[Floats]:
    """The term's one or two factors, each (trials, contrasts). `values` are a slope's."""
    other, level = np.divmod(cell, len(term.levels))
    own = contrasts(level, len(term.levels)) if values is None else (values - values.mean())[:, None]
    return [own, contrasts(other, len(term.other_levels))] if term.other else [own]


def coding_of(unit: Ints, factors: Sequence[Floats], covariates: Floats | None = None) -> Coding:
    """factors: each (trials, contrasts). Two make an interaction. covariates: (trials, columns)."""
    covariates = np.zeros((len(unit), 0)) if covariates is None else covariates
    ones: Floats = np.ones((len(unit), 1))
    within = [each for each in factors if varying_units(each, unit).any()]
    between = [each for each in factors if not varying_units(each, unit).any()]
    within_contrast = reduce(crossed, within, ones)
    nuisance = np.hstack([covariates, *factors]) if len(factors) > 1 else covariates
    if not between:
        return Coding(
            unit,
            within_contrast,
            nuisance,
            between_contrast=None,
            is_between=False,
            held=np.zeros((unit.max() + 1, 0)),
        )

    # Covariates are removed first, so that permuting the term does not permute them too
    # (Winkler et al. 2014, NeuroImage 92, 381).
    is_of_units = [not varying_units(column[:, None], unit).any() for column in covariates.T]
    main_effects = between if len(between) > 1 else []
    one_trial = np.unique(unit, return_index=True)[1]
    held = orthonormal(np.hstack([ones, covariates[:, is_of_units], *main_effects])[one_trial])
    between_contrast = without(held, reduce(crossed, between)[one_trial]).round(10)
    return Coding(unit, within_contrast, nuisance, between_contrast, is_between=not within, held=held)


def crossed(first: Floats, second: Floats) -> Floats:
    """Row by row, each column of the first times each of the second."""
    return (first[:, :, None] * second[:, None, :]).reshape(len(first), -1)


def varying_units(values: Floats | Ints, unit: Ints) -> Bools:
    """(units,) whether a unit's rows of (trials, columns) values differ."""
    one_of_each = np.zeros((unit.max() + 1, values.shape[1]))
    one_of_each[unit] = values
    return np.bincount(unit, (values != one_of_each[unit]).any(axis=1)) > 0


def unexplained_share(coding: Coding) -> float:
    """How much of the term's variance the nuisance leaves."""
    term = coding.term
    basis = orthonormal(np.hstack([np.ones((len(term), 1)), coding.nuisance]))
    return float(share((without(basis, term) ** 2).sum(), (term**2).sum()))
