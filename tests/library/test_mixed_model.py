"""The mixed model on arrays, against closed forms and against its own formulas written out in full."""

import numpy as np
import pytest
from scipy import optimize, stats

from analysis import GazediffError
from analysis._base.references import cited_in
from analysis.inference.mixed import MixedModel, Predictor

DIFFERENCE = np.array([1.0, -1.0])


def factor(name, codes):
    return Predictor(name, np.asarray(codes, int), tuple(f"{name}{k}" for k in range(int(max(codes)) + 1)))


def grid(*sizes):
    return np.indices(sizes).reshape(len(sizes), -1)


def crossed_outcome(rng, person, picture, level):
    def effects(unit):
        return rng.normal(size=unit.max() + 1)[unit] + rng.normal(0, 1, unit.max() + 1)[unit] * (level - 0.5)

    return effects(person) + effects(picture) + rng.normal(size=len(person))


def test_two_groups_with_a_row_each_give_welchs_t():
    rng = np.random.default_rng(0)
    group = np.repeat([0, 1], [6, 14])
    y = rng.normal(size=20) * np.where(group, 1, 3)
    fit = MixedModel(np.arange(20) * 3, np.zeros(20, int), [factor("g", group)]).fit(y)
    welch, test = stats.ttest_ind(y[:6], y[6:], equal_var=False), fit.test({"g": DIFFERENCE})
    assert (test.F, test.df2, test.p) == pytest.approx((welch.statistic**2, welch.df, welch.pvalue), rel=1e-4)


@pytest.mark.parametrize("correlation", [0.7, -0.7])
def test_pairs_on_one_picture_give_the_paired_t(correlation):
    y = np.random.default_rng(1).multivariate_normal([0, 0.5], [[1, correlation], [correlation, 1]], 15)
    person, level = grid(15, 2)
    fit = MixedModel(person, 0 * person, [factor("a", level)]).fit(y.ravel())
    test, paired = fit.test({"a": DIFFERENCE}), stats.ttest_rel(*y.T)
    assert (test.F, test.df2) == pytest.approx((paired.statistic**2, 14), rel=1e-4)
    assert fit.total_sd == pytest.approx(np.sqrt(y.var(axis=0, ddof=1).mean()), rel=1e-4)


def test_a_slope_between_people_is_least_squares():
    rng = np.random.default_rng(2)
    age, y = rng.uniform(20, 70, 18), rng.normal(size=18)
    fit = MixedModel(np.arange(18), np.zeros(18, int), [Predictor("age", age)]).fit(y)
    found, line = fit.estimate({"age": np.array([[0, 1], [1, -age.mean()]])}), stats.linregress(age, y)
    assert found.value == pytest.approx([line.slope, line.intercept])
    assert found.standard_error == pytest.approx([line.stderr, line.intercept_stderr], rel=1e-4)


def test_a_balanced_design_gives_the_mean_squares_of_an_anova():
    person, picture, level = grid(12, 9, 2)
    y = crossed_outcome(np.random.default_rng(3), person, picture, level)
    fit = MixedModel(person, picture, [factor("a", level)]).fit(y)
    d = y.reshape(12, 9, 2) @ DIFFERENCE
    people, pictures = d.mean(1).var(ddof=1) / 12, d.mean(0).var(ddof=1) / 9
    noise = ((d - d.mean(0) - d.mean(1)[:, None] + d.mean()) ** 2).sum() / (11 * 8) / d.size
    variance = people + pictures - noise
    found = fit.estimate({"a": DIFFERENCE})
    assert found.value == pytest.approx(d.mean())
    assert found.standard_error**2 == pytest.approx(variance, rel=1e-4)
    assert found.df == pytest.approx(
        variance**2 / (people**2 / 11 + pictures**2 / 8 + noise**2 / 88), rel=1e-3
    )
    assert fit.variance_on_these_pictures({"a": DIFFERENCE}) == pytest.approx(people, rel=1e-4)
    narrow = fit.test({"a": DIFFERENCE}, on_these_pictures=True)
    assert (narrow.p, narrow.df2) == pytest.approx((stats.ttest_1samp(d.mean(1), 0).pvalue, 11), rel=1e-3)
    for residuals, own in ((fit.participant_residuals, d.mean(1)), (fit.picture_residuals, d.mean(0))):
        ratio = residuals({"a": DIFFERENCE})[0][:, 0] / (own - own.mean())
        assert ratio.min() > 0
        assert ratio == pytest.approx(ratio[0])


