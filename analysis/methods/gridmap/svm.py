"""A linear SVM's accuracy on grid maps, with one participant left out at a time."""

from itertools import combinations

import numpy as np

from analysis._base.arrays import Floats, Ints, share
from analysis.methods.compare.accuracy import votes_of

# Beyond this many participants, they are left out in `_FOLDS` sets.
_MOST_LEFT_OUT_SINGLY, _FOLDS = 100, 20
# Every map both trains and is tested, so hits are not independent. In simulated studies accuracy varied 1.2 to 1.8
# times as much as a binomial would.
_DESIGN_EFFECT = 1.5
_TOLERANCE = 1e-3  # LIBSVM's, in units of the margin


def held_out_hits(maps: Floats, level: Ints, unit: Ints) -> Floats:
    """For (maps, cells), 1 where the level is decoded and 0 where not. Each pair of levels votes, and ties share."""
    products = maps @ maps.T
    distances = np.maximum(products.diagonal()[:, None] + products.diagonal() - 2 * products, 0)
    distances = share(distances, products.max())
    fold = unit if unit.max() < _MOST_LEFT_OUT_SINGLY else unit % _FOLDS
    folds, fold = np.unique(fold, return_inverse=True)
    wins = np.zeros((level.max() + 1, len(maps)))
    for first, second in combinations(range(len(wins)), 2):
        own = np.r_[np.flatnonzero(level == second), np.flatnonzero(level == first)][::-1]
        # All folds that have no map of this pair share one SVM.
        left_out, svm = np.unique(
            np.where(np.isin(folds, folds[fold[own]]), np.arange(len(folds)), -1), return_inverse=True
        )
        labels = np.where(level[own] == second, 1.0, -1.0) * (fold[own] != left_out[:, None])
        weights, intercepts = _fitted(distances[np.ix_(own, own)], labels)
        scores = intercepts[svm[fold]] - np.vecdot(weights[svm[fold]], distances[:, own]) / 2
        wins[first] += 1 - np.sign(scores.round(9))
        wins[second] += 1 + np.sign(scores.round(9))
    return votes_of(wins)[level, np.arange(len(maps))]


def _fitted(distances: Floats, labels: Floats) -> tuple[Floats, Floats]:
    """The weights and intercept of an SVM for each row of `labels`, which are 1, -1, or 0 for a map left out.

    `distances` are squared. Both levels weigh the same. The cost is 1 over the spread of the training maps, so that
    it means the same on any grid. An SVM that has one level only, or no spread, scores everything 0.
    """
    is_training = labels != 0
    count = is_training.sum(axis=1, keepdims=True)
    positive = (labels > 0).sum(axis=1, keepdims=True)
    spread = share(np.vecdot(is_training @ distances, is_training)[:, None], 2.0 * count**2)
    can_fit = ((spread > 1e-9) & (positive > 0) & (positive < count))[:, 0]
    costs = share(count / 2 * is_training, np.where(labels > 0, positive, count - positive) * spread)
    weights, intercepts = np.zeros(labels.shape), np.zeros(len(labels))
    if can_fit.any():
        weights[can_fit], intercepts[can_fit] = _solved(distances, labels[can_fit], costs[can_fit])
    return weights, intercepts


def _solved(distances: Floats, labels: Floats, costs: Floats) -> tuple[Floats, Floats]:
    """Sequential minimal optimisation with LIBSVM's choice of pairs (Fan, Chen and Lin 2005, JMLR 6, 1889).

    A map x scores b - Σᵢ wᵢ ‖x - xᵢ‖² / 2, where Σᵢ wᵢ = 0 and each wᵢ lies between 0 and its label times its cost.
    Each step moves weight to the map whose score falls shortest of its label, from the one that gains most by it.
    All the SVMs step together: scikit-learn spends far longer checking each small problem than solving it.
    """
    svm = np.arange(len(labels))
    least, most = np.minimum(labels * costs, 0), np.maximum(labels * costs, 0)
    weights, shortfall = np.zeros(labels.shape), labels.copy()
    while True:
        may_rise = np.where(weights < most, shortfall, -np.inf)
        to = may_rise.argmax(axis=1)
        highest = may_rise[svm, to]
        gaps = np.where(weights > least, highest[:, None] - shortfall, -np.inf)
        widest = gaps.max(axis=1)
        if (widest < _TOLERANCE).all():
            break
        curvatures = np.maximum(distances[to], 1e-12)
        source = (np.maximum(gaps, 0) ** 2 / curvatures).argmax(axis=1)
        room = np.minimum(most[svm, to] - weights[svm, to], weights[svm, source] - least[svm, source])
        step = np.where(widest < _TOLERANCE, 0, np.minimum(gaps[svm, source] / curvatures[svm, source], room))
        for each, change in ((to, step), (source, -step)):
            weights[svm, each] = _within(weights[svm, each] + change, least[svm, each], most[svm, each])
        shortfall += step[:, None] / 2 * (distances[to] - distances[source])
    is_free = (least < weights) & (weights < most)
    of_free = share(np.vecdot(shortfall, is_free), is_free.sum(axis=1))
    return weights, np.where(is_free.any(axis=1), of_free, highest - widest / 2)


def _within(weights: Floats, least: Floats, most: Floats) -> Floats:
    """A weight that misses its limit by rounding is at it."""
    rounding = 1e-12 * (most - least)
    return np.where(weights < least + rounding, least, np.where(weights > most - rounding, most, weights))


def accuracy_with_interval(hits: Floats, level: Ints) -> tuple[float, tuple[float, float]]:
    """Balanced, with the score interval of a share of as many independent maps as would vary as much.

    That is (a + t²/2n ± t √(a (1 - a) / n + t²/4n²)) / (1 + t²/n) (Wilson 1927, JASA 22, 209).
    """
    from scipy.special import stdtrit

    counts = np.bincount(level)
    accuracy = float(np.mean(np.bincount(level, hits) / counts))
    n = len(counts) ** 2 / (1 / counts).sum() / _DESIGN_EFFECT
    t = stdtrit(max(1, len(hits) - len(counts)), 0.975)
    middle = (accuracy + t**2 / (2 * n)) / (1 + t**2 / n)
    half_width = t * np.sqrt(accuracy * (1 - accuracy) / n + t**2 / (4 * n**2)) / (1 + t**2 / n)
    # Rounding must not leave an accuracy of 0 or 1 outside.
    return accuracy, (
        float(np.clip(middle - half_width, 0, accuracy)),
        float(np.clip(middle + half_width, accuracy, 1)),
    )
