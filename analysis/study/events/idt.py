"""Identification by dispersion threshold (Salvucci and Goldberg, 2000), with a true diameter."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints
from analysis._base.cores import on_cores
from analysis._base.progress import Progress, Reporter, silent
from analysis.study.events.detector import Detector
from analysis.study.samples import Samples, SampleTrace

# Small enough for the processor's cache.
_BATCH_SAMPLES = 30_000


def detect_fixations(
    samples: Samples, degree_px: Mapping[str, float], detector: Detector, report: Reporter = silent
) -> pd.DataFrame:
    """Find fixations in samples, as a plain table. Each lasts from its first sample until one step after its last."""
    scales_px = samples.trials["stimulus"].astype(str).map(degree_px).to_numpy()
    batch = np.cumsum(samples.counts) // _BATCH_SAMPLES
    batches = np.split(np.arange(len(batch)), np.flatnonzero(np.diff(batch)) + 1)
    rows = ((trials, [samples.trace(trial) for trial in trials], scales_px, detector) for trials in batches)
    found = []
    for trials, own in zip(batches, on_cores(_in_batch, rows), strict=True):
        report(Progress("Detecting fixations", int(trials[0]), len(batch)))
        found.append(own)
    trial, *numbers = np.hstack(found)
    table = samples.trials.iloc[trial.astype(int)].reset_index(drop=True)
    return table.assign(**dict(zip(("x", "y", "onset", "duration"), np.round(numbers, 2), strict=True)))


def _in_batch(trials: Ints, traces: list[SampleTrace], scales_px: Floats, detector: Detector) -> Floats:
    """(5, fixations) trial, x, y, onset and duration."""
    time_ms, position_px, starts_run = (
        np.concatenate([getattr(trace, name) for trace in traces])
        for name in ("time_ms", "position_px", "starts_run")
    )
    owner = np.repeat(np.arange(len(traces)), [len(trace.time_ms) for trace in traces])
    step_ms = np.array([trace.step_ms for trace in traces])[owner]
    position_deg = position_px / scales_px[trials][owner, None]
    first, last = fixation_spans(time_ms, step_ms, position_deg, starts_run, detector)
    sums_px = np.vstack([np.zeros(2), position_px.cumsum(axis=0)])
    x, y = (sums_px[last + 1] - sums_px[first]).T / (last + 1 - first)
    duration_ms = time_ms[last] - time_ms[first] + step_ms[first]
    return np.array([trials[owner[first]], x, y, time_ms[first], duration_ms])


def fixation_spans(
    time_ms: Floats, step_ms: Floats, position_deg: Floats, starts_run: Bools, detector: Detector
) -> tuple[Ints, Ints]:
    """Each fixation's first and last sample. It begins as early as it can, and grows while it stays compact.

    Each sample lasts `step_ms`, so four at 50 Hz make 80 ms. One alone shows no stillness, however long it lasts.
    """
    index = np.arange(len(time_ms))
    run_start = np.maximum.accumulate(np.where(starts_run, index, 0))
    earliest = np.maximum.accumulate(_reach_back(position_deg, run_start, detector.diameter_deg))
    last = np.searchsorted(earliest, index, "right") - 1
    # Samples are stored in single precision.
    is_long_enough = time_ms[last] - time_ms + step_ms >= detector.least_ms - 0.01
    candidates = np.flatnonzero(is_long_enough & (last > index))
    following = np.searchsorted(candidates, last[candidates], "right")
    chosen, place = [], 0
    while place < len(candidates):
        chosen.append(place)
        place = following[place]
    return candidates[chosen], last[candidates[chosen]]


def _reach_back(position: Floats, run_start: Ints, diameter: float) -> Ints:
    """For each sample, the first of the unbroken stretch before it that lies wholly within `diameter` of it.

    All samples step back at once. Each skips a block of 1, 2, 4, ... earlier samples when the block's bounding
    box is near enough, so that a long fixation costs no more for each sample than a short one.
    """
    lows, highs = [position.T], [position.T]
    while (pairs := lows[-1].shape[1] // 2 * 2) > 0:
        lows.append(np.minimum(lows[-1][:, :pairs:2], lows[-1][:, 1:pairs:2]))
        highs.append(np.maximum(highs[-1][:, :pairs:2], highs[-1][:, 1:pairs:2]))
    offsets = np.cumsum([-1, *(each.shape[1] for each in lows)])
    low, high, (x, y) = np.hstack(lows), np.hstack(highs), np.ascontiguousarray(position.T)

    reached = np.arange(len(position))
    active = np.flatnonzero(reached > run_start)
    cursor, level = active.copy(), np.zeros(len(active), int)
    while len(active):
        block, own_x, own_y = offsets[level] + (cursor >> level), x[active], y[active]
        across = np.maximum(own_x - low[0][block], high[0][block] - own_x)
        down = np.maximum(own_y - low[1][block], high[1][block] - own_y)
        is_near = across**2 + down**2 <= diameter**2
        cursor -= is_near << level
        level += np.where(is_near, 1 - ((cursor >> level) & 1), -1)
        reached[active] = cursor
        goes_on = np.flatnonzero((level >= 0) & (cursor > run_start[active]))
        active, cursor, level = active[goes_on], cursor[goes_on], level[goes_on]
    return np.maximum(reached, run_start)
