"""What is compared with what."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from analysis._base.checked import checked, short_repr
from analysis._base.errors import GazediffError, listed
from analysis._base.words import joined
from analysis.question.cutting import FixationNumbers, Timing, WindowMs
from analysis.question.events import TRIAL_END, event_called
from analysis.study.model import Study

Filters = Mapping[str, Any] | Iterable[tuple[str, Any]]
# The factor of a comparison that asks who is looking.
IDENTITY = "participant"


@dataclass(frozen=True, init=False, repr=False)
class Comparison:
    """The question that is asked of the gaze, and the fixations that count.

    Parameters
    ----------
    factor
        The column whose levels are compared. Without it and without a slope, the gaze is described as it is.
    levels
        Which of its levels are compared, by default all. Of two, differences are the first less the second.
    where
        Keeps only the rows with these values, as in {"group": "control"}. A list of values keeps any of them.
    window_ms
        Keeps the part of each fixation that lies between a start and an end. An end of None leaves it open.
    fixation_numbers
        Keeps a range of each trial's fixations, counted from 1 with both ends included. So (1, 1) keeps the first
        alone, and (2, None) all the others.
    against
        Levels that are taken together, and compared with `levels` taken together.
    slope
        In place of `factor`, a column of numbers that gaze may change with.
    interaction
        A second factor. The question is then whether the effect depends on it.
    adjust
        Columns to hold equal. 'order' stands for the trials' order, and 'lost' for their share of lost data.
    aligned
        Whether the pictures share a layout, as faces do, so that one map serves for them all.
    item
        A column that names each picture, where several images are versions of one.
    time_from
        What time counts from, in place of the picture's onset. It is a column with an event's time in each trial, in
        milliseconds from that onset, or "end" for the trial's end. Times before it are negative, and a window that
        starts with None starts with the trial. Without a window, the time after the event counts, or all the time
        before the end. A trial that lacks the event, or does not last through the window, is left out.

    Examples
    --------
    >>> Comparison("condition", ("sound", "without_sound"), window_ms=(0, 1000)).describe()
    'condition: sound vs without_sound (0 to 1000 ms)'
    """

    factor: str = ""
    levels: tuple[str, ...] = ()
    where: tuple[tuple[str, str], ...] = ()
    window_ms: WindowMs | None = None
    fixation_numbers: FixationNumbers | None = None
    against: tuple[str, ...] = ()
    slope: str = ""
    interaction: str = ""
    adjust: tuple[str, ...] = ()
    aligned: bool = False
    item: str = ""
    time_from: str = ""

    def __init__(
        self,
        factor: str = "",
        levels: Iterable[Any] = (),
        where: Filters = (),
        window_ms: WindowMs | None = None,
        fixation_numbers: FixationNumbers | None = None,
        *,
        against: Iterable[Any] = (),
        slope: str = "",
        interaction: str = "",
        adjust: Iterable[str] | str = (),
        aligned: bool = False,
        item: str = "",
        time_from: str = "",
    ) -> None:
        # One spelling for one comparison, so that stored results are found again.
        columns = {
            "factor": factor,
            "slope": slope,
            "interaction": interaction,
            "item": item,
            "time_from": time_from,
        }
        own, others = (tuple(map(str, checked("levels", each, Iterable[Any]))) for each in (levels, against))
        if len(own) == len(others) == 1:
            own, others = own + others, ()
        adjust = checked("adjust", [adjust] if isinstance(adjust, str) else adjust, list[str])
        vars(self).update(
            {name: (checked(name, column, str | None) or "").lower() for name, column in columns.items()},
            levels=own,
            against=others,
            adjust=tuple(sorted({name.lower() for name in adjust})),
            aligned=checked("aligned", aligned, bool),
            where=_filters(where),
            fixation_numbers=checked("fixation_numbers", fixation_numbers, FixationNumbers | None),
        )
        vars(self)["window_ms"] = _window(checked("window_ms", window_ms, WindowMs | None), self.time_from)
        self.__post_init__()

    def __post_init__(self) -> None:
        named = [*self.levels, *self.against]
        if self.slope and (self.factor or named):
            raise GazediffError("A comparison has either a factor, with its levels, or a slope.")
        if not self.column and (named or self.interaction or self.adjust):
            raise GazediffError("Levels, an interaction and columns to hold equal need a factor to compare.")
        if len(named) == 1 or len(set(named)) < len(named) or (self.against and not self.levels):
            raise GazediffError(f"A comparison needs at least two different levels, not {listed(named)}.")
        columns = [*filter(None, [self.column, self.interaction, self.item]), *self.adjust]
        if twice := [name for name in columns if columns.count(name) > 1]:
            raise GazediffError(f"'{twice[0]}' has two roles in the comparison. Give it one.")
        start_ms, end_ms = self.timing.edges_ms
        if not (start_ms < end_ms and all(math.isfinite(each or 0) for each in self.window_ms or ())):
            raise GazediffError("The time window must end after it starts, in finite milliseconds.")
        if self.fixation_numbers:
            first, last = self.fixation_numbers
            if first < 1 or (last is not None and last < first):
                raise GazediffError("Fixation numbers start at 1, and the last cannot precede the first.")

    @property
    def column(self) -> str:
        return self.factor or self.slope

    @property
    def has_term(self) -> bool:
        """Whether it compares levels or asks for a slope."""
        return self.column not in ("", IDENTITY)

    @property
    def without_term(self) -> "Comparison":
        """The same fixations, to be described as they are."""
        return replace(self.filters_only, factor="")

    @property
    def filters_only(self) -> "Comparison":
        """The same fixations, with the question of who is looking."""
        return Comparison(
            IDENTITY, (), self.where, self.window_ms, self.fixation_numbers, time_from=self.time_from
        )

    @property
    def timing(self) -> Timing:
        return Timing(self.window_ms, self.fixation_numbers, self.time_from)

    def __repr__(self) -> str:
        return short_repr(self)

    @property
    def limits(self) -> list[str]:
        """Its filters, in words."""
        limits = [f"{name} = {value}" for name, value in self.where]
        if self.time_from:
            limits.append(_around_event(self.window_ms or (None, None), event_called(self.time_from)))
        elif self.window_ms:
            start_ms, end_ms = self.window_ms
            limits.append(f"from {start_ms:g} ms" if end_ms is None else f"{start_ms:g} to {end_ms:g} ms")
        if self.fixation_numbers:
            first, last = self.fixation_numbers
            limits.append(f"fixation {first}" if first == last else f"fixations {first} to {last or 'last'}")
        return limits

    def describe(self) -> str:
        if self.factor == IDENTITY:
            text = "who is looking"
        elif not self.column:
            text = "the gaze as it is"
        elif self.against:
            text = f"{self.factor}: {' + '.join(self.levels)} vs {' + '.join(self.against)}"
        elif self.levels:
            text = f"{self.factor}: {' vs '.join(self.levels)}"
        else:
            text = f"the slope on {self.slope}" if self.slope else f"{self.factor}: all levels"
        options = {
            f" × {self.interaction}": self.interaction,
            f", given {joined(list(self.adjust))}": self.adjust,
            f", by {self.item}": self.item,
            ", on one common map": self.aligned,
        }
        text += "".join(words for words, is_set in options.items() if is_set)
        return f"{text} ({', '.join(self.limits)})" if self.limits else text


class OverTime(Comparison):
    """For a method that takes each moment from the trials that were running then, and so can use short ones too."""

    @classmethod
    def of(cls, comparison: Comparison) -> Comparison:
        return cls(**vars(comparison)) if comparison.time_from else comparison

    @property
    def timing(self) -> Timing:
        return replace(super().timing, keeps_short_trials=True)


def _window(window_ms: WindowMs | None, time_from: str) -> WindowMs | None:
    if time_from:
        return window_ms or ((None, 0.0) if time_from == TRIAL_END else (0.0, None))
    return window_ms and (window_ms[0] or 0.0, window_ms[1])


def _around_event(window_ms: WindowMs, event: str) -> str:
    start, end = (None if each is None else f"{each:g}".replace("-", "−") for each in window_ms)
    match window_ms:
        case (None, None):
            return f"the whole trial, timed from {event}"
        case (0, None):
            return f"the time from {event} on"
        case (None, 0):
            return f"the time until {event}"
        case (_, None):
            return f"the time from {start} ms on, counted from {event}"
        case (None, _):
            return f"the time until {end} ms, counted from {event}"
    return f"{start} to {end} ms from {event}"


def _filters(where: Filters) -> tuple[tuple[str, str], ...]:
    pairs = checked("where", [*where.items()] if isinstance(where, Mapping) else where, list[tuple[str, Any]])
    each_value = ((name, value if isinstance(value, list) else [value]) for name, value in pairs)
    return tuple(sorted({(name.lower(), str(value)) for name, values in each_value for value in values}))


def check_names(study: Study, named: Sequence[tuple[str, str]]) -> None:
    """Refuse (column, value) pairs that the study does not have."""
    filterable = [*study.factors, *filter(study.has, ("participant", "stimulus", "trial"))]
    for column, value in named:
        if column not in filterable:
            raise GazediffError(f"There is no factor '{column}' to filter by. Use {listed(filterable)}.")
        levels = study.levels(column)
        if value not in levels:
            raise GazediffError(f"'{column}' has no level '{value}'. Its levels are {listed(levels)}.")
        twins = [level for level in levels if level.casefold() == value.casefold()]
        if any((column, twin) not in named for twin in twins):
            raise GazediffError(
                f"'{column}' has levels that differ only in letter case: {listed(twins)}. "
                "Spell them alike, or further apart, and import again."
            )


def filter_text(column: str, value: str) -> str:
    """A filter as an address holds it."""
    return f"{column.replace('%', '%25').replace('=', '%3D')}={value}"
