"""How complete and how clean a study's data are, exclusions included."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from analysis.study.losses import trial_measures
from analysis.study.model import Study
from analysis.study.offsets import cross_offsets_deg
from analysis.study.recorded import trial_key

# Iglewicz and Hoaglin's limit for a modified z-score.
OUTLIER_Z = 3.5
# What a column is called, and its least spread among participants and among trials: clean data has hardly any.
_CHECKS = {
    "fixations": ("fixation count", 1, 2),
    "duration_ms": ("fixation duration", 25, 100),
    "off_image": ("share off the image", 0.03, 0.12),
    "lost": ("share lost", 0.03, 0.12),
    "cross_offset_deg": ("offset from the cross", 0.3, 1),
}


@dataclass(frozen=True, eq=False)
class Quality:
    """`lost` is the share of samples without a position, or else of time in blinks and of blank fixations.

    `outlier` says what stands out, and `oddness` by how many robust SDs at most.
    """

    trials: pd.DataFrame  # labels, then fixations, duration_ms, off_image, lost, excluded and outlier
    participants: pd.DataFrame  # trials, then the means of the same
    trial_columns: tuple[str, ...]

    def cells(self, rows: str, factor: str) -> pd.DataFrame:
        """Trials that are not excluded, for each participant or image in each level."""
        usable = ~self.trials["excluded"] & (self.trials["fixations"] > 0)
        return usable.groupby([self.trials[rows], self.trials[factor]], observed=False).sum().unstack()


@lru_cache(maxsize=2)
def quality_of(study: Study) -> Quality:
    """The quality of each trial, also of those without a fixation, and of each participant."""
    measures, recorded = trial_measures(study), study.recorded_trials
    is_excluded = measures["excluded"].fillna(False).astype(bool) | study.excluded_trials(recorded)
    trials = recorded.select_dtypes("category").assign(
        fixations=measures["fixations"].fillna(0).astype(int),
        duration_ms=measures["duration_ms"],
        off_image=measures["off_image"],
        lost=measures["lost"],
        excluded=is_excluded,
    )
    checks = list(_CHECKS)[:-1]
    if (offsets_deg := cross_offsets_deg(study)) is not None:
        trials["cross_offset_deg"], checks = np.hypot(*offsets_deg.T), list(_CHECKS)
    columns = trial_key(recorded)
    trials = trials.sort_values(columns, ignore_index=True)
    by_person = trials.groupby("participant", observed=True)
    people = by_person.agg(dict.fromkeys(checks, "mean") | {"excluded": "all"}).assign(
        trials=by_person.size()
    )
    return Quality(
        trials.assign(**_outliers(trials, True)),
        people.assign(**_outliers(people, False)),
        tuple(columns),
    )


def _outliers(table: pd.DataFrame, of_trials: bool) -> dict[str, pd.Series]:
    oddness = pd.Series(0.0, table.index)
    found = pd.Series("", table.index)
    for column, (name, *least_spreads) in (each for each in _CHECKS.items() if each[0] in table):
        deviation = table[column] - table[column].median()
        z = deviation / max(least_spreads[of_trials], 1.4826 * deviation.abs().median())
        found += np.select([z > OUTLIER_Z, z < -OUTLIER_Z], [f", high {name}", f", low {name}"], "")
        oddness = np.fmax(oddness, z.abs())
    return {"outlier": found.str.removeprefix(", "), "oddness": oddness}
