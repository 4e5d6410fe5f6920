from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.base import clone
from sklearn.metrics import top_k_accuracy_score
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import NearestCentroid
from sklearn.svm import SVC

from analysis import GazediffError, Viewers, decode_observers, import_study, simulate_study
from analysis.inference.shuffles import Shuffles
from analysis.methods.observers import wording
from analysis.methods.observers.features import (
    Direction,
    Histogram,
    MovementOrder,
    feature_pipeline,
    paper_families,
)
from analysis.methods.observers.fixed import identity_p, nearest_mean_scores
from analysis.methods.observers.models import Tuner
from analysis.methods.observers.problem import problem_of
from analysis.methods.observers.scores import top_accuracy
from analysis.methods.observers.settings import FIXED, RBF, SEARCHES, ObserverSettings
from analysis.methods.observers.validation import fit_fold, shuffled_p
from analysis.methods.observers.viewings import Viewing, viewings_of
from analysis.simulation.architecture import architecture_scenes
from analysis.simulation.samples import with_samples
from benchmarks.observers import in_random_groups
from tests.support import groups, shared, study_of, table_of, within

IMAGES = ("one", "two", "three")


@pytest.fixture(scope="module")
def sampled():
    viewers = Viewers(group_sizes=(5, 7), repetitions=1, viewing_ms=10_000)
    return with_samples(simulate_study(architecture_scenes()[:7], viewers), 10_000)


def settings_for(decode, levels=(), shuffles=199, seed=0):
    return ObserverSettings(decode, levels, (), "short", Shuffles(shuffles, seed))


def test_features_of_a_known_trial():
    table = pd.DataFrame(
        {"x": [10, 70, 900, 70, 70], "y": [10, 90, 90, 390, 350], "duration": [100, 200, 999, 300, 400]}
    )
    viewings = viewings_of(study_of(table.assign(participant="P", stimulus="scene"))).each
    union = feature_pipeline(paper_families(viewings[0]))["families"]
    values = dict(zip(union.fit(viewings).get_feature_names_out(), union.transform(viewings)[0], strict=True))
    assert [value for name, value in values.items() if "summary" in name] == [4, 2, (5 + 2) / 2, 250]
    assert {name[14:]: value for name, value in values.items() if "map" in name and value} == {
        "row 1, column 1": 100, "row 3, column 2": 200, "row 10, column 2": 300, "row 9, column 2": 400,
    }  # fmt: skip


def test_velocity_bins_hold_equal_counts_after_the_zero_bin():
    speeds = np.r_[np.zeros(70), np.nan, np.random.default_rng(0).lognormal(size=130)]
    viewing = Viewing(np.zeros(0), None, np.zeros((0, 2)), np.column_stack([speeds, 0 * speeds]))
    histogram = clone(Histogram("velocities_deg_s", 13, zero_bin=True))
    assert histogram.fit_transform([viewing])[0] * 200 == pytest.approx([70] + [10] * 13)


def test_order_and_direction_see_what_histograms_cannot():
    zigzag, grouped = ([[size, 0] for size in sizes] for sizes in ((1, -5, 1, -5, 1), (1, 1, 1, -5, -5)))
    viewings = [Viewing(np.zeros(0), None, np.array(each, float), None) for each in (zigzag, grouped)]
    assert MovementOrder("saccades_deg", 2).fit_transform(viewings).tolist() == [
        [0, 0.5, 0.5, 0],
        [0.5, 0.25, 0, 0.25],
    ]
    assert Direction("saccades_deg").fit_transform(viewings)[:, [0, 4, 8, 12]].tolist() == [
        [0.6, 0.4, 0, 1],
        [0.6, 0.4, 0.75, 0.25],
    ]


@pytest.mark.parametrize(("decode", "levels"), [("participant", ()), ("condition", Viewers().levels)])
def test_held_out_data_changes_no_bin_scale_selection_or_tuning(sampled, decode, levels):
    settings = settings_for(decode, levels)
    problem = problem_of(sampled, settings)
    held_out = problem.units.folds(4, np.random.default_rng(0))[0]
    assert not set(problem.units.unit[held_out]) & set(problem.units.unit[~held_out])
    spoilt = problem.viewings.each.copy()
    spoilt[held_out] = [
        Viewing(99 - each.cells, 9 * each.durations_ms, 7 * each.saccades_deg, 5 * each.velocities_deg_s)
        for each in spoilt[held_out]
    ]
    changed = replace(
        problem, viewings=replace(problem.viewings, each=spoilt), labels=np.where(held_out, 0, problem.labels)
    )
    first, second = (fit_fold(each, held_out, settings) for each in (problem, changed))

    def fitted(fold):
        edges = [getattr(family, "edges_", []) for _, family in fold.features["families"].transformer_list]
        scale, models = fold.features["scale"], fold.models.values()
        numbers = np.concatenate(
            [*edges, scale.mean_, scale.scale_, fold.importances, *(each.selected for each in models)]
        )
        return numbers.tolist(), [each.estimator.get_params() for each in models]

    assert fitted(first) == fitted(second)
    assert not np.allclose(first.scores[RBF], second.scores[RBF])


