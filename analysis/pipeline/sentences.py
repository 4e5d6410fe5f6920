"""The sentences that all tests share. The first speaks of people in general, or says that it cannot."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from analysis._base.words import capitalised, counted, image_called, joined, joined_images, p_equals, p_value
from analysis.inference.verdicts import FEWEST_IN_CELL, FEWEST_PEOPLE, Test, Verdict
from analysis.question.design import ALL_PICTURES, FEWEST_WITH_PICTURES, Kind, NotTested
from analysis.question.term import Term

if TYPE_CHECKING:
    from analysis.pipeline.run import FollowUp
    from analysis.pipeline.tested import Tested


def answer(result: Tested[Any]) -> str:
    clause = _confounds_clause(result)
    joint = "; but " if result.headline.passes else "; "
    return f"{capitalised(_statement(result))}{clause and joint + clause}."


def statement(result: Tested[Any]) -> str:
    return f"{capitalised(_statement(result))}."


def finding(result: Tested[Any]) -> str:
    lines = [statement(result), *_in_sample(result.headline)]
    if result.confounds and (held := result.held_lead):
        lines.append(f"With {joined(list(result.held_columns))} held equal, {p_equals(held.deciding_p)}.")
    return " ".join(lines)


def reach_of(test: Test, people: int, pictures: int) -> str:
    """As in 'this holds for ...'. Empty if the test claims nothing."""
    reach = reach_in_words(test.differs_in_population, test.differs_over_pictures, people, pictures)
    return f"for {reach}" if test.differs else ""


def reach_in_words(
    of_any_people: bool,
    of_any_pictures: bool,
    people: int | None,
    pictures: int | None,
    noun: str = "picture",
) -> str:
    """Whom and which pictures a result holds for, as in 'people in general, on these 10 pictures'.

    people, pictures: how many the result rests on, or None to give no number.
    """
    if of_any_people and of_any_pictures:
        return f"people and {noun}s in general"
    whom = "people in general" if of_any_people else f"{these(people, 'participant')} only"
    return f"{whom}, on {f'{noun}s in general' if of_any_pictures else these(pictures, noun)}"


def these(count: int | None, noun: str) -> str:
    if count is None:
        return f"these {noun}s"
    return f"this {noun}" if count == 1 else f"these {count:,} {noun}s"


def _statement(result: Tested[Any]) -> str:
    test, claim, noun = result.lead_test, result.term.claim(result.subject), result.term.noun(result.subject)
    p = p_equals(test.deciding_p)
    if test.verdict == Verdict.BORDERLINE and (test.is_population_close or not test.can_generalise):
        return f"the evidence for any {noun} is borderline ({p})"
    if test.differs_in_population:
        reach = "" if result.names_images else f"; this holds {result.reach}"
        return f"{claim} ({p}){result.particulars}{reach}"
    if test.differs and not test.can_generalise:
        whom = these(result.people, "participant")
        return f"in {whom} only, {claim} ({p}){result.particulars}; {result.generality_needs}"
    if test.verdict == Verdict.TOO_LITTLE:
        why = f"p cannot fall below {p_value(test.smallest_p)}, and {result.generality_needs}"
        if test.smallest_p == 1:
            why = "every shuffle gives the same result"
        return f"there is too little data to test for any {noun.removesuffix(',')}: {why}"
    if leads := result.leads:
        return (
            f"the evidence for any {noun} is inconclusive ({p} overall), though "
            f"{joined_images(leads)} {'passes' if len(leads) == 1 else 'pass'} the corrected test of single images"
        )
    return f"no {noun} was found ({p})"


def confounding(result: Tested[Any]) -> str:
    if clause := _confounds_clause(result):
        return f"{capitalised(clause)}."
    if not (held := result.held_lead) or not result.headline.passes:
        return ""
    return f"It remains with {joined(list(result.held_columns))} held equal ({p_equals(held.deciding_p)})."


def _confounds_clause(result: Tested[Any]) -> str:
    column = "the interaction" if result.term.other else result.term.column
    tied = [each.title for each in result.confounds if each.is_inseparable]
    apart = [each.title for each in result.confounds if not each.is_inseparable]
    clauses = [f"{column} cannot be told apart from {joined(tied)} here"] if tied else []
    if apart:
        clauses.append(
            f"{'it' if tied else column} is confounded with {joined(apart)}, {_outcome(result, apart)}"
        )
    return ", and ".join(clauses)


def _outcome(result: Tested[Any], named: list[str]) -> str:
    """Of holding the confounds equal."""
    if (held := result.held_lead) is None:
        return "which this test could not hold equal"
    others = [title for title in result.held_columns if title not in named]
    given, p = f"and with {joined(['that', *others])} held equal", p_equals(held.deciding_p)
    still = [name for name, test in (result.held_claims or {}).items() if test.passes]
    if not held.passes:
        if result.lead_claim is None or not still:
            return f"{given} no effect was found ({p})"
        return f"{given} no effect on it was found ({p}), though there is one on {joined(still, 3)}"
    if not result.headline.passes:  # A second test that passes alone is a second chance for noise.
        return f"{given} an exploratory test passes ({p})"
    lost = [name for name, test in result.claims.items() if test.passes and name not in still]
    return f"{given} there is an effect ({p})" + (f", though no longer in {joined(lost, 3)}" if lost else "")


def people_needed(kind: Kind, term: Term) -> str:
    if kind == "pictures":
        needed = f"{FEWEST_WITH_PICTURES} participants, and {FEWEST_IN_CELL} pictures in each level"
        return f"a general claim takes at least {needed}"
    if kind == "counterbalanced" and len(term.levels) == 2:
        return f"a claim about people in general takes at least {FEWEST_IN_CELL} participants on each list"
    is_grouped = kind in ("between", "mixed") and not term.is_slope
    needed = f"{FEWEST_IN_CELL} participants in each group" if is_grouped else f"{FEWEST_PEOPLE} participants"
    return f"a claim about people in general takes at least {needed}"


def _in_sample(test: Test) -> list[str]:
    if test.can_generalise and test.verdict == Verdict.IN_SAMPLE:
        return [
            f"In these participants only, the effect is there ({p_equals(test.p_adjusted)}), but the test for "
            "people in general does not pass."
        ]
    return []


def details(result: Tested[Any]) -> list[str]:
    lines = _in_sample(result.headline)
    if result.pairs:
        lines.append(
            _follow_ups(result, "The interaction in pairs" if result.term.other else "Pairs", result.pairs)
        )
    if result.simple_effects:
        lines.append(_follow_ups(result, f"Simple effects of {result.term.column}", result.simple_effects))
    if result.follow_up_note and any(each.passes for each in result.follow_ups):
        lines.append(result.follow_up_note)
    if not result.headline.passes and any(each.passes for each in result.pairs):
        lines.append("Since the test of all levels does not pass, these pairs are exploratory.")
    return lines


def _follow_ups(result: Tested[Any], title: str, tests: Sequence[FollowUp]) -> str:
    found = [each for each in tests if each.passes]
    if not found:
        least = min(tests, key=lambda each: each.deciding_p)
        return (
            f"{title}, corrected together: none of {len(tests)} passes (closest: "
            f"{least.title}, {p_equals(least.deciding_p)})."
        )
    only = ", in these participants only" if any(each.can_generalise for each in tests) else ""

    def numbers(test: FollowUp) -> str:
        p = p_equals(test.deciding_p) + ("" if test.can_generalise else only)
        return "; ".join(filter(None, [result.follow_up_size(test)[0], p]))

    listed = joined([f"{each.title} ({numbers(each)})" for each in found], 10)
    return f"{title}, corrected together: {len(found)} of {len(tests)} pass, {listed}."


def verdict_on(name: str, test: Test, term: Term, subject: str = "gaze") -> str:
    """One image's sentence."""
    p = f"adjusted {p_equals(test.verdict_p)}"
    if name == ALL_PICTURES:  # "Not found on all pictures" would suggest that it was on some.
        name = "the pictures' common map"
    name = image_called(name)
    return {
        Verdict.DIFFERS: f"On {name}, {term.claim(subject)} ({p}).",
        Verdict.IN_SAMPLE: f"On {name}, in these participants only, {term.claim(subject)} ({p}).",
        Verdict.BORDERLINE: f"On {name}, the evidence for any {term.noun(subject)} is borderline ({p}).",
        Verdict.TOO_LITTLE: (
            f"On {name}, there is too little data to tell: p cannot fall below {p_value(test.smallest_p)}."
        ),
        Verdict.NO_EVIDENCE: f"No {term.noun(subject)} was found on {name} ({p}).",
    }[test.verdict]


def extent(result: Tested[Any]) -> str:
    return f"The test took {counted(result.people, 'participant')} and {counted(result.images, 'image')}."


def not_tested(images: Sequence[NotTested]) -> list[str]:
    names: dict[str, list[str]] = {}
    for each in images:
        names.setdefault(each.reason, []).append(each.stimulus)
    return [
        f"Not tested: {joined_images(own, 30)}. {reason.replace('It has', 'Each has') if len(own) > 1 else reason}"
        for reason, own in names.items()
    ]
