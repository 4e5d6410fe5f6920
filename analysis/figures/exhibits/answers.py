"""Exhibits of whether there is an effect, and whether to trust it."""

from typing import Any

from analysis.checking.false_alarms import FalseAlarms
from analysis.checking.power import Power
from analysis.figures import checking, observers
from analysis.figures.accuracy import accuracy_figure, distributions_figure
from analysis.figures.evidence import evidence_figure, follow_up_figure, parts_figure, percent_matrix
from analysis.figures.exhibit import Exhibit, Look, Shown
from analysis.figures.learning_curve import learning_curve_figure
from analysis.method.tested import Tested
from analysis.methods.decoding import wording
from analysis.methods.decoding.result import DecodingResult
from analysis.methods.observers.result import ObserversResult

# More rows than this cannot be read on a slide.
MOST_ROWS = 15


def follow_ups(result: Tested[Any]) -> list[Shown]:
    if not result.follow_ups:
        return []
    width = 1 if result.simple_effects else max(1, len(result.term.levels) / 3.3)
    return [Shown(f"{result.request.name}-follow-ups", follow_up_figure(result), width)]


def _least_p(result: DecodingResult) -> str:
    return f" The {MOST_ROWS} images with the least p are shown." if len(result.stimuli) > MOST_ROWS else ""


def overview(result: DecodingResult, look: Look) -> Exhibit:
    best, figures = result.with_least_p(MOST_ROWS), follow_ups(result)
    if result.parts:
        figures.insert(0, Shown("parts", parts_figure(result)))
    caption = "Filled dots pass, with the other rows of their plot allowed for."
    if len(best) > 1 or not figures:
        names = [each.stimulus for each in best]
        figures.append(Shown("images", evidence_figure(names, best, result.headline, "Images")))
        caption += f" The images' p is that of place.{_least_p(result)}"
    return Exhibit(result.answer, result.detail, figures, caption)


def accuracy(result: DecodingResult, look: Look) -> Exhibit:
    if not result.has_accuracy:
        whole = overview(result, look)
        return Exhibit(whole.title, wording.accuracy_sentence(result), whole.figures, whole.caption)
    levels, name = result.term.levels, result.request.name
    figures = [Shown(name, accuracy_figure(result.with_least_p(MOST_ROWS), 1 / len(levels)), 1.4)]
    if len(levels) > 2:
        shares = result.confusion.to_numpy()
        matrix = percent_matrix(shares, levels, ("True level", "Decoded as"), top=max(0.6, shares.max()))
        figures.append(Shown(f"{name}-confusion", matrix, max(1, len(levels) / 4.2)))
    caption = (
        "Accuracy is how often one unseen fixation gives away its level. The verdict tests the graded evidence, "
        "which is more sensitive, so an image can differ while its interval touches chance."
    ) + _least_p(result)
    if look.stimulus and (image := result.find(result.design().name_for(look.stimulus))):
        figures.append(Shown(f"distributions-{image.stimulus}", distributions_figure(image)))
        if image.learning_curve:
            curves = learning_curve_figure(image.learning_curve, image.control_curve)
            figures.append(Shown(f"training-{image.stimulus}", curves))
        caption += f" The distributions are those of {image.stimulus}."
    return Exhibit(result.answer, wording.accuracy_sentence(result), figures, caption)


def observer_decoding(result: ObserversResult, look: Look) -> Exhibit:
    name = f"observers-{result.settings.decode}"
    figures = [
        Shown(f"{name}-models", observers.models_figure(result)),
        Shown(f"{name}-confusion", observers.confusion_figure(result)),
        Shown(f"{name}-importance", observers.importance_figure(result)),
    ]
    return Exhibit(result.answer, result.detail, figures)


def false_alarms(result: FalseAlarms, look: Look) -> Exhibit:
    leaks = [Shown("leaks", checking.leak_figure(result))] if result.splits else []
    return Exhibit(
        result.answer,
        result.detail,
        [Shown("false-alarms", checking.alarms_figure(result), 1.2), *leaks],
        "An alarm is a claim of an effect, with labels that mean nothing. Bars are 95% intervals. 5% is expected.",
    )


def power(result: Power, look: Look) -> Exhibit:
    figures = [
        Shown("power-by-design", checking.power_by_design_figure(result)),
        Shown("power-by-size", checking.power_by_size_figure(result)),
    ]
    return Exhibit(result.answer, result.detail, figures)
