"""The mean of a measure over trials, and its test against 0, with people and pictures both random."""

from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Floats
from analysis._base.words import ALPHA
from analysis.inference.mixed import MixedModel
from analysis.inference.verdicts import are_enough_people
from analysis.pipeline.finding import Interval
from analysis.pipeline.modelled import interval_of
from analysis.question.design import Design


@dataclass(frozen=True, kw_only=True)
class MeanEstimate:
    """It has no interval and no test where nothing varies."""

    value: float
    ci: Interval | None
    t: float | None
    df: float | None
    p: float | None
    people: int
    pictures: int
    holds_for_people: bool  # in general, and not only for these participants
    holds_for_pictures: bool


class MeanModels:
    """Fits mixed models to the values of a design's trials.

    Measures that are known for the same trials share a model.
    """

    def __init__(self, design: Design) -> None:
        self._person, self._picture = (
            design.trials[name].cat.codes.to_numpy().astype(int) for name in ("participant", "image")
        )
        self._models: dict[bytes, MixedModel] = {}

    def estimate(self, values: Floats) -> MeanEstimate:
        """values: (trials,), NaN where a trial has none. Some trial must have one."""
        from scipy.special import stdtr

        has_value = ~np.isnan(values)
        if (pattern := has_value.tobytes()) not in self._models:
            self._models[pattern] = MixedModel(self._person[has_value], self._picture[has_value], [])
        model = self._models[pattern]
        mean = model.fit(values[has_value]).estimate({})
        value, error, df = float(mean.value[0]), float(mean.standard_error[0]), float(mean.df[0])
        is_tested = error > 0 and df > 0
        return MeanEstimate(
            value=value,
            ci=interval_of(value, error, df, ALPHA) if is_tested else None,
            t=value / error if is_tested else None,
            df=df if is_tested else None,
            p=float(2 * stdtr(df, -abs(value / error))) if is_tested else None,
            people=model.people.count,
            pictures=model.pictures.count,
            holds_for_people=model.people_are_random and are_enough_people(model.people.count),
            holds_for_pictures=model.pictures_are_random,
        )

    @property
    def steps(self) -> list[str]:
        """Sentences for a methods section. They describe the model of the measure that the most trials have."""
        models = sorted(self._models.values(), key=lambda model: -model.residual_df)
        differ = any(each.steps != models[0].steps for each in models)
        return [
            *models[0].steps,
            *["A measure that only some trials have was given the model that those trials allow."] * differ,
        ]
