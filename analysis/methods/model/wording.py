"""A model in plain sentences, and in APA style. Sizes come before p, and each claim says how far it holds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from analysis._base.words import ALPHA, capitalised, counted, joined, p_equals
from analysis.methods.measures.areas import ANY_ROI
from analysis.methods.measures.waits import waits_step
from analysis.methods.model.findings import FixedEffect, FTest, MarginalMean, ModelEstimate, PairwiseContrast
from analysis.pipeline.sentences import reach_in_words, these

if TYPE_CHECKING:
    from analysis.methods.model.result import ModelResult

_MOST_CONTRASTS = 3
_EXACT = "Nothing varies beyond the factors and covariates, so there is nothing to test."


def subject_of(result: ModelResult) -> str:
    """What the means are of."""
    measure = result.measure
    if not measure.rule:  # One of the study's own columns.
        return f"the share of trials with {measure.label}" if result.has_labels else f"mean {measure.label}"
    name = f"the {measure.called}"
    if len(result.rois) != 1:
        return name
    return f"{name} in the ROI" if result.rois[0] == ANY_ROI else f"{name} in ‘{result.rois[0]}’"


def _outcome(result: ModelResult) -> str:
    """What one row has."""
    if result.measure.rule:
        return subject_of(result)
    return f"whether {result.measure.label} (1 or 0)" if result.has_labels else result.measure.label


def reach_of(result: ModelResult, effect: FixedEffect) -> str:
    """Whom and which images an effect holds for. Empty if it does not pass."""
    if effect.test and effect.test.passes:
        return reach(result, on_these_pictures=not result.pictures_are_random)
    if effect.on_these_pictures and effect.on_these_pictures.passes:
        return reach(result, on_these_pictures=True)
    return ""


def reach(result: ModelResult, on_these_pictures: bool) -> str:
    people, pictures = result.overall.people, result.overall.pictures
    return reach_in_words(result.is_of_people_in_general, not on_these_pictures, people, pictures, "image")


def _name(effect: FixedEffect) -> str:
    return " × ".join(effect.names)


def _by_reach(result: ModelResult) -> dict[str, list[FixedEffect]]:
    """The effects that pass, with the widest reach first."""
    found: dict[str, list[FixedEffect]] = {}
    for effect in sorted(result.effects, key=lambda each: not (each.test and each.test.passes)):
        if whom := reach_of(result, effect):
            found.setdefault(whom, []).append(effect)
    return found


def answer(result: ModelResult) -> str:
    subject = subject_of(result)
    if not result.effects or result.is_exact:
        return f"{capitalised(subject)} is {_mean_with_interval(result, result.overall)} on average."
    if not (found := _by_reach(result)):
        names = [_name(effect) for effect in result.effects if len(effect.names) == 1]
        names += ["their interactions"] if len(result.request.crossed) > 2 else []
        names += ["their interaction"] if len(result.request.crossed) == 2 else []
        return f"There is no clear evidence that {subject} depends on {joined(names, 9, 'or')}."
    claims = [f"on {joined([_name(each) for each in own], 16)}, for {whom}" for whom, own in found.items()]
    return f"{capitalised(subject)} depends {'; and '.join(claims)}."


def detail(result: ModelResult) -> str:
    """The strongest effect."""
    if result.is_exact:
        return _EXACT
    if not result.effects:
        return f"The interval is for {reach(result, not result.pictures_are_random)}."
    best = min(result.effects, key=lambda each: (not reach_of(result, each), each.test.p if each.test else 1))
    return _sentence(result, best)


def results_text(result: ModelResult) -> str:
    overall = result.overall
    lines = [
        f"The model of {_outcome(result)} rests on {counted(overall.trials, 'trial')} of "
        f"{counted(overall.people, 'participant')} on {counted(overall.pictures, 'image')}."
    ]
    if result.limit is not None and overall.reached is not None:
        lines.append(
            f"The ROI was reached in {overall.reached:.1%} of cases, and waits count up to "
            f"{result.measure.amount(result.limit)}."
        )
    if not result.effects or result.is_exact:
        return " ".join([*lines, result.answer, result.detail])
    for effect in result.effects:
        lines.append(_sentence(result, effect))
        if effect.test and effect.test.passes and not effect.is_covariate:
            lines += _follow_up(result, effect)
    for whom, own in _by_reach(result).items():
        names = joined([_name(each) for each in own], 16)
        claim = f"The effect of {names} holds" if len(own) == 1 else f"The effects of {names} hold"
        lines.append(f"{claim} for {whom}.")
    return " ".join(lines)


def _sentence(result: ModelResult, effect: FixedEffect) -> str:
    """The sizes, the test, and what it shows."""
    test, narrow = effect.test, effect.on_these_pictures
    assert test is not None
    what = f"the {_name(effect)} interaction" if len(effect.names) > 1 else f"the effect of {_name(effect)}"
    statistics = _statistics(result, test)
    if test.passes:
        verdict = f"{what} was significant, {statistics}"
    else:
        after = " after correction" if test.p <= ALPHA else ""
        verdict = f"{what} was not significant{after}, {statistics}"
        if narrow and narrow.passes:
            images = these(result.overall.pictures, "image")
            verdict += f", though it was for {images} alone, {_statistics(result, narrow)}"
    sizes = _sizes(result, effect)
    return f"{sizes}; {verdict}." if sizes else f"{capitalised(verdict)}."


def _sizes(result: ModelResult, effect: FixedEffect) -> str:
    name, size, subject = effect.names[0], effect.size, capitalised(subject_of(result))
    if effect.is_covariate:
        if size is None:
            return ""
        levels = result.levels[name]
        step = f"{name} = {levels[0]} against {levels[1]}" if levels else f"each unit of {name}"
        return f"For {step}, {_size(result, size, '' if levels else 'b', with_d=bool(levels))}"
    if len(effect.names) > 1:
        if size is None:
            return ""
        pairs = [" against ".join(result.levels[each]) for each in effect.names]
        label = "ratio of ratios" if result.is_logged else "difference of differences"
        return f"For {', with '.join(pairs)}, {_size(result, size, label)}"
    means = result.means_by(name)
    if size is None:
        means = sorted(means, key=lambda mean: mean.size.value)
    one, two = (
        f"{_amount(result, mean.size.value)} with {name} = {mean.levels[name]}"
        for mean in (means[0], means[-1])
    )
    if size is None:
        return f"{subject} ranged from {one} to {two}"
    return f"{subject} was {one} and {two} ({_size(result, size)})"


def _follow_up(result: ModelResult, effect: FixedEffect) -> list[str]:
    """The pairs behind a main effect, or the simple effects of an interaction's factor with the fewest levels."""
    if len(effect.names) == 1 and effect.size:
        return []
    factor = min(effect.names, key=lambda name: len(result.levels[name]))
    family = [
        each
        for each in result.contrasts
        if each.factor == factor and {factor, *each.within} == set(effect.names)
    ]
    found = sorted((each for each in family if each.passes), key=lambda each: -abs(each.size.value))
    kind = "simple effect" if len(effect.names) > 1 else "contrast"
    if not found:
        return [f"No {kind} of {factor} was significant after correction."]
    if len(found) == 1:
        return [f"The only significant {kind} of {factor} was {_contrast(result, found[0])}."]
    which = "largest significant" if len(found) > _MOST_CONTRASTS else "significant"
    listed = [_contrast(result, each) for each in found[:_MOST_CONTRASTS]]
    return [f"The {which} {kind}s of {factor} were {joined(listed)}."]