def test_on_these_pictures_a_factor_of_pictures_is_a_paired_t():
    person, picture = grid(12, 10)
    y = crossed_outcome(np.random.default_rng(4), person, picture, picture % 2)
    fit = MixedModel(person, picture, [factor("a", picture % 2)]).fit(y)
    d = y.reshape(12, 5, 2).mean(axis=1) @ DIFFERENCE
    assert fit.variance_on_these_pictures({"a": DIFFERENCE}) == pytest.approx(d.var(ddof=1) / 12, rel=1e-4)


def test_peoples_residuals_are_their_means_less_their_groups():
    person, picture = grid(14, 8)
    group = np.arange(14) < 5
    y = crossed_outcome(np.random.default_rng(5), person, picture, group[person])
    standardised, _ = (
        MixedModel(person, picture, [factor("g", group[person])]).fit(y).participant_residuals({})
    )
    means = y.reshape(14, 8).mean(axis=1)
    for members in (group, ~group):
        ratio = standardised[members, 0] / (means[members] - means[members].mean())
        assert ratio == pytest.approx(abs(ratio[0]))


@pytest.mark.parametrize(("people", "pictures"), [(12, 5), (6, 14)])
def test_groups_and_repeats_match_the_formulas_written_out(people, pictures):
    rng = np.random.default_rng(6)
    person, picture, level, _ = grid(people, pictures, 2, 2)[:, rng.random(people * pictures * 4) < 0.8]
    group, sign = person % 2, 2.0 * level - 1
    y = crossed_outcome(rng, person, picture, level) + rng.normal(size=len(person)) * group
    y += (
        rng.normal(size=(people, pictures))[person, picture]
        + rng.normal(size=(pictures, 2, 2))[picture, group, level]
    )
    model = MixedModel(person, picture, [factor("a", level), factor("g", group)])
    fit, x = model.fit(y), model.fixed.columns

    same_person, same_picture = person[:, None] == person, picture[:, None] == picture
    columns = {(): np.ones(len(y)), ("a",): sign, ("g",): 2.0 * group - 1, ("a", "g"): sign * (2 * group - 1)}
    same = {"participant": same_person, "picture": same_picture, "residual": np.eye(len(y))}
    parts = []
    for variance in fit.components:
        z = columns[variance.term] * ((group == int(variance.group[1])) if variance.group else 1)
        parts.append(same.get(variance.source, same_person & same_picture) * np.outer(z, z))
    theta = np.array(list(fit.components.values()))
    free = np.flatnonzero(theta)

    def solve(values):
        inverse = np.linalg.inv(np.tensordot(values, np.array(parts)[free], 1))
        covariance = np.linalg.inv(x.T @ inverse @ x)
        return inverse, covariance, inverse - inverse @ x @ covariance @ x.T @ inverse

    def gradient(values):
        p = solve(values)[2]
        return np.array([(p * parts[k]).sum() - (p @ y) @ parts[k] @ (p @ y) for k in free])

    inverse, covariance, p = solve(theta[free])
    assert gradient(theta[free]) == pytest.approx(0, abs=5e-3)
    row = np.zeros(x.shape[1])
    row[2] = -2
    slope = optimize.approx_fprime(theta[free], lambda values: row @ solve(values)[1] @ row, 1e-6)
    hessian = optimize.approx_fprime(theta[free], gradient, 1e-6)
    found = fit.estimate({"a": DIFFERENCE})
    assert found.value == pytest.approx(row @ covariance @ x.T @ inverse @ y)
    assert found.standard_error**2 == pytest.approx(row @ covariance @ row)
    assert found.df == pytest.approx(
        (row @ covariance @ row) ** 2 / (slope @ np.linalg.solve(hessian, slope)), rel=1e-3
    )

    own = sum(
        value * part
        for (v, value), part in zip(fit.components.items(), parts, strict=True)
        if v.source != "picture"
    )
    z = np.column_stack([person == 1, (person == 1) * sign])
    h = np.linalg.solve(z.T @ np.linalg.solve(own, z), [0, -2])
    standardised, variance = fit.participant_residuals({"a": DIFFERENCE})
    assert standardised[1, 0] == pytest.approx(h @ z.T @ p @ y / np.sqrt(h @ z.T @ p @ z @ h), rel=1e-4)
    assert variance[1, 0] == pytest.approx(-2 * h[1], rel=1e-4)


