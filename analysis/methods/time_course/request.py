"""When in the trial there is an effect: on the ROI's share of gaze and on the whole map, with cluster tests."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np

from analysis._base.progress import Reporter
from analysis._base.setting import Setting
from analysis.inference.shuffles import DEFAULT_SHUFFLES
from analysis.inference.whom import most_general
from analysis.methods.measures.areas import OnRois
from analysis.methods.time_course.bins import edges_ms_of
from analysis.methods.time_course.in_rois import GazeInRois
from analysis.methods.time_course.on_maps import decoded_in_bins, place_scores
from analysis.methods.time_course.periods import cluster_test
from analysis.methods.time_course.pooling import with_every_display
from analysis.methods.time_course.result import TimeCourse
from analysis.pipeline.driver import TestRequest
from analysis.pipeline.run import Run
from analysis.question.comparison import Comparison, OverTime
from analysis.question.design import Design, design_of, work_out_design
from analysis.question.selection import Selection, select
from analysis.study.model import Study
from analysis.study.rois.shapes import Roi

LEAST_SHARE_OF_TRIALS = 0.25
BinMs = Annotated[
    float | None,
    Setting("a bin's width (default: about a twentieth of the trial)", label="Bin (ms)", unset="auto"),
]


def roi_time_course(
    study: Study,
    comparison: Comparison,
    rois: Sequence[Roi] | None = None,
    *,
    names: Sequence[str] = (),
    union: bool = False,
    margin_px: float = 0,
    bin_ms: float | None = None,
    shuffles: int = DEFAULT_SHUFFLES,
    seed: int = 0,
    report: Reporter | None = None,
) -> TimeCourse:
    """Test when in the trial the share of gaze in an ROI differs between the levels.

    The share is of the gaze on the image, over the images that have the ROI.

    Parameters
    ----------
    {RoiCourseRequest}

    Returns
    -------
    TimeCourse
        Each level's curve, and the periods that pass the cluster test.

    Examples
    --------
    >>> print(roi_time_course(study, comparison, names=["target"], bin_ms=500).headline.verdict)
    Differs
    """
    settings: dict[str, Any] = {"rois": rois, "names": names, "union": union, "bin_ms": bin_ms}
    settings["margin_px"] = margin_px
    return RoiCourseRequest(comparison=comparison, shuffles=shuffles, seed=seed, **settings).run(
        study, report
    )


def decoding_time_course(
    study: Study,
    comparison: Comparison,
    *,
    bin_ms: float | None = None,
    shuffles: int = DEFAULT_SHUFFLES,
    seed: int = 0,
    report: Reporter | None = None,
) -> TimeCourse:
    """Test when in the trial the levels' maps differ, and give a decoder's accuracy in each bin of time.

    Parameters
    ----------
    {CourseRequest}

    Returns
    -------
    TimeCourse
        The curve, and the periods that pass the cluster test.

    Examples
    --------
    >>> result = decoding_time_course(study, comparison, bin_ms=500)
    >>> result.shows, result.curves.shape
    ('accuracy', (1, 4))
    """
    return CourseRequest(comparison=comparison, bin_ms=bin_ms, shuffles=shuffles, seed=seed).run(
        study, report
    )


@dataclass(frozen=True, kw_only=True, repr=False)
class CourseRequest(TestRequest[TimeCourse]):
    """The settings of one run of `decoding_time_course`.

    Parameters
    ----------
    {CourseRequest}

    Examples
    --------
    >>> print(CourseRequest(comparison=comparison, bin_ms=500).run(study).headline.verdict)
    Differs
    """

    bin_ms: BinMs = None
    # Commands and functions choose an image with the comparison's filters.
    over: Annotated[
        Literal["all", "one"],
        Setting(
            "whether to take all images, or one",
            flag=None,
            argument=None,
            label="Over",
            choices={"all": "All images", "one": "This image"},
        ),
    ] = "all"
    stimulus: Annotated[
        str | None, Setting("the image to take, if it is only one", flag=None, key="image", argument=None)
    ] = None

    name = "time_decoding"
    title = "Time course"
    result_type = TimeCourse

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.over == "all":
            object.__setattr__(self, "stimulus", None)

    def suits(self, study: Study) -> bool:
        return study.has("onset") and super().suits(study)

    def selection(self, study: Study) -> Selection:
        return select(study, OverTime.of(self.comparison))

    def design(self, selection: Selection) -> Design:
        return work_out_design(self._timed(selection))

    def _timed(self, selection: Selection) -> Selection:
        if self.over == "one":
            study, comparison = selection.study, selection.comparison
            others = [pair for pair in comparison.where if pair[0] != "stimulus"]
            own = "stimulus", self.stimulus or next(iter(study.stimuli))
            selection = select(study, replace(comparison, where=(*others, own)))
        return selection.timed("onset", "A time course")

    def tested(self, run: Run) -> TimeCourse:
        edges_ms = edges_ms_of(run.whole.selection, self.bin_ms)
        z = place_scores(run, edges_ms)
        # Only agreement counts: less of it than shuffles give is no effect.
        clusters = cluster_test(run, [{whom: np.maximum(each, 0) for whom, each in z.items()}], edges_ms)
        curve, can_decode = most_general(z)[0], run.whole.can_decode
        if run.in_full:
            accuracy, has_gaze = decoded_in_bins(run.whole, edges_ms, run.report)
            curve = np.where(has_gaze < LEAST_SHARE_OF_TRIALS, np.nan, accuracy if can_decode else curve)
        return run.result(
            TimeCourse,
            clusters.headline,
            periods=clusters.periods,
            edges_ms=tuple(edges_ms.tolist()),
            shows="accuracy" if can_decode else "z",
            curves=curve[None],
        )


@dataclass(frozen=True, kw_only=True, repr=False)
class RoiCourseRequest(CourseRequest, OnRois[TimeCourse]):
    """The settings of one run of `roi_time_course`.

    Parameters
    ----------
    {RoiCourseRequest}

    Examples
    --------
    >>> RoiCourseRequest(comparison=comparison, names=["target"], bin_ms=500).run(study).curves.shape
    (2, 4)
    """

    name = "time_roi"
    title = "Time course in the ROI"

    def design(self, selection: Selection) -> Design:
        areas, design = self.areas(selection.study), design_of(self._timed(selection), False)
        with_rois = areas.where_any(replace(design, takes_all=True), "It has no ROI.")
        return with_every_display(replace(with_rois, takes_all=False), needs_every_trial=areas.vary_by_trial)

    def tested(self, run: Run) -> TimeCourse:
        areas = self.areas(run.design.selection.study)
        edges_ms = edges_ms_of(run.whole.selection, self.bin_ms)
        gaze = GazeInRois(run.whole, areas, edges_ms)
        tested = gaze if run.design is run.whole else GazeInRois(run.design, areas, edges_ms)
        clusters = cluster_test(run, tested.scores(run), edges_ms)
        shares, half_widths = gaze.curves(clusters.strongest)
        return run.result(
            TimeCourse,
            clusters.headline,
            periods=clusters.periods,
            edges_ms=tuple(edges_ms.tolist()),
            shows="share",
            roi=areas.names[clusters.strongest],
            curves=np.where(gaze.share_of_trials < LEAST_SHARE_OF_TRIALS, np.nan, shares),
            half_widths=half_widths,
        )
