"""Designs in which people have one level of an image, or see only some of the images."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from analysis._base.arrays import group_rows
from analysis.inference.centring import centred
from analysis.inference.counterbalancing import two_lists_of
from analysis.inference.effects import agreement_null
from analysis.inference.pvalues import largest, summed
from analysis.inference.schemes import ParticipantScheme
from analysis.inference.shuffles import Shuffles
from analysis.question.coding import coding_of, contrasts
from benchmarks.designs import Layout
from tests.support import most_alarms


def scheme_of(trials, column="level", shuffles=99, seed=0):
    level = trials[column].to_numpy()
    coding = coding_of(pd.factorize(trials["person"])[0], [contrasts(level, level.max() + 1)])
    rows = {str(image): own for image, own in group_rows(trials["image"].to_numpy()).items()}
    return ParticipantScheme(coding, Shuffles(shuffles, seed), rows, np.arange(len(trials)))


def trials_of(layout, seed=0):
    return layout.trials(np.random.default_rng(seed))


def expected_of(trials):
    scheme = scheme_of(trials)
    return centred(scheme.coding, scheme.rows.values()).expected


def passes(scheme, features):
    """Pooled over the images, and on any one."""
    nulls = [agreement_null(scheme.effects(name, rows, features[rows])) for name, rows in scheme.rows.items()]
    return summed(nulls).p <= 0.05, largest(nulls).p <= 0.05


def test_the_expected_level_is_that_of_a_logistic_regression_on_people_and_images():
    trials = trials_of(Layout((10,), 2, "random", images=14, missing=0.2))
    dummies = pd.get_dummies(trials[["person", "image"]].astype(str)).to_numpy(float)[:, 1:]
    fitted = sm.Logit(trials["level"] == 0, dummies).fit(disp=False).predict()
    assert expected_of(trials)[:, 0] == pytest.approx(fitted - 0.5, abs=1e-6)


def test_levels_that_leave_no_choice_tell_nothing():
    """The first two people remember all that the others ever do, and the last two images only they ever remember."""
    level = np.array([[0, 0, 0, 1], [0, 0, 1, 0], [0, 1, 1, 1], [1, 0, 1, 1]])
    person, image = np.indices(level.shape).reshape(2, -1)
    trials = pd.DataFrame({"person": person, "image": image, "level": level.ravel()})
    departures = (0.5 - level) - expected_of(trials).reshape(4, 4)
    assert np.abs(departures[[0, 1, 2, 3], [2, 3, 0, 1]]) == pytest.approx(0.5, abs=0.01)
    assert np.abs([departures[:2, :2], departures[2:, 2:]]).max() < 1e-12


@pytest.mark.parametrize("assignment", ["all", "latin", "random"])
@pytest.mark.parametrize("levels", [2, 3])
def test_equal_shares_of_the_levels_need_no_centring(assignment, levels):
    trials = trials_of(Layout((9,), levels, assignment, images=6))
    assert expected_of(trials) is None
    assert "centred" not in scheme_of(trials).step


def test_groups_stay_groups_where_one_person_has_both_levels():
    trials = trials_of(Layout((5, 5), 1))
    assert expected_of(trials.assign(level=trials["group"].mask(trials.index == 0, 1))) is None


@pytest.mark.parametrize("levels", [2, 3])
def test_a_habit_that_goes_with_the_chosen_level_is_no_effect_but_the_level_can_have_one(levels):
    found = []
    for seed in range(60):
        trials, rng = trials_of(Layout((24,), levels, "chosen", images=8), seed), np.random.default_rng(seed)
        scheme = scheme_of(trials, seed=seed)
        features = rng.normal(size=(len(trials), 3)) + trials[["skill"]].to_numpy()
        found.append(
            [
                *passes(scheme, features),
                passes(scheme, features + 2 * scheme.coding.within_contrast[:, :1])[0],
            ]
        )
    pooled, on_any, with_effect = np.sum(found, axis=0)
    assert max(pooled, on_any) <= most_alarms(60)
    assert with_effect >= 48
    assert "centred within each" in scheme.step


def lists_in(trials):
    scheme = scheme_of(trials)
    return two_lists_of(scheme.coding, scheme.rows.values())


@pytest.mark.parametrize("missing", [0, 0.5])
def test_two_lists_are_known_however_much_is_missing(missing):
    assert lists_in(trials_of(Layout((9,), 2, "latin", images=12, missing=missing))).tolist() == [
        0,
        1,
    ] * 4 + [0]


def test_other_designs_have_no_lists():
    of_three = trials_of(Layout((9,), 3, "latin", images=6))
    assert lists_in(of_three) is None
    assert lists_in(of_three[of_three["level"] < 2]) is None
    assert lists_in(trials_of(Layout((9,), 2, "random", images=6))) is None
    assert lists_in(trials_of(Layout((9,), 2, "all"))) is None


def counts_in_first_group(scheme):
    """(images, arrangements)"""
    effects = [scheme.effects(name, rows, np.ones((len(rows), 1))) for name, rows in scheme.rows.items()]
    return np.array([(each.between_contrasts(slice(None))[:, 0] > 0).sum(axis=1) for each in effects])


def test_an_even_split_of_each_images_viewers_is_kept_where_it_is_by_design():
    layout = Layout((16, 16), 1, images=30, viewers=4)
    by_design = scheme_of(trials_of(layout), "group")
    assert (counts_in_first_group(by_design) == 4).all()
    assert "kept its number of viewers" in by_design.step
    by_chance = scheme_of(trials_of(replace(layout, viewers=0, missing=0.5)), "group")
    assert (np.ptp(counts_in_first_group(by_chance), axis=1) > 0).all()
    assert "kept" not in by_chance.step


def test_no_shuffle_leaves_a_group_too_few_viewers_for_a_test():
    trials = trials_of(Layout((8, 8), 1, images=2))
    counts = counts_in_first_group(
        scheme_of(trials[(trials["image"] == 0) | (trials["person"] % 8 < 3)], "group")
    )
    assert set(counts[1]) == {2, 3, 4}


def test_few_viewers_of_each_image_raise_few_alarms():
    found = []
    for seed in range(150):
        trials = trials_of(Layout((12, 12), 1, images=20, viewers=3), seed)
        features = np.random.default_rng(seed).normal(size=(len(trials), 2))
        found.append(passes(scheme_of(trials, "group", seed=seed), features))
    assert np.sum(found, axis=0).max() <= most_alarms(150)
