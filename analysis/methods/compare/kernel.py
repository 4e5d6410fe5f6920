"""The kernel density decoder: a fixation gets the level whose training fixations are densest there."""

from collections.abc import Iterator, Sequence

import numpy as np

from analysis._base.arrays import Floats, Ints, as_type, group_sums, share
from analysis.inference.folds import stratified_folds
from analysis.inference.gaussians import Blobs
from analysis.inference.shuffles import Shuffles
from analysis.methods.compare.accuracy import Accuracy, accuracy_of, balanced, shuffled_labels, votes_of
from analysis.question.coding import varying_units
from analysis.question.images import ImageData

SIGMA_DEG = 1.0
# With more fixations times trials than this, people are held out in `FOLDS` sets.
MOST_PAIRS, FOLDS = 2_000_000, 20
_MOST_MAP_VALUES = 2_000_000  # held at once


def densities(image: ImageData, weights: Sequence[Floats]) -> Floats:
    """(sets, fixations) the density of gaze at each fixation, for each set of weights on the fixations."""
    blobs = Blobs.for_kernel(image.position_px, SIGMA_DEG * image.degree_px)
    return np.array([blobs.heights(blobs.total(share(each, each.sum()))) for each in weights])


class HeldOutDensities:
    """Decodes each fixation by the densities of the folds that it is not in.

    A block is the trials of one fold and one level. A shuffle gives all trials of a block the same label.
    """

    def __init__(
        self, image: ImageData, blobs: Blobs, weights: Floats, fold: Ints, label: Ints, by_trial: bool
    ) -> None:
        key = np.arange(len(fold)) if by_trial else fold * image.cells + label
        _, first, block = np.unique(key, return_index=True, return_inverse=True)
        self.fold, self.label, self.levels = fold[first], label[first], image.cells
        self._blobs, self._weights, self._block = blobs, weights, block[image.trial]
        self.sizes = np.bincount(self._block, weights, len(first)).astype(float)

    def _patches(self) -> Iterator[tuple[Ints, Floats]]:
        """Fixations, and each one's (fixations, blocks) closeness to the other folds' blocks, adding up to 1."""
        maps = self._blobs.totals(self._weights, self._block, len(self.fold))
        for rows, closeness in self._blobs.overlaps(maps):
            closeness[self.fold[self._block[rows], None] == self.fold] = 0
            yield rows, as_type(share(closeness, closeness.sum(axis=1, keepdims=True)), np.float32)

    def decoded(self, labels: Ints, taken: Floats | None = None) -> tuple[Floats, Floats]:
        """Decode under each row of (arrangements, blocks) labels, training only on the blocks that are `taken`.

        Returns (arrangements,) accuracies, and the first arrangement's (fixations, levels) votes.
        """
        taken = np.ones(labels.shape) if taken is None else taken
        members = ((labels == np.arange(self.levels)[:, None, None]) * taken).reshape(-1, len(self.fold)).T
        own = group_sums(members, self.fold, self.sizes)
        # (folds, levels × arrangements) one over the training trials.
        scale = share(1, (own.sum(axis=0) - own).round(9)).astype(np.float32)
        members = members.astype(np.float32)
        hits = np.zeros(labels.shape[::-1])
        first = np.empty((len(self._block), self.levels))
        for rows, closeness in self._patches():
            block = self._block[rows]
            density = (closeness @ members) * scale[self.fold[block]]
            votes = votes_of(density.reshape(len(rows), self.levels, -1).transpose(1, 0, 2))
            first[rows] = votes[:, :, 0].T
            is_hit = np.take_along_axis(votes, labels.T[None, block], axis=0)[0]
            hits += group_sums(is_hit, block, self._weights[rows], len(hits))
        return balanced(hits.T * taken, self.sizes * taken, labels, self.levels), first


def held_out_votes(image: ImageData) -> Floats:
    """(fixations, levels) votes, where trials count equally."""
    blobs = Blobs.for_kernel(image.position_px, SIGMA_DEG * image.degree_px)
    decoder = HeldOutDensities(
        image, blobs, image.share_of_trial, folds_of(image), image.cell, by_trial=False
    )
    return decoder.decoded(decoder.label[None])[1]


