"""The sentences that all tests share. The first speaks of people in general, or says that it cannot."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from analysis._base.words import capitalised, counted, joined, p_equals, p_value
from analysis.inference.verdicts import FEWEST_PEOPLE, Test, Verdict
from analysis.question.design import ALL_PICTURES, FEWEST_WITH_PICTURES, Kind, NotTested
from analysis.question.term import Term

if TYPE_CHECKING:
    from analysis.method.tested import FollowUp, Tested

_SHUFFLED: dict[Kind, str] = {
    "within": "Participants saw several levels of each image. The population test flipped the sign of each "
    "participant's effect, alike on all images.",
    "counterbalanced": "Participants saw different levels of different images. The population test reversed the "
    "levels of whole participants, alike on all images, keeping the sizes "
    "of two counterbalanced lists if there were such.",
    "between": "The effect lies between participants, so whole participants were shuffled.",
    "mixed": "The effect is one within participants that differs between them, so whole participants' effects were "
    "shuffled.",
    "pictures": "The factor is a property of the pictures. Pictures were shuffled, and the variation between "
    "participants was added, so that both count as samples.",
}


def answer(result: Tested[Any]) -> str:
    return capitalised(_finding(result) + _confounding(result)) + "."


def finding(result: Tested[Any]) -> str:
    lines = [f"{capitalised(_finding(result))}.", *_in_sample(result.headline)]
    if held := result.held_equal:
        lines.append(f"With the confounds held equal, {p_equals(held.deciding_p)}.")
    return " ".join(lines)


def _finding(result: Tested[Any]) -> str:
    test, claim, noun = result.headline, result.term.claim(result.subject), result.term.noun(result.subject)
    p = p_equals(test.deciding_p)
    if test.verdict == Verdict.BORDERLINE and (test.is_population_close or not test.can_generalise):
        return f"the evidence for any {noun} is borderline ({p})"
    if test.differs_in_population:
        return f"{claim} ({p}){result.particulars}"
    if test.differs and not test.can_generalise:
        whom = "this participant" if result.people == 1 else f"these {result.people} participants"
        return f"in {whom} only, {claim} ({p}){result.particulars}; {result.generality_needs}"
    if test.verdict == Verdict.TOO_LITTLE:
        why = f"p cannot fall below {p_value(test.smallest_p)}, and {result.generality_needs}"
        if test.smallest_p == 1:
            why = "every shuffle gives the same result"
        return f"there is too little data to test for any {noun.removesuffix(',')}: {why}"
    if result.leads:
        return (
            f"the evidence for any {noun} is inconclusive ({p} overall), though "
            f"{joined(result.leads)} would pass if tested alone"
        )
    return f"no {noun} was found ({p})"


def _confounding(result: Tested[Any]) -> str:
    column = "the interaction" if result.term.other else result.term.column
    tied = [each.title for each in result.confounds if each.is_inseparable]
    apart = [each.title for each in result.confounds if each.title not in tied]
    clauses = [f"{column} cannot be told apart from {joined(tied)} here"] if tied else []
    who = "it" if tied else column
    if apart and (held := result.held_equal):
        if not held.passes:
            outcome = "no effect was found"
        else:  # A second test that passes alone is a second chance for noise.
            outcome = "there is an effect" if result.headline.passes else "an exploratory test passes"
        clauses.append(
            f"{who} is confounded with {joined(apart)}, and with that held "
            f"equal {outcome} ({p_equals(held.deciding_p)})"
        )
    elif apart:
        clauses.append(f"{who} is confounded with {joined(apart)}, which this test could not hold equal")
    if not clauses:
        return ""
    return f"; but {', and '.join(clauses)}" if result.headline.passes else f"; {', and '.join(clauses)}"


def people_needed(kind: Kind, term: Term) -> str:
    if kind == "pictures":
        return f"a general claim takes at least {FEWEST_WITH_PICTURES} participants, and 4 pictures in each level"
    if kind == "counterbalanced" and len(term.levels) == 2:
        return "a claim about people in general takes at least 4 participants on each list"
    is_grouped = kind in ("between", "mixed") and not term.is_slope
    needed = "4 participants in each group" if is_grouped else f"{FEWEST_PEOPLE} participants"
    return f"a claim about people in general takes at least {needed}"


def _in_sample(test: Test) -> list[str]:
    if test.can_generalise and test.verdict == Verdict.IN_SAMPLE:
        return [
            f"In these participants only, the effect is there ({p_equals(test.p)}), but the test for people in "
            "general does not pass."
        ]
    return []


def details(result: Tested[Any]) -> list[str]:
    lines = _in_sample(result.headline)
    if result.pairs:
        lines.append(_follow_ups("The interaction in pairs" if result.term.other else "Pairs", result.pairs))
    if result.simple_effects:
        lines.append(_follow_ups(f"Simple effects of {result.term.column}", result.simple_effects))
    if not result.headline.passes and any(each.passes for each in result.pairs):
        lines.append("Since the test of all levels does not pass, these pairs are exploratory.")
    return lines


def _follow_ups(title: str, tests: Sequence[FollowUp]) -> str:
    found = [each for each in tests if each.passes]
    if not found:
        least = min(tests, key=lambda each: each.deciding_p)
        return (
            f"{title}, corrected together: none of {len(tests)} passes (closest: "
            f"{least.title}, {p_equals(least.deciding_p)})."
        )
    listed = joined([f"{each.title} ({p_equals(each.deciding_p)})" for each in found], 10)
    return f"{title}, corrected together: {len(found)} of {len(tests)} pass, {listed}."


def verdict_on(name: str, test: Test, term: Term, subject: str = "gaze") -> str:
    """One image's sentence."""
    p = f"adjusted {p_equals(test.deciding_p)}"
    if name == ALL_PICTURES:  # "Not found on all pictures" would suggest that it was on some.
        name = "the pictures' common map"
    return {
        Verdict.DIFFERS: f"On {name}, {term.claim(subject)} ({p}).",
        Verdict.IN_SAMPLE: (
            f"On {name}, {subject} differs in these participants only (adjusted {p_equals(test.p_adjusted)})."
        ),
        Verdict.BORDERLINE: f"On {name}, the evidence for any {term.noun(subject)} is borderline ({p}).",
        Verdict.TOO_LITTLE: (
            f"On {name}, there is too little data to tell: p cannot fall below {p_value(test.smallest_p)}."
        ),
        Verdict.NO_EVIDENCE: f"No {term.noun(subject)} was found on {name} ({p}).",
    }[test.verdict]


def procedure(result: Tested[Any]) -> list[str]:
    if result.kind == "pictures" and result.headline.p_population is None:
        lines = [
            "The factor is a property of the pictures, which were shuffled. There is no test for people in general."
        ]
    elif result.people == 1:
        lines = ["There is one participant."]
    elif result.headline.p_population is None and result.shuffles_trials:
        lines = ["There is no test for people in general."]
    else:
        lines = [_SHUFFLED[result.kind]]
    if result.shuffles_trials:
        lines.append("The test of these participants shuffled trials within each of them.")
    lines.append(
        f"Tests took {counted(result.people, 'participant')} and {counted(result.images, 'image')}, "
        f"with up to {result.shuffles.count:,} shuffles (seed {result.shuffles.seed})."
    )
    return [" ".join(lines)]


def not_tested(images: Sequence[NotTested]) -> list[str]:
    names: dict[str, list[str]] = {}
    for each in images:
        names.setdefault(each.reason, []).append(each.stimulus)
    return [
        f"Not tested: {joined(own, 30)}. {reason.replace('It has', 'Each has') if len(own) > 1 else reason}"
        for reason, own in names.items()
    ]
