"""One area's measure in each trial, at each margin."""

from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Floats, Ints
from analysis.methods.features.ratios import trial_values
from analysis.methods.measures.areas import Areas
from analysis.methods.measures.definitions import ROI_MEASURES
from analysis.methods.measures.in_rois import InRois
from analysis.methods.measures.scan import Scan, ratio
from analysis.methods.measures.waits import restricted_waits, watched_until
from analysis.question.design import Design

# The paper's ANOVA pools a participant's trials, so that each counts by its fixations.
_NUMERATORS = {"fixation_share": "fixations", "dwell_share": "dwell_ms"}


@dataclass(frozen=True, eq=False)
class Measured:
    """An area's measure in the design's trials. The value of several trials is `amounts.sum() / totals.sum()`."""

    design: Design
    amounts: Floats  # (trials, margins), NaN where a trial has none
    totals: Floats | None  # (trials,); None where all are 1
    reached: Floats  # (trials, margins) 1 where the trial has a fixation inside
    depths_px: dict[str, float]  # by picture: eroding by this much leaves nothing
    limit: float | None  # of a wait

    @property
    def values(self) -> Floats:
        """(trials, margins) each trial's own."""
        return self.amounts if self.totals is None else ratio(self.amounts, self.totals[:, None])

    def pooled_as_drawn(self, rows: Ints) -> Floats:
        """(rows, 1) values of one image's trials, which can be shuffled and whose mean is their pooled share."""
        if self.totals is None:
            return self.amounts[rows, -1:]
        person = np.unique(self.design.by_people.unit[rows], return_inverse=True)[1]
        return trial_values(person, self.amounts[rows, -1:], self.totals[rows, None])


def measure_area(
    design: Design, areas: Areas, name: str, measure: str, margins_px: Floats, limit: float | None = None
) -> Measured:
    """Measure one area at each margin. A waiting time takes its limit from the last margin, unless one is given."""
    scan = Scan.of_design(design)
    column = _NUMERATORS.get(measure, measure)
    amounts: Floats = np.zeros((len(design.trials), len(margins_px)))
    reached = np.zeros(amounts.shape, np.float32)
    depth_px = np.full(len(design.trials), np.nan)
    for display, rows in areas.displays_in(scan.trial_id):
        if name in display.shapes:
            own, region = scan.only(rows), areas.region_in(display, name)
            entry_px = np.where(
                own.on_picture, region.entry_margins_px(own.position_px, np.abs(margins_px).max()), np.inf
            )
            measured = InRois(own, entry_px[:, None] <= margins_px)
            amounts[rows] = measured.measure(column)
            reached[rows] = measured.measure("reached")
            depth_px[rows] = region.greatest_depth_px
    by_trial = design.trials.assign(depth_px=depth_px)
    depths_px = by_trial.groupby("stimulus", observed=True)["depth_px"].max().dropna().to_dict()
    if ROI_MEASURES[measure].is_wait:
        amounts, limit = restricted_waits(amounts, watched_until(scan, measure), design.cell, measure, limit)
    totals = InRois(scan, scan.on_picture[:, None]).measure(column)[:, 0] if measure in _NUMERATORS else None
    return Measured(design, amounts, totals, reached, depths_px, limit)
