"""How complete and how clean a study's data are, exclusions included."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from analysis._base.words import counted, joined
from analysis.study.losses import trial_losses
from analysis.study.model import Study
from analysis.study.offsets import cross_offsets_deg
from analysis.study.recorded import trial_key
from analysis.study.set_aside import SetAside, set_aside_in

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
    """Tables of how complete and how clean each trial's and each participant's data are.

    `lost` is the share of samples without a position. Without samples, it is the share of time in blinks and of blank
    fixations. `outlier` says what stands out, and `oddness` says by how many robust SDs at most. `excluded` marks the
    rows that an exclusion takes whole, and `cleaned` those that a cleaning rule takes whole.
    """

    trials: (
        pd.DataFrame
    )  # labels, then fixations, duration_ms, off_image, lost, excluded, cleaned and outlier
    participants: pd.DataFrame  # trials, then the means of the same; duration_ms is the median fixation's
    trial_columns: tuple[str, ...]
    set_aside: SetAside

    @property
    def answer(self) -> str:
        """Who stands out, of those who are left."""
        people = self.participants[_is_left(self.participants)]
        if people.empty:
            return "No participant is left."
        odd = [str(name) for name in people.index[people["outlier"] != ""]]
        among = counted(len(people), "participant")
        if len(people) < len(self.participants):
            among = f"the {among} left"
        return f"Of {among}, {joined(odd) or 'none'} {'stands' if len(odd) < 2 else 'stand'} out."

    @property
    def detail(self) -> str:
        return " ".join(self.set_aside.sentences)

    def cells(self, rows: str, factor: str) -> pd.DataFrame:
        """Trials that are not set aside, for each participant or image in each level."""
        usable = _is_left(self.trials) & (self.trials["fixations"] > 0)
        return usable.groupby([self.trials[rows], self.trials[factor]], observed=False).sum().unstack()


@lru_cache(maxsize=2)
def quality_of(study: Study) -> Quality:
    """Measure the quality of each trial and each participant, such as how much data was lost.

    Parameters
    ----------
    study
        The study.

    Returns
    -------
    Quality
        Its tables `trials` and `participants`. Their column `outlier` says what stands out.

    Examples
    --------
    >>> len(quality_of(study).participants)
    10
    """
    measures, recorded = trial_losses(study), study.recorded_trials
    set_aside = set_aside_in(study)
    trials = recorded.select_dtypes("category").assign(
        fixations=measures["fixations"].fillna(0).astype(int),
        duration_ms=measures["duration_ms"],
        off_image=measures["off_image"],
        lost=measures["lost"],
        **set_aside.trials,
    )
    checks = list(_CHECKS)[:-1]
    if (offsets_deg := cross_offsets_deg(study)) is not None:
        trials["cross_offset_deg"], checks = np.hypot(*offsets_deg.T), list(_CHECKS)
    columns = trial_key(recorded)
    trials = trials.sort_values(columns, ignore_index=True)
    by_person = trials.groupby("participant", observed=True)
    people = by_person.agg(dict.fromkeys(checks, "mean")).assign(
        duration_ms=_median_durations_ms(study), **set_aside.participants, trials=by_person.size()
    )
    return Quality(
        trials.assign(**_outliers(trials, True)),
        people.assign(**_outliers(people, False)),
        tuple(columns),
        set_aside,
    )


def _median_durations_ms(study: Study) -> pd.Series | float:
    """The median duration of each participant's fixations. A mean over trials would be swayed by one long stare."""
    table = study.fixations
    if "duration" not in table:
        return np.nan
    return table.groupby("participant", observed=True)["duration"].median()


def _is_left(table: pd.DataFrame) -> pd.Series:
    return ~(table["excluded"] | table["cleaned"])


def _outliers(table: pd.DataFrame, of_trials: bool) -> dict[str, pd.Series]:
    oddness = pd.Series(0.0, table.index)
    found = pd.Series("", table.index)
    for column, (name, *least_spreads) in (each for each in _CHECKS.items() if each[0] in table):
        deviation = table[column] - table[column].median()
        z = deviation / max(least_spreads[of_trials], 1.4826 * deviation.abs().median())
        found += np.select([z > OUTLIER_Z, z < -OUTLIER_Z], [f", high {name}", f", low {name}"], "")
        oddness = np.fmax(oddness, z.abs())
    return {"outlier": found.str.removeprefix(", "), "oddness": oddness}
