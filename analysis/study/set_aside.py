"""What a study's exclusions and cleaning rules set aside, and what they leave."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools
from analysis._base.words import counted, joined
from analysis.study.cleaning import cleaned
from analysis.study.losses import participants_losing, trial_losses
from analysis.study.model import Study


@dataclass(frozen=True)
class Tally:
    participants: int
    trials: int
    fixations: int

    def __str__(self) -> str:
        counts = {"participant": self.participants, "trial": self.trials, "fixation": self.fixations}
        return joined([counted(count, noun) for noun, count in counts.items() if count]) or "nothing"


@dataclass(frozen=True, eq=False)
class SetAside:
    """Each participant, recorded trial and fixation counts once, and exclusions come before rules.

    A participant or trial that loses only some of its fixations is among those `left`.
    """

    excluded: Tally
    cleaned: Tally
    left: Tally
    merged_fixations: int  # they live on in those that are left or cleaned
    unusable_fixations: int  # those of `left` that are blank or off the image
    trials: pd.DataFrame  # for each recorded trial, whether it is `excluded`, or `cleaned` away
    participants: pd.DataFrame  # the same

    @property
    def sentences(self) -> list[str]:
        lines = []
        if self.excluded.trials or self.excluded.fixations:
            lines.append(f"Exclusions set aside {self.excluded}.")
        if self.cleaned.trials or self.cleaned.fixations:
            lines.append(f"Cleaning rules set aside {self.cleaned}.")
        if self.merged_fixations:
            lines.append(f"Cleaning rules merge {counted(self.merged_fixations, 'fixation')} into others.")
        if not lines:
            return ["Nothing is set aside."]
        unusable = (
            f", {self.unusable_fixations:,} of them blank or off the image" if self.unusable_fixations else ""
        )
        return [*lines, f"That leaves {self.left}{unusable}."]


@lru_cache(maxsize=2)
def set_aside_in(study: Study) -> SetAside:
    gaze, recorded = cleaned(study, study.cleaning), study.recorded_trials
    is_merged = gaze.removed.get("merge_deg", np.zeros(len(study.fixations), bool))
    is_cleaned, is_left = gaze.is_removed & ~is_merged, ~(gaze.is_removed | study.excluded)

    has_all_excluded = trial_losses(study)["excluded"].fillna(False).astype(bool)
    excluded = has_all_excluded | study.excluded_trials(recorded)
    is_emptied = _has_any(study, is_cleaned) & ~_has_any(study, is_left & ~study.blank)
    gone = excluded | is_emptied | lose_too_much(study)
    trials = pd.DataFrame({"excluded": excluded, "gone": gone})
    people = trials.groupby(recorded["participant"], observed=True).all()
    trials, people = (each.assign(cleaned=each["gone"] & ~each["excluded"]) for each in (trials, people))

    def tally(of_people: pd.Series, of_trials: pd.Series, of_fixations: Bools) -> Tally:
        return Tally(int(of_people.sum()), int(of_trials.sum()), int(of_fixations.sum()))

    return SetAside(
        excluded=tally(people["excluded"], trials["excluded"], study.excluded),
        cleaned=tally(people["cleaned"], trials["cleaned"], is_cleaned),
        left=tally(~people["gone"], ~trials["gone"], is_left),
        merged_fixations=int(is_merged.sum()),
        unusable_fixations=int((is_left & (study.blank | study.off_image)).sum()),
        trials=trials.drop(columns="gone"),
        participants=people.drop(columns="gone"),
    )


def lose_too_much(study: Study) -> Bools:
    """(recorded trials,) whether the rules on lost data remove each, even if it has no fixation."""
    is_taken = np.zeros(len(study.recorded_trials), bool)
    if (most_percent := study.cleaning.most_lost_in_trial) is not None:
        is_taken |= (100 * trial_losses(study)["lost"] > most_percent).to_numpy()
    if (most_percent := study.cleaning.most_lost_in_participant) is not None:
        is_taken |= (
            study.recorded_trials["participant"].isin(participants_losing(study, most_percent)).to_numpy()
        )
    return is_taken


def _has_any(study: Study, is_fixation: Bools) -> Bools:
    """(recorded trials,) whether each has one of these fixations."""
    return np.isin(np.arange(len(study.recorded_trials)), study.trial_row[is_fixation])
