"""How large an effect is at each of a map's places, which are too many to fit a mixed model to each."""

from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Floats, share
from analysis.inference.effects import Effects

# HC2 divides by 1 - leverage, which is 0 for someone who is alone in their group.
_MOST_LEVERAGE = 0.9


@dataclass(frozen=True, eq=False)
class Estimate:
    """An effect's size at each feature. It is NaN where the effect is not one number, as with three levels."""

    difference: Floats
    standard_error: Floats
    df: Floats  # of the interval

    @property
    def half_width(self) -> Floats:
        """Of the 95% interval."""
        from scipy.special import stdtrit

        return stdtrit(self.df, 0.975) * self.standard_error


def estimate_of(
    effects: Effects,
    sizes: Floats,
    information: Floats,
    held_columns: int,
    more_variance: Floats | float = 0.0,
) -> Estimate:
    """β = Σ mᵢ uᵢ / Σ mᵢ dᵢ, with the variance Σ mᵢ² (uᵢ - dᵢ β)² / (1 - hᵢ) / (Σ mᵢ dᵢ)².

    That is the HC2 estimate (MacKinnon and White 1985, J. Econometrics 29, 305), with h the leverages. On complete
    data it is the paired t interval within people, and Welch's between groups.

    sizes: (units,) ‖xᵢ‖². information: (units,) d, the scores that an effect of 1 would give.
    held_columns: as in `Coding`. more_variance: (features,) is added to that of Σ mᵢ uᵢ.
    """
    has_data = sizes > 1e-12
    sizes = sizes[has_data]
    information = information[has_data]
    scores = effects.scores[has_data].astype(float)
    between_contrasts = effects.between_contrasts(slice(1))[0][:, has_data].T.astype(float)
    units, within_columns, features = scores.shape
    df = max(0, units - between_contrasts.shape[1] - held_columns) * within_columns
    between_contrast = between_contrasts[:, 0]
    total = between_contrast @ information
    if effects.numerator_df > 1 or not df or total < 1e-12:
        return Estimate(*np.full((3, features), np.nan))

    difference = between_contrast @ scores[:, 0] / total
    residuals = between_contrast[:, None] * (scores[:, 0] - np.outer(information, difference)) / total
    # Row i of C adds up to ‖R xᵢ‖², which is what the nuisance leaves of ‖xᵢ‖².
    nuisance_leverage = (
        0 if effects.noise_mixing is None else 1 - effects.noise_mixing.row_sums[has_data] / sizes
    )
    leverage = nuisance_leverage + between_contrast * information / total
    parts = residuals**2 / (1 - np.minimum(leverage, _MOST_LEVERAGE))[:, None]
    standard_error = np.sqrt(parts.sum(axis=0) + more_variance / total**2)
    return Estimate(difference, standard_error, _satterthwaite(parts, between_contrast, df))


def _satterthwaite(parts: Floats, between_contrast: Floats, df: int) -> Floats:
    """Degrees of freedom from two groups' (units, features) parts of the variance, or from a slope's values."""
    groups = [parts[between_contrast == value] for value in np.unique(between_contrast)]
    if len(groups) > 2:  # A few far-out values carry most of the variance, so it is known from those few.
        return np.full(
            parts.shape[1], min(df, (between_contrast**2).sum() ** 2 / (between_contrast**4).sum())
        )
    if len(groups) != 2 or min(map(len, groups)) < 2:
        return np.full(parts.shape[1], float(df))
    own = share(parts.sum(axis=0) ** 2, sum(each.sum(axis=0) ** 2 / (len(each) - 1) for each in groups))
    return np.where(own > 0, own, df)
