"""Shuffling participants to test a mixed model's own estimate.

Each participant gets a value: the model's effect θ, plus their standardised residual t. The model has taken the
pictures out of t, and has allowed for the freedom that this cost. t is scaled so that the values vary as much as θ
does from one sample of people to the next, on these pictures. Shuffling them is then a test of θ itself. In a
complete design they are simply each participant's own mean, or difference.

Flipping their signs is then the exact test. Otherwise the shuffles are approximate, and can fail: groups may be
unequally noisy, and a measure that is nearly always 0 leaves everybody a tiny value of the same sign. A t test of θ
fails in neither way, so there it has to pass as well.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from analysis._base.arrays import Floats, Ints, orthonormal, share, without
from analysis.inference.contrast import Contrast
from analysis.inference.effects import Effects, all_z_scores
from analysis.inference.schemes import ParticipantScheme
from analysis.inference.shuffles import Shuffles
from analysis.question.coding import Coding

# Of the largest of a participant's values. Less is rounding, and would break the ties between arrangements.
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class ParticipantEffects:
    """One measure. The effect has M numbers between participants for each of L within them."""

    effect: Floats  # (M, L) θ
    variance: Floats  # (M, L) of θ, on these pictures
    residuals: Floats  # (participants, L) t
    own_variances: Floats  # (participants, L) of each one's own estimate, infinite where they have none


def flipped_z(measures: Sequence[ParticipantEffects], signs: Floats) -> Floats:
    """(arrangements, measures) for an effect within participants, from (arrangements, participants) signs."""
    scores = np.stack([_shares_of_effect(each) for each in measures], axis=2)
    return all_z_scores(Effects(signs[:, None].__getitem__, len(signs), scores, np.ones((1, len(scores)))))


def one_sample_p(parts: ParticipantEffects, freedom: float) -> float:
    """Of a weighted t test of the values that are flipped, or an F test if the effect has several numbers.

    freedom: the mean share of a degree of freedom that the model leaves a participant. A Latin square's two lists
    take two in all.
    """
    from scipy.special import fdtrc

    weights = _weights(parts)
    residuals = _shares_of_effect(parts) - weights * parts.effect
    variance = share(residuals**2, 1 - weights).sum()
    df = freedom * share(1, (weights**2).sum(axis=0)).sum()  # of Kish's effective number of people
    if not (df and variance):
        return 0.0 if df and parts.effect.any() else 1.0
    return float(fdtrc(parts.effect.size, df, (parts.effect**2).sum() / variance))


def _weights(parts: ParticipantEffects) -> Floats:
    precision = 1 / parts.own_variances
    return share(precision, precision.sum(axis=0))


def _shares_of_effect(parts: ParticipantEffects) -> Floats:
    """(participants, L) uᵢ = wᵢ θ + √(wᵢ Var θ (n - 1) / n) tᵢ, which add up to θ. Weights w go with precision."""
    weights = _weights(parts)
    people = np.count_nonzero(weights, axis=0)
    departures = np.sqrt(weights * parts.variance * share(people - 1, people)) * parts.residuals
    scores = weights * (parts.effect - departures.sum(axis=0)) + departures
    return np.where(np.abs(scores) > _ROUNDING * np.abs(scores).max(), scores, 0)


def permuting(coding: Coding, participants: Ints, shuffles: Shuffles) -> ParticipantScheme:
    """The permutations of an effect between these participants, with one row each."""
    rows = np.arange(len(participants))
    one_each = replace(
        coding, unit=rows, within_contrast=np.ones((len(rows), 1)), nuisance=coding.held, is_between=True
    )
    return ParticipantScheme(one_each, shuffles, {"": rows}, participants)


def permuted_z(measures: Sequence[ParticipantEffects], scheme: ParticipantScheme) -> Floats:
    """(arrangements, measures) for an effect between participants, from `permuting`."""
    by_people: dict[bytes, list[int]] = {}
    for index, parts in enumerate(measures):
        by_people.setdefault(np.isfinite(parts.own_variances).all(axis=1).tobytes(), []).append(index)
    z = np.zeros((scheme.arrangements, len(measures)))
    for people, indices in by_people.items():
        if (is_present := np.frombuffer(people, bool)).any():
            coding = scheme.coding.of(is_present)
            values = np.stack([_own_values(measures[index], coding) for index in indices], axis=2)
            effects = scheme.effects_of(Contrast(coding), values.reshape(len(values), -1))
            z[:, indices] = all_z_scores(replace(effects, scores=effects.scores.reshape(values.shape)))
    return z


def _own_values(parts: ParticipantEffects, coding: Coding) -> Floats:
    """(the coding's participants, L) vᵢ = mᵢ θ + k σᵢ √(1 - hᵢ) tᵢ, whose regression on the contrast m gives θ.

    σ is each one's own standard error and h their leverage. k gives that regression the model's variance.
    """
    held = orthonormal(coding.nuisance)
    between_contrasts = without(held, coding.term)
    fitted = np.hstack([held, orthonormal(between_contrasts)])
    own_variances = parts.own_variances[coding.unit]
    regressions_variance = np.square(np.linalg.pinv(between_contrasts)) @ own_variances
    scale = share(parts.variance.sum(axis=0), regressions_variance.sum(axis=0))
    left_free = np.maximum(1 - np.square(fitted).sum(axis=1, keepdims=True), 0)
    departures = np.sqrt(scale * own_variances * left_free) * parts.residuals[coding.unit]
    return between_contrasts @ parts.effect + without(fitted, departures)