def test_a_person_without_a_level_has_no_residual():
    person, picture, level = grid(8, 6, 2)
    keep = (person > 0) | (level == 0)
    y = crossed_outcome(np.random.default_rng(7), person, picture, level)
    fit = MixedModel(person[keep], picture[keep], [factor("a", level[keep])]).fit(y[keep])
    standardised, variance = fit.participant_residuals({"a": DIFFERENCE})
    assert (standardised[0, 0], variance[0, 0]) == (0, np.inf)
    assert np.isfinite(variance[1:]).all()


def test_a_few_pictures_are_fixed_and_weigh_equally():
    person, picture, level = grid(10, 3, 2)
    keep = (picture > 0) | (person < 4)
    y = 9.0 * (picture == 0) * (level == 0) + np.random.default_rng(8).normal(0, 0.01, len(person))
    model = MixedModel(person[keep], picture[keep], [factor("a", level[keep])])
    fit = model.fit(y[keep])
    assert not model.pictures_are_random
    assert fit.estimate({"a": np.eye(2)}).value == pytest.approx([3, 0], abs=0.02)
    assert fit.picture_residuals({"a": DIFFERENCE})[0].shape == (0, 1)


def test_chosen_levels_are_compared_within_people():
    rng = np.random.default_rng(9)
    person, picture = grid(60, 10)
    trait = rng.normal(size=60)[person]
    chosen, given = rng.normal(size=600) < 1.5 * trait, (person + picture) % 2
    y = 0.3 * trait + rng.normal(0, 0.3, 600)
    model = MixedModel(person, picture, [factor("a", chosen)])
    assert "Mundlak, 1978" in cited_in(" ".join(model.steps))
    assert model.fit(y).test({"a": DIFFERENCE}).p > 0.05
    assert "Mundlak, 1978" not in cited_in(" ".join(MixedModel(person, picture, [factor("a", given)]).steps))


@pytest.mark.parametrize("pool_variances", [False, True])
@pytest.mark.parametrize(("people", "pictures"), [(8, 6), (1, 6), (8, 1), (1, 1), (2, 2), (4, 3)])
def test_degenerate_outcomes_never_fail(people, pictures, pool_variances):
    rng = np.random.default_rng(10)
    person, picture, level = grid(people, pictures, 2)
    predictors = [factor("a", level), factor("g", person % 2)]
    model = MixedModel(person, picture, predictors, pool_variances=pool_variances)
    spike, noise = np.eye(len(person))[0], rng.normal(size=len(person))
    for y in (person**2.0, picture**2.0, spike, noise, noise * (person % 2), 1e9 + noise):
        fit = model.fit(y, start=model.fit(noise))
        found = fit.estimate({"a": DIFFERENCE})
        assert found.value == pytest.approx(y[level == 0].mean() - y[level == 1].mean(), abs=1e-5)
        assert fit.is_exact or 0 <= fit.test({"a": DIFFERENCE}).p <= 1
        assert np.isfinite([fit.total_sd, *fit.participant_residuals({"a": DIFFERENCE})[0].ravel()]).all()
    exact = model.fit(3.0 + level)
    assert exact.is_exact
    assert exact.estimate({"a": np.eye(2)}).value == pytest.approx([3, 4])
    assert np.isnan(exact.test({"a": DIFFERENCE}).F)


def test_designs_that_cannot_answer_are_refused():
    person, picture = grid(6, 6)
    a = factor("a", picture % 2)
    with pytest.raises(GazediffError, match="No trial has a 'a0' and b 'b1'"):
        MixedModel(person, picture, [a, factor("b", picture % 2)])
    with pytest.raises(GazediffError, match="cannot be told from those of 'item'"):
        MixedModel(person, picture, [a], [factor("item", picture)])
    twice = [Predictor("x", person * 1.0), Predictor("y", person * 2.0), Predictor("z", person * 0.0)]
    assert MixedModel(person, picture, [a], twice).fixed.columns.shape[1] == 3
