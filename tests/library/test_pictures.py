"""Factors of pictures, where people and pictures are both samples. All data are normal noise."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from analysis import Comparison, compare
from analysis.inference.effects import agreement_null, all_z_scores
from analysis.inference.pooled import Values, shuffled_scores
from analysis.inference.pvalues import Null, corrected, largest
from analysis.inference.schemes import PictureScheme, schemes_of
from analysis.inference.shuffles import Shuffles
from analysis.inference.whom import most_general
from analysis.question.coding import coding_of
from analysis.question.design import work_out_design
from analysis.question.selection import select
from benchmarks.designs import Design, Layout
from benchmarks.scenarios import CONDITION, INTERACTION, in_first_level


def viewed(people, pictures, features, personal_sd=0.0, picture_sd=0.0, effect=0.0, seed=0):
    """(people, pictures, features), where every other picture has the second level."""
    rng = np.random.default_rng(seed)
    effects = effect + personal_sd * rng.normal(size=(people, 1, features))
    values = rng.normal(size=(people, pictures, features)) + rng.normal(size=(people, 1, features))
    values += picture_sd * rng.normal(size=(pictures, features))
    return values + effects * (0.5 - np.arange(pictures) % 2)[:, None]


def effects_of(values, shuffles=999, seed=0):
    person, picture = np.indices(values.shape[:2]).reshape(2, -1)
    trials = np.arange(len(person))
    design = SimpleNamespace(rows={"all": trials}, trial_id=trials, by_people=SimpleNamespace(unit=person))
    scheme = PictureScheme(design, coding_of(picture, [0.5 - picture[:, None] % 2]), Shuffles(shuffles, seed))
    pool = scheme.pool()
    pool.add(scheme.part("all", trials, values.reshape(len(trials), -1)))
    return pool.effects()


def nulls_of(values, **draws):
    return [Null(np.abs(z)) for z in all_z_scores(effects_of(values, **draws)).T]


@pytest.mark.parametrize("personal_sd", [0, 0.5, 2])
@pytest.mark.parametrize(("people", "pictures"), [(16, 12), (10, 24)])
def test_the_strongest_of_ten_measures_passes_one_time_in_twenty(people, pictures, personal_sd):
    """600 families. Limits are 3.3 standard errors."""
    nulls = nulls_of(viewed(people, pictures, 6_000, personal_sd), shuffles=399)
    found = [largest(nulls[start : start + 10]).p <= 0.05 for start in range(0, len(nulls), 10)]
    assert 0.021 <= np.mean(found) <= 0.079


def test_few_pictures_show_a_clear_effect_although_people_vary_in_it():
    nulls = nulls_of(viewed(16, 12, 30, personal_sd=1.5, effect=np.eye(30)[0] * 3))
    assert corrected(nulls, 999)[0].p_adjusted <= 0.05
    assert agreement_null(effects_of(viewed(16, 12, 30, personal_sd=1.5, effect=0.6))).p <= 0.05


def test_p_is_near_that_of_satterthwaites_quasi_f():
    people, pictures = 20, 30
    values = viewed(people, pictures, 40, personal_sd=0.7, picture_sd=0.4, effect=0.4)
    by_level = values.reshape(people, -1, 2, 40)
    of_people = by_level.mean(axis=1)
    differences = of_people[:, 0] - of_people[:, 1]
    residuals = by_level - by_level.mean(axis=0) - of_people[:, None] + of_people.mean(axis=0)
    dfs = np.array([people - 1, pictures - 2, (people - 1) * (pictures - 2)])[:, None]
    variances = np.array(
        [
            differences.var(axis=0, ddof=1) / people,
            by_level.mean(axis=0).var(axis=0, ddof=1).sum(axis=0) / (pictures / 2),
            -(residuals**2).sum(axis=(0, 1, 2)) / dfs[2] * 4 / (people * pictures),
        ]
    )
    whole = variances.sum(axis=0)
    df = whole**2 / (variances**2 / dfs).sum(axis=0)
    expected = 2 * stats.t.sf(np.abs(differences.mean(axis=0)) / np.sqrt(whole), df)
    assert [each.p for each in nulls_of(values, shuffles=20_000)] == pytest.approx(expected, abs=0.02)


def test_with_few_pictures_p_hardly_turns_on_the_seed():
    values = viewed(12, 8, 1, personal_sd=1, effect=0.7)
    assert np.ptp([nulls_of(values, shuffles=10_000, seed=seed)[0].p for seed in range(5)]) < 0.02


def test_few_people_speak_only_for_themselves():
    planted = {"place": in_first_level(3)}
    result = compare(
        Design(Layout((4,), 2, "pictures", images=24), CONDITION, planted).study(0), CONDITION, shuffles=499
    )
    assert result.p_population is None
    assert "In these 4 participants only, gaze differs" in result.answer
    assert "at least 8 participants" in result.answer


def test_three_pictures_a_level_are_too_few_whatever_the_people_do():
    (found,) = corrected(nulls_of(viewed(12, 6, 1, personal_sd=1, effect=9)), 999)
    assert found.smallest_p == pytest.approx(0.1, abs=0.002)


PICTURE_DESIGNS = {
    "by groups of people": Design(Layout((6, 14), 2, "pictures", images=16), INTERACTION),
    "with 40% missing": Design(Layout((14,), 2, "pictures", images=16, missing=0.4), CONDITION),
    "4 against 14": Design(
        Layout((14,), 1, images=18),
        Comparison("kind"),
        columns={"kind": lambda trials, _: np.where(trials["image"] < 4, "x", "y")},
    ),
    "as items on one map": Design(
        Layout((12,), images=10),
        Comparison("condition", item="item", aligned=True),
        columns={"item": lambda trials, _: trials["image"], "version": lambda trials, _: trials["level"]},
    ),
}


@pytest.mark.parametrize("simulated", PICTURE_DESIGNS.values(), ids=PICTURE_DESIGNS)
def test_habits_and_personal_effects_pass_one_time_in_twenty_in_any_design_of_pictures(simulated):
    """1,500 measures. Limits are 3.3 standard errors."""
    design = work_out_design(select(simulated.study(0), simulated.comparison))
    people, picture = design.by_people, design.trials["stimulus"].cat.codes.to_numpy()
    rng = np.random.default_rng(0)
    habits, personal = rng.normal(size=(2, design.people, 1_500))[:, people.unit]
    values = rng.normal(size=habits.shape) + 2 * habits + 0.6 * personal * people.within_contrast
    values += 0.3 * rng.normal(size=(picture.max() + 1, 1_500))[picture]
    scheme = most_general(schemes_of(design, Shuffles(399)))
    assert isinstance(scheme, PictureScheme)
    found = [each.null.p <= 0.05 for each in shuffled_scores(scheme, Values(design.trial_id, values))]
    assert 0.031 <= np.mean(found) <= 0.069
