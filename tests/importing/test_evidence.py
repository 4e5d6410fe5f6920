"""A reading of a table needs evidence, and must agree with the rest of the file."""

import pandas as pd
import pytest

from analysis import GazediffError, study_from_table
from tests.support import columns_of


def read(header, lines, **settings):
    return study_from_table(pd.DataFrame(lines, columns=header.split("|")), size_px=(800, 600), **settings)


def trial_sizes(study):
    assert len(study.recorded) == study.trial_id.max() + 1
    return pd.Series(study.trial_id).value_counts(sort=False).tolist()


TIMED = [(110, 0, 260), (320, 300, 210), (530, 545, 330), (240, 905, 190)]


@pytest.mark.parametrize("lag_ms", [4, 0.4])
@pytest.mark.parametrize("columns", ["onset|duration", "onset|duration|side", "onset"])
def test_two_eyes_are_neither_seconds_nor_two_viewings(columns, lag_ms):
    lines = [
        (x + 3 * eye, 80, onset + lag_ms * eye, duration, "ab"[eye])[: 3 + columns.count("|")]
        for x, onset, duration in TIMED
        for eye in (0, 1)
    ]
    with pytest.raises(GazediffError, match=r"overlap in time.*--map eye=COLUMN"):
        read(f"x|y|{columns}", lines)