def test_tuning_and_scores_equal_scikit_learns():
    rng = np.random.default_rng(1)
    labels = np.arange(126) % 7
    features = rng.normal(size=(126, 12)) + np.eye(7, 12)[labels % 3] * 2
    folds = [np.arange(126) // 42 == each for each in range(3)]
    tuned = Tuner(features, labels, folds, SEARCHES["short"], 0).tuned(RBF)
    splits = [(np.flatnonzero(~each), np.flatnonzero(each)) for each in folds]
    search = GridSearchCV(SVC(), {"C": SEARCHES["short"].costs}, cv=splits).fit(
        features[:, tuned.selected], labels
    )
    assert search.best_params_["C"] == tuned.estimator.C
    assert set(np.flatnonzero(tuned.selected)) <= {0, 1, 2}
    scores = nearest_mean_scores(features, labels, features, 7)
    assert (scores.argmax(axis=1) == NearestCentroid().fit(features, labels).predict(features)).all()
    assert top_accuracy(labels, scores, 5) == pytest.approx(top_k_accuracy_score(labels, scores, k=5))


def test_a_wider_search_chooses_among_selections():
    rng = np.random.default_rng(0)
    labels, folds = np.arange(60) % 2, [np.arange(60) < 30, np.arange(60) >= 30]
    features = rng.normal(size=(60, 20)) + labels[:, None] * np.r_[np.ones(8), np.zeros(12)]
    search = replace(SEARCHES["paper"], thresholds=(50, 0.8), forest_depths=(10,), forest_splits=(2,))
    assert Tuner(features, labels, folds, search, 0).tuned(RBF).selected.sum() > 2


def test_the_identity_test_equals_scipys_and_keeps_its_rate():
    rng = np.random.default_rng(0)
    person, image = np.tile(np.arange(6), 2), np.repeat([0, 1], 6)
    values = rng.normal(size=12) + rng.normal(size=6)[person]
    exact = stats.permutation_test(
        (values[:6],), lambda first: first @ values[6:], permutation_type="pairings", alternative="greater"
    )
    assert identity_p(values[:, None], person, image, Shuffles())[0] == pytest.approx(exact.pvalue, abs=0.015)
    person, image = np.nonzero(rng.random((10, 5)) < 0.8)
    p = [
        identity_p(rng.normal(size=(len(person), 4)) + image[:, None], person, image, Shuffles(99, n))[0]
        for n in range(500)
    ]
    assert 0.025 <= np.mean(np.array(p) <= 0.05) <= 0.075


def test_random_groups_of_recognisable_people_raise_few_alarms(sampled):
    settings = [settings_for("lot", ("a", "b"), seed=seed) for seed in range(100)]
    p = [
        shuffled_p(problem_of(in_random_groups(sampled, n), each), each)[0] for n, each in enumerate(settings)
    ]
    assert np.mean(np.array(p) <= 0.05) <= 0.11


def test_people_are_recognised_by_their_habits(sampled):
    result = decode_observers(sampled, shuffles=199)
    assert result.model(RBF).top_five > result.model(RBF).accuracy > 3 * result.chance
    assert (result.p, result.folds) == (1 / 200, 7)
    assert result.features.importances.sum(axis=1).tolist() == pytest.approx([1] * 7)
    assert result.features.by_family["mean"].sum() == pytest.approx(1)
    assert result.confusion.diagonal().mean() == pytest.approx(result.model(RBF).accuracy)


@pytest.mark.parametrize("cells", [groups(4, 5), within(7, 1)], ids=["groups", "within"])
def test_a_planted_difference_is_found_from_fixations_alone(cells):
    table = table_of(cells, fixations=10, shift_px=250, stimuli=IMAGES).drop(columns=["onset", "duration"])
    table.loc[(table["participant"] == "P1") & (table["stimulus"] == "two"), "x"] = np.nan
    result = decode_observers(study_of(table), "condition")
    assert result.differs
    assert min(result.model(name).accuracy for name in (RBF, FIXED)) > 0.8
    assert result.model(RBF).as_published.accuracy > 0.8
    notes = " ".join(wording.observers_notes(result))
    assert "Velocities were not used" in notes
    assert "P1 on two" in notes


@pytest.mark.parametrize(
    ("cells", "stimuli", "decode", "message"),
    [
        (groups(4, 4) | {"P0": (1, 1)}, IMAGES, "condition", "'P0' is in both groups"),
        (groups(2, 5), IMAGES, "condition", "'a' has 2 participants, too few to hold any out"),
        (groups(4, 4), IMAGES[:1], "participant", "who each saw 2 images"),
        (groups(4, 4), IMAGES, "age", "no factor 'age'"),
    ],
)
def test_designs_that_cannot_be_decoded_get_a_message(cells, stimuli, decode, message):
    with pytest.raises(GazediffError, match=message):
        decode_observers(study_of(table_of(cells, stimuli=stimuli)), decode)


def test_a_factor_that_belongs_to_the_images_is_refused():
    table = table_of(groups(5, 0), stimuli=("a", "b")).eval("condition = stimulus")
    with pytest.raises(GazediffError, match="only recognise the images"):
        decode_observers(study_of(table), "condition")


def test_real_people_are_recognised(tmp_path):
    study = import_study(
        shared("data/uniss_fgd/samples.csv"), tmp_path / "study", size_px=(562, 762), px_per_degree=29
    )
    assert decode_observers(study).model(RBF).accuracy >= 0.5


def test_many_people_with_few_trials_each_raise_no_warning(recwarn):
    result = decode_observers(
        study_of(table_of(groups(11, 11), 1, stimuli=IMAGES)), "participant", shuffles=19
    )
    assert len(result.classes) == 22
    assert not [each for each in recwarn if "unique classes" in str(each.message)]
