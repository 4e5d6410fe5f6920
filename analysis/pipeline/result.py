"""What every method gives back."""

import html
from collections.abc import Mapping
from copy import copy
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

import pandas as pd

from analysis._base.references import cited_in
from analysis._base.version import __version__
from analysis.question.comparison import Comparison
from analysis.question.design import NotTested
from analysis.question.selection import FixationCounts
from analysis.study.model import Study

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Asked = TypeVar("Asked")
_MOST_ROWS, _MOST_CHARS = 12, 2_900


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result(Generic[Asked]):
    """What every method returns. Printed, or as the last line of a notebook's cell, it shows its answer and its table.

    `plot()` draws its main figure with matplotlib. `methods()` and `results()` write paragraphs for a paper, and
    `as_json()` gives what the command line prints. The result of a test also has a `headline` with its `verdict`, and
    `p`, `p_population`, `pairs`, `simple_effects` and `confounds`.

    Attributes
    ----------
    answer
        The answer, in one plain sentence.
    detail
        What a reader needs next.
    table
        The main numbers, as a DataFrame.
    more_tables
        Further DataFrames, by name.
    fixations
        How many fixations were used, and how many were left out for each reason.
    not_tested
        The images that could not be tested, each with its reason.
    notes
        Whatever else was left out or assumed.
    request
        What was asked.

    Examples
    --------
    >>> result = compare(study, comparison)
    >>> print(result.answer)
    Gaze differs between sound and without_sound ...
    >>> result.plot().savefig("answer.png")
    """

    fixations: FixationCounts = FixationCounts()  # noqa: RUF009 (frozen)
    not_tested: tuple[NotTested, ...] = ()
    notes: tuple[str, ...] = ()
    version: str = __version__

    def attached(self, request: Asked, study: Study) -> Self:
        """Request and study are not stored in the result: it is stored under them."""
        result = copy(self)
        vars(result).update(_request=request, _study=study)
        return result

    @property
    def request(self) -> Asked:
        return vars(self)["_request"]

    @property
    def study(self) -> Study:
        return vars(self)["_study"]

    @property
    def comparison(self) -> Comparison:
        return vars(self)["_request"].comparison

    @property
    def simulated(self) -> bool:
        return self.study.simulated

    @property
    def answer(self) -> str:
        """One plain sentence."""
        raise NotImplementedError

    @property
    def detail(self) -> str:
        """What a reader needs next."""
        return ""

    @property
    def table(self) -> pd.DataFrame:
        raise NotImplementedError

    @property
    def more_tables(self) -> Mapping[str, pd.DataFrame]:
        return {}

    @property
    def preparation(self) -> list[str]:
        return vars(self)["_request"].preparation(self.study)

    @property
    def account(self) -> list[str]:
        """How the result came about, and all that it leaves out."""
        return [self.fixations.describe(), *self.preparation, *self.notes]

    @property
    def cites(self) -> tuple[str, ...]:
        """The works that `methods` names, as in 'Lee et al., 2019'."""
        return cited_in(self.methods())

    def methods(self) -> str:
        """A paragraph for a paper's methods section, from the settings that were used."""
        raise NotImplementedError

    def results(self) -> str:
        """A paragraph for a paper's results section."""
        return f"{self.answer} {self.detail}".strip()

    def plot(self, stimulus: str | None = None) -> "Figure":
        """The main figure, drawn by matplotlib. Where that shows one image, `stimulus` chooses it."""
        from analysis.catalogue import plot

        return plot(self, stimulus)

    def numbers(self) -> dict[str, Any]:
        """Its own part of `as_json`."""
        return {"table": self.table.astype(object).where(self.table.notna(), None).to_dict("records")}

    def as_json(self) -> dict[str, Any]:
        request = vars(self)["_request"]
        return {
            "answer": self.answer,
            **self.numbers(),
            "not_tested": [asdict(each) for each in self.not_tested],
            "fixations": asdict(self.fixations),
            "notes": self.notes,
            "simulated": self.simulated,
            "comparison": asdict(self.comparison),
            "request": request.as_json(),
            "shuffles": request.shuffles,
            "seed": request.seed,
            "version": self.version,
        }

    @property
    def lead(self) -> str:
        return f"Simulated data. {self.answer}" if self.simulated else self.answer

    def __repr__(self) -> str:
        table = self.table.to_string(
            max_rows=_MOST_ROWS, max_cols=10, max_colwidth=24, float_format="{:.3g}".format
        )
        return f"{type(self).__name__}: {self.lead}\n{table}"[:_MOST_CHARS]

    def _repr_html_(self) -> str:
        table = self.table.to_html(
            max_rows=2 * _MOST_ROWS, index=False, na_rep="–", float_format="{:.3g}".format
        )
        return f"<p><strong>{html.escape(self.lead)}</strong> {html.escape(self.detail)}</p>{table}"
