"""The driver of every test: it matches groups, runs the method until its verdict is clear, and checks confounds."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, TypeVar, cast

import numpy as np

from analysis._base.progress import Reporter
from analysis.inference.shuffles import Shuffles
from analysis.inference.verdicts import until_clear
from analysis.pipeline.confounds import with_confounds
from analysis.pipeline.draws import MEDIAN_DRAW, median_draw
from analysis.pipeline.request import Request
from analysis.pipeline.run import Run
from analysis.pipeline.tested import Tested
from analysis.question.balance import Equalised, as_adjusted
from analysis.question.design import Design, design_of, work_out_design
from analysis.question.matching import Matching, matched
from analysis.question.selection import Selection, select
from analysis.study.model import Study

Answer = TypeVar("Answer", bound=Tested[Any])


@dataclass(frozen=True, kw_only=True, repr=False)
class TestRequest(Request[Answer]):
    """A method that tests the comparison's term. It has a `tested` in place of a `compute`."""

    __test__ = False  # It is not one for pytest.

    takes_term = "always"
    matches: ClassVar[Matching] = "trials and fixations"

    def assumptions(self, study: Study) -> object:
        return sorted(study.roles.items())

    def selection(self, study: Study) -> Selection:
        return select(study, self.comparison)

    def design(self, selection: Selection) -> Design:
        """The trials that the method can use."""
        return work_out_design(selection)

    def tested(self, run: Run) -> Answer:
        """Takes its statistics under `run.schemes()`, has `run` correct them, and returns `run.result(...)`."""
        raise NotImplementedError

    def described(self, result: Answer, selection: Selection, report: Reporter) -> Answer:
        """Adds what takes time and needs no shuffles, once the verdict is clear."""
        return result

    def test(self, selection: Selection, shuffles: Shuffles, report: Reporter) -> Answer:
        """Once, with these shuffles, and without the check of confounds."""
        return self._once(selection, shuffles, report, in_full=True)

    def _once(self, selection: Selection, shuffles: Shuffles, report: Reporter, in_full: bool) -> Answer:
        if as_adjusted(selection, shuffles.generator()) is None:
            return self._matched(selection, shuffles, report, in_full)

        def of_one_draw(rng: np.random.Generator, own_shuffles: Shuffles, counts: bool) -> Answer:
            equalised = cast(Equalised, as_adjusted(selection, rng))
            result = self._matched(equalised.selection, own_shuffles, report, in_full and counts)
            tested = selection.counts().of_which_tested(result.fixations.kept)
            taken = len(selection.fixations) - len(equalised.selection.fixations) + result.fixations.unmatched
            return replace(
                result,
                steps=(" ".join([*equalised.steps, MEDIAN_DRAW]), *result.steps),
                fixations=replace(
                    tested, unmatched=tested.unmatched + taken, untested=tested.untested - taken
                ),
                notes=tuple(dict.fromkeys([*selection.notes, *result.notes])),
            )

        return median_draw(of_one_draw, lambda result: result.headline, shuffles)

    def _matched(self, selection: Selection, shuffles: Shuffles, report: Reporter, in_full: bool) -> Answer:
        whole = self.design(selection)
        if matched(whole, self.matches, shuffles.generator())[0] is whole:
            return self.tested(Run(whole, shuffles, report, in_full=in_full))

        def of_one_draw(rng: np.random.Generator, own_shuffles: Shuffles, counts: bool) -> Answer:
            design, step = matched(whole, self.matches, rng)
            run = Run(design, own_shuffles, report, whole, in_full and counts)
            run.record(f"{step} {MEDIAN_DRAW}")
            return self.tested(run)

        return median_draw(of_one_draw, lambda result: result.headline, shuffles)

    def compute(self, study: Study, report: Reporter) -> Answer:
        request, selection = self.completed(study), self.selection(study)
        passes: list[Answer] = []

        def one_pass(shuffles: Shuffles) -> Answer:
            passes.append(request.test(selection, shuffles, report))
            return passes[-1]

        result = _with_follow_ups(until_clear(one_pass, self.draws, lambda each: each.deciding), passes[0])

        def verdicts(own: Selection, shuffles: Shuffles) -> Answer:
            return request._once(own, shuffles, report, in_full=False).attached(request, own.study)

        check = partial(with_confounds, design_of(selection, True), verdicts)
        return self.described(check(result.attached(request, study)), selection, report)


def _with_follow_ups(result: Answer, first: Answer) -> Answer:
    """A method whose follow-ups are slow leaves them out of a borderline verdict's further shuffles."""
    if result.follow_ups or not first.follow_ups:
        return result
    step = f"Pairs and simple effects took the first {first.shuffles.count:,} arrangements only."
    families = tuple(dict.fromkeys(result.families + first.families))
    return replace(result, follow_ups=first.follow_ups, families=families, steps=(*result.steps, step))
