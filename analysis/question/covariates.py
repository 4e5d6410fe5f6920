"""What else differs between trials: the study's own columns, their order, and how much of each was lost."""

from functools import lru_cache

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, share
from analysis._base.errors import GazediffError, listed
from analysis.question.cutting import WHOLE_TRIALS, Fate, Timing, cut
from analysis.question.salience.values import map_covariate, map_covariates
from analysis.study.losses import lost_share
from analysis.study.model import Study
from analysis.study.viewings import group_ids

ORDER, LOST = "order", "lost"
_COUNT_AT = "fixations:"
MOST_LABELS = 50
# No saccade takes this long.
LONGEST_SACCADE_MS = 150


def count_at(factor: str, level: str) -> str:
    """Names a covariate: how often the same person fixated the trial's picture at that level."""
    return f"{_COUNT_AT}{factor}={level}"


def title_of(name: str) -> str:
    if name.startswith(_COUNT_AT):
        return f"fixation count with {name.removeprefix(_COUNT_AT).replace('=', ' = ', 1)}"
    return {LOST: "lost data", ORDER: "trial order"}.get(name, name)


def covariate_names(study: Study) -> list[str]:
    names = [name for name in study.trials if name not in ("participant", "stimulus", "trial")]
    has_order = study.has("trial") and study.columns["trial"].is_number
    return list(dict.fromkeys([*names, *([ORDER] if has_order else []), LOST]))


def adjustable_names(study: Study) -> list[str]:
    """Scores of maps follow from the gaze, so they are held equal only when asked for."""
    return [*covariate_names(study), *map_covariates(study)]


def covariate(study: Study, name: str, timing: Timing = WHOLE_TRIALS) -> pd.Series:
    """For each of the study's trials a number or a label, or NaN. A map's score is of the fixations in `timing`."""
    if name not in study.trials and name in map_covariates(study):
        return pd.Series(map_covariate(study, name, timing))
    if name.startswith(_COUNT_AT) and (counts := _counts_at(study, name)) is not None:
        return counts
    if name == "trial" and ORDER in covariate_names(study):
        return study.trials["trial"]
    if name not in covariate_names(study):
        raise GazediffError(
            f"There is no column '{name}' to hold equal. Use {listed(adjustable_names(study), 30)}."
        )
    if name in study.trials:
        values = study.trials[name]
        return values if study.columns[name].is_number else values.where(values != "")
    if name == ORDER:
        return study.trials.groupby("participant", observed=True)["trial"].rank()
    return pd.Series(lost_in_trials(study))


def _counts_at(study: Study, name: str) -> pd.Series | None:
    """NaN for that level's own trials, and where it has no fixation. None if there is no such level."""
    for factor in study.factors:
        for level in study.levels(factor) if name.startswith(count_at(factor, "")) else ():
            if count_at(factor, level).lower() == name.lower():
                is_at = (study.trial_labels[factor] == level).to_numpy()
                viewing = group_ids(study.trial_labels, ["participant", "stimulus"])
                of_trials = np.bincount(study.trial_id, cut(study).fate == Fate.KEPT)
                counts = np.bincount(viewing, of_trials * is_at)[viewing]
                return pd.Series(np.where(is_at | (counts == 0), np.nan, counts))
    return None


def as_columns(values: pd.Series) -> Floats:
    """(trials, columns): a number as it is, and a label as one column of 0 and 1 for each value."""
    if not isinstance(values.dtype, pd.CategoricalDtype):
        return values.to_numpy(float)[:, None]
    codes, labels = pd.factorize(values)
    if len(labels) > MOST_LABELS:
        raise GazediffError(
            f"'{values.name}' has {len(labels):,} labels. At most {MOST_LABELS} can be held equal."
        )
    return np.eye(len(labels))[codes]


@lru_cache(maxsize=2)
def lost_in_trials(study: Study) -> Floats:
    """(trials,) the share that the tracker lost or, if larger, that lies in gaps between located fixations."""
    parts = cut(study)
    order = parts.order[~study.blank[parts.order] & (parts.fate[parts.order] != Fate.NOT_SHOWN)]
    trial = study.trial_id[order]
    onset_ms, end_ms = parts.onset_ms[order], (parts.onset_ms + parts.duration_ms)[order]
    gap_ms = np.where(np.diff(trial) == 0, onset_ms[1:] - end_ms[:-1], 0)
    lost_ms = np.bincount(trial[1:], np.where(gap_ms > LONGEST_SACCADE_MS, gap_ms, 0), len(parts.end_ms))
    return np.fmax(lost_share(study), share(lost_ms, np.nan_to_num(parts.end_ms)))
