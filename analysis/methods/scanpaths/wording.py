"""Transitions, their entropy and order in plain sentences."""

from __future__ import annotations

from typing import TYPE_CHECKING

from analysis._base.words import counted, p_equals
from analysis.methods.measures.definitions import ENTROPY, Measure
from analysis.methods.measures.sizes import in_apa_style, size_of
from analysis.question.covariates import LONGEST_SACCADE_MS

if TYPE_CHECKING:
    from analysis.methods.scanpaths.result import Scanpaths, Transition

SHARE_OF_STEPS = Measure("Share of steps", "%", "Of the trial's steps from one fixation to the next.")
_MOST_IN_TEXT = 3


def states_of(result: Scanpaths) -> str:
    return "ROIs" if result.has_rois else "ninths of the picture"


def name_of(result: Scanpaths, part: str) -> str:
    return {
        "transitions": f"the mix of transitions between the {states_of(result)}",
        "entropy": f"the entropy of transitions between the {states_of(result)}",
        "order": f"the order of looks at the {states_of(result)}",
    }[part]


def _step(transition: Transition) -> str:
    if transition.start == transition.end:
        return f"steps within ‘{transition.start}’"
    return f"steps from ‘{transition.start}’ to ‘{transition.end}’"


def _how_many(result: Scanpaths) -> str:
    return (
        f"Of {counted(len(result.transitions), 'transition')}, corrected together, {len(result.found)} passed"
    )


def _beyond_place(result: Scanpaths) -> str:
    order = result.parts[-1]
    if order.holds_like(result.headline):
        return "The order differs beyond what the places visited imply."
    return (
        "That also happens when gaze merely favours other places, and order alone gives "
        f"{p_equals(order.deciding_p)}."
    )


def details(result: Scanpaths) -> list[str]:
    if not result.headline.passes:
        return []
    lines = [_beyond_place(result)]
    if found := result.found:
        size, p = size_of(found[0], SHARE_OF_STEPS), p_equals(found[0].p_of_reach)
        only = ", on these pictures only" if found[0].is_of_these_pictures else ""
        lines.append(
            f"{_how_many(result)}; the clearest is the share of {_step(found[0])}: {size} (adjusted {p}{only})."
        )
    elif result.parts[0].holds_like(result.headline):
        lines.append("No single transition passes.")
    return lines


def results_text(result: Scanpaths) -> str:
    transitions, _, order = (p_equals(each.deciding_p) for each in result.parts)
    lines = [result.statement, _beyond_place(result) if result.headline.passes else ""]
    lines.append(f"Corrected together, the matrices gave {transitions}, and order alone {order}.")
    if result.entropy.is_estimated:
        lines.append(f"For entropy, {in_apa_style(result.entropy, ENTROPY, is_adjusted=True)}.")
    paragraphs = [" ".join(filter(None, lines))]
    if found := result.found:
        exploratory = "" if result.headline.passes else ", which is exploratory"
        each = [
            f"For the share of {_step(own)}, {in_apa_style(own, SHARE_OF_STEPS, is_adjusted=True)}."
            for own in found[:_MOST_IN_TEXT]
        ]
        paragraphs.append(" ".join([f"{_how_many(result)}{exploratory}.", *each]))
    return "\n\n".join(paragraphs)


def method_text(result: Scanpaths) -> str:
    states = "ROIs, with all else as one more state" if result.has_rois else "the ninths of the picture"
    stays = "including" if result.request.stays else "leaving out"
    lines = [f"We counted transitions between {states}, {stays} steps that stay in the same one."]
    if result.steps_over_gaps:
        lines.append(
            f"We left out {counted(result.steps_over_gaps, 'step')} across a gap of over {LONGEST_SACCADE_MS} ms, in "
            "which a fixation may have been lost."
        )
    lines.append(
        "There were three tests: of each transition's share of a trial's steps, all taken together; of transition "
        f"entropy (Krejtz et al., 2014) in each trial's first {result.entropy_steps} steps, with states weighted by "
        "their observed shares rather than the stationary distribution; and of order alone, which removes what a "
        "random order of the same fixations would give. The mixed model gave the means of entropy, and tested each "
        "transition's share alone."
    )
    return " ".join(lines)
