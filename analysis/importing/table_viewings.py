"""Which rows of a table make up one trial. Only the file's own evidence splits one: its clock, its count of
fixations, or other trials that lie between the parts.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints
from analysis.importing.clocks import is_session_clock, typical_step
from analysis.importing.options import as_role
from analysis.importing.overlaps import come_in_twins, overlapped_trials
from analysis.importing.recording import runs
from analysis.importing.table_gaze import ID_COLUMN, GazeColumns
from analysis.importing.table_rows import TableRows
from analysis.importing.tables import names_like
from analysis.study.viewings import MOST_OVERLAP_MS, TRIAL_COLUMNS, group_ids, varies_within, viewing_order

KEY = (*TRIAL_COLUMNS, "session", "recording", "part")
# A clock that steps back by less than this only jitters.
LEAST_RESTART_MS = 50
_LONGEST_PAUSE_MS, _LONGEST_FIXATION_MS = 500, 1_000  # the latter where durations are unknown
_LEAST_COUNTING_SHARE = 0.7  # A column that only takes turns between two or three values is no index.
_PLACE_COLUMN = "(image|img|picture|pic|stim|stimulus)(left|top|cent(re|er)[xy]|width|height)(px)?"
_DESIGN_COLUMN = "(cond|condition|task|instructions?|recording)(id|name|nr|no|num|number)?"


@dataclass(frozen=True, eq=False)
class _Steps:
    """The fixations or, in a table of samples, the samples. Each array has an entry for each."""

    rows: Ints
    clock_ms: Floats
    duration_ms: Floats
    count: Floats  # the file's own number for the fixation, if it has one
    are_samples: bool
    has_trial_numbers: bool

    @property
    def has_clock(self) -> bool:
        return bool(np.isnan(self.clock_ms).mean() <= 0.5)

    def runs_on(self, order: Ints, trial: Ints, overlap_breaks: bool) -> Bools:
        """(steps - 1,) where the clock goes from one to the next as it would within a viewing."""
        step_ms, length_ms = np.diff(self.clock_ms[order]), self.duration_ms[order][:-1]
        if self.are_samples:
            follows = (step_ms > -LEAST_RESTART_MS) & (step_ms != 0)
            length_ms = np.full(len(step_ms), typical_step(self.clock_ms, trial))
        else:
            follows = (step_ms > 0) & ~(overlap_breaks & (step_ms < length_ms / 2))
            length_ms = np.nan_to_num(length_ms, nan=_LONGEST_FIXATION_MS)
        # Under a trial's number, a pause does not end the viewing.
        return follows & (self.has_trial_numbers | ~(step_ms > length_ms + _LONGEST_PAUSE_MS))


def trials_of(rows: TableRows, gaze: GazeColumns, clock_ms: Floats) -> tuple[Ints, Bools]:
    """A number for each row, the same within a trial. Also the rows where the count starts afresh within one."""
    trial = rows.groups(*KEY)
    steps = _steps(rows, gaze, clock_ms, trial)
    # A tracker that lists fixations among its samples tells its trials apart itself.
    if rows.reading.is_plain or not gaze.is_sampled or steps.are_samples:
        names = rows.labels.columns.difference([*rows.details], sort=False)
        for name in sorted(names, key=lambda name: len(rows.labels[name].cat.categories)):
            if _marks_viewings(rows, steps, name, trial[steps.rows]):
                trial = group_ids(rows.labels[[name]].assign(TRIAL=trial), ["TRIAL", name])
    is_recount = np.zeros(len(rows), bool)
    is_recount[steps.rows] = _recounts(steps, trial[steps.rows])
    if "trial" in rows.labels:
        return trial, is_recount
    return _seen_again(rows, gaze, clock_ms, trial, is_recount), np.zeros(len(rows), bool)


def _steps(rows: TableRows, gaze: GazeColumns, clock_ms: Floats, trial: Ints) -> _Steps:
    are_samples = not gaze.is_first.any()
    own = np.flatnonzero(gaze.is_first | are_samples)
    count = np.full(len(own), np.nan)
    for numbers in [] if are_samples else _indices(rows, own):
        order = np.argsort(trial[own], kind="stable")
        rises = np.diff(numbers[order])[np.diff(trial[own][order]) == 0]
        if len(rises) and np.mean(rises == 1) >= 0.5:
            count = numbers
            break
    if not are_samples and "trial" not in rows.labels and np.isnan([count, clock_ms[own]]).all():
        count = _unnamed_index(rows, own, trial[own])
    return _Steps(own, clock_ms[own], rows.durations_ms[own], count, are_samples, "trial" in rows.labels)


def _unnamed_index(rows: TableRows, own: Ints, trial: Ints) -> Floats:
    """A column of any name that does nothing but count up from 0 or 1, again and again. NaN if there is none."""
    for name in rows.labels.columns.difference([*KEY, *rows.given, *rows.details], sort=False):
        numbers = pd.to_numeric(rows.labels[name].iloc[own].astype("str"), errors="coerce").to_numpy(float)
        counts_on, starts_afresh = np.diff(numbers) == 1, numbers[1:] == numbers[0]
        is_index = numbers[0] in (0, 1) and (counts_on | starts_afresh).all()
        is_in_trial = np.diff(trial) == 0
        if is_index and (starts_afresh & is_in_trial).any() and counts_on.mean() >= _LEAST_COUNTING_SHARE:
            return numbers
    return np.full(len(own), np.nan)


def _indices(rows: TableRows, own: Ints) -> list[Floats]:
    """These rows of each column that is named like a fixation index."""
    columns = [rows.text[role] for role in ("count", "id") if role in rows.text]
    columns += [rows.labels[name] for name in names_like(rows.labels, ID_COLUMN) if name not in rows.details]
    return [
        pd.to_numeric(cells.iloc[own].astype("str"), errors="coerce").to_numpy(float) for cells in columns
    ]


def order_by_index(rows: TableRows, gaze: GazeColumns, trial: Ints) -> Ints | None:
    """(fixations,) for a table without a clock that has been sorted out of the order that its index gives."""
    own = np.flatnonzero(gaze.is_first)
    if gaze.is_sampled or rows.has("onset") or rows.has("time"):
        return None
    for numbers in _indices(rows, own):
        order = np.lexsort([numbers, trial[own]])
        rises = np.diff(numbers[order])[np.diff(trial[own][order]) == 0]
        if len(rises) and (rises > 0).all() and np.mean(rises == 1) >= 0.5:
            return None if (order == np.argsort(trial[own], kind="stable")).all() else order
    return None


def _marks_viewings(rows: TableRows, steps: _Steps, name: str, trial: Ints) -> bool:
    """Whether each level of a column is a viewing of its own. If not, it describes single fixations."""
    labels = rows.labels[name].iloc[steps.rows]
    if not varies_within(labels, trial):
        return False
    level, as_listed = labels.cat.codes.to_numpy(), np.argsort(trial, kind="stable")

    def changes_in(order: Ints) -> Bools:
        return (np.diff(level[order]) != 0) & (np.diff(trial[order]) == 0)

    changes = changes_in(as_listed)
    # A count that runs through the whole session says nothing of trials.
    counts_trials = pd.Series(steps.count).groupby(rows.groups("participant")[steps.rows]).diff().le(0).any()
    if counts_trials and np.mean(np.diff(steps.count[as_listed])[changes] > 0) >= 0.5:
        return False
    if not steps.has_clock:
        return counts_trials or _comes_in_blocks(rows, steps, name, trial)
    # Any column with enough levels would explain an overlap away, so only a factor may.
    is_factor = _is_named_a_factor(rows, name)
    if steps.runs_on(as_listed, trial, overlap_breaks=is_factor)[changes].mean() > 0.25:
        return (
            steps.are_samples and not steps.has_trial_numbers and _comes_in_blocks(rows, steps, name, trial)
        )
    if steps.are_samples:
        return True
    # Out of order, any column would seem to restart the clock. Two eyes are no two viewings either.
    in_time = viewing_order(trial, steps.clock_ms)
    runs_on = steps.runs_on(in_time, trial, overlap_breaks=True)[changes_in(in_time)]
    if runs_on.mean() > 0.5 and not np.isnan(steps.duration_ms).all():
        return False
    return is_factor or not _are_twins(rows, steps.rows, trial, steps.clock_ms)


def _is_named_a_factor(rows: TableRows, name: str) -> bool:
    """Or says where the picture sat, since a picture that has moved is shown anew."""
    return name in rows.given or bool(names_like([name], f"{_DESIGN_COLUMN}|{_PLACE_COLUMN}"))


def _are_twins(rows: TableRows, own: Ints, trial: Ints, clock_ms: Floats) -> bool:
    """Viewings that begin at onset 0, on the fixation cross, are alike there by design."""
    is_later = clock_ms > MOST_OVERLAP_MS
    position = rows.numbers[["x", "y"]].to_numpy()[own]
    return come_in_twins(trial[is_later], clock_ms[is_later], position[is_later])


def _comes_in_blocks(rows: TableRows, steps: _Steps, name: str, trial: Ints) -> bool:
    """Where only the rows' order can tell: a viewing is one block of rows."""
    order = np.argsort(trial, kind="stable")
    parts = pd.DataFrame({"trial": trial, "level": rows.labels[name].cat.codes.to_numpy()[steps.rows]}).iloc[
        order
    ]
    is_in_trial = np.diff(parts["trial"]) == 0
    changes = is_in_trial & (np.diff(parts["level"]) != 0)
    is_apart = np.diff(order) > 1
    if is_apart[changes].mean() > 0.5 and is_apart[is_in_trial & ~changes].sum() <= changes.sum():
        return True  # Other trials lie between.
    is_split = parts["trial"].isin(parts["trial"][1:][changes]).to_numpy()
    if steps.has_trial_numbers and 2 * parts["trial"][is_split].nunique() <= parts["trial"].nunique():
        return False  # A slip in a few trials, not numbers that start afresh in each level.
    if name == "condition" and not steps.are_samples:
        return True
    parts = parts[is_split]
    sizes = np.bincount(runs(parts["trial"], parts["level"]))
    comes_back = len(sizes) > 1.1 * (group_ids(parts, ["trial", "level"]).max() + 1)
    if comes_back or np.mean(sizes == 1) >= 0.5 or (rows.labels[name] == "").any():
        return False
    if not _is_named_a_factor(rows, name):
        column = rows.columns.get(name, name)
        as_image = (
            ""
            if "stimulus" in rows.columns
            else f"If it names the image, use {as_role('stimulus', column)}. "
        )
        raise rows.reading.refusal(
            f"'{column}' changes within trials, and neither a clock nor a fixation index shows a new viewing "
            f"there. {as_image}If each of its levels is a viewing of its own, say so with {as_role(name, column)}. "
            f"If it only describes single rows, say so with {as_role('detail', column)}."
        )
    return True


