"""Telling lost gaze from gaze, and putting trials' samples in order."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats
from analysis._base.errors import GazediffError
from analysis._base.words import counted
from analysis.importing.faults import Fault, settle_faults
from analysis.importing.options import as_role, option
from analysis.importing.recording import Recording
from analysis.study.samples import usual_step_ms

STEPS_MS = (0.2, 200)  # what is plausible from one sample to the next
# Trackers and their converters write lost gaze as one of these in both x and y, or as a number that fits no screen.
_LOST_CODES = (-1, -99, -999, -9999, 9999)
_MOST_PX = 32_766
# Two eyes, or two samples in one millisecond, lie closer than this. Two viewings do not.
_SAME_GAZE_DEG = 1.5


def without_lost(position: Floats, codes_too: Bools | bool = True) -> Floats:
    """(rows, 2) positions as a file has them, with NaN for lost gaze. 0,0 is always a code for it.

    A fixation at -1,-1 is off the image anyway, so there the other codes matter only if 0,0 is the centre.
    """
    x, y = position.T
    is_lost = ~((np.abs(x) <= _MOST_PX) & (np.abs(y) <= _MOST_PX))
    alike = np.flatnonzero(x == y)
    is_lost[alike] |= (x[alike] == 0) | (
        np.isin(x[alike], _LOST_CODES) & np.broadcast_to(codes_too, len(x))[alike]
    )
    return np.where(is_lost[:, None], np.nan, position) if is_lost.any() else position


def tidy_samples(recording: Recording, degree_px: Mapping[str, float]) -> None:
    """Put each trial's samples in single precision and in order of time, with one sample for each time."""
    untimed, averaged = np.zeros(len(recording.samples), int), 0
    twofold = []
    for trial, (own, stimulus) in enumerate(
        zip(recording.samples, recording.labels["stimulus"], strict=True)
    ):
        if not (np.diff(own[:, 0]) > 0).all() or np.isnan(own[:1, 0]).any():
            untimed[trial] = np.isnan(own[:, 0]).sum()
            own = own[np.argsort(own[:, 0], kind="stable")][: len(own) - untimed[trial]]
            repeats = np.flatnonzero(np.diff(own[:, 0]) == 0)
            jumps_deg = np.hypot(*(own[repeats + 1, 1:] - own[repeats, 1:]).T) / degree_px[stimulus]
            if (jumps_deg > _SAME_GAZE_DEG).sum() > max(2, 0.15 * len(own)):
                twofold.append(trial)
                repeats = repeats[:0]
            if len(repeats):
                own = pd.DataFrame(own).groupby(0, as_index=False).mean().to_numpy()
            averaged += len(repeats)
        recording.samples[trial] = own.astype(np.float32, copy=False)
    recording.drop_samples(untimed, "without a time")

    def refusal() -> GazediffError:
        return GazediffError(
            f"Timestamps repeat with different positions for {recording.describe(twofold[0])}. "
            "If these are separate viewings, give each its own number in a 'trial' column."
        )

    settle_faults(recording, [Fault("whose timestamps repeat", np.array(twofold, int), refusal)])
    steps_ms = [usual_step_ms(own[:, 0]) for own in recording.samples]
    if averaged:
        recording.note(f"Averaged with another of the same timestamp: {counted(averaged, 'sample')}.")
    file_steps_ms = pd.Series(steps_ms, dtype=float).groupby(recording.facts["file"]).median().dropna()
    if file_steps_ms.empty:
        raise GazediffError(
            f"No trial has more than one sample. If the rows are fixations, use {as_role('onset', 'time')}."
        )
    for file, step_ms in file_steps_ms.items():
        reading = recording.readings[file]
        if not STEPS_MS[0] <= step_ms <= STEPS_MS[1]:
            raise reading.refusal(
                f"its samples are {step_ms:g} ms apart, which no tracker's are. If time is in microseconds, say so "
                f"with {option('time_unit', 'us')}. If the rows are fixations, name their times with "
                f"{as_role('onset')}."
            )
        reading.learn(rate_hz=reading.setup.rate_hz or float(round(1_000 / step_ms)))
