"""The questions that are put to a fit: every effect, every marginal mean, and every pair of levels."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats
from analysis._base.words import ALPHA
from analysis.inference.mixed import Estimates, Fit, Predictor, Weights
from analysis.inference.pvalues import holm
from analysis.methods.model.rows import Rows

Levels = dict[str, str]  # by factor


@dataclass(frozen=True)
class ModelEstimate:
    """An estimate on the model's scale. Only its value is known if the fit is exact."""

    value: float
    standard_error: float | None = None
    df: float | None = None
    ci: tuple[float, float] | None = None


@dataclass(frozen=True)
class FTest:
    F: float
    df1: int
    df2: float
    p: float
    p_adjusted: float  # over all effects

    @property
    def passes(self) -> bool:
        return self.p_adjusted <= ALPHA


@dataclass(frozen=True)
class FixedEffect:
    """`size` is there for one degree of freedom: the first level less the second, or a covariate's slope."""

    names: tuple[str, ...]
    is_covariate: bool
    size: ModelEstimate | None
    test: FTest | None
    on_these_pictures: FTest | None


@dataclass(frozen=True)
class MarginalMean:
    levels: Levels
    size: ModelEstimate
    people: int
    pictures: int
    trials: int
    reached: float | None
    median_person: (
        float | None
    )  # of the participants' own plain means, on the outcome's scale. None for a wait.


@dataclass(frozen=True)
class PairwiseContrast:
    """The first level less the second, at some levels of other factors. Its interval is corrected like its p."""

    factor: str
    pair: tuple[str, str]
    within: Levels
    size: ModelEstimate
    p: float | None
    p_adjusted: float | None

    @property
    def passes(self) -> bool:
        return self.p_adjusted is not None and self.p_adjusted <= ALPHA


def terms_of(factors: Sequence[Predictor]) -> list[tuple[Predictor, ...]]:
    """The intercept, the main effects, and then the interactions."""
    return [term for order in range(len(factors) + 1) for term in itertools.combinations(factors, order)]


def effects_of(fit: Fit, rows: Rows) -> tuple[FixedEffect, ...]:
    """Type III tests: of marginal means that weigh all levels of the other factors equally."""
    covariates = [each for each in rows.covariates if _is_testable(fit, each)]
    terms = [*terms_of(rows.factors)[1:], *((each,) for each in covariates)]
    questions = [{each.name: _against_first(each) for each in term} for term in terms]
    if (
        fit.model.pool_variances
        and len(terms) == 1
        and not fit.model.fixed_pictures
        and len(terms[0][0].levels) > 2
    ):
        questions = [{terms[0][0].name: _one_after_another(terms[0][0])}]
    tests = _corrected(fit, questions, on_these_pictures=False)
    narrower = _corrected(fit, questions if fit.model.pictures_are_random else [], on_these_pictures=True)
    effects = []
    for term, question, test, narrow in itertools.zip_longest(terms, questions, tests, narrower):
        sizes = _sizes(fit.estimate(question))
        size = sizes[0] if len(sizes) == 1 else None
        effects.append(FixedEffect(tuple(question), term[0] in covariates, size, test, narrow))
    return tuple(effects)


def _is_testable(fit: Fit, covariate: Predictor) -> bool:
    """Whether a covariate gets a test. It does not if it follows from the other predictors.

    Nor does one with more than two labels that varies within people or pictures, since it would need a random slope
    that it lacks. With `pool_variances` it is tested all the same, as lmer would do.
    """
    model = fit.model
    if covariate.name not in model.fixed.columns_of:
        return False
    varies = any(covariate.varies_within(units.of_row) for units in model.equations.units)
    return model.pool_variances or len(covariate.levels) <= 2 or not varies


def _against_first(predictor: Predictor) -> Floats:
    """The first level less each other one, which is lmerTest's basis. For a number, its slope."""
    if not predictor.levels:
        return np.array([0.0, 1.0])
    each = np.eye(len(predictor.levels))
    return each[:, :1] - each[:, 1:]


def _one_after_another(factor: Predictor) -> Floats:
    """lmerTest's basis for a factor that is alone in the model: that of sequential sums of squares."""
    root = np.linalg.cholesky(factor.columns.T @ factor.columns)
    return np.linalg.solve(factor.coding.T, (root / np.diag(root))[:, 1:])


