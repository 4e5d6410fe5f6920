"""What else differs between the levels, and so could pass for their effect, and how it is held equal."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, Ints
from analysis._base.errors import GazediffError
from analysis._base.words import ALPHA, counted, joined
from analysis.question.confounds.association import association, association_of_people
from analysis.question.confounds.clusters import names_clusters, nested_clusters, with_clusters_as_people
from analysis.question.confounds.copies import with_viewings
from analysis.question.confounds.degrading import with_equal_tracking
from analysis.question.confounds.gaps import with_equal_gaps
from analysis.question.confounds.lengths import MATCHED, lengths_of, with_equal_lengths
from analysis.question.confounds.spans import with_equal_spans
from analysis.question.confounds.tracking import scatter_deg, tracking_of
from analysis.question.covariates import (
    LOST,
    MOST_LABELS,
    ORDER,
    as_columns,
    covariate,
    covariate_names,
    title_of,
)
from analysis.question.design import Design, design_of
from analysis.question.selection import Selection, select
from analysis.study.model import Study
from analysis.study.roles import roles_of

ImbalanceRole = Literal["design", "outcome", "recording"]
VIEWING, COUNT = "viewing time", "fixation count"
ACCURACY, PRECISION = "tracking accuracy", "tracking precision"
# The study's own columns are screened generously, as Maldonado and Greenland (1993) advise.
_MOST_P = {"design": 0.2, "recording": ALPHA}
# Beyond this correlation, a column leaves under 5% of the term's variance to test.
_INSEPARABLE = 0.975
# A column of numbers with up to this many values may only name things.
_MOST_CODES = 5
# Times that differ by less than one frame of a 60 Hz screen were meant to be the same.
_FRAME_MS = 1_000 / 60
CRITERION = (
    "A column of the design was tried as a confound if it went with the effect at p ≤ .2 (Maldonado & Greenland, "
    "1993), and a property of the recording at p ≤ .05. "
    "Columns that record a trial's outcome were not tried, since the effect may cause them."
)


@dataclass(frozen=True)
class Imbalance:
    """A row of the table of balance."""

    column: str
    by_cell: tuple[str, ...]
    correlation: float  # with the term, from 0 to 1
    p: float
    role: ImbalanceRole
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
def balance_of(design: Design, biasing: tuple[str, ...] = ()) -> tuple[Imbalance, ...]:
    """Rows for the trials' lengths, the quality of tracking, lost data, trial order, and each column that varies.

    biasing: `COUNT`, or further covariates, which alone would move the number that is tested.
    """
    study = design.selection.study
    further = [
        _row(design, name, covariate(study, name).iloc[design.trial_id], "design")
        for name in biasing
        if name != COUNT
    ]
    return (*_length_rows(design, COUNT in biasing), *further, *_tracking_rows(design), *_column_rows(design))


def held_equal(design: Design, imbalances: Sequence[Imbalance], rng: np.random.Generator) -> Equalised:
    """The design's selection, with all of these made alike between the levels."""
    if tied := [each.title for each in imbalances if each.is_inseparable]:
        raise GazediffError(f"'{design.term.column}' cannot be told apart from {joined(tied)}.")
    names = [each.column for each in imbalances]
    nested = {name: nested_clusters(design, name) for name in names}
    clusters = {name: cluster.max() for name, cluster in nested.items() if cluster is not None}
    adjusted = [name for name in names if name not in (VIEWING, COUNT, ACCURACY, PRECISION, *clusters)]
    selection = design.selection
    steps: list[str] = []
    if ACCURACY in names or PRECISION in names:
        selection, steps = with_equal_tracking(design, ACCURACY in names, PRECISION in names, rng)
    # Gaps come before lengths, since one at a trial's end shortens it.
    if LOST in names and (change := with_equal_gaps(_design_of(selection), rng)):
        selection, step = change
        steps.append(step)
        adjusted.remove(LOST)
    for length in (each for each in (VIEWING, COUNT) if each in names):
        if length == VIEWING and selection.comparison.time_from:
            selection, step = with_equal_spans(_design_of(selection), rng)
        else:
            selection, step = with_equal_lengths(_design_of(selection), length == VIEWING, rng)
        steps = [*(each.removesuffix(f" {MATCHED}") for each in steps), step]
    is_random = bool(steps)
    if clusters:  # Of classes within schools, the schools.
        selection, step = with_clusters_as_people(selection, min(clusters, key=clusters.__getitem__))
        steps.append(step)
    if adjusted:
        selection, step = _adjusted(selection, adjusted)
        steps.append(step)
    return Equalised(selection, tuple(steps), is_random)


def as_adjusted(selection: Selection, rng: np.random.Generator) -> Equalised | None:
    """With equal gaps, if the comparison itself holds lost data equal. A straight line alone cannot do that."""
    if LOST in selection.comparison.adjust and (change := with_equal_gaps(_design_of(selection), rng)):
        return Equalised(change[0], (change[1],), is_random=True)
    return None


def _design_of(selection: Selection) -> Design:
    return design_of(selection, True)


def _adjusted(selection: Selection, names: list[str]) -> tuple[Selection, str]:
    study, columns = selection.study, {name: name for name in names}
    if codes := [name for name in names if _is_code(study, name)]:
        columns |= {name: f"{name}, as labels" for name in codes}
        labels = {columns[name]: _as_labels(study.trials[name]).array[study.trial_id] for name in codes}
        copy = replace(study, fixations=study.fixations.assign(**labels), folder=None)
        study = with_viewings(copy, study.viewing_columns)
    comparison = replace(selection.comparison, adjust=(*selection.comparison.adjust, *columns.values()))
    titles = joined([title_of(name) for name in names], len(names))
    return select(study, comparison), f"Linear regression held {titles} equal."


