"""What the standard measures show."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, StoredArray
from analysis._base.words import counted, joined
from analysis.inference.estimates import Estimate
from analysis.inference.verdicts import Test
from analysis.method.run import FollowUp
from analysis.method.tested import Tested
from analysis.methods.measures import wording
from analysis.methods.measures.areas import ELSEWHERE
from analysis.methods.measures.definitions import ROI_MEASURES, Measure, trial_measures
from analysis.question.term import Term


@dataclass(frozen=True)
class Key:
    measure: str
    roi: str | None = None  # None for the whole trial
    versus: tuple[str, ...] = ()  # the measure is then the ROI's less these ones' mean

    @property
    def area(self) -> str | None:
        others = self.versus[0] if len(self.versus) == 1 else f"the mean of {joined(list(self.versus))}"
        return f"{self.roi} less {others}" if self.versus else self.roi


@dataclass(frozen=True, kw_only=True, eq=False)
class Finding(FollowUp):
    """One measure. Numbers are None where the term or the data do not have them."""

    key: Key
    means: tuple[float | None, ...]  # of each cell's participants
    deviations: tuple[float | None, ...]
    difference: float | None
    ci: tuple[float, float] | None
    t: float | None
    df: float | None
    cohens_d: float | None
    partial_eta_squared: float | None
    F: float | None
    df1: float | None
    df2: float | None


@dataclass(frozen=True, kw_only=True, eq=False)
class Preference(Test):
    key: Key
    level: str
    mean: float


def finding_of(key: Key, term: Term, test: Test, estimate: Estimate, index: int, people: Floats) -> Finding:
    """people: (people, cells) means."""

    def known(value: float) -> Any:
        return float(value) if np.isfinite(value) else None

    difference, half_width, error = (
        float(each[index]) for each in (estimate.difference, estimate.half_width, estimate.standard_error)
    )
    by_cell = pd.DataFrame(people)
    return Finding(
        key=key,
        term=term,
        means=tuple(map(known, by_cell.mean())),
        deviations=tuple(map(known, by_cell.std())),
        difference=known(difference),
        ci=(difference - half_width, difference + half_width) if np.isfinite(half_width) else None,
        t=known(difference / error) if error > 1e-9 * abs(difference) else None,
        cohens_d=None if term.is_slope else known(estimate.cohens_d[index]),
        **{
            name: known(getattr(estimate, name)[index])
            for name in ("df", "partial_eta_squared", "F", "df1", "df2")
        },
        **test.values,
    )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Measures(Tested[Any]):
    findings: tuple[Finding, ...]
    follow_up_findings: tuple[Finding, ...]  # of each pair and simple effect, all corrected together
    preferences: tuple[Preference, ...]
    participants: tuple[str, ...]
    values: StoredArray  # (participants, cells, findings) means, NaN where there is none
    limits: tuple[tuple[Key, float], ...]  # of the measures that are restricted means

    def definition(self, key: Key) -> Measure:
        return (ROI_MEASURES if key.roi else trial_measures(self.study))[key.measure]

    @property
    def ranked(self) -> list[Finding]:
        """The strongest evidence first. What is gained in an ROI is lost elsewhere, so the ROI goes before that."""

        def order(each: Finding) -> tuple[float, ...]:
            return *each.rank, each.key.roi in ELSEWHERE, -(each.partial_eta_squared or 0)

        return sorted(self.findings, key=order)

    @property
    def found(self) -> list[Finding]:
        return [each for each in self.ranked if each.holds_like(self.headline)]

    @property
    def subject(self) -> str:
        if self.headline.passes:
            return wording.name_of(self, self.ranked[0].key)
        return (
            f"any of {counted(len(self.findings), 'measure')}"
            if len(self.findings) > 1
            else wording.name_of(self, self.findings[0].key)
        )

    @property
    def particulars(self) -> str:
        size = wording.size_of(self.ranked[0], self.definition(self.ranked[0].key))
        return size and f": {size}"

    @property
    def claims(self) -> Mapping[str, Test]:
        return {wording.name_of(self, each.key): each for each in self.findings}

    @property
    def lead_claim(self) -> str | None:
        return self.subject if self.headline.passes else None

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
        return pd.DataFrame(map(_row, self.findings))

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
        tables = {
            "follow-ups": [
                {"levels": each.title} | _row(each, with_means=False) for each in self.follow_up_findings
            ],
            "preferences": [_preference(each) for each in self.preferences],
        }
        own = {name: pd.DataFrame(rows) for name, rows in tables.items() if rows}
        return {**own, **super().more_tables, "participants": pd.DataFrame(people)}

    def numbers(self) -> dict[str, Any]:
        def entry(finding: Finding) -> dict[str, Any]:
            return _row(finding, with_means=False) | {
                name: getattr(finding, name) for name in ("means", "ci", "t", "df", "F", "df1", "df2")
            }

        return {
            "measures": [entry(each) for each in self.findings],
            "follow_ups": [
                {"levels": each.term.levels, "within": each.term.within or None} | entry(each)
                for each in self.follow_up_findings
            ],
            "preferences": [_preference(each) for each in self.preferences],
        }


def _row(finding: Finding, with_means: bool = True) -> dict[str, Any]:
    means = {
        f"mean {cell}": mean
        for cell, mean in zip(finding.term.cells, finding.means, strict=True)
        if with_means
    }
    low, high = finding.ci or (None, None)
    sizes = {"difference": finding.difference, "ci_low": low, "ci_high": high, "cohens_d": finding.cohens_d}
    return {
        "measure": finding.key.measure,
        "roi": finding.key.area,
        **means,
        **sizes,
        "partial_eta_squared": finding.partial_eta_squared,
        **finding.row,
    }


def _preference(found: Preference) -> dict[str, Any]:
    return {
        "measure": found.key.measure,
        "roi": found.key.area,
        "level": found.level,
        "mean": found.mean,
        **found.row,
    }
