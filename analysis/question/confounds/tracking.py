"""How well each person was tracked, from gaze alone.

People of one group look at the same things. So the differences between two people's fixations on a picture have a
peak. Where it lies is how far one of them is displaced, and its width is their scatter. People are compared with
their own group only, so that a group that looks elsewhere does not seem badly tracked.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, Ints, group_means, share
from analysis.question.confounds.strata import groups_of_people
from analysis.question.design import Design
from analysis.study.offsets import cross_offsets_deg
from analysis.study.viewings import first_rows

# A large study is sampled, always alike.
_MOST_FIXATIONS, _MOST_PAIRS, _MOST_PARTNERS = 100_000, 500_000, 30
_PEAK_SIGMA_DEG, _SHIFTS = 1.5, 15
# Of the three Gaussians through which the peak's width is seen.
_VARIANCES_DEG2 = np.array([0.5, 2, 8])
_REGION_DEG = 4
_FEWEST_IN_GROUP = 3


@dataclass(frozen=True, eq=False)
class Pairs:
    """Fixations of two people of one group on one picture. Each person's gaze is split in two halves."""

    half: Ints  # (2, pairs) 2 × person + which half, of either fixation
    apart_deg: Floats  # (pairs, 2) the first less the second
    weight: Floats  # (pairs,)


@dataclass(frozen=True, eq=False)
class Tracking:
    group: Ints  # (people,)
    offsets_deg: Floats  # (people, halves, 2)
    is_from_cross: bool
    person: Ints  # (2, pairs)
    squares_deg2: Floats  # (pairs,) their squared distance, once the people's offsets are taken out
    weight: Floats

    @cached_property
    def squared_offsets_deg2(self) -> Floats:
        """(people,) each one's squared offset, as the product of the estimates from the two halves.

        The square of a single estimate would include its error, which may be larger in one group than in another.
        """
        sizes = np.bincount(self.group)[self.group]
        products = np.vecdot(self.offsets_deg[:, 0], self.offsets_deg[:, 1])
        return products if self.is_from_cross else products * sizes / (sizes - 1)

    @cached_property
    def bluntness(self) -> Floats:
        """(people,) values whose mean over a group is `bluntness_of` that group."""
        people, by_group = len(self.group), np.array([self.bluntness_of(each) for each in self.groups])
        outer, inner = (
            np.bincount(self.person.ravel(), np.tile(each * self.weight, 2), people)
            for each in _rises(self.squares_deg2, 0)
        )
        usual, own = pd.Series(inner).groupby(self.group).transform("mean").to_numpy(), by_group[self.group]
        # A person is only half of each pair, and so departs twice as far as their pairs do.
        return own + 2 * share(outer - own * inner, usual)

    @property
    def groups(self) -> range:
        return range(self.group.max() + 1)

    @cached_property
    def _pairs_by_group(self) -> list[tuple[Floats, Floats]]:
        group = self.group[self.person[0]]
        return [(self.squares_deg2[group == each], self.weight[group == each]) for each in self.groups]

    def bluntness_of(self, group: int, noise_deg2: float = 0) -> float:
        """How wide the group's peak is, or would be with noise of this variance on each axis."""
        squares_deg2, weight = self._pairs_by_group[group]
        outer, inner = (each @ weight for each in _rises(squares_deg2, noise_deg2))
        return float(outer / inner) if inner > 0 else np.nan


def _rises(squares_deg2: Floats, noise_deg2: float) -> tuple[Floats, Floats]:
    """How the density of differences at 0 rises from wide smoothing to middling, and from that to narrow.

    Stray looks add the same to all three, and so cancel. Noise in both fixations is just more smoothing.
    """
    narrow, middling, wide = (np.exp(squares_deg2 * (-0.5 / v)) / v for v in _VARIANCES_DEG2 + 2 * noise_deg2)
    return middling - wide, narrow - middling


def scatter_deg(bluntness: Floats) -> Floats:
    """The SD, on each axis, of fixations round a point that give this bluntness."""
    narrow, middling, wide = _VARIANCES_DEG2
    ratio = bluntness * (middling - narrow) / (wide - middling)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(ratio < 1, np.sqrt((ratio * wide - narrow) / (1 - ratio) / 2), np.nan)


@lru_cache(maxsize=2)
def tracking_of(design: Design) -> Tracking | None:
    """None unless the term lies between people, with a few in each group."""
    group = groups_of_people(design)
    if group is None or np.bincount(group).min() < _FEWEST_IN_GROUP:
        return None
    pairs = _pairs(design, group)
    if not len(pairs.weight):
        return None
    offsets_deg = _displacements_deg(pairs, group)
    person = pairs.half // 2
    first_deg, second_deg = offsets_deg.mean(axis=1)[person]
    squares_deg2 = ((pairs.apart_deg - first_deg + second_deg) ** 2).sum(axis=1)
    at_cross_deg = _at_cross_deg(design)
    is_from_cross = at_cross_deg is not None
    offsets_deg = offsets_deg if at_cross_deg is None else at_cross_deg
    return Tracking(group, offsets_deg, is_from_cross, person, squares_deg2, pairs.weight)


