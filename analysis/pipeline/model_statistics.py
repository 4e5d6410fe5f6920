"""The models' estimates under the shuffles."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from analysis._base.arrays import Floats
from analysis.inference.model_shuffles import flipped_z, permuted_z, permuting
from analysis.inference.pooled import Values, shuffled_scores
from analysis.inference.pvalues import Null
from analysis.inference.shuffles import sign_flips
from analysis.inference.whom import Statistic, Whom
from analysis.pipeline.effect import Effect, Question
from analysis.pipeline.run import Run

_FLIPPED = (
    "The test for people in general flipped the sign of each participant's part in the model's estimate "
    "(Hemerik et al., 2020)."
)
_PERMUTED = (
    "The test for people in general permuted whole participants, each with their part in the model's estimate "
    "(Winkler et al., 2014)."
)


class ModelShuffles:
    """For all questions of one run. Those within participants share their signs, so they can be corrected together."""

    def __init__(self, run: Run, whole: Question) -> None:
        self._run, self._whole = run, whole
        self.steps: list[str] = []  # of the whole term's shuffles

    @cached_property
    def _signs(self) -> Floats:
        return sign_flips(len(self._whole.people.codes), self._run.shuffles)

    def statistics(self, effects: Sequence[Effect], values: Floats | None) -> list[Statistic]:
        """For one question's effects. They are empty if it allows no shuffles.

        values: (its trials, effects), to shuffle each participant's trials too.
        """
        nulls = {}
        if values is not None and (of_trials := self._of_trials(effects[0].question, values)):
            nulls[Whom.PARTICIPANTS] = of_trials
        if of_people := self._of_people(effects):
            nulls[Whom.PEOPLE] = of_people
        return [{whom: own[index] for whom, own in nulls.items()} for index in range(len(effects))]

    def _of_people(self, effects: Sequence[Effect]) -> list[Null]:
        question, parts = effects[0].question, [each.participant_effects for each in effects]
        people = question.people
        # Where most people lack a level, the model rests on comparisons between them, which no shuffle imitates.
        # A constant measure has everybody's estimate, and says nothing about that.
        varying = [each.participant_effects for each in effects if not each.is_fitted_exactly] or parts
        with_an_estimate = max(np.isfinite(each.own_variances).all(axis=1).sum() for each in varying)
        if with_an_estimate < max(2, len(people.codes) / 2):
            return []
        if people.coding.between_contrast is None:
            signs = self._signs[:, np.searchsorted(self._whole.people.codes, people.codes)]
            z, step = flipped_z(parts, signs), _FLIPPED
        else:
            z, step = permuted_z(parts, permuting(people.coding, people.codes, self._run.shuffles)), _PERMUTED
        self._record(question, step, len(z))
        return [Null(np.abs(own)) for own in z.T]

    def _of_trials(self, question: Question, values: Floats) -> list[Null]:
        design = replace(question.design, takes_all=False)
        if question.cell is not None or not design.rows or not design.can_shuffle_trials:
            return []
        scheme = self._run.schemes(design)[Whom.PARTICIPANTS]
        self._record(question, scheme.step, scheme.arrangements)
        return [
            each.null for each in shuffled_scores(scheme, Values(design.trial_id, values), self._run.report)
        ]

    def _record(self, question: Question, step: str, arrangements: int) -> None:
        if question is self._whole:
            self.steps.append(f"{step} {self._run.how_many(arrangements)}")
