"""Whom a test speaks of, and a statistic under the shuffles of each."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from typing import TypeVar

from analysis.inference.pvalues import Null
from analysis.question.design import Design

Value = TypeVar("Value")


class Whom(StrEnum):
    PARTICIPANTS = "these participants"
    PEOPLE = "people in general"


# A design has shuffles for one of the two, or for both.
Statistic = Mapping[Whom, Null]


def whom_of(design: Design) -> Whom:
    """Whom a test speaks of that permutes this design's participants or pictures, and not just their trials."""
    return Whom.PEOPLE if design.generalises else Whom.PARTICIPANTS


def for_participants(values: Mapping[Whom, Value]) -> Value:
    """What holds for people in general holds for these participants too, so that serves where they have none."""
    return values[Whom.PARTICIPANTS if Whom.PARTICIPANTS in values else Whom.PEOPLE]


def most_general(values: Mapping[Whom, Value]) -> Value:
    return values[Whom.PEOPLE if Whom.PEOPLE in values else Whom.PARTICIPANTS]


def combined(combine: Callable[[Sequence[Null]], Null], statistics: Iterable[Statistic]) -> Statistic:
    """One statistic from several that were taken under the same shuffles."""
    several = list(statistics)
    return {whom: combine([each[whom] for each in several]) for whom in several[0]}


def ranked(statistic: Statistic) -> Statistic:
    """On the scale of its p, on which statistics of any kind can be corrected together."""
    return {whom: null.ranked() for whom, null in statistic.items()}
