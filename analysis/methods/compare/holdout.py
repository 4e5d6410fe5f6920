"""One split into training and held-out trials, for a decoder that is trained once."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from analysis._base.arrays import Bools, Floats, Ints, group_means, group_rows, share
from analysis.inference.shuffles import Shuffles
from analysis.methods.compare.accuracy import Accuracy, accuracy_of, balanced, shuffled_labels
from analysis.question.coding import varying_units
from analysis.question.images import ImageData

HeldOut = Literal["share", "last repetition"]
DEFAULT_HELD_OUT_SHARE = 0.4


@dataclass(frozen=True, eq=False)
class Split:
    image: ImageData
    is_held_out: Bools  # (trials,)
    by_participant: bool

    @property
    def fixation_is_held_out(self) -> Bools:
        return self.is_held_out[self.image.trial]

    @property
    def level(self) -> Ints:
        """(fixations,) each fixation's level."""
        return self.image.cell[self.image.trial]

    def drawing_weights(self, held_out: bool, trials_equal: bool) -> Floats:
        """(fixations,) each one's chance of being drawn for one side of the split. The levels have equal totals."""
        weights = (self.fixation_is_held_out == held_out) * (
            self.image.share_of_trial if trials_equal else 1.0
        )
        totals = np.bincount(self.level, weights)
        return share(weights, np.count_nonzero(totals) * totals[self.level])

    def hits(self, votes: Floats) -> Floats:
        """(fixations,) the vote that each fixation's true level got, from (levels, fixations) votes."""
        return votes[self.level, np.arange(len(self.level))]


def split_trials(
    image: ImageData, seed: int, held_out: HeldOut = "share", share: float = DEFAULT_HELD_OUT_SHARE
) -> Split:
    """Hold out trials of each participant who has repeats in all levels, or else whole participants.

    Groups are always split by participant: a decoder that has seen a person recognises the person.
    """
    cells = group_rows(image.person * image.cells + image.cell)
    sizes = np.zeros((len(image.participants), image.cells), int)
    sizes.flat[list(cells)] = [len(rows) for rows in cells.values()]
    has_repeats = sizes.min(axis=1) >= 2
    if 2 * has_repeats.sum() < len(has_repeats):
        return Split(image, _held_out_participants(image, sizes > 0, seed, share)[image.person], True)
    rng = Shuffles(seed=seed).generator("split", image.name)
    is_held_out = np.zeros(len(image.cell), bool)
    for cell, rows in cells.items():
        if has_repeats[cell // image.cells]:
            is_last = held_out == "last repetition"
            is_held_out[
                rows[-1] if is_last else rng.choice(rows, _how_many(len(rows), share), replace=False)
            ] = True
    return Split(image, is_held_out, False)


def _held_out_participants(image: ImageData, has_level: Bools, seed: int, share: float) -> Bools:
    # Drawn by name, so that images hold out the same people where they can.
    lots = np.array([_lot(name, seed) for name in image.participants])
    is_held_out = np.zeros(len(lots), bool)
    for members in group_rows(np.unique(has_level, axis=0, return_inverse=True)[1]).values():
        is_held_out[members[np.argsort(lots[members])[: _how_many(len(members), share)]]] = True
    if not is_held_out.any():  # No two people have the same levels.
        is_held_out[np.argsort(lots)[: _how_many(len(lots), share)]] = True
    return is_held_out


@lru_cache(maxsize=10_000)
def _lot(participant: str, seed: int) -> float:
    return Shuffles(seed=seed).generator("split", participant).random()


def _how_many(available: int, share: float) -> int:
    return min(max(1, round(share * available)), available - 1)


def held_out_accuracy(split: Split, votes: Floats, seed: int) -> Accuracy:
    """The accuracy on the held-out trials, from the (levels, fixations) votes of a decoder that is trained once."""
    image = split.image.only(split.is_held_out)
    by_trial, rows = group_means(votes.T, split.image.trial)[split.is_held_out], np.arange(len(image.cell))
    labels = shuffled_labels(image.cell, image.person, Shuffles(seed=seed).generator("accuracy", image.name))
    null = balanced(by_trial[rows, labels[1:]], np.ones(len(rows)), labels[1:], image.cells)
    is_kept = np.unique(image.unit)[:, None] != image.unit
    leave_one_out = balanced(by_trial[rows, image.cell] * is_kept, 1.0 * is_kept, image.cell, image.cells)
    return accuracy_of(
        by_trial,
        image.cell,
        null,
        leave_one_out,
        False,
        not varying_units(image.cell[:, None], image.unit).any(),
    )
