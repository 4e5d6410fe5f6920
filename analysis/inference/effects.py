"""An effect under every arrangement, and the two statistics that say how large it is."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analysis._base.arrays import Floats, Ints, as_type, share, single_precision_if_large
from analysis._base.progress import Progress, Reporter, silent
from analysis.inference.noise import NoiseMixing
from analysis.inference.pvalues import Null, standardised

_BLOCK_VALUES, _MANY_FEATURES = 500_000, 1_000
# Of the whole, that one unit's own variance may stand for. See `Effects.noise`.
MOST_OF_NOISE = 1 / 3


@dataclass(frozen=True, eq=False)
class Effects:
    """The effect E(m) = Σᵢ mᵢ uᵢ under each arrangement m of the labels, the real one first.

    Think of a paired design: uᵢ is person i's difference between two conditions, and mᵢ is +1 or -1. `contrast`
    gives u for any design, and `noise` explains the weights w and the matrix C.
    """

    # Gives m for a slice of the arrangements, as (arrangements, between columns, units).
    between_contrasts: Callable[[slice], Floats]
    arrangements: int
    scores: Floats  # (units, within columns, features) u
    weights: Floats  # (arrangements or 1, units) w
    noise_mixing: NoiseMixing | None = None  # C; None is the identity
    joint_rows: Ints | None = None  # see `Null`
    residual_df: int | None = None  # of the scores, where C does not tell it
    report: Reporter = silent  # is told of each block of arrangements

    @cached_property
    def numerator_df(self) -> int:
        """How many numbers the effect on one feature has."""
        return self.between_contrasts(slice(1)).shape[1] * self.scores.shape[1]

    @cached_property
    def _light_scores(self) -> Floats:
        return _quick(self.scores.reshape(len(self.scores), -1))

    def blocks(self) -> Iterator[slice]:
        """Slices of the arrangements, each so small that its estimates stay in the processor's cache."""
        step = max(64, _BLOCK_VALUES // max(self.numerator_df * self.scores.shape[2], len(self.scores)))
        for start in range(0, self.arrangements, step):
            if start:
                self.report(Progress("Shuffling", start, self.arrangements))
            yield slice(start, start + step)

    def estimates(self, rows: slice) -> Floats:
        """(arrangements, numerator_df, features)"""
        between_contrasts = self.between_contrasts(rows)
        flat = between_contrasts.reshape(-1, len(self.scores)).astype(self._light_scores.dtype, copy=False)
        return (flat @ self._light_scores).reshape(len(between_contrasts), -1, self.scores.shape[2])

    def of(self, features: slice) -> "Effects":
        return replace(self, scores=self.scores[:, :, features])

    def split(self, width: int) -> Iterator["Effects"]:
        return (self.of(slice(start, start + width)) for start in range(0, self.scores.shape[2], width))

    def weights_of(self, rows: slice) -> Floats:
        return self.weights if len(self.weights) == 1 else self.weights[rows]

    @cached_property
    def variances(self) -> Floats:
        """(units, features) each unit's σ², by ‖uᵢ‖² / Cᵢᵢ. It is never negative, and nearly unbiased."""
        squares = (self.scores**2).sum(axis=1)
        own = np.ones(len(squares)) if self.noise_mixing is None else self.noise_mixing.diagonal
        return _quick(share(squares, np.where(own > 1e-9 * own.max(), own, 0)[:, None]))

    def noise(self, rows: slice) -> Floats:
        """(arrangements or 1, features) the ‖E‖² that noise alone would give, Σᵢ wᵢ σᵢ².

        Each unit brings its own variance σᵢ², since one group may be noisier than another. But σᵢ² is estimated from
        the unit's score, which holds its effect too. In a slope on age, one very old person has most of the weight,
        so a true effect would be taken for their noise. A unit's weight beyond `MOST_OF_NOISE` of the whole is
        therefore multiplied by everyone's mean variance, not by its own.
        """
        weights = self.weights_of(rows).astype(self.variances.dtype, copy=False)
        most = MOST_OF_NOISE * weights.sum(axis=1, keepdims=True)
        if len(self.weights) == 1 or (weights <= most).all():
            return weights @ self.variances
        excess = np.maximum(weights - most, 0)
        usual_variance = self.usual_noise / self.weights.mean(axis=0).sum()
        return (weights - excess) @ self.variances + excess.sum(axis=1, keepdims=True) * usual_variance

    def with_noise(self, rows: slice) -> tuple[Floats, Floats]:
        return self.estimates(rows), self.noise(rows)

    @property
    def usual_noise(self) -> Floats:
        """(features,) on average over the arrangements."""
        return self.weights.mean(axis=0).astype(self.variances.dtype) @ self.variances

    def squares(self, spectra: Floats) -> Floats:
        """(arrangements, sets) ‖E‖², with features weighted by each column of (features, sets) `spectra`."""
        units, within_columns, features = self.scores.shape
        parts = []
        if (
            units * spectra.shape[1] < within_columns * features
        ):  # Then products between units are the shorter way.
            flat = self._light_scores
            grams = np.hstack(
                [(flat * np.tile(each, within_columns).astype(flat.dtype)) @ flat.T for each in spectra.T]
            )
            for rows in self.blocks():
                between_contrasts = self.between_contrasts(rows).astype(flat.dtype, copy=False)
                products = (between_contrasts.reshape(-1, units) @ grams).reshape(
                    *between_contrasts.shape[:2], -1, units
                )
                parts.append(np.einsum("bcsu,bcu->bs", products, between_contrasts))
            return np.vstack(parts)
        for rows in self.blocks():
            estimates = self.estimates(rows)
            parts.append(squared_lengths(estimates) @ spectra.astype(estimates.dtype))
        return np.vstack(parts)

    def agreement(self, spectra: Floats) -> Floats:
        """(arrangements, sets) how far different units' effects point the same way, over many features at once.

        T = (‖E‖² - Σᵢ wᵢ aᵢ) / √(Σ_{i≠k} wᵢσᵢ² wₖσₖ²),   where C a = (‖uᵢ‖²).

        The numerator leaves out each unit's product with itself, which is its own noise (Chen and Qin 2010,
        Annals of Statistics 38, 808). Solving for a keeps that exact when a nuisance is removed. The denominator
        is proportional to the numerator's standard error.
        """
        own_noise = (self.scores**2).sum(axis=1) @ spectra  # a, as (units, sets)
        if self.noise_mixing is not None:
            own_noise = self.noise_mixing.solve(own_noise)
        precision = self.weights.dtype
        variances = self.variances @ spectra
        bias = self.weights @ own_noise.astype(precision)
        noise = (self.weights @ variances.astype(precision)).astype(float)
        over_pairs = noise**2 - np.square(self.weights) @ np.square(variances).astype(precision)
        standard_error = np.sqrt(np.where(over_pairs > 1e-5 * noise**2, over_pairs, 0))
        return share(self.squares(spectra) - bias.astype(float), standard_error)


def _quick(values: Floats) -> Floats:
    """In single precision, which is twice as fast, where there are many units or many features."""
    return (
        as_type(values, np.float32) if values.shape[1] > _MANY_FEATURES else single_precision_if_large(values)
    )


def agreement_null(effects: Effects, spectra: Floats | None = None) -> Null:
    """The agreement statistic under each arrangement.

    Each column of (features, sets) `spectra` weighs the features in one way, such as one width of smoothing. Each is
    standardised, and the largest counts. Without `spectra`, all features weigh 1.
    """
    spectra = np.ones((effects.scores.shape[2], 1)) if spectra is None else spectra
    return Null(standardised(effects.agreement(spectra)).max(axis=1), effects.joint_rows)


def squared_lengths(effects: Floats) -> Floats:
    """(rows, features) from (rows, numerator_df, features)."""
    return np.einsum("rdf,rdf->rf", effects, effects)


def z_scores(estimates: Floats, noise: Floats) -> Floats:
    """(arrangements, features) E / √noise for each feature alone. An effect of several numbers has no sign."""
    scale = 1 / np.sqrt(np.where(noise > 0, noise, np.inf)).astype(estimates.dtype, copy=False)
    if estimates.shape[1] == 1:
        return estimates[:, 0] * scale
    return np.sqrt(squared_lengths(estimates)) * scale


def all_z_scores(effects: Effects) -> Floats:
    """(arrangements, features) z, for tests of single numbers.

    Removing a covariate can leave a few units with most of a permutation's weight. Its noise would then rest on
    those few, which keeps its z small, and the real z would stand out too easily. So the weights are shared out as
    mᵢ² Cᵢᵢ, as if nothing had been removed, and only their total is the true one.
    """
    if len(effects.weights) > 1 and effects.noise_mixing is not None:
        between_contrasts = effects.between_contrasts(slice(None))
        plain = np.einsum(
            "amu,amu->au", between_contrasts, between_contrasts
        ) * effects.noise_mixing.diagonal.astype(between_contrasts.dtype)
        plain *= share(effects.weights.sum(axis=1), plain.sum(axis=1))[:, None]
        effects = replace(effects, weights=plain)
    return np.vstack([z_scores(*effects.with_noise(rows)) for rows in effects.blocks()])
