"""Trials that reach alike before and after the event in every level."""

from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.question.comparison import OverTime
from analysis.question.confounds.copies import Draft, with_viewings
from analysis.question.confounds.lengths import MATCHED, matched_lengths
from analysis.question.cutting import between, cut
from analysis.question.design import Design
from analysis.question.events import IN_A_COPY
from analysis.question.selection import Selection, select

_STEP = (
    "Viewing time was held equal by cutting each trial to the time, before and after the event, that it shared with "
    "one matched trial from each other level."
)


def with_equal_spans(design: Design, rng: np.random.Generator) -> tuple[Selection, str]:
    """A copy of the data whose trials reach as far before and after the event in every level, and the methods
    sentence.

    Cutting only the trials' ends would take away what leads up to a response.
    """
    study, comparison = design.selection.study, design.selection.comparison
    parts, own = cut(study, comparison.timing), design.trial_id
    earliest_ms, latest_ms = np.nanmin(parts.start_ms[own]), np.nanmax(parts.end_ms[own])
    start_ms, end_ms = np.full((2, len(parts.end_ms)), np.nan)
    start_ms[own] = latest_ms - matched_lengths(design, latest_ms - parts.start_ms[own], rng)
    end_ms[own] = earliest_ms + matched_lengths(design, parts.end_ms[own] - earliest_ms, rng)

    # In the copy, each trial's picture is shown for just that time.
    draft, trial, shown_ms = Draft.of(study), study.trial_id, end_ms - start_ms
    from_start_ms = draft.onset_ms - (parts.zero_ms + start_ms)[trial]
    onset_ms, duration_ms, is_inside = between(from_start_ms, draft.duration_ms, 0, shown_ms[trial])
    draft = replace(draft, onset_ms=onset_ms, duration_ms=duration_ms, shown_ms=shown_ms)
    draft = draft.without(np.flatnonzero(~is_inside | ~(shown_ms[trial] > 0)))
    copy = draft.as_study()
    events = pd.Categorical(np.nan_to_num(0 - start_ms).astype(str))[trial[draft.rows]]
    copy = replace(copy, fixations=copy.fixations.assign(**{IN_A_COPY: events}))
    asked = OverTime.of(replace(comparison, time_from=IN_A_COPY))
    return select(with_viewings(copy, study.viewing_columns), asked), f"{_STEP} {MATCHED}"
