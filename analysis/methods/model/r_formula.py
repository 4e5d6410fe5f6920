"""A fitted model as lmer's formula. Users' names enter it only as plain identifiers.

lmer has one residual variance, and no negative covariances. Both can be written as further random effects:
- a group's residual variance is the least of all groups', plus that of an effect with a level for every row;
- a covariance τ < 0 among up to n rows is a residual variance of σ² + n τ,
  plus a variance of -τ for each of the n - 1 contrasts among those rows.
"""

import re

import numpy as np

from analysis._base.arrays import Floats
from analysis.inference.mixed import Fit
from analysis.inference.mixed.random import PARTICIPANT, REPEATS, RESIDUAL, RandomFactor, Variance
from analysis.methods.model.rows import Rows

_RESERVED = {"if", "else", "repeat", "while", "function", "for", "in", "next", "break"}
# Our other columns have a dot in their names, which a user's never has.
_OURS = {"row", "participant", "stimulus"}


class Formula:
    """names: R's for the outcome, the factors and the covariates. extra: further (rows,) columns of the data.

    slots: the contrasts among the rows that covary, if any are needed.
    """

    def __init__(self, fit: Fit, rows: Rows, outcome: str, is_logged: bool) -> None:
        self._fit, self._model, self._rows = fit, fit.model, rows
        model, groups = fit.model, fit.model.groups
        self.names = _identifiers([outcome, *(each.name for each in (*rows.factors, *rows.covariates))])
        self.outcome = self.names[outcome]

        self.extra: dict[str, Floats] = {
            f"unit.mean{n}": column for n, column in enumerate(model.unit_means.T, 1)
        }
        self.unit_means = list(self.extra)
        if len(groups.names) > 1:
            self.extra |= {
                self._dummy(name): 1.0 * (groups.of_row == n) for n, name in enumerate(groups.names)
            }
        self.repeats = "participant:stimulus"  # whose rows covary
        if model.has_rows_of_trials and not model.pool_variances:
            self.repeats = "trial.number"
            self.extra[self.repeats] = rows.trial_id + 1.0
        is_negative = any(value < 0 for value in fit.components.values())
        self.slots = [f"slot.{n}" for n in range(1, model.equations.residuals.most_repeats) if is_negative]

        self.random = [*self._of_units(model.people), *self._of_units(model.pictures), *self._of_rows()]
        response = f"log({self.outcome})" if is_logged else self.outcome
        self.text = f"{response} ~ {' + '.join([*self._fixed(), *self.random])}"

    @property
    def shares_variances(self) -> bool:
        """Whether some columns of a random term have one variance, which a formula cannot say."""
        has_contrasts = any(len(units.terms) > len(set(units.terms)) for units in self._model.equations.units)
        return (has_contrasts and not self._model.pool_variances) or len(self.slots) > 1

    def _fixed(self) -> list[str]:
        crossed = [self.names[factor.name] for factor in self._rows.factors]
        added = [self.names[covariate.name] for covariate in self._model.fixed.kept]
        if self._model.fixed_pictures:
            (crossed if self._model.fixed_pictures == "effects" else added).append("stimulus")
        return [" * ".join(crossed) or "1", *added, *self.unit_means]

    def _of_units(self, units: RandomFactor) -> list[str]:
        """The random terms of people or of pictures: for each group, the columns whose variance is estimated."""
        crossed = [
            ":".join(f"{self.names[name]}.{index}" for name, index in contrast.items()) or "1"
            for contrast in units.crossing.contrasts
        ]
        slopes = [f"{self.names[each.name]}.{'1' if each.levels else 'z'}" for each in units.covariates]
        parts = []
        for indices in np.unique(units.variance_of, axis=0):
            variances = [units.variances[index] for index in indices]
            left_out = self._counted_as_residual(units, variances[: len(crossed)])
            columns = [
                column
                for column, variance in zip(crossed + slopes, variances, strict=True)
                if variance in self._model.variances and variance != left_out
            ]
            if columns:
                columns.sort(key=lambda column: (column != "1", column.count(":"), column))
                unit = "participant" if units.name == PARTICIPANT else "stimulus"
                parts.append(self._term(columns, variances[0].group, unit))
        return parts

    def _counted_as_residual(self, units: RandomFactor, variances: list[Variance]) -> Variance | None:
        """The variance that cannot be told from the residual's, if there is one.

        That happens where a person or picture has only one row in each cell. The least of its variances is then counted
        as residual.
        """
        if not units.has_one_row_a_cell or any(each not in self._model.variances for each in variances):
            return None
        return min(reversed(variances), key=lambda variance: self._fit.components[variance])

    def _of_rows(self) -> list[str]:
        found, most = self._fit.components, self._model.equations.residuals.most_repeats
        parts, residuals = [], {}
        for group in self._model.groups.names:
            covariance = found.get(Variance(REPEATS, group=group))
            residuals[group] = found.get(Variance(RESIDUAL, group=group), 0) + most * min(covariance or 0, 0)
            if covariance is not None:
                parts.append(self._term(self.slots if covariance < 0 else ["1"], group, self.repeats))
        quietest = min(residuals, key=lambda group: residuals[group])
        return parts + [self._term(["1"], group, "row") for group in residuals if group != quietest]

    def _term(self, columns: list[str], group: str, unit: str) -> str:
        if group and len(self._model.groups.names) > 1:
            columns = [f"{self._dummy(group)}:{column}".removesuffix(":1") for column in columns]
        effects = " + ".join(columns if columns[0] == "1" else ["0", *columns])
        return f"({effects} {'||' if len(columns) > 1 else '|'} {unit})"

    def _dummy(self, group: str) -> str:
        return f"in.group{self._model.groups.names.index(group) + 1}"


def _identifiers(names: list[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for name in names:
        plain = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")
        plain = plain if plain[:1].isalpha() else f"x{plain}"
        while plain in _RESERVED | _OURS | {"slot", *found.values()}:
            plain += "_"
        found[name] = plain
    return found
