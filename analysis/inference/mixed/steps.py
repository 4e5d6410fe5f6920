"""What a methods section says of a model: only what this one has."""

from typing import TYPE_CHECKING

from analysis._base.words import joined
from analysis.inference.mixed.random import PARTICIPANT, PICTURE, REPEATS, RandomFactor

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
        which = (
            "A trial's values" if model.has_rows_of_trials else "A participant's repeated values on one image"
        )
        steps.append(f"{which} were allowed to covary.")
    steps.append(
        "Means are the model's marginal means, and degrees of freedom are approximate (Satterthwaite, 1946)."
    )
    return steps


def _kind(model: "MixedModel") -> str:
    by_participant, by_image = (_random_effects(model, units) for units in (model.people, model.pictures))
    if not by_participant and not by_image:
        return "We fitted a linear model by restricted maximum likelihood."
    if by_participant == by_image:
        effects = f"by-participant and by-image random {by_image}"
    else:
        kinds = {"participant": by_participant, "image": by_image}
        effects = ", and ".join(f"by-{noun} random {own}" for noun, own in kinds.items() if own)
    has_slopes = any(variance.term for variance in model.variances)
    sources = ["Baayen et al., 2008"] * bool(by_participant and by_image) + ["Barr et al., 2013"] * has_slopes
    return (
        f"We fitted a linear mixed model by restricted maximum likelihood, with {effects}"
        + (", all uncorrelated" if has_slopes else "")
        + (f" ({'; '.join(sources)})." if sources else ".")
    )


def _random_effects(model: "MixedModel", units: RandomFactor) -> str:
    terms = list(dict.fromkeys(v.term for v in model.variances if v.source == units.name))
    slopes = [" × ".join(term) for term in sorted(terms, key=len) if term]
    crossed = [predictor.name for predictor in units.crossing.predictors]
    if len(crossed) > 2 and slopes:
        but = "" if units.crossing.terms[-1] in terms else " but the highest"
        slopes = [
            *(each.name for each in units.covariates),
            *crossed,
            f"all interactions of the factors{but}",
        ]
    effects = ["intercepts"] * (() in terms) + [f"slopes of {joined(slopes, most=20)}"] * bool(slopes)
    return " and ".join(effects)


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
