"""A decoding result in plain sentences, the same on screen and on the command line."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from analysis._base.words import counted, image_called, joined, joined_images, p_equals, proportion
from analysis.inference.verdicts import Verdict
from analysis.methods.compare.parts import PLACE, SCALARS
from analysis.methods.features.place import BANDWIDTHS_DEG
from analysis.pipeline import sentences
from analysis.question.design import Kind
from analysis.question.term import Term

if TYPE_CHECKING:
    from analysis.methods.compare.result import DecodingResult, ImageResult, PartTest
    from analysis.pipeline.tested import Tested

NETWORK_GENERALITY = (
    "a network speaks of people in general only if it is tested on at least 6 that it never saw"
)


def decoder_name(result: DecodingResult) -> str:
    return f"AlexNet ({result.network.preset})" if result.network else "Kernel decoder"


def why_no_decoder(term: Term, kind: Kind) -> str:
    if kind == "pictures":
        return f"Each picture has one level of {term.column}, so a decoder would only recognise the pictures."
    return f"{'A slope' if term.is_slope else 'An interaction'} has no levels for a decoder to name."


def on_images(names: list[str], tested: int) -> str:
    if tested == 1 or not names:
        return ""
    if len(names) == tested:
        return f" on all {tested} images"
    return f" on {len(names)} of {tested} images ({joined_images(names)})"


def particulars(result: DecodingResult) -> str:
    where = on_images(result.found_on(result.headline), len(result.stimuli))
    carried = [each.name for each in result.parts if each.holds_like(result.headline)]
    if not carried:
        return where and f",{where}"
    if PLACE in carried and len(carried) > 1 and where:
        return f": in place{where}, and in {joined([name for name in carried if name != PLACE])}"
    return f": in {joined(carried)}{where if PLACE in carried else ''}"


def details(result: DecodingResult) -> list[str]:
    term = result.term
    ways: dict[str, list[str]] = {}
    for part in result.parts:
        if part.sign and part.holds_like(result.headline) and not term.other:
            level = term.levels[0] if part.sign > 0 else term.levels[1]
            ways.setdefault(level, []).append(SCALARS[part.name])
    lines = [f"With {level}, gaze is {joined(words)}." for level, words in ways.items()]
    own = [
        f"{image_called(each.stimulus)} (adjusted {p_equals(each.p_adjusted)})"
        for each in result.stimuli
        if each.verdict == Verdict.IN_SAMPLE
    ]
    if own and result.headline.can_generalise:
        lines.append(f"Place differs in these participants only on {joined(own)}.")
    return lines


def accuracy_sentence(result: DecodingResult) -> str:
    if not result.has_accuracy:
        return why_no_decoder(result.term, result.kind)
    values = [each.accuracy or 0 for each in result.stimuli]
    spread = f" on average, from {min(values):.1%} to {max(values):.1%}" if len(values) > 1 else ""
    decoder = decoder_name(result) if result.network else "The kernel decoder"
    return (
        f"{decoder} classified {np.mean(values):.1%} of held-out fixations "
        f"correctly{spread} (chance: {1 / len(result.term.levels):.1%})."
    )


def why_published_disagrees(image: ImageResult) -> str | None:
    published = image.published
    if published is None or published.significant == image.differs:
        return None
    fixations = counted(published.held_out_fixations, "held-out fixation")
    if published.significant:
        return (
            f"As published, {image_called(image.stimulus)} is significant, but that bootstrap treats "
            f"{published.pictures:,} copies of {fixations} as independent, so it also finds effects in noise."
        )
    return (
        f"As published, {image_called(image.stimulus)} is not significant, because that test only counts hits among "
        f"{fixations}, and ignores how sure the decoder is."
    )


def published_disagreements(result: DecodingResult) -> list[str]:
    """A sentence for each image, or for each kind of disagreement where there are many."""
    lines: list[str] = []
    for differs in (False, True):
        images = [
            each for each in result.stimuli if each.differs == differs and why_published_disagrees(each)
        ]
        lines += filter(None, map(why_published_disagrees, images[:2]))
        if rest := [each.stimulus for each in images[2:]]:
            lines.append(f"The same goes for {joined_images(rest)}.")
    return lines


def agreement_in_words(result: Tested[Any], maps: str) -> str:
    """Describe the statistic of a whole map, which depends on what is shuffled."""
    if result.kind == "pictures":
        return f"the squared size of the effect on the {maps}, over its variance"
    if result.people == 1:
        return f"the agreement between different trials' {maps} (Chen & Qin, 2010)"
    return f"the agreement between different participants' effects on their {maps} (Chen & Qin, 2010)"


def method_text(result: DecodingResult) -> str:
    if settings := result.network:
        return (
            f"We trained one AlexNet (Krizhevsky et al., 2012) from scratch for each of "
            f"{counted(len(result.stimuli), 'image')}, to name the level from "
            "a picture of one fixation (Prosser et al., "
            f"2026). The {settings.preset} preset has {settings.input_px} px inputs and {settings.steps:,} steps of "
            f"{settings.batch_size} pictures. The held-out labels were permuted against the fixed network."
        )
    if result.stimuli[0].stimulus not in result.design().rows:
        where = " It was taken on one map, with all pictures scaled to one size."
    elif len(result.stimuli) > 1:
        where = " It was taken on each image, and then both summed over images and on the strongest one."
    else:
        where = ""
    others = "trials'" if result.people == 1 else "participants'"
    timed = result.study.has("duration")
    text = (
        f"One overall test covered {'five' if timed else 'four'} ways in which gaze can differ. Place was "
        f"{agreement_in_words(result, 'fixation maps')}, at the best of Gaussian bandwidths of "
        f"{joined([str(each) for each in BANDWIDTHS_DEG])}°.{where} Spread was the variance of a trial's fixation "
        f"positions, and typicality their mean log density under the other {others} gaze. "
        f"{'Timing was the mean log fixation duration. ' if timed else ''}"
        "Order was the transitions between places, and how late each place was fixated, beyond what the places "
        "visited imply. The least of these parts' p-values was compared with the least in each permutation. The p of "
        "spread was first multiplied by 3, since spread overlaps with typicality. The size of each part but place "
        "is partial ε² (Kelley, 1935): the share of the variance between the permuted units that the effect explains "
        "beyond chance. For those of one number a trial, its confidence interval is from the noncentral F distribution."
    )
    if not result.has_accuracy:
        return text
    return (
        f"{text} We also decoded the level from single fixations (after Prosser et al., 2026) with a Gaussian kernel "
        f"density classifier (σ = 1°), on held-out {'trials' if result.people == 1 else 'participants'}. Accuracy was "
        "balanced, with trials weighted equally, and has a jackknife 95% confidence interval."
    )


def _image(image: ImageResult) -> str:
    decoded = image.decoded
    accuracy = (
        "accuracy = {:.1%}, 95% CI [{:.1%}, {:.1%}], chance = {:.1%}, ".format(
            decoded.value, *decoded.interval, 1 / len(decoded.confusion)
        )
        if decoded
        else ""
    )
    close = ", borderline" if image.can_generalise and image.is_population_close else ""
    return f"{image_called(image.stimulus)} ({accuracy}adjusted {p_equals(image.deciding_p)}{close})"


def _single_images(result: DecodingResult) -> str:
    whom = " for people in general" if result.headline.can_generalise else ""
    if not (found := [_image(each) for each in result.by_p if each.holds_like(result.headline)]):
        return f"No image passed on its own{whom}; the closest was {_image(result.by_p[0])}."
    if result.headline.passes:
        return f"The effect held on {joined(found, 8)}."
    return f"The test of place passed on {joined(found, 8)}, which is only a lead."


def _part(part: PartTest) -> str:
    size = [] if part.epsilon_squared is None else [f"ε² = {proportion(part.epsilon_squared)}"]
    size += ["95% CI [{}, {}]".format(*map(proportion, part.ci))] if part.ci else []
    return ", ".join([part.name, *size, p_equals(part.deciding_p)])


def results_text(result: DecodingResult) -> str:
    lines = [result.statement, *result.sizes, *details(result), *sentences.details(result)]
    if result.parts:
        lines.append(f"Corrected together, the parts gave: {'; '.join(map(_part, result.parts))}.")
    if len(result.stimuli) > 1:
        lines.append(f"Summed over images, place gave {p_equals(result.pooled.deciding_p)}.")
        lines.append(_single_images(result))
    return " ".join(filter(None, [*lines, accuracy_sentence(result) if result.has_accuracy else ""]))
