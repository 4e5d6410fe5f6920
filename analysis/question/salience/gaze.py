"""Fixations on a grid that all pictures share, and the centre: where gaze lies on the other pictures."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis._base.arrays import Floats, Ints, group_rows, share
from analysis.study.model import Stimulus, Study

SIDE = 48  # cells along each side of any picture
CELLS = SIDE * SIDE
# The Gaussians that the centre may be smoothed with, as shares of a side.
_CENTRE_SIGMAS = (1 / 32, 1 / 16, 1 / 8, 1 / 4)
# Of the centre's gaze, this share is taken to lie anywhere, so that no place is impossible.
_UNIFORM_SHARE = 0.01


@dataclass(frozen=True, eq=False)
class GazeOnPictures:
    """Fixations that lie on their pictures, trial after trial."""

    study: Study
    trials: int  # some of which may have no fixation
    trial: Ints  # (fixations,) rising
    place: Floats  # (fixations, 2) x and y as shares of the picture's sides
    picture: Ints  # (fixations,) index into `stimuli`
    person: Ints  # (fixations,) from 0
    stimuli: tuple[Stimulus, ...]

    @classmethod
    def of(cls, study: Study, trial_id: Ints, trial: Ints, position_px: Floats) -> "GazeOnPictures":
        """trial_id: (trials,) the study's. trial: (fixations,) index into those."""
        shown, seen_by = (study.trial_labels[name].cat for name in ("stimulus", "participant"))
        code = shown.codes.to_numpy()[trial_id][trial]
        codes, picture = np.unique(code, return_inverse=True)
        person = np.unique(seen_by.codes.to_numpy()[trial_id][trial], return_inverse=True)[1]
        stimuli = tuple(study.stimuli[name] for name in shown.categories[codes])
        return cls(study, len(trial_id), trial, position_px / study.sizes_px[code], picture, person, stimuli)

    @cached_property
    def rows(self) -> list[Ints]:
        """Each picture's fixations."""
        return list(group_rows(self.picture).values())

    @cached_property
    def cell(self) -> Ints:
        """(fixations,) on the grid."""
        return cell_of(self.place, (SIDE, SIDE))

    @cached_property
    def share_of_trial(self) -> Floats:
        """(fixations,) weights under which all trials count equally."""
        return 1 / np.bincount(self.trial)[self.trial]

    def on_grid(self, group: Ints, weights: Floats | None = None) -> Floats:
        """(groups, cells) counts of fixations, or sums of their weights."""
        size = (group.max() + 1) * CELLS
        return np.bincount(group * CELLS + self.cell, weights, size).reshape(-1, CELLS).astype(float)

    def by_trial(self, values: Floats) -> Floats:
        """(trials,) the mean of (fixations,) values. NaN for a trial without a fixation."""
        counts = np.bincount(self.trial, minlength=self.trials)
        return np.bincount(self.trial, values, self.trials) / np.where(counts, counts, np.nan)

    @cached_property
    def counts(self) -> Floats:
        """(pictures, cells)"""
        return self.on_grid(self.picture).astype(np.float32)

    @cached_property
    def centre(self) -> Floats:
        """(pictures, cells) the density of all other pictures' fixations, smoothed so as to predict them best.

        A lone picture gets a Gaussian in its middle, whose σ is a quarter of each side.
        """
        if len(self.stimuli) == 1:
            middle = bells(np.array([0.5]), 1 / 4)
            return _as_density((middle.T * middle).reshape(1, CELLS))
        others = (self.counts.sum(axis=0) - self.counts).reshape(-1, SIDE, SIDE)
        kernels = (bells((np.arange(SIDE) + 0.5) / SIDE, sigma) for sigma in _CENTRE_SIGMAS)
        densities = (_as_density((each @ others @ each).reshape(-1, CELLS)) for each in kernels)
        return max(densities, key=lambda density: np.log(density[self.picture, self.cell]).sum(dtype=float))


def _as_density(amounts: Floats) -> Floats:
    return (1 - _UNIFORM_SHARE) * amounts / amounts.sum(axis=1, keepdims=True) + _UNIFORM_SHARE / CELLS


def cell_of(place: Floats, shape: tuple[int, ...]) -> Ints:
    """(fixations,) index into a flattened map of (rows, columns) that covers the picture."""
    rows, columns = shape
    # A whole pixel's number must survive being divided by the side and multiplied again.
    column = np.minimum((place[:, 0] * columns + 1e-9).astype(int), columns - 1)
    return np.minimum((place[:, 1] * rows + 1e-9).astype(int), rows - 1) * columns + column


def bells(middle: Floats, sigma: float) -> Floats:
    """(middles, SIDE) Gaussians along a side of length 1, reflected at both its ends."""
    cells = (np.arange(SIDE, dtype=np.float32) + 0.5) / SIDE
    mirrored = np.stack([middle, -middle, 2 - middle]).astype(np.float32)
    exponents = ((cells - mirrored[..., None]) / np.float32(sigma)) ** 2 / 2
    # Numbers too small for single precision are slow, and so would their products be.
    return (np.exp(-np.minimum(exponents, 15)) * (exponents < 15)).sum(axis=0)


def over_other_pictures(gaze: GazeOnPictures, maps: Floats, level: Ints | int = 0) -> Floats:
    """(trials,) a map's mean at a trial's fixations, less its mean at that person's fixations on other pictures.

    Gaze that follows only the centre and the person's habits has an expected value of 0, whatever the map.
    maps: (pictures, cells). level: (fixations,) the other trials must be of the same one.
    Where a person has no other picture, everyone's trials stand in. NaN if there is none at all.
    """
    value, weight = maps[gaze.picture, gaze.cell].astype(float), gaze.share_of_trial
    baseline = np.full(len(value), np.nan)
    for people in (gaze.person, 0 * gaze.person):
        group = np.unique(people * (np.max(level) + 1) + level, return_inverse=True)[1]
        pair = group * len(maps) + gaze.picture
        total = (gaze.on_grid(group, weight) @ maps.T)[group, gaze.picture] - np.bincount(
            pair, weight * value
        )[pair]
        trials = np.rint(np.bincount(group, weight)[group] - np.bincount(pair, weight)[pair])
        baseline = np.where(np.isnan(baseline) & (trials > 0), share(total, trials), baseline)
    return gaze.by_trial(value - baseline)
