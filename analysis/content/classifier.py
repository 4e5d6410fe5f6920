"""Telling a thing from the rest by a few examples, and choosing the next examples to ask about."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats
from analysis._base.errors import GazediffError
from analysis.content.features import fixation_features, pictured, unit_length
from analysis.study.model import Study
from analysis.study.rois.searches import Example

CROPS_A_SCREEN = 12
_POOL_SIZE = 8_000
# Before any answer, the thing is where the cosine with the mean example passes this.
_LEAST_COSINE, _LOG_ODDS_PER_COSINE = 0.2, 6
_WEIGHT_VARIANCE, _INTERCEPT_VARIANCE = 20, 1
# Most of what people look at is something else, so random fixations count as faint answers of no.
_RANDOM_COUNT, _RANDOM_WEIGHT = 300, 0.01
# A thing scores lower on pictures that gave no example, so both of these lean towards yes.
_YES_WEIGHT, _ADDED_LOG_ODDS = 1.5, 0.5
_SHARE_NEAR_THE_EDGE = 0.05

Point = tuple[str, float, float]  # image, x, y


def looked_at(study: Study) -> pd.DataFrame:
    """`stimulus`, `x` and `y` of the fixations on pictures. Nothing else is read, so all that follows is blind."""
    has_picture = study.fixations["stimulus"].isin([each.name for each in pictured(study)]).to_numpy()
    rows = study.fixations.loc[has_picture & ~(study.blank | study.off_image | study.excluded)]
    if rows.empty:
        raise GazediffError("No fixation lies on a picture.")
    return rows[["stimulus", "x", "y"]]


def points_of(rows: pd.DataFrame) -> list[Point]:
    return list(rows.itertuples(index=False, name=None))


@lru_cache(maxsize=2)
def _pool(study: Study) -> tuple[pd.DataFrame, np.ndarray]:
    """Fixations in random order, and their features."""
    rows = looked_at(study)
    rows = rows.iloc[np.random.default_rng(0).permutation(len(rows))[:_POOL_SIZE]]
    return rows, fixation_features(study, rows)


def _features_of(study: Study, examples: Sequence[Example]) -> np.ndarray:
    return fixation_features(study, pd.DataFrame(examples, columns=Example._fields))


@dataclass(frozen=True, eq=False)
class Classifier:
    """Log odds are 6 (cos(f - m, e) - 0.2) + w · (f - m) + b, for a feature f of length 1."""

    mean: np.ndarray  # m, of the study's fixations
    likeness: np.ndarray  # e, the mean of the examples of the thing, less m, at length 1
    weights: np.ndarray  # w
    intercept: float = 0  # b

    def log_odds(self, features: np.ndarray) -> Floats:
        """(...,) from (..., FEATURES). The thing is where they are positive."""
        centred = features - self.mean
        cosine = unit_length(centred) @ self.likeness
        return _LOG_ODDS_PER_COSINE * (cosine - _LEAST_COSINE) + centred @ self.weights + self.intercept


def classifier_of(study: Study, examples: Sequence[Example]) -> Classifier:
    """Likeness to the examples alone while all say yes. Once some say no, a regression corrects it."""
    is_thing = np.array([each.is_thing for each in examples], bool)
    if not is_thing.any():
        raise GazediffError("There is no example of the thing yet. Give at least one point that is on it.")
    pool, features = _pool(study)[1], _features_of(study, examples)
    mean = pool.mean(axis=0)
    by_likeness = Classifier(mean, unit_length(features[is_thing].mean(axis=0) - mean), np.zeros_like(mean))
    if is_thing.all():
        return by_likeness
    random = pool[:_RANDOM_COUNT]
    features = np.vstack([features, random])
    weights, intercept = logistic_regression(
        features - mean,
        np.r_[is_thing, np.zeros(len(random), bool)],
        np.r_[np.where(is_thing, _YES_WEIGHT, 1), np.full(len(random), _RANDOM_WEIGHT)],
        by_likeness.log_odds(features),
    )
    return Classifier(mean, by_likeness.likeness, weights.astype(np.float32), intercept + _ADDED_LOG_ODDS)


def logistic_regression(
    features: np.ndarray, is_yes: Bools, importance: Floats, offset: Floats
) -> tuple[Floats, float]:
    """The likeliest weights and intercept under normal priors, for log odds of offset + features · w + b.

    features: (cases, features). The others are (cases,).
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    design = np.column_stack([features, np.ones(len(features))])
    variance = np.r_[np.full(features.shape[1], _WEIGHT_VARIANCE), _INTERCEPT_VARIANCE]

    def loss_and_gradient(coefficients: Floats) -> tuple[float, Floats]:
        log_odds = offset + design @ coefficients
        loss = importance @ (np.logaddexp(0, log_odds) - is_yes * log_odds)
        gradient = (importance * (expit(log_odds) - is_yes)) @ design
        return loss + coefficients**2 @ (0.5 / variance), gradient + coefficients / variance

    best = minimize(loss_and_gradient, np.zeros(len(variance)), jac=True, method="L-BFGS-B").x
    return best[:-1], float(best[-1])


def doubtful_points(study: Study, examples: Sequence[Example]) -> list[Point]:
    """A screen of fixations near the classifier's edge, each of which stands for many others there."""
    classifier, (rows, pool) = classifier_of(study, examples), _pool(study)
    points, answered = points_of(rows), {each[:3] for each in examples}
    by_doubt = np.argsort(np.abs(classifier.log_odds(pool)), kind="stable")
    unanswered = {points[index]: index for index in by_doubt if points[index] not in answered}
    near = list(unanswered.values())[: max(CROPS_A_SCREEN, int(_SHARE_NEAR_THE_EDGE * len(pool)))]
    chosen = _representatives(pool[near] - classifier.mean, _features_of(study, examples) - classifier.mean)
    return [points[near[index]] for index in chosen]


def _representatives(candidates: np.ndarray, known: np.ndarray) -> list[int]:
    """One by one, the candidate that most raises all candidates' likeness to something known or chosen."""
    likeness = candidates @ candidates.T
    best_likeness = (candidates @ known.T).max(axis=1)
    chosen: list[int] = []
    for _ in range(min(CROPS_A_SCREEN, len(candidates))):
        gains = np.maximum(likeness - best_likeness, 0).sum(axis=1)
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        best_likeness = np.maximum(best_likeness, likeness[chosen[-1]])
    return chosen
