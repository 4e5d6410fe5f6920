"""The one step that finds the fixations, samples and trials in a table's rows, whatever its format."""

import re

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints
from analysis._base.errors import listed
from analysis._base.words import natural_order
from analysis.importing.agreement import check_times, drop_rounded_times, require_true_onsets
from analysis.importing.clocks import is_session_clock, to_milliseconds, typical_step
from analysis.importing.options import as_role
from analysis.importing.recording import LINE, Place, Recording, fixation_table, runs, trial_facts
from analysis.importing.roles import LABEL_ROLES, guessed, picture_column
from analysis.importing.table_gaze import GazeColumns, find_gaze
from analysis.importing.table_messages import cut_by_messages, is_cut_by_messages
from analysis.importing.table_rows import TableRows, matching
from analysis.importing.table_viewings import KEY, order_by_index, trials_of
from analysis.importing.tables import names_like
from analysis.study.columns import NUMBER_COLUMNS
from analysis.study.recorded import steady_labels
from analysis.study.samples import end_of_samples_ms
from analysis.study.viewings import TRIAL_COLUMNS, first_rows, group_ids, varies_within, viewing_columns

_RECORDING_FILE = r".+\.(asc|edf|idf)"
_PICTURE_ONSETS = [f"({what})(onset|start)(time)?(ms)?" for what in ("stimulus|stim|image|picture", "trial")]


def recording_of(rows: TableRows) -> Recording:
    _tidy_labels(rows)
    drop_rounded_times(rows)
    gaze = find_gaze(rows, KEY)
    to_milliseconds(rows, rows.groups(*KEY), gaze.is_first, gaze.is_sampled)
    check_times(rows, gaze, rows.groups(*KEY))
    if rows.has("end") and not rows.has("duration"):
        if not rows.has("onset"):
            raise rows.reading.refusal(
                f"its fixations have ends, but no onsets. Name those with {as_role('onset')}."
            )
        rows.numbers["duration"] = rows.numbers["end"] - rows.numbers["onset"]
    if gaze.samples is None:
        rows.reading.left_out["of other events than fixations"] += int((gaze.number < 0).sum())
        rows.reading.left_out["repeating a fixation"] += int((gaze.number >= 0).sum() - gaze.is_first.sum())
    if is_cut_by_messages(rows):
        whole = _fixations(rows, gaze, np.zeros(len(rows), int), np.zeros(1), [])
        return cut_by_messages(rows, gaze, whole.set_axis(np.flatnonzero(gaze.is_first)))
    clock_ms = _clock_ms(rows, gaze)
    trial, is_recount = trials_of(rows, gaze, clock_ms)
    trial = pd.factorize(trial, sort=rows.reading.is_plain)[0]
    require_true_onsets(rows, gaze, trial)
    zero_ms = _zero_ms(rows, gaze, clock_ms, trial)

    labels, details = _labels(rows, gaze, trial)
    fixations = _fixations(rows, gaze, trial, zero_ms, details)
    if (order := order_by_index(rows, gaze, trial)) is not None:
        rows.reading.notes.append("The rows are put into the order of their fixation index.")
        fixations = fixations.iloc[order].reset_index(drop=True)
    samples = []
    if gaze.samples is not None:
        order = np.argsort(trial, kind="stable")
        values = np.column_stack([rows.numbers["time"] - zero_ms[trial], gaze.samples])[order]
        samples = np.split(values, np.searchsorted(trial[order], np.arange(1, len(labels))))
    facts = _facts(rows, gaze, trial, zero_ms).assign(is_recounted=np.bincount(trial, is_recount) > 0)
    recording = Recording([rows.reading], labels, facts, fixations, samples)
    _hold_trials_fast(rows, recording, details)
    return recording


