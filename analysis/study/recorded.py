"""The table of recorded trials: a row for each, with its labels and what is known of it beside its fixations."""

import numpy as np
import pandas as pd

from analysis._base.arrays import Ints
from analysis.study.samples import Samples
from analysis.study.viewings import TRIAL_COLUMNS, first_rows, group_ids, varies_within, viewing_columns

TRIAL_NUMBERS = (
    "shown_ms",  # how long the picture was shown
    "blink_ms",  # how much of that the tracker marked as blinks
    "early_ms",  # how long the first fixation had lasted when the picture appeared
    "outlasted_ms",  # how much the import cut from the last fixation, at the picture's end
    "start_x",  # the last fixation that began before the picture, in image pixels
    "start_y",
)


def trial_key(trials: pd.DataFrame) -> list[str]:
    """Just enough label columns to tell these trials apart."""
    key = [name for name in (*TRIAL_COLUMNS, "session") if name in trials]
    trial = group_ids(trials, key)
    for name in trials.select_dtypes("category"):
        if varies_within(trials[name], trial):
            key.append(name)
            trial = group_ids(trials, key)
    return key


def trial_of_rows(table: pd.DataFrame, trials: pd.DataFrame) -> Ints:
    """(rows of `table`,) the row of `trials` that each belongs to, or -1."""
    key = [name for name in trial_key(trials) if name in table]
    distinct = np.flatnonzero(~trials.duplicated(key))
    known = pd.MultiIndex.from_frame(trials[key].iloc[distinct])
    return np.append(distinct, -1)[known.get_indexer(pd.MultiIndex.from_frame(table[key]))]


def steady_labels(table: pd.DataFrame, trial: Ints) -> list[str]:
    """The label columns that keep one value through each trial."""
    return [name for name in table.select_dtypes("category") if not varies_within(table[name], trial)]


def recorded_from_gaze(fixations: pd.DataFrame, samples: Samples | None) -> pd.DataFrame:
    """Make the table of recorded trials for gaze that has none. Only samples can show how long a picture was there."""
    unknown = dict.fromkeys(TRIAL_NUMBERS, np.nan)
    if samples:
        return samples.trials.assign(**unknown).assign(shown_ms=samples.ends_ms)
    trial = group_ids(fixations, viewing_columns(fixations))
    labels = fixations[steady_labels(fixations, trial)].iloc[first_rows(trial)]
    return labels.reset_index(drop=True).assign(**unknown)
