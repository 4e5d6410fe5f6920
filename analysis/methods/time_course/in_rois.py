"""Each ROI's share of gaze, bin by bin."""

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, Ints, group_sums
from analysis.inference.fields import cluster_scale
from analysis.inference.pooled import Values, over_people, people_means, shuffled_scores
from analysis.inference.pvalues import in_joint_rows
from analysis.inference.schemes import PermutationScheme
from analysis.inference.whom import Whom
from analysis.methods.features.ratios import trial_values
from analysis.methods.measures.areas import Areas
from analysis.methods.time_course.bins import gaze_in_bins
from analysis.methods.time_course.pooling import schemes_of_strata, strata_of
from analysis.pipeline.run import Run
from analysis.question.design import Design
from analysis.question.images import ImageData, batches_of


class GazeInRois:
    """How much of each bin each trial spent on the picture, and in each area."""

    def __init__(self, design: Design, areas: Areas, edges_ms: Floats) -> None:
        self._design = design
        self._totals = np.zeros((len(design.trials), len(edges_ms) - 1))
        self._inside = np.full(
            (len(areas.names), *self._totals.shape), np.nan
        )  # NaN on trials without the area
        for image, rows in batches_of(design):
            self._add(image, rows, areas, gaze_in_bins(image, edges_ms))

    def _add(self, image: ImageData, rows: Ints, areas: Areas, gaze: Floats) -> None:
        """Add one image's gaze. Each trial has its own ROIs, in its own picture's pixels."""
        self._totals[rows] = group_sums(gaze, image.trial)
        position_px = image.fixations[["x", "y"]].to_numpy()
        for display, own in areas.displays_in(image.trial_id[image.trial]):
            trials, trial = np.unique(image.trial[own], return_inverse=True)
            for name, region in areas.regions_in(display).items():
                is_inside = region.holds(position_px[own])
                self._inside[areas.names.index(name), rows[trials]] = group_sums(gaze[own], trial, is_inside)

    def _shares(self, inside: Floats) -> Values:
        """One area's share of gaze in each trial and bin, as values that can be shuffled trial by trial."""
        shares = np.full(inside.shape, np.nan)
        for rows in strata_of(self._design).values():
            with_area = rows[~np.isnan(inside[rows, 0])]
            if len(with_area):
                person = np.unique(self._design.by_people.unit[with_area], return_inverse=True)[1]
                shares[with_area] = trial_values(person, inside[with_area], self._totals[with_area])
        return Values(self._design.trial_id, shares)

    def scores(self, run: Run) -> list[dict[Whom, Floats]]:
        """For each area, (arrangements, bins) z."""
        schemes, scale = schemes_of_strata(run), cluster_scale(self._design.by_people.term.shape[1])

        def in_bins(scheme: PermutationScheme, shares: Values) -> Floats:
            bins = shuffled_scores(scheme, shares, run.report)
            return scale * np.column_stack([in_joint_rows(each.z, each.joint_rows) for each in bins])

        return [
            {whom: in_bins(scheme, shares) for whom, scheme in schemes.items()}
            for shares in map(self._shares, self._inside)
        ]

    def curves(self, area: int) -> tuple[Floats, Floats]:
        """(cells, bins) the participants' mean shares, and the half-widths of their 95% intervals."""
        from scipy.special import stdtrit

        inside = self._inside[area]
        _, people = people_means(self._design, inside, np.where(np.isnan(inside), 0, self._totals))
        by_cell = [pd.DataFrame(own) for own in people.swapaxes(0, 1)]
        return over_people(people), np.array([stdtrit(own.count() - 1, 0.975) * own.sem() for own in by_cell])

    @property
    def share_of_trials(self) -> Floats:
        """(bins,) the share of the trials that have gaze in each bin."""
        return (self._totals[self._design.is_tested] > 0).mean(axis=0)
