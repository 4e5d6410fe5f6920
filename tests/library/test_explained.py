"""The sizes of the overall test's parts."""

import numpy as np
import pytest
from scipy import stats

from analysis import CompareRequest, compare
from analysis._base.progress import silent
from analysis.inference.shuffles import Shuffles
from analysis.question.selection import select
from benchmarks.designs import Design, Layout
from benchmarks.scenarios import CONDITION, GROUP, in_first_group, in_first_level
from tests.support import AB, study_of, table_of, within


def sizes(design, seed=0):
    selection = select(design.study(seed), design.comparison)
    result = CompareRequest(comparison=design.comparison).test(selection, Shuffles(19, seed), silent)
    return {each.name: each.epsilon_squared for each in result.parts}


def log_durations(design, *columns):
    table = select(design.study(0), design.comparison).fixations
    trials = table.assign(log=np.log(table["duration"])).groupby("trial_id")
    trials = trials.agg({"log": "mean", "cell": "first", "participant": "first"}).reset_index()
    return trials.groupby(list(columns), observed=True)["log"].mean()


def from_anova(f, df1, df2):
    return (f - 1) / (f + df2 / df1)


@pytest.mark.parametrize("levels", [2, 3])
def test_within_people_it_is_that_of_a_repeated_measures_anova(levels):
    design = Design(Layout((12,), levels), CONDITION, {"pace": in_first_level(0.15)})
    means = log_durations(design, "participant", "cell").unstack().to_numpy()
    errors = means - means.mean(axis=0) - means.mean(axis=1)[:, None] + means.mean()
    df1, df2 = levels - 1, 11 * (levels - 1)
    f = 12 * means.mean(axis=0).var(ddof=1) / ((errors**2).sum() / df2)
    assert sizes(design)["timing"] == pytest.approx(from_anova(f, df1, df2), abs=1e-4)


@pytest.mark.parametrize("groups", [(10, 10), (7, 7, 7)])
def test_between_groups_it_is_that_of_a_one_way_anova(groups):
    design = Design(Layout(groups, 1), GROUP, {"pace": in_first_group(0.3)})
    means = log_durations(design, "cell", "participant")
    f = stats.f_oneway(*(own for _, own in means.groupby("cell", observed=True))).statistic
    expected = from_anova(f, len(groups) - 1, sum(groups) - len(groups))
    assert sizes(design)["timing"] == pytest.approx(expected, abs=1e-4)


def test_for_one_person_it_is_that_of_the_trials():
    design = Design(Layout((1,), images=1, repetitions=12), CONDITION, {"pace": in_first_level(0.3)})
    means = log_durations(design, "cell", "trial_id")
    f = stats.f_oneway(*(own for _, own in means.groupby("cell", observed=True))).statistic
    assert sizes(design)["timing"] == pytest.approx(from_anova(f, 1, 22), abs=1e-4)


def test_that_of_order_is_zero_without_an_effect_and_grows_with_one():
    def order(size, seed):
        return sizes(Design(Layout((12,)), CONDITION, {"order": in_first_level(size)}), seed)["order"]

    nothing = [order(0, seed) for seed in range(12)]
    assert abs(np.mean(nothing)) < 3 * stats.sem(nothing)
    assert order(1, 0) > max(nothing)


def test_without_durations_there_is_no_part_for_timing():
    study = study_of(table_of(within(6, 1)).drop(columns=["onset", "duration"]))
    result = compare(study, AB, shuffles=19)
    assert "timing" not in result.results()
    assert "over the 4 parts" in result.methods()
