"""Levels that came in blocks, whose trials share a calibration."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from statsmodels.sandbox.stats.runs import runstest_1samp

from analysis import compare
from analysis.inference.effects import all_z_scores
from analysis.inference.pooled import Values, pools_of
from analysis.inference.pvalues import Null
from analysis.inference.schemes import BlockScheme, ParticipantScheme, TrialScheme, schemes_of
from analysis.inference.shuffles import Shuffles
from analysis.inference.verdicts import Verdict
from analysis.inference.whom import for_participants
from analysis.question.blocks import runs_z
from analysis.question.design import work_out_design
from analysis.question.selection import select
from benchmarks.designs import Design, Layout
from benchmarks.scenarios import CONDITION, NO_EFFECT, in_first_level
from tests.support import AB, design_of, interleaved, study_of, table_of, within


def simulated(layout, seed=0):
    return work_out_design(select(Design(layout, CONDITION).study(seed), CONDITION))


def test_the_runs_test_is_that_of_statsmodels():
    level = np.random.default_rng(0).integers(2, size=60)
    ours = runs_z(np.count_nonzero(np.diff(level) == 0), np.bincount(level)[None].astype(float))
    assert ours == pytest.approx(-runstest_1samp(level, cutoff=0.5, correction=False)[0])


def test_over_all_orders_of_three_levels_its_z_has_a_mean_of_0_and_a_variance_of_1():
    orders = np.array(list(set(permutations([0, 0, 0, 1, 1, 2, 2]))))
    z = [runs_z(each, np.array([[3.0, 2, 2]])) for each in (np.diff(orders) == 0).sum(axis=1)]
    assert (np.mean(z), np.var(z)) == pytest.approx((0, 1))


@pytest.mark.parametrize(
    ("people", "blocks", "kinds"),
    [
        (4, "", [TrialScheme, ParticipantScheme]),
        (4, "ab", [ParticipantScheme]),
        (4, "abba", [ParticipantScheme]),
        (4, "abab", [BlockScheme, ParticipantScheme]),
        (6, "abab", [ParticipantScheme]),
        (1, "ab", [BlockScheme]),
        (1, "abababab", [BlockScheme]),
    ],
)
def test_trials_are_shuffled_only_where_levels_were_interleaved(people, blocks, kinds):
    design = simulated(Layout((people,), repetitions=4, blocks=blocks))
    assert [type(each) for each in schemes_of(design, Shuffles(19)).values()] == kinds
    assert design.can_shuffle_trials == (not blocks)
    assert any("came in blocks" in note for note in design.notes) == bool(blocks)


def test_a_random_order_is_not_taken_for_blocks():
    assert all(simulated(Layout((3,), repetitions=2), seed).can_shuffle_trials for seed in range(40))


@pytest.mark.parametrize("column", ["session", "block"])
@pytest.mark.parametrize("has_numbers", [True, False])
def test_a_column_of_sessions_or_blocks_tells_the_order(column, has_numbers):
    table = table_of(within(2, 6))
    nth = (table["trial"] - 1) % 6
    by_level = table.assign(**{column: table["trial"] // 7, "trial": nth})
    mixed = table.assign(**{column: nth // 3, "trial": interleaved(table)["trial"] % 6})
    for own, is_interleaved in ((by_level, False), (mixed, True)):
        own = own if has_numbers else own.drop(columns="trial").assign(repetition=table["trial"])
        assert design_of(own).can_shuffle_trials == is_interleaved


def test_numbers_that_start_afresh_in_each_level_show_blocks():
    table = table_of(within(2, 3), stimuli=("lake", "town"))
    numbers = (table["trial"] - 1) % 3 * 2 + (table["stimulus"] == "town")
    assert not design_of(table.assign(trial=numbers)).can_shuffle_trials


def test_without_an_order_the_method_says_what_it_assumes():
    table = table_of(within(2, 3))
    unknown, known = (
        for_participants(schemes_of(design_of(each), Shuffles(19))).step
        for each in (table.rename(columns={"trial": "repetition"}), interleaved(table))
    )
    assert "assumes that the levels were interleaved" in unknown
    assert "assumes" not in known


def test_one_participants_two_blocks_are_too_little_however_they_differ():
    result = compare(study_of(table_of({"P0": (6, 6)}, shift_px=150)), AB, shuffles=199)
    assert result.headline.verdict == Verdict.TOO_LITTLE


MANY_BLOCKS = ["Six recalibrated blocks, 3 people", "Sixteen recalibrated blocks, one person"]


@pytest.mark.parametrize("name", MANY_BLOCKS)
def test_blocks_with_offsets_of_their_own_pass_one_time_in_twenty(name):
    """2,000 measures. Limits are 3.3 standard errors."""
    layout, rng = NO_EFFECT[name].layout, np.random.default_rng(0)
    design = simulated(layout)
    trials_in_block = len(design.trials) // design.people // len(layout.blocks)
    block = (design.selection.study.trials["trial"].to_numpy(int) - 1) // trials_in_block
    offsets = rng.normal(size=(design.people, len(layout.blocks), 2_000))[design.by_people.unit, block]
    values = Values(design.trial_id, offsets + rng.normal(size=offsets.shape))
    z = all_z_scores(pools_of(for_participants(schemes_of(design, Shuffles(399))), values)[0][1].effects())
    assert 0.034 <= np.mean([Null(np.abs(each)).p <= 0.05 for each in z.T]) <= 0.066


@pytest.mark.parametrize("name", MANY_BLOCKS)
def test_many_blocks_show_an_effect_in_few_people(name):
    study = replace(NO_EFFECT[name], planted={"added": in_first_level(0.4)}).study(0)
    assert compare(study, CONDITION, shuffles=499).headline.verdict == Verdict.IN_SAMPLE