def _contrast(result: ModelResult, contrast: PairwiseContrast) -> str:
    assert contrast.p_adjusted is not None
    where = " and ".join(f"{factor} = {level}" for factor, level in contrast.within.items())
    pair = " against ".join(contrast.pair) + (f" with {where}" if where else "")
    return f"{pair} ({_size(result, contrast.size)}, adjusted {p_equals(contrast.p_adjusted)})"


def _statistics(result: ModelResult, test: FTest) -> str:
    text = f"F({test.df1}, {round(test.df2, 1):g}) = {test.F:.2f}, {p_equals(test.p)}"
    return f"{text}, adjusted {p_equals(test.p_adjusted)}" if len(result.effects) > 1 else text


def _amount(result: ModelResult, value: float) -> str:
    return result.measure.amount(result.shown(value))


def _mean_with_interval(result: ModelResult, mean: MarginalMean) -> str:
    text = _amount(result, mean.size.value)
    if mean.size.ci is None:
        return text
    low, high = (_amount(result, each) for each in mean.size.ci)
    return f"{text} (95% CI [{low}, {high}])"


def _size(result: ModelResult, size: ModelEstimate, label: str = "", with_d: bool = True) -> str:
    """A difference or, on the log scale, a ratio."""
    assert size.ci is not None
    if result.is_logged:
        label = "ratio" if label in ("", "b") else label
        # A ratio per unit can be very near 1.
        digits = next((each for each in range(3, 9) if size.ci[1] - size.ci[0] > 10 ** (1 - each)), 9)
        value, low, high = (f"{result.shown(each):.{digits}f}" for each in (size.value, *size.ci))
    else:
        value = result.measure.change(size.value)
        low, high = (result.measure.change(each, with_unit=False) for each in size.ci)
    text = f"{label or 'difference'} = {value}, 95% CI [{low}, {high}]"
    return f"{text}, d = {result.cohens_d(size):.2f}".replace("-", "−") if with_d else text


def method_text(result: ModelResult) -> str:
    factors, subject = result.request.crossed, _outcome(result)
    named = [f"{name} ({', '.join(result.levels[name])})" for name in factors]
    if len(named) > 1:
        named.append("their interaction" if len(named) == 2 else "all their interactions")
    outcome = f"the logarithm of {subject}" if result.is_logged else subject
    unit = "trial and ROI" if len(result.rois) > 1 else "trial"
    lines = [
        f"We modelled {outcome} in each {unit}" + (f" as a function of {joined(named)}." if named else ".")
    ]
    if result.measure.rule and not result.measure.is_standard:
        lines.append(result.measure.in_words)
    lines += result.preparation
    if limits := result.comparison.limits:
        lines.append(f"The data were limited to {joined(limits, 30)}.")
    if result.is_logged:
        lines.append("Its means are therefore geometric means, and their contrasts are ratios.")
    if result.limit is not None:
        lines.append(waits_step(bool(result.request.crossed)))
    if result.is_exact:
        return " ".join([*lines, _EXACT])
    return " ".join([*lines, *result.steps, *_tests_in_words(result)])


def _tests_in_words(result: ModelResult) -> list[str]:
    if not result.effects:
        return []
    lines = ["Effects were tested with type III F tests."]
    if len(result.effects) > 1:
        lines.append(f"Their adjusted p allows for the {len(result.effects)} effects (Holm, 1979).")
    if result.pictures_are_random:
        lines.append("Each was also tested for these images alone, without the variance of sampling images.")
    if len(result.contrasts) > 1:
        families = "all pairs of levels"
        if len(result.request.crossed) > 1:
            families = "each factor's pairs of levels, and over its simple effects in each interaction"
        lines.append(f"The p and the intervals of contrasts were adjusted over {families} (Šidák, 1967).")
    if result.contrasts:
        lines.append(
            "Cohen's d is a difference over the root of the summed variances (Westfall et al., 2014)."
        )
    return lines
