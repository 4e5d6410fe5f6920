"""Joining a design table: who is in which group, and what each trial showed."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from analysis._base.arrays import Ints
from analysis._base.errors import GazediffError, listed
from analysis._base.words import counted
from analysis.importing.options import option
from analysis.importing.pictures import bare_name
from analysis.importing.readers import r_data
from analysis.importing.recording import Reading, Recording
from analysis.importing.roles import (
    LABEL_ROLES,
    NUMBER_ROLES,
    guessed,
    label_names,
    mapped,
    mapped_patterns,
    picture_column,
)
from analysis.importing.settings import ImportSettings
from analysis.importing.spelling import plainly, without_slips
from analysis.importing.tables import TableFile, names_like
from analysis.study.accounts import FileAccount
from analysis.study.model import Study

_KEYS = (*LABEL_ROLES, "session")
_FILE_ENDING = r"(_(all_gaze|fixations))?(\.(asc|edf|[ct]sv|txt|xlsx?|hdf5|json|mat|rd[as]|rdata))?(\.gz)?$"


@dataclass(frozen=True, eq=False)
class DesignTable:
    reading: Reading
    cells: pd.DataFrame  # under the file's own names
    names: dict[str, str]  # each column's in the study


def read_design(path: Path, settings: ImportSettings) -> DesignTable:
    patterns = [each for patterns in LABEL_ROLES.values() for each in patterns.split()]
    if r_data.recognises(path):
        table = r_data.table_of(path, settings, is_gaze=False)
    else:
        table = TableFile.open(path, [*patterns, "condition", "group", *mapped_patterns(settings)])
    cells, no_data = table.cells()
    given = {role: name for role, name in mapped(settings, table.header).items() if role not in NUMBER_ROLES}
    roles = guessed(table.header, LABEL_ROLES, given, path.name)
    if "stimulus" not in roles and (column := picture_column(cells.drop(columns=[*roles.values()]))):
        roles["stimulus"] = column
    reading = Reading(
        path, settings, "Design table", rows=len(cells) + sum(no_data.values()), obeyed={*given}
    )
    reading.left_out.update(no_data)
    reading.columns = list(cells)
    for name in cells.columns.difference([*roles.values()]):
        cells[name] = without_slips(reading, cells[name])
    return DesignTable(reading, cells.astype("str"), label_names(cells, roles))


def comparable(values: pd.Series) -> pd.Series:
    """Spreadsheets drop leading zeros and add decimals, and people drop suffixes."""

    def one(text: str) -> str:
        if values.name == "stimulus":
            return plainly(bare_name(text))
        text = re.sub(_FILE_ENDING, "", text.casefold(), count=1)
        return plainly(text.removeprefix("sub-"))

    return values.map({text: one(text) for text in values.unique()})


def join_design(recording: Recording, design: DesignTable, joins: Study | None) -> FileAccount:
    """The trials get the design's columns, which are empty for a trial that it does not list.

    It need not list the people of the study that this `joins`: they keep the labels that they have there.
    """
    labels, reading, names = recording.labels, design.reading, _with_participant(recording.labels, design)
    table, source = design.cells.rename(columns=names), reading.path.name
    keys = [name for name in _KEYS if name in table and name in labels and (labels[name] != "").any()]
    if not keys:
        raise GazediffError(
            f"{source} shares no column with the gaze files. "
            f"It needs one of {listed(name for name in LABEL_ROLES if name in labels)}, "
            f"and has {listed(table.columns)}."
        )
    recording.has_design_of_one_session = {"participant", "trial"} <= {*keys}
    own_rows = len(table)
    if joins and "participant" in keys and {*table} <= {*joins.recorded_trials}:
        known = joins.recorded_trials[list(table)].astype("str").drop_duplicates(keys)
        is_listed = comparable(known["participant"]).isin(comparable(table["participant"]))
        is_wanted = comparable(known["participant"]).isin(comparable(labels["participant"]))
        table = pd.concat([table, known[is_wanted & ~is_listed]])
    row = _rows_for(recording, table, keys, source)
    for column, name in names.items():
        if name in keys:
            continue
        values = pd.Series(np.where(row >= 0, table[name].to_numpy()[row], ""), name=name)
        own = labels.get(name, pd.Series("", labels.index, name=name))
        differs = (own != "") & (values != "") & (comparable(own) != comparable(values))
        if differs.any() or name in recording.fixations:
            names[column] = f"{name} (design)"
            labels[names[column]] = values
            recording.note(
                f"The gaze files have another '{name}' than {source}, whose own is called '{names[column]}'."
            )
        else:
            labels[name] = own.mask(own == "", values)
    used_rows = len(np.unique(row[(row >= 0) & (row < own_rows)]))
    recording.readings[-1].notes += reading.notes
    reading.used = names
    reading.left_out["fitting no trial"] = own_rows - used_rows
    return reading.account(labels=used_rows)


def _with_participant(labels: pd.DataFrame, design: DesignTable) -> dict[str, str]:
    """Where no name says so, the participants are in the column that lists most of them."""
    names = dict(design.names)
    if "participant" in names.values():
        return names
    # Beside another key, a column of numbers could match them by chance.
    has_key = bool({*_KEYS} & {*names.values()} & {*labels})
    candidates = names_like(names, "file(name)?|id|name|code" if has_key else ".*")
    people = {*comparable(labels["participant"])}
    found = {name: len(people & {*comparable(design.cells[name])}) for name in candidates}
    if 2 * max(found.values(), default=0) >= len(people):
        names[max(found, key=found.__getitem__)] = "participant"
    return names


def _rows_for(recording: Recording, design: pd.DataFrame, keys: list[str], source: str) -> Ints:
    """Each trial's row of the design, or -1."""
    labels = recording.labels
    theirs, ours = (
        pd.MultiIndex.from_arrays([comparable(table[key]) for key in keys]) for table in (design, labels)
    )

    def describe(row: pd.Series) -> str:
        return ", ".join(f"{key} '{row[key]}'" for key in keys)

    if (repeats := theirs.duplicated()).any():
        again = repeats.argmax()
        lines = "lines {} and {}".format(*design.index[theirs.isin([theirs[again]])])
        raise GazediffError(
            f"{source}, {lines}: duplicate rows for {describe(design.iloc[again])}. "
            "Keep one, or add a column that tells them apart, such as 'trial'."
        )
    row = theirs.get_indexer(ours)
    is_listed, person = row >= 0, labels["participant"].to_numpy()
    if not (has_any := pd.Series(is_listed).groupby(person).transform("any").to_numpy()).all():
        lack = f"{source} has no row for {describe(labels[~has_any].iloc[0])}."
        if "participant" in keys and not has_any.any():
            raise GazediffError(
                f"{lack} It has {listed(design['participant'].unique())}, but the gaze files have "
                f"{listed(labels['participant'].unique())}. Rename them in the table, or rename the files."
            )
        raise GazediffError(
            f"{lack} Add it, spelt as in the gaze files, and give the table with {option('design')}."
        )
    if not is_listed.all():
        first, is_unused = describe(labels[~is_listed].iloc[0]), ~theirs.isin(ours)
        if "participant" in keys:
            is_unused &= theirs.get_level_values("participant").isin(
                ours.get_level_values("participant")[~is_listed]
            )
        if is_unused.any():
            raise GazediffError(
                f"{source} has no row for {first}, and its line {design.index[is_unused][0]} "
                f"({describe(design[is_unused].iloc[0])}) "
                "fits no trial. Do both count trials from the same number, and spell names alike?"
            )
        recording.note(
            f"{source} does not list {counted(int((~is_listed).sum()), 'trial')}, such as {first}."
        )
    return row
