"""Similarity through the tests of a number a trial. `benchmarks.similarity` has the long calibrations."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from analysis import Comparison, ModelRequest, Rectangle, Roi, means, measures, study_from_table, table
from analysis.methods.measures.scan import Scan
from analysis.methods.similarity.scores import scores
from analysis.methods.similarity.sharing import SHARING_STEP, pseudo_observations
from benchmarks.similarity import Scenario, simulated

APART = Scenario(people=(6, 10), pictures=5, hot_shares=(0.5, 0.5), are_spots_apart=True)
NAME = "similarity_to_others"


@pytest.mark.parametrize(("own_share", "is_found"), [(0, False), (0.3, True)])
def test_the_centre_and_habits_raise_only_the_matched_score(own_share, is_found):
    study = simulated(Scenario("reinstatement", people=(12,), own_share=own_share), 0)
    only = ["similarity_to:phase=study", "matched_similarity_to:phase=study"]
    found = {each.key.measure: each.estimate for each in means(study, Comparison(), only=only).means}
    assert (found[only[0]].p < 0.05) == is_found
    assert found[only[1]].p < 0.001


def test_pseudo_observations_have_the_variance_that_leaving_out_each_person_shows():
    study = simulated(APART, 0)

    def scan_without(person):
        others = replace(study, fixations=study.fixations[study.fixations["participant"] != person])
        return Scan.of(others, Comparison("group"), np.arange(len(others.trials)))

    def difference(scan):
        by_group = scan.study.trials.assign(score=scores(scan).net).groupby("group")["score"].mean()
        return by_group["A"] - by_group["B"]

    def variance_by(values):
        people = study.trials.assign(value=values).groupby(["group", "participant"], observed=True)["value"]
        return (people.mean().groupby("group").sem() ** 2).sum()

    left_out = np.array([difference(scan_without(person)) for person in study.levels("participant")])
    jackknife = sum((len(own) - 1) * own.var() for own in np.split(left_out, [6]))
    scan = scan_without("nobody")
    plain, cell = scores(scan).net, study.trials["group"].cat.codes.to_numpy()
    pseudo = pseudo_observations(scan, NAME, plain, cell)
    assert variance_by(pseudo) == pytest.approx(jackknife, rel=0.1)
    assert variance_by(plain) < jackknife / 2


def test_the_table_the_test_and_the_model_find_one_planted_difference():
    study = simulated(replace(APART, hot_shares=(0.15, 0.6)), 0)
    by_group = table(study, only=[NAME]).groupby("group")[NAME].mean()
    tested = measures(study, Comparison("group"), only=[NAME], shuffles=199)
    modelled = ModelRequest(comparison=Comparison(), outcome=NAME, factors=("group",)).run(study)
    assert tested.findings[0].p_population < 0.05
    assert tested.findings[0].means == pytest.approx(by_group.tolist(), abs=1e-6)
    assert modelled.table["p"][0] == pytest.approx(tested.findings[0].p_model, rel=0.01)
    assert SHARING_STEP in tested.methods()
    assert SHARING_STEP in modelled.methods()


def test_a_model_of_strings_names_the_rois_that_it_read():
    """Otherwise its stored result would outlive them."""
    study, rois = simulated(APART, 0), (Roi("*", "left", Rectangle(0, 0, 200, 300)),)
    request = ModelRequest(comparison=Comparison(), outcome="alignment_to_others", rois=rois)
    assert request.completed(study).rois == rois
    expected = table(study, rois=rois, only=[request.outcome])[request.outcome].mean()
    assert request.run(study).table["mean"][0] == pytest.approx(expected, abs=1e-6)


def _one_taste(viewings):
    """All look at the same places. viewings(is_odd): each trial's phase and its fixations, in four seconds."""
    rng, rows = np.random.default_rng(0), []
    spots = rng.uniform(50, 350, (6, 3, 2))
    for person, picture in np.ndindex(12, 6):
        for phase, count in viewings(person % 2):
            places = spots[picture, rng.integers(3, size=count)] + rng.normal(0, 20, (count, 2))
            rows += [
                (person, picture, "ab"[person % 2], phase, x, y, 4000 / count * n, 4000 / count - 30)
                for n, (x, y) in enumerate(places.clip(1, 399))
            ]
    columns = ["participant", "stimulus", "group", "phase", "x", "y", "onset", "duration"]
    return study_from_table(pd.DataFrame(rows, columns=columns), size_px=(400, 400), px_per_degree=15)


def test_more_fixations_in_the_same_time_are_a_confound_of_similarity_but_not_of_durations():
    study = _one_taste(lambda is_odd: [("test", 16 if is_odd else 4)])
    similar, lasting = (
        measures(study, Comparison("group"), only=[name], shuffles=199) for name in (NAME, "mean_duration_ms")
    )
    assert "confounded with fixation count" in similar.answer
    assert not similar.held_equal.passes
    assert "fixation count" not in lasting.answer


def test_a_fuller_reference_is_a_confound_of_reinstatement():
    study = _one_taste(lambda is_odd: [("Study", 20 if is_odd else 3), ("test", 8)])
    at_test = Comparison("group", where={"phase": "test"})
    result = measures(study, at_test, only=["similarity_to:phase=Study"], shuffles=199)
    assert "cannot be told apart from fixation count with phase = Study" in result.answer
    assert ("3", "20") in [each.by_cell for each in result.balance]


def test_a_stand_in_for_the_degree_is_named_only_where_it_was_used():
    study = _one_taste(lambda _: [("test", 4)])
    known, unknown = (
        means(each, Comparison(), only=[NAME]) for each in (study, replace(study, px_per_degree=None))
    )
    assert "thirtieth" not in known.methods()
    assert "thirtieth" in unknown.methods()
