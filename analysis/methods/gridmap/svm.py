"""A linear SVM's accuracy on grid maps, with one participant left out at a time."""

from itertools import combinations

import numpy as np

from analysis._base.arrays import Floats, Ints
from analysis.methods.compare.accuracy import votes_of

# Beyond this many participants, they are left out in `_FOLDS` sets.
_MOST_LEFT_OUT_SINGLY, _FOLDS = 100, 20
# Every map both trains and is tested, so hits are not independent. In simulated studies accuracy varied 1.2 to 1.8
# times as much as a binomial would.
_DESIGN_EFFECT = 1.5


def held_out_hits(maps: Floats, level: Ints, unit: Ints) -> Floats:
    """For (maps, cells), 1 where the level is decoded and 0 where not. Each pair of levels votes, and ties share."""
    products = maps @ maps.T
    fold = unit if unit.max() < _MOST_LEFT_OUT_SINGLY else unit % _FOLDS
    wins = np.zeros((level.max() + 1, len(maps)))
    for first, second in combinations(range(len(wins)), 2):
        for each in np.unique(fold):
            training = (fold != each) & np.isin(level, [first, second])
            leaning = np.sign(_scores(products, training, level[training] == first)[fold == each].round(9))
            wins[first, fold == each] += 1 + leaning
            wins[second, fold == each] += 1 - leaning
    return votes_of(wins)[level, np.arange(len(maps))]


def _scores(products: Floats, training: np.ndarray, is_first: np.ndarray) -> Floats:
    from sklearn import config_context
    from sklearn.svm import SVC

    if len(set(is_first)) < 2:
        return np.zeros(len(products))
    # Centred on the training maps and scaled by their spread, so that C means the same on any grid.
    to_mean = products[:, training].mean(axis=1)
    kernel = products[:, training] - to_mean[:, None] - to_mean[training] + to_mean[training].mean()
    spread = kernel[training].diagonal().mean()
    if spread <= 1e-9 * products.max():
        return np.zeros(len(products))
    weights = len(is_first) / 2 / np.bincount(is_first)[is_first.astype(int)]
    with config_context(assume_finite=True, skip_parameter_validation=True):
        svm = SVC(kernel="precomputed").fit(kernel[training] / spread, is_first, weights)
    return kernel[:, svm.support_] / spread @ svm.dual_coef_[0] + svm.intercept_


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
