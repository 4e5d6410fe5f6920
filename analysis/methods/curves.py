"""Curves that describe each level: every participant has their own, and all of them weigh equally."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints, StoredArray
from analysis._base.words import joined
from analysis.methods.measures.scan import Scan, ratio
from analysis.question.comparison import Comparison
from analysis.question.selection import Selection, select
from analysis.question.term import Term
from analysis.study.model import Study

OVER_PEOPLE = (
    "Each value is a mean of the participants' own values, with a 95% t interval over participants, which holds for "
    "these images and for that value alone. No test was made."
)
# An axis ends where this share of the values is passed, so that a few far ones do not squeeze the rest.
SHARE_ON_AXIS = 0.99
# A fixation number is shown while this share of a level's trials has it.
_LEAST_SHARE_OF_TRIALS = 0.1
NUMBERS_SHOWN = "A fixation number is shown if a tenth of its curve's trials have it."


@dataclass(frozen=True, eq=False)
class Curves:
    """`x` is (points,). The others are (cells, points), and NaN where there are too few participants for them."""

    x: StoredArray
    mean: StoredArray
    low: StoredArray
    high: StoredArray
    median: StoredArray
    people: StoredArray

    @classmethod
    def stacked(cls, several: Sequence["Curves"]) -> "Curves":
        """Curves with the same `x`, as the cells of one."""
        names = [each.name for each in fields(cls)][1:]
        return cls(several[0].x, *(np.vstack([getattr(each, name) for each in several]) for name in names))

    def table(self, term: Term, x_name: str, mean_name: str) -> pd.DataFrame:
        """A row for each level and point that has a value."""
        cell, point = np.nonzero(~np.isnan(self.mean))
        values = {mean_name: self.mean, "ci_low": self.low, "ci_high": self.high, "people": self.people}
        labels = {"level": np.array(term.cells)[cell], x_name: self.x[point]}
        return pd.DataFrame(labels | {name: each[cell, point] for name, each in values.items()})


class Cells:
    """The trials that a comparison keeps, by participant and cell.

    A cell is one level, or one combination of two factors' levels. If nothing is compared, all trials are in one cell.
    """

    def __init__(self, study: Study, comparison: Comparison) -> None:
        self.selection: Selection = select(study, comparison, not comparison.has_term).of_viewers()
        self.term, trials = self.selection.term, self.selection.trials
        self.scan = Scan.of(study, comparison, trials.index.to_numpy())
        self.cell: Ints = trials["cell"].to_numpy()
        person, people = pd.factorize(trials["participant"])
        self._shape = len(self.term.cells), len(people)
        self._unit = self.cell * len(people) + person

    def together(self) -> "Cells":
        """The same trials, as one cell."""
        pooled, people = copy(self), self._shape[1]
        pooled.cell, pooled._unit, pooled._shape = 0 * self.cell, self._unit % people, (1, people)
        return pooled

    @property
    def notes(self) -> tuple[str, ...]:
        adjust = list(self.selection.comparison.adjust)
        unadjusted = [f"These are plain means, which do not hold {joined(adjust)} equal."] if adjust else []
        return (*self.selection.notes, *unadjusted)

    def sums(
        self, trial: Ints, point: Ints | int = 0, points: int = 1, values: Floats | Bools | None = None
    ) -> Floats:
        """(cells, people, points) sums of values, or else counts, of events in these trials at these points."""
        size = self._shape[0] * self._shape[1] * points
        sums = np.bincount(self._unit[trial] * points + point, values, size)
        return sums.astype(float).reshape(*self._shape, points)

    def means(self, trial: Ints, values: Floats | Bools, point: Ints | int = 0, points: int = 1) -> Floats:
        """(cells, people, points) each person's mean at each point, leaving out NaN."""
        sums = self.sums(trial, point, points, np.nan_to_num(values.astype(float)))
        return ratio(sums, self.sums(trial, point, points, ~np.isnan(values)))


def over_people(own: Floats, x: Any = (0,), most: float = np.inf, least: float = 0) -> Curves:
    """The mean curves over people, with 95% intervals that stop at `least` and `most`.

    own: (cells, people, points) each person's values, with NaN where they have none.
    """
    from scipy.special import stdtrit

    by_cell = [pd.DataFrame(each) for each in own]
    mean, error, median, people = (
        np.array([getattr(each, name)() for each in by_cell]) for name in ("mean", "sem", "median", "count")
    )
    half_width = stdtrit(people - 1, 0.975) * error
    low, high = np.clip([mean - half_width, mean + half_width], least, most)
    return Curves(np.array(x), mean, low, high, median, people)


def by_number(
    cells: Cells,
    trial: Ints,
    number: Ints,
    values: Floats,
    least: float = 0,
    most: float = np.inf,
    least_share: float = _LEAST_SHARE_OF_TRIALS,
) -> Curves:
    """Mean curves by fixation number. They leave out a number that too few of a level's trials have a value for."""
    is_known = ~np.isnan(values)
    trial, number, values = trial[is_known], number[is_known], values[is_known]
    points = number.max() + 1
    with_number = cells.sums(trial, number, points).sum(axis=1)
    is_shown = ratio(with_number, cells.sums(np.unique(trial)).sum(axis=1)) >= least_share
    own = np.where(is_shown[:, None], cells.means(trial, values, number, points), np.nan)
    numbers = np.flatnonzero(is_shown.any(axis=0))
    return over_people(own[..., numbers], numbers, most, least)


def even_edges(values: Floats, most_steps: int) -> Floats:
    """The edges of bins, from 0 in round steps until just past nearly all of the values."""
    reach = float(np.quantile(values, SHARE_ON_AXIS, method="higher")) or 1.0
    power = 10.0 ** np.floor(np.log10(reach / most_steps))
    step = next(power * each for each in (1, 2, 5, 10) if power * each * most_steps >= reach)
    return (step * np.arange(int(round(reach / step, 9)) + 2)).round(9)


def by_level(term: Term, texts: list[str | None], sizes: Floats) -> str:
    """A phrase such as 'is 3° with a and 4° with b'. A text of None is a cell without a value."""
    if not term.column:
        return f"is {texts[0]}"
    cells = [cell for cell, text in enumerate(texts) if text]
    return in_words([f"{texts[cell]} with {term.called(term.cells[cell])}" for cell in cells], sizes[cells])


def in_words(texts: list[str], sizes: Floats) -> str:
    """A phrase that lists up to three texts. Of more, it gives those of the least and the greatest size."""
    if len(texts) <= 3:
        return f"is {joined(texts)}"
    least, *_, greatest = np.argsort(sizes, kind="stable")
    return f"ranges from {texts[least]} to {texts[greatest]}"


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    return table.astype(object).where(table.notna(), None).to_dict("records")
