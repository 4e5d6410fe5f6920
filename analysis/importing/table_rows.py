"""A table's rows under the names of their roles. Nothing here decides what a trial or a fixation is."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints
from analysis._base.errors import GazediffError, listed
from analysis.importing.numbers import holds_numbers, parse_numbers
from analysis.importing.options import as_role
from analysis.importing.recording import Reading, runs
from analysis.importing.roles import LABEL_ROLES, NUMBER_ROLES, Layout, guessed, label_names, mapped
from analysis.importing.spelling import plainly, without_slips
from analysis.importing.tables import TableFile, squeezed
from analysis.study.viewings import group_ids

_POSITION_ROLE = re.compile(r"(?!at )(.* )?[xy]")
_DETAIL_ROLE = re.compile(r"detail\d*")
_SAMPLE_ROLE = re.compile(r"(gaze|left|right)\b.*")


@dataclass(eq=False)
class TableRows:
    """The three tables share their index, the line number."""

    reading: Reading
    layout: Layout
    columns: dict[str, str]  # the file's name for each role and label
    given: set[str]  # the roles and labels that the user mapped
    labels: pd.DataFrame  # categoricals that may end up in the study
    text: pd.DataFrame  # categoricals of the other roles
    numbers: pd.DataFrame
    details: set[str]  # the labels that, by the user's word, describe single rows
    messages: pd.DataFrame | None = None  # `time` and `text`, by line number

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def durations_ms(self) -> Floats:
        return (
            self.numbers["duration"].to_numpy() if "duration" in self.numbers else np.full(len(self), np.nan)
        )

    def has(self, role: str) -> bool:
        """Whether a role of text or numbers has any value."""
        if role in self.text:
            return bool((self.text[role] != "").any())
        return role in self.numbers and bool(self.numbers[role].notna().any())

    def take(self, rows: Bools | Ints) -> None:
        self.labels = self.labels.iloc[rows]
        self.text = self.text.iloc[rows]
        self.numbers = self.numbers.iloc[rows]

    def keep(self, is_kept: Bools | pd.Series, reason: str) -> None:
        is_kept = np.asarray(is_kept)
        if not is_kept.any():
            raise self.reading.refusal(f"all of its rows are {reason}. Export it again with gaze data.")
        if not is_kept.all():
            self.reading.left_out[reason] += int((~is_kept).sum())
            self.take(is_kept)

    def take_messages(self, none: str = "") -> None:
        """Collect the messages from the column with the role `message`. `none` is the pattern of a cell without one."""
        if "message" in self.text and "time" in self.numbers:
            found = self.numbers[["time"]].assign(text=self.text["message"])[~self.matches("message", none)]
            self.messages = found.astype({"text": "str"})

    def matches(self, role: str, pattern: str) -> Bools:
        """Rows whose text fits the pattern, in any letter case. A role that the file lacks is empty."""
        cells = self._cells_of(role)
        return (
            np.full(len(self), bool(re.fullmatch(pattern, ""))) if cells is None else matching(cells, pattern)
        )

    def _cells_of(self, role: str) -> pd.Series | None:
        """The user's own column 'part' or 'event' does not have the role of that name."""
        return (self.labels if role in (*LABEL_ROLES, "session") else self.text).get(role)

    def set_label(self, name: str, values: object) -> None:
        self.labels[name] = pd.Series(values, self.labels.index).astype("category")

    def blank_stimulus(self, is_blank: Bools) -> None:
        if "stimulus" in self.labels:
            self.set_label("stimulus", self.labels["stimulus"].astype("str").mask(is_blank, ""))

    def groups(self, *names: str) -> Ints:
        """A number for each row, the same where those of these roles that the file has agree."""
        present = {name: cells for name in names if (cells := self._cells_of(name)) is not None}
        return group_ids(pd.DataFrame(present), list(present)) if present else np.zeros(len(self), int)

    def refusal(self, problem: str, is_culprit: Bools | pd.Series) -> GazediffError:
        """Names the first such row."""
        index = self.labels.index
        return GazediffError(
            f"{self.reading.path.name}, {index.name} {index[np.argmax(is_culprit)]}: {problem}"
        )


def matching(cells: pd.Series, pattern: str) -> Bools:
    fits = [bool(re.fullmatch(pattern, plainly(level), re.IGNORECASE)) for level in cells.cat.categories]
    return np.array(fits)[cells.cat.codes]


def roles_in(reading: Reading, table: TableFile, layout: Layout) -> dict[str, str]:
    """The column of each role, and of each label that the user named. Refuses a table without positions."""
    given = mapped(reading.settings, table.header, by_number=True)
    patterns = {**layout.text, **layout.numbers}
    if absent := [
        name for role, name in reading.settings.columns if role in NUMBER_ROLES and role not in given
    ]:
        raise GazediffError(f"{table.name} has no column {listed(absent)} to map. {table.describe_columns()}")
    if reading.is_plain:
        found = guessed(table.header, patterns, given, table.name)
    else:
        found = guessed(table.header, patterns, given)
        if "x" in given or "y" in given:
            found = _with_mapped_positions(reading, table, layout, found, given)
        usual = {role: each for role, each in LABEL_ROLES.items() if role != "stimulus"}
        free = [name for name in table.header if not re.match(layout.measures, squeezed(name))]
        found = guessed(free, usual, found)
    stems = [
        role.removesuffix("x") for role in found if _POSITION_ROLE.fullmatch(role) and role.endswith("x")
    ]
    if not any(f"{stem}y" in found for stem in stems):
        raise _no_positions(reading, table, [axis for axis in "xy" if axis not in found])
    if missing := [role for role in layout.needed if role not in found]:
        raise GazediffError(
            f"{table.name} has no column for {listed(missing)}: export it too. {table.describe_columns()}"
        )
    return found