def _tidy_labels(rows: TableRows) -> None:
    is_empty = [name for name in rows.labels if name not in rows.given and (rows.labels[name] == "").all()]
    rows.labels = rows.labels.drop(columns=is_empty)
    if "participant" not in rows.labels and rows.has("recording") and rows.text["recording"].nunique() > 1:
        rows.labels["participant"] = rows.text["recording"]
        rows.reading.notes.append(
            "Where a file names no participant, each of its recordings is taken for one."
        )
    if "participant" not in rows.labels:
        _refuse_unnamed_people(rows)
    if "stimulus" not in rows.labels and (column := _image_column(rows)):
        rows.labels = rows.labels.rename(columns={column: "stimulus"})
        rows.columns["stimulus"] = rows.columns[column]
    for name in rows.labels.columns.intersection(["participant", "trial", "repetition"]):
        # pandas writes a column with gaps as 1.0, 2.0, ...
        levels = rows.labels[name].cat.categories
        number = pd.to_numeric(levels.str.normalize("NFKC").str.replace(",", "."), errors="coerce")
        is_number = np.isfinite(number)
        if (number[is_number] % 1 == 0).all():
            whole = [
                f"{value:.0f}" if is_whole and re.search(r"[.,+]|[^ -~]", level) else level
                for level, value, is_whole in zip(levels, number, is_number, strict=True)
            ]
            rows.set_label(name, rows.labels[name].map(dict(zip(levels, whole, strict=True))))
    for name in {*KEY} & {*rows.labels}:
        rows.labels[name] = rows.labels[name].cat.reorder_categories(
            sorted(rows.labels[name].cat.categories, key=natural_order)
        )


def _refuse_unnamed_people(rows: TableRows) -> None:
    """A table that was put together from several of a tracker's files need not be one person's."""
    if rows.reading.settings.file_names or rows.reading.settings.split:
        return
    for name in rows.labels.columns.difference([*rows.given, *rows.details, *KEY], sort=False):
        if rows.labels[name].nunique() > 1 and matching(rows.labels[name], _RECORDING_FILE).all():
            raise rows.reading.refusal(
                f"it names no participant, but '{name}' names several recordings. If they are different people's, "
                f"use {as_role('participant', name)}. If they are one person's, use {as_role('session', name)}."
            )


def _image_column(rows: TableRows) -> str | None:
    """Among the user's own columns: the one with pictures' file names, or else one called 'image_id' or the like."""
    own = rows.labels.drop(columns=[*rows.details])
    if column := picture_column(own):
        return column
    names = own.columns.difference([*rows.given, "item"], sort=False)
    return guessed(names, {"stimulus": LABEL_ROLES["stimulus"]}, {}, rows.reading.path.name).get("stimulus")


def _clock_ms(rows: TableRows, gaze: GazeColumns) -> Floats:
    """The time at which each row stands."""
    roles = filter(rows.has, ("time", "onset") if gaze.is_sampled else ("onset", "time"))
    return rows.numbers[role].to_numpy() if (role := next(roles, None)) else np.full(len(rows), np.nan)


def _zero_ms(rows: TableRows, gaze: GazeColumns, clock_ms: Floats, trial: Ints) -> Floats:
    """(trials,) when the picture appeared."""
    reading, clock = rows.reading, pd.Series(clock_ms).groupby(trial)
    first_ms = clock.min().fillna(0).to_numpy()
    if rows.has("zero"):
        reading.time_zero.add(f"the column '{rows.columns.get('zero') or rows.columns['period start']}'")
        return rows.numbers["zero"].groupby(trial).first().fillna(pd.Series(first_ms)).to_numpy()
    if not rows.layout.has_running_clock:
        begins_late = (
            gaze.is_sampled and rows.has("time") and np.abs(first_ms).max() > (clock.max() - first_ms).max()
        )
        if not (
            begins_late
            or is_session_clock(clock_ms, trial, rows.groups("participant", "recording", "session"))
        ):
            return np.zeros(len(first_ms))
        if (stated_ms := _picture_onsets_ms(rows, trial, first_ms)) is not None:
            return stated_ms
    what = "sample" if gaze.is_sampled else "fixation" if gaze.is_first.all() else "row"
    reading.time_zero.add(f"each trial's first {what}")
    # A tracker's samples begin with the picture, but its first fixation need not.
    if not (rows.layout.has_running_clock and gaze.is_sampled) and not np.isnan(clock_ms).all():
        reading.notes.append(
            f"Times are on the session's clock, and are counted from each trial's first {what}."
        )
    return first_ms


