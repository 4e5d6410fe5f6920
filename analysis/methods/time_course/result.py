"""What a time course found."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

import pandas as pd

from analysis._base.arrays import StoredArray, for_json
from analysis._base.words import counted, joined
from analysis.methods.measures.areas import ANY_ROI
from analysis.pipeline.tested import Tested
from analysis.question.comparison import OverTime
from analysis.question.design import Design, design_of
from analysis.question.events import event_called
from analysis.question.selection import select


@dataclass(frozen=True)
class Period:
    """A cluster of bins. Its p speaks of the cluster as a whole, not of when the difference begins or ends."""

    start_ms: float
    end_ms: float
    sign: int  # of the effect, or 1 where it has none
    p: float


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TimeCourse(Tested[Any]):
    """What `decoding_time_course` and `roi_time_course` return. It has all that a `Result` has.

    Attributes
    ----------
    headline
        The test of whether there is an effect at any time. Of several ROIs, it covers all.
    periods
        The clusters of bins that pass, each with its `start_ms`, `end_ms` and `p`. Their edges only describe.
    edges_ms
        The edges of the bins.
    shows
        What the curves are: an ROI's "share" of gaze, a decoder's "accuracy", or the test's "z".
    curves
        A row for each level's share, or else one row, with a column for each bin. NaN marks a bin with too little
        data.
    half_widths
        The half-widths of the shares' 95% intervals over participants.
    roi
        The ROI with the strongest effect, whose curves these are.

    Examples
    --------
    >>> result = roi_time_course(study, comparison, names=["target"], bin_ms=500)
    >>> [(period.start_ms, period.end_ms) for period in result.periods]
    [(0.0, 2000.0)]
    """

    shows: Literal["share", "accuracy", "z"]
    roi: str | None = None
    edges_ms: tuple[float, ...]
    curves: StoredArray
    half_widths: StoredArray | None = None
    periods: tuple[Period, ...]  # those with p of .05 or less, for the people that the headline speaks of

    @property
    def subject(self) -> str:
        if self.roi is None:
            return "the time course of gaze"
        return f"the time course of looks at {'the ROI' if self.roi == ANY_ROI else self.roi}"

    @property
    def particulars(self) -> str:
        spans = (f"{each.start_ms:,g} to {each.end_ms:,g} ms".replace("-", "−") for each in self.periods)
        when, time_from = joined(list(dict.fromkeys(spans)), 3), self.comparison.time_from
        return when and f", roughly from {when}{time_from and f' relative to {event_called(time_from)}'}"

    def design(self) -> Design:
        return design_of(select(self.study, OverTime.of(self.comparison)), False)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each bin and, for an ROI, each level."""
        bins = {"start_ms": self.edges_ms[:-1], "end_ms": self.edges_ms[1:]}
        if self.roi is None:
            return pd.DataFrame(bins | {self.shows: self.curves[0]})
        curves = zip(self.term.cells, self.curves, strict=True)
        return pd.concat(
            (pd.DataFrame(bins | {"level": level, "share": curve}) for level, curve in curves),
            ignore_index=True,
        )

    @property
    def more_tables(self) -> Mapping[str, pd.DataFrame]:
        periods = {"periods": pd.DataFrame(map(asdict, self.periods))} if self.periods else {}
        return {**periods, **super().more_tables}

    @property
    def description(self) -> str:
        what = "each image's fixation map (σ = 2°)" if self.roi is None else "the share of gaze in each ROI"
        missing = " Time before a trial began or after it ended counted as missing."
        return (
            f"We followed {what} over {counted(len(self.edges_ms) - 1, 'bin')} "
            f"of {self.edges_ms[1] - self.edges_ms[0]:g} "
            "ms, for as long as half of the trials lasted, and tested it by cluster mass (Maris & "
            "Oostenveld, 2007). A cluster shows that there is an effect, not when it begins or ends."
        ) + (missing if self.comparison.time_from else "")

    def numbers(self) -> dict[str, Any]:
        return {
            "edges_ms": self.edges_ms,
            "shows": self.shows,
            "name": self.roi,
            "curves": for_json(self.curves),
            "p": self.p,
            "p_population": self.p_population,
            "periods": [asdict(each) for each in self.periods],
        }
