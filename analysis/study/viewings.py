"""Which rows of the plain table make up one viewing. Importing and every method go by this one rule."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints

TRIAL_COLUMNS = ("participant", "stimulus", "repetition", "trial")

# From one fixation's end to the next one's onset. Trackers round, so a small overlap is none.
MOST_OVERLAP_MS, _LONGEST_PAUSE_MS = 20, 500
_LONGEST_FIXATION_MS = 1_000  # taken where durations are unknown
_SHORTEST_BLOCK_ROWS = 3
_MOST_COUNTED = 5_000_000


def group_ids(table: pd.DataFrame, columns: Sequence[str]) -> Ints:
    """A number for each row, the same where these columns agree, rising in their natural order."""
    group: Ints = np.zeros(len(table), np.int64)
    for name in dict.fromkeys(columns):
        values = table[name].astype("category").cat
        count = len(values.categories) + 1
        if group.max(initial=0) >= _MOST_COUNTED // count:
            group = _ranks(group)
        group = group * count + values.codes.to_numpy() + 1
    return _ranks(group)


def _ranks(numbers: Ints) -> Ints:
    """Each value's rank among the distinct values. It counts them, which is several times faster than sorting."""
    if numbers.max(initial=0) > _MOST_COUNTED:
        return np.unique(numbers, return_inverse=True)[1]
    is_there = np.zeros(numbers.max(initial=0) + 1, bool)
    is_there[numbers] = True
    return (np.cumsum(is_there) - 1)[numbers]


def first_rows(group: Ints) -> Ints:
    return np.unique(group, return_index=True)[1]


def viewing_order(trial: Ints, onset_ms: Floats) -> Ints:
    """The rows by trial, then in time. Most tables list each trial in time, and need no slow sort by onset."""
    order = np.argsort(trial, kind="stable")
    is_new_trial = np.diff(trial[order]) > 0
    is_later = np.diff(np.nan_to_num(onset_ms[order], nan=1e18)) >= 0
    return order if (is_new_trial | is_later).all() else np.lexsort([onset_ms, trial])


def viewing_columns(table: pd.DataFrame) -> list[str]:
    """The columns that tell viewings apart: the trial's own, and the factors that those repeat under.

    Any other column that changes within a viewing describes single fixations. In doubt rows stay together,
    since parts of one viewing must not pass for trials. Labels are categoricals, as `typed_table` makes them.
    """
    columns = [name for name in TRIAL_COLUMNS if name in table]
    trial = group_ids(table, columns)
    others = [name for name in table.select_dtypes("category") if name not in columns]
    for name in sorted(others, key=lambda name: len(table[name].cat.categories)):
        if varies_within(table[name], trial) and _marks_new_viewings(table, trial, name):
            columns.append(name)
            trial = group_ids(table, columns)
    return columns


def varies_within(labels: pd.Series, group: Ints) -> bool:
    codes = labels.cat.codes.to_numpy()
    one_of_each = np.zeros(group.max(initial=0) + 1, codes.dtype)
    one_of_each[group] = codes
    return bool((codes != one_of_each[group]).any())


def _marks_new_viewings(table: pd.DataFrame, trial: Ints, name: str) -> bool:
    if name == "session":
        return True
    level = table[name].cat.codes.to_numpy()
    as_listed = np.argsort(trial, kind="stable")
    changes = _changes(level, trial, as_listed)
    if "onset" not in table or table["onset"].isna().mean() > 0.5:
        if "trial" in table and len(np.unique(trial[as_listed][1:][changes])) <= (trial.max() + 1) / 2:
            return False  # A slip in a few trials, not numbers that start afresh in each level.
        return _comes_in_blocks(table, trial, name, blocks=int(changes.sum() + trial.max() + 1))
    # Sorted by time, two viewings on their own clocks would seem to run on, unless durations show the overlap.
    orders = [as_listed, np.lexsort([table["onset"], trial])] if "duration" in table else [as_listed]
    return all(_runs_on(table, order)[_changes(level, trial, order)].mean() <= 0.5 for order in orders)


def _changes(level: Ints, trial: Ints, order: Ints) -> Bools:
    """(rows - 1,) where the level changes from one row to the next of the same trial."""
    return (np.diff(level[order]) != 0) & (np.diff(trial[order]) == 0)


def _runs_on(table: pd.DataFrame, order: Ints) -> Bools:
    """(rows - 1,) where a fixation follows the one before as it would within a viewing."""
    step_ms = np.diff(table["onset"].to_numpy()[order])
    duration_ms = table["duration"].to_numpy()[order][:-1] if "duration" in table else np.nan
    follows = (step_ms > 0) & (step_ms >= np.nan_to_num(duration_ms) - MOST_OVERLAP_MS)
    if "trial" in table:
        return follows
    return follows & (step_ms <= np.nan_to_num(duration_ms, nan=_LONGEST_FIXATION_MS) + _LONGEST_PAUSE_MS)


def _comes_in_blocks(table: pd.DataFrame, trial: Ints, name: str, blocks: int) -> bool:
    """Whether a column's levels come in blocks of rows, as viewings do. Without a clock, only that can tell."""
    if name == "condition":
        return True
    groups = len(np.unique(trial * len(table[name].cat.categories) + table[name].cat.codes.to_numpy()))
    return len(table) >= (2 if blocks == groups else _SHORTEST_BLOCK_ROWS) * blocks
