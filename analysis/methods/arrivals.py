"""How soon gaze arrives in each ROI: the share of trials that have, by time and by fixation number."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, Ints
from analysis._base.errors import GazediffError
from analysis._base.progress import Reporter
from analysis.inference.shuffles import DEFAULT_SHUFFLES
from analysis.methods.curves import (
    OVER_PEOPLE,
    SHARE_ON_AXIS,
    Cells,
    Curves,
    by_level,
    even_edges,
    in_words,
    over_people,
    records,
)
from analysis.methods.measures.areas import ANY_ROI, Membership, OnRois
from analysis.methods.measures.looks import EARLIEST_LOOK_MS, first_of, new_looks, values_at
from analysis.methods.measures.scan import ratio
from analysis.pipeline.request import NoSeed, NoShuffles
from analysis.pipeline.result import Result
from analysis.question.comparison import Comparison
from analysis.question.term import Term
from analysis.study.model import Study
from analysis.study.rois.shapes import Roi

_MOST_TIMES = 100
NOT_ARRIVED = "A trial that ended without arriving stays in the count, so shorter trials level off lower."


@dataclass(frozen=True, eq=False)
class Arrival:
    """How soon gaze reaches one ROI. Each curve is a share of the trials that have this ROI."""

    roi: str
    trials: tuple[int, ...]  # in each cell
    ever: Curves  # of one point
    by_fixation: Curves
    by_time: Curves | None  # None without onsets

    @property
    def called(self) -> str:
        return "the ROI" if self.roi == ANY_ROI else f"‘{self.roi}’"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Arrivals(Result["ArrivalsRequest"]):
    """What `arrivals` returns. It has all that a `Result` has.

    Attributes
    ----------
    table
        The share of each level's trials that ever arrive.
    more_tables
        The curves of arrival.
    areas
        One for each ROI, which `area(name)` finds. Those that the most trials have come first.

    Examples
    --------
    >>> arrivals(study, comparison).area("target").roi
    'target'
    """

    term: Term
    areas: tuple[Arrival, ...]  # those on the most trials first

    def area(self, name: str | None = None) -> Arrival:
        """The arrivals in the ROI of this name, or else in the first ROI."""
        return next((each for each in self.areas if each.roi == name), self.areas[0])

    @property
    def sets_rois_side_by_side(self) -> bool:
        return not self.term.column and len(self.areas) > 1

    @property
    def answer(self) -> str:
        if not self.sets_rois_side_by_side:
            return self.answer_for(self.area())
        shares = np.array([each.ever.mean[0, 0] for each in self.areas])
        texts = [f"{share:.0%} for {each.called}" for share, each in zip(shares, self.areas, strict=True)]
        return f"The share of trials in which gaze arrives {in_words(texts, shares)}."

    def answer_for(self, area: Arrival) -> str:
        shares = area.ever.mean[:, 0]
        texts = [None if np.isnan(each) else f"{each:.0%}" for each in shares]
        return f"The share of trials in which gaze arrives in {area.called} {by_level(self.term, texts, shares)}."

    @property
    def detail(self) -> str:
        asked = self.comparison
        is_cut = asked.window_ms or asked.time_from or asked.fixation_numbers
        rest = (
            "have no new fixation in it in the part that was analysed"
            if is_cut
            else "end without a new fixation in it"
        )
        return f"Of the trials that have the ROI, the rest {rest}. Nothing is tested."

    @property
    def table(self) -> pd.DataFrame:
        """A row for each ROI and level."""
        parts = [
            pd.DataFrame(
                {
                    "roi": each.roi,
                    "level": self.term.cells,
                    "people": each.ever.people[:, 0],
                    "trials": each.trials,
                    "share_arrived": each.ever.mean[:, 0],
                    "ci_low": each.ever.low[:, 0],
                    "ci_high": each.ever.high[:, 0],
                    "median_person": each.ever.median[:, 0],
                    "half_by_fixation": _half_by(each.by_fixation),
                    "half_by_ms": _half_by(each.by_time) if each.by_time else np.nan,
                }
            )
            for each in self.areas
        ]
        return pd.concat(parts, ignore_index=True)

    @property
    def more_tables(self) -> Mapping[str, pd.DataFrame]:
        curves = {
            ("by time", "time_ms"): {each.roi: each.by_time for each in self.areas if each.by_time},
            ("by fixation", "fixation"): {each.roi: each.by_fixation for each in self.areas},
        }
        return {
            name: pd.concat(
                {roi: each.table(self.term, x_name, "share_arrived") for roi, each in own.items()},
                names=["roi"],
            )
            .reset_index("roi")
            .reset_index(drop=True)
            for (name, x_name), own in curves.items()
            if own
        }

    def numbers(self) -> dict[str, Any]:
        tables = {name.replace(" ", "_"): records(each) for name, each in self.more_tables.items()}
        return {"levels": records(self.table), "by_time": None} | tables

    def methods(self) -> str:
        under_way = (
            f"Fixations that began within {EARLIEST_LOOK_MS} ms of the picture's onset, or before the time that was "
            "analysed, were taken to be under way already, and were neither arrivals nor numbered."
            if self.study.has("onset")
            else "Each trial's first fixation was taken to be under way already, and was no arrival and not numbered."
        )
        curves = (
            "Curves of arrival give the share of all trials with the ROI in which a fixation had begun inside it. "
            "Trials that ended without one stayed in the count as not arrived, and were not censored."
        )
        return " ".join([curves, *self.preparation, under_way, OVER_PEOPLE])


def _half_by(curves: Curves) -> Floats:
    """(cells,) the first point at which half have arrived."""
    has_half = curves.mean.round(9) >= 0.5
    return np.where(has_half.any(axis=1), curves.x[has_half.argmax(axis=1)], np.nan)


def arrivals(
    study: Study,
    comparison: Comparison,
    rois: Sequence[Roi] | None = None,
    *,
    names: Sequence[str] = (),
    union: bool = False,
    margin_px: float = 0,
) -> Arrivals:
    """Describe how soon gaze first arrives in each ROI, with 95% intervals over participants. Nothing is tested.

    With `Comparison()`, everyone is described together.

    Parameters
    ----------
    {ArrivalsRequest}

    Returns
    -------
    Arrivals
        The share of trials that have arrived by each moment.

    Examples
    --------
    >>> len(arrivals(study, comparison, names=["target"]).table)
    2
    """
    settings: dict[str, Any] = {"rois": rois, "names": names, "union": union, "margin_px": margin_px}
    return ArrivalsRequest(comparison=comparison, **settings).run(study)


@dataclass(frozen=True, kw_only=True, repr=False)
class ArrivalsRequest(OnRois[Arrivals]):
    """The settings of one run of `arrivals`.

    Parameters
    ----------
    {ArrivalsRequest}

    Examples
    --------
    >>> len(ArrivalsRequest(comparison=comparison).run(study).areas)
    2
    """

    shuffles: NoShuffles = DEFAULT_SHUFFLES
    seed: NoSeed = 0

    name = "arrivals"
    title = "First looks"
    result_type = Arrivals

    def compute(self, study: Study, report: Reporter) -> Arrivals:
        areas, cells = self.areas(study), Cells(study, self.comparison)
        scan, members = cells.scan, Membership(cells.scan, areas)
        is_new = new_looks(scan)
        # From here on, a row is a trial and one of its ROIs.
        trial, slot = np.nonzero(members.area[:, :-1] >= 0)
        if not len(trial):
            raise GazediffError("None of these trials has an ROI, so there is nowhere to arrive.")
        arrival = np.column_stack([first_of(scan, is_new & each) for each in members.is_inside.T[:-1]])[
            trial, slot
        ]
        number = values_at(pd.Series(is_new).groupby(scan.trial).cumsum().to_numpy(), arrival)
        time_ms = values_at(scan.onset_ms, arrival)
        is_timed = ~scan.is_untimed(scan.onset_ms)[trial] & study.has("onset")
        numbers = _numbers(number)
        times_ms = _times_ms(time_ms, scan.start_ms, scan.end_ms) if is_timed.any() else None
        found, area = [], members.area[trial, slot]
        trials_with = np.bincount(area)
        for code in sorted(np.unique(area), key=lambda code: -trials_with[code]):
            own, timed = area == code, (area == code) & is_timed
            found.append(
                Arrival(
                    roi=areas.names[code],
                    trials=tuple(
                        np.bincount(cells.cell[trial[own]], minlength=len(cells.term.cells)).tolist()
                    ),
                    ever=over_people(cells.means(trial[own], arrival[own] >= 0), most=1),
                    by_fixation=_arrived_by(cells, trial[own], number[own], numbers),
                    by_time=None
                    if times_ms is None
                    else _arrived_by(cells, trial[timed], time_ms[timed], times_ms),
                )
            )
        used = int(scan.total(scan.on_picture)[np.unique(trial)].sum())
        fixations = cells.selection.counts().of_which_tested(used)
        return Arrivals(fixations=fixations, notes=cells.notes, term=cells.term, areas=tuple(found))


def _numbers(number: Floats) -> Ints:
    """The fixation numbers to plot: from 0 until nearly all arrivals have happened."""
    known = number[~np.isnan(number)]
    return np.arange(int(np.quantile(known, SHARE_ON_AXIS, method="higher")) + 1 if len(known) else 2)


def _times_ms(time_ms: Floats, start_ms: Floats, end_ms: Floats) -> Floats:
    """The times to plot: from the trials' start until nearly all arrivals have happened.

    If gaze never arrives, they go on until nearly all trials have ended.
    """
    shown_ms = end_ms if np.isnan(time_ms).all() else time_ms
    shown_ms, first_ms = shown_ms[~np.isnan(shown_ms)], np.nanmin(start_ms)
    if first_ms < np.nanmax(start_ms):  # Counted back from an event, one long trial would stretch the axis.
        first_ms = 100 * (np.quantile(shown_ms, 1 - SHARE_ON_AXIS, method="lower") // 100)
    return first_ms + even_edges(shown_ms - first_ms, _MOST_TIMES)


def _arrived_by(cells: Cells, trial: Ints, wait: Floats, points: Floats | Ints) -> Curves:
    """The share of trials that have arrived by each point.

    wait: (trials,) when each arrived, or NaN if it never did. NaN sorts after the last point.
    """
    counts = cells.sums(trial, np.searchsorted(points, wait), len(points) + 1).cumsum(axis=2)
    return over_people(ratio(counts[..., :-1], counts[..., -1:]), points, most=1)
