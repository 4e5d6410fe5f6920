"""Effects of pictures, such as indoor against outdoor scenes, where people and pictures are both samples.

Such an effect is uncertain for two reasons. Other pictures would give another result, and so would other people.
Permuting the pictures covers only the first, so the variance of the second is added (Cameron, Gelbach and Miller
2011, J. Business & Economic Statistics 29, 238). The letters are those of docs/statistics.md:

    N  the effect's variance, as judged from the differences between pictures
    V  the same, as judged from the differences between people
    S  the noise of single viewings, which both N and V contain
    P  V - S, the people's own part, so that the whole variance is N + P

No permutation is exact here, so each arrangement simulates a study without an effect. It permutes the pictures, adds
a random effect of the people, and estimates the variances anew. A small sample tells little of the true variances,
so those are drawn too, each as its estimate over a χ² / df.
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
# A flat prior on V takes this many degrees of freedom. Without it, a few people who agree by chance pass too often.
_DF_OF_FLAT_PRIOR = 2
# Features with less than this share of the largest weight are left out, for speed.
_LEAST_WEIGHT = 1e-4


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
        """(tests,) V"""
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
        """d: how many independent numbers each person or picture adds to a test's variances (Box 1954).

        Of one feature, that is the number of contrasts. A map has many cells, but they are correlated. If its
        variance is spread evenly over d principal components, then Σλ² / (Σλ)² is 1 / d, so d is estimated from that
        ratio.
        """
        if self.metric is None or self._people < 3:
            return self.numerator_df
        sizes = self._components[0]
        unevenness = float(share((sizes**2).sum(), sizes.sum() ** 2))
        # Even endless dimensions would give so few people an unevenness of 1 / (people - 1).
        beyond_chance = ((self._people - 1) * unevenness - 1) / (self._people - 2)
        return 1 / max(beyond_chance, _TINY)

    @cached_property
    def _variance_ratios(self) -> Floats:
        """(4, arrangements, 1) the draws X₁ to X₄, each a χ² over its degrees of freedom.

        X₁ and X₂ are how far the real N and V may be from their true values. X₃ is how far the simulated people's
        variance is from its true value, and X₄ what their unequal weights add to that.
        """
        of_people = self._dimensions * (self._people - 1)
        of_weights = of_people * self.evenness / max(1 - self.evenness, _TINY)
        dfs = np.maximum(
            [self._dimensions * self.pictures_df, of_people * self.evenness, of_people, of_weights], 1
        )
        drawn_dfs = np.maximum(dfs - [0, _DF_OF_FLAT_PRIOR, 0, 0], 1)
        ratios = self.shuffles.generator("variances").chisquare(drawn_dfs, (self.arrangements, 4)) / dfs
        return np.maximum(ratios, _TINY).T[:, :, None].astype(np.float32)

    @cached_property
    def _effects_share(self) -> float:
        """c: the share of ‖E‖² that an arrangement's estimate of noise takes in.

        Variances are estimated as if there were no effect, so an effect inflates them. With k contrasts, df residual
        degrees of freedom and pictures of equal weight, c is k / (k + df). It is more if a few pictures weigh most.
        """
        columns, weights = self.between_contrasts(slice(1)).shape[1], self.weights[0]
        in_noise = np.minimum(weights, MOST_OF_NOISE * weights.sum())
        in_noise += (weights - in_noise).mean()
        unevenness = float(share(np.mean(in_noise * weights), weights.mean() ** 2))
        return min(unevenness * columns / (columns + self.pictures_df), 1 - _TINY)

    @cached_property
    def _share_without_effect(self) -> Floats:
        """(tests,) what is left of the pictures' variance once the real effect, which may be the people's, is out."""
        real, noise = super().with_noise(slice(1))
        c = self._effects_share
        left = 1 - c * share(self._size(real), self._by_test(noise))[0]
        return (np.maximum(left, _TINY) / (1 - c)).astype(np.float32)

    @cached_property
    def _is_real(self) -> Bools:
        """(arrangements,) whether it is the real one, or only swaps the names of its levels.

        These get the real statistic. Where pictures are too few for a small p, the ties then show that.
        """
        between_contrasts = self.between_contrasts(slice(None))
        likeness = np.square(np.tensordot(between_contrasts, between_contrasts[0], (2, 1))).sum(axis=(1, 2))
        return np.isclose(likeness, likeness[0])

    def with_noise(self, rows: slice) -> tuple[Floats, Floats]:
        """Each simulated study's effect E*, and the noise that would be estimated in it.

            E*    = √s E + √(P X₃) G
            noise = s N + c (‖E*‖² - s ‖E‖²) + (1 - c) max(V* - S, 0)

        E and N are those of the permuted pictures, and s scales them to the drawn variance. G is a random mixture of
        the people's departures from the effect, and V* is the simulated people's V. The real arrangement has s = 1,
        G = 0 and V* = V.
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
        ) * ratio_of_imitated * ratio_of_weights * left_over - self._shared  # V* - S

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
            used = slice(np.flatnonzero(spectrum > _LEAST_WEIGHT * spectrum.max()).max(initial=0) + 1)
            as_one = replace(self.of(used), metric=spectrum[used])
            blocks = map(as_one.with_noise, as_one.blocks())
            columns.append(np.vstack([share(as_one._size(estimates), noise) for estimates, noise in blocks]))
        return np.hstack(columns)
