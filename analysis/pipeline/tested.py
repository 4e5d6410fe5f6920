"""What every test of a comparison gives: one deciding test, its follow-ups, its confounds, and its account."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from analysis._base.words import joined
from analysis.inference.shuffles import Shuffles
from analysis.inference.verdicts import Test
from analysis.pipeline import sentences
from analysis.pipeline.result import Asked, Result
from analysis.pipeline.run import Family, FollowUp, corrections_text
from analysis.question.balance import Imbalance
from analysis.question.design import Design, Kind, design_of
from analysis.question.selection import select
from analysis.question.term import Term


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Tested(Result[Asked]):
    __test__ = False  # It is not one for pytest.

    term: Term
    kind: Kind
    people: int
    images: int
    shuffles: Shuffles
    steps: tuple[str, ...]  # a methods sentence for each thing that the driver did
    families: tuple[Family, ...]
    headline: Test
    follow_ups: tuple[FollowUp, ...] = ()
    balance: tuple[Imbalance, ...] = ()
    held_columns: tuple[str, ...] = ()  # the titles of those that were held equal in a second test
    held_equal: Test | None = None  # that test's headline
    held_claims: Mapping[str, Test] | None = None  # and its `claims`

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
    def claims(self) -> Mapping[str, Test]:
        """The tests that the headline covers, such as its parts or measures, by their names in a sentence."""
        return {}

    @property
    def lead_claim(self) -> str | None:
        """The one of `claims` that the first sentence is about, if it is about one."""
        return None

    @property
    def biasing(self) -> tuple[str, ...]:
        """What would move the leading number by itself, and so is checked as a confound too."""
        return ()

    @property
    def lead_test(self) -> Test:
        """The test of what the first sentence is about."""
        return self.claims[self.lead_claim] if self.lead_claim else self.headline

    @property
    def held_lead(self) -> Test | None:
        """The same test with the unbalanced columns held equal, if it was run."""
        if self.lead_claim and self.held_claims is not None:
            return self.held_claims.get(self.lead_claim)
        return self.held_equal

    @property
    def falls_with_confounds(self) -> bool:
        return self.lead_test.passes and self.held_lead is not None and not self.held_lead.passes

    @property
    def qualification(self) -> str:
        """What must be said wherever it is only named as passing."""
        return "though not with its confounds held equal" if self.falls_with_confounds else ""

    def size_of(self, claim: str) -> float | None:
        """That claim's estimate, where it is one number."""
        return None

    @property
    def particulars(self) -> str:
        """How a sentence that claims a difference goes on."""
        return ""

    @property
    def reach(self) -> str:
        """For whom, and for which pictures, the first sentence holds. Empty if it claims nothing."""
        return sentences.reach_of(self.lead_test, self.people, self.images)

    @property
    def names_images(self) -> bool:
        """Whether the first sentence says on which images it holds."""
        return False

    @property
    def leads(self) -> list[str]:
        """What passes a corrected test of its own, whatever the headline does."""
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

    def follow_up_size(self, follow_up: FollowUp) -> tuple[str, dict[str, Any]]:
        """In words and as columns of a table, where the method knows it."""
        return "", {}

    @property
    def follow_up_note(self) -> str:
        """How to read those sizes."""
        return ""

    @property
    def confounds(self) -> list[Imbalance]:
        return [each for each in self.balance if each.is_confound]

    @property
    def answer(self) -> str:
        return sentences.answer(self)

    @property
    def statement(self) -> str:
        """The answer without its confounds."""
        return sentences.statement(self)

    @property
    def finding(self) -> str:
        """The answer in short, for a list under a headline that has named the confounds."""
        return sentences.finding(self)

    @property
    def confounding(self) -> str:
        """What else differs between the levels, and what holding it equal does. Empty if nothing does."""
        return sentences.confounding(self)

    @property
    def particulars_in_full(self) -> list[str]:
        """The method's own sentences after the first."""
        return []

    @property
    def detail(self) -> str:
        unmoved = [] if self.confounds else [self.confounding]
        return " ".join(filter(None, [*self.particulars_in_full, *sentences.details(self), *unmoved]))

    def results(self) -> str:
        return " ".join(filter(None, [self.statement, *self.particulars_in_full, *sentences.details(self)]))

    @property
    def description(self) -> str:
        """For a methods text: what the method measures and tests. The driver adds how."""
        raise NotImplementedError

    def methods(self) -> str:
        own = " ".join([self.description, *self.preparation, corrections_text(self.families)]).strip()
        return "\n\n".join([own, *self.steps])

    @property
    def account(self) -> list[str]:
        return [sentences.extent(self), *super().account, *sentences.not_tested(self.not_tested)]

    def design(self) -> Design:
        return design_of(select(self.study, self.comparison), False)

    @property
    def more_tables(self) -> Mapping[str, pd.DataFrame]:
        tables = {
            "headline": [
                {"test": name}
                | test.row
                | {"smallest_p": test.smallest_p}
                | {"people": self.people, "pictures": self.images}
                for name, test in self._headlines.items()
            ],
            "pairs": [{"levels": each.title} | self._follow_up_row(each) for each in self.pairs],
            "simple effects": [
                {self.term.other: each.term.within} | self._follow_up_row(each)
                for each in self.simple_effects
            ],
            "balance": [
                {"column": each.title, **dict(zip(self.term.cells, each.by_cell, strict=True))}
                | {"role": each.role, "goes_with_factor": each.is_unbalanced, "confound": each.is_confound}
                for each in self.balance
            ],
            "held equal": [
                {"test": name} | test.adjusted_row for name, test in (self.held_claims or {}).items()
            ],
        }
        return {name: pd.DataFrame(rows) for name, rows in tables.items() if rows}

    def _follow_up_row(self, follow_up: FollowUp) -> dict[str, Any]:
        return self.follow_up_size(follow_up)[1] | follow_up.adjusted_row

    @property
    def _headlines(self) -> dict[str, Test]:
        held = (
            {f"with {joined(list(self.held_columns))} held equal": self.held_equal} if self.held_equal else {}
        )
        return {"as asked": self.headline} | held

    def as_json(self) -> dict[str, Any]:
        follow_ups = {
            "pairs": [{"levels": each.term.levels, **each.row} for each in self.pairs],
            "simple_effects": [{"within": each.term.within, **each.row} for each in self.simple_effects],
        }
        corrections = dict.fromkeys(str(each.correction) for each in self.families)
        return super().as_json() | {
            "detail": self.detail,
            "verdict": str(self.headline.verdict),
            "holds": self.reach or None,
            "levels": self.term.cells,
            "design": self.kind,
            "correction": " and ".join(corrections) or None,
            **{name: rows for name, rows in follow_ups.items() if rows},
            "balance": [vars(each) for each in self.balance],
            "confounds": [each.column for each in self.confounds],
            "held_equal": self.held_equal and self.held_equal.row,
        }
