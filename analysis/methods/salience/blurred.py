"""Gaze blurred on the grid: its correlation with a map, and other people's gaze as a map of its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis._base.arrays import Floats, Ints, outer_sums, share
from analysis._base.progress import Progress, Reporter
from analysis.methods.measures.scan import ratio
from analysis.question.salience.gaze import CELLS, SIDE, GazeOnPictures, bells

SIGMA_DEG = 1.0
_FIXATIONS_AT_ONCE = 64  # so that a map for each stays in the processor's cache
_TRIALS_AT_ONCE = 500


@dataclass(frozen=True, eq=False)
class Ceiling:
    """Each fixation's scores under the map of everyone else's gaze on that picture.

    Arrays are (fixations,), and NaN where nobody else saw the picture.
    """

    density: Floats  # its share of that map in the fixation's cell
    nss: Floats
    auc: Floats
    sauc: Floats
    covariance: Floats  # with the blurred fixation, as `Blurred.covariances` gives it


class Blurred:
    """Gaze in which each fixation is a Gaussian of 1°, or of one cell if that is wider.

    Such a Gaussian is the product of one bell curve down the picture and one across it.
    """

    def __init__(self, gaze: GazeOnPictures) -> None:
        self._gaze = gaze

    def _bells(self, picture: int, rows: Ints) -> tuple[Floats, Floats]:
        """(fixations, SIDE) down and across."""
        stimulus, (x, y) = self._gaze.stimuli[picture], self._gaze.place[rows].T
        sigma_px = SIGMA_DEG * self._gaze.study.degree_px(stimulus)
        down = bells(y, max(sigma_px / stimulus.height_px, 1 / SIDE))
        return down, bells(x, max(sigma_px / stimulus.width_px, 1 / SIDE))

    def covariances(self, maps: Floats) -> Floats:
        """(fixations,) the covariance of each blurred fixation with its picture's map.

        maps: (pictures, cells), each with a mean of 0.
        """
        covariances = np.empty(len(self._gaze.trial))
        for picture, rows in enumerate(self._gaze.rows):
            down, across = self._bells(picture, rows)
            covariances[rows] = np.vecdot(down @ maps[picture].reshape(SIDE, SIDE), across) / CELLS
        return covariances

    def correlations(self, covariances: Floats) -> tuple[Floats, Floats]:
        """Pearson's r of each blurred fixation, and of each trial's together, with a map whose SD is 1."""
        of_fixations, of_trials = self._deviations
        totals = np.bincount(self._gaze.trial, covariances, self._gaze.trials).astype(float)
        return ratio(covariances, of_fixations), ratio(totals, of_trials)

    @cached_property
    def _deviations(self) -> tuple[Floats, Floats]:
        """The standard deviation over the grid's cells of each blurred fixation, and of each trial's sum of them."""
        of_fixations, of_trials = np.empty(len(self._gaze.trial)), np.zeros(self._gaze.trials)
        for picture, rows in self._batches():
            down, across = self._bells(picture, rows)
            mean = down.mean(axis=1) * across.mean(axis=1)
            of_fixations[rows] = np.sqrt(np.vecdot(down, down) * np.vecdot(across, across) / CELLS - mean**2)
            trials, trial = np.unique(self._gaze.trial[rows], return_inverse=True)
            maps = outer_sums(down, across, trial, len(trials)).reshape(-1, CELLS)
            of_trials[trials] = np.sqrt(np.vecdot(maps, maps) / CELLS - np.bincount(trial, mean) ** 2)
        return of_fixations, of_trials

    def _batches(self) -> Iterator[tuple[int, Ints]]:
        """The fixations in batches, each of which is some whole trials of one picture."""
        for picture, rows in enumerate(self._gaze.rows):
            starts = np.flatnonzero(np.diff(self._gaze.trial[rows], prepend=-1))
            yield from ((picture, own) for own in np.split(rows, starts[_TRIALS_AT_ONCE::_TRIALS_AT_ONCE]))

    def ceiling(self, level: Ints, report: Reporter) -> Ceiling:
        """Score each fixation by other people's gaze, in which levels weigh equally, and so do a level's people.

        level: (fixations,) each fixation's level.
        """
        gaze = self._gaze
        density, nss, auc, sauc, covariance = np.full((5, len(gaze.trial)), np.nan)
        all_counts = gaze.counts.sum(axis=0)
        for picture, rows in enumerate(gaze.rows):
            report(Progress("Scoring other people", picture, len(gaze.rows)))
            person = np.unique(gaze.person[rows], return_inverse=True)[1]
            if not person.any():
                continue
            down, across = self._bells(picture, rows)
            maps = _of_others(down, across, person, level[rows])
            value, deviation = maps[person, gaze.cell[rows]], maps.std(axis=1)[person]
            density[rows], nss[rows] = value, ratio(value - 1 / CELLS, deviation)
            negatives = np.column_stack([np.ones(CELLS, np.float32), all_counts - gaze.counts[picture]])
            for start in range(0, len(rows), _FIXATIONS_AT_ONCE):
                own = slice(start, start + _FIXATIONS_AT_ONCE)
                each = maps[person[own]]
                along = (down[own, None] @ each.reshape(-1, SIDE, SIDE))[:, 0]
                means = down[own].mean(axis=1) * across[own].mean(axis=1) / CELLS
                covariance[rows[own]] = ratio(np.vecdot(along, across[own]) / CELLS - means, deviation[own])
                wins = np.sign(value[own, None] - each) @ negatives
                auc[rows[own]], sauc[rows[own]] = (1 + ratio(wins, negatives.sum(axis=0)).T) / 2
        return Ceiling(density, nss, auc, sauc, covariance)


def _of_others(down: Floats, across: Floats, person: Ints, level: Ints) -> Floats:
    """(people, cells) for each person, the density of the other people's gaze."""
    levels = level.max() + 1
    units, unit = np.unique(person * levels + level, return_inverse=True)
    order = np.argsort(unit, kind="stable")
    maps = outer_sums(down[order], across[order], unit[order], len(units)).reshape(-1, CELLS)
    maps /= maps.sum(axis=1, keepdims=True)
    is_other = np.arange(person.max() + 1)[:, None] != units // levels
    in_same_level = is_other @ np.eye(levels)[units % levels]
    weights = share(is_other, in_same_level[:, units % levels])
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32) @ maps
