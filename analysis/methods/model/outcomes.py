"""What is modelled: a standard measure of the trial or of its ROIs, or one of the study's own columns."""

import re
from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Floats, Ints
from analysis._base.errors import GazediffError, listed
from analysis.methods.measures.areas import Areas, Membership
from analysis.methods.measures.definitions import (
    Measure,
    listed_names,
    refuse_angles,
    roi_measures,
    trial_measures,
)
from analysis.methods.measures.in_rois import InRois
from analysis.methods.measures.of_trials import of_trials
from analysis.methods.measures.own_columns import column_as_measure, measurable_columns, own_columns
from analysis.methods.measures.scan import Scan
from analysis.methods.measures.waits import watched_until
from analysis.study.model import Study

ROI = "roi"
_LATENCY = re.compile(r"(?<![a-z])(rts?|latency|(reaction|response|search|decision)[ _.]?time)(?![a-z])")


@dataclass(frozen=True, eq=False)
class Outcome:
    """A value for each trial, or for each trial and ROI, with NaN where there is none.

    trial: (rows,) indices into the scan's trials.
    roi: (rows,) indices into `rois`.
    until: for a waiting time, how long each row's trial lasted. Its value is NaN if the ROI was never reached.
    """

    measure: Measure
    values: Floats
    trial: Ints
    roi: Ints
    rois: tuple[str, ...] = ()
    until: Floats | None = None


def outcome_names(study: Study) -> dict[str, str]:
    """Everything that can be modelled, with its label."""
    measures = roi_measures(study) | trial_measures(study)
    standard_first = sorted(measures, key=lambda name: not measures[name].is_standard)
    return {name: measures[name].label for name in standard_first} | {
        name: name for name in measurable_columns(study)
    }


def is_latency(study: Study, name: str) -> bool:
    return name in own_columns(study) and bool(_LATENCY.search(name))


def of_whole_trials(scan: Scan, name: str) -> Outcome:
    study, trial = scan.study, np.arange(len(scan.trial_id))
    if name in trial_measures(study):
        values = of_trials(scan, [name])[name]
        return Outcome(trial_measures(study)[name], values, trial, 0 * trial)
    if name in own_columns(study):
        measure, values = column_as_measure(study, name)
        return Outcome(measure, values[scan.trial_id], trial, 0 * trial)
    refuse_angles([name])
    known = listed(listed_names(study, outcome_names(study)), 60)
    raise GazediffError(f"There is no outcome '{name}'. This study has {known}.")


def of_rois(scan: Scan, name: str, areas: Areas, is_factor: bool) -> Outcome:
    """A row for each trial and each ROI on its picture. If a single ROI is a factor, 'elsewhere' is its other level."""
    if len(areas.names) > 1 and not is_factor:
        raise GazediffError(
            f"The images have several ROIs: {listed(areas.names)}. Choose one, take their union, "
            f"or make '{ROI}' a factor."
        )
    members, measure = Membership(scan, areas), roi_measures(scan.study)[name]
    rois = members.names if is_factor and len(areas.names) == 1 else areas.names
    has_any = members.area[:, :1] >= 0
    trial, slot = np.nonzero(has_any & (members.area >= 0) & (members.area < len(rois)))
    values = InRois(scan, members.is_inside, members).measure(name)[trial, slot]
    until = watched_until(scan, name)[trial] if measure.is_wait else None
    return Outcome(measure, values, trial, members.area[trial, slot], tuple(rois), until)
