"""One account of what exclusions and cleaning rules take, and what they leave."""

import numpy as np
import pytest

from analysis import Cleaning, Exclusion, clean, exclude, quality_of
from analysis.question.selection import select
from analysis.study.set_aside import Tally, set_aside_in
from analysis.study.summary import describe_study
from tests.support import AB, study_of, table_of, within


@pytest.fixture
def study():
    """6 people with 4 trials of 4 fixations. P0 and P1 lose 3 in each trial."""
    table = table_of(within(6, 2), spread_px=10).assign(duration=200.0)
    is_lost = table["participant"].isin(["P0", "P1"]) & (np.arange(len(table)) % 4 > 0)
    return study_of(table.assign(x=table["x"].mask(is_lost)))


def test_people_whom_rules_take_are_counted_as_set_aside(study):
    assert quality_of(study).detail == "Nothing is set aside."
    study = clean(study, Cleaning(most_lost_in_participant=50))
    quality = quality_of(study)
    assert quality.answer == "Of the 4 participants left, none stands out."
    assert quality.detail == (
        "Cleaning rules set aside 2 participants, 8 trials and 32 fixations. "
        "That leaves 4 participants, 16 trials and 64 fixations."
    )
    assert quality.detail in describe_study(study)
    assert list(quality.participants.index[quality.participants["cleaned"]]) == ["P0", "P1"]
    assert quality.cells("participant", "condition").sum(axis=1).tolist() == [0, 0, 4, 4, 4, 4]


def test_what_both_take_counts_once_and_the_rest_is_what_is_analysed(study):
    study = exclude(study, Exclusion("asleep", {"participant": "P0"}))
    study = clean(study, Cleaning(most_lost_in_trial=50, merge_deg=0.3, merge_gap_ms=1_000))
    account = set_aside_in(study)
    assert account.excluded == account.cleaned == Tally(1, 4, 16)
    assert account.left == Tally(4, 16, len(select(study, AB).fixations))
    assert account.merged_fixations == 64 - account.left.fixations > 0
