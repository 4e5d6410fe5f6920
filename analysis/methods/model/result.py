"""What a model shows, and its tables."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from analysis.methods.measures.definitions import Measure
from analysis.methods.model import wording
from analysis.methods.model.findings import (
    FixedEffect,
    FTest,
    Levels,
    MarginalMean,
    ModelEstimate,
    PairwiseContrast,
)
from analysis.methods.model.r_code import DATA_FILE, SCRIPT_FILE, Script, data_for
from analysis.methods.model.residuals import Residuals
from analysis.methods.model.rows import rows_of
from analysis.pipeline.result import Result
from analysis.study.csv_text import csv_bytes

if TYPE_CHECKING:
    from analysis.methods.model.request import ModelRequest  # noqa: F401 (named in quotes)

_NO_TEST = dict.fromkeys(["F", "df1", "df2", "p", "p_adjusted"])


@dataclass(frozen=True)
class VarianceRow:
    source: str
    term: str
    group: str
    variance: float


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ModelResult(Result["ModelRequest"]):
    """What `model` returns. It has all that a `Result` has, and its `table` has a row for each effect.

    Attributes
    ----------
    effects
        Each main effect, interaction and covariate, with its `size` and its F `test`.
    means
        The estimated marginal means: overall, and then for each main effect and interaction.
    contrasts
        The differences between pairs of levels.
    variances
        The variances of participants, pictures and trials.
    is_logged
        Whether the logarithm was modelled. Then the attributes are on that scale, and the tables give geometric means
        and their ratios.
    formula, r_code
        The same model for R.

    Examples
    --------
    >>> effect = model(study, "dwell_ms", ["condition"], names=["target"]).effects[0]
    >>> round(effect.size.value), effect.test.passes
    (808, True)
    """

    measure: Measure
    rois: tuple[str, ...]
    is_logged: bool
    limit: float | None  # of a restricted mean
    levels: dict[str, tuple[str, ...]]  # of the factors and covariates
    effects: tuple[FixedEffect, ...]
    means: tuple[MarginalMean, ...]  # overall, and then of each main effect and interaction
    contrasts: tuple[PairwiseContrast, ...]
    variances: tuple[VarianceRow, ...]
    total_sd: float
    residuals: Residuals | None
    is_of_people_in_general: bool
    pictures_are_random: bool
    steps: tuple[str, ...]
    script: Script

    @property
    def overall(self) -> MarginalMean:
        return self.means[0]

    @property
    def is_exact(self) -> bool:
        return self.residuals is None

    @property
    def has_labels(self) -> bool:
        """Whether the outcome is a column of two labels, taken as 1 and 0."""
        return not self.measure.rule and self.measure.label != self.request.measure

    def means_by(self, *factors: str) -> list[MarginalMean]:
        return [mean for mean in self.means if set(mean.levels) == set(factors)]

    def shown(self, value: float) -> float:
        """Turn a value on the model's scale, which may be logarithmic, into the outcome's own unit."""
        return float(np.exp(value)) if self.is_logged else value

    def cohens_d(self, size: ModelEstimate) -> float | None:
        return size.value / self.total_sd if self.total_sd else None

    @property
    def formula(self) -> str:
        return self.script.formula

    @property
    def r_code(self) -> str:
        """It reads `r_data` from the file trials.csv."""
        return self.script.code

    @property
    def r_data(self) -> pd.DataFrame:
        return data_for(self.script, rows_of(self.study, self.request))

    @property
    def r_files(self) -> dict[str, bytes]:
        data = self.r_data.assign(**{"simulated.data": True}) if self.simulated else self.r_data
        return {SCRIPT_FILE: self.r_code.encode(), DATA_FILE: csv_bytes(data)}

    @property
    def answer(self) -> str:
        return wording.answer(self)

    @property
    def detail(self) -> str:
        return wording.detail(self)

    def results(self) -> str:
        return wording.results_text(self)

    def methods(self) -> str:
        return wording.method_text(self)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each effect. A model without any has its mean."""
        return pd.DataFrame([self._effect(each) for each in self.effects] or [self._mean(self.overall, True)])

    @property
    def more_tables(self) -> Mapping[str, pd.DataFrame]:
        return {name: pd.DataFrame(rows) for name, rows in self._tables().items() if rows}

    def numbers(self) -> dict[str, Any]:
        return {
            "outcome": self.request.measure,
            "scale": "log" if self.is_logged else "plain",
            "effects": [self._effect(each) for each in self.effects],
            **{name.replace(" ", "_"): rows for name, rows in self._tables().items()},
            "formula": self.formula,
            "r_code": self.r_code,
            "results": self.results(),
            "methods": self.methods(),
        }

    def _tables(self) -> dict[str, list[dict[str, Any]]]:
        cells = self.means_by(*self.request.crossed)
        shape = asdict(self.residuals) if self.residuals else {}
        return {
            "means": [self._mean(each, False) for each in cells],
            "marginal means": [self._mean(each, True) for each in self.means if each not in cells],
            "contrasts": [self._contrast(each) for each in self.contrasts if not each.within],
            "simple effects": [self._contrast(each) for each in self.contrasts if each.within],
            "effects on these images": [
                {"effect": ":".join(each.names)} | self._test(each.on_these_pictures, on_these_pictures=True)
                for each in self.effects
                if each.on_these_pictures
            ],
            "variances": [
                asdict(each)
                | {"group": each.group or None, "sd": each.variance**0.5 if each.variance >= 0 else None}
                for each in self.variances
            ],
            "residuals": [{name: value for name, value in shape.items() if not isinstance(value, tuple)}]
            * bool(shape),
        }

    def _effect(self, effect: FixedEffect) -> dict[str, Any]:
        size = effect.size
        is_slope = effect.is_covariate and not self.levels[effect.names[0]]
        return {
            "effect": ":".join(effect.names),
            "ratio" if self.is_logged else "difference": size and self.shown(size.value),
            **self._ends(size),
            "cohens_d": None if size is None or is_slope else self.cohens_d(size),
            **self._test(effect.test, on_these_pictures=not self.pictures_are_random),
        }

    def _test(self, test: FTest | None, on_these_pictures: bool) -> dict[str, Any]:
        """With whom and which images it holds for, if it passes."""
        reach = wording.reach(self, on_these_pictures) if test and test.passes else None
        return (asdict(test) if test else _NO_TEST) | {"holds_for": reach}

    def _mean(self, mean: MarginalMean, names_effect: bool) -> dict[str, Any]:
        numbers = {
            "mean": self.shown(mean.size.value),
            **self._ends(mean.size),
            **self._error(mean.size),
            "median_person": mean.median_person,
            "people": mean.people,
            "pictures": mean.pictures,
            "trials": mean.trials,
            **({} if self.limit is None else {"share_reached": mean.reached, "limit": self.limit}),
        }
        taken = {"effect", *numbers}
        labels = {
            f"{name}_label" if name in taken else name: mean.levels.get(name) for name in self.request.crossed
        }
        return ({"effect": ":".join(mean.levels) or "overall"} if names_effect else {}) | labels | numbers

    def _contrast(self, contrast: PairwiseContrast) -> dict[str, Any]:
        size = contrast.size
        return {
            "factor": contrast.factor,
            "first": contrast.pair[0],
            "second": contrast.pair[1],
            **({"within": _in_words(contrast.within)} if contrast.within else {}),
            "ratio" if self.is_logged else "difference": self.shown(size.value),
            **self._ends(size),
            "cohens_d": self.cohens_d(size),
            **self._error(size),
            "t": size.value / size.standard_error if size.standard_error else None,
            "p": contrast.p,
            "p_adjusted": contrast.p_adjusted,
        }

    def _ends(self, size: ModelEstimate | None) -> dict[str, float | None]:
        low, high = map(self.shown, size.ci) if size and size.ci else (None, None)
        return {"ci_low": low, "ci_high": high}

    def _error(self, size: ModelEstimate) -> dict[str, float | None]:
        return {
            "standard_error_of_log" if self.is_logged else "standard_error": size.standard_error,
            "df": size.df,
        }


def _in_words(levels: Levels) -> str:
    return ", ".join(f"{factor} = {level}" for factor, level in levels.items())
