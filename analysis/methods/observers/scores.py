"""Accuracies in which every class counts equally."""

import numpy as np

from analysis._base.arrays import Bools, Floats, Ints


def class_rates(labels: Ints, hits: Bools | Floats) -> Floats:
    """The share of hits in each class that has a trial."""
    counts = np.bincount(labels)
    return np.bincount(labels, hits)[counts > 0] / counts[counts > 0]


def published_p(accuracies: Floats) -> float:
    """Lee et al.'s t test of their splits' accuracies against 50%."""
    from scipy.special import stdtr

    t = (accuracies.mean() - 0.5) / max(accuracies.std(ddof=1), 1e-12) * len(accuracies) ** 0.5
    return float(2 * stdtr(len(accuracies) - 1, -abs(t)))


def top_accuracy(labels: Ints, scores: Floats, guesses: int) -> float:
    """How often the true class is among the best few. Classes that tie with it share the places left."""
    own = np.take_along_axis(scores, labels[:, None], axis=1)
    chance = np.clip((guesses - (scores > own).sum(axis=1)) / (scores == own).sum(axis=1), 0, 1)
    return float(class_rates(labels, chance).mean())
