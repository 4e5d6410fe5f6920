"""What a methods section says of a model: only what this one has."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from analysis._base.words import joined
from analysis.inference.mixed.random import PARTICIPANT, PICTURE, REPEATS

if TYPE_CHECKING:
    from analysis.inference.mixed.model import MixedModel

_NOUNS = {PARTICIPANT: "participant", PICTURE: "image"}


def steps_of(model: "MixedModel") -> list[str]:
    steps = [_kind(model), *_fixed(model), *_chosen(model)]
    if len(model.groups.names) > 1:
        has_own = any(variance.source == PARTICIPANT for variance in model.variances)
        which = "participant and residual variances" if has_own else "residual variance"
        steps.append(f"Each group of participants had its own {which}.")
    if any(variance.source == REPEATS for variance in model.variances):
        steps.append("A participant's repeated values on one image were allowed to covary.")
    steps.append(
        "Means are the model's marginal means, and degrees of freedom are approximate (Satterthwaite, 1946)."
    )
    return steps


def _kind(model: "MixedModel") -> str:
    parts, has_slopes = [], False
    for source, noun in _NOUNS.items():
        terms = dict.fromkeys(variance.term for variance in model.variances if variance.source == source)
        slopes = [" × ".join(term) for term in terms if term]
        effects = ["intercepts"] if () in terms else []
        if slopes:
            effects.append(f"slopes of {joined(slopes)}" if len(slopes) <= 3 else _all_slopes(list(terms)))
            has_slopes = True
        if effects:
            parts.append(f"by-{noun} random {' and '.join(effects)}")
    if not parts:
        return "We fitted a linear model by restricted maximum likelihood."
    sources = ["Baayen et al., 2008"] * (len(parts) == 2) + ["Barr et al., 2013"] * has_slopes
    return (
        f"We fitted a linear mixed model by restricted maximum likelihood, with {', and '.join(parts)}"
        + (", all uncorrelated" if has_slopes else "")
        + (f" ({'; '.join(sources)})." if sources else ".")
    )


def _all_slopes(terms: Sequence[tuple[str, ...]]) -> str:
    names = list(dict.fromkeys(name for term in terms for name in term))
    but = "" if tuple(sorted(names)) in {tuple(sorted(term)) for term in terms} else " but the highest"
    return f"slopes of {', '.join(names)} and all their interactions{but}"


def _fixed(model: "MixedModel") -> list[str]:
    steps = []
    if model.fixed.covariates:
        names = [covariate.name for covariate in model.fixed.covariates]
        steps.append(f"The model adjusted for {joined(names, most=len(names))}.")
    if model.fixed_pictures:
        own = "intercept and effects" if model.fixed_pictures == "effects" else "intercept"
        steps.append(
            f"The {model.pictures.count} images were too few to be a random sample, so each had its own fixed "
            f"{own}, and they were weighted equally."
        )
    return steps


def _chosen(model: "MixedModel") -> list[str]:
    return [
        f"{_NOUNS[source].capitalize()}s differed in {joined(names)} by more than random assignment gives, so "
        f"each {_NOUNS[source]}'s mean of {'it' if len(names) == 1 else 'each'} was a covariate, and its effect "
        f"was estimated within {_NOUNS[source]}s (Mundlak, 1978)."
        for source, names in model.chosen.items()
        if names
    ]
