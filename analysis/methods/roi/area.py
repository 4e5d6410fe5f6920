"""One area under the shuffles: at every margin, and on each image as drawn."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats
from analysis._base.progress import Reporter
from analysis.inference.anova import FIRST, INTERACTION, Effect
from analysis.inference.effects import all_z_scores
from analysis.inference.estimates import Estimate
from analysis.inference.pooled import (
    Values,
    cell_means,
    estimates_of,
    people_means,
    shuffled_statistics,
)
from analysis.inference.pvalues import Null
from analysis.inference.scopes import Scope
from analysis.inference.verdicts import Test
from analysis.inference.whom import Statistic, Whom, most_general
from analysis.methods.roi.measuring import Measured
from analysis.methods.roi.result import AreaSweep, ImageRoi
from analysis.methods.roi.table import Anova, anova_across, has_anova
from analysis.question.design import Design


def _image_nulls(design: Design, scopes: Mapping[Whom, Scope], as_drawn: Floats) -> dict[str, Statistic]:
    """as_drawn: (the design's trials, 1)"""
    nulls: dict[str, Statistic] = {}
    if design.has_one_map:
        return nulls
    for image, rows in design.rows.items():
        known = rows[~np.isnan(as_drawn[rows, 0])]
        trial_id = design.trial_id[known]
        if all(scope.can_use(image, trial_id) for scope in scopes.values()):
            by_scope = {
                whom: scope.effects(image, trial_id, as_drawn[known]) for whom, scope in scopes.items()
            }
            nulls[image] = {
                whom: Null(np.abs(all_z_scores(each)[:, 0]), each.joint_rows)
                for whom, each in by_scope.items()
            }
    return nulls


class ShuffledArea:
    """`by_margin` and `by_image` have a null for each scope. The last of `measured`'s margins is the ROI as drawn.

    `tested` is the same, or with fixations left out to match the groups.
    """

    def __init__(
        self, name: str, measured: Measured, tested: Measured, scopes: Mapping[Whom, Scope], report: Reporter
    ) -> None:
        self.name = name
        self.measured = measured
        self._design = measured.design
        self._shuffles = most_general(scopes).shuffles
        values = tested.values
        self.values = Values(tested.design.trial_id, values[:, :-1])
        self.by_margin = shuffled_statistics(scopes, self.values, report)
        self.by_image = _image_nulls(tested.design, scopes, values[:, -1:])

    def sweep(self, test: Test, image_tests: Sequence[Test], wider: Anova | None) -> AreaSweep:
        """From its corrected tests. `wider` is shown in place of its own ANOVA."""
        measured, design = self.measured, self._design
        people, means = people_means(design, measured.amounts[:, :-1], measured.totals)
        reached = pd.DataFrame(measured.reached[:, :-1]).groupby(design.cell).mean()
        cells = cell_means(design, measured.amounts[:, -1:], measured.totals)[0].dropna()
        on_images = cells.groupby(["image", "cell"], observed=True).mean().to_dict()
        every_cell = range(len(design.term.cells))
        images = [
            ImageRoi(
                stimulus=image, means=tuple(on_images.get((image, cell)) for cell in every_cell), **own.values
            )
            for image, own in zip(self.by_image, image_tests, strict=True)
        ]
        anova = self._anova()
        return AreaSweep(
            name=self.name,
            participants=tuple(people),
            by_person=means,
            reached=reached.reindex(every_cell).to_numpy(float),
            estimate=self._estimate,
            main=next((each for each in anova.effects if each.term == self._main_term), None),
            anova=wider or anova,
            stimuli=tuple(images),
            cells=cells.rename("value").reset_index().to_dict("list"),
            depths_px=measured.depths_px,
            limit=measured.limit,
            **test.values,
        )

    @property
    def _main_term(self) -> tuple[bool, bool]:
        return INTERACTION if self._design.term.other else FIRST

    def _anova(self) -> Anova:
        """By image or by the interaction's other factor. A term that has no such table gets its one row."""
        term, estimate = self._design.term, self._estimate
        if has_anova(self.measured):
            return anova_across(self.measured, term.other or "stimulus", self._shuffles)
        df1, df2 = (int(np.nan_to_num(each).max()) for each in (estimate.df1, estimate.df2))
        p = np.array([most_general(nulls).p for nulls in self.by_margin])
        effect = Effect(self._main_term, df1, df2, estimate.F, p)
        return Anova(
            (term.column, term.other), (effect,), "F describes the effect, and its p comes from the shuffles."
        )

    @cached_property
    def _estimate(self) -> Estimate:
        """Of the very means that are shown, unless the term needs each trial's own value."""
        measured, design = self.measured, self._design
        if measured.totals is None or design.term.is_slope or design.term.adjust or design.people == 1:
            return estimates_of(design, Values(design.trial_id, measured.values[:, :-1]))
        means = cell_means(design, measured.amounts[:, :-1], measured.totals).to_numpy()
        cell = design.trials.groupby(["participant", "cell", "image"], observed=True).ngroup().to_numpy()
        return estimates_of(design, Values(design.trial_id, means[cell]))
