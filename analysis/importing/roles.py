"""Which column plays which role: as the user says, or else as a format's layout has it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pandas as pd

from analysis._base.errors import GazediffError, listed
from analysis.importing.options import as_role
from analysis.importing.pictures import PICTURE_SUFFIXES
from analysis.importing.settings import ImportSettings
from analysis.importing.tables import TableFile, column_key, names_like, squeezed
from analysis.study.recorded import TRIAL_NUMBERS

if TYPE_CHECKING:
    from analysis.importing.table_rows import TableRows

# Each role's patterns fit squeezed names. A space separates them, and the first that fits any column decides.
LABEL_ROLES = {
    "participant": "(participant|subject|subj|sub|observer)(id|name|nr|no|num|number|code)?|pid|ppt|vp "
    "(viewer|respondent|user|worker|sbj|pp)(id|name|nr|no|num|number)?|prolificpid "
    "(person|proband)(id|name|nr|no|num|number)?",
    "stimulus": "(stimulus|stim|image|img|picture|scene)(name|id|file|filename)?|item "
    "(stimuli|media|pic|photo)(name|id|file|filename)?",
    "trial": "trial(id|index|nr|no|num|number)? triallabel",
    "repetition": "repetition|rep",
}
_PLACE = "(fix|fixation|gaze|mean|avg|pos|position|loc|location|point|center|centre)*"
_POSITION = _PLACE + "{0}(pos|position|coord|coordinate|px|pix|pixels?)* " + _PLACE + "{0}" + _PLACE + "(px)?"
_UNIT = "(ms|msec|s|sec|us|μs|ns)?"
NUMBER_ROLES = {
    "x": _POSITION.format("x"),
    "y": _POSITION.format("y"),
    "onset": f"(fix|fixation)?(onset|start)(time)?(ms)? "
    f"(fix|fixation|event|t|time)?(onset|start|begin)(time|timestamp|s?at)?{_UNIT}",
    "duration": f"(fix|fixation)?dur(ation)?(ms)? (fix|fixation|event|gazeevent)?dur(ation)?{_UNIT}",
    "end": f"(fix|fixation|event|t|time)?(end|stop|offset)(time|timestamp|s?at)?{_UNIT}",
    "time": f"time(stamp)?(ms)? (t|time|timestamp|sampletime|recordingtimestamp){_UNIT}",
}
ROLES = LABEL_ROLES | NUMBER_ROLES


def both_axes(role: str, patterns: str) -> dict[str, str]:
    """The roles `role x` and `role y`, from patterns with `{0}` for the axis."""
    return {f"{role} {axis}".strip(): patterns.format(axis) for axis in "xy"}


@dataclass(frozen=True, kw_only=True)
class Layout:
    """A format that is a table, as patterns for its columns' names.

    Roles of `text`, beside the `LABEL_ROLES`: `kind` of event, `eye`, the fixation's `id` or mere `count`, the
    `picture`'s file, a `message`, and `recording` and `part`, which tell trials apart.
    Roles of `numbers`, beside the `NUMBER_ROLES`: a sample's
    `gaze x`, `left x` or `right x` and their y; `zero` and `until`, when the picture came and went; and `at x`,
    `at y`, `width` and `height`, where it sat. Any other role is for `adjust`.
    """

    name: str
    signs: Sequence[str]  # each must fit a column
    text: Mapping[str, str] = field(default_factory=dict)
    numbers: Mapping[str, str]
    measures: str = ""  # the tracker's other columns, which are no factors
    needed: Sequence[str] = ()  # roles
    coordinates: str = "screen"
    units_ms: Mapping[str, float] = field(default_factory=dict)  # of roles whose names do not say
    has_running_clock: bool = False  # so that each trial's time counts from its first row
    has_short_rows: bool = False  # which `adjust` must tell from rows that are cut short
    is_its_own: Callable[[TableFile], bool] = lambda _table: True  # where the signs are not enough
    tidy: Callable[[pd.DataFrame, TableFile], pd.DataFrame] = lambda cells, _table: (
        cells
    )  # before numbers are read
    adjust: Callable[["TableRows", TableFile], None] = lambda _rows, _table: None

    @property
    def patterns(self) -> list[str]:
        return [
            each for patterns in (*self.text.values(), *self.numbers.values()) for each in patterns.split()
        ]

    def fits(self, table: TableFile) -> bool:
        return all(table.column(sign) for sign in self.signs) and self.is_its_own(table)


def mapped(settings: ImportSettings, names: Sequence[str], by_number: bool = False) -> dict[str, str]:
    """For each role that the user gave a column to, that column, if it is among these names."""
    found = {}
    for role, given in settings.columns:
        name = column_key(given)
        if name not in names and by_number and name.isdecimal() and 1 <= int(name) <= len(names):
            name = names[int(name) - 1]
        elif name not in names:
            name = next((each for each in names if squeezed(each) == squeezed(name)), "")
        if name:
            found[column_key(role)] = name
    return found


def mapped_patterns(settings: ImportSettings) -> list[str]:
    """For finding the header."""
    return [squeezed(name) for _, name in settings.columns if not name.strip().isdecimal()]


def guessed(
    names: Iterable[str], roles: Mapping[str, str], given: dict[str, str], source: str | None = None
) -> dict[str, str]:
    """`given`, and a column for each other role that one fits. With a `source` to name, doubt is refused."""
    found, free = dict(given), [name for name in dict.fromkeys(names) if name not in given.values()]
    for role, patterns in roles.items():
        tiers = (names_like(free, pattern) for pattern in patterns.split())
        candidates = [role] if source and role in free else next(filter(None, tiers), [])
        if role in found or not candidates:
            continue
        if source and len(candidates) > 1 and role in ROLES and role != "end":
            raise GazediffError(
                f"{source}: any of {listed(candidates)} could be '{role}'. Say which with {as_role(role)}."
            )
        found[role] = candidates[0]
        free.remove(candidates[0])
    return found


def label_names(columns: Iterable[str], roles: Mapping[str, str]) -> dict[str, str]:
    """Each column's name in the study. One that has a role's name, but not the role, gets a new name."""
    taken = {*roles, "x", "y", "onset", "duration", *TRIAL_NUMBERS}
    role_of = {name: role for role, name in roles.items()}
    return {name: role_of.get(name) or (f"{name} (file)" if name in taken else name) for name in columns}


def picture_column(labels: pd.DataFrame) -> str | None:
    """The column whose values are pictures' file names. Of several, the one with most different ones."""
    counts = {}
    for name, values in labels.items():
        distinct = [value.lower() for value in values.unique() if value]
        if distinct and 2 * sum(value.endswith(PICTURE_SUFFIXES) for value in distinct) > len(distinct):
            counts[name] = len(distinct)
    return max(counts, key=counts.__getitem__, default=None)
