"""Each measure's mean, and how ROIs stand against chance and each other."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.arrays import StoredArray
from analysis._base.words import ALPHA, capitalised
from analysis.methods.describing import wording
from analysis.methods.describing.estimates import MeanEstimate
from analysis.methods.measures.definitions import Measure
from analysis.methods.measures.own_columns import definition_of
from analysis.methods.measures.result import Key, Wait
from analysis.pipeline.result import Result

_USUAL_MEASURE = "fixation_share"


@dataclass(frozen=True)
class Baseline:
    chance: float  # the plain mean over the trials
    excess: MeanEstimate | None  # of the values over their chance; None where too few trials reach the ROI


@dataclass(frozen=True, kw_only=True, eq=False)
class Mean:
    """A measure's mean, in whole trials or in one ROI. If the key has a `versus`, it is a difference between ROIs."""

    key: Key
    estimate: MeanEstimate
    by_area: Baseline | None = None
    by_others: Baseline | None = None  # None too where other pictures give no baseline
    p_adjusted: float | None = None  # of a difference as it is
    p_chance: float | None = None  # adjusted, that it lies beyond all of its baselines

    @property
    def baselines(self) -> list[Baseline]:
        return [each for each in (self.by_area, self.by_others) if each]

    @property
    def tests(self) -> list[MeanEstimate | None]:
        """The tests that must all pass, in the same direction. A difference between ROIs must also differ from 0."""
        return [each.excess for each in self.baselines] + [self.estimate] * bool(self.key.versus)

    @property
    def p_chance_unadjusted(self) -> float | None:
        """A claim that needs several tests to pass is tested by the largest of their p-values."""
        tests = [(each.value > 0, each.p) for each in self.tests if each and each.p is not None]
        if not self.baselines or len(tests) < len(self.tests):
            return None
        return max(p for _, p in tests) if len({is_above for is_above, _ in tests}) == 1 else 1.0

    @property
    def direction(self) -> int:
        """1 above chance, -1 below it, and 0 where neither is shown."""
        if self.p_chance is None or self.p_chance > ALPHA or not (first := self.tests[0]):
            return 0
        return 1 if first.value > 0 else -1

    @property
    def is_beyond_chance(self) -> bool:
        """Whether it exceeds both what the ROI's size would give and what its place would give."""
        return bool(self.direction and self.by_others)

    @property
    def row(self) -> dict[str, Any]:
        own, is_pair = self.estimate, bool(self.key.versus)
        low, high = own.ci or (None, None)
        row = self.key.row | {"difference" if is_pair else "mean": own.value, "ci_low": low, "ci_high": high}
        row |= {"t": own.t, "df": own.df, "p": own.p, "p_adjusted": self.p_adjusted} if is_pair else {}
        return row | {
            "chance_by_area": self.by_area and self.by_area.chance,
            "chance_by_others": self.by_others and self.by_others.chance,
            "p_chance": self.p_chance,
            "verdict": wording.verdict_of(self),
            "people": own.people,
            "pictures": own.pictures,
        }

    @property
    def chance_rows(self) -> list[dict[str, Any]]:
        """A table row for each chance level that was tested."""
        rows = []
        for name, baseline in (("area", self.by_area), ("others", self.by_others)):
            if baseline and (excess := baseline.excess):
                low, high = excess.ci or (None, None)
                sizes = {
                    "level_of_chance": baseline.chance,
                    "excess": excess.value,
                    "ci_low": low,
                    "ci_high": high,
                }
                test = {name: getattr(excess, name) for name in ("t", "df", "p", "people", "pictures")}
                rows.append(self.key.row | {"baseline": name} | sizes | test)
        return rows


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Means(Result[Any]):
    """What `means` returns. It has all that a `Result` has, and its `table` has a row for each measure.

    Attributes
    ----------
    means
        One for each measure, of whole trials or of an ROI. Its `estimate` has a `value` and a `ci`, and its
        `p_chance` tests the ROI against chance.
    pairs
        The same for the differences between ROIs.

    Examples
    --------
    >>> first = means(study, Comparison(), only=["fixation_share"]).means[0]
    >>> first.key.title, round(first.estimate.value, 2)
    ('fixation_share in target', 0.48)
    """

    means: tuple[Mean, ...]
    pairs: tuple[Mean, ...]
    participants: tuple[str, ...]
    values: StoredArray  # (participants, means and then pairs) each one's own mean, NaN where there is none
    waits: tuple[Wait, ...]
    steps: tuple[str, ...]  # of the model
    paths: int  # the most scanpaths that a trial's chance was taken from
    others: str  # what lent them: "pictures", or "trials" where ROIs vary by trial
    allows_for_length: bool  # the chance by others was adjusted to each trial's own length

    def definition(self, key: Key) -> Measure:
        return definition_of(self.study, key.measure, bool(key.roi))

    @property
    def tested(self) -> list[Mean]:
        """The means and pairs that were tested against chance. They are corrected together."""
        return [each for each in (*self.means, *self.pairs) if each.p_chance is not None]

    @property
    def groups(self) -> list[list[Mean]]:
        """A measure's means in all ROIs with its pairs, or a whole trial's alone. The first gives the answer."""
        groups: dict[tuple[bool, str], list[Mean]] = {}
        for each in (*self.means, *self.pairs):
            groups.setdefault((each.key.roi is None, each.key.measure), []).append(each)
        return [groups[key] for key in sorted(groups, key=lambda key: (key[0], key[1] != _USUAL_MEASURE))]

    @property
    def group_names(self) -> list[str]:
        return [
            self.definition(first.key).label + (" in the ROIs" if first.key.roi else "")
            for first, *_ in self.groups
        ]

    def values_of(self, mean: Mean) -> StoredArray:
        """(participants,) each person's own value of this mean."""
        return self.values[:, (*self.means, *self.pairs).index(mean)]

    @property
    def answer(self) -> str:
        return wording.answer_of(self, self.groups[0])

    @property
    def detail(self) -> str:
        return " ".join([*wording.details_of(self, self.groups[0]), *wording.other_measures(self)])

    def results(self) -> str:
        return wording.results_text(self)

    def methods(self) -> str:
        return wording.method_text(self)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each measure, of whole trials and of each ROI."""
        return pd.DataFrame(each.row for each in self.means)

    @property
    def more_tables(self) -> Mapping[str, pd.DataFrame]:
        everything = (*self.means, *self.pairs)
        tables = {
            "pairs": [each.row for each in self.pairs],
            "against chance": [row for each in everything for row in each.chance_rows],
            "waits": [_wait_row(each) for each in self.waits],
            "participants": [
                {"participant": self.participants[person]}
                | self.means[index].key.row
                | {"mean": self.values[person, index]}
                for person, index in np.argwhere(~np.isnan(self.values[:, : len(self.means)]))
            ],
        }
        return {name: pd.DataFrame(rows) for name, rows in tables.items() if rows}

    def for_a_paper(self, mean: Mean) -> dict[str, Any]:
        """A table row with the numbers as the sentences give them, so with shares in percent."""
        measure, own, is_pair = self.definition(mean.key), mean.estimate, bool(mean.key.versus)

        def number(value: float) -> str:
            return measure.change(value, with_unit=False) if is_pair else measure.number(value)

        row: dict[str, Any] = {"measure": capitalised(measure.title)}
        row |= {"roi": mean.key.area} if mean.key.roi else {}
        row |= {"difference" if is_pair else "mean": number(own.value)}
        row |= {"95% CI": "[{}, {}]".format(*map(number, own.ci)) if own.ci else None}
        row |= {"p_adjusted": mean.p_adjusted}
        for name, baseline in (("area", mean.by_area), (f"other {self.others}", mean.by_others)):
            row[f"Chance by {name}"] = baseline and number(baseline.chance)
        return row | {"p_chance": mean.p_chance, "pictures": own.pictures}

    def numbers(self) -> dict[str, Any]:
        def as_json(mean: Mean) -> dict[str, Any]:
            return mean.row | {"ci": mean.estimate.ci, "against_chance": mean.chance_rows}

        return {
            "measures": [as_json(each) for each in self.means],
            "pairs": [
                as_json(each) | {"roi": each.key.roi, "versus": each.key.versus} for each in self.pairs
            ],
            "waits": [_wait_row(each) for each in self.waits],
        }


def _wait_row(wait: Wait) -> dict[str, Any]:
    return wait.key.row | {
        "limit": wait.limit,
        "share reaching": wait.arrived[0],
        "plain_mean": wait.plain_means[0],
    }
