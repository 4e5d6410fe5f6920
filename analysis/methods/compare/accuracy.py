"""Balanced accuracy, and its interval, for any decoder and any number of levels."""

from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Floats, Ints, StoredArray, group_rows, group_sums, share
from analysis.inference.shuffles import permuted_within

# Enough to draw the null distribution and to know its spread. No p-value comes from these.
NULL_ACCURACIES = 300
_TIE = 1e-5
# Chance alone hardly ever gets further.
_NEAR_CHANCE_SD = 3


@dataclass(frozen=True, eq=False)
class Accuracy:
    value: float
    interval: tuple[float, float]
    null: StoredArray  # under shuffled labels
    confusion: StoredArray  # (true levels, decoded levels), each row adding up to 1


def votes_of(evidence: Floats) -> Floats:
    """Turn (levels, ...) evidence, of 0 or more, into votes. The level with the most gets 1, and ties share it."""
    is_best = evidence >= evidence.max(axis=0) * (1 - _TIE)
    return is_best / is_best.sum(axis=0, dtype=np.float32)


def shuffled_labels(label: Ints, unit: Ints, rng: np.random.Generator) -> Ints:
    """(arrangements, rows) the real labels, and then shuffled ones.

    Labels are shuffled within a unit, such as a person, if it has several levels. Otherwise they are shuffled between
    units.
    """
    labels = permuted_within(label, unit, NULL_ACCURACIES, rng)
    single_level = [rows for rows in group_rows(unit).values() if np.ptp(label[rows]) == 0]
    permuted = rng.permuted(labels[1:, [rows[0] for rows in single_level]], axis=1)
    for rows, own in zip(single_level, permuted.T, strict=True):
        labels[1:, rows] = own[:, None]
    return labels


def balanced(hits: Floats, sizes: Floats, labels: Ints, levels: int) -> Floats:
    """The mean of the levels' hit rates, from (..., rows) hits among `sizes` trials.

    A level without any is at chance.
    """
    rates = []
    for level in range(levels):
        count = ((labels == level) * sizes).sum(axis=-1)
        rates.append(np.where(count > 0, share(((labels == level) * hits).sum(axis=-1), count), 1 / levels))
    return np.mean(rates, axis=0)


def accuracy_of(
    votes: Floats, label: Ints, null: Floats, leave_one_out: Floats, is_refitted: bool, is_between: bool
) -> Accuracy:
    """Balanced accuracy, with the wider of two 95% intervals.

    The jackknife's interval allows for differences between people, but with few people it can be far too narrow. The
    other takes its width from the accuracies under shuffled labels, and varies little between studies.

    votes: (trials, levels) the share of each trial's fixations that was decoded as each level.
    null: the accuracies under shuffled labels.
    leave_one_out: (units,) the accuracy without each participant in turn.
    """
    from scipy.special import ndtri, stdtrit

    confusion = group_sums(votes, label, groups=votes.shape[1])
    confusion = share(confusion, confusion.sum(axis=1, keepdims=True))
    value, units = float(confusion.diagonal().mean()), len(leave_one_out)
    chance, jackknife = null.var(), (units - 1) * leave_one_out.var()
    if is_refitted:
        # Everyone both trains and is tested, so near chance the jackknife counts chance twice. Above it, the
        # differences between people take over, and taking chance out would leave the interval too narrow.
        is_near_chance = value < 1 / len(confusion) + _NEAR_CHANCE_SD * np.sqrt(chance)
        # The jackknife errs high (Efron and Stein 1981, Annals of Statistics 9, 586), and so caps the shuffles'
        # variance, which a strong effect inflates.
        jackknife, chance = max(0, jackknife - chance * is_near_chance), min(chance, jackknife)
    df = max(1, units - (len(confusion) if is_between else 1))
    half_width = float(max(stdtrit(df, 0.975) * np.sqrt(jackknife), ndtri(0.975) * np.sqrt(chance)))
    interval = max(0.0, value - half_width), min(1.0, value + half_width)
    return Accuracy(value, interval, null.astype(np.float32), confusion)
