"""Participant intercepts: each person's own mean level of a feature, apart from the images that they saw.

Where someone sees one level of a factor on an image, as in a Latin square, that image cannot tell their intercept
from the effect. Intercepts cancel over images only if the person saw each level equally often, so a pool removes them.

They are the least-squares a in  y(person, image) = a(person) + b(image),  from  L a = Σ (y - its image's mean),
where each image adds I - 1/n to L for its n people. Someone with one level throughout keeps their intercept, since
it is all that they tell of the effect.
"""

from collections.abc import Iterable

import numpy as np

from analysis._base.arrays import Bools, Floats, Ints, group_means, group_sums
from analysis.inference.contrast import Contrast
from analysis.question.coding import Coding, varying_units

# ParticipantIntercepts are known only up to a constant, which no contrast sees.
_RIDGE = 1e-9


def has_single_level_viewings(coding: Coding, rows_by_image: Iterable[Ints]) -> bool:
    """Whether anybody whose level varies in the study has only one on some image."""
    varies = coding.varies_in_unit
    return any((varies[rows] & ~coding.of(rows).varies_in_unit).any() for rows in rows_by_image)


def departures_of(contrast: Contrast, features: Floats) -> Floats:
    """(the image's units, features) each one's mean, less the mean of them all."""
    means = group_means(features, contrast.owner)
    return means - means.mean(axis=0)


def less_intercepts(features: Floats, person: Ints, picture: Ints, is_free: Bools) -> Floats:
    """(trials, features) less the intercepts of the (people,) who are free, where all trials are at hand."""
    counts = np.zeros((person.max() + 1, picture.max() + 1))
    np.add.at(counts, (person, picture), 1)
    if (counts == counts[0, 0]).all():  # ParticipantIntercepts then cancel.
        return features
    links = np.diag(counts.sum(axis=1)) - counts / counts.sum(axis=0) @ counts.T
    sums = group_sums(features - group_means(features, picture)[picture], person)
    return features - _solved(links, sums, np.flatnonzero(is_free)).astype(features.dtype)[person]


def _solved(links: Floats, sums: Floats, free: Ints) -> Floats:
    intercepts = np.zeros(sums.shape)
    intercepts[free] = np.linalg.solve(links[np.ix_(free, free)] + _RIDGE * np.eye(len(free)), sums[free])
    return intercepts


class ParticipantIntercepts:
    """Gathers the images' departures. The term's own go along as one more feature, the last."""

    def __init__(self, units: int, features: int) -> None:
        self._sums = np.zeros((units, features + 1))
        self._links = np.zeros((units, units))  # L
        self._codings: list[Coding] = []

    def add(self, contrast: Contrast, departures: Floats) -> None:
        units = contrast.units
        self._sums[units] += np.hstack([departures, departures_of(contrast, contrast.coding.term[:, :1])])
        self._links[np.ix_(units, units)] += np.eye(len(units)) - 1 / len(units)
        self._codings.append(contrast.coding)

    def solved(self) -> Floats:
        """(units, features + 1) a"""
        within_contrast = np.vstack([each.within_contrast for each in self._codings])
        free = np.flatnonzero(
            varying_units(within_contrast, np.concatenate([each.unit for each in self._codings]))
        )
        return _solved(self._links, self._sums, free)
