"""How far a column goes with the term, over whatever the term varies between."""

from functools import reduce

import numpy as np

from analysis._base.arrays import Bools, Floats, Ints, group_means, orthonormal, share, without
from analysis.question.coding import crossed
from analysis.question.design import Design

# A column that people have nearly alike, but for a few lost trials, cannot explain a difference between them.
_LEAST_SHARE_BETWEEN = 0.05


def association(design: Design, columns: Floats, rows: Bools) -> tuple[float, float]:
    """The term's largest canonical correlation with (known trials, columns), and its p.

    It is taken over people, pictures, or a person's trials. `rows` says which trials are known.
    """
    return _canonical_correlation(*_free_parts(design, columns, rows))


def association_of_people(design: Design, values: Floats) -> tuple[float, float]:
    """The same for the part of the term that lies between people, and (people,) values.

    Poor tracking blurs an effect within people, and so can pass for an interaction with the group too.
    """
    if (coding := design.by_people).between_contrast is None:
        return 0.0, 1.0
    centred = (values - values.mean())[:, None]
    free = len(values) - coding.held_columns
    return _canonical_correlation(orthonormal(coding.between_contrast), orthonormal(centred), free)


def _canonical_correlation(own: Floats, others: Floats, free: int) -> tuple[float, float]:
    """Of two orthonormal bases with `free` degrees of freedom, and its p by Pillai's trace."""
    from scipy.special import fdtrc

    df_error = free - max(own.shape[1], others.shape[1])
    if df_error < 1 or not own.size or not others.size:
        return 0.0, 1.0
    correlations = np.linalg.svd(own.T @ others, compute_uv=False).clip(max=1)
    explained = min(np.mean(correlations**2), 1 - 1e-12)
    df1 = own.shape[1] * others.shape[1]
    df2 = len(correlations) * df_error
    return float(correlations[0]), float(fdtrc(df1, df2, share(explained * df2, (1 - explained) * df1)))


def _free_parts(design: Design, columns: Floats, rows: Bools) -> tuple[Floats, Floats, int]:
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