def _recounts(steps: _Steps, trial: Ints) -> Bools:
    """(steps,) where the count of fixations falls back to its start."""
    order = np.argsort(trial, kind="stable")
    count = pd.Series(steps.count[order]).groupby(trial[order])
    is_recount = np.zeros(len(trial), bool)
    is_recount[order] = (count.diff() < 0) & (steps.count[order] <= count.transform("first").clip(lower=1))
    # Rows that are merely out of order repeat no number.
    is_repeat = pd.DataFrame({"trial": trial, "count": steps.count}).duplicated().to_numpy()
    return is_recount & np.isin(trial, trial[is_repeat])


def _seen_again(rows: TableRows, gaze: GazeColumns, clock_ms: Floats, trial: Ints, is_recount: Bools) -> Ints:
    """Tell viewings apart where trials have no numbers, by the rows' order, their clock and their count."""
    first = gaze.is_first
    is_restart = pd.Series(clock_ms).where(first | gaze.is_sampled).ffill().diff() < -LEAST_RESTART_MS
    stretch, restarted = runs(trial), runs(trial, np.cumsum(is_restart.to_numpy() | is_recount))
    is_twofold = np.isin(trial, overlapped_trials(trial[first], clock_ms[first], rows.durations_ms[first]))
    own = np.flatnonzero(is_twofold & first)
    if len(own) and _are_twins(rows, own, trial[own], clock_ms[own]):
        return trial  # They are refused as overlapping.
    if not rows.reading.is_plain:
        return restarted
    if len(rows) >= 2 * (stretch[-1] + 1) and is_session_clock(clock_ms, stretch, rows.groups("participant")):
        return stretch
    if first.sum() < 2 * (restarted[-1] + 1):
        return trial
    return np.where(is_twofold | np.isin(trial, trial[is_recount]), trial.max() + 1 + restarted, trial)
