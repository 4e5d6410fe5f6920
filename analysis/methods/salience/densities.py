"""Maps as densities, fitted on other pictures, for the information gain (Kümmerer et al. 2015, PNAS 112, 16054).

    p(cell) ∝ centre(cell)^γ exp(β · f(cell))

f is three rising functions of each map, so its scale and skew hardly matter. γ ≥ 0 and β maximise the likelihood.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis._base.arrays import Bools, Floats, Ints
from analysis.question.salience.gaze import CELLS, GazeOnPictures

FOLDS = 5
MOST_FITTED_PICTURES = 200
_MOST_STEPS, _MOST_HALVINGS = 50, 20
_FURTHEST_SD = 4  # A lone peak on a new picture must not take all of its density.
_LEAST_SHARE = 0.05  # of a map's mean, added before its log
_CENTRE_SHARES = np.array([0.01, 0.02, *np.arange(1, 21) / 20])  # that other people's map may be mixed with


@dataclass(frozen=True, eq=False)
class Fitted:
    """A fitted density of gaze. Both arrays are (pictures, cells), and are NaN on a picture that lacks a map."""

    bits: Floats  # log2 of the density
    of_maps: Floats  # β · f, the part of its log that the maps give


class Densities:
    """Fits densities to the gaze on two or more pictures. No picture's density is fitted to its own fixations."""

    def __init__(self, gaze: GazeOnPictures) -> None:
        self._gaze = gaze

    @cached_property
    def centre(self) -> Floats:
        """(pictures, cells) log2 of the density without any map."""
        return self._held_out([], np.ones(len(self._gaze.stimuli), bool)).bits

    def with_maps(self, maps: Sequence[Floats]) -> Fitted:
        """Fit the density of the centre and these maps, each of which is (pictures, cells) and standardised."""
        has_all = ~np.isnan(np.sum([each[:, 0] for each in maps], axis=0))
        return self._held_out([_features(each) for each in maps], has_all)

    def bits_of_people(self, density: Floats) -> Floats:
        """(fixations,) the gain over the centre of other people's gaze, once that is mixed with the centre.

        density: (fixations,) each one's density under the other people's gaze.
        """
        gaze, bits = self._gaze, np.full(len(density), np.nan)
        ratio = density / np.exp2(self.centre[gaze.picture, gaze.cell])
        has_others = np.bincount(gaze.picture, ~np.isnan(density)) > 0
        sums = np.array([np.bincount(gaze.picture, np.log2(s + (1 - s) * ratio)) for s in _CENTRE_SHARES])
        for fitted, held_out in _folds(has_others):
            best, rows = _CENTRE_SHARES[sums[:, fitted].sum(axis=1).argmax()], np.isin(gaze.picture, held_out)
            bits[rows] = np.log2(best + (1 - best) * ratio[rows])
        return bits

    def _held_out(self, of_maps: Sequence[Floats], is_usable: Bools) -> Fitted:
        gaze = self._gaze
        features = np.concatenate([np.log(gaze.centre * CELLS)[:, None], *of_maps], axis=1)
        bits, from_maps = np.full((2, len(features), CELLS), np.nan, np.float32)
        weights = np.eye(features.shape[1])[0]
        is_of_map = weights == 0
        for fitted, held_out in _folds(is_usable):
            weights = _fit(features[fitted], gaze.counts[fitted], start=weights)
            # Where pictures are balanced left and right, the others' gaze lies opposite to a picture's own.
            if weights[0] < 0:
                weights = np.r_[
                    0, _fit(features[fitted] * is_of_map[:, None], gaze.counts[fitted], weights)[1:]
                ]
            bits[held_out] = _log_densities(features[held_out], weights) / np.log(2)
            from_maps[held_out] = (weights * is_of_map).astype(np.float32) @ features[held_out]
        return Fitted(bits, from_maps)


def _folds(is_usable: Bools) -> Iterator[tuple[Ints, Ints]]:
    """The pictures to fit on, and those to score."""
    pictures = np.flatnonzero(is_usable)
    fold = np.arange(len(pictures)) % FOLDS
    for each in np.unique(fold) if len(pictures) > 1 else ():
        others = pictures[fold != each]
        yield others[:: -(-len(others) // MOST_FITTED_PICTURES)], pictures[fold == each]


def _features(maps: Floats) -> Floats:
    """(pictures, 3, cells) each cell's standardised value, its log above the map's least, and its rank."""
    features = np.empty((len(maps), 3, CELLS), np.float32)
    raised = maps - maps.min(axis=1, keepdims=True)
    mean = raised.mean(axis=1, keepdims=True)
    features[:, 0] = maps.clip(-_FURTHEST_SD, _FURTHEST_SD)
    features[:, 1] = np.log(_LEAST_SHARE + raised / np.where(mean > 0, mean, 1))
    for picture, own in enumerate(maps):
        _, value, counts = np.unique(own, return_inverse=True, return_counts=True)
        features[picture, 2] = ((2 * np.cumsum(counts) - counts) / CELLS - 1)[value]
    return features


def _log_densities(features: Floats, weights: Floats) -> Floats:
    """(pictures, cells) the log of the density that these weights give. Each picture's density sums to 1."""
    logs = weights.astype(np.float32) @ features
    logs -= logs.max(axis=1, keepdims=True)
    np.maximum(logs, -40, out=logs)  # Less would be slow in single precision, and no different.
    return logs - np.log(np.exp(logs).sum(axis=1, keepdims=True))


def _fit(features: Floats, counts: Floats, start: Floats) -> Floats:
    """(features,) γ and β, by Newton's method. A prior of SD 1 around the plain centre keeps them finite."""
    prior, totals = np.eye(len(start)), counts.sum(axis=1, dtype=float)
    observed = (features @ counts[..., None])[..., 0].sum(axis=0, dtype=float)
    tolerance = 1e-3 + 1e-6 * totals.sum()

    def at(weights: Floats) -> tuple[Floats, float]:
        logs = _log_densities(features, weights)
        return logs, float(np.vecdot(counts, logs).sum(dtype=float) - ((weights - prior[0]) ** 2).sum() / 2)

    weights, (logs, height) = start, at(start)
    for _ in range(_MOST_STEPS):
        weighted = features * np.exp(logs)[:, None]
        means = weighted.sum(axis=2).astype(float)
        covariances = weighted @ features.transpose(0, 2, 1) - means[:, :, None] * means[:, None]
        slope = observed - totals @ means - (weights - prior[0])
        step = np.linalg.solve(np.tensordot(totals, covariances, 1) + prior, slope)
        if slope @ step < max(1.0, tolerance):  # So near the top, one step reaches it.
            return weights + step
        for _ in range(_MOST_HALVINGS):
            logs, new_height = at(weights + step)
            if new_height > height - tolerance:
                break
            step /= 2
        weights, height = weights + step, new_height
    return weights
