"""The trials and samples that a study's exclusions and cleaning rules leave."""

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints
from analysis.study.cleaning import cleaned
from analysis.study.losses import participants_losing
from analysis.study.model import Study
from analysis.study.quality import quality_of
from analysis.study.recorded import trial_of_rows


def trials_left_out(study: Study, labels: pd.DataFrame) -> Bools:
    """For each row of trials' labels. It goes by the labels, since a trial may have samples and no fixation."""
    is_left_out = study.excluded_trials(labels)
    if (most_percent := study.cleaning.most_lost_in_trial) is not None:
        trials = quality_of(study).trials
        is_left_out |= np.append(100 * trials["lost"] > most_percent, False)[trial_of_rows(labels, trials)]
    if (most_percent := study.cleaning.most_lost_in_participant) is not None:
        is_left_out |= labels["participant"].isin(participants_losing(study, most_percent)).to_numpy()
    return is_left_out


def spans_left_out_ms(study: Study, trial: Ints) -> dict[int, Floats]:
    """By trial, the (fixations, 2) starts and ends of its fixations that are left out. `trial` is each row's."""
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
