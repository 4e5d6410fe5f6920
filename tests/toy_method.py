"""A whole method in one file, as docs/code.md describes."""

from dataclasses import dataclass

import pandas as pd

from analysis import Request, Result
from analysis.catalogue import METHODS, Method
from analysis.question.selection import select


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Counts(Result):
    by_image: dict[str, int]

    @property
    def answer(self):
        return f"{sum(self.by_image.values())} fixations lie left of x = {self.request.left_of_px:g}."

    @property
    def table(self):
        return pd.DataFrame(self.by_image.items(), columns=["stimulus", "fixations"])

    def methods(self):
        return "We counted fixations on the left."


@dataclass(frozen=True, kw_only=True, repr=False)
class CountRequest(Request):
    left_of_px: float = 100

    name = "counts"
    title = "Fixations on the left"
    result_type = Counts
    is_slow = True

    def compute(self, study, report):
        rows = select(study, self.comparison).fixations
        return Counts(by_image=rows.loc[rows["x"] < self.left_of_px, "stimulus"].value_counts().to_dict())


METHODS.append(Method(CountRequest))
