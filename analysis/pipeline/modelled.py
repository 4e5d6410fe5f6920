"""A comparison's term as a mixed model of numbers that each trial has."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints, helmert
from analysis._base.cores import on_cores
from analysis._base.errors import GazediffError
from analysis._base.words import ALPHA
from analysis.inference.mixed import Fit, MixedModel, Predictor
from analysis.pipeline.finding import Interval, Size
from analysis.question.covariates import covariate
from analysis.question.design import Design
from analysis.question.term import Term

LevelWeights = dict[str, Floats]


class TermModel:
    """Of those of a design's trials that have a measure. Pairs and simple effects are contrasts of this one model."""

    def __init__(self, design: Design, has_value: Bools) -> None:
        self._term, self._trials = design.term, design.trials[has_value]
        self._cell = design.cell[has_value]
        self.participant, self.picture = (
            self._trials[name].cat.codes.to_numpy().astype(int) for name in ("participant", "image")
        )
        study, timing = design.selection.study, design.selection.comparison.timing
        covariates = [
            _covariate(name, covariate(study, name, timing).iloc[self._trials.index])
            for name in self._term.adjust
        ]
        self.mixed: MixedModel | None = None
        if len(np.unique(self._cell)) == len(self._term.cells) or (self._term.is_slope and len(self._cell)):
            try:
                self.mixed = MixedModel(self.participant, self.picture, list(self._predictors()), covariates)
            except GazediffError:  # These trials cannot tell the effect from the other columns.
                self.mixed = None
        self._counts: dict[Term, dict[str, object]] = {}

    @cached_property
    def is_complete(self) -> bool:
        """Everybody has as many trials of each picture in each of their cells, and nothing else is in the model."""
        if self._term.is_slope or self._term.adjust:
            return False
        trials = pd.DataFrame({"person": self.participant, "cell": self._cell, "picture": self.picture})
        counts = trials.value_counts()
        cells_of_people = trials[["person", "cell"]].drop_duplicates()
        return bool(
            counts.nunique() == cells_of_people["person"].value_counts().nunique() == 1
            and len(counts) == len(cells_of_people) * trials["picture"].nunique()
        )

    def _predictors(self) -> Iterator[Predictor]:
        term = self._term
        other, level = np.divmod(self._cell, len(term.levels))
        if term.is_slope:
            yield Predictor(term.column, self._trials["value"].to_numpy(float))
        else:
            yield Predictor(term.column, level, term.levels)
        if term.other:
            yield Predictor(term.other, other, term.other_levels)

    @cached_property
    def _at_levels(self) -> Floats:
        """(the predictor's weights, levels). A slope's levels are the mean values of its two halves."""
        if not self._term.is_slope:
            return np.eye(len(self._term.levels))
        values = self._trials["value"]
        halves = values.groupby(self._cell % 2).mean().reindex([0, 1]).fillna(values.mean())
        return np.array([[1.0, 1.0], halves - values.mean()])

    @property
    def halves(self) -> tuple[float, ...]:
        return tuple(self._at_levels[1] + self._trials["value"].mean()) if self._term.is_slope else ()

    def effect_weights(self, asked: Term) -> LevelWeights:
        """Of the model's own term, or of one of its pairs or simple effects. Two levels give their difference."""
        own = (
            np.array([[0.0], [1.0]])
            if asked.is_slope
            else self._of_levels(asked) @ _differences(len(asked.levels))
        )
        others = self._of_other_levels(asked)
        return self._named(own, others @ _differences(others.shape[1]) if asked.other else others)

    def _of_levels(self, asked: Term) -> Floats:
        return self._at_levels[:, [self._term.levels.index(each) for each in asked.levels]]

    def _of_other_levels(self, asked: Term) -> Floats:
        all_levels = self._term.other_levels
        every = np.eye(len(all_levels))
        return every[:, [all_levels.index(asked.within)]] if asked.within else every

    def _named(self, own: Floats, others: Floats) -> LevelWeights:
        return {self._term.column: own} | ({self._term.other: others} if self._term.other else {})

    def mean_weights(self, asked: Term) -> LevelWeights:
        return self._named(self._of_levels(asked), self._of_other_levels(asked))

    def cell_weights(self, cell: int) -> LevelWeights:
        other, level = divmod(cell, len(self._term.levels))
        return self._named(self._at_levels[:, [level]], np.eye(len(self._term.other_levels))[:, [other]])

    def counts(self, asked: Term) -> dict[str, object]:
        """The people and pictures behind each of its cells, and behind them all."""
        if asked not in self._counts:
            term = self._term
            others = self._of_other_levels(asked).argmax(axis=0)
            cells = [
                other * len(term.levels) + term.levels.index(each)
                for other in others
                for each in asked.levels
            ]
            rows = [self._cell == cell for cell in cells]
            self._counts[asked] = {
                "people_by_cell": tuple(_distinct(self.participant[own]) for own in rows),
                "pictures_by_cell": tuple(_distinct(self.picture[own]) for own in rows),
                "people": _distinct(self.participant[np.any(rows, axis=0)]),
                "pictures": _distinct(self.picture[np.any(rows, axis=0)]),
            }
        return self._counts[asked]


def _distinct(codes: Ints) -> int:
    return int(np.count_nonzero(np.bincount(codes)))


