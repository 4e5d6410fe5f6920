"""Trials that cannot be right. They are refused all at once or, if the user says so, left out and counted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Ints
from analysis._base.errors import GazediffError
from analysis._base.words import counted
from analysis.importing.options import option
from analysis.importing.recording import Recording


def skip_advice() -> str:
    return f"To import the rest without them, use {option('skip_faulty')}."


@dataclass(frozen=True, eq=False)
class Fault:
    reason: str  # goes on from "trials", as in "with a negative duration"
    trials: Ints
    first_refusal: Callable[[], GazediffError]  # names the first of them, and the cure


def settle_faults(recording: Recording, faults: Sequence[Fault]) -> None:
    """A trial with several faults counts under the first."""
    found = [each for each in faults if len(each.trials)]
    if not found:
        return
    fault_of = np.full(len(recording.labels), -1)
    for number, fault in reversed(list(enumerate(found))):
        fault_of[fault.trials] = number
    counts = np.bincount(fault_of[fault_of >= 0], minlength=len(found))
    reasons = "; ".join(
        f"{count:,} {each.reason}" for each, count in zip(found, counts, strict=True) if count
    )
    tally = f"{counts.sum():,} of {counted(len(fault_of), 'trial')} ({reasons})"
    if (fault_of >= 0).all():
        raise GazediffError(f"{found[0].first_refusal()} Faulty: {tally}.")
    if not recording.readings[0].settings.skip_faulty:
        raise GazediffError(f"{found[0].first_refusal()} Faulty: {tally}. {skip_advice()}")
    recording.note(
        f"Left out as faulty: {tally}. The first is {recording.describe(int(np.argmax(fault_of >= 0)))}."
    )
    for number, fault in enumerate(found):
        is_kept = fault_of != number
        recording.keep_trials(is_kept, f"of trials {fault.reason}")
        fault_of = fault_of[is_kept]
