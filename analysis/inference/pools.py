"""An effect summed over images, for features that mean the same on each."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from analysis._base.arrays import Floats, Ints
from analysis._base.errors import GazediffError
from analysis._base.progress import Progress, Reporter, silent
from analysis.inference.contrast import Contrast
from analysis.inference.crossed import CrossedEffects
from analysis.inference.effects import Effects
from analysis.inference.estimates import Estimate, estimate_of
from analysis.inference.intercepts import ParticipantIntercepts, intercept_remover
from analysis.inference.noise import NoiseTerms, noise_of
from analysis.inference.participant_variance import ParticipantVariance
from analysis.inference.pvalues import in_joint_rows
from analysis.inference.shuffles import Shuffles
from analysis.question.coding import Coding, varying_units
from analysis.question.design import FEWEST_WITH_PICTURES

# A factor of the pictures keeps every trial's features. This many take 800 MB in single precision.
_MOST_POOLED_VALUES = 200_000_000
_BLOCK_VALUES = 1_000_000
# Of a feature that is all intercept, and so the same on all of a person's trials.
_LEFT_BY_ROUNDING = 1e-7


class Pool:
    """Sums an effect over images. `add` each image's part, and then ask for the sum's `effects` or `estimate`."""

    def add(self, part: Any) -> None:
        """One image's, from the scheme's `part`."""
        raise NotImplementedError

    def effects(self, report: Reporter = silent) -> Effects:
        raise NotImplementedError

    def estimate(self) -> Estimate:
        raise NotImplementedError


class PeoplePool(Pool):
    """Participants are the units. Each one's scores are added up over the images that they saw."""

    def __init__(self, coding: Coding, between_contrasts: Floats) -> None:
        self._coding = coding
        self._between_contrasts = between_contrasts
        self._contrasts: dict[bytes, Contrast] = {}
        self._counts: Counter[bytes] = Counter()
        self._scores = np.zeros((between_contrasts.shape[2], 0, 0))
        self._intercepts: ParticipantIntercepts | None = None

    def add(self, part: tuple[Contrast, Floats, Floats | None]) -> None:
        contrast, scores, departures = part
        if departures is not None:
            self._intercepts = self._intercepts or ParticipantIntercepts(
                len(self._scores), departures.shape[1]
            )
            self._intercepts.add(contrast, departures)
        if not self._scores.size:
            self._scores = np.zeros((len(self._scores), *scores.shape[1:]))
        self._scores[contrast.units] += scores
        self._contrasts.setdefault(contrast.signature, contrast)
        self._counts[contrast.signature] += 1

    def _spread(self, values_of: Callable[[Contrast], Floats], power: float, keys: list[bytes]) -> Floats:
        """(units, distinct images, ...) the images' values, with 0 for units that did not see one.

        Images with the same design are kept once, so each is multiplied by their number to this `power`.
        """
        first = values_of(self._contrasts[keys[0]])
        spread = np.zeros((len(self._scores), len(keys), *first.shape[1:]))
        for index, key in enumerate(keys):
            contrast = self._contrasts[key]
            spread[contrast.units, index] = self._counts[key] ** power * values_of(contrast)
        return spread

    def _noise_terms(self) -> list[NoiseTerms]:
        """One for each number of columns that the images' nuisances have."""
        widths = {key: each.overlap.shape[2] for key, each in self._contrasts.items()}
        terms = []
        for width in set(widths.values()):
            keys = [key for key in widths if widths[key] == width]
            sizes = self._spread(lambda each: each.sizes, 1, keys).sum(axis=1)
            overlap = self._spread(lambda each: each.overlap, 0.5, keys)
            grams = self._spread(lambda each: each.grams, 0, keys)
            terms.append(NoiseTerms(sizes, overlap, grams))
        return terms

    @cached_property
    def _of_intercepts(self) -> Floats:
        """(units, within columns, features + 1) what the intercepts add to the scores and, last, the information."""
        units, within_columns, features = self._scores.shape
        added = np.zeros((units, within_columns, features + 1))
        if self._intercepts:
            intercepts = self._intercepts.solved()
            for key, contrast in self._contrasts.items():
                added[contrast.units] += self._counts[key] * contrast.scores(intercepts[contrast.coding.unit])
        return added

    @cached_property
    def _effects(self) -> Effects:
        weights, noise_mixing = noise_of(self._between_contrasts, self._noise_terms())
        scores = self._scores - self._of_intercepts[:, :, :-1]
        scores[np.abs(scores) <= _LEFT_BY_ROUNDING * np.abs(self._scores).max(axis=(0, 1))] = 0
        return Effects(
            self._between_contrasts.__getitem__, len(self._between_contrasts), scores, weights, noise_mixing
        )

    def effects(self, report: Reporter = silent) -> Effects:
        return replace(self._effects, report=report)

    def estimate(self) -> Estimate:
        keys = list(self._contrasts)
        sizes = self._spread(lambda each: each.sizes, 1, keys).sum(axis=1)
        information = self._spread(lambda each: each.information, 1, keys).sum(axis=1)
        information -= self._of_intercepts[:, 0, -1]
        return estimate_of(self._effects, sizes, information, self._coding.held_columns)


