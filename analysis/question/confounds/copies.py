"""A study's gaze as the analyses see it, and copies of the study in which that gaze is changed."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints, share
from analysis.question.cutting import Fate, cut
from analysis.question.selection import Selection, select
from analysis.study.cleaning_rules import NO_CLEANING
from analysis.study.losses import lost_share
from analysis.study.model import Study
from analysis.study.recorded import TRIAL_NUMBERS
from analysis.study.viewings import first_rows


@dataclass(frozen=True, eq=False)
class Draft:
    """What is left after exclusions and cleaning, over the whole of each trial. It is there to be changed."""

    study: Study
    rows: Ints  # of the study's table, by trial and then in time, blank ones included
    position_px: Floats  # (study's rows, 2), NaN where blank
    onset_ms: Floats  # (study's rows,)
    duration_ms: Floats
    shown_ms: Floats  # (study's trials,) NaN where unknown
    blinked: Floats  # (study's trials,) the share that was lost, apart from blank rows

    @classmethod
    def of(cls, study: Study) -> "Draft":
        parts, trial = cut(study), study.trial_id
        is_seen = np.isin(parts.fate, [Fate.KEPT, Fate.OFF_IMAGE, Fate.BLANK])
        located = np.bincount(trial, ~study.blank) / np.bincount(trial)
        return cls(
            study=study,
            rows=parts.order[is_seen[parts.order]],
            position_px=np.where(study.blank[:, None], np.nan, parts.position_px),
            onset_ms=parts.onset_ms,
            duration_ms=parts.duration_ms,
            shown_ms=study.shown_ms[first_rows(trial)],
            blinked=(1 - share(1 - lost_share(study), located)).clip(0, 1),
        )

    def without(self, rows: Ints) -> "Draft":
        is_gone: Bools = np.bincount(rows, minlength=len(self.onset_ms)) > 0
        return replace(self, rows=self.rows[~is_gone[self.rows]])

    def selected_like(self, selection: Selection) -> Selection:
        return select(self.as_study(), selection.comparison)

    def as_study(self) -> Study:
        study, rows = self.study, self.rows
        x, y = self.position_px[rows].T
        timing = {"onset": self.onset_ms[rows], "duration": self.duration_ms[rows]}
        table = study.fixations.iloc[rows].assign(
            x=x, y=y, **{name: values for name, values in timing.items() if study.has(name)}
        )
        gaze_end_ms = pd.Series(timing["onset"] + timing["duration"]).groupby(study.trial_id[rows]).max()
        length_ms = pd.Series(self.shown_ms).fillna(gaze_end_ms).to_numpy()
        recorded = study.trial_labels[list(study.trials)].assign(**dict.fromkeys(TRIAL_NUMBERS, np.nan))
        copy = replace(
            study,
            fixations=table.reset_index(drop=True),
            recorded=recorded.assign(shown_ms=self.shown_ms, blink_ms=self.blinked * length_ms),
            folder=None,
            samples=None,
            exclusions=(),
            cleaning=NO_CLEANING,
            zero_is_lost=False,
        )
        return with_viewings(copy, study.viewing_columns)


def with_viewings(copy: Study, columns: list[str]) -> Study:
    """A study works out from its rows which columns tell trials apart. Changed rows must not change that."""
    vars(copy)["viewing_columns"] = columns
    return copy
