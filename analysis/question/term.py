"""The effect that a comparison asks about, with its levels spelt out, and the words for it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, Ints
from analysis._base.errors import GazediffError, listed
from analysis._base.words import joined
from analysis.question.comparison import Comparison, check_names
from analysis.question.covariates import title_of
from analysis.study.model import Study

MOST_LEVELS = 12


@dataclass(frozen=True)
class Term:
    """A cell is a level within a level of the `other` factor. Cells count through the levels first.

    A slope has two levels too, its lower and upper half, which only pictures and means use.
    """

    column: str
    levels: tuple[str, ...]
    colours: tuple[int, ...]  # each level's place among all of the column's, so that it keeps its colour
    is_slope: bool = False
    other: str = ""
    other_levels: tuple[str, ...] = ("",)
    adjust: tuple[str, ...] = ()
    within: str = ""  # for a simple effect, its level of the other factor

    @property
    def cells(self) -> list[str]:
        return [
            f"{level}, {other}" if other else level for other in self.other_levels for level in self.levels
        ]

    def called(self, cell: str) -> str:
        """In a sentence, where a level that is a bare number would be taken for a result."""
        is_number = cell.lstrip("-").replace(".", "", 1).isdecimal()
        return f"{self.column} = {cell}" if is_number else cell

    @property
    def is_signed(self) -> bool:
        """Whether the effect is one number, with a direction."""
        return len(self.levels) == 2 and len(self.other_levels) <= 2

    def effect_of(self, cells: Floats) -> Floats:
        """From (cells, ...) means: the difference, or that of differences, or else their standard deviation."""
        table = cells.reshape(len(self.other_levels), len(self.levels), *cells.shape[1:])
        if self.is_signed:
            differences = table[:, 0] - table[:, 1]
            return differences[0] - differences[1] if self.other else differences[0]
        return (
            table
            - table.mean(axis=1, keepdims=True)
            - (table.mean(axis=0) - cells.mean(axis=0) if self.other else 0)
        ).std(axis=(0, 1))

    @property
    def has_classes(self) -> bool:
        """Whether there is something for a decoder to name."""
        return not (self.is_slope or self.other)

    @property
    def effect(self) -> str:
        """What the effect is, as a title."""
        levels = [f"({level})" if " + " in level else level for level in self.levels]
        own = f"slope on {self.column}" if self.is_slope else " − ".join(levels)
        if not self.is_signed:
            return f"{self.column} × {self.other}" if self.other else "variation between levels"
        return f"{own}, {' less '.join(self.other_levels)}" if self.other else own

    @property
    def _between(self) -> str:
        if len(self.levels) > 3:
            return f"between the {len(self.levels)} levels of {self.column}"
        return f"between {joined(list(self.levels))}"

    @property
    def _given(self) -> str:
        return f", given {joined([title_of(name) for name in self.adjust])}," if self.adjust else ""

    def claim(self, subject: str = "gaze") -> str:
        """As in 'gaze differs between a and b'."""
        if self.other:
            return f"the effect of {self.column} on {subject}{self._given} differs with {self.other}"
        return (
            subject
            + self._given
            + (f" changes with {self.column}" if self.is_slope else f" differs {self._between}")
        )

    def noun(self, subject: str = "gaze") -> str:
        """As in 'difference in gaze between a and b'."""
        if self.other:
            return f"interaction of {self.column} and {self.other} in {subject}{self._given}"
        own = (
            f"change in {subject} with {self.column}"
            if self.is_slope
            else f"difference in {subject} {self._between}"
        )
        return own + self._given


# Of gaze that is described as it is.
NO_TERM = Term("", ("all trials",), (0,))


def term_of(study: Study, comparison: Comparison, is_wanted: pd.Series) -> tuple[Term, Ints]:
    """The term among the wanted trials, and each of the study's trials' cell: -1 if it has none."""
    _check(study, comparison)
    if comparison.slope:
        values = study.trials[comparison.slope].where(is_wanted)
        if values.nunique() < 2:
            raise GazediffError(f"'{comparison.slope}' has only one value here, so it has no slope.")
        # Of the halves that the median can make, the more equal.
        is_high = min(
            values > values.median(),
            values >= values.median(),
            key=lambda high: abs(high[is_wanted].mean() - 0.5),
        )
        level = np.where(values.isna(), -1, np.where(is_high, 0, 1))
        names, colours = [f"higher {comparison.slope}", f"lower {comparison.slope}"], [-1, -2]
    else:
        members = [[each] for each in comparison.levels or _present(study, comparison.factor, is_wanted)]
        if comparison.against:
            members = [list(comparison.levels), list(comparison.against)]
        level = _codes(study, comparison.factor, members)
        names = [" + ".join(own) for own in members]
        colours = [
            study.levels(comparison.factor).index(own[0]) if len(own) == 1 else -1 - side
            for side, own in enumerate(members)
        ]
    others = [""]
    if comparison.interaction:
        others = _present(study, comparison.interaction, is_wanted & (level >= 0))
        other = _codes(study, comparison.interaction, [[each] for each in others])
        level = np.where((level < 0) | (other < 0), -1, level + len(names) * other)
    term = Term(
        comparison.column,
        tuple(names),
        tuple(colours),
        bool(comparison.slope),
        comparison.interaction,
        tuple(others),
        comparison.adjust,
    )
    return term, np.where(is_wanted, level, -1)


def _check(study: Study, comparison: Comparison) -> None:
    usable = [*study.factors, *(["trial"] if comparison.slope and study.has("trial") else [])]
    for name in filter(None, [comparison.column, comparison.interaction, comparison.item]):
        if name not in usable:
            known = f"Its factors are {listed(study.factors)}." if study.factors else "It has none."
            raise GazediffError(f"The study has no factor '{name}'. {known}")
        if study.columns[name].belongs_to == "fixation":
            raise _changes_within_trials(study, name)
    if comparison.slope and not study.columns[comparison.slope].is_number:
        raise GazediffError(
            f"A slope needs numbers, and '{comparison.slope}' has {listed(study.levels(comparison.slope), 4)}. "
            "Compare its levels instead."
        )
    if (
        comparison.item
        and (study.trial_labels.groupby("stimulus", observed=True)[comparison.item].nunique() > 1).any()
    ):
        raise GazediffError(
            f"'{comparison.item}' must name pictures, but one image has several values of it."
        )
    levels = comparison.levels + comparison.against or (
        study.levels(comparison.factor) if comparison.factor else ()
    )
    check_names(
        study, [*((comparison.factor, level) for level in levels[: MOST_LEVELS + 1]), *comparison.where]
    )
    for name in filter(None, [comparison.interaction, "" if comparison.levels else comparison.factor]):
        spellings = pd.Series(study.levels(name))
        for twin in spellings[spellings.str.casefold().duplicated()]:
            check_names(study, [(name, twin)])


def _present(study: Study, column: str, is_wanted: pd.Series) -> list[str]:
    seen = set(study.trial_labels.loc[is_wanted, column].unique())
    levels = [level for level in study.levels(column) if level in seen]
    if len(levels) < 2:
        raise GazediffError(f"'{column}' has fewer than two levels here, so there is nothing to compare.")
    if len(levels) > MOST_LEVELS:
        advice = "Ask for its slope instead." if study.columns[column].is_number else "Choose some of them."
        raise GazediffError(
            f"'{column}' has {len(levels):,} levels, and at most {MOST_LEVELS} can be compared. {advice}"
        )
    return levels


def _codes(study: Study, column: str, members: list[list[str]]) -> Ints:
    labels = study.trial_labels[column].cat
    code_of = {label: code for code, own in enumerate(members) for label in own}
    return np.array([code_of.get(label, -1) for label in labels.categories])[labels.codes]


def _changes_within_trials(study: Study, column: str) -> GazediffError:
    rows = study.fixations
    row = rows[rows[column].groupby(study.trial_id).transform("nunique") > 1].iloc[0]
    trial = f"trial {row['trial']}" if study.has("trial") else "the viewing"
    return GazediffError(
        f"'{column}' changes within {trial} of participant '{row['participant']}' on image '{row['stimulus']}'. "
        "A trial has one level: correct the table, or give each viewing its own number in a 'trial' column."
    )
