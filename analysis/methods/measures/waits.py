"""Waiting times, such as the time until an ROI is first fixated.

Some trials end before they reach the ROI, so a plain mean would be too short. The restricted mean is the mean wait up
to a limit, and it counts those trials for as long as they lasted.
"""

import numpy as np

from analysis._base.arrays import Floats, Ints, group_rows
from analysis.inference.censoring import pseudo_times_ms, shared_limit_ms
from analysis.methods.measures.scan import Scan
from analysis.question.events import event_called


def waits_step(has_levels: bool = True, limits: str = "") -> str:
    """A sentence on restricted means, for a methods text. `limits` gives their limits, if those are known."""
    curve = "each level's own survival curve" if has_levels else "its survival curve"
    usual = (
        "a limit for which every level was watched" if has_levels else "a limit that the trials' lengths set"
    )
    return (
        f"Some trials never reach an ROI, so waits for it are restricted means: the area under {curve} (Kaplan & "
        f"Meier, 1958), up to {limits or usual}. Each trial entered as its pseudo-observation (Andersen & Pohar "
        "Perme, 2010)."
    )


def limit_in_words(measure: str, limit: float, time_from: str) -> str:
    if not measure.endswith("_ms"):
        return f"{limit:g} fixation{'s' * (limit != 1)}"
    return f"{limit:,.0f} ms".replace("-", "−") + (f" from {event_called(time_from)}" if time_from else "")


def watched_until(scan: Scan, measure: str) -> Floats:
    """(trials,) how long each trial lasted, in the unit of this waiting time. NaN if the trial has no times."""
    if measure == "fixations_before":
        return scan.counts.astype(float)
    return np.where(scan.is_untimed(scan.onset_ms), np.nan, scan.end_ms)


def limit_of(waits: Floats, until: Floats, cell: Ints) -> float:
    """The limit of the restricted mean, for (trials,) waits that are NaN where the ROI was never reached."""
    is_known = ~np.isnan(until)
    if not is_known.any():
        return 0.0
    return shared_limit_ms(until[is_known], cell[is_known], ~np.isnan(waits[is_known]))


def restricted_waits(
    waits: Floats, until: Floats, cell: Ints, measure: str, limit: float | None = None
) -> tuple[Floats, float]:
    """A value for each trial, whose mean in each cell is that cell's restricted mean; and the limit of that mean.

    waits: (trials,) or (trials, columns), NaN where the ROI was never reached. The last column sets the limit.
    until: (trials,) from `watched_until`. Where it is NaN, so is the value.
    """
    columns = waits.reshape(len(waits), -1)
    limit = limit_of(columns[:, -1], until, cell) if limit is None else limit
    if measure == "fixations_before":  # A trial of 5 fixations shows nothing of a 6th, which has 5 before it.
        until = until - 0.5
    values = np.full(columns.shape, np.nan)
    for rows in group_rows(cell).values():
        if len(known := rows[~np.isnan(until[rows])]):
            values[known] = pseudo_times_ms(np.nan_to_num(columns[known], nan=np.inf), until[known], limit)
    return values.reshape(waits.shape), limit
