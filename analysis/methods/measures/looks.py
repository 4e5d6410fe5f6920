"""Which fixation is a trial's first look, and the saccade that led to it."""

from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Bools, Floats, Ints
from analysis.methods.measures.saccades import Steps, direction_of
from analysis.methods.measures.scan import Scan
from analysis.study.viewings import first_rows

# No saccade to a picture ends sooner. Trackers often date the fixation on the cross some tens of ms after the onset.
EARLIEST_LOOK_MS = 100


def new_looks(scan: Scan) -> Bools:
    """(fixations,) False for one that was already under way when the picture appeared or the window began.

    Without times, each trial's first fixation is taken to have been under way.
    """
    study = scan.study
    is_early = np.isnan(scan.onset_ms) & (scan.rows == first_rows(study.trial_id)[scan.trial_id][scan.trial])
    if study.has("onset"):
        is_early |= study.fixations["onset"].to_numpy()[scan.rows] < EARLIEST_LOOK_MS
    return ~(is_early | (scan.onset_ms <= scan.start_ms[scan.trial]))


def first_of(scan: Scan, is_counted: Bools) -> Ints:
    """(trials,) the index of each trial's first fixation among those that are marked, or -1."""
    places = np.flatnonzero(is_counted)
    return _by_trial(scan, places[np.diff(scan.trial[places], prepend=-1) != 0])


def last_of(scan: Scan, is_counted: Bools) -> Ints:
    """(trials,) the index of each trial's last fixation among those that are marked, or -1."""
    places = np.flatnonzero(is_counted)
    return _by_trial(scan, places[np.diff(scan.trial[places], append=-1) != 0])


def _by_trial(scan: Scan, places: Ints) -> Ints:
    found = np.full(len(scan.trial_id), -1)
    found[scan.trial[places]] = places
    return found


def values_at(values: Floats | Bools | Ints, places: Ints) -> Floats:
    """The rows of `values` at these indices, and NaN for an index of -1."""
    found = np.full((*places.shape, *values.shape[1:]), np.nan)
    found[places >= 0] = values[places[places >= 0]]
    return found


@dataclass(frozen=True, eq=False)
class FirstSaccades:
    """The saccade that led to each trial's first look. Arrays are (trials,), and NaN where it was not recorded."""

    onset_ms: Floats
    rightward_px: Floats
    upward_px: Floats

    @classmethod
    def of(cls, scan: Scan) -> "FirstSaccades":
        first_look = first_of(scan, new_looks(scan))
        is_recorded = np.isin(first_look, Steps.of(scan).end, kind="table")
        start, end = np.where(is_recorded, [first_look - 1, first_look], -1)
        rightward_px, downward_px = (values_at(scan.position_px, end) - values_at(scan.position_px, start)).T
        return cls(values_at(scan.onset_ms + scan.duration_ms, start), rightward_px, -downward_px)

    @property
    def direction_deg(self) -> Floats:
        return direction_of(self.rightward_px, self.upward_px)
