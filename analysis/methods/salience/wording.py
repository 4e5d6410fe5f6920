"""The maps' scores and gains in plain sentences."""

from __future__ import annotations

from typing import TYPE_CHECKING

from analysis._base.words import capitalised, joined, p_equals, proportion
from analysis.methods.describing.estimates import MeanEstimate
from analysis.methods.salience.densities import FOLDS, MOST_FITTED_PICTURES
from analysis.methods.salience.gains import InformationGain
from analysis.methods.salience.levels import LevelScores
from analysis.pipeline.sentences import reach_in_words
from analysis.question.salience.gaze import SIDE
from analysis.question.salience.maps import CENTRE, EDGES, PEOPLE, called
from analysis.question.salience.values import MOST_NEGATIVES

if TYPE_CHECKING:
    from analysis.methods.salience.result import Salience


def _bits(value: float) -> str:
    return f"{round(value, 3) + 0:.3f}".replace("-", "−")


def _numbers(gain: InformationGain) -> str:
    interval = "95% CI [{}, {}], ".format(*map(_bits, gain.estimate.ci)) if gain.estimate.ci else ""
    return f"{interval}adjusted {p_equals(gain.p_adjusted)}"


def _reach(estimate: MeanEstimate) -> str:
    return reach_in_words(
        estimate.holds_for_people, estimate.holds_for_pictures, estimate.people, estimate.pictures
    )


def leading_map(result: Salience) -> str | None:
    """The best of the study's own maps, or else edge density."""
    names = [name for name in result.maps if name != EDGES] or result.maps
    gains = {
        each.map: (each.passes, not (each.passes and each.is_reversed), each.estimate.value)
        for each in result.gains
        if each.other == CENTRE
    }
    return max(names, key=lambda name: gains.get(name, result.of("auc")[name].mean.value), default=None)


def _gain(result: Salience, name: str, other: str = CENTRE) -> InformationGain:
    return next(each for each in result.gains if (each.map, each.other) == (name, other))


def _as_fitted(result: Salience, name: str) -> str:
    gain = _gain(result, name)
    return called(name) + " in reverse" * (gain.passes and gain.is_reversed)


def _reversals(result: Salience) -> list[str]:
    gains = [_gain(result, name) for name in result.maps]
    names = [called(each.map) for each in gains if each.passes and each.is_reversed]
    if not names:
        return []
    return [
        f"The information gain of {joined(names, len(names))} comes from low values, not high ones. "
        "A map should be highest, or white, where it predicts gaze."
    ]


def _aucs(result: Salience, names: list[str]) -> str:
    aucs = result.of("auc")
    texts = [f"{proportion(aucs[name].mean.value)} for {called(name)}" for name in names if name in aucs]
    return f"The AUC is {joined(texts, len(texts))}."


def answer_of(result: Salience) -> str:
    if not (lead := leading_map(result)) or not result.gains:
        return _aucs(result, [*result.maps, CENTRE, PEOPLE])
    gain = _gain(result, lead)
    size = f"{_bits(gain.estimate.value)} bits a fixation"
    if not gain.passes:
        return f"No gain over the centre was found for {called(lead)} ({size}, {_numbers(gain)})."
    claim = (
        f"Gaze goes where {called(lead)} is low, and only in reverse does it predict"
        if gain.is_reversed
        else f"{capitalised(called(lead))} predicts"
    )
    return f"{claim} gaze beyond the centre, by {size} ({_numbers(gain)}); this holds for {_reach(gain.estimate)}."


def _ceiling(result: Salience, lead: str) -> list[str]:
    gain, people = _gain(result, lead), result.of("ig").get(PEOPLE)
    if not people:
        return []
    mean = people.mean
    # A share needs a ceiling that is clearly above the floor, and of the same pictures.
    has_share = gain.passes and mean.ci and mean.ci[0] > 0 and mean.pictures == gain.estimate.pictures
    text = f"Other people's gaze gains {_bits(mean.value)} bits"
    if has_share and gain.estimate.value <= mean.value:
        return [
            f"{text}, so {_as_fitted(result, lead)} reaches {gain.estimate.value / mean.value:.0%} of the ceiling."
        ]
    return [f"{text}."]


def _addition(gain: InformationGain) -> str:
    base = "the centre" if gain.other == CENTRE else f"{called(gain.other)} and the centre"
    p = f"adjusted {p_equals(gain.p_adjusted)}"
    if not gain.passes:
        return f"{called(gain.map)} was not found to add to {base} ({p})"
    name = called(gain.map) + " in reverse" * gain.is_reversed
    return f"{name} adds {_bits(gain.estimate.value)} bits to {base} ({p})"


