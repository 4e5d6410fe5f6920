"""What was looked at, and whether that differs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import pandas as pd

from analysis._base.words import capitalised, counted
from analysis.methods.describing.estimates import MeanEstimate
from analysis.methods.kinds import wording
from analysis.methods.kinds.examples import KindExamples
from analysis.methods.kinds.guards import CENTRE, TRACKING, Guard
from analysis.methods.measures.result import MeasureFinding, Measures
from analysis.pipeline import sentences
from analysis.pipeline.finding import Interval
from analysis.pipeline.modelled import bounded
from analysis.pipeline.result import Result
from analysis.study.kinds import Kinds
from analysis.study.model import Study
from analysis.study.saved_kinds import kinds_of


@dataclass(frozen=True, kw_only=True, eq=False)
class KindFinding(MeasureFinding):
    examples: KindExamples
    guards: tuple[Guard, ...]  # none if no kind differs
    is_confounded: bool = False  # It passes, but is not shown with the confounds held equal.

    @property
    def is_about_content(self) -> bool:
        """It holds for other people and pictures, passes both guards, and is neither confounded nor one picture."""
        is_guarded = bool(self.guards) and all(each.holds for each in self.guards)
        is_doubtful = self.is_confounded or self.examples.is_one_picture
        return self.differs_over_pictures and is_guarded and not is_doubtful

    @property
    def reach(self) -> str:
        plain = super().reach
        return plain + wording.proviso(self) if self.passes else plain

    @property
    def guard_row(self) -> dict[str, Any]:
        held = {each.held: each for each in self.guards if self.passes}
        row: dict[str, Any] = {}
        for name, column in ((CENTRE, "centre_held"), (TRACKING, "tracking_held")):
            row[f"p_{column}"] = held[name].p if held else None
        return row | {"confounded": self.is_confounded, "about_content": self.is_about_content}


def _kind_row(kinds: Kinds, examples: KindExamples) -> dict[str, Any]:
    return {"kind": examples.number, "name": kinds.names[examples.number - 1] or None}


def _picture_row(examples: KindExamples) -> dict[str, Any]:
    names = ("main_picture", "main_picture_share", "is_one_picture")
    return {name.removeprefix("is_"): getattr(examples, name) for name in names}


def _places(examples: KindExamples) -> dict[str, Any]:
    return {name: [vars(each) for each in getattr(examples, name)] for name in ("typical", "random")}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Content(Measures):
    """What `content_shares` returns with a term. It has all that `Measures` has, with a row of `table` for each kind.

    Attributes
    ----------
    findings
        One for each kind, with its `means` and tests, its `guards`, and the fixations that are its `examples`.
    is_about_content
        Whether the answer's kind differs and passes every guard. Each finding says so of itself too.

    Examples
    --------
    >>> finding = content_shares(find_kinds(pictured, 3), comparison).ranked[0]
    >>> [guard.held for guard in finding.guards]
    ['distance from the centre', 'tracking quality']
    """

    findings: tuple[KindFinding, ...]

    def attached(self, request: Any, study: Study) -> Self:
        """The kinds may have got other names since the confounds were held equal."""
        result = super(Content, replace(self)).attached(request, study)
        if result.held_claims is not None:
            vars(result)["held_claims"] = dict(zip(result.claims, result.held_claims.values(), strict=True))
        return result

    @property
    def kinds(self) -> Kinds:
        return kinds_of(self.study)

    @property
    def examples(self) -> tuple[KindExamples, ...]:
        return tuple(each.examples for each in self.findings)

    @cached_property
    def ranked(self) -> list[KindFinding]:  # type: ignore[override]
        """As for any measures, but those that pass every guard come first."""
        return sorted(self.findings, key=lambda each: (not each.is_about_content, self._rank(each)))

    @property
    def is_about_content(self) -> bool:
        """Whether the answer claims a difference in content, with no qualification."""
        return self.ranked[0].is_about_content

    @property
    def subject(self) -> str:
        return self.lead_claim or f"the share of any of {counted(len(self.findings), 'kind')} of thing"

    @property
    def particulars(self) -> str:
        # A sentence about a few participants does not go on to its reach, which has the proviso otherwise.
        lead = self.ranked[0]
        return super().particulars + ("" if lead.can_generalise else wording.proviso(lead))

    @property
    def qualification(self) -> str:
        is_doubtful = self.headline.passes and not self.is_about_content
        return super().qualification or "though it may not be about content" * is_doubtful

    @property
    def particulars_in_full(self) -> list[str]:
        return wording.details(self)

    @property
    def detail(self) -> str:
        """Without the list of pairs, which the tables have."""
        lines = [*self.particulars_in_full, *sentences.details(replace(self, follow_ups=()))]
        return " ".join(filter(None, [*lines, wording.left_out(self)]))

    def results(self) -> str:
        return wording.results_text(self)

    @property
    def description(self) -> str:
        return " ".join([wording.kinds_text(self.kinds), *wording.guards_text(self)])

    @property
    def table(self) -> pd.DataFrame:
        """A row for each kind."""
        return pd.DataFrame(
            _kind_row(self.kinds, each.examples)
            | each.full_row
            | {"about_content": each.is_about_content, "one_picture": each.examples.is_one_picture}
            for each in self.findings
        )

    @property
    def more_tables(self) -> Mapping[str, pd.DataFrame]:
        guards = [
            {"kind": capitalised(self.kinds.called(each.examples.number)), "p_pictures": each.p_pictures}
            | each.guard_row
            | {"one_picture": each.examples.is_one_picture}
            for each in self.findings
            if each.passes
        ]
        return {**({"guards": pd.DataFrame(guards)} if guards else {}), **super().more_tables}

    def numbers(self) -> dict[str, Any]:
        kinds = [
            _kind_row(self.kinds, each.examples)
            | {"share": each.examples.share}
            | each.as_json()
            | each.guard_row
            | _picture_row(each.examples)
            | _places(each.examples)
            for each in self.findings
        ]
        return {
            "kinds": kinds,
            "about_content": self.is_about_content,
            "follow_ups": super().numbers()["follow_ups"],
        }


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MeanContent(Result[Any]):
    """What `content_shares` returns without a term. Its `table` has a row for each kind.

    Attributes
    ----------
    estimates
        Each kind's mean share as its `value`, with its `ci`, from a model with people and pictures random.
    examples
        Each kind's `typical` and `random` fixations, and whether it `is_one_picture`.

    Examples
    --------
    >>> described = content_shares(find_kinds(pictured, 3), Comparison())
    >>> round(sum(each.value for each in described.estimates), 2)
    1.0
    """

    examples: tuple[KindExamples, ...]
    estimates: tuple[MeanEstimate, ...]
    steps: tuple[str, ...]  # of the model

    @property
    def kinds(self) -> Kinds:
        return kinds_of(self.study)

    @property
    def intervals(self) -> list[Interval | None]:
        return [bounded(each.value, each.ci, (0, 1)) for each in self.estimates]

    @property
    def answer(self) -> str:
        return wording.largest_share(self)

    @property
    def detail(self) -> str:
        return " ".join(filter(None, [wording.single_pictures(self), wording.left_out(self)]))

    @property
    def account(self) -> list[str]:
        return [*super().account, *sentences.not_tested(self.not_tested)]

    def methods(self) -> str:
        return "\n\n".join(
            [" ".join([wording.kinds_text(self.kinds), *self.preparation]), " ".join(self.steps)]
        )

    @property
    def table(self) -> pd.DataFrame:
        """A row for each kind."""
        return pd.DataFrame(
            _kind_row(self.kinds, examples)
            | {"mean": estimate.value, "ci_low": ci and ci[0], "ci_high": ci and ci[1]}
            | _picture_row(examples)
            for examples, estimate, ci in zip(self.examples, self.estimates, self.intervals, strict=True)
        )

    def numbers(self) -> dict[str, Any]:
        kinds = [
            _kind_row(self.kinds, examples)
            | {"share": estimate.value, "ci": ci}
            | _picture_row(examples)
            | _places(examples)
            for examples, estimate, ci in zip(self.examples, self.estimates, self.intervals, strict=True)
        ]
        return {"detail": self.detail, "kinds": kinds}
