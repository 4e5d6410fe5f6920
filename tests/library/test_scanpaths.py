from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis import CompareRequest, ScanpathsRequest, scanpaths, table
from analysis.methods.features.order import order_features
from analysis.methods.measures.transitions import entropy_bits
from benchmarks.calibration import passes_alone
from benchmarks.designs import Design, Layout, rois_of
from benchmarks.scenarios import CONDITION, in_first_level
from tests.support import most_alarms, one_pass, study_of, table_of, within


def parts_passing(planted, seed):
    study = Design(Layout((12,), images=2), CONDITION, planted).study(seed)
    paths = one_pass(ScanpathsRequest, study, CONDITION, seed=seed, rois=rois_of(study, 4))
    overall = one_pass(CompareRequest, study, CONDITION, seed=seed)
    return {each.name: passes_alone(each) for each in paths.parts} | {
        "order on maps": passes_alone(overall.parts[-1])
    }


def test_place_alone_moves_the_transitions_but_cannot_pass_the_test_of_order():
    passing = pd.DataFrame(parts_passing({"place": in_first_level(2)}, seed) for seed in range(30)).sum()
    assert passing["transitions"] >= 27
    assert passing[["order", "order on maps"]].max() <= most_alarms(30, 2)


def test_place_alone_is_not_called_a_difference_of_path_and_the_transitions_that_differ_are_named():
    study = Design(Layout((16,), images=2), CONDITION, {"place": in_first_level(2)}).study(0)
    result = scanpaths(study, CONDITION, rois_of(study), shuffles=999)
    assert result.answer.startswith("The mix of transitions between the ROIs differs")
    staying = next(each for each in result.found if each.start == each.end == "object 0")
    assert (
        0
        < staying.ci[0]
        < staying.difference
        == pytest.approx(result.shares[0, 0, 0] - result.shares[1, 0, 0])
    )
    assert "steps within ‘object 0’" in result.results()


def test_steps_across_lost_fixations_are_no_transitions():
    """Gaze lingers, so a step that skips a fixation would stay less often."""
    study = Design(Layout((40,), repetitions=2), CONDITION, {"lost": in_first_level(0.5)}).study(0)
    result = one_pass(ScanpathsRequest, study, CONDITION, rois=rois_of(study, 4))
    staying = np.trace(result.shares, axis1=1, axis2=2)
    assert staying[0] == pytest.approx(staying[1], abs=0.04)
    assert result.steps_over_gaps > 300


def test_the_same_looks_in_another_order_pass_it():
    passing = pd.DataFrame(parts_passing({"order": in_first_level(1)}, seed) for seed in range(5))
    assert passing[["order", "order on maps"]].all(axis=None)


def test_going_back_and_forth_against_staying_passes_it():
    rows = table_of(within(8, 2), fixations=8, spread_px=20)
    nth = rows["onset"] // 300
    is_left = np.where(rows["condition"] == "a", nth.isin([0, 2, 5, 7]), nth.isin([0, 1, 6, 7]))
    result = one_pass(
        ScanpathsRequest, study_of(rows.assign(x=rows["x"] + np.where(is_left, -200, 200))), CONDITION
    )
    assert "The order differs beyond what the places visited imply." in result.detail


def test_over_all_orders_of_any_looks_the_features_of_order_average_to_nothing():
    looks = np.eye(3)[[0, 0, 0, 1, 2]]
    states = np.vstack([looks[list(order)] for order in permutations(range(5))])
    features = order_features(states, np.repeat(np.arange(120), 5), 120)
    assert features.std(axis=0).min() > 0.01
    assert features.mean(axis=0) == pytest.approx(0, abs=1e-9)


def test_entropy_is_the_rows_entropies_weighted_by_their_shares():
    counts = np.random.default_rng(0).integers(0, 4, (5, 4, 4))
    expected = [np.average(stats.entropy(each, base=2, axis=1), weights=each.sum(axis=1)) for each in counts]
    assert entropy_bits(counts) == pytest.approx(expected)


@pytest.mark.parametrize("stays", [True, False])
def test_the_matrices_are_the_tables_mean_counts(stays):
    study = Design(Layout((4,), 3, images=2), CONDITION).study(0)
    rois = rois_of(study, 2)
    steps = table(study, "transition", rois)
    steps["transitions"] *= stays | (steps["from_roi"] != steps["to_roi"])
    result = scanpaths(study, CONDITION, rois, stays=stays, shuffles=99)
    assert result.states == ("object 0", "object 1", "elsewhere")
    assert result.counts.ravel() == pytest.approx(
        steps.groupby(["condition", "from_roi", "to_roi"])["transitions"].mean().tolist()
    )


def test_longer_trials_alone_do_not_raise_the_entropy():
    longer = Design(Layout((30,)), CONDITION, {"viewing_ms": in_first_level(4_500, 1_500)}).study(0)
    means = table(longer, "trial", rois_of(longer, 4)).groupby("condition").mean(numeric_only=True)
    longer_by = means.loc["a"] - means.loc["b"]
    assert longer_by["whole_trial_entropy_bits"] > 0.5
    assert abs(longer_by["transition_entropy_bits"]) < 0.1
    assert (
        abs(one_pass(ScanpathsRequest, longer, CONDITION, rois=rois_of(longer, 4)).entropy.difference) < 0.1
    )
