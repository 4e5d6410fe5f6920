"""Where a trial's gaze lies, as a short row of numbers.

A map of gaze can be written as a sum of cosine waves. Smoothing removes all but the slowest waves, so the heights of
those few describe the smoothed map.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from analysis._base.arrays import Floats, Ints, group_sums, outer_sums, padded, share
from analysis.question.images import ImageData

BANDWIDTHS_DEG = (1, 2, 4, 8)
# Waves that the finest smoothing weakens to under 3% are left out, and all but this many of the rest.
_REACH, _MOST_WAVES = 2.65, 1_500
# Of typical gaze, this share is taken to lie anywhere.
_UNIFORM_SHARE = 0.05
_TYPICAL_SIGMA_DEG = 1.0


@dataclass(frozen=True, eq=False)
class Waves:
    """φ(x, y) = √2 cos(π j x / width) √2 cos(π k y / height), without the √2 where j or k is 0.

    The Gaussian kernel of width σ between two places on the picture is proportional to Σ λ φ(p) φ(q), with
    λ = exp(-σ² ω² / 2) for a wave of frequency ω. So one set of numbers a trial serves every wider σ.
    """

    size_deg: tuple[float, float]
    across: Ints  # (waves,) j, the slowest waves first
    down: Ints  # (waves,) k

    @cached_property
    def _squared_frequency(self) -> Floats:
        return np.pi**2 * ((self.across / self.size_deg[0]) ** 2 + (self.down / self.size_deg[1]) ** 2)

    def spectra(self, *sigmas_deg: float) -> Floats:
        """(waves, sigmas) λ, which is how much of each wave each width of smoothing leaves."""
        spectra = np.exp(-np.outer(self._squared_frequency, np.square(sigmas_deg)) / 2)
        return np.where(spectra > 1e-8, spectra, 0)


@lru_cache(maxsize=16)
def waves_for(width_deg: float, height_deg: float, finest_deg: float) -> Waves:
    """The waves that smoothing by `finest_deg` leaves. The constant wave is left out, since all trials share it."""
    most = _REACH / (np.pi * finest_deg)
    down, across = np.mgrid[: int(most * height_deg) + 2, : int(most * width_deg) + 2].reshape(2, -1)
    frequency = np.hypot(across / width_deg, down / height_deg)
    order = np.argsort(frequency, kind="stable")[1 : max(4, min(_MOST_WAVES, (frequency <= most).sum()))]
    return Waves((width_deg, height_deg), across[order], down[order])


def waves_on(image: ImageData, finest_deg: float) -> Waves:
    return waves_for(
        image.stimulus.width_px / image.degree_px, image.stimulus.height_px / image.degree_px, finest_deg
    )


class Places:
    """An image's fixations as waves. A wave is a product of one across and one down, which keeps this cheap."""

    def __init__(self, image: ImageData, finest_deg: float = BANDWIDTHS_DEG[0]) -> None:
        self._image = image
        size_px = np.array([image.stimulus.width_px, image.stimulus.height_px])
        self.waves = waves_on(image, finest_deg)
        x, y = (np.pi * image.position_px / size_px).T.astype(np.float32)
        self._across, self._down = cosines(x, self.waves.across.max()), cosines(y, self.waves.down.max())

    def sums(self, weights: Floats) -> Floats:
        """(trials, waves) each wave's weighted sum over each trial's fixations."""
        down = self._down * weights[:, None].astype(np.float32)
        grids = outer_sums(down, self._across, self._image.trial, len(self._image.trial_id))
        return grids[:, self.waves.down, self.waves.across]

    @cached_property
    def means(self) -> Floats:
        """(trials, waves). Inner products, weighted by λ, are the mean kernel between two trials' fixations."""
        return self.sums(self._image.share_of_trial)

    def slowest(self, count: int) -> Floats:
        """(fixations, waves) the value of the `count` slowest waves at each fixation."""
        return self._down[:, self.waves.down[:count]] * self._across[:, self.waves.across[:count]]

    def typicality(self) -> Floats:
        """(trials,) how typical each trial's gaze is: the mean log density of its fixations under other people's gaze.

        Gaze that is spread evenly over the picture has a density of 1. The levels weigh equally in the density, and so
        do the people within a level. Otherwise the larger level would be the more typical one wherever the two look at
        different places.
        """
        image, waves = self._image, self.waves
        has_gaze = image.counts > 0
        unit_in_cell = image.unit * image.cells + image.cell
        weights = share(has_gaze, np.bincount(unit_in_cell, has_gaze)[unit_in_cell])
        weights = share(weights, np.bincount(image.cell, weights)[image.cell])
        own, own_weight = group_sums(self.means, image.unit, weights), np.bincount(image.unit, weights)
        others = share(own.sum(axis=0) - own, (own_weight.sum() - own_weight)[:, None])
        grids = np.zeros((len(own), self._down.shape[1], self._across.shape[1]), np.float32)
        grids[:, waves.down, waves.across] = others * waves.spectra(_TYPICAL_SIGMA_DEG)[:, 0]
        unit = image.unit[image.trial]
        down, place = padded(self._down, unit, len(own))
        density = 1 + np.vecdot((down @ grids)[unit, place], self._across)
        logs = np.log(_UNIFORM_SHARE + (1 - _UNIFORM_SHARE) * np.maximum(density, 0))
        return np.where(
            has_gaze, np.bincount(image.trial, logs * image.share_of_trial, len(has_gaze)), np.nan
        )


def cosines(angle: Floats, highest: int) -> Floats:
    waves = np.float32(np.sqrt(2)) * np.cos(angle[:, None] * np.arange(highest + 1, dtype=np.float32))
    waves[:, 0] = 1
    return waves
