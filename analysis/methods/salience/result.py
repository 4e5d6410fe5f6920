"""How well each map predicts gaze."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from analysis._base.arrays import StoredArray
from analysis.methods.curves import Curves, records
from analysis.methods.describing.estimates import MeanEstimate
from analysis.methods.salience import wording
from analysis.methods.salience.gains import InformationGain
from analysis.methods.salience.levels import LevelScores
from analysis.pipeline.result import Result
from analysis.question.salience.maps import CENTRE, PEOPLE
from analysis.question.term import NO_TERM, Term

LEAST_SHARE_OF_TRIALS = 0.05  # that must have a fixation number, for its scores to be given
COLUMNS = {
    "nss": "nss",
    "auc": "auc",
    "sauc": "shuffled_auc",
    "cc": "correlation",
    "ig": "information_gain_bits",
}


@dataclass(frozen=True, eq=False)
class MapScore:
    map: str
    score: str  # a key of `COLUMNS`
    mean: MeanEstimate
    by_number: Curves  # of all levels together
    by_level: Curves | None = None  # by fixation number too


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Salience(Result[Any]):
    """What `salience` returns. It has all that a `Result` has.

    The maps 'centre' and 'people' are the floor and the ceiling.

    Attributes
    ----------
    table
        A row for each map, with its scores.
    by_trial
        A table of every trial's scores.
    gains
        What each map adds to the centre, and to each other map, in bits per fixation.
    differences
        The differences between two maps' gains.
    more_tables
        The gains, and the scores by fixation number.

    Examples
    --------
    >>> len(salience(study, Comparison(), maps=["centre"]).by_trial) > 0
    True
    """

    term: Term
    scores: tuple[MapScore, ...]
    gains: tuple[InformationGain, ...]  # over the centre, and over another map with the centre
    differences: tuple[InformationGain, ...]  # between two maps' gains over the centre
    centre_bits: float | None  # the centre's own gain, over gaze that is spread evenly
    trial_id: StoredArray
    values: StoredArray  # (trials, scores)
    steps: tuple[str, ...]  # of the model
    tested: LevelScores | None

    @property
    def levels(self) -> LevelScores | None:
        """The test of the comparison's term, if it has one."""
        return self.tested and self.tested.attached(self.request, self.study)

    @property
    def maps(self) -> list[str]:
        """The names of the maps, without the floor and the ceiling."""
        return list(dict.fromkeys(each.map for each in self.scores if each.map not in (CENTRE, PEOPLE)))

    def of(self, score: str) -> dict[str, MapScore]:
        """One score of each map.

        A study of one picture has no shuffled AUC or information gain, and one person no ceiling.
        """
        return {each.map: each for each in self.scores if each.score == score}

    @property
    def answer(self) -> str:
        return levels.answer if (levels := self.levels) else wording.answer_of(self)

    @property
    def detail(self) -> str:
        if levels := self.levels:
            return " ".join(filter(None, [levels.detail, wording.excess_explained(levels)]))
        return wording.detail_of(self)

    def results(self) -> str:
        overall = f"{wording.answer_of(self)} {wording.detail_of(self, in_full=True)}".strip()
        return f"{overall}\n\n{levels.results()}" if (levels := self.levels) else overall

    def methods(self) -> str:
        return "\n\n".join([wording.method_text(self), *([self.levels.methods()] if self.levels else [])])

    @property
    def account(self) -> list[str]:
        own = levels.account if (levels := self.levels) else []
        return list(dict.fromkeys([*super().account, *own]))

    @property
    def table(self) -> pd.DataFrame:
        """A row for each map."""
        return pd.DataFrame(self._rows(with_intervals=False))

    def _rows(self, with_intervals: bool) -> list[dict[str, Any]]:
        rows = []
        for name in dict.fromkeys(each.map for each in self.scores):
            row: dict[str, Any] = {"map": name}
            for score, column in COLUMNS.items():
                found = self.of(score).get(name)
                row[column] = found and found.mean.value
                row |= {f"{column}_ci": found and found.mean.ci} if with_intervals else {}
            rows.append(row)
        return rows

    @property
    def by_trial(self) -> pd.DataFrame:
        """A row for each trial, with its columns and every score, named as in `nss:centre`."""
        trials = self.study.trial_labels[list(self.study.trials)].iloc[self.trial_id].reset_index(drop=True)
        names = [f"{each.score}:{each.map}" for each in self.scores]
        rows = trials.assign(**dict(zip(names, self.values.T.astype(float).round(6), strict=True)))
        return rows.assign(simulated=1) if self.simulated else rows

    def _by_fixation(self, by_level: bool) -> pd.DataFrame:
        tables = []
        for each in self.scores:
            curves, term = (each.by_level, self.term) if by_level else (each.by_number, NO_TERM)
            if curves:
                own = curves.table(term, "fixation", "mean").drop(columns=[] if by_level else ["level"])
                tables.append(own.assign(map=each.map, score=COLUMNS[each.score])[["map", "score", *own]])
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()

    @property
    def _own_tables(self) -> dict[str, pd.DataFrame]:
        return {
            "gains": pd.DataFrame(each.row("beyond") for each in self.gains),
            "differences": pd.DataFrame(each.row("less") for each in self.differences),
            "by fixation": self._by_fixation(by_level=False),
            "by level and fixation": self._by_fixation(by_level=True),
        }

    @property
    def more_tables(self) -> Mapping[str, pd.DataFrame]:
        tables = {name: each for name, each in self._own_tables.items() if len(each)}
        if levels := self.levels:
            return {"between levels": levels.table, **tables, **levels.more_tables}
        return tables

    def numbers(self) -> dict[str, Any]:
        between = self.levels and self.levels.as_json()
        return {
            "detail": self.detail,
            "maps": self._rows(with_intervals=True),
            "centre_bits": self.centre_bits,
            **{name.replace(" ", "_"): records(each) for name, each in self._own_tables.items()},
            "between_levels": between,
        }
