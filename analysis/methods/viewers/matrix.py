"""The matrix of people: each pair's similarity on the same picture, less that on different pictures."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Bools, Floats, Ints
from analysis._base.progress import Progress, Reporter
from analysis.methods.similarity.baseline import MOST_PICTURES, OtherPictures
from analysis.study.model import Study

# Each half needs a picture, and another for its baseline.
FEWEST_PICTURES = 4
HALVINGS = 10
MOST_OTHER_PICTURES = 12

# (people, people) from two pictures: each one's gaze on the first against each one's on the second. NaN for none.
PairScores = Callable[[int, int], Floats]


@dataclass(frozen=True, eq=False)
class Matrices:
    """NaN on the diagonal, and where a pair shares no picture."""

    whole: Floats  # (people, people)
    # For the test, a picture's mean is taken out first. Otherwise people would cluster by which pictures they saw.
    levelled: Floats  # (people, people)
    halves: (
        Floats  # (halvings, 2, people, people) levelled too. A half's baseline is of its own pictures alone.
    )

    def among(self, is_kept: Bools) -> "Matrices":
        return Matrices(
            *(each[..., is_kept, :][..., is_kept] for each in (self.whole, self.levelled, self.halves))
        )


def baseline_pictures(study: Study, codes: Ints, rng: np.random.Generator) -> dict[int, Ints]:
    """For each picture, by its index in `codes`, the pictures of its baseline.

    The pictures are put in a random circle, and each takes the next ones of a similar size. The keys come in the
    circle's order, in which neighbours have most of their baselines in common.
    """
    ring, like_sized = rng.permutation(len(codes)), OtherPictures(study)
    ring = ring[np.lexsort(study.sizes_px[codes[ring]].T)]
    baselines = {}
    for place, picture in enumerate(ring.tolist()):
        following = np.roll(ring, -place)[1:MOST_PICTURES]
        pool, is_used = like_sized.of(codes[[picture]], codes[following])
        baselines[picture] = following[np.sort(pool[is_used[0]])[:MOST_OTHER_PICTURES]]
    return baselines


def matrices_of(
    scores: PairScores, people: int, baselines: Mapping[int, Ints], rng: np.random.Generator, report: Reporter
) -> Matrices:
    """The matrix of people on all pictures, and on random halves of them.

    baselines: for each picture, the other pictures that make its baseline.
    """
    pictures = len(baselines)
    half = rng.permuted(np.tile(np.arange(pictures) % 2, (HALVINGS, 1)), axis=1)
    # All pictures are one more halving, whose second half stays empty.
    half = np.vstack([np.zeros(pictures, int), half])
    sums, counts = np.zeros((2, len(half), 2, people, people), np.float32)
    whole, each_halving = np.zeros((people, people)), np.arange(len(half))
    for place, (picture, others) in enumerate(baselines.items()):
        report(Progress("Comparing people", place, pictures))
        mismatched = np.array([scores(picture, other) for other in others])
        excess = scores(picture, picture) - _baselines(mismatched, half[:, others] == half[:, [picture]])
        is_known = ~np.isnan(excess) & ~np.eye(people, dtype=bool)
        excess = np.where(is_known, excess, 0)
        level = excess.sum(axis=(1, 2)) / np.maximum(is_known.sum(axis=(1, 2)), 1)
        whole += excess[0]
        sums[each_halving, half[:, picture]] += is_known * (excess - level[:, None, None])
        counts[each_halving, half[:, picture]] += is_known
    counts[counts == 0] = np.nan
    return Matrices(whole / counts[0, 0], sums[0, 0] / counts[0, 0], sums[1:] / counts[1:])


def _baselines(mismatched: Floats, is_used: Bools) -> Floats:
    """(halvings, people, people) each pair's mean similarity on different pictures.

    Each of the two people takes a turn on the other picture, and both turns weigh equally.

    mismatched: (other pictures, people, people).
    is_used: (halvings, other pictures).
    """
    is_known, weights = ~np.isnan(mismatched), is_used.astype(np.float32)
    sums = np.tensordot(weights, np.where(is_known, mismatched, 0), 1)
    counts = np.tensordot(weights, is_known.astype(np.float32), 1)
    means = sums / np.where(counts > 0, counts, np.nan)
    return (means + means.transpose(0, 2, 1)) / 2


def comparable(whole: Floats) -> Bools:
    """(people,) who can be compared with most of the others. Those with the fewest pairs are left out first."""
    is_known, is_kept = ~np.isnan(whole), np.ones(len(whole), bool)
    while is_kept.any():
        pairs = np.where(is_kept, is_known[:, is_kept].sum(axis=1), len(whole))
        if 2 * pairs.min() > is_kept.sum() - 1:
            break
        is_kept[pairs.argmin()] = False
    return is_kept
