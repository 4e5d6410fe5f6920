"""What the standard measures show."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.arrays import StoredArray
from analysis._base.words import capitalised, counted, joined
from analysis.inference.verdicts import Test
from analysis.methods.measures import wording
from analysis.methods.measures.areas import ELSEWHERE
from analysis.methods.measures.definitions import Measure
from analysis.methods.measures.own_columns import definition_of
from analysis.methods.measures.sizes import size_of
from analysis.pipeline.finding import Finding
from analysis.pipeline.tested import Tested
from analysis.question.balance import COUNT

# About as many rows as fit on a paper's page.
_MOST_IN_TABLE_OF_MEANS = 30


@dataclass(frozen=True)
class Key:
    measure: str
    roi: str | None = None  # None for the whole trial
    versus: tuple[str, ...] = ()  # the measure is then the ROI's less these ones' mean

    @property
    def area(self) -> str | None:
        others = self.versus[0] if len(self.versus) == 1 else f"the mean of {joined(list(self.versus))}"
        return f"{self.roi} less {others}" if self.versus else self.roi

    @property
    def title(self) -> str:
        return f"{self.measure} in {self.area}" if self.area else self.measure

    @property
    def row(self) -> dict[str, Any]:
        return {"measure": self.measure, "roi": self.area}


@dataclass(frozen=True, kw_only=True, eq=False)
class MeasureFinding(Finding):
    key: Key


@dataclass(frozen=True, kw_only=True, eq=False)
class Preference(Test):
    """Whether, within a level, an ROI gets more than those it is compared with."""

    key: Key
    level: str
    mean: float


@dataclass(frozen=True)
class Wait:
    """A waiting time, such as the time to first fixation. Its mean is restricted to a limit."""

    key: Key
    limit: float
    arrived: tuple[float, ...]  # the share of each cell's trials that reached the ROI
    plain_means: tuple[float | None, ...]  # of those trials alone. None for a difference of ROIs.


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Measures(Tested[Any]):
    """What `measures` returns. It has all that a `Result` has, and its `table` has a row for each measure.

    Attributes
    ----------
    headline
        The test of whether any measure differs.
    findings
        One for each measure, with its `key`, `means`, `difference`, `ci`, `cohens_d`, `p_population` and
        `p_pictures`.
    participants, values
        The participants' names, and their own means as an array of participants by levels by findings.

    Examples
    --------
    >>> finding = measures(study, comparison, names=["target"], only=["fixation_share"]).findings[0]
    >>> finding.key.title, round(finding.difference, 2)
    ('fixation_share in target', 0.45)
    """

    findings: tuple[MeasureFinding, ...]
    follow_up_findings: tuple[MeasureFinding, ...]  # pairs are corrected together, and so are simple effects
    preferences: tuple[Preference, ...]
    participants: tuple[str, ...]
    values: StoredArray  # (participants, cells, findings) each one's own means, NaN where there is none
    waits: tuple[Wait, ...]

    @property
    def limits(self) -> list[tuple[Key, float]]:
        return [(each.key, each.limit) for each in self.waits]

    def definition(self, key: Key) -> Measure:
        return definition_of(self.study, key.measure, bool(key.roi))

    @cached_property
    def ranked(self) -> list[MeasureFinding]:
        """The findings, with the strongest evidence first.

        Among those that pass, any that a confound explains away come last. Where p is equal, an ROI comes before the
        whole trial, since it says more, and before 'elsewhere', which only loses what the ROI gains.
        """
        return sorted(self.findings, key=self._rank)

    def _rank(self, finding: MeasureFinding) -> tuple[float, ...]:
        held = (self.held_claims or {}).get(wording.name_of(self, finding.key))
        is_explained = finding.passes and held is not None and not held.passes
        place = 2 if finding.key.roi in ELSEWHERE else finding.key.roi is None
        return not finding.passes, is_explained, *finding.rank[:2], place, -(finding.F or 0)

    @property
    def found(self) -> list[MeasureFinding]:
        return [each for each in self.ranked if each.holds_like(self.headline)]

    @property
    def claims(self) -> Mapping[str, MeasureFinding]:
        return {wording.name_of(self, each.key): each for each in self.findings}

    @property
    def lead_claim(self) -> str | None:
        is_about_one = self.headline.passes or len(self.findings) == 1
        return wording.name_of(self, self.ranked[0].key) if is_about_one else None

    @property
    def biasing(self) -> tuple[str, ...]:
        lead = self.definition(self.ranked[0].key)
        return tuple(filter(None, [COUNT * lead.rises_with_count, lead.also_rises_with]))

    def size_of(self, claim: str) -> float | None:
        return finding.difference if (finding := self.claims.get(claim)) else None

    @property
    def subject(self) -> str:
        return self.lead_claim or f"any of {counted(len(self.findings), 'measure')}"

    @property
    def particulars(self) -> str:
        size = size_of(self.ranked[0], self.definition(self.ranked[0].key))
        return size and f": {size}"

    @property
    def reach(self) -> str:
        return self.ranked[0].reach if self.headline.differs else ""

    @property
    def particulars_in_full(self) -> list[str]:
        return wording.details(self)

    @property
    def description(self) -> str:
        return wording.method_text(self)

    def results(self) -> str:
        return wording.results_text(self)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each measure."""
        return pd.DataFrame(each.key.row | each.full_row for each in self.findings)

    @property
    def more_tables(self) -> Mapping[str, pd.DataFrame]:
        keys = [each.key for each in self.findings]
        person, cell, index = np.nonzero(~np.isnan(self.values))
        people = {
            "participant": np.array(self.participants)[person],
            "level": np.array(self.term.cells)[cell],
            "measure": [keys[each].measure for each in index],
            "roi": [keys[each].area for each in index],
            "mean": self.values[person, cell, index],
        }
        leading = self.ranked[:_MOST_IN_TABLE_OF_MEANS]
        tables = {
            "means": [self._for_a_paper(each) for each in self.findings if each in leading],
            "each level": [each.key.row | row for each in self.findings for row in each.mean_rows],
            "follow-ups": [
                {"levels": each.title} | each.key.row | each.size_row for each in self.follow_up_findings
            ],
            "preferences": [_preference(each) for each in self.preferences],
            "waits": [
                each.key.row | {"limit": each.limit, "level": level, "share": arrived, "plain_mean": plain}
                for each in self.waits
                for level, arrived, plain in zip(self.term.cells, each.arrived, each.plain_means, strict=True)
            ],
        }
        own = {name: pd.DataFrame(rows) for name, rows in tables.items() if rows}
        return {**own, **super().more_tables, "participants": pd.DataFrame(people)}

    def _for_a_paper(self, finding: MeasureFinding) -> dict[str, Any]:
        """As the sentences give it: in percent where it is a share, and with the adjusted interval."""
        measure = self.definition(finding.key)
        name = capitalised(wording.name_of(self, finding.key).removeprefix("the "))
        row: dict[str, Any] = {"measure": f"{name} ({measure.unit})" if measure.unit else name}
        if not self.term.is_slope:
            row |= {
                cell: measure.number(mean) for cell, mean in zip(self.term.cells, finding.means, strict=True)
            }
        if self.term.is_signed:
            ends = [measure.change(each, with_unit=False) for each in finding.ci_adjusted or ()]
            heading = f"Slope, for each unit of {self.term.column}" if self.term.is_slope else "Difference"
            interval = "Adjusted 95% CI" if len(self.findings) > 1 else "95% CI"
            row[heading] = measure.change(finding.difference or 0, with_unit=False)
            row[interval] = f"[{', '.join(ends)}]" if ends else "–"
        size = {"cohens_d": finding.cohens_d} if self.term.is_signed else {"cohens_f": finding.cohens_f}
        return row | size | finding.adjusted_row | {"p_pictures": finding.p_pictures}

    def numbers(self) -> dict[str, Any]:
        return {
            "measures": [each.key.row | each.as_json() for each in self.findings],
            "follow_ups": [
                {"levels": each.term.levels, "within": each.term.within or None}
                | each.key.row
                | each.as_json()
                for each in self.follow_up_findings
            ],
            "preferences": [_preference(each) for each in self.preferences],
            "waits": [
                each.key.row | {"limit": each.limit, "arrived": each.arrived, "plain_means": each.plain_means}
                for each in self.waits
            ],
        }


def _preference(found: Preference) -> dict[str, Any]:
    return found.key.row | {
        "level": found.level,
        "mean": found.mean,
        **found.row,
        "p_pictures": found.p_pictures,
    }
