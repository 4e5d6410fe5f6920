"""The one step that finds the fixations, samples and trials in a table's rows, whatever its format."""

import re

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints
from analysis._base.errors import listed
from analysis._base.words import natural_order
from analysis.importing.clocks import is_session_clock, to_milliseconds, typical_step
from analysis.importing.overlaps import come_in_twins, overlapped_trials
from analysis.importing.recording import LINE, Place, Recording, fixation_table, runs, trial_facts
from analysis.importing.roles import picture_column
from analysis.importing.table_gaze import Gaze, find_gaze
from analysis.importing.table_rows import Rows
from analysis.importing.tables import names_like
from analysis.study.columns import NUMBER_COLUMNS
from analysis.study.recorded import steady_labels
from analysis.study.samples import end_of_samples_ms
from analysis.study.viewings import TRIAL_COLUMNS, first_rows, varies_within, viewing_columns

_KEY = (*TRIAL_COLUMNS, "session", "recording", "part")
# A clock that steps back by less than this only jitters.
_LEAST_RESTART_MS = 50
_LEAST_SAMPLES_A_VIEWING = 10
_PICTURE_ONSET = "(stimulus|stim|image|picture|trial)(onset|start)(time)?(ms)?"


def recording_of(rows: Rows) -> Recording:
    _tidy_labels(rows)
    gaze = find_gaze(rows, _KEY)
    to_milliseconds(rows, rows.groups(*_KEY), gaze.is_first, gaze.is_sampled)
    if rows.has("end") and not rows.has("duration"):
        if not rows.has("onset"):
            raise rows.reading.refusal(
                "its fixations have ends, but no onsets. Name those with --map onset=COLUMN."
            )
        rows.numbers["duration"] = rows.numbers["end"] - rows.numbers["onset"]
    clock_ms = _clock_ms(rows, gaze)
    trial = pd.factorize(_trials(rows, gaze, clock_ms), sort=rows.reading.is_plain)[0]
    zero_ms = _zero_ms(rows, gaze, clock_ms, trial)

    labels, details = _labels(rows, gaze, trial)
    fixations = _fixations(rows, gaze, trial, zero_ms, details)
    samples = []
    if gaze.samples is not None:
        order = np.argsort(trial, kind="stable")
        values = np.column_stack([rows.numbers["time"] - zero_ms[trial], gaze.samples])[order]
        samples = np.split(values, np.searchsorted(trial[order], np.arange(1, len(labels))))
    else:
        rows.reading.left_out["of other events than fixations"] += int((gaze.number < 0).sum())
        rows.reading.left_out["repeating a fixation"] += int((gaze.number >= 0).sum() - gaze.is_first.sum())
    return Recording([rows.reading], labels, _facts(rows, gaze, trial, zero_ms), fixations, samples)


def _tidy_labels(rows: Rows) -> None:
    is_empty = [name for name in rows.labels if name not in rows.given and (rows.labels[name] == "").all()]
    rows.labels = rows.labels.drop(columns=is_empty)
    if "participant" not in rows.labels and rows.has("recording") and rows.text["recording"].nunique() > 1:
        rows.labels["participant"] = rows.text["recording"]
        rows.reading.notes.append(
            "Where a file names no participant, each of its recordings is taken for one."
        )
    if "stimulus" not in rows.labels and (column := picture_column(rows.labels)):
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
    for name in {*_KEY} & {*rows.labels}:
        rows.labels[name] = rows.labels[name].cat.reorder_categories(
            sorted(rows.labels[name].cat.categories, key=natural_order)
        )


def _clock_ms(rows: Rows, gaze: Gaze) -> Floats:
    """The time at which each row stands."""
    roles = filter(rows.has, ("time", "onset") if gaze.is_sampled else ("onset", "time"))
    return rows.numbers[role].to_numpy() if (role := next(roles, None)) else np.full(len(rows), np.nan)


def _trials(rows: Rows, gaze: Gaze, clock_ms: Floats) -> Ints:
    """A number for each row, the same within a trial."""
    key = [name for name in _KEY if name in rows.labels or name in rows.text]
    first = gaze.is_first
    if not first.any():
        key = _sample_viewing_columns(rows, key, clock_ms)
    elif rows.reading.is_plain or not gaze.is_sampled:
        # The key stands in as one column. Under a trial's number, a pause does not end the viewing.
        known = {"trial" if "trial" in key else "participant": rows.groups(*key)[first]}
        fixations = (
            rows.labels[first].drop(columns=key, errors="ignore").assign(**known, onset=clock_ms[first])
        )
        if rows.has("duration"):
            fixations["duration"] = _durations_ms(rows)[first]
        key += viewing_columns(fixations)
    trial = rows.groups(*key)
    if "trial" in rows.labels:
        return trial

    # Without trial numbers, the rows' order and their clock show where an image is seen again.
    is_restart = (
        pd.Series(clock_ms).where(first | gaze.is_sampled).ffill().diff() < -_LEAST_RESTART_MS
    ).to_numpy()
    if not rows.reading.is_plain:
        return runs(trial, np.cumsum(is_restart | gaze.counts_afresh))
    stretch, restarted = runs(trial), runs(trial, np.cumsum(is_restart))
    if len(rows) >= 2 * (stretch[-1] + 1) and is_session_clock(clock_ms, stretch, rows.groups("participant")):
        return stretch
    if first.sum() < 2 * (restarted[-1] + 1):
        return trial
    is_twofold = np.isin(trial, overlapped_trials(trial[first], clock_ms[first], _durations_ms(rows)[first]))
    own = is_twofold & first
    if come_in_twins(trial[own], clock_ms[own], rows.numbers[["x", "y"]].to_numpy()[own]):
        return trial  # They are refused as overlapping.
    return np.where(is_twofold, trial.max() + 1 + restarted, trial)