def _is_code(study: Study, name: str) -> bool:
    """A number that may only name things, such as sites 1 to 4, whose effects lie on no straight line."""
    if name not in study.trials or not study.columns[name].is_number:
        return False
    return 2 < study.trials[name].nunique() <= (MOST_LABELS if names_clusters(study, name) else _MOST_CODES)


def _as_labels(numbers: pd.Series) -> pd.Series:
    return ("no. " + numbers.astype(str)).where(numbers.notna(), "").astype("category")


def _length_rows(design: Design, count_biases: bool) -> list[Imbalance]:
    """The rows for viewing time and the number of fixations.

    Only the one that ends the trials can be a confound. The other follows from how long fixations last.
    """
    lengths = lengths_of(design)
    time_role: ImbalanceRole = "recording" if lengths.ends_by_clock else "outcome"
    count_role: ImbalanceRole = "outcome" if lengths.ends_by_clock and not count_biases else "recording"
    count = _row(design, COUNT, pd.Series(lengths.counts, dtype=float), count_role)
    if np.isnan(lengths.viewing_ms).all():
        return [count]
    viewing_ms = pd.Series(lengths.viewing_ms)
    time = _row(design, VIEWING, viewing_ms, time_role)
    if np.ptp(viewing_ms.groupby(design.cell).mean().dropna()) < _FRAME_MS:
        time = replace(time, is_unbalanced=False)
    return [time, count]


def _tracking_rows(design: Design) -> list[Imbalance]:
    if (tracking := tracking_of(design)) is None:
        return []
    squares = tracking.squared_offsets_deg2
    tests = {ACCURACY: association_of_people(design, np.sign(squares) * np.sqrt(np.abs(squares)))}
    degrees = {ACCURACY: np.sqrt(_means_of_people(design, squares).clip(0))}
    if not np.isnan(tracking.bluntness).any():  # Gaze without any peak has no width.
        tests[PRECISION] = association_of_people(design, tracking.bluntness)
        degrees[PRECISION] = scatter_deg(_means_of_people(design, tracking.bluntness))
    # Poor tracking mostly shows in both, so once one has passed, the other is tried readily.
    is_poor = min(p for _, p in tests.values()) <= _MOST_P["recording"]
    return [
        Imbalance(
            name, _texts("{:.2f}°", degrees[name]), r, p, "recording", is_poor and p <= _MOST_P["design"]
        )
        for name, (r, p) in tests.items()
    ]


def _means_of_people(design: Design, values: Floats) -> Floats:
    """(cells,) from (people,)."""
    pairs = pd.DataFrame({"cell": design.cell, "person": design.by_people.unit}).drop_duplicates()
    means = pd.Series(values[pairs["person"]]).groupby(pairs["cell"].to_numpy()).mean()
    return means.reindex(range(len(design.term.cells))).to_numpy()


def _column_rows(design: Design) -> list[Imbalance]:
    study, comparison = design.selection.study, design.selection.comparison
    in_question = {comparison.column, comparison.interaction, comparison.item}
    if comparison.slope == "trial":
        in_question.add(ORDER)
    roles: dict[str, ImbalanceRole] = {ORDER: "design", LOST: "recording"}
    roles |= {name: each.role for name, each in roles_of(study).items()}
    rows = []
    for name in [each for each in covariate_names(study) if each not in in_question]:
        values = covariate(study, name).iloc[design.trial_id]
        if name not in design.term.adjust and (cluster := nested_clusters(design, name)) is not None:
            rows.append(_cluster_row(design, name, cluster, roles[name]))
        elif name == LOST or 1 < values.nunique() <= (np.inf if values.dtype == float else MOST_LABELS):
            rows.append(_row(design, name, values, roles[name]))
    return rows


def _cluster_row(design: Design, name: str, cluster: Ints, role: ImbalanceRole) -> Imbalance:
    """The row for families or sites. Each lies in one group, so it goes with the group perfectly."""
    counts = pd.Series(cluster[design.by_people.unit]).groupby(design.cell).nunique()
    by_cell = tuple(counted(counts.get(cell, 0), "cluster") for cell in range(len(design.term.cells)))
    return Imbalance(name, by_cell, 1.0, 0.0, role, is_unbalanced=role == "design")


def _row(design: Design, name: str, values: pd.Series, role: ImbalanceRole) -> Imbalance:
    is_known = values.notna().to_numpy()
    known = _as_labels(values[is_known]) if _is_code(design.selection.study, name) else values[is_known]
    correlation, p = association(design, as_columns(known), is_known) if len(known) else (0.0, 1.0)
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
        shares = pd.crosstab(design.cell, values.to_numpy(), normalize="index").reindex(cells)
        label = (shares.max() - shares.min()).idxmax()
        return tuple("–" if np.isnan(each) else f"{each:.0%} {label}" for each in shares[label])
    form = {VIEWING: "{:,.0f} ms", LOST: "{:.1%}"}.get(name, "{:,.4g}")
    return _texts(form, values.groupby(design.cell).mean().reindex(cells).to_numpy())


def _texts(form: str, numbers: Floats) -> tuple[str, ...]:
    return tuple("–" if np.isnan(each) else form.format(each) for each in numbers)
