"""How much of each trial's and each participant's gaze the tracker lost."""

from functools import lru_cache

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats
from analysis.study.model import Study
from analysis.study.recorded import trial_of_rows
from analysis.study.viewings import first_rows


@lru_cache(maxsize=2)
def trial_losses(study: Study) -> pd.DataFrame:
    """A row for each recorded trial."""
    table, recorded = study.fixations, study.recorded_trials
    rows = pd.DataFrame(
        {
            "fixations": ~study.blank,
            "duration_ms": table.get("duration", np.nan),
            "off_image": study.off_image,
            "blank": study.blank,
            "excluded": study.excluded,
            "end_ms": table.get("onset", np.nan) + table.get("duration", np.nan),
        }
    )
    how = {
        "fixations": "sum",
        "duration_ms": "median",
        "off_image": "mean",
        "blank": "mean",
        "excluded": "all",
        "end_ms": "max",
    }
    measures = rows.groupby(study.trial_row).agg(how).reindex(recorded.index)
    blinked = recorded["blink_ms"] / recorded["shown_ms"].fillna(measures["end_ms"])
    # Of a trial without any fixation, all is lost.
    lost = 1 - (1 - blinked.fillna(0).clip(0, 1)) * (1 - measures["blank"].fillna(1))
    if samples := study.samples:
        lost = pd.Series(samples.lost / np.maximum(samples.counts, 1))
        lost = np.fmax(lost.reindex(trial_of_rows(recorded, samples.trials)).to_numpy(), blinked)
    return measures.assign(lost=np.nan_to_num(lost, nan=1))


def participants_losing(study: Study, most_percent: float) -> pd.Index:
    """The participants who have lost more than this share of their data."""
    lost = trial_losses(study)["lost"].groupby(study.recorded_trials["participant"], observed=True).mean()
    return lost.index[100 * lost > most_percent]


def lost_share(study: Study) -> Floats:
    """(trials,) the share of each trial's gaze that was lost, by `trial_id`."""
    return np.append(trial_losses(study)["lost"], 0)[study.trial_row[first_rows(study.trial_id)]]
