"""What time counts from, and which trials that leaves out, in sentences."""

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools
from analysis._base.words import counted, joined
from analysis.question.cutting import Fate, Timing, cut
from analysis.question.events import TRIAL_END, event_called
from analysis.study.model import Study

_MOST_LEVELS_NAMED = 4


def event_step(study: Study, time_from: str) -> str:
    """For a methods text."""
    event = event_called(time_from)
    if time_from != TRIAL_END:
        event = f"each trial's {event}"
    elif (is_unknown := np.isnan(study.shown_ms)).all():
        event += ", taken as that of its last fixation"
    else:
        event += ", when its picture went" + " or else its last fixation ended" * bool(is_unknown.any())
    return f"Time was counted from {event}, and fixations were cut at the window's edges."


def event_notes(
    study: Study, timing: Timing, is_wanted: Bools, level: pd.Categorical | None = None
) -> list[str]:
    """How many trials are left out, and why. `is_wanted` is (fixations,), and `level` is (trials,)."""
    if not timing.time_from:
        return []
    parts, event = cut(study, timing), event_called(timing.time_from)
    code = "" if parts.code_for_none is None else f" (an empty cell, or {parts.code_for_none:g})"
    reasons = {
        Fate.NO_EVENT: f"having no {'known end' if timing.time_from == TRIAL_END else event}{code}",
        Fate.SHORT_TRIAL: "lying outside the window"
        if timing.keeps_short_trials
        else "not lasting through the window",
    }

    def trials_with(rows: Bools) -> Bools:
        return np.bincount(study.trial_id, rows & is_wanted) > 0

    total, notes = trials_with(~study.excluded).sum(), []
    for fate, reason in reasons.items():
        if (is_out := trials_with(parts.fate == fate)).any():
            by_level = ""
            if level is not None and len(level.categories) <= _MOST_LEVELS_NAMED:
                counts = level[is_out].value_counts()
                by_level = f" ({joined([f'{count:,} with {name}' for name, count in counts.items()])})"
            notes.append(f"Left out for {reason}: {is_out.sum():,} of {counted(total, 'trial')}{by_level}.")
    return notes


def why_nothing_is_left(study: Study, timing: Timing, is_wanted: Bools) -> str:
    """The rest of a refusal, with the time that a window could take. Empty without an event."""
    if not timing.time_from:
        return ""
    whole = cut(study, Timing((None, None), None, timing.time_from))
    trials = np.unique(study.trial_id[is_wanted & (whole.fate == Fate.KEPT)])
    if not len(trials):
        return f" None of these trials has both gaze and {event_called(timing.time_from)}."
    start_ms, end_ms = (round(np.median(each[trials])) for each in (whole.start_ms, whole.end_ms))
    span = f"{start_ms:,} to {end_ms:,} ms".replace("-", "−")
    rule = "" if timing.keeps_short_trials else " A trial counts only if it lasts through the window."
    return (
        f"{rule} A typical trial runs from {span}, counted from {event_called(timing.time_from)}, "
        "so choose a window within that."
    )
