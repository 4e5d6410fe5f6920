"""The driver's road for a number a trial: the mixed model estimates it, and shuffles test that estimate."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property

import numpy as np

from analysis._base.arrays import Floats
from analysis._base.errors import GazediffError
from analysis._base.progress import Progress
from analysis._base.words import ALPHA
from analysis.inference.marginal_models import JointModels
from analysis.inference.pvalues import Correction, largest
from analysis.inference.verdicts import FEWEST_PEOPLE, Test, Verdict, any_of, are_enough_people, of_model
from analysis.inference.whom import Statistic, Whom, combined
from analysis.pipeline.effect import Effect, Question
from analysis.pipeline.finding import Finding
from analysis.pipeline.model_statistics import ModelShuffles
from analysis.pipeline.modelled import modelled
from analysis.pipeline.run import FollowUp, Run

Asked = tuple[Question, int]  # with a column of the values
_PLENTY_OF_PEOPLE = 2 * FEWEST_PEOPLE
_TOO_FEW = "so few participants allow no permutation p of .05"
_T_TEST = (
    "Between groups, or with trials missing, that is only approximate, so p is then the larger of its own and that "
    "of a t or F test of the same estimate."
)
_SIZE = "{} divided by the root of the model's summed variances (Westfall et al., 2014)."


class Numbers:
    """The tests of (the run's trials, measures) values, which are NaN where a trial has none.

    Shuffles decide whether an effect holds for people on these pictures, and the model whether it does for other
    pictures too. The model alone decides for a factor of the pictures, and where no shuffles could pass.

    shuffles_trials: also tests these participants by their own trials, where the design allows that.
    are_alike: neighbouring columns differ little, as an ROI's margins do.
    """

    def __init__(self, run: Run, values: Floats, shuffles_trials: bool, are_alike: bool = False) -> None:
        self._run, self._design, self._values = run, run.whole, values
        self._shuffles_trials = shuffles_trials
        self._whole = Question(self._design)
        self._shuffles = ModelShuffles(run, self._whole)
        self._models = []
        with closing(modelled(self._design, values, are_alike)) as models:
            for column, each in enumerate(models):
                run.report(Progress("Fitting the models", column, values.shape[1]))
                self._models.append(each)
        self._fits = {column: each.fit for column, each in enumerate(self._models) if each.fit}
        self._effects: dict[Question, dict[int, Effect]] = {}
        self._statistics: dict[Question, dict[int, Statistic]] = {}

    @property
    def estimated(self) -> list[int]:
        """The columns that every level has."""
        return list(self._fits)

    def findings(self, name: str) -> dict[int, Finding]:
        """By column, corrected together. `name` is what they are, in the plural."""
        if not self._fits:
            raise GazediffError(
                f"Not every level has trials with these {name}, so there is nothing to compare."
            )
        self._record()
        return {column: each for (_, column), each in self._findings(name, [self._whole]).items()}

    def untested(self, column: int) -> Finding:
        """What stands for a column that could not be estimated."""
        term = self._design.term
        return Finding.of(self._models[column].size(term), of_model(1, 1, generalises=False), term=term)

    def covering(self, columns: Iterable[int]) -> Test:
        """One test of whether any of these columns has an effect."""
        return any_of(self._tests("", [(self._whole, column) for column in columns])[0])

    def followed_up(self) -> tuple[tuple[FollowUp, ...], list[tuple[int, Finding]]]:
        """A test of each pair and simple effect over all columns, and the columns' findings behind those."""
        questions = [Question(each) for each in self._design.follow_ups()] if self._run.in_full else []
        findings: dict[Asked, Finding] = {}
        for kind, is_simple in (("pairs", False), ("simple effects", True)):
            if own := [each for each in questions if bool(each.design.term.within) == is_simple]:
                findings |= self._findings(f"tests of {kind}", own)
        follow_ups = tuple(
            FollowUp(
                term=each.design.term, **any_of([findings[each, column] for column in self._fits]).values
            )
            for each in questions
        )
        return follow_ups, [(column, each) for (_, column), each in findings.items()]

    def against_zero(self, name: str, columns: Iterable[int]) -> dict[tuple[int, int], Test]:
        """By column and cell, whether its mean is other than 0."""
        design = self._design
        cells = [Question(design.only(design.cell == cell), cell) for cell in range(len(design.term.cells))]
        asked = [(question, column) for column in columns for question in cells]
        tests = self._tests(name, asked)[0] if asked else []
        return {
            (column, cells.index(question)): test
            for (question, column), test in zip(asked, tests, strict=True)
        }

    def _findings(self, name: str, questions: Sequence[Question]) -> dict[Asked, Finding]:
        asked = [(question, column) for question in questions for column in self._fits]
        tests, alpha = self._tests(name, asked)
        return {
            (question, column): Finding.of(
                self._models[column].size(question.design.term, alpha), test, term=question.design.term
            )
            for (question, column), test in zip(asked, tests, strict=True)
        }

    def _tests(self, name: str, asked: Sequence[Asked]) -> tuple[list[Test], float]:
        """Corrected together. Also the α of intervals that hold together."""
        effects = [self._effects_of(question)[column] for question, column in asked]
        joint = JointModels([each.influence(self._whole) for each in effects], self._run.shuffles)
        adjusted = [joint.adjusted(each.p) for each in effects]
        self._run.corrected(name, len(asked), Correction.MODELS)
        if self._why_not_shuffled or not all(self._statistics_of(each)[column] for each, column in asked):
            tests = [
                of_model(each.p, own, self._model_generalises(each.question))
                for each, own in zip(effects, adjusted, strict=True)
            ]
        else:
            statistics = {(each, column): self._statistics_of(each)[column] for each, column in asked}
            tests = [
                test
                if effect.is_shuffled_exactly
                else _with_t_test(test, statistic, effect.p_of_t_test, joint)
                for test, statistic, effect in zip(
                    self._run.family(name, statistics).values(), statistics.values(), effects, strict=True
                )
            ]
        return [
            replace(
                test,
                p_pictures=p if effect.generalises_to_pictures and test.p_population is not None else None,
            )
            for test, effect, p in zip(tests, effects, adjusted, strict=True)
        ], joint.alpha

    def _model_generalises(self, question: Question) -> bool:
        """Whether it speaks of people in general. A rare level must not do so alone, in its pairs."""
        if self._design.by_pictures:
            return self._design.generalises
        design, term = question.design, question.design.term
        people = design.trials["participant"].groupby(design.cell).nunique()
        # A signed effect rests on all of its cells. Any two cells can show that several levels differ.
        needed = [] if term.is_slope else people.tolist() if term.is_signed else people.nlargest(2).tolist()
        return are_enough_people(design.people, needed) and self._why_not_shuffled != _TOO_FEW

    @cached_property
    def _why_not_shuffled(self) -> str:
        if self._design.by_pictures:
            return "the factor is a property of the pictures"
        statistics = list(self._statistics_of(self._whole).values())
        if not statistics[0]:
            return "this design allows no permutations of its estimate"
        # With enough people, a p that cannot get small comes of a rare event, which the model judges no better.
        if self._design.people >= _PLENTY_OF_PEOPLE:
            return ""
        can_pass = self._run.test(combined(largest, statistics)).verdict != Verdict.TOO_LITTLE
        is_constant = all(each.p == 1 for each in self._effects_of(self._whole).values())
        return "" if can_pass or is_constant else _TOO_FEW

    def _effects_of(self, question: Question) -> dict[int, Effect]:
        if question not in self._effects:
            self._effects[question] = {
                column: Effect(question, self._models[column], fit) for column, fit in self._fits.items()
            }
        return self._effects[question]

    def _statistics_of(self, question: Question) -> dict[int, Statistic]:
        if question not in self._statistics:
            rows = np.searchsorted(self._design.trial_id, question.design.trial_id)
            values = self._values[rows[:, None], self.estimated] if self._shuffles_trials else None
            found = self._shuffles.statistics(list(self._effects_of(question).values()), values)
            self._statistics[question] = dict(zip(self._fits, found, strict=True))
        return self._statistics[question]

    def _record(self) -> None:
        """The model of the measure that most trials have. One that few have can get a simpler one."""
        fullest = max(self._fits, key=lambda column: len(self._models[column].model.participant))
        steps = list(self._fits[fullest].model.steps)
        if len({tuple(each.steps) for each in {fit.model for fit in self._fits.values()}}) > 1:
            steps.append("A measure that only some trials have was given the model that those trials allow.")
        term = self._design.term
        size = (
            "d is the difference"
            if term.is_signed
            else "f is the effect's standard deviation over the cells,"
        )
        self._run.record(" ".join(steps if term.is_slope else [*steps, _SIZE.format(size)]))
        if why := self._why_not_shuffled:
            self._run.record(f"The model's own test gave the verdict, since {why}.")
        else:
            *others, last = self._shuffles.steps
            is_exact = all(each.is_shuffled_exactly for each in self._effects_of(self._whole).values())
            self._run.record(*others, last if is_exact or self._design.people == 1 else f"{last} {_T_TEST}")


def _with_t_test(test: Test, statistic: Statistic, p: float, joint: JointModels) -> Test:
    """Each p of the shuffles of people becomes the larger of itself and the t test's."""
    if test.p_population is None or test.p_population_unadjusted is None:
        return test
    adjusted = joint.adjusted(p)
    general = replace(
        test,
        p_population=max(test.p_population, adjusted),
        p_population_unadjusted=max(test.p_population_unadjusted, p),
        is_population_close=test.is_population_close and adjusted <= ALPHA,
    )
    if Whom.PARTICIPANTS in statistic:
        return general
    return replace(
        general,
        p=max(test.p, p),
        p_adjusted=max(test.p_adjusted, adjusted),
        is_close=general.is_population_close,
    )
