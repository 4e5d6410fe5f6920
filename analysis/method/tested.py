"""What every test of a comparison has: one deciding test, its follow-ups, and a check for confounds."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import pandas as pd

from analysis._base.errors import GazediffError
from analysis._base.progress import Reporter
from analysis.inference.pvalues import Null
from analysis.inference.shuffles import Shuffles
from analysis.inference.verdicts import Test, family_of, until_clear
from analysis.method import sentences
from analysis.method.request import Request
from analysis.method.result import Asked, Result
from analysis.question.balance import Imbalance, balance_of, held_equal
from analysis.question.design import Design, Kind, design_of
from analysis.question.selection import Selection, select
from analysis.question.term import Term
from analysis.study.model import Study


@dataclass(frozen=True, kw_only=True, eq=False)
class FollowUp(Test):
    """A pair of levels, or a simple effect. Each kind is corrected together."""

    term: Term

    @property
    def title(self) -> str:
        return f"in {self.term.within}" if self.term.within else " vs ".join(self.term.levels)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Tested(Result[Asked]):
    term: Term
    kind: Kind
    people: int
    images: int
    shuffles_trials: bool
    shuffles: Shuffles
    headline: Test
    follow_ups: tuple[FollowUp, ...] = ()
    balance: tuple[Imbalance, ...] = ()
    held_equal: Test | None = None  # the headline, with the confounds held equal
    held_steps: tuple[str, ...] = ()

    @property
    def p(self) -> float:
        return self.headline.p

    @property
    def p_population(self) -> float | None:
        return self.headline.p_population

    @property
    def subject(self) -> str:
        """What differs, as in 'gaze differs'."""
        return "gaze"

    @property
    def particulars(self) -> str:
        """How a sentence that claims a difference goes on."""
        return ""

    @property
    def leads(self) -> list[str]:
        """What passes .05 on its own, whatever the headline does."""
        return []

    @property
    def deciding(self) -> list[Test]:
        """Tests whose verdicts must not turn on the seed."""
        return [self.headline]

    @property
    def generality_needs(self) -> str:
        return sentences.people_needed(self.kind, self.term)

    @property
    def pairs(self) -> list[FollowUp]:
        return [each for each in self.follow_ups if not each.term.within]

    @property
    def simple_effects(self) -> list[FollowUp]:
        return [each for each in self.follow_ups if each.term.within]

    @property
    def confounds(self) -> list[Imbalance]:
        return [each for each in self.balance if each.is_confound]

    @property
    def answer(self) -> str:
        return sentences.answer(self)

    @property
    def finding(self) -> str:
        """The answer in short, for a list under a headline that has named the confounds."""
        return sentences.finding(self)

    @property
    def detail(self) -> str:
        return " ".join(sentences.details(self))

    @property
    def account(self) -> list[str]:
        return [*sentences.procedure(self), *super().account, *sentences.not_tested(self.not_tested)]

    def design(self) -> Design:
        return design_of(select(self.study, self.comparison), False)

    @property
    def more_tables(self) -> Mapping[str, pd.DataFrame]:
        tables = {
            "pairs": [{"levels": each.title} | each.adjusted_row for each in self.pairs],
            "simple effects": [
                {self.term.other: each.term.within} | each.adjusted_row for each in self.simple_effects
            ],
            "balance": [
                {"column": each.title, **dict(zip(self.term.cells, each.by_cell, strict=True))}
                | {"goes_with_factor": each.is_confound}
                for each in self.balance
            ],
        }
        return {name: pd.DataFrame(rows) for name, rows in tables.items() if rows}

    def as_json(self) -> dict[str, Any]:
        follow_ups = {
            "pairs": [{"levels": each.term.levels, **each.row} for each in self.pairs],
            "simple_effects": [{"within": each.term.within, **each.row} for each in self.simple_effects],
        }
        return super().as_json() | {
            "detail": self.detail,
            "verdict": str(self.headline.verdict),
            "levels": self.term.cells,
            "design": self.kind,
            "correction": "maximum statistic",
            **{name: rows for name, rows in follow_ups.items() if rows},
            "balance": [vars(each) for each in self.balance],
            "confounds": [each.column for each in self.confounds],
            "held_equal": self.held_equal and self.held_equal.row,
        }


def facts_of(design: Design, shuffles: Shuffles, notes: Iterable[str] = ()) -> dict[str, Any]:
    """The fields of `Tested` that follow from the design that was tested."""
    selection = design.selection
    tested = design.trial_id[design.is_tested]
    used = int(selection.fixations["trial_id"].isin(tested).sum())
    return {
        "term": design.term,
        "kind": design.kind,
        "people": design.trials["participant"][design.is_tested].nunique(),
        "images": len(design.rows),
        "shuffles_trials": design.can_shuffle_trials,
        "shuffles": shuffles,
        "fixations": selection.counts().of_which_tested(used),
        "not_tested": design.not_tested,
        "notes": (*selection.notes, *design.notes, *notes),
    }


def follow_ups_of(
    designs: Sequence[Design], nulls: Sequence[Sequence[Null]], shuffles: Shuffles
) -> tuple[FollowUp, ...]:
    """Each design has a null for each of its scopes."""
    found = []
    for is_simple in (False, True):
        own = [index for index, each in enumerate(designs) if bool(each.term.within) == is_simple]
        if own:
            ends = [[nulls[index][0].ranked(), nulls[index][-1].ranked()] for index in own]
            tests = family_of(ends, shuffles, all(designs[index].generalises for index in own))
            found += [
                FollowUp(term=designs[index].term, **test.values)
                for index, test in zip(own, tests, strict=True)
            ]
    return tuple(found)


Answer = TypeVar("Answer", bound=Tested[Any])


@dataclass(frozen=True, kw_only=True, repr=False)
class TestRequest(Request[Answer]):
    """A method that tests the comparison's term. It has a `test` in place of a `compute`."""

    __test__ = False  # It is not one for pytest.

    def test(self, selection: Selection, shuffles: Shuffles, report: Reporter) -> Answer:
        raise NotImplementedError

    def compute(self, study: Study, report: Reporter) -> Answer:
        selection = select(study, self.comparison)
        passes: list[Answer] = []

        def one_pass(draws: Shuffles) -> Answer:
            passes.append(self.test(selection, draws, report))
            return passes[-1]

        result = until_clear(one_pass, self.draws, lambda each: each.deciding)
        design = design_of(selection, True)
        balance = tuple(
            replace(each, is_confound=each.is_unbalanced and each.p <= 0.01) for each in balance_of(design)
        )
        result = replace(result, follow_ups=result.follow_ups or passes[0].follow_ups, balance=balance)
        if separable := [each for each in result.confounds if not each.is_inseparable]:
            with suppress(GazediffError):  # The headline then says so.
                equalised = held_equal(design, separable, self.draws.generator("held equal"))
                headline = self.test(equalised.selection, self.draws, report).headline
                return replace(result, held_equal=headline, held_steps=equalised.steps)
        return result
