"""The trials and samples that a study's exclusions and cleaning rules leave."""

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints
from analysis.study.cleaning import cleaned
from analysis.study.model import Study
from analysis.study.recorded import trial_of_rows
from analysis.study.set_aside import lose_too_much


def trials_left_out(study: Study, labels: pd.DataFrame) -> Bools:
    """Whether each row of a table of trials is left out. It goes by the labels, since a trial may have no fixation."""
    loses_too_much = np.append(lose_too_much(study), False)[trial_of_rows(labels, study.recorded_trials)]
    return study.excluded_trials(labels) | loses_too_much


def spans_left_out_ms(study: Study, trial: Ints) -> dict[int, Floats]:
    """For each trial, the (fixations, 2) starts and ends of the fixations that are left out.

    trial: the trial of each row of the study's table.
    """
    gaze = cleaned(study, study.cleaning)
    is_merged = gaze.removed.get("merge_deg", np.zeros(len(trial), bool))
    # A fixation that was merged into an earlier one shares that one's fate.
    places = np.arange(len(trial))
    first_part = gaze.order[np.maximum.accumulate(np.where(is_merged[gaze.order], 0, places))]
    rows = gaze.order[(gaze.is_removed | study.excluded)[first_part]]
    times_ms = study.fixations.reindex(columns=["onset", "duration"]).iloc[rows]
    return {each: own.to_numpy().cumsum(axis=1) for each, own in times_ms.groupby(trial[rows])}


def without_spans(samples: Floats, spans_ms: Floats) -> Floats:
    """(samples, 3) time, x and y. Those inside a span lose their position, so that no step crosses it."""
    time_ms = samples[:, :1]
    is_inside = ((spans_ms[:, 0] <= time_ms) & (time_ms < spans_ms[:, 1])).any(axis=1)
    kept = samples.copy()
    kept[is_inside, 1:] = np.nan
    return kept
