"""Holding a table's times against all else that it says. Where two readings remain, the user must choose."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, Ints
from analysis.importing.clocks import UNITS_MS, is_session_clock, typical_step
from analysis.importing.numbers import holds_numbers, parse_numbers
from analysis.importing.options import as_role
from analysis.importing.overlaps import successive
from analysis.importing.roles import NUMBER_ROLES
from analysis.importing.table_gaze import GazeColumns
from analysis.importing.table_rows import TableRows
from analysis.importing.tables import names_like
from analysis.study.viewings import MOST_OVERLAP_MS

# Trackers count a fixation's last sample in, or leave it out.
_SLACK_MS, _SLACK_SHARE = 35, 0.1
# A spreadsheet shows numbers as long as this with six digits, and saves them so.
_LEAST_ROUNDED, _ROUNDED_DIGITS = 1e12, 6
# Of a fixation and the next. More overlaps than these make their trials faulty, with other advice.
_LEAST_PAIRS, _FEW_OVERLAPS, _LEAST_CORRELATION = 10, 0.25, 0.3


def drop_rounded_times(rows: TableRows) -> None:
    """Timestamps such as 1.67041E+18 tell nothing any more. Fixations still have their order and durations."""
    for role in filter(rows.has, ("onset", "time")):
        values = rows.numbers[role].dropna()
        if values.min() < _LEAST_ROUNDED or 2 * len(distinct := values.unique()) > len(values):
            continue
        if not np.allclose([float(f"{each:.{_ROUNDED_DIGITS}g}") for each in distinct], distinct, 1e-12):
            continue
        problem = f"'{rows.columns[role]}' has been rounded to values such as {distinct[0]:.5E}, as a spreadsheet does"
        if not rows.has("duration"):
            raise rows.reading.refusal(f"{problem}. Import the export as it was before it was saved again.")
        rows.reading.notes.append(f"The column {problem}, so the fixations have no onsets.")
        for lost in rows.numbers.columns.intersection([role, "end", "zero", "until"]):
            rows.reading.used.pop(rows.columns.get(lost, ""), None)
            del rows.numbers[lost]


def check_times(rows: TableRows, gaze: GazeColumns, trial: Ints) -> None:
    """Times are in milliseconds by now."""
    if rows.has("end") and rows.has("onset") and rows.has("duration"):
        _require_ends_to_fit(rows, gaze)
    if gaze.is_sampled and all(map(rows.has, ("time", "onset", "duration"))) and gaze.is_first.any():
        _put_onsets_on_the_rows_clock(rows, gaze, trial)
    if "zero" in {*rows.columns} - rows.given and rows.has("zero") and rows.has("onset"):
        _require_gaze_on_the_picture(rows, gaze, trial)
    if rows.reading.is_plain:
        _require_one_clock(rows, gaze, trial)
    if gaze.is_sampled and rows.has("time") and "participant" in {*rows.labels} - rows.given:
        _require_pauses_between_people(rows, trial)


def require_true_onsets(rows: TableRows, gaze: GazeColumns, trial: Ints) -> None:
    """A few overlaps are cut, but only on a true clock: there the next onset comes later after a longer fixation."""
    role = "onset" if rows.has("onset") else "time"
    is_guessed = rows.reading.is_plain and rows.has(role) and role not in rows.given
    if not is_guessed or gaze.is_sampled or rows.has("end") or not rows.has("duration"):
        return
    onset_ms = rows.numbers[role].to_numpy()[gaze.is_first]
    first, second = successive(trial[gaze.is_first], onset_ms)
    pairs = pd.DataFrame(
        {"step": onset_ms[second] - onset_ms[first], "lasted": rows.durations_ms[gaze.is_first][first]}
    )
    # A first fixation at onset 0 may have begun earlier.
    pairs = pairs[onset_ms[first] != 0].dropna().round(1)
    overlaps = pairs["lasted"] - pairs["step"] > MOST_OVERLAP_MS
    if len(pairs) < _LEAST_PAIRS or pairs["lasted"].nunique() == 1 or not 0 < overlaps.mean() < _FEW_OVERLAPS:
        return
    if not pairs.corr("spearman").to_numpy()[0, 1] >= _LEAST_CORRELATION:
        name = rows.columns[role]
        raise rows.reading.refusal(
            f"by '{name}', some fixations begin before the last has ended, and its steps do not go with their "
            f"durations. If it is not their onset, say so with {as_role('detail', name)}. If it is, use "
            f"{as_role('onset', name)}."
        )


def _require_ends_to_fit(rows: TableRows, gaze: GazeColumns) -> None:
    if "onset" in rows.given and "end" not in rows.given:
        return
    times = rows.numbers[gaze.is_first]
    spanned_ms, duration_ms = (times["end"] - times["onset"]).median(), times["duration"].median()
    if abs(spanned_ms - duration_ms) > _SLACK_MS + _SLACK_SHARE * duration_ms:
        onset, end, duration = (rows.columns[role] for role in ("onset", "end", "duration"))
        raise rows.reading.refusal(
            f"a typical fixation lasts {spanned_ms:g} ms from '{onset}' to '{end}', but {duration_ms:g} ms by "
            f"'{duration}'. If '{onset}' is no time, name the right column with {as_role('onset')}. If '{end}' is "
            f"not the fixation's end, say so with {as_role('detail', end)}."
        )


def _put_onsets_on_the_rows_clock(rows: TableRows, gaze: GazeColumns, trial: Ints) -> None:
    """A fixation's rows lie within it. Where all of a trial's miss it by the same time, the clocks differ by that."""
    is_part = gaze.number >= 0
    spans = (
        rows.numbers.assign(trial=trial)[is_part]
        .groupby(gaze.number[is_part])
        .agg(
            first=("time", "min"),
            last=("time", "max"),
            onset=("onset", "last"),
            duration=("duration", "last"),
            trial=("trial", "first"),
        )
    )
    slack_ms = np.fmax(_SLACK_MS, 1.5 * typical_step(rows.numbers["time"].to_numpy(), trial))
    late_ms = spans["first"] - spans["onset"]
    misses = (late_ms < -slack_ms) | (spans["last"] > spans["onset"] + spans["duration"] + slack_ms)
    is_apart = misses.groupby(spans["trial"]).transform("mean") > 0.5
    if not is_apart.any():
        return
    shift_ms = late_ms.groupby(spans["trial"]).transform("median")
    onset, time = rows.columns["onset"], rows.columns["time"]
    if ((late_ms - shift_ms).abs() > slack_ms)[is_apart].mean() > 0.5:
        raise rows.reading.refusal(
            f"by '{onset}', its fixations are at other times than their own rows' '{time}'. If the rows' times are "
            f"right, say so with {as_role('detail', onset)}. If not, name them with {as_role('time')}."
        )
    of_trials = shift_ms.where(is_apart, 0).groupby(spans["trial"]).first()
    rows.numbers["onset"] += of_trials.reindex(trial, fill_value=0).to_numpy()
    rows.reading.notes.append(f"'{onset}' is on another clock than '{time}', and is put on that one.")


def _require_gaze_on_the_picture(rows: TableRows, gaze: GazeColumns, trial: Ints) -> None:
    """Onsets that count from the picture already would lose its start a second time."""
    times = rows.numbers[gaze.is_first]
    is_before = times["onset"] + times.get("duration", 0) < times["zero"]
    if is_before.groupby(trial[gaze.is_first]).any().mean() >= 0.5:
        onset, zero = rows.columns["onset"], rows.columns["zero"]
        raise rows.reading.refusal(
            f"by '{onset}', {is_before.sum():,} of its fixations ended before '{zero}'. If the onsets count from "
            f"the picture already, say so with {as_role('detail', zero)}. If those fixations are to be left out, "
            f"use {as_role('zero', zero)}."
        )


def _require_one_clock(rows: TableRows, gaze: GazeColumns, trial: Ints) -> None:
    """Refuse a table with two columns that could be its clock, since their names alone must not decide."""
    role = "onset" if rows.has("onset") else "time"
    if role in rows.given or not rows.has(role):
        return
    counts = gaze.is_first if role == "onset" or not gaze.is_sampled else np.ones(len(rows), bool)
    own, own_ms = rows.columns[role], rows.numbers[role].to_numpy()[counts]
    trial, person = trial[counts], rows.groups("participant")[counts]

    def rivals(like: str) -> Iterator[tuple[str, Floats]]:
        for name in names_like(
            rows.labels.columns.difference([*rows.given, *rows.details]), NUMBER_ROLES[like].replace(" ", "|")
        ):
            if holds_numbers(rows.labels[name]):
                times = parse_numbers(rows.labels[[name]], rows.reading.path.name, is_typed=True)[
                    name
                ].to_numpy()[counts]
                if not np.isnan(
                    typical_step(times, trial)
                ):  # One that never steps within a trial is no clock.
                    yield name, times

    for name, times in rivals(role):
        if not _tells_the_same(own_ms, times, trial, person):
            raise rows.reading.refusal(
                f"'{own}' and '{name}' could both be '{role}', and they disagree. Say which with "
                f"{as_role(role, own)} or {as_role(role, name)}."
            )
    for name, times in (
        rivals("time") if role == "onset" and not (rows.has("duration") or rows.has("end")) else ()
    ):
        if typical_step(own_ms, trial) <= _SLACK_MS or not _tells_the_same(own_ms, times, trial, person):
            raise rows.reading.refusal(
                f"its rows could be fixations that begin at '{own}', or samples at '{name}'. For fixations, use "
                f"{as_role('onset', own)}. For samples, use {as_role('detail', own)}."
            )


def _tells_the_same(own_ms: Floats, other: Floats, trial: Ints, person: Ints) -> bool:
    """The session's clock adds nothing to the trial's."""
    elapsed_ms = pd.Series(own_ms) - pd.Series(own_ms).groupby(trial).transform("first")
    most_drift_ms = min(_SLACK_MS, _SLACK_SHARE * elapsed_ms.abs().quantile(0.9))
    for unit_ms in UNITS_MS:
        apart_ms = pd.Series(other * unit_ms - own_ms)
        drift_ms = (apart_ms - apart_ms.groupby(trial).transform("first")).abs()
        if drift_ms.quantile(0.9) <= most_drift_ms:
            return apart_ms.abs().median() <= _SLACK_MS or is_session_clock(other * unit_ms, trial, person)
    return False


def _require_pauses_between_people(rows: TableRows, trial: Ints) -> None:
    time_ms = rows.numbers["time"].to_numpy()
    steps_ms = np.diff(time_ms)[np.diff(rows.groups("participant")) != 0]
    runs_on = (steps_ms > 0) & (steps_ms <= 1.5 * typical_step(time_ms, trial))
    if len(steps_ms) and runs_on.mean() > 0.5:
        name = rows.columns.get("participant", "participant")
        raise rows.reading.refusal(
            f"'{name}' changes from one sample to the next while the clock runs on. If it names people all the "
            f"same, say so with {as_role('participant', name)}. If it holds messages, say so with "
            f"{as_role('message', name)}."
        )