class PicturePool(Pool):
    """Pictures are the units, so every trial is kept until all have come. `effects_of` permutes the pictures."""

    def __init__(
        self,
        coding: Coding,
        person: Ints,
        shuffles: Shuffles,
        effects_of: Callable[[Contrast, Floats], Effects],
        normals: Callable[[], Floats],
    ) -> None:
        self._coding, self._person, self._shuffles, self._effects_of = coding, person, shuffles, effects_of
        self._normals = normals
        self._effects: Effects | None = None
        self._rows: list[Ints] = []
        self._features: list[Floats] = []

    def add(self, part: tuple[Ints, Floats]) -> None:
        if len(self._person) * part[1].shape[1] > _MOST_POOLED_VALUES:
            raise GazediffError(
                "These are too many trials for a map of a factor of the pictures. Filter them first."
            )
        self._rows.append(part[0])
        self._features.append(part[1])

    @cached_property
    def _contrast(self) -> Contrast:
        return Contrast(self._coding.of(np.concatenate(self._rows)))

    def _blocks(self, report: Reporter) -> Iterator[Floats]:
        """All trials, a few features at a time, so that no step copies the whole of them."""
        features, step = self._features[0].shape[1], max(1, _BLOCK_VALUES // len(self._contrast.owner))
        for start in range(0, features, step):
            if start:
                report(Progress("Pooling the pictures", start, features))
            yield np.vstack([each[:, start : start + step] for each in self._features])

    def effects(self, report: Reporter = silent) -> Effects:
        if self._effects is None:
            self._effects = self._pooled(report)
        return replace(self._effects, report=report)

    def _pooled(self, report: Reporter) -> Effects:
        contrast, all_people = self._contrast, self._person.max() + 1
        people, person = np.unique(self._person[np.concatenate(self._rows)], return_inverse=True)
        blocks = self._blocks(report)
        if contrast.coding.is_between:
            is_free = varying_units(contrast.coding.term, person)
            blocks = map(intercept_remover(person, contrast.owner, is_free), blocks)
        people_are_sample = len(people) >= 2 and all_people >= FEWEST_WITH_PICTURES
        variance = ParticipantVariance(contrast, person) if people_are_sample else None
        scores, departures = [], []
        for features in blocks:
            effects = self._effects_of(contrast, features)
            scores.append(effects.scores)
            if variance:
                departures.append(variance.departures(features))
        self._features.clear()
        effects = replace(effects, scores=np.concatenate(scores, axis=2))
        if not variance:
            return effects
        by_person, shared = (np.concatenate(each, axis=-1) for each in zip(*departures, strict=True))
        normals = self._normals()
        fitted_columns = effects.between_contrasts(slice(1)).shape[1] + self._coding.held_columns
        return CrossedEffects(
            **vars(effects),
            shuffles=self._shuffles,
            normals=normals if len(people) == all_people else normals[:, people],
            by_person=by_person,
            shared=shared,
            pictures_df=max(1, len(contrast.units) - fitted_columns),
            evenness=variance.evenness,
        )

    def estimate(self) -> Estimate:
        effects = self.effects()
        of_people = effects.people_noise if isinstance(effects, CrossedEffects) else 0.0
        return estimate_of(
            effects, self._contrast.sizes, self._contrast.information, self._coding.held_columns, of_people
        )


class TrialPool(Pool):
    """Trials are permuted on each image apart, so this adds up the images' estimates under each shuffle."""

    def __init__(self) -> None:
        self._sum: ListedEffects | None = None

    def add(self, part: "ListedEffects") -> None:
        if (own := self._sum) is not None:
            part = ListedEffects(
                own.joint + part.joint, own.weights + part.weights, own.residual_df + part.residual_df
            )
        self._sum = part

    def effects(self, report: Reporter = silent) -> Effects:
        return self._sum  # type: ignore[return-value]


class ListedEffects(Effects):
    """(arrangements, numerator_df, features) estimates, written out. Their noise is the same in all."""

    residual_df: int

    def __init__(
        self, estimates: Floats, noise: Floats, residual_df: int, joint_rows: Ints | None = None
    ) -> None:
        super().__init__(
            estimates.__getitem__, len(estimates), estimates[:1], noise, None, joint_rows, residual_df
        )
        vars(self)["numerator_df"] = estimates.shape[1]

    @property
    def joint(self) -> Floats:
        return in_joint_rows(self.estimates(slice(None)), self.joint_rows)

    def of(self, features: slice) -> "ListedEffects":
        estimates = self.estimates(slice(None))[:, :, features]
        return ListedEffects(estimates, self.weights[:, features], self.residual_df, self.joint_rows)

    def estimates(self, rows: slice) -> Floats:
        return self.between_contrasts(rows)

    def noise(self, rows: slice) -> Floats:
        return self.weights

    def agreement(self, spectra: Floats) -> Floats:
        return np.square(self.estimates(slice(None))).sum(axis=1) @ spectra
