"""The ROI test at every margin, and one p for them all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd

from analysis._base.errors import GazediffError, listed, require_range
from analysis._base.progress import Reporter
from analysis._base.setting import Setting
from analysis.inference.pooled import Values
from analysis.inference.shuffles import DEFAULT_SHUFFLES, Shuffles
from analysis.inference.verdicts import Test, any_of
from analysis.methods.measures.areas import NO_MARGIN, Areas, OnRois
from analysis.methods.roi.area import area_sweep, image_statistics
from analysis.methods.roi.measuring import Measured, measure_area
from analysis.methods.roi.result import RoiSweep
from analysis.methods.roi.settings import (
    COLUMNS,
    MAX_MARGINS,
    MEASURES,
    MeasureName,
    default_margins_px,
)
from analysis.methods.roi.table import Anova, anova_across, anova_of, has_anova, is_of_plain_levels, is_sparse
from analysis.pipeline.driver import TestRequest
from analysis.pipeline.numbers import Numbers
from analysis.pipeline.run import Run
from analysis.question.comparison import Comparison
from analysis.question.design import Design, design_of, with_every_picture
from analysis.question.selection import Selection, select
from analysis.study.model import MAX_SIDE_PX, Study
from analysis.study.rois.saved import rois_vary_by_trial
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
    """Test an ROI at many sizes, to see whether the result depends on where it ends.

    Where an image has ROIs of several names, each is tested. One p-value covers all the margins and names.

    Parameters
    ----------
    {RoiRequest}
    margins_px
        By how many pixels to grow each ROI. A negative margin shrinks it. By default they reach nearly 2° each way.

    Returns
    -------
    RoiSweep
        The test at each margin.

    Examples
    --------
    >>> result = roi_sweep(study, comparison, names=["target"], margins_px=[-10, 0, 10])
    >>> print(result.headline.verdict)
    Differs
    """
    settings: dict[str, Any] = {"rois": rois, "names": names, "union": union, "margins_px": margins_px}
    settings |= {"measure": measure, "across": across, "anova_levels": "all" if all_levels else "two"}
    return RoiRequest(comparison=comparison, shuffles=shuffles, seed=seed, **settings).run(study, report)


@dataclass(frozen=True, kw_only=True, repr=False)
class RoiRequest(OnRois[RoiSweep], TestRequest[RoiSweep]):
    """The settings of one run of `roi_sweep`.

    Parameters
    ----------
    {RoiRequest}
    margins_px
        By how many pixels to grow each ROI, as in `roi_sweep`.
    anova_levels
        Whether the ANOVA takes the "two" levels that are compared, or "all".

    Examples
    --------
    >>> len(RoiRequest(comparison=comparison, names=["target"], margins_px=[-10, 0, 10]).run(study).table)
    3
    """

    margins_px: Annotated[
        tuple[float, ...] | None, Setting("the margins, as in --margins-px=-36,0,23; a negative one erodes")
    ] = None
    measure: Annotated[
        MeasureName,
        Setting(
            "what is measured; first is the time to first fixation",
            label="Measure",
            choices={name: each.label for name, each in MEASURES.items()},
        ),
    ] = "share"
    anova_levels: Annotated[
        Literal["two", "all"],
        Setting(
            "put all levels into the ANOVA",
            flag="--all-levels",
            key="anova",
            argument="all_levels",
            switches_to="all",
            label="Levels in the ANOVA",
            choices={"two": "Those chosen", "all": "All"},
        ),
    ] = "two"
    across: Annotated[
        str,
        Setting(
            "the ANOVA's second factor: stimulus, roi or a column",
            value_name="FACTOR",
            label="ANOVA's second factor",
        ),
    ] = "stimulus"
    margin_px: Annotated[float, NO_MARGIN] = 0

    name = "roi_margins"
    title = "ROI sensitivity"
    result_type = RoiSweep
    matches = "nothing"  # The model gives each group its own variances.

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "margin_px", 0)
        require_range("The number of margins", len(self.margins_px or ()), 0, MAX_MARGINS)
        for margin_px in self.margins_px or ():
            require_range("A margin", margin_px, -MAX_SIDE_PX, MAX_SIDE_PX)

    def suits(self, study: Study) -> bool:
        """Whether a report runs it unasked.

        It does not for thousands of random pairs, where it would take most of the time.
        """
        if not super().suits(study):
            return False
        is_by_role = rois_vary_by_trial(study, self.rois)
        return not (is_by_role and is_sparse(self._design(select(study, self.comparison))))

    def design(self, selection: Selection) -> Design:
        design = self._design(selection)
        return with_every_picture(self.areas(selection.study).where_any(design, "It has no ROI."))

    def second_factors(self, study: Study) -> list[str]:
        """What `across` can usefully be. Empty where the model's test stands in for the ANOVA."""
        design = self._design(select(study, self.comparison))
        if not is_of_plain_levels(design) or MEASURES[self.measure].is_of_some_trials:
            return []
        others = [name for name in study.factors if name != self.comparison.column]
        return ["stimulus", *(["roi"] if len(self.areas(study).names) > 1 else []), *others]

    def tested(self, run: Run) -> RoiSweep:
        study = run.design.selection.study
        areas, margins_px = self.areas(study), self._margins_px(study)
        measured = self._each_area(run.design, areas)
        values = np.hstack(
            [
                Values(each.design.trial_id, each.values[:, :-1]).on(run.design.trial_id)
                for each in measured.values()
            ]
        )
        numbers = Numbers(run, values, shuffles_trials=True, are_alike=True)
        what = "margins" if len(measured) == 1 else "margins of all ROIs"
        findings = numbers.findings(what)
        run.measured(values[:, numbers.estimated])
        on_images = self._image_tests(run, measured)
        wider = self._wider_anovas(measured, areas, run.shuffles)
        sweeps = []
        for place, (name, own) in enumerate(measured.items()):
            columns = range(place * len(margins_px), (place + 1) * len(margins_px))
            if estimated := [column for column in columns if column in findings]:
                test = any_of([findings[column] for column in estimated])
                if len(measured) > 1:  # Its p covers its own margins, and its adjusted p all areas.
                    alone = numbers.covering(estimated)
                    test = replace(test, p=alone.p, p_population_unadjusted=alone.p_population_unadjusted)
                by_margin = [findings.get(column) or numbers.untested(column) for column in columns]
                sweeps.append(
                    area_sweep(name, own, test, by_margin, on_images[name], run.shuffles, wider[name])
                )
        return run.result(
            RoiSweep,
            any_of(list(findings.values())),
            follow_ups=numbers.followed_up()[0],
            margins_px=margins_px,
            areas=tuple(sweeps),
            meeting=areas.meeting(max(margins_px)) if run.in_full else None,
        )

    def _margins_px(self, study: Study) -> tuple[float, ...]:
        return tuple(dict.fromkeys(self.margins_px or default_margins_px(study)))

    def _design(self, selection: Selection) -> Design:
        """The trials to test. One without a fixation on the image has no share, but it does have a dwell time of 0."""
        measure = MEASURES[self.measure]
        return replace(
            design_of(selection.timed(measure.needs, measure.label), not measure.is_share_of_gaze),
            takes_all=True,
        )

    def _measured(self, design: Design, areas: Areas, name: str, limit: float | None = None) -> Measured:
        """Measure an area at each margin. One more margin of 0 comes last, for each image's own test."""
        margins_px = np.array([*self._margins_px(design.selection.study), 0])
        return measure_area(design, areas, name, COLUMNS[self.measure], margins_px, limit)

    def _each_area(self, design: Design, areas: Areas) -> dict[str, Measured]:
        """Measure each area, on the trials that have it."""
        measured = {}
        for name in areas.names:
            has_it = areas.trials_with(name)[design.trial_id]
            if has_it.any():
                measured[name] = self._measured(design if has_it.all() else design.only(has_it), areas, name)
        return measured

    def _image_tests(self, run: Run, measured: Mapping[str, Measured]) -> dict[str, dict[str, Test]]:
        """For each area its images' own tests, corrected over all images of all areas."""
        tests: dict[str, dict[str, Test]] = {name: {} for name in measured}
        alone = replace(run.design, takes_all=False)
        if run.in_full and alone.rows and not alone.has_one_map:
            schemes = run.schemes(alone)
            statistics = {
                (name, image): statistic
                for name, own in measured.items()
                for image, statistic in image_statistics(own, schemes).items()
            }
            for (name, image), test in run.family("tests of single images", statistics).items():
                tests[name][image] = test
        return tests

    def _wider_anovas(
        self, measured: Mapping[str, Measured], areas: Areas, shuffles: Shuffles
    ) -> Mapping[str, Anova | None]:
        """Each area's further ANOVA, if one is asked for: with all levels, or across another factor than the image."""
        across = self.across.lower()
        if across == "stimulus" and self.anova_levels == "two":
            return dict.fromkeys(measured)
        study = next(iter(measured.values())).design.selection.study
        self._check_wider(study, across, list(measured.values()))
        if self.anova_levels == "all":
            measured = {name: self._with_all_levels(own, areas, name) for name, own in measured.items()}
        if across != "roi" or across in study.factors:
            return {name: anova_across(own, across, shuffles) for name, own in measured.items()}
        names = [pd.Series(name, own.design.trial_id) for name, own in measured.items()]
        return dict.fromkeys(measured, anova_of(list(measured.values()), names, across, shuffles))

    def _check_wider(self, study: Study, across: str, parts: Sequence[Measured]) -> None:
        column = self.comparison.column
        choices = ["stimulus", "roi", *(name for name in study.factors if name != column)]
        if across not in choices:
            raise GazediffError(f"The ANOVA can cross '{column}' with {listed(choices)}, not '{across}'.")
        if not all(map(has_anova, parts)):
            raise GazediffError(
                "A second factor needs a plain comparison of levels, and a measure that every trial has."
            )

    def _with_all_levels(self, measured: Measured, areas: Areas, name: str) -> Measured:
        selection = measured.design.selection
        design = self._design(select(selection.study, replace(selection.comparison, levels=(), against=())))
        has_area = design.trials["stimulus"].isin(measured.depths_px).to_numpy()
        has_area = has_area & areas.trials_with(name)[design.trial_id]
        return self._measured(design.only(has_area), areas, name, measured.limit)
