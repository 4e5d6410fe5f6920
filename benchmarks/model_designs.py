"""Simulated numbers a trial, in the designs that strain a mixed model. `effect` is planted in the factor `a`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Bools, Floats, Ints
from analysis.inference.mixed import MixedModel, Predictor

Rng = np.random.Generator


@dataclass(frozen=True)
class Trials:
    person: Ints
    picture: Ints
    factors: dict[str, Ints]
    values: Floats
    covariate: Floats | None = None
    trial: Ints | None = None  # where a trial has several rows

    def only(self, is_kept: Bools) -> "Trials":
        factors = {name: codes[is_kept] for name, codes in self.factors.items()}
        covariate = None if self.covariate is None else self.covariate[is_kept]
        trial = None if self.trial is None else self.trial[is_kept]
        return Trials(
            self.person[is_kept], self.picture[is_kept], factors, self.values[is_kept], covariate, trial
        )

    def model(self, pool_variances: bool = False) -> MixedModel:
        factors = [
            Predictor(name, codes.astype(int), tuple(map(str, range(codes.max() + 1))))
            for name, codes in self.factors.items()
        ]
        covariates = [] if self.covariate is None else [Predictor("x", self.covariate)]
        return MixedModel(
            self.person,
            self.picture,
            factors,
            covariates,
            pool_variances,
            tests_covariates=not pool_variances,
            trial=self.trial,
        )


def grid(*sizes: int) -> Ints:
    return np.indices(sizes).reshape(len(sizes), -1)


def each(rng: Rng, sd: float, *labels: Ints) -> Floats:
    """A normal value for each combination of the labels."""
    return rng.normal(0, sd, [label.max() + 1 for label in labels])[labels]


def usual(rng: Rng, person: Ints, picture: Ints, a: Ints, effect: float, noise: Floats | float = 1) -> Floats:
    """People and pictures differ in their level and in their effect. `noise` is an SD."""
    people = each(rng, 0.5, person) + each(rng, 0.2, person, a)
    pictures = each(rng, 0.5, picture) + each(rng, 0.2, picture, a)
    return people + pictures + effect * (a == 0) + noise * rng.normal(size=len(a))


def counterbalanced(rng: Rng, effect: float, people: int = 24, pictures: int = 16, levels: int = 2) -> Trials:
    person, picture = grid(people, pictures)
    a = (person + picture) % levels
    return Trials(person, picture, {"a": a}, usual(rng, person, picture, a, effect))


def noisy_small_group(rng: Rng, effect: float) -> Trials:
    person, picture = grid(20, 16)
    a, b = (person >= 6).astype(int), (person + picture) % 2
    own = each(rng, 0.5, person) + each(rng, 0.2, person, b) + rng.normal(size=len(a))
    pictures = each(rng, 0.5, picture) + each(rng, 0.2, picture, a, b)
    return Trials(
        person, picture, {"a": a, "b": b}, own * np.where(a, 1, 2.5) + pictures + 3 * effect * (a == 0)
    )


def scaled_group(rng: Rng, effect: float, picture_sd: float) -> Trials:
    """Everything is 2.5 times as large in the small group, the pictures' effects too."""
    person, picture = grid(20, 12)
    a, b = (person >= 6).astype(int), (person + picture) % 2
    people = each(rng, 0.5, person) + each(rng, 0.2, person, b)
    values = people + each(rng, 0.5, picture) + each(rng, picture_sd, picture, b) + rng.normal(size=len(a))
    return Trials(person, picture, {"a": a, "b": b}, values * np.where(a, 1, 2.5) + 3 * effect * (a == 0))


def zero_or_one(rng: Rng, effect: float) -> Trials:
    person, picture = grid(24, 16)
    a = (person + picture) % 2
    return Trials(person, picture, {"a": a}, 1.0 * (usual(rng, person, picture, a, effect) > -1))


def rare_in_groups(rng: Rng, effect: float) -> Trials:
    """About 5% of trials are 1, so that a small group may have none."""
    person, picture = grid(20, 10)
    a = (person >= 6).astype(int)
    return Trials(person, picture, {"a": a}, 1.0 * (usual(rng, person, picture, a, 2 * effect) > 2.1))


def repeats(rng: Rng, effect: float) -> Trials:
    """Each person sees each picture in both levels, and has their own liking for it."""
    person, picture, a = grid(16, 12, 2)
    values = usual(rng, person, picture, a, effect) + each(rng, 1.5, person, picture)
    return Trials(person, picture, {"a": a}, values)


def repeats_within_a_level(rng: Rng, effect: float) -> Trials:
    person, picture, _ = grid(16, 12, 4)
    a = (person + picture) % 2
    values = usual(rng, person, picture, a, effect) + each(rng, 1, person, picture)
    return Trials(person, picture, {"a": a}, values)