def _pairs(design: Design, group: Ints) -> Pairs:
    rng, study = np.random.default_rng(0), design.selection.study
    fixations = design.selection.fixations
    trial = pd.Index(design.trial_id).get_indexer(fixations["trial_id"])
    rows = np.flatnonzero(trial >= 0)
    rows = np.sort(rng.choice(rows, min(len(rows), _MOST_FIXATIONS), replace=False))
    trial, shown = trial[rows], design.trials["stimulus"].cat
    person, picture = design.by_people.unit[trial], shown.codes.to_numpy()[trial].astype(int)
    degree_px = pd.Series(study.degrees_px)[shown.categories].to_numpy()[picture]
    position_deg = fixations[["x", "y"]].to_numpy()[rows] / degree_px[:, None]
    half = 2 * person + _halves(person, picture, trial)

    # In a shuffled ring of a group's fixations on a picture, each is paired with the next few.
    ring = picture * (group.max() + 1) + group[person]
    order = np.lexsort([rng.random(len(ring)), ring])
    start, size = np.searchsorted(ring[order], ring[order]), np.bincount(ring)[ring[order]]
    partners = min(_MOST_PARTNERS, _MOST_PAIRS // max(len(rows), 1))
    place, step = np.nonzero(np.arange(1, partners + 1) <= size[:, None] // 2)
    first, second = order[place], order[start[place] + (place - start[place] + step + 1) % size[place]]
    first, second = (each[person[first] != person[second]] for each in (first, second))
    middle_deg = (position_deg[first] + position_deg[second]) / 2
    # A trial's first fixation is often at a cross, which is smaller than anything on the picture.
    is_start = (np.diff(fixations["trial_id"], prepend=-1) != 0)[rows]
    region = np.vstack(
        [picture[first], np.floor(middle_deg.T / _REGION_DEG), is_start[first] & is_start[second]]
    )
    return Pairs(
        np.array([half[first], half[second]]),
        position_deg[first] - position_deg[second],
        _alike_in_place(region, group[person[first]]),
    )


def _halves(person: Ints, picture: Ints, trial: Ints) -> Ints:
    """(fixations,) 0 or 1: each person's gaze in two halves, whose errors should be independent.

    So it is split by the largest unit of which the person has several.
    """
    ranks = pd.DataFrame({"picture": picture, "trial": trial, "row": np.arange(len(trial))}).groupby(person)
    rank = ranks.rank(method="dense")
    most = rank.groupby(person).transform("max")
    return np.select(
        [most["picture"] > 1, most["trial"] > 1],
        [rank["picture"] % 2, rank["trial"] % 2],
        rank["row"] > most["row"] / 2,
    ).astype(int)


def _alike_in_place(keys: Floats, group: Ints) -> Floats:
    """(pairs,) weights under which all groups look at the same regions, since small things draw sharper looks."""
    codes = (keys - keys.min(initial=0)).astype(int, order="C")  # (keys, pairs)
    region = pd.factorize(np.ravel_multi_index(tuple(codes), codes.max(axis=1, initial=0) + 1))[0]
    counts = np.zeros((region.max(initial=0) + 1, group.max(initial=0) + 1))
    np.add.at(counts, (region, group), 1)
    shares = share(counts, counts.sum(axis=0))
    return shares.min(axis=1)[region] / shares[region, group]


def _displacements_deg(pairs: Pairs, group: Ints) -> Floats:
    """(people, halves, 2) from their own group, by mean shift: each half moves toward the peak of its pairs."""
    first, second = pairs.half
    halves = 2 * len(group)
    together = 2 * np.repeat(group, 2) + np.arange(halves) % 2
    apart_deg = pairs.apart_deg.T.astype(np.float32, order="C")
    offsets_deg = np.zeros((2, halves), np.float32)
    for _ in range(_SHIFTS):
        left_deg = apart_deg - offsets_deg.take(first, axis=1) + offsets_deg.take(second, axis=1)
        nearness = np.exp(-(left_deg**2).sum(axis=0) / (2 * _PEAK_SIGMA_DEG**2))
        total = np.bincount(first, nearness, halves) + np.bincount(second, nearness, halves)
        for offset_deg, pull in zip(offsets_deg, nearness * left_deg, strict=True):
            offset_deg += share(np.bincount(first, pull, halves) - np.bincount(second, pull, halves), total)
    return (offsets_deg.T - group_means(offsets_deg.T, together)[together]).reshape(-1, 2, 2).astype(float)


def _at_cross_deg(design: Design) -> Floats | None:
    """(people, halves, 2) where gaze lay before the pictures, if the import noted that, and there was a cross."""
    study = design.selection.study
    if study.recorded is None or study.recorded["start_x"].isna().all():
        return None
    if (offsets_deg := cross_offsets_deg(study)) is None:
        return None
    row = study.trial_row[first_rows(study.trial_id)][design.trial_id]
    trials = pd.DataFrame(offsets_deg[row]).assign(person=design.by_people.unit)[row >= 0].dropna()
    medians = trials.groupby(["person", trials.groupby("person").cumcount() % 2]).median()
    return medians.to_numpy().reshape(-1, 2, 2) if len(medians) == 2 * design.people else None
