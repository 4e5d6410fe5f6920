"""One account of what exclusions and cleaning rules take, and what they leave."""

import numpy as np
import pandas as pd
import pytest

from analysis import (
    Cleaning,
    Exclusion,
    GazediffError,
    add_participants,
    clean,
    exclude,
    import_study,
    open_study,
    quality_of,
    undo_addition,
)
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


def write_samples(path, person, lost_trials):
    trials = [
        pd.DataFrame(
            {"time": np.arange(0, 600, 10), "x": np.nan if trial in lost_trials else 200, "y": 200}
        ).assign(participant=person, stimulus="park", trial=trial)
        for trial in (1, 2)
    ]
    pd.concat(trials).to_csv(path, index=False)
    return path


def test_trials_and_people_without_a_fixation_can_be_excluded(tmp_path, gazediff):
    files = [write_samples(tmp_path / f"{who}.csv", who, lost) for who, lost in (("A", [2]), ("B", [1, 2]))]
    folder = import_study(files, tmp_path / "study", size_px=(600, 400), px_per_degree=30).folder
    gazediff("exclude", folder, "--where", "participant=A", "--where", "trial=2", "--reason", "lost")
    gazediff("exclude", folder, "--where", "participant=B", "--reason", "lost")
    assert "trial 3" in gazediff("exclude", folder, "--where", "trial=3", "--reason", "lost", fails=True)
    study = open_study(folder)
    assert quality_of(study).trials["excluded"].tolist() == [False, True, True, True]
    assert set_aside_in(study).sentences[0] == "Exclusions set aside 1 participant and 3 trials."

    study = undo_addition(add_participants(study, write_samples(tmp_path / "C.csv", "C", [2])))
    study = add_participants(study, tmp_path / "C.csv")
    study = exclude(study, Exclusion("lost", {"participant": "C", "trial": 2}))
    with pytest.raises(GazediffError, match="names added data"):
        undo_addition(study)


def test_one_long_stare_makes_its_trial_stand_out_but_not_its_participant():
    table = table_of(within(6, 2), spread_px=10).assign(duration=200.0)
    table.loc[table.index[:4], "duration"] = 16_000
    quality = quality_of(study_of(table))
    assert quality.participants["duration_ms"].tolist() == [200] * 6
    assert quality.answer == "Of 6 participants, none stands out."
    assert (quality.trials["outlier"] == "high fixation duration").sum() == 1
