"""Every ROI's share of gaze over the trial, in one plot."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.arrays import StoredArray
from analysis._base.progress import Reporter
from analysis._base.words import counted, joined
from analysis.inference.shuffles import DEFAULT_SHUFFLES
from analysis.methods.describing.paths import design_with_rois
from analysis.methods.describing.wording import called
from analysis.methods.measures.areas import OnRois
from analysis.methods.time_course.bins import edges_ms_of
from analysis.methods.time_course.in_rois import GazeInRois
from analysis.methods.time_course.request import LEAST_SHARE_OF_TRIALS, BinMs
from analysis.pipeline.request import NoSeed, NoShuffles
from analysis.pipeline.result import Result
from analysis.question.comparison import Comparison, OverTime
from analysis.question.design import design_of
from analysis.question.events import event_called
from analysis.question.selection import select
from analysis.study.model import Study
from analysis.study.rois.shapes import Roi

# There are no more colours than this.
_MOST_CURVES = 12


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RoiShares(Result["RoiSharesRequest"]):
    """What `roi_shares` returns. It has all that a `Result` has.

    Attributes
    ----------
    rois
        The ROIs' names.
    edges_ms
        The edges of the bins of time.
    shares, half_widths
        Arrays of ROIs by bins: the mean shares, and the half-widths of their 95% intervals over participants. A bin
        with too little data has NaN.

    Examples
    --------
    >>> roi_shares(study, Comparison(), bin_ms=500).shares.shape
    (2, 4)
    """

    rois: tuple[str, ...]
    edges_ms: tuple[float, ...]
    shares: StoredArray
    half_widths: StoredArray

    @property
    def answer(self) -> str:
        peaks = [
            f"{self.shares[roi, at]:.0%} in {called(self.rois[roi])} ({self._bin(at)})"
            for roi in np.argsort(-np.nan_to_num(self.shares).max(axis=1), kind="stable")
            if np.nan_to_num(self.shares[roi]).any() and (at := int(np.nanargmax(self.shares[roi]))) >= 0
        ]
        return (
            f"The share of gaze peaks at {joined(peaks, 4)}."
            if peaks
            else "No gaze fell in an ROI in this time."
        )

    def _bin(self, index: int) -> str:
        return f"{self.edges_ms[index]:,g} to {self.edges_ms[index + 1]:,g} ms".replace("-", "−")

    @property
    def detail(self) -> str:
        event = self.comparison.time_from
        clock = f"Time counts from {event_called(event)}. " if event else ""
        return f"{clock}These curves are no test: a large or central ROI gets more gaze by chance."

    @property
    def table(self) -> pd.DataFrame:
        """A row for each ROI and bin."""
        bins = {"start_ms": self.edges_ms[:-1], "end_ms": self.edges_ms[1:]}
        ends = {"ci_low": self.shares - self.half_widths, "ci_high": self.shares + self.half_widths}
        columns = {"share_of_gaze": self.shares} | {name: each.clip(0, 1) for name, each in ends.items()}
        return pd.concat(
            (
                pd.DataFrame({"roi": roi} | bins | {name: each[index] for name, each in columns.items()})
                for index, roi in enumerate(self.rois)
            ),
            ignore_index=True,
        )

    def methods(self) -> str:
        following = (
            f"We followed each ROI's share of the gaze on the picture over {counted(len(self.edges_ms) - 1, 'bin')} of "
            f"{self.edges_ms[1] - self.edges_ms[0]:g} ms, on the trials that have the ROI, for as long as half of the "
            "trials lasted. Means and their 95% intervals are over participants, bin by bin."
        )
        return " ".join([following, *self.preparation])


def roi_shares(
    study: Study,
    comparison: Comparison,
    rois: Sequence[Roi] | None = None,
    *,
    names: Sequence[str] = (),
    union: bool = False,
    margin_px: float = 0,
    bin_ms: float | None = None,
) -> RoiShares:
    """Describe every ROI's share of gaze over time. Nothing is tested.

    Parameters
    ----------
    {RoiSharesRequest}
    comparison
        Only its filters count, so `Comparison()` takes all the gaze.

    Returns
    -------
    RoiShares
        A curve for each ROI.

    Examples
    --------
    >>> roi_shares(study, Comparison(), bin_ms=500).edges_ms
    (0.0, 500.0, 1000.0, 1500.0, 2000.0)
    """
    settings: dict[str, Any] = {"rois": rois, "names": names, "union": union, "margin_px": margin_px}
    return RoiSharesRequest(comparison=comparison, bin_ms=bin_ms, **settings).run(study)


@dataclass(frozen=True, kw_only=True, repr=False)
class RoiSharesRequest(OnRois[RoiShares]):
    """The settings of one run of `roi_shares`.

    Parameters
    ----------
    {RoiSharesRequest}

    Examples
    --------
    >>> RoiSharesRequest(comparison=Comparison(), bin_ms=500).run(study).rois
    ('target', 'other')
    """

    bin_ms: BinMs = None
    shuffles: NoShuffles = DEFAULT_SHUFFLES
    seed: NoSeed = 0

    name = "time_shares"
    title = "ROIs over time"
    result_type = RoiShares
    takes_term = "never"

    def suits(self, study: Study) -> bool:
        return study.has("onset") and super().suits(study)

    def compute(self, study: Study, report: Reporter) -> RoiShares:
        areas = self.areas(study)
        selection = select(study, OverTime.of(self.comparison)).timed("onset", "A time course")
        notes = list(selection.notes)
        if len(areas.names) > _MOST_CURVES:
            notes.append(f"Of {len(areas.names)} ROIs, the {_MOST_CURVES} on the most pictures are followed.")
            areas = areas.commonest(_MOST_CURVES)
        design = design_with_rois(design_of(selection, False), areas)
        edges_ms = edges_ms_of(selection, self.bin_ms)
        gaze = GazeInRois(design, areas, edges_ms)
        shares, half_widths = np.concatenate([gaze.curves(roi) for roi in range(len(areas.names))], axis=1)
        return RoiShares(
            rois=tuple(areas.names),
            edges_ms=tuple(edges_ms.tolist()),
            shares=np.where(gaze.share_of_trials < LEAST_SHARE_OF_TRIALS, np.nan, shares),
            half_widths=half_widths,
            fixations=selection.counts().of_which_tested(
                int(selection.fixations["trial_id"].isin(design.trial_id).sum())
            ),
            notes=tuple(notes),
        )
