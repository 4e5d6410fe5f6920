"""A measure's test or mean, with each person's matched and mismatched scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, StoredArray
from analysis._base.words import ALPHA, counted, p_equals
from analysis.methods.describing import wording
from analysis.methods.describing.estimates import MeanEstimate
from analysis.methods.describing.result import Means
from analysis.methods.measures.result import Measures


def _rows(participants: Sequence[str], cells: Sequence[str], parts: Floats) -> list[dict[str, Any]]:
    rows = []
    for person, cell in np.argwhere(~np.isnan(parts).any(axis=2)):
        matched, mismatched = parts[person, cell].tolist()
        who = {"participant": participants[person]} | ({"level": cells[cell]} if cells else {})
        rows.append(who | {"matched": matched, "mismatched": mismatched, "difference": matched - mismatched})
    return rows


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Similarity(Measures):
    """What `similarity` returns for a factor or a slope. It has all that `Measures` has.

    Attributes
    ----------
    headline
        The test of whether matched less mismatched similarity depends on the factor or slope.
    parts
        Each person's mean matched and mismatched score, as an array of participants by levels by those two.

    Examples
    --------
    >>> similarity(study, comparison).parts.shape
    (10, 2, 2)
    """

    parts: StoredArray  # (participants, cells, 2) each one's mean matched and mismatched score

    @property
    def more_tables(self) -> Mapping[str, pd.DataFrame]:
        people = pd.DataFrame(_rows(self.participants, self.term.cells, self.parts))
        return {**super().more_tables, "participants": people}

    def numbers(self) -> dict[str, Any]:
        return super().numbers() | {"participants": _rows(self.participants, self.term.cells, self.parts)}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MeanSimilarity(Means):
    """What `similarity` returns without a factor or a slope. It has all that `Means` has.

    Attributes
    ----------
    estimate
        The mean of matched less mismatched similarity, with its `value`, `ci` and `p`.
    parts
        Each person's mean matched and mismatched score, as an array of participants by 1 by those two.

    Examples
    --------
    >>> similarity(study).parts.shape
    (10, 1, 2)
    """

    parts: StoredArray  # (participants, 1, 2) each one's mean matched and mismatched score

    @property
    def estimate(self) -> MeanEstimate:
        return self.means[0].estimate

    @property
    def answer(self) -> str:
        own, measure = self.estimate, self.definition(self.means[0].key)
        size = measure.change(own.value)
        if own.ci is None or own.p is None:
            return f"{measure.label} is {size} beyond other pictures', with too little data for a test."
        numbers = "{} (95% CI {} to {}), {}".format(size, *map(measure.change, own.ci), p_equals(own.p))
        if own.p > ALPHA:
            return f"{measure.label} is not shown to differ between the same picture and others: {numbers}."
        side = "higher" if own.value > 0 else "lower"
        return f"{measure.label} is {side} for the same picture than for others: {numbers}."

    @property
    def detail(self) -> str:
        differences = np.array([each["difference"] for each in self._people])
        people = counted(len(differences), "participant")
        higher = f"The same picture scores higher for {(differences > 0).sum():,} of {people}."
        return " ".join([higher, *wording.details_of(self, self.means)])

    def results(self) -> str:
        own = self.estimate
        test = (
            f"The test of this mean against 0 gave t({own.df:.1f}) = {own.t:.2f}." if own.t and own.df else ""
        )
        return " ".join(filter(None, [self.answer, test.replace("-", "−"), self.detail]))

    def methods(self) -> str:
        test = " The model's mean was tested against 0, two-sided." * (self.estimate.p is not None)
        return super().methods() + test

    @property
    def _row(self) -> dict[str, Any]:
        own = self.estimate
        low, high = own.ci or (None, None)
        row = {"measure": self.means[0].key.measure, "mean": own.value, "ci_low": low, "ci_high": high}
        return row | {name: getattr(own, name) for name in ("t", "df", "p", "people", "pictures")}

    @property
    def _people(self) -> list[dict[str, Any]]:
        return _rows(self.participants, (), self.parts)

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame([self._row])

    @property
    def more_tables(self) -> Mapping[str, pd.DataFrame]:
        return {"participants": pd.DataFrame(self._people)}

    def numbers(self) -> dict[str, Any]:
        return {"measures": [self._row | {"ci": self.estimate.ci}], "participants": self._people}
