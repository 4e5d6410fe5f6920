import numpy as np
import pandas as pd
import pingouin
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.anova import AnovaRM, anova_lm

from analysis.inference.anova import AnovaCells, complete_anova
from analysis.inference.incomplete_anova import incomplete_anova
from analysis.inference.shuffles import Shuffles


def simulated(people, levels, kinds, seed=0, kept=1.0, measures=1):
    """`kinds` has w or b for each factor. The second factor's levels differ in spread, against sphericity."""
    rng = np.random.default_rng(seed)
    present = np.ones((people, *levels), bool)
    turn = np.arange(people)
    for axis, (kind, count) in enumerate(zip(kinds, levels, strict=True)):
        if kind == "b":
            present &= np.expand_dims(turn[:, None] % count == np.arange(count), 2 - axis)
            turn = turn // count
    present &= rng.random(present.shape) < kept
    present = present[present.any(axis=(1, 2))]
    values = rng.normal(size=(*present.shape, measures)) * np.linspace(1, 2, levels[1])[:, None]
    values += rng.normal(size=(len(present), 1, 1, measures))
    return AnovaCells(values * present[..., None], present)


def long(cells):
    person, a, b = np.nonzero(cells.present)
    return pd.DataFrame({"person": person, "a": a, "b": b, "y": cells.values[person, a, b, 0]})


def column(effects, name):
    return [np.ravel(getattr(effect, name))[0] for effect in effects]


@pytest.mark.parametrize("levels", [(2, 2), (2, 4), (3, 2), (4, 3)])
def test_repeated_measures_equal_statsmodels(levels):
    cells = simulated(6, levels, "ww")
    table, effects = (
        AnovaRM(long(cells), "y", "person", ["a", "b"]).fit().anova_table,
        complete_anova(cells),
    )
    for ours, theirs in (("F", "F Value"), ("df1", "Num DF"), ("df2", "Den DF"), ("p", "Pr > F")):
        assert column(effects, ours) == pytest.approx(table[theirs].tolist())


def test_greenhouse_geisser_equals_pingouin():
    cells = simulated(9, (2, 5), "ww")
    table = pingouin.rm_anova(long(cells), dv="y", within=["a", "b"], subject="person", effsize="np2")
    effects = complete_anova(cells)
    assert column(effects, "partial_eta_squared") == pytest.approx(table["np2"].tolist())
    assert column(effects[1:], "epsilon") == pytest.approx(table["eps"][1:].tolist())
    assert column(effects[1:], "p_greenhouse_geisser") == pytest.approx(table["p_GG_corr"][1:].tolist())


@pytest.mark.parametrize(("kinds", "between", "within"), [("bw", "a", "b"), ("wb", "b", "a")])
def test_mixed_designs_equal_pingouin(kinds, between, within):
    cells = simulated(12, (3, 4), kinds)
    table = pingouin.mixed_anova(long(cells), dv="y", within=within, subject="person", between=between)
    table, effects = table.set_index("Source").loc[["a", "b", "Interaction"]], complete_anova(cells)
    for ours, theirs in (
        ("F", "F"),
        ("df1", "DF1"),
        ("df2", "DF2"),
        ("p", "p_unc"),
        ("partial_eta_squared", "np2"),
    ):
        assert column(effects, ours) == pytest.approx(table[theirs].tolist())


def test_unequal_groups_in_a_mixed_design_get_type_three_sums():
    cells = simulated(11, (3, 4), "bw")
    data = long(cells)
    data["inside"] = data["y"] - data.groupby("person")["y"].transform("mean")
    table = anova_lm(smf.ols("inside ~ C(a, Sum) * C(b, Sum)", data).fit(), typ=3)
    error = table.loc["Residual", "sum_sq"] / (8 * 3)
    effects = complete_anova(cells)
    assert column(effects[1:], "F") == pytest.approx(
        (table["sum_sq"] / table["df"] / error).iloc[2:4].tolist()
    )
    means = data.groupby(["a", "person"])["y"].mean()
    assert effects[0].p[0] == pytest.approx(stats.f_oneway(*(means[level] for level in range(3))).pvalue)


def test_two_between_factors_equal_statsmodels():
    cells = simulated(23, (2, 3), "bb")
    table = anova_lm(smf.ols("y ~ C(a, Sum) * C(b, Sum)", long(cells)).fit(), typ=3).iloc[1:4]
    assert column(complete_anova(cells), "p") == pytest.approx(table["PR(>F)"].tolist())


def test_with_no_cell_missing_the_incomplete_test_has_the_same_f():
    cells = simulated(8, (2, 4), "ww")
    effects, flipped = complete_anova(cells), incomplete_anova(cells, Shuffles())
    for name in ("F", "df1", "df2"):
        assert column(flipped, name) == pytest.approx(column(effects, name))
    means = cells.values[..., 0].mean(axis=2).T
    exact = stats.permutation_test(
        means, lambda a, b: abs((a - b).mean()), permutation_type="samples", alternative="greater"
    )
    assert flipped[0].p[0] == pytest.approx(exact.pvalue)


@pytest.mark.parametrize(
    ("people", "levels", "kinds", "kept"),
    [(30, (2, 10), "ww", 0.3), (10, (3, 4), "ww", 0.95), (25, (2, 8), "bw", 0.4), (20, (2, 2), "wb", 0.8)],
)
def test_incomplete_cells_keep_the_false_alarm_rate_and_find_an_effect(people, levels, kinds, kept):
    cells = simulated(people, levels, kinds, kept=kept, measures=1_500)
    assert not cells.is_complete
    for effect in incomplete_anova(cells, Shuffles(199)):
        assert 0.015 <= (effect.p <= 0.05).mean() <= 0.07
    planted = cells.values.copy()
    planted[:, 0] += 2 * cells.present[:, 0, :, None]
    assert (incomplete_anova(AnovaCells(planted, cells.present), Shuffles(199))[0].p <= 0.05).mean() > 0.7


def test_counterbalanced_levels_are_tested_within_participants():
    present = (np.arange(16)[:, None, None] + np.arange(2)[:, None] + np.arange(6)) % 2 == 0
    rng = np.random.default_rng(0)
    values = (
        rng.normal(size=(16, 2, 6, 1_500)) + 5 * rng.normal(size=(16, 1, 1, 1_500)) + np.arange(6)[:, None]
    )
    main, image, interaction = incomplete_anova(
        AnovaCells(values * present[..., None], present), Shuffles(199)
    )
    assert max((main.p <= 0.05).mean(), (interaction.p <= 0.05).mean()) <= 0.07
    assert (image.p <= 0.05).all()
