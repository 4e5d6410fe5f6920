"""A decoding of observers in plain sentences."""

from __future__ import annotations

from typing import TYPE_CHECKING

from analysis._base.words import ALPHA, counted, joined, p_equals, p_value, signed
from analysis.methods.observers.settings import FIXED, RBF

if TYPE_CHECKING:
    from analysis.methods.observers.result import ObserversResult

_NEEDS = {"Fixation durations": "durations", "Velocities": "samples"}


def observers_answer(result: ObserversResult) -> str:
    settings = result.settings
    what = f"these {len(result.classes)} people" if settings.is_identity else " and ".join(settings.levels)
    if result.smallest_p > ALPHA:
        return f"There is too little data to tell {what} apart: p cannot fall below {p_value(result.smallest_p)}."
    if result.differs:
        return f"How the eyes move tells {what} apart ({p_equals(result.p)})."
    return f"Nothing was found in how the eyes move that tells {what} apart ({p_equals(result.p)})."


def accuracy_sentence(result: ObserversResult) -> str:
    unseen = "an image" if result.settings.is_identity else "a person"
    return (
        f"For {unseen} that it has not seen, the {RBF} is right {result.model(RBF).accuracy:.0%} of the time, over "
        f"{counted(len(result.labels), 'trial')} of {counted(len(set(result.participants)), 'participant')}; "
        f"chance is {100 * result.chance:.2g}%. p belongs to the untuned {FIXED.lower()} model, which is "
        f"right {result.model(FIXED).accuracy:.0%} of the time."
    )


def gain_sentence(result: ObserversResult) -> str:
    gain = result.movement_gain
    effect = "help" if gain.ci[0] > 0 else "hurt" if gain.ci[1] < 0 else "make no clear difference"
    points = [signed(round(100 * each, 1), ".1f") for each in (gain.difference, *gain.ci)]
    return "Order and direction {} on the same folds: {} points (95% interval {} to {}).".format(
        effect, *points
    )


def published_sentence(result: ObserversResult) -> str | None:
    split = result.model(RBF).as_published
    if split is None:
        return None
    levels = joined([f"{name} {rate:.0%}" for name, rate in zip(result.classes, split.by_level, strict=True)])
    risk = (
        "That split puts the same people in training and test, so it can score above 50% by recognising them"
    )
    found = (
        f"{risk}, even for groups that mean nothing"
        if split.accuracy > 0.5 and split.p <= ALPHA
        else "That is no better than chance"
    )
    chance = f"chance is {1 / len(result.classes):.0%}"
    return f"As published, the {RBF} gets {split.accuracy:.0%} ({levels}; {chance}). {found}."


def observers_notes(result: ObserversResult) -> list[str]:
    return [
        gain_sentence(result),
        *filter(None, [published_sentence(result)]),
        *procedure(result),
        *result.notes,
    ]


def procedure(result: ObserversResult) -> list[str]:
    settings, families = result.settings, list(dict.fromkeys(result.features.families))
    held_out = "images" if settings.is_identity else "participants"
    shuffled = "who is who on each image" if settings.is_identity else "whole participants' labels"
    people = counted(len(set(result.participants)), "participant")
    return [
        f"The models took {counted(len(result.labels), 'whole trial')} of {people}, "
        f"with {held_out} held out in {result.folds} folds.",
        f"The features were {joined([name.lower() for name in families], most=len(families))}.",
        *(
            f"{name} were not used, since the study has no {lack}."
            for name, lack in _NEEDS.items()
            if name not in families
        ),
        f"Bins, scales, selection and tuning ({settings.search} search) came from each training fold alone.",
        f"The test took the untuned {FIXED.lower()} model, which can be refitted for each of up to "
        f"{settings.shuffles.count:,} shuffles of {shuffled} (seed {settings.shuffles.seed}).",
    ]
