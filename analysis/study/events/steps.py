"""Gaze at 60 Hz, so that velocities from different trackers compare."""

import numpy as np

from analysis._base.arrays import Floats
from analysis.study.samples import SampleTrace

RATE_HZ = 60
_STEP_MS = 1_000 / RATE_HZ


def resampled_path(trace: SampleTrace) -> Floats:
    """(points, 2) positions 1/60 s apart. NaN stands wherever a step would cross lost samples."""
    starts = np.flatnonzero(trace.starts_run)[1:]
    # Interpolating what is already at this rate would only blur it.
    if len(trace.time_ms) < 2 or abs(trace.step_ms / _STEP_MS - 1) < 0.02:
        return np.insert(trace.position_px, starts, np.nan, axis=0)
    time_ms = np.arange(trace.time_ms[0], trace.time_ms[-1] + 1e-6, _STEP_MS)
    path_px = np.column_stack([np.interp(time_ms, trace.time_ms, axis) for axis in trace.position_px.T])
    run = np.interp(time_ms, trace.time_ms, np.cumsum(trace.starts_run))
    path_px[run % 1 > 0] = np.nan
    return np.insert(path_px, np.flatnonzero(np.diff(run)) + 1, np.nan, axis=0)


def velocities_deg_s(path_px: Floats, degree_px: float) -> Floats:
    """(steps, 2) between a path's neighbouring points."""
    return np.diff(path_px, axis=0) * RATE_HZ / degree_px