def _durations_ms(rows: Rows) -> Floats:
    return rows.numbers["duration"].to_numpy() if "duration" in rows.numbers else np.full(len(rows), np.nan)


def _sample_viewing_columns(rows: Rows, key: list[str], time_ms: Floats) -> list[str]:
    """A factor tells viewings apart where each level is one block of rows, and where either no trial number does
    so or time starts afresh with it.
    """
    trial = rows.groups(*key)
    for name in rows.labels:
        if not varies_within(rows.labels[name], trial):
            continue
        finer = rows.groups(*key, name)
        changes = (np.diff(finer) != 0) & (np.diff(trial) == 0)
        restarts = not changes.any() or (np.diff(time_ms)[changes] < 0).mean() > 0.5
        is_in_blocks = runs(finer)[-1] == finer.max() and len(rows) > _LEAST_SAMPLES_A_VIEWING * finer.max()
        if is_in_blocks and (restarts or not {"trial", "repetition"} & {*key}):
            key, trial = [*key, name], finer
    return key


def _zero_ms(rows: Rows, gaze: Gaze, clock_ms: Floats, trial: Ints) -> Floats:
    """(trials,) when the picture appeared."""
    clock = pd.Series(clock_ms).groupby(trial)
    first_ms = clock.min().fillna(0).to_numpy()
    if rows.has("zero"):
        return rows.numbers["zero"].groupby(trial).first().fillna(pd.Series(first_ms)).to_numpy()
    if rows.layout.has_running_clock:
        return first_ms
    begins_late = (
        gaze.is_sampled and rows.has("time") and np.abs(first_ms).max() > (clock.max() - first_ms).max()
    )
    if not (
        begins_late or is_session_clock(clock_ms, trial, rows.groups("participant", "recording", "session"))
    ):
        return np.zeros(len(first_ms))
    for name in names_like(rows.labels, _PICTURE_ONSET):
        stated_ms = pd.to_numeric(rows.labels[name].iloc[first_rows(trial)].astype("str"), errors="coerce")
        if (np.abs(first_ms - stated_ms) < 5_000).all():
            rows.reading.notes.append(f"Times are on the session's clock, and are counted from '{name}'.")
            rows.reading.used[rows.columns[name]] = "zero"
            del rows.labels[name]
            return stated_ms.to_numpy()
    what = "sample" if gaze.is_sampled else "fixation" if gaze.is_first.all() else "row"
    rows.reading.notes.append(
        f"Times are on the session's clock, and are counted from each trial's first {what}."
    )
    return first_ms


def _labels(rows: Rows, gaze: Gaze, trial: Ints) -> tuple[pd.DataFrame, list[str]]:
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
        is_shown = of_trials.get("stimulus", pd.Series("?", of_trials.index)) != ""
        person = of_trials.get("participant", np.zeros(len(of_trials)))
        of_trials["trial"] = is_shown.groupby(person).cumsum().astype("str")
        if reading.is_plain:
            reading.notes.append(
                "Some images were seen more than once under the same labels, so trials are numbered."
            )
    elif "trial" in steady and of_trials.duplicated().any():
        again = of_trials.groupby(steady).cumcount()
        # Each of a participant's recordings counts its trials afresh.
        of_trials["trial"] = of_trials["trial"].mask(
            again > 0, of_trials["trial"] + "." + (again + 1).astype("str")
        )
    return of_trials, details


def _fixations(rows: Rows, gaze: Gaze, trial: Ints, zero_ms: Floats, details: list[str]) -> pd.DataFrame:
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
    fixations = fixation_table(values, trial[first], number[first])
    fixations[LINE] = numbers.index[first]
    return fixations.assign(**{name: rows.labels[name][is_part].iloc[first].array for name in details})


def _facts(rows: Rows, gaze: Gaze, trial: Ints, zero_ms: Floats) -> pd.DataFrame:
    facts = trial_facts(len(zero_ms))
    if rows.has("until"):
        facts["shown_ms"] = rows.numbers["until"].groupby(trial).first() - zero_ms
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


def _rows_fill_time(rows: Rows, gaze: Gaze, trial: Ints) -> bool:
    """Whether the last row marks the trial's end. In an export of only some samples, it does not."""
    if not rows.has("duration") or not gaze.is_first.any():
        return True
    spanned_ms = np.bincount(gaze.number[gaze.number >= 0]) * typical_step(
        rows.numbers["time"].to_numpy(), trial
    )
    return bool(np.mean(spanned_ms >= 0.75 * _durations_ms(rows)[gaze.is_first]) >= 0.5)


def _blink_ms(rows: Rows, is_blink: Bools, trial: Ints, zero_ms: Floats, shown_ms: Floats) -> Floats:
    duration_ms = _durations_ms(rows)
    if rows.has("onset"):
        onset_ms = rows.numbers["onset"].to_numpy() - zero_ms[trial]
        duration_ms = np.fmin(onset_ms + duration_ms, shown_ms[trial]) - np.maximum(onset_ms, 0)
    return np.bincount(trial, np.where(is_blink & (duration_ms > 0), duration_ms, 0)).astype(float)
