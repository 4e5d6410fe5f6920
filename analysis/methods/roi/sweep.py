"""The ROI test at every margin, and one p for them all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd

from analysis._base.errors import GazediffError, listed, require_range
from analysis._base.progress import Reporter
from analysis._base.setting import Setting
from analysis.inference.pooled import shuffled_statistics
from analysis.inference.pvalues import largest
from analysis.inference.shuffles import DEFAULT_SHUFFLES, Shuffles
from analysis.inference.whom import Statistic, combined
from analysis.method.driver import TestRequest
from analysis.method.run import Run
from analysis.methods.measures.areas import Areas, OnRois
from analysis.methods.roi.area import ShuffledArea
from analysis.methods.roi.measuring import Measured, measure_area
from analysis.methods.roi.result import RoiSweep
from analysis.methods.roi.settings import COLUMNS, MAX_MARGINS, MEASURES, MeasureName, default_margins_px
from analysis.methods.roi.table import Anova, anova_across, anova_of, has_anova
from analysis.question.comparison import Comparison
from analysis.question.design import Design, design_of
from analysis.question.matching import Matching
from analysis.question.selection import Selection, select
from analysis.study.model import MAX_SIDE_PX, Study
from analysis.study.rois.shapes import Roi


def roi_sweep(
    study: Study,
    comparison: Comparison,
    rois: Sequence[Roi] | None = None,
    *,
    names: Sequence[str] = (),
    union: bool = False,
    margins_px: Sequence[float] | None = None,
    measure: MeasureName = "share",
    all_levels: bool = False,
    across: str = "stimulus",
    shuffles: int = DEFAULT_SHUFFLES,
    seed: int = 0,
    report: Reporter | None = None,
) -> RoiSweep:
    """Test ROIs, eroded (negative) and dilated by each margin. Where an image has several names, each is tested.

    rois: by default the study's own. names: only ROIs of these names. union: takes an image's ROIs together.
    all_levels: puts the factor's other levels into the ANOVA too.
    across: the ANOVA's second factor: 'stimulus', 'roi' or a column.
    The other parameters are those of `compare`.
    """
    settings: dict[str, Any] = {"rois": rois, "names": names, "union": union, "margins_px": margins_px}
    settings |= {"measure": measure, "across": across, "anova_levels": "all" if all_levels else "two"}
    return RoiRequest(comparison=comparison, shuffles=shuffles, seed=seed, **settings).run(study, report)


@dataclass(frozen=True, kw_only=True, repr=False)
class RoiRequest(OnRois[RoiSweep], TestRequest[RoiSweep]):
    margins_px: Annotated[
        tuple[float, ...] | None, Setting("the margins, as in --margins-px=-36,0,23; a negative one erodes")
    ] = None
    measure: Annotated[MeasureName, Setting("what is measured; first is the time to first fixation")] = (
        "share"
    )
    anova_levels: Annotated[
        Literal["two", "all"],
        Setting(
            "put all levels into the ANOVA",
            flag="--all-levels",
            key="anova",
            argument="all_levels",
            switches_to="all",
        ),
    ] = "two"
    across: Annotated[
        str, Setting("the ANOVA's second factor: stimulus, roi or a column", value_name="FACTOR")
    ] = "stimulus"

    name = "roi_margins"
    title = "ROI sensitivity"
    result_type = RoiSweep

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range("The number of margins", len(self.margins_px or ()), 0, MAX_MARGINS)
        for margin_px in self.margins_px or ():
            require_range("A margin", margin_px, -MAX_SIDE_PX, MAX_SIDE_PX)

    @property
    def matches(self) -> Matching:  # type: ignore[override]
        """A share of few fixations is often 0, so groups get like numbers. An amount would be changed by that."""
        return "trials and fixations" if MEASURES[self.measure].unit == "%" else "trials"

    def design(self, selection: Selection) -> Design:
        return self._design(selection).on_pictures(self.areas(selection.study).on, "It has no ROI.")

    def tested(self, run: Run) -> RoiSweep:
        study = run.design.selection.study
        areas = self.areas(study)
        shuffled = self._shuffled(run, areas)
        strongest = {area.name: combined(largest, area.by_margin) for area in shuffled}
        tests = run.family("ROIs", strongest)
        on_images = run.family(
            "single images",
            {(area.name, name): own for area in shuffled for name, own in area.by_image.items()},
        )
        image_tests = [[on_images[area.name, name] for name in area.by_image] for area in shuffled]
        anovas = self._wider_anovas(shuffled, areas, run.shuffles)
        margins_px = self._margins_px(study)
        return run.result(
            RoiSweep,
            run.test(combined(largest, strongest.values())),
            follow_ups=run.followed_up([_follow_up(run, each, shuffled) for each in run.follow_ups]),
            margins_px=margins_px,
            areas=tuple(map(ShuffledArea.sweep, shuffled, tests.values(), image_tests, anovas)),
            meeting=areas.meeting(max(margins_px)),
        )

    def _margins_px(self, study: Study) -> tuple[float, ...]:
        return tuple(dict.fromkeys(self.margins_px or default_margins_px(study)))

    def _design(self, selection: Selection) -> Design:
        """A trial without a fixation on the image has no share, but it has a dwell time: 0."""
        measure = MEASURES[self.measure]
        return design_of(selection.timed(measure.needs, measure.label), measure.unit != "%")

    def _measured(self, design: Design, areas: Areas, name: str, limit: float | None = None) -> Measured:
        """The last margin is the ROI as drawn, for each image's own test."""
        margins_px = np.array([*self._margins_px(design.selection.study), 0])
        return measure_area(design, areas, name, COLUMNS[self.measure], margins_px, limit)

    def _shuffled(self, run: Run, areas: Areas) -> list[ShuffledArea]:
        """Each area that can be tested on the pictures that have it, all under the same shuffles."""
        design, alike, scopes, report = run.whole, run.design, run.scopes(), run.report
        shuffled = []
        for name in areas.names:
            try:
                own = design.on_pictures(areas.pictures_with(name), "")
            except GazediffError:
                continue
            tested = measured = self._measured(own.only(own.is_tested), areas, name)
            if alike.selection is not design.selection:
                has_area = np.isin(alike.trial_id, measured.design.trial_id)
                tested = self._measured(alike.only(has_area), areas, name)
            shuffled.append(ShuffledArea(name, measured, tested, scopes, report))
        if not shuffled:
            raise GazediffError("No ROI is on enough pictures to be tested.")
        return shuffled

    def _wider_anovas(
        self, shuffled: Sequence[ShuffledArea], areas: Areas, shuffles: Shuffles
    ) -> Sequence[Anova | None]:
        """For each area, with all of the factor's levels, or across another factor than the image."""
        across = self.across.lower()
        if across == "stimulus" and self.anova_levels == "two":
            return [None for _ in shuffled]
        parts = [area.measured for area in shuffled]
        study = parts[0].design.selection.study
        self._check_wider(study, across, parts)
        if self.anova_levels == "all":
            parts = [self._with_all_levels(area, areas) for area in shuffled]
        if across != "roi" or across in study.factors:
            return [anova_across(each, across, shuffles) for each in parts]
        names = [
            pd.Series(area.name, part.design.trial_id) for area, part in zip(shuffled, parts, strict=True)
        ]
        anova = anova_of(parts, names, across, shuffles)
        return [anova for _ in shuffled]

    def _check_wider(self, study: Study, across: str, parts: Sequence[Measured]) -> None:
        column = self.comparison.column
        choices = ["stimulus", "roi", *(name for name in study.factors if name != column)]
        if across not in choices:
            raise GazediffError(f"The ANOVA can cross '{column}' with {listed(choices)}, not '{across}'.")
        if not all(map(has_anova, parts)):
            raise GazediffError(
                "A second factor needs a plain comparison of levels, and a measure that every trial has."
            )

    def _with_all_levels(self, area: ShuffledArea, areas: Areas) -> Measured:
        selection = area.measured.design.selection
        design = self._design(select(selection.study, replace(selection.comparison, levels=(), against=())))
        has_area = design.trials["stimulus"].isin(area.measured.depths_px).to_numpy()
        return self._measured(design.only(has_area), areas, area.name, area.measured.limit)


def _follow_up(run: Run, design: Design, shuffled: Sequence[ShuffledArea]) -> Statistic:
    """The strongest of all margins of all areas."""
    scopes = run.scopes(design)
    return combined(largest, [own for area in shuffled for own in shuffled_statistics(scopes, area.values)])
