"""One question put to one measure's model: its p, and each participant's and picture's part in it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis._base.arrays import Floats, Ints, share
from analysis.inference.mixed import Fit
from analysis.inference.model_shuffles import ParticipantEffects, one_sample_p
from analysis.pipeline.modelled import LevelWeights, Modelled, without_rounding
from analysis.question.coding import Coding, coding_of, crossed, varying_units
from analysis.question.design import Design


@dataclass(frozen=True, eq=False)
class Units:
    """The participants, or the pictures, of a question."""

    codes: Ints  # rising, of the study's column
    coding: Coding
    is_within: dict[str, bool]  # whether each of the question's factors varies within them

    @classmethod
    def of(cls, design: Design, column: str, is_one_cell: bool = False) -> "Units":
        codes, unit = np.unique(design.trials[column].cat.codes.to_numpy(), return_inverse=True)
        if is_one_cell:
            return cls(codes, coding_of(unit, []), {})
        names = design.term.column, design.term.other
        is_within = {
            name: bool(varying_units(own, unit).any())
            for name, own in zip(names, design.factors, strict=False)
        }
        return cls(
            codes, design.by_people if column == "participant" else coding_of(unit, design.factors), is_within
        )


@dataclass(frozen=True, eq=False)
class Question:
    """A design's term or, with a `cell`, whether that cell's mean is 0. The design then has only its trials."""

    design: Design
    cell: int | None = None

    @cached_property
    def people(self) -> Units:
        return Units.of(self.design, "participant", self.cell is not None)

    @cached_property
    def pictures(self) -> Units:
        return Units.of(self.design, "image", self.cell is not None)


class Effect:
    def __init__(self, question: Question, modelled: Modelled, fit: Fit) -> None:
        self.question, self._model, self._fit = question, modelled.model, fit
        term = question.design.term
        self._weights: LevelWeights = (
            self._model.effect_weights(term)
            if question.cell is None
            else self._model.cell_weights(question.cell)
        )

    @cached_property
    def _estimates(self) -> Floats:
        return without_rounding(self._fit.estimate(self._weights).value, self._fit)

    @cached_property
    def p(self) -> float:
        """The model's own p, uncorrected. If the model fits exactly, an effect that was seen repeatedly is certain."""
        fit = self._fit
        if not fit.is_exact:
            return fit.test(self._weights).p
        return 0.0 if self._estimates.any() and fit.model.residual_df else 1.0

    @property
    def is_fitted_exactly(self) -> bool:
        return self._fit.is_exact

    @property
    def is_shuffled_exactly(self) -> bool:
        return self.question.people.coding.between_contrast is None and self._model.is_complete

    @property
    def p_of_t_test(self) -> float:
        """The p of a t or F test for people in general, on these pictures. Where shuffles are approximate, it must
        pass too.
        """
        if self._fit.is_exact:
            return self.p
        p_of_model = self._fit.test(self._weights, on_these_pictures=True).p
        if self.question.people.coding.between_contrast is not None:
            return p_of_model
        # The model can miss people who differ in noise, and people's own values can miss one stray trial.
        freedom = self._fit.participant_freedom(self._weights)
        mean_freedom = float(share(freedom.sum(), np.count_nonzero(freedom)))
        return max(p_of_model, one_sample_p(self.participant_effects, mean_freedom))

    @property
    def generalises_to_pictures(self) -> bool:
        return self._fit.model.pictures_are_random and self._fit.model.people_are_random

    @cached_property
    def participant_effects(self) -> ParticipantEffects:
        people = self.question.people
        residuals, own_variances = self._residuals(people, of_people=True)
        effect, variance = self._estimates, self._fit.variance_on_these_pictures(self._weights)
        # The model counts through the first factor slowest, wherever that lies.
        first_is_within = list(people.is_within.values()) == [True, False]
        within = residuals.shape[1]

        def by_between_contrast(values: Floats) -> Floats:
            return values.reshape(within, -1).T if first_is_within else values.reshape(-1, within)

        return ParticipantEffects(
            by_between_contrast(effect), by_between_contrast(variance), residuals, own_variances
        )

    def influence(self, everyone: Question) -> Floats | None:
        """(everyone's participants, then their pictures, degrees of freedom). None if nothing varies."""
        if self._fit.is_exact:
            return None
        people, pictures = self.question.people, self.question.pictures
        blocks = [
            _influence(people, self.participant_effects.residuals, everyone.people.codes),
            _influence(pictures, self._residuals(pictures, of_people=False)[0], everyone.pictures.codes),
        ]
        return np.vstack(blocks)

    def _residuals(self, units: Units, of_people: bool) -> tuple[Floats, Floats]:
        """Standardised residuals and own variances, each (units, within columns). 0 and ∞ where one has none."""
        fit = self._fit
        shape = len(units.codes), units.coding.within_contrast.shape[1]
        residuals, variances = np.zeros(shape), np.full(shape, np.inf)
        modelled = fit.model.people if of_people else fit.model.pictures
        varying = {each.name for each in modelled.crossing.predictors}
        # The trials that have this measure can make a factor lie between units, though it lies within them.
        if any(is_within != (name in varying) for name, is_within in units.is_within.items()):
            return residuals, variances
        found = (
            fit.participant_residuals(self._weights) if of_people else fit.picture_residuals(self._weights)
        )
        if len(found[0]):
            codes = np.unique(self._model.participant if of_people else self._model.picture)
            _, own, theirs = np.intersect1d(units.codes, codes, assume_unique=True, return_indices=True)
            residuals[own], variances[own] = found[0][theirs], 1 if fit.is_exact else found[1][theirs]
        return residuals, variances


def _influence(units: Units, residuals: Floats, all_codes: Ints) -> Floats:
    between_contrast = units.coding.between_contrast
    own = residuals if between_contrast is None else crossed(between_contrast, residuals)
    influence = np.zeros((len(all_codes), own.shape[1]))
    influence[np.searchsorted(all_codes, units.codes)] = own
    return influence
