"""How far from a fixation cross each trial began, which shows drift and bad calibrations."""

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats
from analysis.study.model import Study

# There was a cross if half of the trials began this near to one place.
_MOST_SCATTER_DEG = 2


def cross_offsets_deg(study: Study) -> Floats | None:
    """(recorded trials, 2) right of the cross and below it, or NaN. None if trials began at no common place.

    The cross is at the picture's centre if that is near, and otherwise where the median trial began.
    """
    offsets_deg = _from_centre_deg(study, _starts_px(study))
    known = offsets_deg[~np.isnan(offsets_deg[:, 0])]
    if len(known) < len(offsets_deg) / 4:
        return None
    usual = np.median(known, axis=0)
    if np.median(np.linalg.norm(known - usual, axis=1)) > _MOST_SCATTER_DEG:
        return None
    return offsets_deg - usual if np.linalg.norm(usual) > _MOST_SCATTER_DEG else offsets_deg


def _starts_px(study: Study) -> Floats:
    """Where gaze was when each picture appeared.

    That is what the import noted, or else the last fixation that had begun by then.
    """
    start_px = study.recorded_trials[["start_x", "start_y"]].to_numpy(float, copy=True)
    if np.isnan(start_px).all():
        table = study.fixations
        onset_ms = table["onset"].to_numpy() if study.has("onset") else np.zeros(len(table))
        rows = np.flatnonzero((onset_ms <= 0) & ~study.blank & (study.trial_row >= 0))
        latest_first = rows[np.argsort(-onset_ms[rows], kind="stable")]
        trial, first = np.unique(study.trial_row[latest_first], return_index=True)
        start_px[trial] = table[["x", "y"]].to_numpy()[latest_first[first]]
    return start_px


def _from_centre_deg(study: Study, position_px: Floats) -> Floats:
    geometry = {
        name: (each.width_px / 2, each.height_px / 2, study.degree_px(each))
        for name, each in study.stimuli.items()
    }
    by_trial = pd.DataFrame(geometry).T.reindex(study.recorded_trials["stimulus"].astype(str)).to_numpy()
    centre_px, degree_px = by_trial[:, :2], by_trial[:, 2:]
    return (position_px - centre_px) / degree_px
