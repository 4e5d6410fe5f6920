"""A study's raw gaze samples."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints

# A longer step than this many usual ones is a hole in the recording.
_GAP_STEPS = 2.5


def usual_step_ms(time_ms: Floats) -> float:
    """The usual time between samples, leaving out gaps.

    It is a mean, since a clock of whole milliseconds gives steps of both 16 and 17 at 60 Hz.
    """
    steps_ms = np.diff(time_ms.astype(float))
    return float(steps_ms[_is_regular(steps_ms)].mean()) if len(steps_ms) else np.nan


def _is_regular(steps_ms: Floats) -> Bools:
    """Which steps are not gaps. It sorts, which on a trial's few steps is several times quicker than `np.median`."""
    rising_ms, count = np.sort(steps_ms), len(steps_ms)
    median_ms = (rising_ms[(count - 1) // 2] + rising_ms[count // 2]) / 2 if count else 0
    return steps_ms <= _GAP_STEPS * median_ms


def end_of_samples_ms(time_ms: Floats) -> float:
    return round(float(time_ms[-1]) + usual_step_ms(time_ms), 2) if len(time_ms) else np.nan


@dataclass(frozen=True, eq=False)
class SampleTrace:
    """One trial's samples that have a position. Lost samples and holes break it into runs."""

    time_ms: Floats
    position_px: Floats  # (samples, 2)
    starts_run: Bools
    step_ms: float  # from the timestamps, whatever a header claims

    @classmethod
    def of(cls, samples: Floats) -> "SampleTrace":
        """The trace of (samples, 3) rows of time, x and y, in order of time."""
        samples = samples.astype(float)
        steps_ms = np.diff(samples[:, 0])
        is_regular = _is_regular(steps_ms)
        is_seen = ~np.isnan(samples[:, 1] + samples[:, 2])
        continues = np.r_[False, is_regular & is_seen[:-1]][: len(samples)]
        step_ms = float(steps_ms[is_regular].mean()) if len(steps_ms) else 0.0
        return cls(samples[is_seen, 0], samples[is_seen, 1:], ~continues[is_seen], step_ms)


@dataclass(frozen=True, eq=False)
class Samples:
    """`values` is (samples, 3) time in ms, x and y, trial after trial. Lost gaze is NaN.

    `trials` has a row for each trial with the plain table's labels, and `counts` how many samples it has.
    """

    trials: pd.DataFrame
    counts: Ints
    values: Floats

    @cached_property
    def _ends(self) -> Ints:
        return np.cumsum(self.counts)

    def of_trial(self, trial: int) -> Floats:
        return self.values[self._ends[trial] - self.counts[trial] : self._ends[trial]]

    def trace(self, trial: int) -> SampleTrace:
        return SampleTrace.of(self.of_trial(trial))

    @cached_property
    def lost(self) -> Ints:
        """(trials,) how many samples have no position."""
        return np.array([np.isnan(self.of_trial(trial)[:, 1]).sum() for trial in range(len(self.trials))])

    @cached_property
    def ends_ms(self) -> Floats:
        """(trials,) when the last sample ends. NaN for a trial with fewer than two."""
        return np.array([end_of_samples_ms(self.of_trial(trial)[:, 0]) for trial in range(len(self.trials))])

    @cached_property
    def fingerprint(self) -> str:
        labels = pd.util.hash_pandas_object(self.trials, index=False).to_numpy()
        content = hashlib.sha256(labels.tobytes() + self.counts.astype(np.int64).tobytes())
        content.update(np.ascontiguousarray(self.values).data)
        return content.hexdigest()