def comparisons(result: Salience, in_full: bool = False) -> list[str]:
    """Sentences that compare the leading map with its best rival or, `in_full`, every pair of maps."""
    lead, lines = leading_map(result), []
    pairs = [each for each in result.differences if in_full or lead in (each.map, each.other)]
    for pair in pairs if in_full else pairs[:1]:
        better, worse = _as_fitted(result, pair.map), _as_fitted(result, pair.other)
        size = f"{_bits(pair.estimate.value)} bits ({_numbers(pair)})"
        if pair.passes:
            lines.append(f"{capitalised(better)} predicts better than {worse}, by {size}.")
        else:
            lines.append(f"Neither {better} nor {worse} was found to predict better: they differ by {size}.")
        one, other = _gain(result, pair.map, pair.other), _gain(result, pair.other, pair.map)
        lines.append(f"{capitalised(_addition(one))}; {_addition(other)}.")
    return lines


def detail_of(result: Salience, in_full: bool = False) -> str:
    if not (lead := leading_map(result)):
        return "These are the floor and the ceiling. There is no map to set between them."
    if not result.gains:
        return "With one picture, no map can be fitted on others, so none is tested against the centre."
    others = [_gain(result, name) for name in result.maps if name != lead and in_full]
    lines = [
        *_ceiling(result, lead),
        _aucs(result, [*(result.maps if in_full else [lead]), CENTRE, PEOPLE]),
        *(f"{capitalised(_addition(each))}." for each in others),
    ]
    return " ".join([*lines, *comparisons(result, in_full), *_reversals(result)])


def excess_explained(levels: LevelScores) -> str:
    has_excess = any(each.key.measure.startswith("excess") for each in levels.findings)
    return (
        "A map's excess NSS is its NSS less what it gives the same person's gaze on other pictures, so a centre bias "
        "does not raise it."
    ) * has_excess


def method_text(result: Salience) -> str:
    has_others = result.centre_bits is not None
    names = joined([called(name) for name in (*result.maps, CENTRE)], 20)
    lines = [
        f"We scored {names} against each trial's fixations on the picture, by normalised scanpath salience (NSS), "
        f"the area under the ROC curve (AUC) with the whole map as negatives, {'the shuffled AUC, ' * has_others}and "
        "the correlation with the trial's blurred gaze (Bylinskii et al., 2019)."
    ]
    if has_others and result.fixations.kept >= MOST_NEGATIVES:
        lines.append(
            f"The shuffled AUC took at most {MOST_NEGATIVES:,} evenly spaced fixations as negatives."
        )
    if EDGES in result.maps:
        lines.append("Edge density was the log of the picture's blurred Sobel magnitude.")
    lines.append(
        "The centre, our floor, was the smoothed density of all fixations on the other pictures."
        if has_others
        else "The centre, our floor, was a Gaussian in the picture's middle with σ a quarter of each side."
    )
    if PEOPLE in result.of("auc"):
        levels = ", with levels weighed equally" * bool(result.term.column)
        lines.append(f"The ceiling was the other participants' blurred gaze on the same picture{levels}.")
    lines.append(
        f"Densities and correlations were taken on a grid of {SIDE} × {SIDE} cells, and gaze was blurred with σ = 1°, "
        "or one cell if that was more."
    )
    lines += _on_gains(result) if has_others else []
    means = "Means and their 95% intervals come from a model of the trials' scores."
    curves = "Scores by fixation number are means of the participants' own means, with t intervals."
    return "\n\n".join([" ".join([*lines, *result.preparation]), " ".join([means, *result.steps, curves])])


def _on_gains(result: Salience) -> list[str]:
    pictures = result.of("auc")[CENTRE].mean.pictures
    most = f", and on at most {MOST_FITTED_PICTURES}" * (pictures - pictures // FOLDS > MOST_FITTED_PICTURES)
    lines = [
        "Information gain is the log-likelihood of a fixation over that under the centre (Kümmerer et al., 2015). "
        f"Each density was fitted by maximum likelihood on other pictures only, in {min(FOLDS, pictures)} folds{most}."
    ]
    lines += ["Other people's was mixed with the centre."] * (PEOPLE in result.of("ig"))
    if result.gains:
        lines.append(
            "A map's was a power of the centre times a log-linear function of the map's value, log and rank. A gain "
            "counted only if the map also raised its own picture's fixations more than the same participants' "
            "fixations from other pictures, so p is the larger of those two tests'."
        )
    if len(result.gains) > 1:
        apart = f", and apart from those the {len(result.differences)} differences" * (
            len(result.differences) > 1
        )
        lines.append(
            "What a map adds to another is the gain of a density with both over that with the other alone. We "
            f"corrected the {len(result.gains)} gains together{apart}, by Holm's method (Holm, 1979)."
        )
    return lines
