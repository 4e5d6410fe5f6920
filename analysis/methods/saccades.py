"""How the eyes move in each level: saccades' directions and amplitudes, and the course of a trial."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, Ints
from analysis._base.errors import GazediffError
from analysis._base.progress import Reporter
from analysis._base.words import counted
from analysis.inference.shuffles import DEFAULT_SHUFFLES
from analysis.methods.curves import (
    OVER_PEOPLE,
    Cells,
    Curves,
    by_level,
    by_number,
    even_edges,
    over_people,
    records,
)
from analysis.methods.measures.measure import Measure
from analysis.methods.measures.saccades import Steps, amplitude_column, fixation_numbers
from analysis.methods.measures.scan import ratio
from analysis.pipeline.request import NoSeed, NoShuffles, Request
from analysis.pipeline.result import Result
from analysis.question.comparison import Comparison
from analysis.question.covariates import LONGEST_SACCADE_MS
from analysis.question.term import Term
from analysis.study.model import Study

SECTORS = 16
_MOST_BINS = 40


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Saccades(Result["SaccadesRequest"]):
    """What `saccades` returns. It has all that a `Result` has. Amplitudes are in degrees if those are known, or pixels.

    Attributes
    ----------
    table
        Each level's mean amplitude.
    more_tables
        The distributions of direction and of amplitude, and the amplitude and fixation duration by fixation number.
    counts
        The number of saccades in each level.

    Examples
    --------
    >>> saccades(study, comparison).counts
    (195, 185)
    """

    term: Term
    counts: tuple[int, ...]  # of each cell's saccades
    mean_amplitude: Curves  # of one point
    horizontal: Curves  # of one point: the share that go further sideways than up or down
    directions: Curves  # shares, by each sector's middle
    amplitudes: Curves  # shares, by each bin's middle
    too_long: int  # for the last bin
    amplitude_by_number: Curves
    duration_by_number: Curves | None  # None without durations

    @property
    def amplitude(self) -> Measure:
        return Measure("Saccade amplitude", "°" if self.study.px_per_degree else "px", "")

    @property
    def answer(self) -> str:
        means = self.mean_amplitude.mean[:, 0]
        texts = [None if np.isnan(each) else self.amplitude.amount(each) for each in means]
        return f"The mean amplitude of a participant’s saccades {by_level(self.term, texts, means)}."

    @property
    def detail(self) -> str:
        shares = self.horizontal.mean[:, 0]
        texts = [None if np.isnan(each) else f"{each:.0%}" for each in shares]
        sideways = (
            f"The share that go further sideways than up or down {by_level(self.term, texts, shares)}. "
        )
        return f"{sideways * any(texts)}This describes {counted(sum(self.counts), 'saccade')}. Nothing is tested."

    @property
    def table(self) -> pd.DataFrame:
        """A row for each level."""
        amplitude, horizontal = self.mean_amplitude, self.horizontal
        return pd.DataFrame(
            {
                "level": self.term.cells,
                "people": amplitude.people[:, 0],
                "saccades": self.counts,
                f"mean_{amplitude_column(self.study)}": amplitude.mean[:, 0],
                "ci_low": amplitude.low[:, 0],
                "ci_high": amplitude.high[:, 0],
                "horizontal_share": horizontal.mean[:, 0],
            }
        )

    @property
    def more_tables(self) -> Mapping[str, pd.DataFrame]:
        term, amplitude = self.term, amplitude_column(self.study)
        tables = {
            "directions": self.directions.table(term, "direction_deg", "saccade_share"),
            "amplitudes": self.amplitudes.table(term, amplitude, "saccade_share"),
            "amplitude by fixation": self.amplitude_by_number.table(term, "fixation", amplitude),
        }
        if self.duration_by_number:
            tables["duration by fixation"] = self.duration_by_number.table(term, "fixation", "duration_ms")
        return tables

    def numbers(self) -> dict[str, Any]:
        tables = {"levels": self.table, **self.more_tables}
        return {name.replace(" ", "_"): records(each) for name, each in tables.items()}

    def methods(self) -> str:
        has_gaps = self.study.has("onset") and self.study.has("duration")
        gap = f", and with at most {LONGEST_SACCADE_MS} ms between them" if has_gaps else ""
        durations = " Durations were cut to the time that was analysed." if self.duration_by_number else ""
        return (
            "A saccade was the straight step between two successive fixations on the picture, with no lost or "
            f"left-out fixation between them{gap}. It took the number of the fixation that it left. Directions were "
            f"counted in {SECTORS} sectors.{durations} {' '.join([*self.preparation, OVER_PEOPLE])}"
        )


def saccades(study: Study, comparison: Comparison) -> Saccades:
    """Describe each level's saccades, with 95% intervals over participants. Nothing is tested.

    With `Comparison()`, everyone is described together. `table(study, "saccade")` lists every saccade.

    Parameters
    ----------
    {SaccadesRequest}

    Returns
    -------
    Saccades
        Their directions and amplitudes.

    Examples
    --------
    >>> len(saccades(study, comparison).table)
    2
    """
    return SaccadesRequest(comparison=comparison).run(study)


@dataclass(frozen=True, kw_only=True, repr=False)
class SaccadesRequest(Request[Saccades]):
    """The settings of one run of `saccades`.

    Parameters
    ----------
    {SaccadesRequest}

    Examples
    --------
    >>> len(SaccadesRequest(comparison=Comparison()).run(study).table)
    1
    """

    shuffles: NoShuffles = DEFAULT_SHUFFLES
    seed: NoSeed = 0

    name = "saccades"
    title = "Saccades"
    result_type = Saccades

    def compute(self, study: Study, report: Reporter) -> Saccades:
        cells = Cells(study, self.comparison)
        scan, every = cells.scan, Steps.of(cells.scan)
        steps = Steps(scan, every.end[every.on_picture])
        if not len(steps.end):
            raise GazediffError(
                "No trial has two successive fixations on the picture, so there is no saccade."
            )
        trial, amplitude, direction_deg = steps.trial, steps.amplitude, steps.direction_deg
        edges = even_edges(amplitude, _MOST_BINS)
        bins = len(edges) - 1
        in_bin = np.searchsorted(edges, amplitude.round(9), side="right") - 1  # Longer ones get one more bin.
        has_moved, width_deg = ~np.isnan(direction_deg), 360 / SECTORS
        sector = (direction_deg[has_moved] / width_deg + 0.5).astype(int) % SECTORS
        is_horizontal = np.abs(direction_deg[has_moved] % 180 - 90) > 45
        duration_ms = np.where(scan.on_picture, scan.duration_ms, np.nan)
        unjoined = int(scan.follows.sum()) - len(every.end)
        note = f"Not counted as saccades: {counted(unjoined, 'step')} over a gap or a left-out fixation."
        return Saccades(
            fixations=cells.selection.counts(),
            notes=(*cells.notes, note) if unjoined else cells.notes,
            term=cells.term,
            counts=tuple(np.bincount(cells.cell[trial], minlength=len(cells.term.cells)).tolist()),
            mean_amplitude=over_people(cells.means(trial, amplitude)),
            horizontal=over_people(cells.means(trial[has_moved], is_horizontal), most=1),
            directions=over_people(
                _shares(cells, trial[has_moved], sector, SECTORS), width_deg * np.arange(SECTORS), most=1
            ),
            amplitudes=over_people(
                _shares(cells, trial, in_bin, bins + 1)[..., :bins],
                ((edges[:-1] + edges[1:]) / 2).round(9),
                most=1,
            ),
            too_long=int((in_bin == bins).sum()),
            amplitude_by_number=by_number(cells, trial, steps.number, amplitude),
            duration_by_number=None
            if np.isnan(duration_ms).all()
            else by_number(cells, scan.trial, fixation_numbers(scan), duration_ms),
        )


def _shares(cells: Cells, trial: Ints, point: Ints, points: int) -> Floats:
    """(cells, people, points) the share of each person's saccades that falls at each point."""
    counts = cells.sums(trial, point, points)
    return ratio(counts, counts.sum(axis=2, keepdims=True))
