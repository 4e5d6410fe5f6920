"""The model of one design, which any number of outcomes share."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from analysis._base.arrays import Floats, Ints
from analysis._base.errors import GazediffError
from analysis.inference.mixed.choices import add_unit_means
from analysis.inference.mixed.equations import Equations
from analysis.inference.mixed.fit import Fit
from analysis.inference.mixed.fixed import FixedEffects
from analysis.inference.mixed.predictors import Crossing, Predictor, codes_of, some_row_of
from analysis.inference.mixed.random import (
    PARTICIPANT,
    PICTURE,
    Groups,
    RandomFactor,
    ResidualCovariance,
    Variance,
)
from analysis.inference.mixed.reml import Reml
from analysis.inference.mixed.steps import steps_of


class MixedModel:
    """y = X β + participants' effects + pictures' effects + residual, fitted by REML.

    The predictors are fully crossed, and covariates are added. Participants and pictures each have an intercept
    and a slope for every term that varies within them, without correlations. A variance of zero is a result:
    nothing is dropped and fitted again.

    `pool_variances` gives lmer's `y ~ a * b + (1 + ... || participant) + (1 + ... || picture)`. Without it:
    - each group of people has its own variances, and the contrasts of one term share a variance;
    - a person's repeated rows on one picture covary;
    - levels that were not given at random are compared within people and pictures (see `choices`).

    participant, picture: (rows,), codes, which may have gaps. No value may be missing.
    tests_covariates: gives numbers and two-valued labels the random slopes that their own tests need.
    trial: (rows,), where a trial has a row for each ROI. Then it is a trial's rows that covary.
    """

    def __init__(
        self,
        participant: Ints,
        picture: Ints,
        predictors: Sequence[Predictor],
        covariates: Sequence[Predictor] = (),
        pool_variances: bool = False,
        tests_covariates: bool = False,
        trial: Ints | None = None,
    ) -> None:
        rows = len(participant)
        if not rows:
            raise GazediffError("No trial has a value to model.")
        self.pool_variances = pool_variances
        self.participants, person = np.unique(participant, return_inverse=True)
        image = codes_of(rows, picture)
        pair = codes_of(rows, person, image) if trial is None else codes_of(rows, trial)
        self.has_rows_of_trials = trial is not None

        self.fixed = FixedEffects(predictors, covariates, rows)
        self.fixed_pictures = self.fixed.fix_pictures(image)
        self.people_df = self.fixed.spare_units(person)
        self.people_are_random = self.people_df > 0
        self.pictures_are_random = not self.fixed_pictures and self.fixed.spare_units(image) > 0
        columns_of = self.fixed.columns_of if tests_covariates else {}
        sloped = [covariate for covariate in covariates if len(columns_of.get(covariate.name, ())) == 1]
        # The predictors whose mean in each participant, or picture, is a covariate.
        self.chosen: dict[str, list[str]] = {PARTICIPANT: [], PICTURE: []}
        before = self.fixed.columns.shape[1]
        if not pool_variances:
            self.chosen[PARTICIPANT] = add_unit_means(self.fixed, person, pair, sloped)
            if self.pictures_are_random:
                self.chosen[PICTURE] = add_unit_means(self.fixed, image, pair, sloped)
        self.unit_means = self.fixed.columns[:, before:]
        self.residual_df = rows - self.fixed.columns.shape[1]

        self.groups = Groups.one(rows) if pool_variances else Groups.of_people(person, predictors)
        self.people = RandomFactor(PARTICIPANT, person, predictors, sloped, self.groups, pool_variances)
        self.pictures = RandomFactor(PICTURE, image, predictors, sloped, Groups.one(rows), pool_variances)
        # Where each person has one picture, or each picture one person, a pair is a unit that is there already.
        has_repeats = max(self.people.count, self.pictures.count) < pair.max() + 1 < rows
        self.equations = Equations(
            [self.people, self.pictures] if self.pictures_are_random else [self.people],
            ResidualCovariance(self.groups, pair if has_repeats and not pool_variances else None),
            self.fixed.columns,
        )
        self.reml = Reml(self.equations)
        self.least_squares = np.linalg.pinv(self.fixed.columns)

    def fit(self, outcome: Floats, start: Fit | None = None) -> Fit:
        """Fit (rows,) values. `start` is this model's fit of a similar outcome, and only saves steps."""
        return Fit(self, np.asarray(outcome, dtype=float), start)

    @cached_property
    def variances(self) -> list[Variance]:
        """Those that the design can estimate: of participants, of pictures, and then of single rows."""
        estimated = [
            v for v, kept in zip(self.equations.variances, self.reml.is_estimated, strict=True) if kept
        ]
        return sorted(estimated, key=lambda v: {PARTICIPANT: 0, PICTURE: 1}.get(v.source, 2))

    @property
    def steps(self) -> list[str]:
        """Sentences for a methods section."""
        return steps_of(self)

    @cached_property
    def picture_draws(self) -> list[tuple[int, Ints, Floats]]:
        """What drawing the pictures adds to the covariance of β: θ (B' B)⁻¹ for each of a picture's columns.

        B is (pictures, k): what multiplies that column in X, and differs only between pictures. Usually it is a
        column of ones, which gives θ / N. Returns the index of θ, the k columns of X, and (B' B)⁻¹.
        """
        if not self.pictures_are_random:
            return []
        crossing, within, image = self.fixed.crossing, self.pictures.crossing, self.pictures.of_row
        between = Crossing([p for p in crossing.predictors if p not in within.predictors], len(image))
        by_picture = between.columns[some_row_of(image)]
        # Covariates that differ only between pictures multiply the intercept too.
        parts: list[tuple[Ints, Floats]] = [
            (np.flatnonzero(self.fixed.is_between(image)), self.fixed.between(image))
        ]
        for contrast in within.contrasts[1:]:
            columns = [crossing.contrasts.index(contrast | other) for other in between.contrasts]
            parts.append((np.array(columns), by_picture))
        parts += [(self.fixed.columns_of[each.name], by_picture[:, :1]) for each in self.pictures.covariates]
        variances = self.equations.source_of[self.equations.columns_of(self.pictures)][: len(parts)]
        return [
            (int(variance), columns, np.linalg.pinv(b.T @ b))
            for variance, (columns, b) in zip(variances, parts, strict=True)
        ]