def held_out_accuracies(image: ImageData, weights: Floats, sigma_deg: float) -> Floats:
    """(sets,) balanced accuracy under each column of (fixations, sets) weights. NaN where a level has no weight.

    `HeldOutDensities` tries many labels under one set of weights. Here the labels are fixed, so a fixation needs
    only one map for each level, and all sets can be decoded together.
    """
    blobs = Blobs.for_kernel(image.position_px, sigma_deg * image.degree_px)
    fold, level = folds_of(image)[image.trial], image.cell[image.trial]
    values_a_set = (fold.max() + 1) * image.cells * blobs.down.shape[1] * blobs.across.shape[1]
    step = max(1, _MOST_MAP_VALUES // values_a_set)
    parts = (weights[:, start : start + step] for start in range(0, weights.shape[1], step))
    hits = np.hstack([_held_out_hits(blobs, each, fold, level, image.cells) for each in parts])
    sizes = group_sums(weights, level, groups=image.cells).T
    accuracies = balanced(hits.T, sizes, np.broadcast_to(np.arange(image.cells), sizes.shape), image.cells)
    return np.where(sizes.all(axis=1), accuracies, np.nan)


def _held_out_hits(blobs: Blobs, weights: Floats, fold: Ints, level: Ints, levels: int) -> Floats:
    """(levels, sets) the weight of the fixations that the other folds decode correctly."""
    sets, folds = weights.shape[1], fold.max() + 1
    in_set, fixation = np.nonzero(weights.T)
    weight, own_level = weights[fixation, in_set], level[fixation]
    blobs = Blobs(blobs.across[fixation], blobs.down[fixation])
    held_out = in_set * folds + fold[fixation]
    block, blocks = held_out * levels + own_level, sets * folds * levels
    is_other_fold = 1 - np.eye(folds)
    training_maps = is_other_fold @ blobs.totals(weight, block, blocks).reshape(sets, folds, -1)
    training_sizes = is_other_fold @ np.bincount(block, weight, blocks).reshape(sets, folds, levels)
    heights = blobs.heights_in(training_maps.reshape(sets * folds, levels, blobs.down.shape[1], -1), held_out)
    votes = votes_of(share(heights, training_sizes.reshape(-1, levels)[held_out]).T)
    hits = weight * votes[own_level, np.arange(len(weight))]
    return np.bincount(own_level * sets + in_set, hits, levels * sets).reshape(levels, sets).astype(float)


def _is_large(image: ImageData) -> bool:
    return len(image.trial) * len(image.cell) > MOST_PAIRS


def folds_of(image: ImageData) -> Ints:
    """(trials,) each trial's fold. A small image has a fold for each participant.

    A large one has `FOLDS`. Its participants are sorted by level and given to the folds in turn, so that all folds are
    alike.
    """
    unit = image.unit
    if not _is_large(image):
        return unit
    return stratified_folds(image.cell[np.unique(unit, return_index=True)[1]], FOLDS)[unit]


def cross_validate(image: ImageData, seed: int) -> Accuracy:
    """Hold out each participant in turn: under the real labels, under shuffled ones, and without each other one."""
    blobs = Blobs.for_kernel(image.position_px, SIGMA_DEG * image.degree_px)
    rng = Shuffles(seed=seed).generator("accuracy", image.name)
    fold = folds_of(image)
    weights = image.share_of_trial
    labels = shuffled_labels(image.cell, image.person, rng)
    # In a small study each trial is a block, so that one pass serves the real labels and the shuffled ones.
    decoder = HeldOutDensities(image, blobs, weights, fold, image.cell, by_trial=not _is_large(image))
    taken = np.arange(-1, fold.max() + 1)[:, None] != decoder.fold
    real = np.broadcast_to(decoder.label, taken.shape)
    if _is_large(image):  # Trials are shuffled once, and then only the blocks that they make.
        accuracies, votes = decoder.decoded(real, taken)
        sham = HeldOutDensities(image, blobs, weights, fold, labels[1], by_trial=False)
        null = sham.decoded(shuffled_labels(sham.label, sham.fold, rng)[:100])[0]
    else:
        both, votes = decoder.decoded(
            np.vstack([real, labels[1:]]), np.vstack([taken, np.ones_like(labels[1:])])
        )
        accuracies, null = np.split(both, [len(real)])
    is_between = not varying_units(image.cell[:, None], image.unit).any()
    return accuracy_of(
        group_sums(votes, image.trial, weights), image.cell, null, accuracies[1:], True, is_between
    )
