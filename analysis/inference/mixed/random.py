"""The random effects, and the variances that describe them.

    V = Σ_k θ_k Z_k Z_k' + R

Each column of Z is one contrast in one participant or picture, and has one of the variances θ. The residual R
is diagonal, once the rows that repeat a participant and picture are rotated into their sum and differences.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Floats, Ints
from analysis.inference.mixed.predictors import Crossing, ModelTerm, Predictor, codes_of, some_row_of

PARTICIPANT, PICTURE, REPEATS, RESIDUAL = "participant", "picture", "participant × picture", "residual"


@dataclass(frozen=True)
class Variance:
    """One θ. `contrast` numbers its column where each column has its own, and `group` names its people."""

    source: str
    term: ModelTerm = ()
    group: str = ""
    contrast: int | None = None


@dataclass(frozen=True, eq=False)
class Groups:
    """The groups of people that have their own variances. `of_row` is (rows,)."""

    names: tuple[str, ...]
    of_row: Ints

    @classmethod
    def one(cls, rows: int) -> "Groups":
        return cls(("",), np.zeros(rows, dtype=int))

    @classmethod
    def of_people(cls, participant: Ints, predictors: Sequence[Predictor]) -> "Groups":
        """The cells of the factors between people, if each has the two people that a variance needs."""
        factors = [p for p in predictors if len(p.levels) > 1 and not p.varies_within(participant)]
        of_row = codes_of(len(participant), *(factor.values for factor in factors))
        if not factors or np.bincount(of_row[some_row_of(participant)]).min() < 2:
            return cls.one(len(participant))
        names = [", ".join(f.levels[f.values[row]] for f in factors) for row in some_row_of(of_row)]
        return cls(tuple(names), of_row)


class RandomFactor:
    """The participants or the pictures, each with an intercept and a slope for each term that varies in them.

    covariates: those of one column that get a slope too, where they vary.
    of_row: (rows,). columns: (rows, q), each row's entries in its unit's columns of Z. terms: each column's.
    variance_of: (units, q), which of `variances` each column has. `absent` are those that stay at zero.
    """

    def __init__(
        self,
        name: str,
        of_row: Ints,
        predictors: Sequence[Predictor],
        covariates: Sequence[Predictor],
        groups: Groups,
        as_lmer: bool,
    ) -> None:
        self.name, self.of_row, self.count = name, of_row, int(of_row.max()) + 1
        self.crossing = Crossing([p for p in predictors if p.varies_within(of_row)], len(of_row))
        self.covariates = [covariate for covariate in covariates if covariate.varies_within(of_row)]
        self.columns = np.hstack([self.crossing.columns, *(each.columns[:, 1:] for each in self.covariates)])
        self.terms = [*self.crossing.terms, *((covariate.name,) for covariate in self.covariates)]
        # `||` in lmer gives each column its own variance. One for a term does not depend on the levels' order.
        by_group = [
            [
                Variance(name, term, group, column if as_lmer else None)
                for column, term in enumerate(self.terms)
            ]
            for group in groups.names
        ]
        self.variances = list(dict.fromkeys(variance for columns in by_group for variance in columns))
        index = np.array([[self.variances.index(variance) for variance in columns] for columns in by_group])
        self.variance_of = index[groups.of_row[some_row_of(of_row)]]

        # With one row in each cell of a unit, the highest term and the residual are the same thing. Keeping
        # both lets the levels correlate negatively, as a paired t test does, but is not what lmer is given.
        highest = self.crossing.terms[-1]
        self.has_one_row_a_cell = self._has_one_row_a_cell()
        drops_highest = self.has_one_row_a_cell and (as_lmer or not highest)
        self.absent = {variance for variance in self.variances if drops_highest and variance.term == highest}

    def _has_one_row_a_cell(self) -> bool:
        predictors, rows = self.crossing.predictors, len(self.of_row)
        if not all(predictor.levels for predictor in predictors):
            return False
        return codes_of(rows, self.of_row, *(predictor.values for predictor in predictors)).max() + 1 == rows


class ResidualCovariance:
    """R. Each group has a variance σ², and may have a covariance τ between a person's rows on one picture.

    Of n such rows, the differences have variance σ² and the scaled sum has σ² + n τ. The second parameter is
    that variance at the largest n. So τ may be negative, as it is for ROIs that compete for a trial's time.

    class_of: (rows,), rotated rows that share a variance. variance_map: (classes, variances), their variances.
    """

    def __init__(self, groups: Groups, pair: Ints | None) -> None:
        rows = len(groups.of_row)
        self.variances = [Variance(RESIDUAL, group=group) for group in groups.names]
        self.most_repeats = 1
        self._pair = pair
        if pair is None:
            self.class_of, self.variance_map = groups.of_row, np.eye(len(groups.names))
            return
        self.variances += [Variance(REPEATS, group=group) for group in groups.names]
        repeats = np.bincount(pair)[pair]
        self.most_repeats = int(repeats.max())
        holds_sum = some_row_of(pair)[pair] == np.arange(rows)
        share = np.where(holds_sum, repeats / self.most_repeats, 0)
        self.class_of = codes_of(rows, groups.of_row, share)
        row = some_row_of(self.class_of)
        in_group = np.eye(len(groups.names))[groups.of_row[row]]
        self.variance_map = np.hstack([in_group * (1 - share[row, None]), in_group * share[row, None]])

        # Householder's reflection I - 2 u u', which swaps a pair's one row with the direction of its sum.
        direction = holds_sum - 1 / np.sqrt(repeats)
        length = np.sqrt(np.bincount(pair, direction**2))[pair]
        self._mirror = np.divide(direction, length, out=np.zeros(rows), where=repeats > 1)

    def rotate(self, columns: Floats) -> Floats:
        """(rows, k) in the coordinates where R is diagonal. Rotating again undoes it."""
        if self._pair is None:
            return columns
        along = np.zeros((self._pair.max() + 1, columns.shape[1]))
        np.add.at(along, self._pair, self._mirror[:, None] * columns)
        return columns - 2 * self._mirror[:, None] * along[self._pair]
