import numpy as np
import pytest
from scipy.stats import binomtest

from analysis import GazediffError, PlantedEffect, Viewers, false_alarms, power
from analysis.checking.scrambling import scrambled
from analysis.figures.checking import power_by_design_figure
from analysis.question.design import work_out_design
from analysis.question.selection import select
from benchmarks.designs import Design, Layout, rois_of
from benchmarks.power_predicted import is_found, predicted
from benchmarks.scenarios import CONDITION, NO_EFFECT
from benchmarks.simulated import COMPARISON, Scenario
from tests.support import AB, study_of, table_of, within


def test_shuffled_labels_hide_a_real_effect_from_our_tests_but_not_the_leak():
    study = Scenario(Viewers(repetitions=3), effect=0.6, images=2).study(0)
    result = false_alarms(study, COMPARISON, runs=30)
    rates = {
        each.is_ours: [other.rate for other in result.rates if other.is_ours == each.is_ours]
        for each in result.rates
    }
    assert max(rates[True]) <= 0.2 < max(rates[False])
    same_fixations, through_trials, whole_trials = (each.shuffled for each in result.splits)
    assert same_fixations > through_trials > whole_trials
    assert whole_trials == pytest.approx(0.5, abs=0.04)


def test_power_starts_at_alpha_and_rises_with_size_people_and_repetitions():
    study = study_of(table_of(within(7, 2)))
    nothing = power(study, AB, PlantedEffect("scene", 100, 100, 0), designs=[(7, 2)], runs=40)
    assert nothing.own.power <= 0.15
    assert nothing.by_size[-1].power == 1
    assert 0.05 < nothing.detectable_size < 0.6
    small, more_people, more_repetitions = power(
        study, AB, PlantedEffect("scene", 100, 100, 0.15), designs=[(7, 2), (21, 2), (7, 6)], runs=20
    ).by_design
    assert small.power < min(more_people.power, more_repetitions.power)


def test_predicted_power_is_near_that_of_fresh_studies():
    """A small run of `benchmarks.power`. The limit adds two standard errors to its 10 points."""
    viewers, effect = Viewers(), PlantedEffect("scene0", 800, 620, 0.12)
    measured = np.mean([is_found(viewers, effect, seed) for seed in range(40)])
    assert predicted(viewers, viewers, effect, 100, seed=0) == pytest.approx(measured, abs=0.25)


def test_no_line_of_the_plot_joins_two_tests_and_every_point_has_its_interval():
    study, effect = study_of(table_of(within(4, 3))), PlantedEffect("scene", 100, 100, 0.3)
    result = power(study, AB, effect, designs=[(4, 3), (5, 3), (8, 3), (12, 3)], runs=4)
    lines = {tuple(each["x"]): each["name"] for each in power_by_design_figure(result)["data"][:-1]}
    assert lines == {(8, 12): "3 repetitions", (4, 5): "3 repetitions, these participants only"}
    assert "in these participants only" in result.answer
    for point in result.by_design:
        expected = binomtest(round(4 * point.power), 4).proportion_ci()
        assert (point.ci_low, point.ci_high) == pytest.approx(expected)


def test_a_planted_effect_varies_between_people_about_its_size():
    person, rng = np.repeat(np.arange(300), 200), np.random.default_rng(0)
    for variation, sd in ((1, 0.2 / np.sqrt(3)), (0, 0)):
        effect = PlantedEffect("scene", 500, 500, 0.2, variation=variation)
        moved = effect.planted(np.zeros((len(person), 2)), np.ones(len(person)), person, 10, rng)[:, 0] > 0
        shares = moved.reshape(300, -1).mean(axis=1)
        assert shares.mean() == pytest.approx(0.2, abs=0.02)
        assert shares.std() == pytest.approx(np.sqrt(sd**2 + 0.16 / 200), abs=0.01)


def test_an_effect_off_the_picture_is_refused():
    with pytest.raises(GazediffError, match="effect's x"):
        power(study_of(table_of(within(3, 2))), AB, PlantedEffect("scene", 601, 100))


TERMS = [
    "Four levels, 8 people",
    "Groups of 6, 8 and 14",
    "Latin square, three levels",
    "Interaction, with both main effects",
    "Slope on a skewed age",
]


@pytest.mark.parametrize("name", [*TERMS, "A factor of 12 pictures"])
def test_scrambling_moves_the_labels_and_keeps_the_design(name):
    design = work_out_design(select(NO_EFFECT[name].study(0), NO_EFFECT[name].comparison))
    after = work_out_design(scrambled(design, np.random.default_rng(0)))
    assert (after.kind, after.people) == (design.kind, design.people)
    assert np.bincount(after.cell).tolist() == np.bincount(design.cell).tolist()
    assert (after.cell != design.cell).mean() > 0.2
    assert after.selection.fixations[["x", "y"]].equals(design.selection.fixations[["x", "y"]])


@pytest.mark.parametrize("name", TERMS)
def test_power_rises_from_alpha_for_any_term(name):
    study = NO_EFFECT[name].study(0)
    effect = PlantedEffect("scene0", 830, 600, 0.9)
    result = power(study, NO_EFFECT[name].comparison, effect, designs=[(60, 1)], runs=4)
    assert np.mean([each.power for each in result.by_size[:3]]) < 0.2
    assert result.by_design[0].power >= 0.75


def test_false_alarms_count_every_method_that_suits_the_term():
    simulated = NO_EFFECT["Interaction, with both main effects"]
    study = simulated.study(0)
    result = false_alarms(study, simulated.comparison, rois_of(study), runs=3)
    ours = {each.method: each.alarms for each in result.rates if each.is_ours}
    assert ours.keys() == {"The overall answer", "Map tests", "Measures", "ROI sweep"}
    assert sum(ours.values()) <= 4
    assert not result.splits


def test_a_scrambled_latin_square_is_still_one():
    study = Design(Layout((12,), 2, "latin", images=6), CONDITION).study(0)
    design = work_out_design(select(study, CONDITION))
    permuted = [scrambled(design, np.random.default_rng(seed)).trials for seed in range(5)]
    for trials in permuted:
        lists = trials.pivot(index="participant", columns="stimulus", values="cell")
        assert lists.value_counts().tolist() == [6, 6]
    assert len({tuple(trials["cell"]) for trials in permuted}) == 5
