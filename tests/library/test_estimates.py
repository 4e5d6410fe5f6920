"""The measures' means, differences and tests, beside SciPy, statsmodels and pingouin."""

from dataclasses import replace

import numpy as np
import pingouin
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from analysis import Comparison, MeasuresRequest, measures
from benchmarks.designs import Design, Layout
from benchmarks.scenarios import CONDITION, GROUP, INTERACTION, in_first_group, in_first_level, varying
from tests.support import most_alarms, one_pass


def measured(layout, comparison, pace=None, seed=0, shuffles=199):
    """The finding on the mean duration, and each participant's own mean in each level."""
    study = Design(layout, comparison, {"pace": pace or in_first_level(0.1)}).study(seed)
    (finding,) = one_pass(MeasuresRequest, study, comparison, shuffles, only=["mean_duration_ms"]).findings
    keys = ["participant", "group", "age", "condition", "stimulus", "trial"]
    on_image = study.fixations[~study.off_image].astype({"age": float})
    trials = on_image.groupby(keys, observed=True)["duration"].mean()
    return finding, trials.groupby(keys[:-2], observed=True).mean().reset_index()


def split(people, column):
    return [own["duration"].to_numpy() for _, own in people.groupby(column, observed=True)]


def check_t(finding, test):
    assert (finding.t, finding.df, finding.p_model) == pytest.approx(
        (test.statistic, test.df, test.pvalue), 1e-3
    )
    assert finding.ci == pytest.approx(tuple(test.confidence_interval()), 1e-3)
    assert pytest.approx(finding.t**2) == finding.F


def test_on_one_image_within_people_it_is_the_paired_t_test():
    finding, people = measured(Layout((19,), images=1), CONDITION)
    a, b = split(people, "condition")
    check_t(finding, stats.ttest_rel(a, b))
    assert finding.means == pytest.approx((a.mean(), b.mean()))
    assert finding.cohens_d == pytest.approx(pingouin.compute_effsize(a, b), 1e-3)


def test_on_one_image_between_groups_it_is_welchs_t_test():
    finding, people = measured(Layout((6, 11), 1, images=1), GROUP, in_first_group(0.2))
    check_t(finding, stats.ttest_ind(*split(people, "group"), equal_var=False))


def test_on_one_image_an_interaction_is_welchs_t_test_of_the_differences():
    finding, people = measured(Layout((16, 21), images=1), INTERACTION)
    wide = people.pivot_table("duration", ["group", "participant"], "condition")
    differences = wide["a"] - wide["b"]
    check_t(finding, stats.ttest_ind(differences["g0"], differences["g1"], equal_var=False))


def test_on_one_image_a_slope_is_that_of_least_squares():
    finding, people = measured(Layout((19,), 1, images=1), Comparison(slope="age"))
    fit = smf.ols("duration ~ age", people).fit()
    assert (finding.difference, finding.t) == pytest.approx((fit.params["age"], fit.tvalues["age"]), 1e-3)
    assert np.diff(finding.means) / np.diff(finding.at) == pytest.approx(finding.difference)


def test_on_one_image_many_levels_have_pingouins_f():
    finding, people = measured(Layout((19,), 4, images=1), CONDITION)
    row = pingouin.rm_anova(people, "duration", "condition", "participant").iloc[0]
    assert (finding.F, finding.df1, finding.df) == pytest.approx(row[["F", "ddof1", "ddof2"]].tolist(), 1e-3)
    assert finding.difference is finding.ci is None
    assert finding.cohens_f == pytest.approx(np.std(finding.means) / finding.deviations[0])


@pytest.mark.parametrize("seed", range(3))
def test_in_a_complete_design_the_shuffles_are_the_exact_test_of_peoples_own_differences(seed):
    finding, people = measured(Layout((8,), images=7), CONDITION, in_first_level(0.04), seed, 999)
    exact = stats.permutation_test(
        split(people, "condition"),
        lambda a, b: abs((a - b).mean()),
        permutation_type="samples",
        alternative="greater",
    )
    assert finding.p_population == pytest.approx(exact.pvalue)


@pytest.mark.parametrize("seed", range(3))
def test_between_groups_the_exact_test_of_peoples_own_means_and_welchs_must_both_pass(seed):
    finding, people = measured(Layout((5, 5), 1, images=7), GROUP, in_first_group(0.1), seed, 999)
    welch = stats.ttest_ind(*split(people, "group"), equal_var=False)
    exact = stats.permutation_test(
        split(people, "group"), lambda a, b: abs(a.mean() - b.mean()), alternative="greater"
    )
    assert finding.p_population == pytest.approx(max(exact.pvalue, welch.pvalue), abs=0.03)


