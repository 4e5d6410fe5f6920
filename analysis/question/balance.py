"""What else differs between the levels, and so could pass for their effect, and how it is held equal."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np
import pandas as pd

from analysis._base.errors import GazediffError
from analysis._base.words import ALPHA, joined
from analysis.question.confounds.association import association
from analysis.question.confounds.gaps import with_equal_gaps
from analysis.question.confounds.lengths import lengths_of, with_equal_lengths
from analysis.question.covariates import (
    LOST,
    MOST_LABELS,
    ORDER,
    as_columns,
    covariate,
    covariate_names,
    title_of,
)
from analysis.question.design import Design, design_of, testable
from analysis.question.selection import Selection, select
from analysis.study.roles import roles_of

Role = Literal["design", "outcome", "recording"]
VIEWING, COUNT = "viewing time", "fixation count"
# The study's own columns are screened generously, as Maldonado and Greenland (1993) advise.
_MOST_P = {"design": 0.2, "recording": ALPHA}
_INSEPARABLE = 0.975
CRITERION = (
    "A column of the design was tried as a confound if it went with the effect at p ≤ .2 (Maldonado & Greenland, "
    "1993), and a property of the recording at p ≤ .05. Outcomes, which follow the trial, were not."
)


@dataclass(frozen=True)
class Imbalance:
    """A row of the table of balance."""

    column: str
    by_cell: tuple[str, ...]
    correlation: float  # with the term, from 0 to 1
    p: float
    role: Role
    is_unbalanced: bool  # it goes with the term enough to be worth holding equal
    is_inseparable: bool = False  # and so closely that nothing would be left to compare
    is_confound: bool = False  # holding it equal moves the answer, which only a test can tell

    @property
    def title(self) -> str:
        return title_of(self.column)


@dataclass(frozen=True, eq=False)
class Equalised:
    selection: Selection  # perhaps of a changed copy of the study
    steps: tuple[str, ...]  # a methods sentence for each thing that was done
    is_random: bool  # another generator would give other data


@lru_cache(maxsize=2)
def balance_of(design: Design) -> tuple[Imbalance, ...]:
    """A row for the trials' lengths, lost data, trial order, and each other column that varies."""
    if design.rows:
        design = design.only(design.is_tested)
    return (*_length_rows(design), *_column_rows(design))


def held_equal(design: Design, imbalances: Sequence[Imbalance], rng: np.random.Generator) -> Equalised:
    """The design's selection, with all of these made alike between the levels."""
    if tied := [each.title for each in imbalances if each.is_inseparable]:
        raise GazediffError(f"'{design.term.column}' cannot be told apart from {joined(tied)}.")
    names = [each.column for each in imbalances]
    selection, changes = design.selection, []
    adjusted = [name for name in names if name not in (VIEWING, COUNT)]
    # Gaps come first, since one at a trial's end shortens it.
    if LOST in names and (change := with_equal_gaps(_design_of(selection), rng)):
        selection, step = change
        changes.append(step)
        adjusted.remove(LOST)
    if VIEWING in names or COUNT in names:
        selection, step = with_equal_lengths(_design_of(selection), VIEWING in names, rng)
        changes.append(step)
    steps = list(changes)
    if adjusted:
        comparison = selection.comparison
        selection = select(selection.study, replace(comparison, adjust=(*comparison.adjust, *adjusted)))
        titles = joined([title_of(name) for name in adjusted], len(adjusted))
        steps.append(f"Linear regression held {titles} equal.")
    testable(_design_of(selection))
    return Equalised(selection, tuple(steps), is_random=bool(changes))


def _design_of(selection: Selection) -> Design:
    return design_of(selection, True)


def _length_rows(design: Design) -> list[Imbalance]:
    """Of time and count, the one that does not end the trials follows from how long fixations last."""
    lengths = lengths_of(design)
    time_role: Role = "recording" if lengths.ends_by_clock else "outcome"
    count_role: Role = "outcome" if lengths.ends_by_clock else "recording"
    count = _row(design, COUNT, pd.Series(lengths.counts, dtype=float), count_role)
    if np.isnan(lengths.viewing_ms).all():
        return [count]
    return [_row(design, VIEWING, pd.Series(lengths.viewing_ms), time_role), count]


def _column_rows(design: Design) -> list[Imbalance]:
    study, comparison = design.selection.study, design.selection.comparison
    in_question = {comparison.column, comparison.interaction, comparison.item}
    if comparison.slope == "trial":
        in_question.add(ORDER)
    roles: dict[str, Role] = {ORDER: "design", LOST: "recording"}
    roles |= {name: each.role for name, each in roles_of(study).items()}
    rows = []
    for name in covariate_names(study):
        values = covariate(study, name).iloc[design.trial_id]
        is_usable = name == LOST or 1 < values.nunique() <= (np.inf if values.dtype == float else MOST_LABELS)
        if is_usable and name not in in_question:
            rows.append(_row(design, name, values, roles[name]))
    return rows


def _row(design: Design, name: str, values: pd.Series, role: Role) -> Imbalance:
    is_known = values.notna().to_numpy()
    correlation, p = (
        association(design, as_columns(values[is_known]), is_known) if is_known.any() else (0.0, 1.0)
    )
    is_unbalanced = role != "outcome" and p <= _MOST_P[role] and name not in design.term.adjust
    # A recording can always be made as poor as the other one.
    is_inseparable = is_unbalanced and role == "design" and correlation > _INSEPARABLE and p <= ALPHA
    return Imbalance(
        name, _by_cell(design, name, values), correlation, p, role, is_unbalanced, is_inseparable
    )


def _by_cell(design: Design, name: str, values: pd.Series) -> tuple[str, ...]:
    """A number's means, or the shares of the label that differs most."""
    cells = range(len(design.term.cells))
    if values.dtype != float:
        shares = pd.crosstab(design.cell, values.to_numpy(), normalize="index").reindex(cells, fill_value=0)
        label = (shares.max() - shares.min()).idxmax()
        return tuple(f"{each:.0%} {label}" for each in shares[label])
    form = {VIEWING: "{:,.0f} ms", LOST: "{:.1%}"}.get(name, "{:,.4g}")
    means = values.groupby(design.cell).mean().reindex(cells)
    return tuple("–" if np.isnan(each) else form.format(each) for each in means)
