"""Only time on the picture counts, and never arriving is not arriving early."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.duration.survfunc import SurvfuncRight

from analysis import Comparison, Rectangle, Roi, RoiRequest, heatmaps, roi_sweep, roi_time_course
from analysis.inference.censoring import pseudo_times_ms
from analysis.methods.measures.waits import restricted_waits
from analysis.methods.observers.viewings import viewings_of
from analysis.question.cutting import Timing
from tests.support import AB, one_pass, study_of, table_of, within

ROIS = [Roi("scene", "left", Rectangle(150, 200, 150, 200))]
INSIDE, OUTSIDE, BESIDE = 100, 500, -50


def study_with(a, b):
    """Six people view alike. Each level is a list of trials, and each trial a list of (x, onset, duration)."""
    rows = [
        (f"P{person}", "scene", level, f"{level}{nth}", x, 200, onset, duration)
        for person in range(6)
        for level, trials in (("a", a), ("b", b))
        for nth, trial in enumerate(trials)
        for x, onset, duration in trial
    ]
    names = ["participant", "stimulus", "condition", "trial", "x", "y", "onset", "duration"]
    return study_of(pd.DataFrame(rows, columns=names))


def sweep(study, measure, window_ms=None, shuffles=99):
    comparison = Comparison("condition", "ab", window_ms=window_ms)
    return roi_sweep(study, comparison, ROIS, margins_px=[0], measure=measure, shuffles=shuffles)


@pytest.mark.parametrize(
    ("trial", "measure", "window_ms", "expected"),
    [
        ([(INSIDE, 0, 900)], "dwell", (500, 1000), 400),
        ([(INSIDE, -700, 900), (OUTSIDE, 250, 100)], "dwell", None, 200),
        ([(INSIDE, -700, 900), (OUTSIDE, 250, 100)], "first", None, 0),
        ([(INSIDE, -700, 300), (OUTSIDE, 0, 100)], "dwell", None, 0),
        ([(INSIDE, -700, 300), (OUTSIDE, 0, 100)], "share", (-1000, 1000), 0),
    ],
)
def test_fixations_are_cut_at_the_pictures_onset_and_the_windows_edges(trial, measure, window_ms, expected):
    assert sweep(study_with([trial], [trial]), measure, window_ms).area().means[0] == [expected]


@pytest.mark.parametrize("edge_ms", [1, 300, 455.5, 1_100])
def test_windows_add_up(edge_ms):
    study = study_of(table_of(within(3, 2), spread_px=150))
    early, late, whole = (
        sweep(study, "dwell", window_ms, 9).area().by_person
        for window_ms in ((0, edge_ms), (edge_ms, None), None)
    )
    assert early + late == pytest.approx(whole)


def test_heatmaps_time_courses_and_observers_are_cut_alike():
    trial = [(OUTSIDE, -300, 900), (INSIDE, 600, 400)]
    study, comparison = study_with([trial], [trial]), Comparison("condition", "ab", window_ms=(500, 1000))
    dwell = heatmaps(study, comparison, "scene", measure="dwell").maps[0]
    assert dwell[:, : dwell.shape[1] // 2].sum() / dwell.sum() == pytest.approx(0.8)
    course = roi_time_course(study, comparison, ROIS, bin_ms=100, shuffles=9)
    assert (course.edges_ms[-1], course.curves[0].tolist()) == (1000, [0, 1, 1, 1, 1])
    assert viewings_of(study, (), Timing((500, 1000))).each[0].durations_ms.tolist() == [100, 400]
    assert viewings_of(study, (), Timing(None, (1, 1))).each[0].durations_ms.tolist() == [600]


def test_a_trial_beside_the_picture_has_no_dwell_time():
    trials = [[(INSIDE, 0, 1000)], [(BESIDE, 0, 1000)]]
    area = sweep(study_with(trials, trials), "dwell").area()
    assert (area.means[0], area.reached[0]) == ([500], [0.5])


def test_never_arriving_is_not_fast():
    found = sweep(study_with([[(OUTSIDE, 0, 200)]], [[(OUTSIDE, 0, 580), (INSIDE, 600, 200)]]), "first")
    assert found.area().means[0] >= found.area().means[1]
    assert (found.p, found.area().limit) == (1, 200)


def test_longer_trials_alone_do_not_change_the_time_to_first_fixation():
    def p_with(seed, shift_px):
        table = table_of(within(8, 3), fixations=8, seed=seed, shift_px=shift_px, spread_px=100)
        table["x"] += 80
        last_ms = np.random.default_rng(seed).uniform(600, 1_400, len(table) // 8).repeat(8)
        is_cut = (table["condition"] == "a") & (table["onset"] > last_ms)
        return one_pass(
            RoiRequest, study_of(table[~is_cut]), AB, 99, rois=ROIS, margins_px=[0], measure="first"
        ).p

    assert sum(p_with(seed, 0) <= 0.05 for seed in range(60)) <= 8
    assert sum(p_with(seed, 120) <= 0.05 for seed in range(10)) >= 8


@given(st.integers(0, 1_000))
def test_restricted_times_average_to_the_area_under_kaplan_and_meiers_curve(seed):
    rng = np.random.default_rng(seed)
    true_ms, end_ms = rng.exponential(800, 40).round(-2), np.r_[3_000, rng.uniform(100, 3_000, 39).round(-2)]
    curve = SurvfuncRight(np.minimum(true_ms, end_ms), true_ms <= end_ms)
    steps_ms = np.diff(np.r_[0, curve.surv_times.clip(max=1_500), 1_500])
    ours = pseudo_times_ms(np.where(true_ms <= end_ms, true_ms, np.inf)[:, None], end_ms, 1_500)
    assert ours.mean() == pytest.approx(steps_ms @ np.r_[1, curve.surv_prob])


def test_pseudo_times_are_the_times_without_censoring_and_else_near_the_jackknifes():
    rng = np.random.default_rng(0)
    true_ms, end_ms = rng.exponential(800, (300, 1)), rng.uniform(100, 3_000, 300)
    assert pseudo_times_ms(true_ms, np.full(300, 9e9), 1_500) == pytest.approx(true_ms.clip(max=1_500))
    event_ms = np.where(true_ms <= end_ms[:, None], true_ms, np.inf)
    ours = pseudo_times_ms(event_ms, end_ms, 1_500)[:, 0]
    without = [
        pseudo_times_ms(np.delete(event_ms, i, 0), np.delete(end_ms, i), 1_500).mean() for i in range(300)
    ]
    assert ours == pytest.approx(300 * ours.mean() - 299 * np.array(without), abs=5)


@pytest.mark.parametrize("measure", ["time_to_first_ms", "fixations_before"])
def test_each_levels_restricted_mean_comes_from_its_own_curve(measure):
    """Waits of 0, 1, 2... with a chance of 5% or 30% at each. Trials end at random, whatever the level."""
    rng, level = np.random.default_rng(0), np.arange(200_000) % 2
    waits = rng.geometric(np.where(level, 0.3, 0.05)) - 1.0
    until = rng.integers(1, 20, len(level)) - (0.5 if measure == "time_to_first_ms" else 0)
    values, limit = restricted_waits(np.where(waits < until, waits, np.nan), until, level, measure, 10)
    for own in (level == 0, level == 1):
        assert values[own].mean() == pytest.approx(waits[own].clip(max=limit).mean(), abs=0.02)
