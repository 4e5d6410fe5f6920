"""Tables without a known clock, whose rows would pass for fixations although they are samples."""

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Ints
from analysis.importing.options import as_role
from analysis.importing.recording import runs
from analysis.importing.table_rows import TableRows
from analysis.importing.tables import names_like

_CLOCK_COLUMN = ".*time(stamp)?(ms|msec|s|sec|secs|seconds|us|μs|ns)?|timestamp.*"
_LONGEST_SAMPLE_MS = 50
_LEAST_STEPS, _LEAST_RISING_SHARE = 10, 0.9
_LEAST_RUNS, _LEAST_ROWS_A_RUN = 3, 3


def refuse_hidden_samples(rows: TableRows, is_fixation: Bools, trial: Ints) -> None:
    """Refuse samples that would pass for fixations. `is_fixation` marks the rows that would each become one."""
    if rows.has("time") or rows.has("onset") or not is_fixation.any():
        return
    if rows.has("duration"):
        _refuse_shared_durations(rows, is_fixation, trial[is_fixation])
    else:
        _refuse_fast_clock(rows, is_fixation, trial[is_fixation])


def _refuse_fast_clock(rows: TableRows, is_fixation: Bools, trial: Ints) -> None:
    for name in names_like(rows.labels.columns.difference([*rows.given, *rows.details]), _CLOCK_COLUMN):
        cells = rows.labels[name][is_fixation].astype("str").str.replace(",", ".")
        steps = np.diff(pd.to_numeric(cells, errors="coerce").to_numpy(float))[np.diff(trial) == 0]
        if len(steps) < _LEAST_STEPS or np.mean(steps > 0) < _LEAST_RISING_SHARE:
            continue
        step = np.median(steps[steps > 0])
        # The unit is unknown: seconds, milliseconds, microseconds or nanoseconds.
        if any(0.9 <= step * unit_ms <= _LONGEST_SAMPLE_MS for unit_ms in (1e3, 1, 1e-3, 1e-6)):
            column = rows.columns.get(name, name)
            raise rows.reading.refusal(
                f"'{column}' rises by about {step:.3g} a row, like the clock of samples. If the rows are samples, "
                f"use {as_role('time', column)}. If they are fixations, use {as_role('onset', column)}, or "
                f"{as_role('detail', column)} if it is not their onset."
            )


def _refuse_shared_durations(rows: TableRows, is_fixation: Bools, trial: Ints) -> None:
    """Trackers write an event's duration beside each of its samples, so longer events have more rows."""
    durations_ms = rows.numbers["duration"][is_fixation]
    events = durations_ms.groupby(runs(trial, durations_ms)).agg(["first", "size"]).dropna()
    is_repeated = events["size"].median() >= _LEAST_ROWS_A_RUN
    is_varied = len(events) >= max(_LEAST_RUNS, 2 * len(np.unique(trial)))
    if is_repeated and is_varied and (events["first"] / events["size"]).median() <= _LONGEST_SAMPLE_MS:
        raise rows.reading.refusal(
            f"its {len(durations_ms):,} rows share {len(events):,} durations, as if there were a row for each "
            "sample. Export it with the samples' timestamps, or with one row for each fixation."
        )
