"""Labels that are parts of a file's name, or of another label."""

import os
from dataclasses import replace
from pathlib import Path

import pandas as pd

from analysis._base.errors import GazediffError, listed
from analysis._base.words import counted
from analysis.importing.design import comparable
from analysis.importing.labelling import name_participants
from analysis.importing.name_patterns import name_pattern
from analysis.importing.options import as_role, option
from analysis.importing.pictures import is_picture
from analysis.importing.recording import Recording
from analysis.importing.settings import ImportSettings
from analysis.importing.sources import Sources
from analysis.importing.tables import column_key
from analysis.importing.text import unpacked_name


def fitting_sources(sources: Sources, settings: ImportSettings) -> Sources:
    """The files whose names fit the pattern. One that does not may be misspelt, so it is left out only on request."""
    if not settings.file_names:
        return sources
    fitting = tuple(each for each in sources.gaze if _fields_of_file(each.path, settings.file_names))
    others = [each.path for each in sources.gaze if not _fields_of_file(each.path, settings.file_names)]
    if others and not (fitting and settings.skip_other_files):
        cure = f", or pass over such files with {option('skip_other_files')}" if fitting else ""
        raise GazediffError(
            f"The pattern '{settings.file_names}' does not fit {counted(len(others), 'file')} with gaze "
            f"({listed([path.name for path in others], 3)}). Correct the pattern or the names{cure}."
        )
    passed_over = sources.passed_over | dict.fromkeys(others, "its name does not fit the pattern")
    return replace(sources, gaze=fitting, passed_over=passed_over)


def _fields_of_file(path: Path, pattern: str) -> dict[str, str] | None:
    whole = Path(os.path.abspath(path))  # noqa: PTH100 - a link keeps its own name
    return name_pattern(pattern).fields_of(
        *map(str, (unpacked_name(whole).with_suffix(""), unpacked_name(whole), whole))
    )


def label_by_names(recording: Recording) -> None:
    """For one file: the fields of its name, its participants, and the parts of its own columns."""
    (reading,) = recording.readings
    if pattern := reading.settings.file_names:
        for name, value in (_fields_of_file(reading.path, pattern) or {}).items():
            _set_label(recording, name, pd.Series(value, recording.labels.index), "the file's name")
        fields = listed(name_pattern(pattern).fields)
        recording.note(f"Taken from the files' names: {fields}.")
    _split_present(recording)  # The participant may be part of another column.
    name_participants(recording)
    _split_present(recording)


def split_remaining(recording: Recording) -> None:
    """The columns that only the design table has."""
    _split_present(recording)
    for column, _ in recording.readings[0].settings.split:
        if not _is_split(recording, column):
            if column_key(column) in recording.fixations:
                raise GazediffError(f"'{column}' changes within trials, so its parts cannot be factors.")
            raise GazediffError(
                f"There is no column '{column}' to split. The trials have {listed(recording.labels.columns, 20)}."
            )


def _is_split(recording: Recording, column: str) -> bool:
    return any(f"split {column}" in reading.obeyed for reading in recording.readings)


def _split_present(recording: Recording) -> None:
    reading = recording.readings[0]
    for column, pattern in reading.settings.split:
        key = column_key(column)
        name = key if key in recording.labels else reading.used.get(key, key)
        if name in recording.labels and not _is_split(recording, column):
            _split(recording, name, pattern)
            reading.obeyed.add(f"split {column}")


def _split(recording: Recording, column: str, text: str) -> None:
    pattern, values = name_pattern(text), recording.labels[column].copy()
    parts = {"": dict.fromkeys(pattern.fields, "")}
    for value in filter(None, values.unique()):
        bare = value.rpartition(".")[0] if is_picture(Path(value)) else value
        if (fields := pattern.fields_of(bare, value)) is None:
            raise recording.reading_of((values == value).idxmax()).refusal(
                f"{column} '{value}' does not fit the pattern '{text}'. Correct the one or the other."
            )
        parts[value] = fields
    trials_before = len(recording.labels.drop_duplicates())
    for name in pattern.fields:
        own = values.map({value: fields[name] for value, fields in parts.items()})
        if name == column:
            recording.labels[name] = own
        else:
            _set_label(recording, name, own, f"'{column}'")
    if len(recording.labels.drop_duplicates()) < trials_before:
        raise GazediffError(
            f"The pattern '{text}' drops the part of '{column}' that tells trials apart. Give that part a name too."
        )
    recording.note(f"Taken from '{column}': {listed(pattern.fields)}.")


def _set_label(recording: Recording, name: str, values: pd.Series, origin: str) -> None:
    """A label that the file has too must agree, unless gazediff only made it up or counted it."""
    reading, values = recording.readings[0], values.rename(name)
    if name in recording.fixations:
        raise reading.refusal(
            f"it has a column '{name}' that changes within trials. Give the field another name."
        )
    own = recording.labels.get(name, pd.Series("", values.index, name=name))
    if (own == "").all():
        recording.labels[name] = values
        return
    differs = (own != "") & (comparable(own) != comparable(values))
    column = next((column for column, role in reading.used.items() if role == name), None)
    if differs.any() and (own[own != ""].nunique() > 1 or (column and name != "trial")):
        trial = differs.idxmax()
        rename = (
            f" For the second, rename the file's own with {as_role(f'recorded_{name}', column)}."
            if column
            else ""
        )
        raise recording.reading_of(trial).refusal(
            f"its {name} is '{own[trial]}', but by {origin} it is '{values[trial]}'. For the first, put * in place "
            f"of {{{name}}} in the pattern.{rename}"
        )
    if differs.any() and name != "trial":
        recording.note(f"The {name} is as {origin} has it, although the files give another.")
    # Trials that show no picture stay without one.
    recording.labels[name] = values.mask(own == "", "") if name == "stimulus" else values
