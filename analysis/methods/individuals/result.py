"""People's scores, their reliabilities and their correlations."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from analysis._base.arrays import StoredArray, for_json
from analysis.inference.correlation import Correlation
from analysis.methods.individuals import wording
from analysis.methods.individuals.score import Grade, Score
from analysis.pipeline.result import Result

if TYPE_CHECKING:
    from analysis.methods.individuals.request import IndividualsRequest  # noqa: F401 (named in the base class)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Individuals(Result["IndividualsRequest"]):
    """What `individuals` returns. It has all that a `Result` has.

    Attributes
    ----------
    table
        Each score's split-half reliability.
    people
        A table of each person's scores.
    correlations
        Each score's correlation with each trait. `more_tables` has them as a table.
    participants, values
        The participants' names, and their scores as an array of participants by scores.

    Examples
    --------
    >>> len(individuals(study, only=["fixations"]).people)
    10
    """

    scores: tuple[Score, ...]
    correlations: tuple[Correlation, ...]
    participants: tuple[str, ...]
    values: StoredArray  # (participants, scores), NaN where there is none
    halves: StoredArray  # (2, participants, scores) in each score's most typical split
    traits: tuple[str, ...]
    trait_values: StoredArray  # (participants, traits)
    group: StoredArray  # (participants,) places in `group_names`
    group_names: tuple[str, ...]
    groups: tuple[str, ...]  # the columns that make the groups
    covariates: tuple[str, ...]
    splits: int
    splits_viewings: bool  # in place of pictures, of which there is one
    is_adjusted: bool  # people had different pictures or levels, which the scores allow for

    @property
    def ranked(self) -> list[Score]:
        """The scores that have a reliability, with the best grade first, and within a grade the highest reliability."""
        known = [(each, each.reliability.estimate) for each in self.scores if each.reliability]
        return [each for each, _ in sorted(known, key=lambda pair: ([*Grade].index(pair[0].grade), -pair[1]))]

    @property
    def best_difference(self) -> Score | None:
        """The first of the ranked scores that is a difference."""
        return next((each for each in self.ranked if each.is_difference), None)

    @property
    def strongest(self) -> list[Correlation]:
        return sorted(self.correlations, key=lambda each: (each.p_adjusted, each.p))

    @property
    def leading(self) -> Score:
        """The score that the answer speaks of."""
        return self.scores[self.strongest[0].score] if self.correlations else self.ranked[0]

    @property
    def answer(self) -> str:
        return wording.answer(self)

    @property
    def detail(self) -> str:
        return " ".join(wording.details(self))

    def methods(self) -> str:
        return wording.methods(self)

    def _reliability_rows(self) -> list[dict[str, Any]]:
        rows = []
        for score, values in zip(self.scores, self.values.T, strict=True):
            own, known = score.reliability, values[~np.isnan(values)]
            rows.append(
                score.row
                | {
                    "mean": float(known.mean()),
                    "sd": float(known.std(ddof=1)) if len(known) > 1 else None,
                    "reliability": own and own.estimate,
                    "ci": own and own.ci,
                    "half_r": own and own.half_r,
                    "people": own.people if own else len(known),
                    "pictures": round(score.pictures),
                    "p_adjusted": score.p_adjusted,
                    "verdict": str(score.grade),
                }
            )
        return rows

    def _correlation_rows(self) -> list[dict[str, Any]]:
        return [
            (score := self.scores[each.score]).row
            | {"trait": self.traits[each.trait]}
            | {name: getattr(each, name) for name in ("r", "ci", "rank_r", "people", "df", "p", "p_adjusted")}
            | {"reliability": score.reliability and score.reliability.estimate, "verdict": str(score.grade)}
            for each in self.strongest
        ]

    @property
    def table(self) -> pd.DataFrame:
        return _table(self._reliability_rows())

    @property
    def people(self) -> pd.DataFrame:
        """A row a person, with the scores that were correlated."""
        labels: dict[str, Any] = {"participant": self.participants}
        if self.groups:
            labels[", ".join(self.groups)] = [self.group_names[each] for each in self.group]
        names = [*self.traits, *(each.column for each in self.scores)]
        numbers = pd.DataFrame(np.hstack([self.trait_values, self.values]), columns=names)
        taken = {name: f"{name}_label" for name in self.traits if names.count(name) > 1}
        numbers.columns = [taken.get(name, name) for name in self.traits] + names[len(self.traits) :]
        return pd.concat([pd.DataFrame(labels), numbers], axis="columns")

    @property
    def more_tables(self) -> dict[str, pd.DataFrame]:
        correlations = {"correlations": _table(self._correlation_rows())} if self.correlations else {}
        return correlations | {"people": self.people}

    def numbers(self) -> dict[str, Any]:
        return {
            "measures": [
                row | {"scores": dict(zip(self.participants, for_json(values), strict=True))}
                for row, values in zip(self._reliability_rows(), self.values.T, strict=True)
            ],
            "correlations": self._correlation_rows(),
            "held_equal": [*self.groups, *self.covariates],
            "splits": self.splits,
        }


def _table(rows: list[dict[str, Any]]) -> pd.DataFrame:
    table = pd.DataFrame(rows)
    place, ends = list(table).index("ci"), np.array([each or (np.nan, np.nan) for each in table.pop("ci")])
    table.insert(place, "ci_high", ends[:, 1])
    table.insert(place, "ci_low", ends[:, 0])
    return table
