"""The rules by which fixations are cleaned before any analysis."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval

from analysis._base.checked import checked, field_types, short_repr
from analysis._base.errors import GazediffError
from analysis._base.interface import in_its_words
from analysis._base.setting import Setting, settings_of

Milliseconds = Annotated[float, Interval(ge=0, le=100_000)]
Percent = Annotated[float, Interval(ge=0, le=100)]


@dataclass(frozen=True, kw_only=True, repr=False)
class Cleaning:
    """Rules for cleaning the fixations, which leave the imported data as they are.

    They apply in this order, and None leaves one out.

    Parameters
    ----------
    merge_deg, merge_gap_ms
        Successive fixations that are this near, in both place and time, become one.
    shortest_ms, longest_ms
        Shorter and longer fixations are left out. They are measured before any time window cuts them.
    drop_first
        Whether to leave out the fixation that was under way when the picture appeared.
    most_lost_in_trial, most_lost_in_participant
        Trials and participants that lost more than this percentage of their data are left out.

    Examples
    --------
    >>> rules = Cleaning(shortest_ms=120, longest_ms=600)
    >>> len(cleaning_counts(study, rules))
    2
    """

    merge_deg: Annotated[
        Annotated[float, Interval(gt=0, le=10)] | None, Setting(label="Merge within (°)", unset="none")
    ] = None
    merge_gap_ms: Annotated[Milliseconds, Setting(label="Merge within (ms)")] = 75
    shortest_ms: Annotated[Milliseconds | None, Setting(label="Shortest (ms)", unset="none")] = None
    longest_ms: Annotated[Milliseconds | None, Setting(label="Longest (ms)", unset="none")] = None
    drop_first: Annotated[
        bool, Setting(label="First fixation", choices={False: "Keep", True: "Leave out"})
    ] = False
    most_lost_in_trial: Annotated[Percent | None, Setting(label="Most lost, trial (%)", unset="none")] = None
    most_lost_in_participant: Annotated[
        Percent | None, Setting(label="Most lost, person (%)", unset="none")
    ] = None

    def __post_init__(self) -> None:
        for name, setting in settings_of(Cleaning).items():
            called = in_its_words(python=name, command=str(setting.flag), page=f"“{setting.label}”")
            object.__setattr__(self, name, checked(called, getattr(self, name), field_types(Cleaning)[name]))
        if self.longest_ms is not None and self.longest_ms <= (self.shortest_ms or 0):
            least = "0 ms" if self.shortest_ms is None else f"the shortest ({self.shortest_ms:g} ms)"
            raise GazediffError(f"The longest fixation ({self.longest_ms:g} ms) must be longer than {least}.")

    def __repr__(self) -> str:
        return short_repr(self)

    @property
    def rules(self) -> dict[str, str]:
        """The rules that are set, each in words."""
        words = {
            "merge_deg": f"fixations within {{:g}}° and {self.merge_gap_ms:g} ms of the last are merged with it",
            "shortest_ms": "fixations under {:g} ms are left out",
            "longest_ms": "fixations over {:g} ms are left out",
            "drop_first": "the fixation under way at the picture's onset is left out",
            "most_lost_in_trial": "trials with over {:g}% lost are left out",
            "most_lost_in_participant": "participants with over {:g}% lost are left out",
        }
        values = {name: getattr(self, name) for name in words}
        return {
            name: words[name].format(value)
            for name, value in values.items()
            if value is not None and value is not False
        }


NO_CLEANING = Cleaning()
