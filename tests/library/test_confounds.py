"""Screening for confounds, and that what is held equal truly is."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis import Cleaning, Comparison, Exclusion, GazediffError, MeasuresRequest, table
from analysis._base.progress import silent
from analysis.inference.shuffles import Shuffles
from analysis.question.balance import ACCURACY, COUNT, PRECISION, VIEWING, balance_of, held_equal
from analysis.question.confounds.copies import Draft
from analysis.question.confounds.tracking import tracking_of
from analysis.question.design import design_of
from analysis.question.selection import select
from analysis.study.recorded import TRIAL_NUMBERS
from benchmarks.confounds import (
    SCENARIOS,
    Scenario,
    blinks,
    counts,
    equalised,
    loss,
    response,
    search,
    tracking,
)
from benchmarks.designs import DEGREE_PX, Design, Layout, rois_of
from benchmarks.scenarios import CONDITION, GROUP, in_first_group, in_first_level
from tests.support import most_alarms

UNCUT = {"viewing_ms": lambda *_: 9_000}


def design_for(study, comparison):
    return design_of(select(study, comparison), True)


def rows_of(study, comparison):
    return {each.column: each for each in balance_of(design_for(study, comparison))}


def unbalanced(study, comparison):
    return {name for name, each in rows_of(study, comparison).items() if each.is_unbalanced}


def means_by_level(study, comparison):
    return table(study, "trial").groupby(comparison.factor, observed=True).mean(numeric_only=True)


def measures_pass(selection, seed):
    request = MeasuresRequest(comparison=selection.comparison, rois=tuple(rois_of(selection.study)))
    return request.test(selection, Shuffles(99, seed), silent).headline.passes


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("A second factor split 62 to 38", "difficulty"),
        ("Response, last fixation whole", VIEWING),
        ("Response, interaction", VIEWING),
        ("Counts of 5 and 9, groups", COUNT),
        ("Counts without times", COUNT),
        ("Search with two limits of time", VIEWING),
        ("Search with two limits of fixations, groups", COUNT),
        ("Lost, 40% against 2%", "lost"),
        ("Lost, slope", "lost"),
        ("Tracking, accuracy", ACCURACY),
        ("Tracking, precision", PRECISION),
        ("Tracking, interaction", ACCURACY),
        ("Families of 4 within groups", "family"),
    ],
)
def test_a_confound_is_found_and_a_true_effect_survives_holding_it_equal(name, column):
    scenario = SCENARIOS[name].with_effect()
    study, comparison = scenario.study(0), scenario.design.comparison
    assert column in unbalanced(study, comparison)
    if "Families" not in name:  # Their own differences are as large as the effect.
        assert measures_pass(equalised(study, comparison, 0).selection, 0)


def test_with_confounds_held_equal_the_measures_seldom_differ():
    names = [
        "Response, last fixation whole",
        "Counts that vary",
        "Lost, 40% against 2%",
        "Lost, and a response",
    ]
    studies = [(SCENARIOS[name].study(seed), seed) for name in names for seed in range(6)]
    assert all(measures_pass(select(study, CONDITION), seed) for study, seed in studies[::6])
    alarms = sum(measures_pass(equalised(study, CONDITION, seed).selection, seed) for study, seed in studies)
    assert alarms <= most_alarms(len(studies))


@pytest.mark.parametrize(
    "spoil",
    [response("whole"), response("cut"), response("dropped"), counts(0.25), loss("missing"), loss("blank")],
    ids=["whole", "cut", "dropped", "counts", "missing", "blank"],
)
def test_every_measure_of_a_large_study_comes_out_equal(spoil):
    study = Scenario(Design(Layout((40,), images=40), CONDITION, UNCUT), (spoil,)).study(0)
    before = means_by_level(study, CONDITION)
    assert before.loc["a", "fixations"] < 0.8 * before.loc["b", "fixations"]
    after = means_by_level(equalised(study, CONDITION, 0).selection.study, CONDITION)
    names = ["fixations", "dwell_ms", "mean_duration_ms", "scanpath_length_deg", "mean_saccade_deg"]
    assert after.loc["a", names].to_numpy() == pytest.approx(after.loc["b", names].to_numpy(), rel=0.04)
    assert after.loc["a", "lost_share"] == pytest.approx(after.loc["b", "lost_share"], abs=0.015)


@pytest.mark.parametrize(
    ("layout", "comparison"),
    [(Layout((40,), images=40), CONDITION), (Layout((60, 60), 1, images=30), GROUP)],
    ids=["within", "groups"],
)
def test_where_gaze_ends_the_trial_equal_lengths_find_the_target_equally_often(layout, comparison):
    def found(study):
        rows = table(study, "roi", rois=rois_of(study)).query("roi == 'object 0'")
        return (rows["fixations"] > 0).groupby(rows[comparison.factor], observed=True).mean().to_numpy()

    study = Scenario(Design(layout, comparison, UNCUT), (search(by_clock=False),)).study(0)
    assert np.ptp(found(study)) > 0.25
    assert np.ptp(found(equalised(study, comparison, 0).selection.study)) < 0.04


def test_blinks_that_cut_fixations_short_cut_those_of_the_other_level_too():
    study = Scenario(Design(Layout((40,), images=20), CONDITION), (blinks,)).study(0)
    names = ["fixations", "dwell_ms", "mean_duration_ms"]
    before = means_by_level(study, CONDITION)[names]
    after = means_by_level(equalised(study, CONDITION, 0).selection.study, CONDITION)[names]
    assert (before.loc["a"] < 0.92 * before.loc["b"]).all()
    assert after.loc["a"].to_numpy() == pytest.approx(after.loc["b"].to_numpy(), rel=0.03)


def test_lengths_are_matched_within_people_where_slow_people_have_more_of_one_level():
    layout = Layout((30,), images=12, repetitions=2)
    planted = {
        "viewing_ms": lambda trials, _: (
            np.where(trials["person"] < 15, 3_600, 1_800) * (1 - 0.3 * trials["level"])
        )
    }
    study = Design(layout, CONDITION, planted).study(0)
    rows = study.fixations
    is_slow = rows["participant"].isin([f"P{number}" for number in range(15)])
    is_dropped = (is_slow == (rows["condition"] == "b")) & (rows["trial"].astype(int) % 4 > 0)
    study = replace(study, fixations=rows[~is_dropped].reset_index(drop=True))
    trials = table(equalised(study, CONDITION, 0).selection.study, "trial")
    dwell_ms = trials.groupby(["participant", "condition"], observed=True)["dwell_ms"].mean().unstack()
    assert (dwell_ms["a"] / dwell_ms["b"]).mean() == pytest.approx(1, abs=0.03)


def test_longer_fixations_in_trials_of_one_length_are_a_result_and_no_confound():
    study = Design(Layout((20,)), CONDITION, {"pace": in_first_level(0.6)}).study(0)
    rows = rows_of(study, CONDITION)
    assert rows[COUNT].p < 0.001
    assert rows[COUNT].role == "outcome"
    assert not {COUNT, VIEWING} & unbalanced(study, CONDITION)


def test_longer_fixations_in_trials_of_one_count_are_no_confound_either():
    study = Design(
        Layout((20,)), CONDITION, {"pace": in_first_level(0.3), "viewing_ms": lambda *_: 1e5}
    ).study(0)
    assert rows_of(study, CONDITION)[VIEWING].p < 0.001
    assert not {COUNT, VIEWING} & unbalanced(study, CONDITION)


def test_viewing_times_a_few_milliseconds_apart_are_the_same():
    study = Design(Layout((40,), images=30), CONDITION, {"viewing_ms": in_first_level(2_408, 2_400)}).study(0)
    assert rows_of(study, CONDITION)[VIEWING].p < 0.001
    assert VIEWING not in unbalanced(study, CONDITION)


def test_loss_that_shows_in_no_gap_is_held_equal_by_regression():
    study = Design(Layout(), CONDITION).study(0)
    trials = study.recorded_trials
    blink_ms = np.where(trials["condition"] == "a", 500, 100) + np.arange(len(trials))
    study = replace(study, recorded=trials.assign(blink_ms=blink_ms, shown_ms=2_400.0))
    design = design_for(study, CONDITION)
    found = held_equal(design, [rows_of(study, CONDITION)["lost"]], np.random.default_rng(0))
    assert found.steps == ("Linear regression held lost data equal.",)
    assert not found.is_random


def test_adjusting_for_lost_data_gives_all_levels_the_same_gaps():
    study, given = SCENARIOS["Lost, 40% against 2%"].study(1), replace(CONDITION, adjust=["lost"])
    request = MeasuresRequest(comparison=given, only=("mean_saccade_deg", "dwell_ms"))
    result = request.test(select(study, given), Shuffles(99, 0), silent)
    assert not result.headline.passes
    assert result.steps[0].startswith("Lost data was held equal by")
    assert result.fixations.kept + result.fixations.unmatched == len(select(study, given).fixations)


def test_a_copy_has_the_gaze_that_exclusions_and_cleaning_leave():
    study = Design(Layout(), CONDITION).study(0)
    exclusion = Exclusion("asleep", (("participant", "P1"),))
    study = replace(study, exclusions=(exclusion,), cleaning=Cleaning(merge_deg=1, shortest_ms=150))
    # What cleaning took leaves gaps in the copy, at a trial's end too.
    copied, own = (
        table(each, "trial").drop(columns=["lost_share", "viewing_ms"])
        for each in (Draft.of(study).as_study(), study)
    )
    pd.testing.assert_frame_equal(copied, own)


def test_the_screens_p_is_that_of_a_t_test_between_groups():
    study = Design(Layout((9, 13), 1), GROUP).study(0)
    people = study.trials.drop_duplicates("participant")
    ages = [own for _, own in people.groupby("group", observed=True)["age"]]
    assert rows_of(study, GROUP)["age"].p == pytest.approx(stats.ttest_ind(*ages).pvalue)


def test_numbered_sites_are_held_equal_as_labels():
    """Site 2 is mostly of one group, which no straight line over 1, 2 and 3 shows."""
    sites = np.array([1, 3] * 2 + [2] * 12 + [1, 3] * 6 + [2] * 4).repeat(2)
    columns = {"site": lambda trials, _: sites[trials["person"]]}
    planted = {"added": lambda trials, _: 0.5 * (trials["site"] == 2)}
    study = Design(Layout((32, 32), 1), GROUP, planted, columns).study(0)
    assert "site" in unbalanced(study, GROUP)
    assert measures_pass(select(study, replace(GROUP, adjust=["site"])), 0)
    assert not measures_pass(equalised(study, GROUP, 0).selection, 0)


def test_offsets_are_recovered_from_gaze():
    study = Design(Layout((12, 12), 1, images=12), GROUP).study(0)
    rows = study.fixations
    person = rows["participant"].cat.codes
    offsets_deg = np.random.default_rng(1).normal(0, 1, (24, 2))
    x, y = (rows[["x", "y"]] + DEGREE_PX * offsets_deg[person]).to_numpy().T
    moved = replace(study, fixations=rows.assign(x=x, y=y))
    before, after = (tracking_of(design_for(each, GROUP)).offsets_deg.mean(axis=1) for each in (study, moved))
    planted = offsets_deg - np.repeat(offsets_deg.reshape(2, 12, 2).mean(axis=1), 12, axis=0)
    assert after - before == pytest.approx(planted, abs=0.2)


def test_accuracy_comes_from_the_cross_where_the_import_noted_it():
    study = Design(Layout((8, 8), 1), GROUP).study(0)
    trials = study.recorded_trials
    sign = np.where(trials["participant"].cat.codes % 2, 1, -1)
    start_x = 512 + DEGREE_PX * sign * np.where(trials["group"] == "g0", 1.5, 0.25)
    recorded = trials.assign(**dict.fromkeys(TRIAL_NUMBERS, np.nan)).assign(start_x=start_x, start_y=384.0)
    row = rows_of(replace(study, recorded=recorded), GROUP)[ACCURACY]
    assert row.by_cell == ("1.50°", "0.25°")
    assert row.is_unbalanced


def test_a_true_difference_of_place_is_not_taken_for_poor_tracking():
    design = Design(Layout((10, 24), 1, images=6), GROUP, {"added": in_first_group(0.5)})
    flagged = sum(bool({ACCURACY, PRECISION} & unbalanced(design.study(seed), GROUP)) for seed in range(20))
    assert flagged <= most_alarms(2 * 20)


def test_degrading_gives_both_groups_the_same_tracking():
    study = Scenario(Design(Layout((40, 40), 1, images=12), GROUP), (tracking(0.8, 0.8),)).study(0)
    before, after = rows_of(study, GROUP), rows_of(equalised(study, GROUP, 0).selection.study, GROUP)
    for name in (ACCURACY, PRECISION):
        worse, better = (float(text[:-1]) for text in before[name].by_cell)
        assert worse > 1.2 * better
        assert [float(text[:-1]) for text in after[name].by_cell] == pytest.approx([worse, worse], rel=0.06)


def test_whole_families_are_shuffled_and_keep_their_trials():
    study = SCENARIOS["Families of 4 within groups"].study(0)
    assert rows_of(study, GROUP)["family"].by_cell == ("6 clusters", "6 clusters")
    found = held_equal(design_for(study, GROUP), [rows_of(study, GROUP)["family"]], np.random.default_rng(0))
    assert design_of(found.selection, True).people == 12
    assert len(found.selection.trials) == len(study.trials)
    assert not found.is_random


def test_three_sites_a_group_are_too_few_to_shuffle():
    columns = {"site": lambda trials, _: "site " + (trials["person"] // 4).astype(str)}
    study = Design(Layout((12, 12), 1), GROUP, columns=columns).study(0)
    site = rows_of(study, GROUP)["site"]
    assert site.is_inseparable
    with pytest.raises(GazediffError, match="'group' cannot be told apart from site"):
        held_equal(design_for(study, GROUP), [site], np.random.default_rng(0))


def test_a_column_that_is_already_held_equal_is_not_tried_again():
    study = SCENARIOS["A second factor split 62 to 38"].study(0)
    assert "difficulty" not in unbalanced(study, Comparison("condition", adjust="difficulty"))