def test_sample_numbers_are_no_onsets_and_a_measure_makes_no_trials():
    lines = [(x, 80, onset // 4, (onset + ms) // 4, ms, onset, 0.01 * x) for x, onset, ms in TIMED]
    with pytest.raises(GazediffError, match=r"from 'start' to 'end'.*--map onset=COLUMN.*--map detail="):
        read("x|y|start|end|dur|began|noise", lines)
    with pytest.raises(GazediffError, match="overlap in time"):
        read("x|y|start|last|dur|began|noise", lines)
    study = read("x|y|start|end|dur|began|noise", lines, columns={"onset": "began"})
    assert (study.fixations["onset"].tolist(), trial_sizes(study)) == ([0, 300, 545, 905], [4])


def test_of_two_clocks_that_disagree_the_name_picks_none():
    lines = [(100, 80, n, 10 * n) for n in range(30)]
    with pytest.raises(GazediffError, match=r'--map time="time" or --map time="timestamp"'):
        read("x|y|time|timestamp", lines)
    assert columns_of(read("x|y|time|timestamp", lines, columns={"time": "timestamp"}), "duration") == [[300]]
    agreeing = [(100, 80, 10 * n, 1_700 + n / 100) for n in range(30)]
    assert columns_of(read("x|y|time|timestamp", agreeing), "duration") == [[300]]


def test_whole_numbers_are_not_taken_for_seconds():
    assert read("x|y|duration", [(5, 5, 4), (9, 9, 6)]).fixations["duration"].tolist() == [4, 6]


REPORT = "RECORDING_SESSION_LABEL|CURRENT_FIX_X|CURRENT_FIX_Y|CURRENT_FIX_DURATION|image_id|FIRST_LAST"


@pytest.mark.parametrize("names", [REPORT, "participant|x|y|duration|image_id|first_last"])
@pytest.mark.parametrize("has_index", [True, False])
def test_a_flag_on_the_first_and_last_fixation_splits_no_trial(names, has_index):
    index = "|CURRENT_FIX_INDEX" if names == REPORT else "|fix_index"
    lines = [
        ("P1", 50 * n, 80, 200 + n, image, {1: 1, 9: 2}.get(n, 0), n)[: 6 + has_index]
        for image in (17, 18)
        for n in range(1, 10)
    ]
    study = read(names + index * has_index, lines)
    assert (trial_sizes(study), list(study.stimuli)) == ([9, 9], ["17", "18"])
    assert not study.has("first_last")


HALVES = [(50 * n, 80, "early" if n < 4 else "late") for n in range(1, 7)]


def test_blocks_of_rows_alone_are_no_evidence_either_way():
    with pytest.raises(GazediffError, match=r'--map phase="phase".*--map detail="phase"'):
        read("x|y|phase", HALVES)
    assert trial_sizes(read("x|y|phase", HALVES, columns={"phase": "phase"})) == [3, 3]
    assert trial_sizes(read("x|y|phase", HALVES, columns={"detail": "phase"})) == [6]


def test_other_trials_in_between_are_evidence():
    lines = [(image, 50 * n, 80, phase) for phase in ("learn", "test") for image in "ab" for n in (1, 2, 3)]
    assert trial_sizes(read("image|x|y|phase", lines)) == [3, 3, 3, 3]


def test_a_fixation_index_that_starts_afresh_is_a_new_viewing_or_a_fault():
    lines = [(40 * row + 10, 80, n, 7) for row, n in enumerate([1, 2, 3, 1, 2])]
    assert trial_sizes(read("x|y|fixation_index|seat", lines)) == [3, 2]
    with pytest.raises(GazediffError, match=r"counted twice from the start.*--map trial=COLUMN"):
        read("x|y|fixation_index|trial", lines)


def test_without_a_clock_the_fixation_index_gives_the_order():
    lines = [(trial, 100 * n, 80, n) for n in (3, 1, 2) for trial in (1, 2)]
    assert read("trial|x|y|fixation_index", lines).fixations["x"].tolist() == [100, 200, 300] * 2


def test_messages_are_no_kinds_of_event():
    lines = [(x, 80, text) for x, text in enumerate(["fixation", "", "blink", "", "", "fixation"], 10)]
    with pytest.raises(GazediffError, match=r'--map kind="event".*--map detail="event"'):
        read("x|y|event", lines)
    assert len(read("x|y|event", lines, columns={"detail": "event"}).fixations) == 6


def test_people_do_not_change_from_one_sample_to_the_next():
    lines = [(20 * n, 100, 80, "go" if n == 4 else "0") for n in range(20)]
    with pytest.raises(GazediffError, match=r'--map participant="user".*--map message="user"'):
        read("time|x|y|user", lines)


SCENE = "StudyName|Name|StimulusName|Timestamp|FixationSeq|FixationX|FixationY|FixationStart|FixationDuration"


def scene(began_ms, onset_of):
    return [
        ("S", "P1", "hall", began_ms + 20 * n, n // 8, 50 + 90 * (n // 8), 80, onset_of(n // 8), 160)
        for n in range(32)
    ]


@pytest.mark.parametrize(("began_ms", "zero_ms"), [(700, 0), (100, 0), (700, 700), (0, 9_000)])
def test_onsets_agree_with_their_own_rows_timestamps(began_ms, zero_ms):
    study = read(SCENE, scene(began_ms, lambda n: zero_ms + 160 * n))
    assert columns_of(study, "x", "onset", "duration") == [[50 + 90 * n, 160 * n, 160] for n in range(4)]


def test_onsets_that_no_shift_brings_to_their_rows_are_refused():
    lines = scene(0, lambda n: 900 + 500 * n)
    with pytest.raises(GazediffError, match=r'--map detail="fixationstart".*--map time=COLUMN'):
        read(SCENE, lines)
    assert columns_of(read(SCENE, lines, columns={"detail": "fixationstart"}), "onset")[1] == [160]


def test_a_pictures_start_is_not_taken_off_twice():
    header = "Study Name|Stimulus Label|Stimulus Start|Fixation X|Fixation Y|Fixation Start|Fixation Duration"
    lines = [("S", "hall", 500, x, 80, onset, ms) for x, onset, ms in TIMED]
    with pytest.raises(GazediffError, match=r'--map detail="stimulus start".*--map zero="stimulus start"'):
        read(header, lines)
    assert len(read(header, lines, columns={"zero": "stimulus start"}).fixations) == 3
    assert len(read(header, lines, columns={"detail": "stimulus start"}).fixations) == 4


def test_columns_named_like_the_readers_own_roles_have_none():
    lines = [(x, 80, onset, ms, n % 2, n % 2) for n, (x, onset, ms) in enumerate(TIMED)]
    assert trial_sizes(read("x|y|onset|duration|part|eye", lines)) == [4]


def test_samples_do_not_become_fixations_by_a_column_called_start():
    lines = [(100, 80, 10 * n, 5_000 + 10 * n) for n in range(30)]
    with pytest.raises(GazediffError, match=r'--map onset="start".*--map detail="start"'):
        read("x|y|time|start", lines)
    assert columns_of(read("x|y|time|start", lines, columns={"detail": "start"}), "duration") == [[300]]


def test_timestamps_that_a_spreadsheet_has_rounded_are_given_up():
    header = "fixation id|start timestamp [ns]|duration [ms]|fixation detected on surface|"
    header += "fixation x [normalized]|fixation y [normalized]"
    study = read(header, [(n, "1.68822E+18", 100 * n, "TRUE", n / 4, 0.5) for n in (1, 2, 3)])
    assert (columns_of(study, "x", "duration"), study.has("onset")) == (
        [[200, 100], [400, 200], [600, 300]],
        False,
    )
    assert any("rounded" in note for note in study.notes)
    with pytest.raises(GazediffError, match="'time' has been rounded"):
        read("time|x|y", [("1.68822E+12", 5, 5)] * 9)
