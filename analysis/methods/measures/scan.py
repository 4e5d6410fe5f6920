"""The fixations that measures are taken from, in viewing order.

Fixations beside the picture are kept, since they end a visit to an ROI.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from analysis._base.arrays import Bools, Floats, Ints, group_sums, stretches
from analysis.question.comparison import Comparison
from analysis.question.cutting import Fate, cut
from analysis.question.design import Design
from analysis.study.model import Study

if TYPE_CHECKING:
    from analysis.methods.measures.areas import Areas


@dataclass(frozen=True, eq=False)
class Scan:
    study: Study
    trial_id: Ints  # (trials,) rising
    start_ms: Floats  # (trials,) Times count from the comparison's event, or else from the picture's onset.
    end_ms: Floats  # (trials,)
    trial: Ints  # (fixations,) rising index into the trials
    rows: Ints  # (fixations,) of the study's table
    position_px: Floats
    onset_ms: Floats
    duration_ms: Floats
    on_picture: Bools
    # What was asked, for the measures that look beyond their own trial.
    comparison: Comparison
    factors: tuple[str, ...] = ()  # a model's, in place of the comparison's term
    areas: "Areas | None" = None  # in place of the study's ROIs

    @classmethod
    def of(cls, study: Study, comparison: Comparison, trial_id: Ints, left_out: Ints | None = None) -> "Scan":
        """The scan of these trials, within the comparison's window and range of fixations.

        left_out: rows of the study's table that are not to be used.
        """
        parts = cut(study, comparison.timing)
        place = np.full(len(parts.end_ms), -1)
        place[trial_id] = np.arange(len(trial_id))
        is_kept = parts.fate == Fate.KEPT
        is_used = (is_kept | (parts.fate == Fate.OFF_IMAGE)) & (place[study.trial_id] >= 0)
        if left_out is not None:
            is_used[left_out] = False
        rows = parts.order[is_used[parts.order]]
        return cls(
            study=study,
            trial_id=trial_id,
            start_ms=parts.start_ms[trial_id],
            end_ms=parts.end_ms[trial_id],
            trial=place[study.trial_id[rows]],
            rows=rows,
            position_px=parts.position_px[rows],
            onset_ms=parts.onset_ms[rows],
            duration_ms=parts.duration_ms[rows],
            on_picture=is_kept[rows],
            comparison=comparison,
        )

    @classmethod
    def of_design(cls, design: Design, areas: "Areas | None" = None) -> "Scan":
        study, dropped = design.selection.study, design.selection.dropped
        unmatched = study.fixations.index.get_indexer(dropped.index[dropped["fate"] == Fate.UNMATCHED])
        return replace(cls.of(study, design.selection.comparison, design.trial_id, unmatched), areas=areas)

    def places_of(self, trials: Ints) -> tuple[Ints, Ints]:
        """The indices of these trials' fixations, and which of these trials each belongs to."""
        return stretches(self.starts[trials], self.counts[trials])

    def only(self, trials: Ints) -> "Scan":
        """The scan of only some of its trials, given by their rising indices."""
        own, trial = self.places_of(trials)
        return replace(
            self,
            trial_id=self.trial_id[trials],
            start_ms=self.start_ms[trials],
            end_ms=self.end_ms[trials],
            trial=trial,
            rows=self.rows[own],
            position_px=self.position_px[own],
            onset_ms=self.onset_ms[own],
            duration_ms=self.duration_ms[own],
            on_picture=self.on_picture[own],
        )

    @property
    def time_from(self) -> str:
        return self.comparison.time_from

    @cached_property
    def picture(self) -> Ints:
        """(trials,) codes of the `stimulus` column."""
        return self.study.trial_labels["stimulus"].cat.codes.to_numpy()[self.trial_id]

    @cached_property
    def person(self) -> Ints:
        """(trials,) codes of the `participant` column."""
        return self.study.trial_labels["participant"].cat.codes.to_numpy()[self.trial_id]

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.trial, minlength=len(self.trial_id))

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.counts) - self.counts

    @cached_property
    def follows(self) -> Bools:
        """(fixations,) whether the one before is of the same trial."""
        return np.diff(self.trial, prepend=-1) == 0

    def sums(self, values: Floats | Bools) -> Floats:
        """(trials, columns) each trial's sums of (fixations, columns) values."""
        return group_sums(values.astype(float, copy=False), self.trial, groups=len(self.trial_id))

    def total(self, values: Floats | Bools) -> Floats:
        """(trials,) each trial's sum of (fixations,) values."""
        return np.bincount(self.trial, values, len(self.trial_id)).astype(float)

    def mean(self, values: Floats) -> Floats:
        """(trials,) each trial's mean of (fixations,) values, leaving out NaN."""
        is_known = ~np.isnan(values)
        return ratio(self.total(np.where(is_known, values, 0)), self.total(is_known))

    def is_untimed(self, values: Floats) -> Bools:
        """(trials,) whether a trial has fixations on the picture, but none of them has this time."""
        return (self.total(self.on_picture) > 0) & (self.total(self.on_picture & ~np.isnan(values)) == 0)


def ratio(part: Floats, whole: Floats) -> Floats:
    """`part / whole`, with NaN where `whole` is 0."""
    return part / np.where(whole > 0, whole, np.nan)