def _picture_onsets_ms(rows: TableRows, trial: Ints, first_ms: Floats) -> Floats | None:
    """Each picture's onset, from a column such as 'image_onset' that has one time near each trial's first gaze."""
    for name in [name for pattern in _PICTURE_ONSETS for name in names_like(rows.labels, pattern)]:
        stated_ms = pd.to_numeric(rows.labels[name].iloc[first_rows(trial)].astype("str"), errors="coerce")
        if (np.abs(first_ms - stated_ms) < 5_000).all() and not varies_within(rows.labels[name], trial):
            rows.reading.notes.append(f"Times are on the session's clock, and are counted from '{name}'.")
            rows.reading.time_zero.add(f"the column '{name}'")
            rows.reading.used[rows.columns[name]] = "zero"
            del rows.labels[name]
            return stated_ms.to_numpy()
    return None


def _labels(rows: TableRows, gaze: GazeColumns, trial: Ints) -> tuple[pd.DataFrame, list[str]]:
    """Each trial's labels, and the names of the columns that are kept although they change within trials."""
    reading, labels = rows.reading, rows.labels
    # Rows that are no fixations often leave the labels out.
    counts = (gaze.number >= 0) | gaze.is_sampled | ~np.isin(trial, trial[gaze.is_first])
    steady = steady_labels(labels[counts], trial[counts])
    varying = [name for name in labels if name not in steady]
    details = [name for name in varying if (reading.is_plain or name in rows.given) and gaze.is_first.any()]
    if refused := [name for name in varying if name in rows.given and name not in details]:
        raise reading.refusal(f"{listed(refused)} changes from sample to sample, so it cannot be a factor.")
    reading.used |= {rows.columns[name]: name for name in (*steady, *details) if name in rows.columns}
    of_trials = labels[counts].iloc[first_rows(trial[counts])][steady].astype("str").reset_index(drop=True)
    are_labels_enough = reading.is_plain and len(np.unique(rows.groups(*steady)[counts])) == len(of_trials)
    if "trial" not in steady and not are_labels_enough:
        _number_trials(rows, of_trials)
    elif "trial" in steady and of_trials.duplicated().any():
        # Each of a participant's recordings counts its trials afresh.
        _number_again(of_trials, steady)
    return of_trials, details


def _number_trials(rows: TableRows, of_trials: pd.DataFrame) -> None:
    is_shown = of_trials.get("stimulus", pd.Series("?", of_trials.index)) != ""
    person = of_trials.get("participant", np.zeros(len(of_trials)))
    of_trials["trial"] = is_shown.groupby(person).cumsum().astype("str")
    if rows.reading.is_plain:
        rows.reading.notes.append("Some images were seen more than once, so trials are numbered.")


def _number_again(of_trials: pd.DataFrame, names: list[str]) -> None:
    """Trial 3 becomes 3.2 where these labels come a second time."""
    again = of_trials.groupby(names).cumcount()
    of_trials["trial"] = of_trials["trial"].mask(
        again > 0, of_trials["trial"] + "." + (again + 1).astype("str")
    )


def _hold_trials_fast(rows: TableRows, recording: Recording, details: list[str]) -> None:
    """A study finds its trials anew, by its labels and clock alone. It must find these, and no others."""
    labels, fixations, owner = recording.labels, recording.fixations, recording.owner
    key = [name for name in (*TRIAL_COLUMNS, "session") if name in labels]
    are_named_apart = len(labels) == 1 or (key and not labels.duplicated(key).any())
    if fixations.empty or (are_named_apart and not details):
        return

    def as_in_a_study(details: list[str]) -> pd.DataFrame:
        own = fixations[[*details, "onset", "duration"]].dropna(axis="columns", how="all")
        named = labels.assign(participant=labels.get("participant", "")).astype("category")
        return named.iloc[owner].reset_index(drop=True).join(own)

    table = as_in_a_study([])
    if group_ids(table, viewing_columns(table)).max() + 1 < len(np.unique(owner)):
        if "trial" in labels:
            _number_again(labels, key)
        else:
            _number_trials(rows, labels)
    while splitting := [name for name in viewing_columns(as_in_a_study(details)) if name in details]:
        details = [name for name in details if name not in splitting]
        for name in splitting:
            del fixations[name], rows.reading.used[rows.columns[name]]
        rows.reading.notes.append(f"Left out, since it changes within trials: column {listed(splitting)}.")


