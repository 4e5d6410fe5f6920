"""Correlations of people's scores with their traits, corrected together."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints, orthonormal, without
from analysis.inference.pvalues import step_down_maximum
from analysis.inference.reliability import FEWEST_DF
from analysis.inference.shuffles import permuted_within


@dataclass(frozen=True)
class Correlation:
    """Pearson's r of one score with one trait, both by their places, and the line of the score on the trait."""

    score: int
    trait: int
    r: float
    ci: tuple[float, float]
    rank_r: float
    p: float
    p_adjusted: float
    people: int
    df: int
    slope: float
    slope_se: float
    residual_sd: float


def correlations(
    scores: Floats, traits: Floats, held: Floats, group: Ints, shuffles: int, rng: np.random.Generator
) -> list[Correlation]:
    """Each pair that enough people have, and in which both vary.

    The interval is Fisher's and p is Student's. To adjust p, each trait is shuffled among the people of a group, and
    every pair is held against the strongest (Westfall and Young 1993). That needs no normal scores, and costs
    nothing for measures that say the same.

    scores: (people, scores) and traits: (people, traits), NaN where unknown.
    held: (people, columns) to hold equal, with each group's constant among them.
    """
    found, evidence = [], []
    for trait, values in enumerate(traits.T):
        has_trait = ~np.isnan(values)
        if has_trait.sum() <= FEWEST_DF:
            continue
        x, own_held = values[has_trait], held[has_trait]
        rest = without(orthonormal(own_held), x[:, None])[:, 0]
        shuffled = permuted_within(rest, group[has_trait], shuffles, rng)
        squared = shuffled**2
        for score, y in enumerate(scores[has_trait].T):
            has = ~np.isnan(y)
            if has.sum() <= FEWEST_DF:
                continue
            basis = orthonormal(own_held[has])
            if numbers := _estimate(x[has], y[has], basis):
                found.append({"score": score, "trait": trait, **numbers})
                evidence.append(_evidence(shuffled, squared, y, has, basis))
    adjusted = step_down_maximum(np.column_stack(evidence)) if found else np.zeros(0)
    return [
        Correlation(**each, p_adjusted=max(float(p), each["p"]))
        for each, p in zip(found, adjusted, strict=True)
    ]


def _estimate(x: Floats, y: Floats, basis: Floats) -> dict[str, Any] | None:
    from scipy.special import ndtri, stdtr

    pair, df = np.column_stack([x, y]), len(x) - basis.shape[1] - 1
    rest = without(basis, pair)
    x_squares, y_squares = squares = np.sum(rest**2, axis=0)
    if df + 1 < FEWEST_DF or (squares <= 1e-18 * np.sum(pair**2, axis=0)).any():
        return None
    r = float(np.clip(_pearson(rest), -1 + 1e-15, 1 - 1e-15))
    reach = ndtri(0.975) / np.sqrt(df - 1)
    residual_sd = float(np.sqrt(y_squares * (1 - r**2) / df))
    return {
        "r": r,
        "ci": tuple(np.tanh(np.arctanh(r) + np.array([-reach, reach])).tolist()),
        "rank_r": _pearson(without(basis, pd.DataFrame(pair.round(9)).rank().to_numpy())),
        "p": float(2 * stdtr(df, -abs(r) * np.sqrt(df / (1 - r**2)))),
        "people": len(x),
        "df": df,
        "slope": float(r * np.sqrt(y_squares / x_squares)),
        "slope_se": float(residual_sd / np.sqrt(x_squares)),
        "residual_sd": residual_sd,
    }


def _pearson(rest: Floats) -> float:
    x, y = rest.T
    return float(x @ y / (np.sqrt((x @ x) * (y @ y)) or np.inf))


def _evidence(shuffled: Floats, squared: Floats, y: Floats, has: Bools, basis: Floats) -> Floats:
    """(1 + shuffles,) the size of Fisher's z over its standard error, among the people who have the score."""
    columns = np.zeros((len(y), 1 + basis.shape[1]))
    columns[has] = np.column_stack([without(basis, y[has, None]), basis])
    products = shuffled @ columns
    x_squares = squared @ has - np.sum(products[:, 1:] ** 2, axis=1)
    r = products[:, 0] / np.sqrt(np.where(x_squares > 0, x_squares, np.inf) * np.sum(columns[:, 0] ** 2))
    return np.arctanh(np.minimum(np.abs(r), 1 - 1e-12)) * np.sqrt(has.sum() - basis.shape[1] - 2)