def test_one_stray_fixation_in_an_incomplete_design_is_no_effect():
    study = Design(Layout((12,), 2, "latin", images=10, missing=0.3), CONDITION).study(0)
    on_image = study.fixations[~study.off_image].reset_index(drop=True)
    for row in range(0, len(on_image), 60):
        stray = replace(study, fixations=on_image.assign(x=on_image["x"].mask(on_image.index == row, -50)))
        result = one_pass(MeasuresRequest, stray, CONDITION, only=["off_picture_fixations"])
        assert result.headline.verdict == "No difference found"
        assert "so few participants" not in " ".join(result.steps)


def by_picture(sd):
    return lambda trials, rng: (trials["level"] - 0.5) * rng.normal(0, sd, 99)[trials["image"]]


def test_an_effect_that_varies_between_pictures_is_claimed_for_these_pictures_only():
    found = [measured(Layout((16,), images=8), CONDITION, by_picture(0.2), seed)[0] for seed in range(40)]
    assert sum(each.differs_in_population for each in found) >= 10
    assert sum(each.differs_over_pictures for each in found) <= most_alarms(40)
    of_these = next(each for each in found if each.is_of_these_pictures)
    assert of_these.reach == "for people in general, on these 8 pictures"
    assert of_these.ci[0] < 0 < of_these.ci[1]


def test_an_effect_on_every_picture_is_claimed_for_people_and_pictures():
    study = Design(Layout((16,), images=8), CONDITION, {"pace": in_first_level(0.2)}).study(0)
    result = measures(study, CONDITION, only=["mean_duration_ms"], shuffles=199)
    assert "this holds for people and pictures in general" in result.answer


def test_pictures_that_lack_a_level_are_kept():
    layout = Layout((24,), 2, "random", images=100, missing=0.85)
    found = [
        measured(layout, CONDITION, in_first_level(size), seed)[0] for size in (0, 0.08) for seed in range(20)
    ]
    assert min(each.pictures for each in found) >= 92
    assert sum(each.passes for each in found[:20]) <= most_alarms(20)
    assert sum(each.passes for each in found[20:]) >= 18


def test_a_factor_of_pictures_is_judged_by_the_model():
    finding, _ = measured(Layout((10,), 2, "pictures", images=12), CONDITION, varying(0.2))
    assert finding.p == finding.p_population == finding.p_pictures == pytest.approx(finding.p_model)
    assert finding.cohens_d == pytest.approx((finding.means[0] - finding.means[1]) / finding.deviations[0])


def test_with_too_few_people_to_shuffle_the_model_speaks_of_these_participants():
    study = Design(Layout((5,), images=12), CONDITION, {"pace": in_first_level(0.3)}).study(0)
    result = measures(study, CONDITION, only=["mean_duration_ms"])
    assert result.answer.startswith("In these 5 participants only, the mean fixation duration differs")
    assert result.p_population is None
    assert "The model's own test gave the verdict" in result.methods()


def test_adjusted_intervals_leave_out_zero_just_where_the_models_adjusted_p_passes():
    planted = {"pace": in_first_level(0.06), "spread": in_first_level(0.2)}
    for seed in range(5):
        study = Design(Layout((12,), images=8), CONDITION, planted).study(seed)
        for each in one_pass(MeasuresRequest, study, CONDITION).findings:
            low, high = each.ci_adjusted
            assert (low * high > 0) == (each.p_pictures <= 0.05)
            assert low < each.ci[0] < each.ci[1] < high


def test_a_constant_measure_does_not_change_how_the_others_are_tested():
    """Most people lack a level, so the model decides. Everybody has the constant's estimate."""
    design = Design(Layout((24,), 4, "random", images=8, missing=0.6), CONDITION)
    study = design.study(0)
    study = replace(study, fixations=study.fixations[~study.off_image].reset_index(drop=True))
    alone, both = (
        one_pass(MeasuresRequest, study, CONDITION, only=["mean_duration_ms", *more])
        for more in ([], ["off_picture_fixations"])
    )
    assert not alone.headline.is_permuted
    assert not both.headline.is_permuted
    assert both.headline.can_generalise