def roi_as_factor(rng: Rng, effect: float) -> Trials:
    """Two ROIs and the rest of the picture share a trial's time."""
    person, picture, a = grid(20, 12, 3)
    pull = np.exp(0.7 * usual(rng, person, picture, a, 0) + 0.7 * effect * (a == 0) - (a == 2)).reshape(-1, 3)
    shares, kept = (pull / pull.sum(axis=1, keepdims=True)).ravel(), a < 2
    factors = {"a": a[kept], "b": (person + picture)[kept] % 2}
    return Trials(person[kept], picture[kept], factors, shares[kept])


def rois_on_one_picture(rng: Rng, effect: float) -> Trials:
    """Long trials give more to both ROIs, which are `b`. A quarter of the trials have the first level."""
    person, nth, b = grid(24, 30, 2)
    a = (each(rng, 1, person, nth) > -0.67).astype(int)
    values = each(rng, 0.5, person) + each(rng, 0.5, person, b) + each(rng, 0.9, person, nth)
    values += rng.normal(0, 0.45, len(a)) + effect / 2 * (a == 0)
    return Trials(person, 0 * person, {"a": a, "b": b}, values, trial=30 * person + nth)


def with_covariate(rng: Rng, effect: float) -> Trials:
    """The covariate differs between the levels, and has a slope that varies between people about zero."""
    person, picture = grid(24, 16)
    a = (person + picture) % 2
    x = a + rng.normal(size=len(a))
    values = usual(rng, person, picture, a, effect) + each(rng, 0.3, person) * (x - x.mean())
    return Trials(person, picture, {"a": a}, values, x)


def factor_of_pictures(rng: Rng, effect: float) -> Trials:
    person, picture = grid(20, 12)
    a = (picture < 5).astype(int)
    return Trials(person, picture, {"a": a}, usual(rng, person, picture, a, 2 * effect))


def chosen_levels(rng: Rng, effect: float) -> Trials:
    """People who remember more, and pictures that are remembered more, are also looked at differently."""
    person, picture = grid(24, 20)
    trait = each(rng, 1, person) + each(rng, 1, picture)
    a = (rng.logistic(size=len(person)) < trait).astype(int)
    return Trials(person, picture, {"a": a}, usual(rng, person, picture, a, effect) + 0.5 * trait)


def sparse(rng: Rng, effect: float) -> Trials:
    """Each person sees 20 pictures of 160."""
    person, place = grid(24, 20)
    picture = np.concatenate([rng.choice(160, 20, replace=False) for _ in range(24)])
    return Trials(person, picture, {"a": place % 2}, usual(rng, person, picture, place % 2, effect))


def rare_level(rng: Rng, effect: float, noise: float) -> Trials:
    """A fifth of the trials have the first level, with `noise` times the others' noise."""
    person, picture = grid(24, 20)
    a = ((person + picture) % 5 > 0).astype(int)
    values = usual(rng, person, picture, a, effect, noise=np.where(a, 1, noise))
    return Trials(person, picture, {"a": a}, values)


def correlated_slopes(rng: Rng, effect: float) -> Trials:
    """People and pictures differ in the first of three levels alone."""
    person, picture = grid(18, 18)
    a = (person + picture) % 3
    values = (each(rng, 0.7, person) + each(rng, 0.7, picture) + effect) * (a == 0) + rng.normal(size=len(a))
    return Trials(person, picture, {"a": a}, values)


def many_zeros(rng: Rng, effect: float) -> Trials:
    """Dwell on an ROI that two trials in three never reach."""
    person, picture = grid(24, 16)
    a = (person + picture) % 2
    is_reached = usual(rng, person, picture, a, effect) > 0.55
    return Trials(person, picture, {"a": a}, is_reached * rng.lognormal(6, 0.6, len(a)))


DESIGNS: dict[str, Callable[[Rng, float], Trials]] = {
    "24 people, 16 pictures": counterbalanced,
    "6 people, 6 pictures": lambda rng, effect: counterbalanced(rng, 2 * effect, 6, 6),
    "four levels": lambda rng, effect: counterbalanced(rng, effect, levels=4),
    "6 noisy people against 14": noisy_small_group,
    "6 against 14, all effects scaled": lambda rng, effect: scaled_group(rng, effect, 0.2),
    "the same, with large slopes of pictures": lambda rng, effect: scaled_group(rng, effect, 0.5),
    "0 or 1": zero_or_one,
    "a rare 1, 6 against 14": rare_in_groups,
    "repeats across levels": repeats,
    "repeats within a level": repeats_within_a_level,
    "ROI as a factor": roi_as_factor,
    "ROIs of many trials on one picture": rois_on_one_picture,
    "a rare level, twice as noisy": lambda rng, effect: rare_level(rng, effect, 2),
    "a rare level, half as noisy": lambda rng, effect: rare_level(rng, effect, 0.5),
    "correlated slopes": correlated_slopes,
    "dwell with many zeros": many_zeros,
    "a covariate": with_covariate,
    "a factor of pictures": factor_of_pictures,
    "levels that people choose": chosen_levels,
    "20 pictures each, of 160": sparse,
}
