"""Checks of the model's residuals, and of whether a latency is better modelled as its logarithm."""

from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Floats, Ints, group_means
from analysis.inference.mixed import Fit

_MOST_POINTS = 200


@dataclass(frozen=True)
class Residuals:
    """The shape of the residuals, after each is divided by its group's SD.

    `quantiles` are some of the residuals, and `normal` has what a normal distribution would give there.
    """

    skewness: float
    excess_kurtosis: float
    beyond_3_sd: float  # a share: 0.27% of a normal distribution
    sd_ratio: float | None  # in the upper half of the fitted values, over that in the lower
    normal: tuple[float, ...]
    quantiles: tuple[float, ...]


def residuals_of(fit: Fit, outcome: Floats) -> Residuals | None:
    from scipy.special import ndtri

    if fit.is_exact:
        return None
    group = fit.model.groups.of_row
    sd = np.sqrt(group_means(fit.residuals[:, None] ** 2, group))[group, 0]
    scores = np.divide(fit.residuals, sd, out=np.zeros(len(sd)), where=sd > 1e-9 * sd.max())
    lower, upper = np.array_split(scores[np.argsort(outcome - fit.residuals)], 2)
    # Evenly along the normal's axis, so that the tails keep every point.
    normal = ndtri((np.arange(len(scores)) + 0.5) / len(scores))
    places = np.unique(np.searchsorted(normal, np.linspace(normal[0], normal[-1], _MOST_POINTS)))
    return Residuals(
        skewness=_moment(scores, 3),
        excess_kurtosis=_moment(scores, 4) - 3,
        beyond_3_sd=float(np.mean(np.abs(scores) > 3)),
        sd_ratio=float(upper.std() / lower.std()) if lower.std() > 1e-9 else None,
        normal=tuple(normal[places].tolist()),
        quantiles=tuple(np.sort(scores)[places].tolist()),
    )


def logs_are_less_skewed(values: Floats, cell: Ints) -> bool:
    """Whether the logarithms are less skewed. It looks within the cells, so that no effect sways the choice."""
    if values.min() <= 0:
        return False
    both = np.column_stack([values, np.log(values)])
    plain, logs = (both - group_means(both, cell)[cell]).T
    return abs(_moment(logs, 3)) < abs(_moment(plain, 3))


def _moment(values: Floats, order: int) -> float:
    sd = values.std()
    return float(np.mean(((values - values.mean()) / sd) ** order)) if sd > 0 else 0.0
