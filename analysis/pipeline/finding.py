"""All that is reported of one effect: its means, difference, interval and tests, and how much data it rests on."""

from dataclasses import dataclass, fields
from typing import Any

from analysis.inference.verdicts import Test
from analysis.pipeline.run import FollowUp
from analysis.pipeline.sentences import reach_of

Interval = tuple[float, float]


@dataclass(frozen=True, kw_only=True, eq=False)
class Size:
    """What a mixed model estimates. Tuples have a value for each of the term's cells.

    Numbers are None where the term or the data do not have them. Intervals take people and pictures for samples.
    """

    means: tuple[float | None, ...]  # marginal means
    mean_cis: tuple[Interval | None, ...]
    deviations: tuple[float | None, ...]  # of single trials, from all sources; the unit of d
    people_by_cell: tuple[int, ...]
    pictures_by_cell: tuple[int, ...]
    people: int
    pictures: int
    at: tuple[float, ...] = ()  # for a slope, the values of its column that the two levels stand for
    difference: float | None = None  # of the means, or a slope
    ci: Interval | None = None
    ci_adjusted: Interval | None = None  # holds together with those of its family
    cohens_d: float | None = None
    cohens_f: float | None = (
        None  # where the effect has no direction: its SD over the cells, in the unit of d
    )
    t: float | None = None
    F: float | None = None
    df1: float | None = None
    df: float | None = None  # of t, and of F's denominator
    p_model: float | None = None  # of t or F, uncorrected

    @property
    def partial_eta_squared(self) -> float | None:
        if self.F is None or self.df1 is None or self.df is None:
            return None
        return self.F * self.df1 / (self.F * self.df1 + self.df)


@dataclass(frozen=True, kw_only=True, eq=False)
class Finding(Size, FollowUp):
    """A sentence, a row of a table and a mark in a figure each come from one of these."""

    @classmethod
    def of(cls, size: Size, test: Test, **more: Any) -> Any:
        return cls(**{each.name: getattr(size, each.name) for each in fields(Size)}, **test.values, **more)

    @property
    def is_estimated(self) -> bool:
        """Not if a level has no trial with this measure."""
        return self.means[0] is not None

    @property
    def reach(self) -> str:
        return reach_of(self, self.people, self.pictures)

    @property
    def p_of_reach(self) -> float:
        """The p of the most general claim that it allows, which is the p that goes with its interval."""
        return max(self.deciding_p, self.p_pictures or 0) if self.differs_over_pictures else self.deciding_p

    @property
    def is_of_these_pictures(self) -> bool:
        """Whether it holds on these pictures, but not for pictures in general. Its interval is for the latter."""
        return self.differs_in_population and self.p_pictures is not None and not self.differs_over_pictures

    @property
    def size_row(self) -> dict[str, Any]:
        """For tables. A slope is no difference of the means, so it has its own heading."""
        low, high = self.ci or (None, None)
        adjusted_low, adjusted_high = self.ci_adjusted or (None, None)
        return {
            "slope" if self.term.is_slope else "difference": self.difference,
            "ci_low": low,
            "ci_high": high,
            "adjusted_ci_low": adjusted_low,
            "adjusted_ci_high": adjusted_high,
            "cohens_d": self.cohens_d,
            "cohens_f": self.cohens_f,
            "partial_eta_squared": self.partial_eta_squared,
            **{name: getattr(self, name) for name in ("t", "F", "df1", "df", "p_model")},
            "p": self.p,
            "p_adjusted": self.p_adjusted,
            "p_population": self.p_population,
            "p_pictures": self.p_pictures,
            "verdict": str(self.verdict),
            "people": self.people,
            "pictures": self.pictures,
        }

    @property
    def full_row(self) -> dict[str, Any]:
        means = {f"mean {cell}": mean for cell, mean in zip(self.term.cells, self.means, strict=True)}
        return means | self.size_row

    @property
    def mean_rows(self) -> list[dict[str, Any]]:
        """One for each cell."""
        cells = zip(
            self.term.cells,
            self.means,
            self.mean_cis,
            self.deviations,
            self.people_by_cell,
            self.pictures_by_cell,
            strict=True,
        )
        return [
            {"level": cell, "mean": mean, "ci_low": ci and ci[0], "ci_high": ci and ci[1], "sd": sd}
            | {"people": people, "pictures": pictures}
            for cell, mean, ci, sd, people, pictures in cells
        ]

    def as_json(self) -> dict[str, Any]:
        names = ("means", "mean_cis", "difference", "ci", "ci_adjusted", "people_by_cell", "pictures_by_cell")
        return self.size_row | {name: getattr(self, name) for name in names} | {"df2": self.df}
