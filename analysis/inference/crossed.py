"""Effects of pictures, where people and pictures are both samples.

Shuffling pictures alone misses that people differ in how they take them, and shuffling people alone that one
picture differs from the next. The effect's variance is V + P: that between pictures, plus the people's own. With B
the variance between people and S what the two share, P = B - S (Cameron, Gelbach and Miller 2011, J. Business
& Economic Statistics 29, 238).

So each arrangement imitates a study without an effect. It shuffles the pictures, adds a random effect of the people,
and estimates V and P anew. A small sample tells little of either, so their true values are drawn too: each is its
estimate over a χ² / df.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analysis._base.arrays import Bools, Floats, share
from analysis.inference.effects import MOST_OF_NOISE, Effects, squared_lengths
from analysis.inference.shuffles import Shuffles

# Keeps divisions finite.
_TINY = 1e-6
# Of the largest component's variance. That one always stays, so that simulated effects have a direction.
_MOST_SHRINKING = 0.99


@dataclass(frozen=True, eq=False, kw_only=True)
class CrossedEffects(Effects):
    shuffles: Shuffles
    normals: Floats  # (arrangements, people) standard normal draws
    by_person: Floats  # (people, numerator_df, features) each one's departure from the effect
    shared: Floats  # (features,) of their summed squares, what single trials' noise explains
    pictures_df: int
    evenness: float  # see `ParticipantVariance.evenness`
    metric: Floats | None = None  # (features,) weights, to test the features as one

    def of(self, features: slice) -> "CrossedEffects":
        return replace(
            self,
            scores=self.scores[:, :, features],
            by_person=self.by_person[:, :, features],
            shared=self.shared[features],
        )

    def _by_test(self, values: Floats) -> Floats:
        """(..., tests) from (..., features). Each feature is a test, or with a metric all are one."""
        return values if self.metric is None else values @ self.metric[:, None].astype(values.dtype)

    def _size(self, effects: Floats) -> Floats:
        """(rows, tests) squared lengths, from (rows, numerator_df, features)."""
        return self._by_test(squared_lengths(effects))

    @property
    def _people(self) -> int:
        return len(self.by_person)

    @cached_property
    def _between(self) -> Floats:
        """(tests,) B"""
        return (
            self._size(self.by_person).sum(axis=0, dtype=float) * self._people / (self._people - 1)
        ).astype(np.float32)

    @cached_property
    def _shared(self) -> Floats:
        """(tests,) S"""
        return (self._by_test(self.shared) * self._people / (self._people - 1)).astype(np.float32)

    @property
    def people_noise(self) -> Floats:
        """(tests,) P, or 0."""
        return np.maximum(self._between - self._shared, 0)

    @property
    def usual_noise(self) -> Floats:
        return super().usual_noise + self.people_noise

    @cached_property
    def _components(self) -> tuple[Floats, Floats]:
        """The principal components of the people's departures W, which are weighted by the metric.

        Returns the (components,) eigenvalues of W Wᵀ, and its (people, components) eigenvectors. WᵀW has the same
        eigenvalues, so with more people than features that smaller matrix is decomposed.
        """
        weighted = (self.by_person * np.sqrt(self.metric)).reshape(self._people, -1)  # type: ignore[arg-type]
        if self._people <= weighted.shape[1]:
            variances, of_people = np.linalg.eigh(weighted @ weighted.T)
            return np.maximum(variances, 0), of_people
        variances, of_features = np.linalg.eigh(weighted.T @ weighted)
        variances = np.maximum(variances, 0)
        return variances, weighted @ share(of_features, np.sqrt(variances))

    @cached_property
    def _directions(self) -> Floats:
        """(people, numerator df, features) the departures, scaled so that their squared lengths add up to 1.

        They give the simulated people's effects their shape. On a map, noise adds about as much variance to every
        principal component, while people really differ in a few. So each component is shrunk by the noise's part.
        """
        departures = self.by_person
        if self.metric is not None:
            variances, of_people = self._components
            noise = min(self._shared[0] / self._people, _MOST_SHRINKING * variances.max())
            is_kept = variances > noise
            kept, shrinking = of_people[:, is_kept], np.sqrt(1 - noise / variances[is_kept])
            departures = np.tensordot(kept * shrinking, np.tensordot(kept.T, departures, 1), 1)
        scale = share(1, np.sqrt(self._size(departures).sum(axis=0, dtype=float)))
        return np.multiply(departures, scale, dtype=np.float32)

    @cached_property
    def _dimensions(self) -> float:
        """How many independent numbers a test's variances rest on, for each person or picture (Box 1954)."""
        if self.metric is None or self._people < 3:
            return self.numerator_df
        sizes = self._components[0]
        unevenness = float(share((sizes**2).sum(), sizes.sum() ** 2))
        # Even endless dimensions would give so few people an unevenness of 1 / (people - 1).
        beyond_chance = ((self._people - 1) * unevenness - 1) / (self._people - 2)
        return 1 / max(beyond_chance, _TINY)

    @cached_property
    def _variance_ratios(self) -> Floats:
        """(4, arrangements, 1) χ² / df: of the real V, of the real B, of the imitated people, and of their B alone.

        The last is what unequal weights add to B's uncertainty.
        """
        of_people = self._dimensions * (self._people - 1)
        of_weights = of_people * self.evenness / max(1 - self.evenness, _TINY)
        dfs = np.maximum(
            [self._dimensions * self.pictures_df, of_people * self.evenness, of_people, of_weights], 1
        )
        # For B, two fewer are what a flat prior gives. A few people who agree by chance would otherwise pass too often.
        drawn_dfs = np.maximum(dfs - [0, 2, 0, 0], 1)
        ratios = self.shuffles.generator("variances").chisquare(drawn_dfs, (self.arrangements, 4)) / dfs
        return np.maximum(ratios, _TINY).T[:, :, None].astype(np.float32)

    @cached_property
    def _effects_share(self) -> float:
        """c: a shuffle's noise holds its own effect too, as about c ‖E‖².

        It is more if few pictures weigh most, as far as `Effects.noise` lets them.
        """
        between_contrasts, weights = self.between_contrasts(slice(1)).shape[1], self.weights[0]
        in_noise = np.minimum(weights, MOST_OF_NOISE * weights.sum())
        in_noise += (weights - in_noise).mean()
        unevenness = float(share(np.mean(in_noise * weights), weights.mean() ** 2))
        return min(unevenness * between_contrasts / (between_contrasts + self.pictures_df), 1 - _TINY)

    @cached_property
    def _share_without_effect(self) -> Floats:
        """(tests,) of the pictures' variance. The real effect may be the people's, and must not count as theirs."""
        real, noise = super().with_noise(slice(1))
        c = self._effects_share
        left = 1 - c * share(self._size(real), self._by_test(noise))[0]
        return (np.maximum(left, _TINY) / (1 - c)).astype(np.float32)

    @cached_property
    def _is_real(self) -> Bools:
        """(arrangements,) those that only rename the real levels. They tie, which shows when pictures are too few."""
        between_contrasts = self.between_contrasts(slice(None))
        likeness = np.square(np.tensordot(between_contrasts, between_contrasts[0], (2, 1))).sum(axis=(1, 2))
        return np.isclose(likeness, likeness[0])

    def with_noise(self, rows: slice) -> tuple[Floats, Floats]:
        """E* = √s E + D, and its noise s N + c (‖E*‖² - s ‖E‖²) + (1 - c) max(B* - S, 0).

        E and N are the shuffled pictures' effect and noise, and s scales them to the drawn V. D is the imitated
        people's effect, and B* their variance. The real arrangement has s = 1, D = 0 and B* = B. As in any other
        test, the noise holds the effect, so that z has the same bounds.
        """
        ratio_of_pictures, ratio_of_people, ratio_of_imitated, ratio_of_weights = self._variance_ratios[
            :, rows
        ]
        shuffled, noise = super().with_noise(rows)
        scale = self._share_without_effect / ratio_of_pictures  # s

        # A random rotation of the departures gives their mean and variance as normal people would have them.
        rotations = self.normals[rows] / self.normals[rows].std(axis=1, ddof=1, keepdims=True)
        rotated = (rotations @ self._directions.reshape(self._people, -1)).reshape(shuffled.shape)
        true_own = np.maximum(self._between / ratio_of_people - self._shared, 0)
        left_over = (self._people - 1 - self._size(rotated)) / max(self._people - 2, 1)
        own = (
            true_own + self._shared
        ) * ratio_of_imitated * ratio_of_weights * left_over - self._shared  # B* - S

        is_real = self._is_real[rows]
        scale[is_real] = 1
        rotated[is_real] = 0
        own[is_real] = self._between - self._shared
        estimates = (
            np.sqrt(scale)[:, None] * shuffled + np.sqrt(true_own * ratio_of_imitated)[:, None] * rotated
        )
        c = self._effects_share
        whole = scale * self._by_test(noise)
        of_people = (1 - c) * np.maximum(own, 0)
        added = c * (self._size(estimates) - scale * self._size(shuffled))
        return estimates, np.maximum(whole + added, _TINY * whole) + of_people

    def agreement(self, spectra: Floats) -> Floats:
        """‖E‖² over what noise would give."""
        columns = []
        for spectrum in spectra.T:
            used = slice(np.flatnonzero(spectrum > 1e-4 * spectrum.max()).max(initial=0) + 1)
            as_one = replace(self.of(used), metric=spectrum[used])
            blocks = map(as_one.with_noise, as_one.blocks())
            columns.append(np.vstack([share(as_one._size(estimates), noise) for estimates, noise in blocks]))
        return np.hstack(columns)
