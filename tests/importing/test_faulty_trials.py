"""Trials that cannot be right are counted in one refusal, and can be left out."""

import pandas as pd
import pytest

from analysis import GazediffError, study_from_table
from tests.importing import made_up
from tests.support import columns_of

SIZE = {"size_px": (800, 600)}
SOUND = [(100, 0, 200), (300, 230, 200), (500, 460, 200)]


def trials(*fixations):
    lines = [(n, x, 50, *times) for n, own in enumerate(fixations, 1) for x, *times in own]
    return pd.DataFrame(lines, columns=["trial", "x", "y", "onset", "duration"])


def test_all_faulty_trials_are_counted_and_can_be_left_out():
    overlapping = [(100 + 90 * n, 20 + 30 * n, 400) for n in range(4)]
    table = trials(SOUND, overlapping, [(9, 0, -5)], SOUND * 2, overlapping, *[SOUND] * 12)
    tally = (
        r"4 of 17 trials \(1 with a negative duration; 1 with a fixation that appears twice; "
        r"2 whose fixations overlap in time\)"
    )
    with pytest.raises(GazediffError, match=f"{tally}.*--skip-faulty"):
        study_from_table(table, **SIZE)
    study = study_from_table(table, skip_faulty=True, **SIZE)
    assert study.levels("trial") == [str(n) for n in (1, *range(6, 18))]
    assert study.accounts[0].left_out == {
        "of trials with a negative duration": 1,
        "of trials with a fixation that appears twice": 6,
        "of trials whose fixations overlap in time": 8,
    }
    assert any(note.startswith("Left out as faulty: 4 of 17 trials") for note in study.notes)


def test_a_file_of_faulty_trials_alone_is_refused_all_the_same():
    with pytest.raises(GazediffError, match=r"Faulty: 1 of 1 trial \(.*\)\.$"):
        study_from_table(trials(SOUND * 2), skip_faulty=True, **SIZE)


def test_overlap_throughout_is_not_cut_away():
    """Onsets that count samples at 600 Hz."""
    table = trials([(50 * n, 0.6 * 230 * n, 220) for n in range(1, 8)])
    with pytest.raises(GazediffError, match=r"overlap in time.*--map onset=COLUMN"):
        study_from_table(table, **SIZE)


def test_two_viewings_samples_under_one_trial_can_be_left_out():
    lines = [(trial, 20 * n, x, 50) for trial, x in ((1, 100), (1, 600), (2, 300)) for n in range(10)]
    table = pd.DataFrame(lines, columns=["trial", "time", "x", "y"])
    with pytest.raises(GazediffError, match=r"Timestamps repeat.*1 of 2 trials.*--skip-faulty"):
        study_from_table(table, **SIZE)
    study = study_from_table(table, skip_faulty=True, **SIZE)
    assert columns_of(study, "trial", "x") == [["2", 300]]
    assert study.accounts[0].left_out == {"of trials whose timestamps repeat": 20}


def test_rows_of_no_trial_can_be_left_out():
    table = trials(SOUND, SOUND).replace({"trial": {1: None}})
    with pytest.raises(GazediffError, match=r"'trial' is empty. Faulty: 3 rows of 6.*--skip-faulty"):
        study_from_table(table, **SIZE)
    assert study_from_table(table, skip_faulty=True, **SIZE).levels("trial") == ["2"]


def test_a_negative_duration_in_a_stream_costs_only_its_trial(load):
    files = {"p.asc": made_up.session(trials=2).replace("\t200\t", "\t-20\t", 1)}
    with pytest.raises(GazediffError, match=r"negative duration.*1 of 2 trials"):
        load(files, size_px=(600, 400))
    assert load(files, size_px=(600, 400), skip_faulty=True).levels("trial") == ["2"]
