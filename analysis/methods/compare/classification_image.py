"""Where a decoder sees each level."""

from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Bools, Floats, as_type, share
from analysis.inference.gaussians import Blobs
from analysis.inference.shuffles import Shuffles
from analysis.methods.compare.kernel import SIGMA_DEG
from analysis.question.images import ImageData

GRID_CELLS = 96
RESAMPLES = 400
STABLE_AGREEMENT = 0.95
# Fainter cells lie in the tails of one or two fixations, where a steady sign means nothing.
STABLE_SHARE_OF_PEAK = 0.1


@dataclass(frozen=True, eq=False)
class ClassificationImage:
    """Maps of where the decoder sees each level, as (levels, rows, columns) grids from the picture's top left.

    A level's `values` are the map of the fixations that were decoded as that level, less the map of the others. Each of
    those two maps sums to 1. `stable` is empty unless the image was found to differ.
    """

    values: Floats
    stable: Bools


def classification_image(image: ImageData, votes: Floats, differs: bool, seed: int) -> ClassificationImage:
    """Add up the fixations' pictures by their (fixations, levels) votes, scale each sum to 1, and subtract."""
    blobs = Blobs.on_picture(image.position_px, image.stimulus, SIGMA_DEG * image.degree_px, GRID_CELLS)
    sums = np.array([blobs.total(each) for each in votes.T])
    values = _less_the_others(share(sums, sums.sum(axis=(1, 2), keepdims=True)))
    stable = np.zeros(values.shape, bool)
    # Noise has stable regions too, since the same trials give both the pattern and its resamples.
    if differs:
        is_strong = np.abs(values) >= STABLE_SHARE_OF_PEAK * np.abs(values).max()
        is_needed = is_strong.any(axis=0)
        differences = _resampled_differences(image, blobs, is_needed, seed)[:, is_strong[:, is_needed]]
        real, spread = differences[0], differences[1:].std(axis=0)
        # One band for all cells at once.
        reach = np.quantile(share(np.abs(differences[1:] - real), spread).max(axis=1), STABLE_AGREEMENT)
        stable[is_strong] = real * np.sign(values[is_strong]) > reach * spread
    return ClassificationImage(values, stable)


def _less_the_others(by_level: Floats) -> Floats:
    return by_level - (by_level.sum(axis=0) - by_level) / (len(by_level) - 1)


def _resampled_differences(image: ImageData, blobs: Blobs, is_needed: Bools, seed: int) -> Floats:
    """(resamples, levels, needed cells) the real levels' densities, with participants drawn with replacement.

    The first row takes everyone once. Resampling the predictions would not do: they follow from
    position, so even noise would look stable.
    """
    units = image.unit.max() + 1
    draws = (
        Shuffles(seed=seed)
        .generator("stability", image.name)
        .multinomial(units, np.full(units, 1 / units), RESAMPLES)
    )
    draws[0] = 1
    means = []
    for level in range(image.cells):
        is_own = image.cell == level
        maps = blobs.totals(image.share_of_trial * is_own[image.trial], image.unit[image.trial], units)
        weights = share(draws, (draws @ np.bincount(image.unit, is_own))[:, None])
        means.append(weights.astype(np.float32) @ as_type(maps[:, is_needed], np.float32))
    return _less_the_others(np.array(means)).swapaxes(0, 1)
