"""Finding types of viewer: cut the people into two clusters, test the cut on other pictures, and cut again.

People keep their ways of looking, so even a cut through a continuum holds on other pictures. A cut therefore makes two
types only if people's scores on those pictures also have more than one mode.
"""

from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Bools, Floats, Ints, share
from analysis._base.words import ALPHA
from analysis.inference.dip import dip_test
from analysis.inference.shuffles import Shuffles, permuted_within

FEWEST_IN_TYPE = 3
# Among fewer, hardly any gap is wide enough to pass.
FEWEST_TO_CUT = 10


@dataclass(frozen=True, eq=False)
class Partition:
    """A cut of some people into two clusters, of which the first is the larger."""

    people: tuple[int, ...]  # rows of the matrix
    is_first: tuple[bool, ...]
    scores: tuple[
        float, ...
    ]  # on held-out pictures: each one's similarity to the first cluster less the second
    p_holds: float  # that clusters found on half of the pictures differ on the other half
    dip: float
    p_dip: float  # that the scores have more than one mode

    @property
    def p(self) -> float:
        """A claim that needs two tests to pass is tested by the larger of their p-values."""
        return max(self.p_holds, self.p_dip)

    @property
    def passes(self) -> bool:
        return self.p <= ALPHA

    @property
    def sides(self) -> tuple[Ints, Ints]:
        people, is_first = np.array(self.people), np.array(self.is_first)
        return people[is_first], people[~is_first]


def find_types(whole: Floats, halves: Floats, shuffles: Shuffles) -> tuple[Ints, list[Partition]]:
    """(people,) each one's type, from 0 for the largest, and the cuts that were tested, that of everyone first.

    A part is cut only if the cut that made it passed, so the first test alone decides whether there are types.

    whole: (people, people) similarities on all pictures, NaN where a pair has none.
    halves: (halvings, 2, people, people) the same, on each half of the pictures.
    """
    waiting: list[Ints] = [np.arange(len(whole))]
    types, cuts = [], []
    while waiting:
        people = waiting.pop(0)
        if len(people) >= FEWEST_TO_CUT:
            cuts.append(_tested_cut(whole, halves, people, shuffles))
            if cuts[-1].passes:
                waiting += cuts[-1].sides
                continue
        types.append(people)
    type_of = np.zeros(len(whole), int)
    for index, people in enumerate(sorted(types, key=len, reverse=True)):
        type_of[people] = index
    return type_of, cuts


def _tested_cut(whole: Floats, halves: Floats, people: Ints, shuffles: Shuffles) -> Partition:
    is_first = in_two(centred(whole[np.ix_(people, people)]))
    one_group = np.zeros(len(people), int)
    orders = permuted_within(np.arange(len(people)), one_group, shuffles.count, shuffles.generator("types"))
    scores, p_values = [], []
    for pair in halves:
        one, other = (centred(each[np.ix_(people, people)]) for each in pair)
        for found_on, held_out in ((one, other), (other, one)):
            weights = _contrast(in_two(found_on))
            # Which of a half's clusters is called the first is arbitrary, so they follow those of all pictures.
            scores.append(held_out @ weights * (1 if weights @ is_first >= 0 else -1))
            p_values.append(_p_of_clusters(held_out, weights[orders]))
    mean_scores = np.mean(scores, axis=0)
    dip, p_dip = dip_test(mean_scores)
    return Partition(
        people=tuple(people.tolist()),
        is_first=tuple(is_first.tolist()),
        scores=tuple(mean_scores.tolist()),
        # Twice the median is a valid p, however the splits depend on each other (Meinshausen et al. 2009).
        p_holds=min(1.0, 2 * float(np.median(p_values))),
        dip=dip,
        p_dip=p_dip,
    )


def centred(matrix: Floats) -> Floats:
    """The matrix without how similar each person is to everyone: the residuals of M_ij = a_i + a_j.

    Pairs without a value get 0.
    """
    is_known = ~np.isnan(matrix) & ~np.eye(len(matrix), dtype=bool)
    known = np.where(is_known, matrix, 0).astype(float)
    # The ridge serves someone who has no pair at all.
    links = np.diag(is_known.sum(axis=1) + 1e-9) + is_known
    own = np.linalg.solve(links, known.sum(axis=1))
    return np.where(is_known, known - own[:, None] - own, 0)


def leading_axis(matrix: Floats) -> Floats:
    """(people,) each one's place along the greatest difference in a centred matrix."""
    return np.linalg.eigh(matrix)[1][:, -1]


def in_two(matrix: Floats) -> Bools:
    """(people,) who is in the larger of two clusters, cut along the leading axis where they differ most."""
    places = leading_axis(matrix)
    order, people = np.argsort(places), len(places)
    below = np.arange(FEWEST_IN_TYPE, people - FEWEST_IN_TYPE + 1)
    sums = np.cumsum(places[order] - places.mean())[below - 1]
    count = below[np.argmax(sums**2 / (below * (people - below)))]
    is_below = np.argsort(order) < count
    is_larger = is_below[0] if 2 * count == people else 2 * count > people
    return is_below if is_larger else ~is_below


def _contrast(is_first: Bools) -> Floats:
    """(people,) weights of the first cluster's mean less the second's."""
    return share(is_first, is_first.sum()) - share(~is_first, (~is_first).sum())


def _p_of_clusters(matrix: Floats, weights: Floats) -> float:
    """The p of wᵀ M w, which is the similarity within the clusters less that between them.

    weights: (arrangements, people), with the real arrangement first.
    """
    within_less_between = np.vecdot(weights @ matrix, weights)
    return float(np.mean(within_less_between >= within_less_between[0] - 1e-12))
