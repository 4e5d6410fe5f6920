"""How far a person's score would come out the same from other pictures: its split-half reliability."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Floats, Ints, group_rows, orthonormal, share, without

# People less what is held equal. With fewer, no correlation is estimated.
FEWEST_DF = 5
_ALMOST_ONE = 1 - 1e-12


@dataclass(frozen=True, eq=False)
class Items:
    """A table of scores with a row for each person and picture. Every array is (rows,)."""

    person: Ints
    picture: Ints
    value: Floats

    def means(self, people: int) -> Floats:
        """(people,) NaN for those without a row."""
        counts = np.bincount(self.person, minlength=people)
        return np.bincount(self.person, self.value, people) / np.where(counts, counts, np.nan)


@dataclass(frozen=True)
class Reliability:
    """`half_r` is the halves' mean correlation. `p` is under .05 just where `ci` lies above 0."""

    estimate: float
    ci: tuple[float, float]
    p: float
    half_r: float
    people: int


def picture_effects(picture: Ints, value: Floats) -> Floats:
    """(rows,) how far each row's picture raises a value, so that nobody's score rests on which pictures they saw.

    It is the picture's mean less the mean of all, times n σ²_pictures / (n σ²_pictures + σ²_rest) for its n viewers,
    with the variances of a one-way analysis. Where all saw all, each person's effects sum to 0. People have no term
    here: with one, a sparse design would shrink each person's values towards their own mean, and so fake reliability.
    """
    _, code, viewers = np.unique(picture, return_inverse=True, return_counts=True)
    rows, pictures = len(value), len(viewers)
    if pictures in (1, rows):
        return np.zeros(rows)
    means = np.bincount(code, value) / viewers
    departures = means - value.mean()
    rest = np.sum((value - means[code]) ** 2) / (rows - pictures)
    usual_viewers = (rows - viewers @ viewers / rows) / (pictures - 1)
    between = max(0, (viewers @ departures**2 / (pictures - 1) - rest) / usual_viewers)
    trust = share(viewers * between, viewers * between + rest) * (viewers > 1)
    return (trust * departures)[code]


def half_means(items: Items, people: int, orders: Floats) -> Floats:
    """(2, people, splits) means over the first and the second half of each person's own pictures.

    orders: (pictures, splits) random numbers, which put the pictures in order. People who saw the same pictures so
        get the same halves. Those with fewer than two get NaN.
    """
    viewers_of = defaultdict(list)
    for rows in group_rows(items.person).values():
        viewers_of[items.picture[rows].tobytes()].append(rows)
    halves = np.full((2, people, orders.shape[1]), np.nan)
    for rows in map(np.array, viewers_of.values()):
        if (pictures := rows.shape[1]) < 2:
            continue
        order, values, in_first = orders[items.picture[rows[0]]], items.value[rows], pictures // 2
        is_first = order < np.partition(order, in_first, axis=0)[in_first]
        first, person = values @ is_first, items.person[rows[:, 0]]
        halves[0, person] = first / in_first
        halves[1, person] = (values.sum(axis=1, keepdims=True) - first) / (pictures - in_first)
    return halves


def spearman_brown(half_r: Floats) -> Floats:
    """The whole's reliability, from the correlation of its halves."""
    return 2 * half_r / (1 + half_r)


def split_half(halves: Floats, held: Floats, pictures: float) -> tuple[Reliability, int] | None:
    """The reliability, and the split that is nearest to it. None if too few people have halves that vary.

    Its 95% interval is over samples of people. On the scale of log(1 − reliability), each end is the further of two:
    Feldt's (1965, Psychometrika 30, 357), from (1 − true) / (1 − estimate) ~ F(df, df (pictures − 1)), which is
    exact for normal scores, and the jackknife's over people, which widens when a few people carry the result.

    halves: (2, people, splits), from `half_means`.
    held: (people, columns) to hold equal, with a constant among them.
    pictures: how many a person usually has.
    """
    from scipy.special import fdtrc, fdtri, stdtr, stdtrit

    has_halves = ~np.isnan(halves[0, :, 0])
    if (people := int(has_halves.sum())) <= FEWEST_DF:
        return None
    basis = orthonormal(held[has_halves])
    first, second = (without(basis, half[has_halves]) for half in halves)
    df = people - basis.shape[1]
    tiny = 1e-18 * float(np.sum(halves[:, has_halves, 0] ** 2))
    if df < FEWEST_DF or np.sum(first**2 + second**2, axis=0).max() <= tiny:
        return None

    products = np.array([first * second, first**2, second**2])
    sums = products.sum(axis=1)
    by_split = _correlation(sums, tiny)
    half_r = by_split.mean()
    # Leaving a person out takes their own product, over 1 less their leverage, from each sum.
    room = 1 - np.sum(basis**2, axis=1)
    others = sums[:, None] - products / np.where(room > 1e-9, room, np.inf)[:, None]
    left_out = _log_error(_correlation(others, max(tiny, 1e-12 * sums.max())).mean(axis=1))
    jackknife_se = max(np.sqrt((people - 1) * left_out.var()), 1e-12)

    log_error, error_df = _log_error(half_r), df * (max(pictures, 2) - 1)
    feldt_low, feldt_high = np.log(fdtri(df, error_df, [0.025, 0.975]))
    reach = stdtrit(df, 0.975) * jackknife_se
    logs = log_error + np.array([0, max(feldt_high, reach), min(feldt_low, -reach)])
    estimate, low, high = (1 - np.exp(np.minimum(logs, 0))).tolist()
    p = max(fdtrc(df, error_df, np.exp(-log_error)), stdtr(df, log_error / jackknife_se))
    typical = int(np.abs(by_split - half_r).argmin())
    return Reliability(estimate, (low, high), min(1.0, 2 * float(p)), float(half_r), people), typical


def _correlation(sums: Floats, tiny: float) -> Floats:
    """From the sums of products and of squares. A half in which all are alike agrees with nothing."""
    products, first, second = sums
    varies = (first > tiny) & (second > tiny)
    return np.where(varies, products / np.sqrt(np.where(varies, first * second, 1)), 0)


def _log_error(half_r: Floats) -> Floats:
    """The logarithm of the share of a score's variance that is error."""
    return np.log(1 - spearman_brown(np.clip(half_r, -_ALMOST_ONE, _ALMOST_ONE)))
