"""Which of the things that differ between the levels move the answer when they are held equal."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from analysis._base.errors import GazediffError
from analysis._base.words import ALPHA, joined
from analysis.inference.shuffles import Shuffles
from analysis.inference.verdicts import Test
from analysis.pipeline.draws import MEDIAN_DRAW, median_draw
from analysis.pipeline.tested import Tested
from analysis.question.balance import CRITERION, Imbalance, balance_of, held_equal
from analysis.question.design import Design
from analysis.question.selection import Selection

Answer = TypeVar("Answer", bound=Tested[Any])
Retest = Callable[[Selection, Shuffles], Tested[Any]]

# The usual change-in-estimate criterion (Maldonado and Greenland 1993, Am. J. Epidemiology 138, 923).
_LEAST_CHANGE = 0.1
_NAMING = (
    "We call one a confound if that changed a verdict, or the leading estimate by "
    f"{_LEAST_CHANGE:.0%} (Maldonado & Greenland, 1993)."
)


def with_confounds(design: Design, retest: Retest, result: Answer) -> Answer:
    """With its table of balance, and a second test that holds equal whatever is unbalanced."""
    balance = balance_of(design, result.biasing)
    # With no claim to explain away, only a clear imbalance is worth a second test.
    suspects = [
        each
        for each in balance
        if each.is_unbalanced and not each.is_inseparable and (result.headline.passes or each.p <= ALPHA)
    ]
    named = [each for each in balance if each.is_unbalanced and each.is_inseparable]
    steps = [
        f"We checked the balance of {joined([each.title for each in balance], len(balance))}. {CRITERION}"
    ]
    fields: dict[str, Any] = {}
    if suspects and (outcome := _held_equal(design, retest, suspects, result.shuffles)):
        held, how = outcome
        named += _moving(design, retest, suspects, result) if moves(result, held) else []
        steps.append(" ".join(["Tests were repeated with what was unbalanced held equal.", _NAMING, *how]))
        fields = {
            "held_columns": tuple(each.title for each in suspects),
            "held_equal": held.headline,
            "held_claims": {name: Test(**test.values) for name, test in held.claims.items()},
        }
    else:  # Whatever cannot be held equal may be the cause.
        named += [each for each in suspects if each.p <= ALPHA]
    rows = tuple(replace(each, is_confound=each in named) for each in balance)
    return replace(result, balance=rows, steps=(*result.steps, *steps), **fields)


def moves(result: Tested[Any], held: Tested[Any]) -> bool:
    """Whether a verdict changes, a claim is lost, or the leading estimate changes by much."""
    if result.headline.passes != held.headline.passes:
        return True
    if not result.headline.passes:
        return False
    kept = {name for name, test in held.claims.items() if test.passes}
    if any(test.passes and name not in kept for name, test in result.claims.items()):
        return True
    if result.lead_claim is None:
        return False
    before, after = result.size_of(result.lead_claim), held.size_of(result.lead_claim)
    return before is not None and after is not None and abs(after - before) >= _LEAST_CHANGE * abs(before)


def _moving(
    design: Design, retest: Retest, suspects: list[Imbalance], result: Tested[Any]
) -> list[Imbalance]:
    """Which of the suspected confounds to name, given that together they change the answer.

    Those that do so alone are named or, if none does, all. No p of these tests is reported, so one draw is enough.
    """
    if len(suspects) == 1:
        return suspects

    def moves_alone(suspect: Imbalance) -> bool:
        try:
            equalised = held_equal(design, [suspect], result.shuffles.generator())
            return moves(result, retest(equalised.selection, result.shuffles))
        except GazediffError:
            return False

    return [each for each in suspects if moves_alone(each)] or suspects


def _held_equal(
    design: Design, retest: Retest, columns: Sequence[Imbalance], shuffles: Shuffles
) -> tuple[Tested[Any], tuple[str, ...]] | None:
    """The test with these held equal, and how that was done. None if it leaves nothing to test."""

    def of_one_draw(rng: np.random.Generator, own_shuffles: Shuffles, _: bool) -> tuple[Any, tuple[str, ...]]:
        equalised = held_equal(design, list(columns), rng)
        return retest(equalised.selection, own_shuffles), (*equalised.steps, MEDIAN_DRAW)

    try:
        equalised = held_equal(design, list(columns), shuffles.generator())
        if not equalised.is_random:
            return retest(equalised.selection, shuffles), equalised.steps
        return median_draw(of_one_draw, lambda outcome: outcome[0].headline, shuffles)
    except GazediffError:
        return None
