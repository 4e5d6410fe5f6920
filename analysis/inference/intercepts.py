"""Participant intercepts: each person's own mean level of a feature, apart from the images that they saw.

Where someone sees one level of a factor on an image, as in a Latin square, that image cannot tell their intercept
from the effect. Intercepts cancel over images only if the person saw each level equally often, so a pool removes them.

They are the least-squares a in  y(person, image) = a(person) + b(image),  from  L a = s = Σ (y - its image's mean),
where each image adds I - 1/n to L for its n people. Someone with one level throughout keeps their intercept, since
it is all that they tell of the effect.
"""

from collections.abc import Callable, Iterable

import numpy as np

from analysis._base.arrays import Bools, Floats, Ints, group_means, group_sums
from analysis.inference.contrast import Contrast
from analysis.question.coding import Coding, varying_units

# Intercepts are known only up to a constant, which no contrast sees. This much on L's diagonal picks one solution.
_RIDGE = 1e-9


def has_single_level_viewings(coding: Coding, rows_by_image: Iterable[Ints]) -> bool:
    """Whether anybody whose level varies in the study has only one on some image."""
    varies = coding.varies_in_unit
    return any((varies[rows] & ~coding.of(rows).varies_in_unit).any() for rows in rows_by_image)


def departures_of(contrast: Contrast, features: Floats) -> Floats:
    """(the image's units, features) each one's mean, less the mean of them all."""
    means = group_means(features, contrast.owner)
    return means - means.mean(axis=0)


class InterceptSolver:
    """Solves L a = s for the (people,) who are free. The others get 0.

    `person` and `picture` have an entry for each observation. With K the (people, pictures) counts of those, and P and
    N the diagonal matrices of its row and column sums, L = P - K N⁻¹ Kᵀ. Where people outnumber pictures, it is far
    quicker to solve for the pictures' b first: (N - Kᵀ P⁻¹ K) b = Kᵀ P⁻¹ s, and then a = P⁻¹ (s + K b).
    """

    def __init__(self, person: Ints, picture: Ints, is_free: Bools) -> None:
        from scipy.linalg import lu_factor
        from scipy.sparse import csr_array

        self._free = np.flatnonzero(is_free)
        shape = len(is_free), picture.max() + 1
        self._counts = counts = csr_array((np.ones(len(person)), (person, picture)), shape)[self._free]
        self._of_people, of_pictures = counts.sum(axis=1) + _RIDGE, np.bincount(picture)
        self._pictures_first = len(self._free) > len(of_pictures)
        if self._pictures_first:
            matrix = np.diag(of_pictures) - (counts.T @ (counts / self._of_people[:, None])).toarray()
        else:
            matrix = np.diag(self._of_people) - ((counts / of_pictures) @ counts.T).toarray()
        self._factors = lu_factor(matrix) if len(self._free) else None

    def solve(self, sums: Floats) -> Floats:
        """(people, features) a, from s of the same shape."""
        from scipy.linalg import lu_solve

        intercepts, own = np.zeros(sums.shape), sums[self._free].astype(float)
        if self._pictures_first:
            of_pictures = lu_solve(self._factors, self._counts.T @ (own / self._of_people[:, None]))
            intercepts[self._free] = (own + self._counts @ of_pictures) / self._of_people[:, None]
        elif self._factors:
            intercepts[self._free] = lu_solve(self._factors, own)
        return intercepts


def intercept_remover(person: Ints, picture: Ints, is_free: Bools) -> Callable[[Floats], Floats]:
    """A function that takes the intercepts of the (people,) who are free out of these trials' (trials, features)."""
    counts = np.unique(person * (picture.max() + 1) + picture, return_counts=True)[1]
    if len(counts) == (person.max() + 1) * (picture.max() + 1) and np.ptp(counts) == 0:
        return lambda features: features  # Everyone saw every picture equally often, so intercepts cancel.
    solver = InterceptSolver(person, picture, is_free)

    def less_intercepts(features: Floats) -> Floats:
        exact = features.astype(float)  # L is nearly singular, and would magnify single precision's rounding.
        exact -= group_means(exact, picture)[picture]
        return features - solver.solve(group_sums(exact, person)).astype(features.dtype)[person]

    return less_intercepts


class ParticipantIntercepts:
    """Finds the intercepts from images that come one at a time.

    The term itself is treated as one more feature, the last, since removing intercepts removes a part of it too.
    """

    def __init__(self, units: int, features: int) -> None:
        self._sums = np.zeros((units, features + 1))  # s
        self._images: list[tuple[Ints, Coding]] = []  # for each image, its viewers and its trials

    def add(self, contrast: Contrast, departures: Floats) -> None:
        units = contrast.units
        self._sums[units] += np.hstack([departures, departures_of(contrast, contrast.coding.term[:, :1])])
        self._images.append((units, contrast.coding))

    def solved(self) -> Floats:
        """(units, features + 1) a"""
        viewers, codings = zip(*self._images, strict=True)
        within_contrast = np.vstack([each.within_contrast for each in codings])
        varies = varying_units(within_contrast, np.concatenate([each.unit for each in codings]))
        image = np.repeat(np.arange(len(viewers)), [len(each) for each in viewers])
        is_free = np.pad(varies, (0, len(self._sums) - len(varies)))
        return InterceptSolver(np.concatenate(viewers), image, is_free).solve(self._sums)
