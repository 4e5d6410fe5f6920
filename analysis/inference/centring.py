"""Levels that go with people: some remember most pictures, and others few.

Where each person has one level of an image, that image compares different people. Those who remember more may also
look differently on all of their trials, and that participant intercept would pass for an effect of memory. So each
level is centred on the one to be expected of that person on that image, and only the departure is tested (as in
Mundlak 1978, Econometrica 46, 69).

The expectation is that of a Rasch model, P(level) ∝ a(person, level) b(image, level). A sum of the person's and the
image's means would not do, since it can exceed 1 for a good learner and an easy picture.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from analysis._base.arrays import Floats, Ints, group_means, group_sums, share
from analysis.question.coding import Coding, varying_units

# A level that the others leave no choice about is only approached, to about 1 / sweeps. It then counts as certain.
_MOST_SWEEPS = 200
_CERTAIN = 2 / _MOST_SWEEPS
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class SingleLevelViewings:
    """A viewing is all of one person's trials of one image. These are the ones that have a single level."""

    person: Ints  # (viewings,)
    image: Ints  # (viewings,)
    within_contrast: Floats  # (viewings, within columns)
    rows: Ints  # their trials, as rows of the coding
    viewing: Ints  # (rows,) which one each is of
    are_all: bool  # nobody has several levels of an image


def single_level_viewings(coding: Coding, rows_by_image: Collection[Ints]) -> SingleLevelViewings:
    rows = np.concatenate(list(rows_by_image))
    image = np.repeat(np.arange(len(rows_by_image)), [len(each) for each in rows_by_image])
    viewing = np.unique(coding.unit[rows] * len(rows_by_image) + image, return_inverse=True)[1]
    is_single = ~varying_units(coding.within_contrast[rows], viewing)[viewing]
    rows, image = rows[is_single], image[is_single]
    _, first, viewing = np.unique(viewing[is_single], return_index=True, return_inverse=True)
    person, within_contrast = coding.unit[rows[first]], coding.within_contrast[rows[first]]
    return SingleLevelViewings(person, image[first], within_contrast, rows, viewing, bool(is_single.all()))


def centred(coding: Coding, rows_by_image: Collection[Ints]) -> Coding:
    """With its `expected` contrasts. Where all people have the levels in the same shares, it is the same coding."""
    if _compares_groups(coding) or not len((viewings := single_level_viewings(coding, rows_by_image)).rows):
        return coding
    of_viewings = _expected_contrast(viewings)
    of_images = group_means(viewings.within_contrast, viewings.image)[viewings.image]
    if np.abs(of_viewings - of_images).max() <= _ROUNDING * np.abs(viewings.within_contrast).max():
        return coding
    expected = np.zeros(coding.within_contrast.shape)
    expected[viewings.rows] = of_viewings[viewings.viewing]
    return replace(coding, expected=expected, nuisance=_centred_nuisance(coding, viewings.rows))


def _compares_groups(coding: Coding) -> bool:
    """Whether the levels are groups of people, of whom a few have several.

    Those with the commonest level do not count, since with a rare level, such as errors, they are always many.
    """
    people, one_trial = np.unique(coding.unit, return_index=True)
    varies = varying_units(coding.within_contrast, coding.unit)[people]
    people_by_level = np.unique(coding.within_contrast[one_trial[~varies]], axis=0, return_counts=True)[1]
    return not varies.any() or bool(people_by_level.sum() - people_by_level.max(initial=0) > varies.sum())


def _centred_nuisance(coding: Coding, rows: Ints) -> Floats:
    """Centres covariates within people too. A person's mean of one would otherwise bring their intercept back."""
    nuisance, person = coding.nuisance.copy(), coding.unit[rows]
    for column in nuisance.T:
        if varying_units(column[:, None], coding.unit).any():
            column[rows] -= group_means(column[rows, None], person)[person, 0]
    return nuisance


def _expected_contrast(viewings: SingleLevelViewings) -> Floats:
    """(viewings, within columns). A number, such as a rating, counts as a mixture of its least and greatest values."""
    within_contrast = viewings.within_contrast
    levels, level = np.unique(within_contrast, axis=0, return_inverse=True)
    # Two factors of a and b levels have a b cells and (a - 1) (b - 1) within contrasts. A slope has many more values.
    if within_contrast.shape[1] > 1 and len(levels) <= (within_contrast.shape[1] + 1) ** 2:
        return _expected_shares(np.eye(len(levels))[level], viewings) @ levels
    columns = []
    for values in within_contrast.T:
        high = share(values - values.min(), np.ptp(values))
        columns.append(_expected_shares(np.column_stack([1 - high, high]), viewings)[:, 1])
    return within_contrast.min(axis=0) + np.ptp(within_contrast, axis=0) * np.column_stack(columns)


def _expected_shares(observed: Floats, viewings: SingleLevelViewings) -> Floats:
    """(viewings, levels) that add up to each image's and each person's observed totals.

    By iterative proportional fitting (Deming and Stephan 1940, Annals of Mathematical Statistics 11, 427).
    """
    margins = [(group, group_sums(observed, group)) for group in (viewings.image, viewings.person)]
    expected: Floats = np.ones(observed.shape)
    for _ in range(_MOST_SWEEPS):
        before = expected
        for group, totals in margins:
            expected = expected * share(totals, group_sums(expected, group))[group]
            expected /= expected.sum(axis=1, keepdims=True)
        if np.abs(expected - before).max() <= _ROUNDING:
            return expected
    is_certain = np.abs(expected - observed).max(axis=1, keepdims=True) < _CERTAIN
    return np.where(is_certain, observed, expected)
