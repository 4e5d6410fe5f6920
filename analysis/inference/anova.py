"""Two-way ANOVAs of any design, for many measures at once. Either factor may have a single level."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis._base.arrays import Bools, Floats, StoredArray, helmert, share
from analysis._base.words import ALPHA

FIRST, SECOND, INTERACTION = (True, False), (False, True), (True, True)
AnovaTerm = tuple[bool, bool]  # which of the two factors it involves
_ROUNDING = 1e-20


@dataclass(frozen=True, eq=False)
class AnovaCells:
    """`values` is (units, first factor's levels, second factor's levels, measures), and 0 where not `present`.

    Units are independent: participants, or one participant's trials.
    """

    values: Floats
    present: Bools

    @cached_property
    def levels_seen(self) -> tuple[Bools, Bools]:
        """For each factor, (units, levels)."""
        return self.present.max(axis=2), self.present.max(axis=1)

    @cached_property
    def is_within(self) -> tuple[bool, bool]:
        first, second = (bool((seen.sum(axis=1) > 1).any()) for seen in self.levels_seen)
        return first, second

    @property
    def has_groups(self) -> bool:
        pairs = zip(self.present.shape[1:], self.is_within, strict=True)
        return any(levels > 1 and not is_within for levels, is_within in pairs)

    @property
    def is_complete(self) -> bool:
        """Every unit has all of its cells, and every cell has a unit."""
        wanted = np.prod(self.present.shape[1:], where=self.is_within)
        return bool((self.present.sum(axis=(1, 2)) == wanted).all() and self.present.any(axis=0).all())

    @property
    def terms(self) -> list[AnovaTerm]:
        varies = np.array(self.present.shape[1:]) > 1
        return [term for term in (FIRST, SECOND, INTERACTION) if varies[list(term)].all()]

    def coding(self, term: AnovaTerm, factors: AnovaTerm = (True, True)) -> Floats:
        """Orthonormal (cells, degrees of freedom) contrasts for a term, over the cells of these factors."""
        first, second = (
            _contrasts(levels, involved) if counts else np.ones((1, 1))
            for levels, involved, counts in zip(self.present.shape[1:], term, factors, strict=True)
        )
        return np.kron(first, second)


def _contrasts(levels: int, involved: bool) -> Floats:
    """Helmert's. With two levels, the first less the second."""
    if not involved:
        return np.full((levels, 1), levels**-0.5)
    return helmert(levels)


@dataclass(frozen=True, eq=False)
class AnovaRow:
    """One row of an ANOVA table. Arrays have a value for each measure; F is NaN where nothing varies."""

    term: AnovaTerm
    df1: int
    df2: StoredArray
    F: StoredArray
    p: StoredArray
    epsilon: StoredArray | None = None  # Greenhouse and Geisser's, where sphericity is assumed
    p_flipped: StoredArray | None = None  # from sign flips, where groups may be unequally noisy
    is_permuted: bool = False  # `p` itself comes from sign flips, since cells are missing

    @property
    def p_valid(self) -> Floats:
        """The p to report: it assumes neither equally noisy groups nor sphericity, as the classical `p` does."""
        return next(each for each in (self.p_flipped, self.p_greenhouse_geisser, self.p) if each is not None)

    @property
    def is_significant(self) -> Bools:
        return self.p_valid <= ALPHA

    @property
    def partial_eta_squared(self) -> Floats:
        return self.F * self.df1 / (self.F * self.df1 + self.df2)

    @property
    def p_greenhouse_geisser(self) -> Floats | None:
        from scipy.special import fdtrc

        if self.epsilon is None:
            return None
        return np.where(
            np.isnan(self.F), self.p, fdtrc(self.df1 * self.epsilon, self.df2 * self.epsilon, self.F)
        )


def f_ratio(cells: AnovaCells, effect_ms: Floats, error_ms: Floats) -> tuple[Floats, Floats]:
    """F from two mean squares, and the p that stands where F is undefined."""
    rounding = _ROUNDING * (cells.values**2).sum(axis=(0, 1, 2))
    ratio = np.where(error_ms > rounding, share(effect_ms, error_ms), np.nan)
    return ratio, np.where(effect_ms > rounding, 0.0, 1.0)


def complete_anova(cells: AnovaCells) -> list[AnovaRow]:
    """Type III sums of squares, as SPSS and JASP give them. No effects if nothing is left for the error."""
    from scipy.special import fdtrc

    within = cells.is_within
    between = (not within[0], not within[1])
    pooled_axes = tuple(axis + 1 for axis in (0, 1) if between[axis])
    own = cells.values.sum(axis=pooled_axes).reshape(len(cells.values), -1, cells.values.shape[-1])
    members = cells.present.any(axis=tuple(axis + 1 for axis in (0, 1) if within[axis])).reshape(len(own), -1)
    sizes, error_df = members.sum(axis=0), len(own) - members.shape[1]
    effects = []
    for term in cells.terms if error_df else ():
        # (measures, units, contrasts), then the groups' means of those.
        scores = np.tensordot(own, cells.coding(term, within), (1, 0)).transpose(1, 0, 2)
        means = (members / sizes).T @ scores
        residuals = scores - members.astype(float) @ means
        # Only its trace and its sum of squares are used, which both orders share. So the smaller one is taken.
        scatter = residuals.mT @ residuals if scores.shape[2] <= len(own) else residuals @ residuals.mT
        hypothesis = cells.coding(term, between)
        covariance = hypothesis.T / sizes @ hypothesis
        contrast = hypothesis.T @ means
        effect_ss = (contrast * (np.linalg.inv(covariance) @ contrast)).sum(axis=(1, 2))
        error_ss, repeated = np.trace(scatter, axis1=1, axis2=2), scores.shape[2]
        df1, df2 = len(covariance) * repeated, error_df * repeated
        ratio, fallback_p = f_ratio(cells, effect_ss / df1, error_ss / df2)
        epsilon = np.clip(share(error_ss**2, repeated * (scatter**2).sum(axis=(1, 2))), 1 / repeated, 1)
        p = np.where(np.isnan(ratio), fallback_p, fdtrc(df1, df2, ratio))
        effects.append(
            AnovaRow(term, df1, np.full(len(ratio), df2), ratio, p, epsilon if repeated > 1 else None)
        )
    return effects
