import numpy as np
import pytest

from tests.importing import made_up

SCREEN = {"size_px": (600, 400), "screen_px": (600, 400)}
TRIALS = [{"TRIAL_START": 10.0 + n, "TRIAL_END": 10.5 + n, "IMAGE_NAME": f"{n}.jpg"} for n in range(3)]


@pytest.fixture
def load_store(load):
    return lambda *tables, **more: load({"p.hdf5": made_up.iohub(*tables, **more)}, **SCREEN)


@pytest.mark.parametrize(
    "times",
    [{"TRIAL_END": 0}, {"TRIAL_START": 0, "TRIAL_END": 0}, {"TRIAL_START": np.nan}, {"TRIAL_END": np.inf}],
)
def test_a_trial_that_was_broken_off_is_left_out_by_name(load_store, times):
    study = load_store([TRIALS[0], TRIALS[1] | times, TRIALS[2]])
    assert study.recorded[["trial", "shown_ms"]].to_numpy().tolist() == [["1", 500], ["3", 500]]
    assert "p.hdf5: left out for having no start or end: trial 2." in study.notes


@pytest.mark.parametrize("unfilled", [0.0, "n/a"])
def test_messages_mark_the_trials_where_no_time_was_filled_in(load_store, unfilled):
    conditions = [each | {"TRIAL_START": unfilled, "TRIAL_END": unfilled} for each in TRIALS]
    study = load_store(conditions, [(10.0, "a.jpg"), (11.0, "b.jpg")])
    assert study.recorded[["stimulus", "shown_ms"]].to_numpy().tolist() == [
        ["a.jpg", 1_000],
        ["b.jpg", 2_000],
    ]


def test_variables_keep_their_own_trial_and_their_gaps(load_store):
    more = [{"trial": 7, "rating": 2.5}, {"trial": 8, "rating": np.nan}]
    study = load_store([each | own for each, own in zip(TRIALS, more, strict=False)])
    assert study.recorded[["trial (file)", "rating"]].to_numpy().tolist() == [["7", "2.5"], ["8", ""]]


def test_a_rare_spelling_of_a_variable_is_read_as_the_usual_one(load_store):
    moods = ["calm", "CALM", "calm", "calm"]
    conditions = [
        {"TRIAL_START": 10 + n / 2, "TRIAL_END": 10.4 + n / 2, "mood": mood} for n, mood in enumerate(moods)
    ]
    assert load_store(conditions).levels("mood") == ["calm"]


@pytest.mark.parametrize(("status", "x"), [(0, 205), (20, 210), (2, 200)])
def test_an_eye_that_was_lost_throughout_stays_out_of_the_mean(load_store, status, x):
    assert load_store(TRIALS, status=status).fixations["x"].tolist() == [x, x + 100, x + 200]
