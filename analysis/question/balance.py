"""What else differs between the levels, and so could pass for their effect."""

from dataclasses import dataclass, replace
from functools import lru_cache, reduce

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, Ints, group_means, orthonormal, share, without
from analysis.question.coding import crossed
from analysis.question.comparison import Comparison
from analysis.question.covariates import (
    LOST,
    MOST_LABELS,
    ORDER,
    as_columns,
    covariate,
    covariate_names,
    title_of,
)
from analysis.question.design import Design

VIEWING, COUNT = "viewing time", "fixation count"
# A column goes with the factor if it has at least this correlation with it, and at most this p.
_GOES_WITH = (0.3, 0.01), (0.45, 0.05)
_INSEPARABLE = 0.975
# A column that people have nearly alike, but for a few lost trials, cannot explain a difference between them.
_LEAST_SHARE_BETWEEN = 0.05
_LEAST_TIME_RATIO, _LEAST_LOST_GAP = 1.1, 0.05
CRITERION = (
    "One counted as a confound if it correlated with the effect by "
    f"{_GOES_WITH[0][0]} at p ≤ {_GOES_WITH[0][1]}, or by "
    f"{_GOES_WITH[1][0]} at p ≤ {_GOES_WITH[1][1]}. The length of viewings "
    f"had to differ by {_LEAST_TIME_RATIO - 1:.0%} "
    f"instead, and lost data by {100 * _LEAST_LOST_GAP:g} percentage points, at p ≤ 0.01."
).replace(" 0.", " .")


@dataclass(frozen=True)
class Imbalance:
    column: str
    by_cell: tuple[str, ...]
    correlation: float  # with the term, from 0 to 1
    p: float
    is_confound: bool

    @property
    def title(self) -> str:
        return title_of(self.column)

    @property
    def is_inseparable(self) -> bool:
        """A longer viewing can always be cut to the shorter one."""
        return self.is_confound and self.correlation > _INSEPARABLE and self.column not in (VIEWING, COUNT)


@lru_cache(maxsize=2)
def balance_of(design: Design) -> tuple[Imbalance, ...]:
    """A row for viewing time, lost data, trial order, and each other column that varies."""
    if design.rows:
        design = design.only(design.is_tested)
    study, comparison = design.selection.study, design.selection.comparison
    in_question = {comparison.column, comparison.interaction, comparison.item}
    if comparison.slope == "trial":
        in_question.add(ORDER)
    columns = {VIEWING if study.has("onset") else COUNT: _length(design)}
    for name in covariate_names(study):
        values = covariate(study, name).iloc[design.trial_id]
        is_usable = name == LOST or 1 < values.nunique() <= (np.inf if values.dtype == float else MOST_LABELS)
        if is_usable and name not in in_question:
            columns[name] = values
    return tuple(_row(design, name, values) for name, values in columns.items())


def held_equal(design: Design, confounds: list[Imbalance]) -> Comparison:
    """The comparison adjusted for these, and on the time that all levels share."""
    comparison = design.selection.comparison
    names = {each.column for each in confounds}
    shared = _length(design).groupby(design.cell).quantile(0.25).min()
    if VIEWING in names:
        comparison = replace(comparison, window_ms=((comparison.window_ms or [0])[0], np.floor(shared)))
    if COUNT in names:
        first = (comparison.fixation_numbers or [1])[0]
        comparison = replace(comparison, fixation_numbers=(first, first + max(0, int(shared) - 1)))
    return replace(comparison, adjust=(*comparison.adjust, *names - {VIEWING, COUNT}))


def _length(design: Design) -> pd.Series:
    if design.selection.study.has("onset"):
        return design.trials["end_ms"]
    return (
        design.selection.fixations["trial_id"]
        .value_counts()
        .reindex(design.trial_id, fill_value=0)
        .astype(float)
    )


def _row(design: Design, name: str, values: pd.Series) -> Imbalance:
    is_known = values.notna().to_numpy()
    correlation, p = (
        _association(design, as_columns(values[is_known]), is_known) if is_known.any() else (0.0, 1.0)
    )
    is_confound = any(correlation >= least and p <= most for least, most in _GOES_WITH)
    cells = range(len(design.term.cells))
    if values.dtype != float:
        shares = pd.crosstab(design.cell, values.to_numpy(), normalize="index").reindex(cells, fill_value=0)
        label = (shares.max() - shares.min()).idxmax()
        texts = [f"{each:.0%} {label}" for each in shares[label]]
    else:
        means = values.groupby(design.cell).mean().reindex(cells)
        # These two matter by their size, however much they vary from trial to trial.
        if name in (VIEWING, COUNT):
            is_confound = p <= 0.01 and means.max() >= _LEAST_TIME_RATIO * means.min()
        elif name == LOST:
            is_confound = p <= 0.01 and means.max() - means.min() >= _LEAST_LOST_GAP
        form = {VIEWING: "{:,.0f} ms", LOST: "{:.1%}"}.get(name, "{:,.4g}")
        texts = ["–" if np.isnan(each) else form.format(each) for each in means]
    return Imbalance(name, tuple(texts), correlation, p, bool(is_confound) and name not in design.term.adjust)


def _association(design: Design, columns: Floats, rows: np.ndarray) -> tuple[float, float]:
    """The term's largest canonical correlation with (trials, columns), and its p by Pillai's trace.

    It is taken over whatever the term varies between: people, pictures, or a person's trials.
    """
    from scipy.special import fdtrc

    own, others, free = _free_parts(design, columns, rows)
    df_error = free - max(own.shape[1], others.shape[1])
    if df_error < 1 or not own.size or not others.size:
        return 0.0, 1.0
    correlations = np.linalg.svd(own.T @ others, compute_uv=False).clip(max=1)
    explained = min(np.mean(correlations**2), 1 - 1e-12)
    df1 = own.shape[1] * others.shape[1]
    df2 = len(correlations) * df_error
    return float(correlations[0]), float(fdtrc(df1, df2, share(explained * df2, (1 - explained) * df1)))


def _free_parts(design: Design, columns: Floats, rows: np.ndarray) -> tuple[Floats, Floats, int]:
    """Bases of the term and of the columns, without what the test holds equal, and the degrees of freedom left."""
    coding = (design.by_pictures or design.by_people).of(rows)
    term = reduce(crossed, [each[rows] for each in design.factors])
    unit = np.unique(coding.unit, return_inverse=True)[1]
    nuisance = np.hstack([np.ones((len(term), 1)), coding.nuisance])
    if coding.is_between:
        variance, between = columns.var(axis=0), group_means(columns, unit)[unit].var(axis=0)
        columns = np.where(between >= _LEAST_SHARE_BETWEEN * variance, columns, 0)
        term, columns, nuisance = (group_means(each, unit) for each in (term, columns, nuisance))
        free = len(term)
    else:
        image = np.unique(design.trials["image"].cat.codes[rows], return_inverse=True)[1]
        term, columns, nuisance = (
            _centred(_centred(each, image), unit) for each in (term, columns, nuisance)
        )
        free = len(term) - unit.max() - 1
    basis = orthonormal(nuisance)
    own, others = (orthonormal(without(basis, each).round(9)) for each in (term, columns))
    return own, others, free - basis.shape[1]


def _centred(values: Floats, group: Ints) -> Floats:
    return values - group_means(values, group)[group]
