"""Similarity through the tests of a number a trial. `benchmarks.similarity` has the long calibrations."""

from dataclasses import replace

import numpy as np
import pytest

from analysis import Comparison, ModelRequest, Rectangle, Roi, means, measures, table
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
