"""A test's p-values for these participants and for people in general, and the verdict that they give."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from typing import Any, Generic, TypeVar

from analysis._base.errors import GazediffError
from analysis._base.words import ALPHA
from analysis.inference.pvalues import Correction, corrected, correction_for
from analysis.inference.shuffles import MAX_SHUFFLES, Shuffles
from analysis.inference.whom import Statistic, Whom, for_participants

# A borderline verdict is tried again with this many times the shuffles.
_MORE_SHUFFLES = (3, 10)
_FEW_IMAGES = 30
# With fewer, flipping signs cannot give a p of .05.
FEWEST_PEOPLE = 6
# Nor can permuting two smaller groups.
FEWEST_IN_CELL = 4
Returned = TypeVar("Returned")


class Verdict(StrEnum):
    DIFFERS = "Differs"
    IN_SAMPLE = "Differs in these participants only"
    BORDERLINE = "Borderline"
    NO_EVIDENCE = "No difference found"
    TOO_LITTLE = "Too little data to tell"


@dataclass(frozen=True, kw_only=True, eq=False)
class Test:
    """`p` and `p_adjusted` speak of these participants, and `p_population` of people in general.

    The last two are corrected over the test's family. With one participant, there is no `p_population`.
    `p_pictures` takes both people and pictures for samples. It is corrected too, and None where no such test exists.
    """

    __test__ = False  # It is not one for pytest.

    p: float
    p_adjusted: float
    smallest_p: float
    is_close: bool
    p_population: float | None
    p_population_unadjusted: float | None
    smallest_p_population: float | None
    is_population_close: bool
    p_pictures: float | None = None
    is_permuted: bool = True  # else all of its p-values are a model's

    @property
    def can_generalise(self) -> bool:
        """Whether there are enough people for the test of people in general to reach p = .05 at all."""
        return self.smallest_p_population is not None and self.smallest_p_population <= ALPHA

    @property
    def deciding_p(self) -> float:
        """The one p to report."""
        return self.p_population if self.can_generalise and self.p_population is not None else self.p_adjusted

    @property
    def verdict(self) -> Verdict:
        if self.can_generalise and self.is_population_close:
            return Verdict.BORDERLINE
        if self.can_generalise and self.deciding_p <= ALPHA:
            return Verdict.DIFFERS
        if self.is_close:
            return Verdict.BORDERLINE
        if self.p_adjusted <= ALPHA:
            return Verdict.IN_SAMPLE
        return Verdict.TOO_LITTLE if self.smallest_p > ALPHA else Verdict.NO_EVIDENCE

    @property
    def verdict_p(self) -> float:
        """The p that gave the verdict, which is the one to print beside it."""
        is_of_participants = self.verdict in (Verdict.IN_SAMPLE, Verdict.BORDERLINE) and not (
            self.can_generalise and self.is_population_close
        )
        return self.p_adjusted if is_of_participants else self.deciding_p

    @property
    def differs(self) -> bool:
        """At least in these participants."""
        return min(self.deciding_p, self.p_adjusted) <= ALPHA

    @property
    def differs_in_population(self) -> bool:
        return self.can_generalise and self.deciding_p <= ALPHA

    @property
    def differs_over_pictures(self) -> bool:
        """For other people and other pictures too."""
        return self.differs_in_population and self.p_pictures is not None and self.p_pictures <= ALPHA

    def of_verdict(self, values: Mapping[Whom, Returned]) -> Returned:
        """Of values for these participants and for people in general, the one that the verdict rests on."""
        return values[Whom.PEOPLE] if self.differs_in_population else for_participants(values)

    def holds_like(self, headline: "Test") -> bool:
        """Whether it passes for the people that the headline speaks of."""
        return self.differs_in_population if headline.can_generalise else self.differs

    @property
    def passes(self) -> bool:
        """For people in general or, where there are too few for that, for these participants."""
        return self.holds_like(self)

    @property
    def rank(self) -> tuple[float, ...]:
        """Sorts the strongest evidence first, by the p that is reported."""
        return not self.differs_in_population, self.deciding_p, self.p_adjusted, self.p

    @property
    def values(self) -> dict[str, Any]:
        """For the constructor of a subclass."""
        return {each.name: getattr(self, each.name) for each in fields(Test)}

    @property
    def row(self) -> dict[str, Any]:
        """For tables and JSON."""
        return {
            "p": self.p,
            "p_adjusted": self.p_adjusted,
            "p_population": self.p_population,
            "verdict": str(self.verdict),
        }

    @property
    def adjusted_row(self) -> dict[str, Any]:
        return {name: value for name, value in self.row.items() if name != "p"}


def are_enough_people(people: int, group_sizes: Iterable[int] = ()) -> bool:
    """Whether a model's test may speak of people in general.

    A model can give a small p from three people. It is held to what permutations would need (`Test.can_generalise`).
    """
    return people >= FEWEST_PEOPLE and all(size >= FEWEST_IN_CELL for size in group_sizes)


def family_of(statistics: Sequence[Statistic], shuffles: Shuffles) -> tuple[list[Test], list[Correction]]:
    """Tests that are corrected together, and the corrections that this took."""
    if not statistics:
        return [], []
    nulls = {Whom.PARTICIPANTS: [for_participants(each) for each in statistics]}
    if all(Whom.PEOPLE in each for each in statistics):
        nulls[Whom.PEOPLE] = [each[Whom.PEOPLE] for each in statistics]
    found = {Whom.PARTICIPANTS: corrected(nulls[Whom.PARTICIPANTS], shuffles.count)}
    if Whom.PEOPLE in nulls:
        is_same = nulls[Whom.PEOPLE] == nulls[Whom.PARTICIPANTS]  # as in most designs
        found[Whom.PEOPLE] = (
            found[Whom.PARTICIPANTS] if is_same else corrected(nulls[Whom.PEOPLE], shuffles.count)
        )
    in_general = found.get(Whom.PEOPLE, [None] * len(statistics))
    tests = [
        Test(
            p=own.p,
            p_adjusted=own.p_adjusted,
            smallest_p=own.smallest_p,
            is_close=own.is_close,
            p_population=general.p_adjusted if general else None,
            p_population_unadjusted=general.p if general else None,
            smallest_p_population=general.smallest_p if general else None,
            is_population_close=bool(general and general.is_close),
        )
        for own, general in zip(found[Whom.PARTICIPANTS], in_general, strict=True)
    ]
    return tests, list(filter(None, map(correction_for, nulls.values())))


def any_of(family: Sequence[Test]) -> Test:
    """The test that any of them has an effect. They are corrected together, so it is that of the strongest."""
    own = min(family, key=lambda each: each.p_adjusted)
    general = min(family, key=lambda each: 1 if each.p_population is None else each.p_population)

    def least(values: Iterable[float | None]) -> float | None:
        return min((each for each in values if each is not None), default=None)

    return replace(
        Test(**own.values),
        p=own.p_adjusted,
        smallest_p=min(each.smallest_p for each in family),
        p_population=general.p_population,
        p_population_unadjusted=general.p_population,
        smallest_p_population=least(each.smallest_p_population for each in family),
        is_population_close=general.is_population_close,
        p_pictures=least(each.p_pictures for each in family),
    )


def of_model(p: float, p_adjusted: float, generalises: bool) -> Test:
    return Test(
        p=p,
        p_adjusted=p_adjusted,
        smallest_p=0,
        is_close=False,
        p_population=p_adjusted if generalises else None,
        p_population_unadjusted=p if generalises else None,
        smallest_p_population=0 if generalises else None,
        is_population_close=False,
        is_permuted=False,
    )


def until_clear(
    run: Callable[[Shuffles], Returned], shuffles: Shuffles, deciding: Callable[[Returned], Iterable[Test]]
) -> Returned:
    """Run the tests, and again with more shuffles for as long as chance could have tipped a verdict."""
    counts = {shuffles.count, *(min(times * shuffles.count, MAX_SHUFFLES) for times in _MORE_SHUFFLES)}
    for count in sorted(counts):
        outcome = run(replace(shuffles, count=count))
        if not any(each.verdict == Verdict.BORDERLINE for each in deciding(outcome)):
            break
    return outcome


Image = TypeVar("Image", bound=Any)  # a `Test` with a `stimulus`


class ByImage(Generic[Image]):
    """A result whose images can be looked up by name."""

    stimuli: Sequence[Image]

    def find(self, stimulus: str) -> Image | None:
        return next((each for each in self.stimuli if each.stimulus == stimulus), None)

    @property
    def by_p(self) -> list[Image]:
        """The strongest evidence first."""
        return sorted(self.stimuli, key=lambda each: each.rank)

    def with_least_p(self, most: int) -> list[Image]:
        """At most this many images, in the study's order."""
        best = self.by_p[:most]
        return [each for each in self.stimuli if each in best]

    def found_on(self, headline: Test) -> list[str]:
        return [each.stimulus for each in self.stimuli if each.holds_like(headline)]

    @property
    def few_images(self) -> Sequence[Image]:
        """All, or none if there are so many that one is always close to .05."""
        return self.stimuli if len(self.stimuli) <= _FEW_IMAGES else ()

    def __getitem__(self, stimulus: str) -> Image:
        if found := self.find(stimulus):
            return found
        raise GazediffError(f"This result has no image '{stimulus}'.")

    def __contains__(self, stimulus: str) -> bool:
        return self.find(stimulus) is not None

    def __iter__(self) -> Iterator[str]:
        return (each.stimulus for each in self.stimuli)
