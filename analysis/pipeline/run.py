"""One run of a test. A method hands it named statistics. It shuffles, corrects, and keeps the account."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from analysis._base.arrays import Bools, Floats
from analysis._base.progress import Progress, Reporter
from analysis._base.words import joined
from analysis.inference.pvalues import Correction
from analysis.inference.schemes import PermutationScheme, schemes_of
from analysis.inference.shuffles import Shuffles
from analysis.inference.verdicts import Test, family_of
from analysis.inference.whom import Statistic, Whom, ranked
from analysis.question.design import Design, NotTested
from analysis.question.term import Term

Name = TypeVar("Name")
Answer = TypeVar("Answer")

# With more images than this, even drawing the shuffles or correcting p-values takes long enough to be announced.
_MANY_IMAGES = 1_000
_BLANK = "It has no trial with a value of what was measured."
_CORRECTED = {
    Correction.MAXIMUM: (
        "Permutation p-values were corrected {} by the step-down maximum statistic (Westfall & Young, 1993)."
    ),
    Correction.HOLM: "Since their permutations differ, we corrected {} by Holm's method (Holm, 1979).",
    Correction.MODELS: (
        "The models' p-values and intervals were adjusted {} by the joint normal distribution of their estimates "
        "(Pipper et al., 2012)."
    ),
}


@dataclass(frozen=True, kw_only=True, eq=False)
class FollowUp(Test):
    """A pair of levels, or a simple effect. Each kind is corrected together."""

    term: Term

    @property
    def title(self) -> str:
        return f"in {self.term.within}" if self.term.within else " vs ".join(self.term.levels)


@dataclass(frozen=True)
class Family:
    """Tests that were corrected together."""

    name: str  # in the plural
    size: int
    correction: Correction


def corrections_text(families: Iterable[Family]) -> str:
    over: dict[Correction, list[str]] = {}
    for family in families:
        over.setdefault(family.correction, []).append(f"over the {family.size:,} {family.name}")
    return " ".join(
        _CORRECTED[correction].format(joined(names, len(names))) for correction, names in over.items()
    )


class Run:
    """What a method's `tested` works with. It gives the permutations, corrects p-values, and collects the methods
    text.

    `design` has the trials that are tested, and `whole` those before groups were matched. Unless the run is
    `in_full`, only its verdicts are wanted, and a method may skip what merely describes.
    """

    def __init__(
        self,
        design: Design,
        shuffles: Shuffles,
        report: Reporter,
        whole: Design | None = None,
        in_full: bool = True,
    ) -> None:
        self.design, self.whole = design, whole or design
        self.shuffles, self.report, self.in_full = shuffles, report, in_full
        self._steps: list[str] = []
        self._families: list[Family] = []
        self._has_value: Bools = np.ones(len(design.trials), bool)

    def record(self, *steps: str) -> None:
        """Adds sentences to the methods text. Call it where the step runs."""
        self._steps += steps

    @cached_property
    def follow_ups(self) -> list[Design]:
        """The pairs of more than two levels, and an interaction's simple effects."""
        return self.design.follow_ups() if self.in_full else []

    def schemes(self, design: Design | None = None) -> dict[Whom, PermutationScheme]:
        """The shuffles that the run's design allows, or one of its follow-ups."""
        design = design or self.design
        if len(design.rows) > _MANY_IMAGES:
            self.report(Progress("Drawing the shuffles"))
        schemes = schemes_of(design, self.shuffles)
        return self.shuffling(schemes) if design is self.design else schemes

    def shuffling(self, schemes: dict[Whom, PermutationScheme]) -> dict[Whom, PermutationScheme]:
        """Records that these shuffles are used."""
        for scheme in schemes.values():
            self.record(f"{scheme.step} {self.how_many(scheme.arrangements)}")
        return schemes

    def how_many(self, arrangements: int) -> str:
        if arrangements <= self.shuffles.count:
            return f"We took all {arrangements:,} arrangements, the real one among them."
        return f"We took {self.shuffles.count:,} random arrangements (seed {self.shuffles.seed}), and the real one."

    def family(self, name: str, statistics: Mapping[Name, Statistic]) -> dict[Name, Test]:
        """Each statistic's test, corrected over them all. `name` is what they are, in the plural."""
        if len(statistics) > _MANY_IMAGES:
            self.report(Progress("Correcting the p-values"))
        tests, corrections = family_of(list(statistics.values()), self.shuffles)
        for correction in corrections:
            self.corrected(name, len(tests), correction)
        if self.design.by_pictures:  # Its shuffles take the pictures for a sample too.
            tests = [replace(each, p_pictures=each.p_population) for each in tests]
        return dict(zip(statistics, tests, strict=True))

    def corrected(self, name: str, size: int, correction: Correction) -> None:
        if name and size > 1:
            self._families.append(Family(name, size, correction))

    def test(self, statistic: Statistic) -> Test:
        """Of one statistic alone."""
        return self.family("", {"": statistic})[""]

    def followed_up(self, statistics: Sequence[Statistic]) -> tuple[FollowUp, ...]:
        """From a statistic for each of `follow_ups`."""
        by_term = {design.term: ranked(own) for design, own in zip(self.follow_ups, statistics, strict=True)}
        tests = self.family("pairs", {term: own for term, own in by_term.items() if not term.within})
        tests |= self.family("simple effects", {term: own for term, own in by_term.items() if term.within})
        return tuple(FollowUp(term=term, **test.values) for term, test in tests.items())

    def measured(self, values: Floats) -> None:
        """Leaves out of the account the images and participants that have none of these (trials, measures) values."""
        self._has_value = np.count_nonzero(~np.isnan(values), axis=1) > 0

    def result(self, kind: type[Answer], headline: Test, notes: Iterable[str] = (), **fields: Any) -> Answer:
        """The method's own fields, with the account of what this run tested and did."""
        design, selection = self.design, self.design.selection
        tested, measured = design.trials[design.is_tested], design.trials[design.is_tested & self._has_value]
        blank = sorted(set(tested["image"]) - set(measured["image"]))
        tested = tested[tested["participant"].isin(measured["participant"]) & ~tested["image"].isin(blank)]
        used = int(selection.fixations["trial_id"].isin(tested.index).sum())
        account = {
            "term": design.term,
            "kind": design.kind,
            "people": tested["participant"].nunique(),
            "images": len(design.rows) - len(blank),
            "shuffles": self.shuffles,
            "steps": tuple(dict.fromkeys(self._steps)),
            "families": tuple(dict.fromkeys(self._families)),
            "fixations": selection.counts().of_which_tested(used),
            "not_tested": (*design.not_tested, *(NotTested(name, _BLANK) for name in blank)),
            "notes": (*selection.notes, *design.notes, *notes),
            "headline": headline,
        }
        return kind(**account, **fields)
