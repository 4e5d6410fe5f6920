"""Prosser et al.'s bootstrap, as published. It raises false alarms, and never gives the verdict."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Floats, StoredArray
from analysis._base.errors import require_range
from analysis._base.words import ALPHA
from analysis.inference.shuffles import Shuffles
from analysis.methods.compare.holdout import Split


@dataclass(frozen=True)
class BootstrapSettings:
    """The settings of Prosser et al.'s bootstrap, which is shown as published and never gives the verdict.

    Parameters
    ----------
    resamples
        How many times the held-out pictures are resampled.
    pictures
        The number of pictures in each resample.

    Examples
    --------
    >>> from dataclasses import replace
    >>> replace(PRESETS["paper"], bootstrap=BootstrapSettings(resamples=1000)).bootstrap.pictures
    1000
    """

    resamples: int = 100
    pictures: int = 1_000

    def __post_init__(self) -> None:
        require_range("The number of bootstrap resamples", self.resamples, 1, 100_000)
        require_range("The number of pictures in a resample", self.pictures, 1, 10_000_000)


@dataclass(frozen=True)
class Validation:
    """One image's hit rates on its held-out pictures, as many from each level."""

    stimulus: str
    accuracy: float
    control_accuracy: float  # of a second decoder, trained with labels shuffled among its pictures
    fixations: int

    @classmethod
    def of(cls, split: Split, votes: Floats, control_votes: Floats) -> "Validation":
        """The hit rates of a decoder and of its control, from their (levels, fixations) votes."""
        weights = split.drawing_weights(held_out=True, trials_equal=False)
        accuracy, by_chance = (
            float(np.clip(weights @ split.hits(each), 0, 1)) for each in (votes, control_votes)
        )
        return cls(split.image.name, accuracy, by_chance, int(split.fixation_is_held_out.sum()))


@dataclass(frozen=True, eq=False)
class Published:
    accuracy: float
    chance: float  # the controls' mean accuracy over all images, as in the authors' scripts
    interval: tuple[float, float]  # Bonferroni-corrected
    significant: bool
    held_out_fixations: int
    pictures: int
    bootstrap: StoredArray


def published_bootstrap(
    images: Sequence[Validation], seed: int, settings: BootstrapSettings
) -> list[Published]:
    """Resample each image's held-out pictures, and ask whether the interval lies above empirical chance."""
    chance = float(np.mean([image.control_accuracy for image in images]))
    outside = ALPHA / 2 / len(images)
    results = []
    for image in images:
        # Each drawn picture is a hit with the same chance, so a resample's count of hits is binomial.
        rng = Shuffles(seed=seed).generator("bootstrap", image.stimulus)
        resampled = rng.binomial(settings.pictures, image.accuracy, settings.resamples) / settings.pictures
        low, high = np.quantile(resampled, [outside, 1 - outside]).tolist()
        results.append(
            Published(
                image.accuracy,
                chance,
                (low, high),
                low > chance,
                image.fixations,
                settings.pictures,
                resampled,
            )
        )
    return results