def _differences(levels: int) -> Floats:
    """(levels, levels - 1) the weights that estimate the coefficients of `coding.contrasts`."""
    return helmert(levels) * np.sqrt(2)


def _covariate(name: str, values: pd.Series) -> Predictor:
    if not isinstance(values.dtype, pd.CategoricalDtype):
        return Predictor(name, values.to_numpy(float))
    codes, labels = pd.factorize(values)
    return Predictor(name, codes, tuple(labels))


@dataclass(frozen=True, eq=False)
class Modelled:
    """One measure. It has no fit where a level lacks it."""

    model: TermModel
    fit: Fit | None
    bounds: Interval = (-np.inf, np.inf)  # at which a mean's interval stops

    def size(self, asked: Term, adjusted_alpha: float = ALPHA) -> Size:
        """Of the model's term, or of one of its pairs or simple effects."""
        nothing = (None,) * len(asked.cells)
        size = Size(means=nothing, mean_cis=nothing, deviations=nothing, **self.model.counts(asked))  # type: ignore[arg-type]
        if (fit := self.fit) is None:
            return size
        means = fit.estimate(self.model.mean_weights(asked))
        # The model counts through the other factor's levels first, and cells through the term's own.
        order = np.arange(len(asked.cells)).reshape(len(asked.levels), -1).T.ravel()
        values = without_rounding(means.value, fit)
        weights = self.model.effect_weights(asked)
        test = fit.test(weights)
        size = replace(
            size,
            means=tuple(values[order].tolist()),
            mean_cis=tuple(
                bounded(
                    values[i],
                    interval_of(values[i], means.standard_error[i], means.df[i], ALPHA),
                    self.bounds,
                )
                for i in order
            ),
            at=self.model.halves,
            deviations=(_known(fit.total_sd),) * len(order),
            F=_known(test.F),
            df1=_known(test.df1),
            df=_known(test.df2),
            p_model=_known(test.p),
        )
        if not asked.is_signed:
            has_unit = fit.total_sd > 0 and not asked.is_slope
            spread = float(asked.effect_of(means.value[order]))
            return replace(size, cohens_f=spread / fit.total_sd if has_unit else None)
        effect = fit.estimate(weights)
        difference = float(without_rounding(effect.value, fit)[0])
        error, df = float(effect.standard_error[0]), float(effect.df[0])
        return replace(
            size,
            difference=difference,
            ci=interval_of(difference, error, df, ALPHA),
            ci_adjusted=interval_of(difference, error, df, adjusted_alpha),
            t=difference / error if error > 0 else None,
            cohens_d=difference / fit.total_sd if fit.total_sd > 0 and not asked.is_slope else None,
        )


def bounded(mean: float, interval: Interval | None, bounds: Interval) -> Interval | None:
    low, high = min(float(mean), bounds[0]), max(float(mean), bounds[1])
    return interval and (max(interval[0], low), min(interval[1], high))


def bounds_of(values: Floats) -> Interval:
    """The least and the greatest possible value: amounts cannot be below 0, nor shares above 1."""
    return (-np.inf, np.inf) if (values < 0).any() else (0.0, np.inf if (values > 1).any() else 1.0)


def without_rounding(estimates: Floats, fit: Fit) -> Floats:
    """Sets what is only rounding error to 0. An effect of 1e-15 would be significant if everybody had it."""
    scale = max(np.abs(fit.coefficients).max(), fit.total_sd)
    return np.where(np.abs(estimates) > 1e-10 * scale, estimates, 0)


def _known(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None


def interval_of(value: float, error: float, df: float, alpha: float) -> Interval | None:
    from scipy.special import stdtrit

    half_width = float(stdtrit(df, 1 - alpha / 2) * error)
    return (float(value) - half_width, float(value) + half_width) if np.isfinite(half_width) else None


def modelled(design: Design, values: Floats, are_alike: bool = False) -> Generator[Modelled, None, None]:
    """A model for each column of (the design's trials, measures) values, which are NaN where a trial has none.

    Where neighbouring columns `are_alike`, each fit starts from the last. Other columns are fitted side by side.
    """
    columns = _with_models(design, values)
    return _in_a_chain(columns) if are_alike else on_cores(_fitted, columns)


def _with_models(design: Design, values: Floats) -> Iterator[tuple[TermModel, Floats]]:
    """Columns that the same trials have share a model."""
    models: dict[bytes, TermModel] = {}
    for column in values.T:
        has_value = ~np.isnan(column)
        if (pattern := has_value.tobytes()) not in models:
            models[pattern] = TermModel(design, has_value)
        yield models[pattern], column


def _fitted(model: TermModel, column: Floats, start: Fit | None = None) -> Modelled:
    fit = model.mixed.fit(column[~np.isnan(column)], start) if model.mixed else None
    return Modelled(model, fit, bounds_of(column))


def _in_a_chain(columns: Iterable[tuple[TermModel, Floats]]) -> Generator[Modelled, None, None]:
    last: Modelled | None = None
    last_column: Floats = np.zeros(0)
    for model, column in columns:
        if last is None or not np.array_equal(column, last_column, equal_nan=True):
            last, last_column = _fitted(model, column, last.fit if last else None), column
        yield last