def _with_mapped_positions(
    reading: Reading, table: TableFile, layout: Layout, found: dict[str, str], given: dict[str, str]
) -> dict[str, str]:
    """The user's x and y replace all of the tracker's other positions of their kind."""
    usual = guessed(table.header, layout.numbers, {})
    positions = {axis: found[axis] for axis in "xy" if axis in found}
    column = positions.get("x", "")
    known = [role for role, name in usual.items() if name == column and _POSITION_ROLE.fullmatch(role)]
    if not known:
        reading.coordinates = "unknown"
    is_gaze = "time" in found and ("gaze" in squeezed(column) or not {"duration", "id"} & {*found})
    stem = known[0].removesuffix("x") if known else "gaze " if is_gaze else ""
    replaced = {"onset", "duration", "end", "id", "kind"} if _SAMPLE_ROLE.fullmatch(stem) else set()
    keeps_samples = known and not replaced
    return {
        role: name
        for role, name in found.items()
        if role not in replaced - {*given}
        and (not _POSITION_ROLE.fullmatch(role) or (keeps_samples and _SAMPLE_ROLE.fullmatch(role)))
    } | {stem + axis: name for axis, name in positions.items()}


def _no_positions(reading: Reading, table: TableFile, missing: list[str]) -> GazediffError:
    if not table.has_header:
        return GazediffError(
            f"{table.name} has no header: its first row holds data. Add a row of names, or give its "
            f"{len(table.header)} columns by number, with {as_role('x', blank='NUMBER')} and "
            f"{as_role('y', blank='NUMBER')}. If the rows are samples, also give their clock with "
            f"{as_role('time', blank='NUMBER')}."
        )
    kind = (
        "is no tracker export that gazediff knows"
        if reading.is_plain
        else f"so gives no place ({reading.format})"
    )
    return GazediffError(
        f"{table.name} has no column {listed(missing)}, and {kind}. {table.describe_columns()} Rename one, or map "
        f"it with {as_role(missing[0])}."
    )


def _may_be(role: str, cells: pd.Series, roles: dict[str, str]) -> bool:
    """Whether a column can have this role. In a table of fixations, 'time' may well be a factor, as in pre or post."""
    if role == "end":
        return "onset" in roles and holds_numbers(cells)
    if role == "time" and "duration" in roles:
        return "onset" not in roles and holds_numbers(cells) and 2 * runs(cells)[-1] >= len(cells) - 1
    return role != "time" or "onset" not in roles


def rows_of(reading: Reading, table: TableFile, layout: Layout) -> TableRows:
    reading.coordinates = layout.coordinates
    roles = roles_in(reading, table, layout)
    others = [
        name
        for name in table.header
        if name not in roles.values()
        and (
            reading.is_plain
            or (table.header.count(name) == 1 and not re.match(layout.measures, squeezed(name)))
        )
    ]
    cells, no_data = table.cells({*roles.values(), *others}, reading.report, layout.has_short_rows)
    reading.rows += len(cells) + sum(no_data.values())
    reading.left_out.update(no_data)
    tidied = layout.tidy(cells, table)
    reading.left_out["of remarks"] += len(cells) - len(tidied)
    cells = tidied
    reading.columns += [name for name in table.header if name]
    given = {*mapped(reading.settings, table.header, by_number=True)}
    reading.obeyed |= given
    details = [roles.pop(role) for role in given if _DETAIL_ROLE.fullmatch(role)]
    if reading.is_plain:
        roles = {
            role: name for role, name in roles.items() if role in given or _may_be(role, cells[name], roles)
        }

    number_roles = [role for role in roles if role in layout.numbers or role in NUMBER_ROLES]
    text_roles = [role for role in roles if role in layout.text and role not in (*LABEL_ROLES, "session")]
    if "message" in given and "time" in roles and "message" not in text_roles:
        text_roles.append("message")
    numbers = parse_numbers(cells[[roles[role] for role in number_roles]], table.name, table.is_typed)
    for name in cells.columns.difference(
        [*numbers, *map(roles.get, ("participant", "stimulus", "message"))], sort=False
    ):
        cells[name] = without_slips(reading, cells[name])
    text = cells[[roles[role] for role in text_roles]]
    labels = cells.drop(columns=[*numbers, *text])
    names = label_names(labels, roles)
    reading.used |= {name: role for role, name in roles.items()}
    rows = TableRows(
        reading,
        layout,
        {new: name for name, new in names.items()} | roles,
        given,
        labels.rename(columns=names),
        text.set_axis(text_roles, axis="columns"),
        numbers.set_axis(number_roles, axis="columns"),
        {names[name] for name in details},
    )
    layout.adjust(rows, table)
    if rows.messages is None and "message" in given:
        rows.take_messages("|0")
    return rows