def _corrected(fit: Fit, questions: Sequence[Weights], on_these_pictures: bool) -> list[FTest]:
    if fit.is_exact or not questions:
        return []
    tests = [fit.test(question, on_these_pictures) for question in questions]
    adjusted = holm(np.array([test.p for test in tests])).tolist()
    return [FTest(test.F, test.df1, test.df2, test.p, p) for test, p in zip(tests, adjusted, strict=True)]


def means_of(fit: Fit, rows: Rows, is_share: bool) -> tuple[MarginalMean, ...]:
    """The model's marginal means.

    With `is_share`, their intervals stop at 0 and 1, where no true value can lie beyond.
    """
    means = []
    for term in terms_of(rows.factors):
        sizes = _sizes(fit.estimate({factor.name: np.eye(len(factor.levels)) for factor in term}))
        for levels, size in zip(_cells(term), sizes, strict=True):
            own = np.ones(len(rows.values), bool)
            for factor in term:
                own &= factor.values == factor.levels.index(levels[factor.name])
            units = rows.participant.values, rows.picture.values, rows.trial_id
            people, pictures, trials = (len(np.unique(unit[own])) for unit in units)
            reached = None if rows.reached is None else float(rows.reached[own].mean())
            if is_share and size.ci and 0 <= size.value <= 1:
                size = replace(size, ci=(max(size.ci[0], 0), min(size.ci[1], 1)))
            own_means = pd.Series(rows.values[own]).groupby(rows.participant.values[own]).mean()
            median = float(own_means.median()) if people and rows.reached is None else None
            means.append(MarginalMean(levels, size, people, pictures, trials, reached, median))
    return tuple(means)


def contrasts_of(fit: Fit, factors: Sequence[Predictor]) -> tuple[PairwiseContrast, ...]:
    """Each factor's pairs: over the other factors, and in each cell of one or more of them."""
    return tuple(
        contrast
        for term in terms_of(factors)
        for factor in term
        for contrast in _family(
            fit, factor, [other for other in factors if other in term and other is not factor], factors
        )
    )


def _family(
    fit: Fit, factor: Predictor, others: list[Predictor], factors: Sequence[Predictor]
) -> list[PairwiseContrast]:
    """The m pairs of one factor's levels, corrected together: p_adjusted = 1 - (1 - p)^m (Šidák, 1967)."""
    from scipy.special import stdtr

    each = np.eye(len(factor.levels))
    first, second = np.triu_indices(len(each), 1)
    weights = {other.name: np.eye(len(other.levels)) for other in others}
    found = fit.estimate(weights | {factor.name: each[:, first] - each[:, second]})
    count = len(found.value)
    sizes = _sizes(found, alpha=1 - (1 - ALPHA) ** (1 / count))
    # Estimates come in the order of the model's factors.
    term = [one for one in factors if one is factor or one in others]
    pairs = list(itertools.combinations(factor.levels, 2))
    contrasts = []
    for labels, size in zip(
        itertools.product(*(pairs if one is factor else one.levels for one in term)), sizes, strict=True
    ):
        within: dict[str, Any] = dict(zip((one.name for one in term), labels, strict=True))
        pair, p, adjusted = within.pop(factor.name), None, None
        if size.standard_error:
            p = float(2 * stdtr(size.df, -abs(size.value) / size.standard_error))
            adjusted = 1.0 if p >= 1 else float(-np.expm1(count * np.log1p(-p)))
        contrasts.append(PairwiseContrast(factor.name, pair, within, size, p, adjusted))
    cells = _cells(others)
    return sorted(contrasts, key=lambda contrast: cells.index(contrast.within))


def _cells(factors: Sequence[Predictor]) -> list[Levels]:
    names = [factor.name for factor in factors]
    return [
        dict(zip(names, levels, strict=True)) for levels in itertools.product(*(f.levels for f in factors))
    ]


def _sizes(found: Estimates, alpha: float = ALPHA) -> list[ModelEstimate]:
    from scipy.special import stdtrit

    half_widths = stdtrit(found.df, 1 - alpha / 2) * found.standard_error
    columns = (each.tolist() for each in (found.value, found.standard_error, found.df, half_widths))
    return [
        ModelEstimate(value, error, df, (value - half, value + half))
        if error
        else ModelEstimate(round(value, 12))
        for value, error, df, half in zip(*columns, strict=True)
    ]
