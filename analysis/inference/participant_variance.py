"""How much people differ in an effect of the pictures. `crossed` explains V and S, and uses what is found here."""

import numpy as np

from analysis._base.arrays import Floats, Ints, group_means, group_rows, group_sums, orthonormal, share
from analysis.inference.contrast import Contrast
from analysis.question.coding import varying_units

# Keeps a division finite, where someone is alone in their group and so has no residual.
_TINY = 1e-6


class ParticipantVariance:
    """For a contrast whose units are pictures. `person` is (trials,), numbered from 0 without gaps."""

    def __init__(self, contrast: Contrast, person: Ints) -> None:
        self._contrast, self._person = contrast, person
        self._picture_effects = _bases_within_pictures(contrast)
        self._viewing = np.unique(person * len(contrast.units) + contrast.owner, return_inverse=True)[1]

    @property
    def evenness(self) -> float:
        """Kish's effective number of people, as a share of all. It is 1 if all weigh equally in the effect."""
        weights = np.bincount(self._person, (self._contrast.trial_weights**2).sum(axis=1))
        return float(share(weights.mean() ** 2, np.mean(weights**2)))

    def departures(self, features: Floats) -> tuple[Floats, Floats]:
        """From (trials, features), the `by_person` and `shared` of `CrossedEffects`, which give V and S."""
        person, weights = self._person, self._contrast.trial_weights.T
        residuals = self._residuals(features)
        by_person = np.stack([group_sums(residuals, person, each) for each in weights], axis=1)

        # S is the noise of single viewings, so it leaves out the intercept of everyone who has several trials.
        trials = np.bincount(person)[person]
        residuals -= group_sums(residuals, person, (trials > 1) / trials)[person]
        for_lost_df = np.sqrt(trials / np.maximum(trials - 1, 1))
        of_viewings = (group_sums(residuals, self._viewing, each * for_lost_df) for each in weights)
        return by_person, np.sum([np.square(each).sum(axis=0, dtype=float) for each in of_viewings], axis=0)

    def _residuals(self, features: Floats) -> Floats:
        """(trials, features) less each picture's own mean and effect, which belong to the variance between pictures."""
        picture, coding = self._contrast.owner, self._contrast.coding
        residuals = features - group_means(features, picture)[picture]
        for basis in self._picture_effects.T.astype(features.dtype):
            residuals -= basis[:, None] * group_sums(residuals, picture, basis)[picture]
        if not coding.is_between and not varying_units(coding.within_contrast, self._person).any():
            of_people = coding.within_contrast[np.unique(self._person, return_index=True)[1]]
            residuals *= _leverage_correction(of_people)[self._person, None]
        return residuals


def _bases_within_pictures(contrast: Contrast) -> Floats:
    """(trials, columns) the centred within contrast, made orthonormal on each picture's trials."""
    within_contrast = contrast.coding.within_contrast
    if contrast.coding.is_between:
        return within_contrast[:, :0]
    bases = np.zeros(within_contrast.shape)
    for rows in group_rows(contrast.owner).values():
        basis = orthonormal(within_contrast[rows] - within_contrast[rows].mean(axis=0))
        bases[rows, : basis.shape[1]] = basis
    return bases


def _leverage_correction(values: Floats) -> Floats:
    """(people,) HC2's factors. Fitting people's (people, columns) group or age shrinks residuals; these undo that."""
    leverage = (orthonormal(np.column_stack([np.ones(len(values)), values])) ** 2).sum(axis=1)
    return np.sqrt((1 - 1 / len(values)) / np.maximum(1 - leverage, _TINY))