def _fixations(
    rows: TableRows, gaze: GazeColumns, trial: Ints, zero_ms: Floats, details: list[str]
) -> pd.DataFrame:
    """Each fixation once in each trial that it has rows in."""
    is_part = gaze.number >= 0
    numbers = rows.numbers.reindex(columns=NUMBER_COLUMNS)[is_part]
    number, trial = gaze.number[is_part], trial[is_part]
    if not rows.has("onset") and rows.has("time"):
        numbers["onset"] = rows.numbers["time"][is_part].groupby(number).transform("min")
    piece = runs(number, trial)
    first = np.flatnonzero(np.diff(piece, prepend=-1))
    # Some trackers let a fixation grow from row to row, so its last row describes it whole.
    values = (numbers.groupby(piece).last() if len(first) < len(piece) else numbers).to_numpy(
        float, copy=True
    )
    values[:, 2] -= zero_ms[trial[first]]
    if zero_ms.max() > 1e11:  # Dates in milliseconds leave a float no finer digits.
        values[:, 2] = values[:, 2].round(3)
    fixations = fixation_table(values, trial[first], number[first])
    fixations[LINE] = numbers.index[first]
    return fixations.assign(**{name: rows.labels[name][is_part].iloc[first].array for name in details})


def _facts(rows: TableRows, gaze: GazeColumns, trial: Ints, zero_ms: Floats) -> pd.DataFrame:
    facts = trial_facts(len(zero_ms))
    if rows.has("until"):
        facts["shown_ms"] = rows.numbers["until"].groupby(trial).first().sub(zero_ms).round(3)
    elif gaze.is_sampled and rows.has("time") and _rows_fill_time(rows, gaze, trial):
        ends_ms = (
            rows.numbers["time"].groupby(trial).agg(lambda own: end_of_samples_ms(np.unique(own.dropna())))
        )
        facts["shown_ms"] = (ends_ms - zero_ms).round(2)
    if gaze.is_blink.any() and rows.has("duration") and not gaze.is_sampled:
        facts["blink_ms"] = _blink_ms(rows, gaze.is_blink, trial, zero_ms, facts["shown_ms"].to_numpy())
    if gaze.samples is not None:
        facts["sample_rows"] = np.bincount(trial)
    if rows.has("picture"):
        facts["picture"] = (
            rows.text["picture"].astype("str").replace("", None).groupby(trial).first().fillna("")
        )
    if rows.has("at x") and rows.has("at y"):
        placed = rows.numbers.reindex(columns=["at x", "at y", "width", "height"]).groupby(trial).first()
        facts["place"] = [
            Place((x, y), size_px=(width, height) if width > 0 and height > 0 else None)
            if np.isfinite(x + y)
            else None
            for x, y, width, height in placed.to_numpy().tolist()
        ]
    return facts


def _rows_fill_time(rows: TableRows, gaze: GazeColumns, trial: Ints) -> bool:
    """Whether the last row marks the trial's end. In an export of only some samples, it does not."""
    if not rows.has("duration") or not gaze.is_first.any():
        return True
    spanned_ms = np.bincount(gaze.number[gaze.number >= 0]) * typical_step(
        rows.numbers["time"].to_numpy(), trial
    )
    return bool(np.mean(spanned_ms >= 0.75 * rows.durations_ms[gaze.is_first]) >= 0.5)


def _blink_ms(rows: TableRows, is_blink: Bools, trial: Ints, zero_ms: Floats, shown_ms: Floats) -> Floats:
    duration_ms = rows.durations_ms
    if rows.has("onset"):
        onset_ms = rows.numbers["onset"].to_numpy() - zero_ms[trial]
        duration_ms = np.fmin(onset_ms + duration_ms, shown_ms[trial]) - np.maximum(onset_ms, 0)
    return np.bincount(trial, np.where(is_blink & (duration_ms > 0), duration_ms, 0)).astype(float)
