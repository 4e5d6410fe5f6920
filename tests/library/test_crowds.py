"""With many people or pictures the engine takes short cuts. Each must give what the plain matrices give."""

import numpy as np
import pytest

from analysis import compare
from analysis.inference import pools
from analysis.inference.contrast import Contrast
from analysis.inference.intercepts import intercept_remover
from analysis.inference.noise import NoiseMixing
from analysis.inference.pooled import Values, pools_of
from analysis.inference.schemes import schemes_of
from analysis.inference.shuffles import Shuffles
from analysis.inference.whom import most_general
from analysis.question.coding import coding_of
from analysis.question.design import work_out_design
from analysis.question.selection import select
from benchmarks.crowds import BY_KIND, crowd_study


@pytest.mark.parametrize("units", [12, 600])
def test_the_thin_form_of_the_noise_mixing_equals_the_full_matrix(units):
    rng = np.random.default_rng(0)
    coding = coding_of(np.arange(units), [rng.normal(size=(units, 1))], rng.normal(size=(units, 2)))
    terms = Contrast(coding).noise_terms
    full, thin = terms.weights(np.eye(units)[:, None]), NoiseMixing([terms])
    squares = rng.random((units, 2))
    assert thin.diagonal == pytest.approx(full.diagonal())
    assert thin.row_sums == pytest.approx(full.sum(axis=1))
    assert full @ thin.solve(squares) == pytest.approx(squares, abs=1e-6)


@pytest.mark.parametrize(("people", "pictures"), [(30, 6), (6, 30)])
def test_intercepts_are_those_of_least_squares_whether_people_or_pictures_are_more(people, pictures):
    rng = np.random.default_rng(0)
    person, picture = np.nonzero(rng.random((people, pictures)) < 0.7)
    is_free, values = np.arange(people) > 1, rng.normal(size=(len(person), 3))
    of_people = np.eye(people)[person][:, is_free]
    fitted = np.linalg.lstsq(np.hstack([of_people, np.eye(pictures)[picture]]), values)[0]
    expected = values - of_people @ fitted[: is_free.sum()]
    assert intercept_remover(person, picture, is_free)(values) == pytest.approx(expected, abs=1e-6)


def test_a_map_of_a_factor_of_the_pictures_is_the_same_in_blocks_and_with_more_people_than_features(
    monkeypatch,
):
    design = work_out_design(select(crowd_study(20, 10, 6), BY_KIND))
    rng, coding = np.random.default_rng(0), design.by_people
    values = rng.normal(size=(len(coding.unit), 5)) + coding.term * rng.normal(0, 2, (20, 5))[coding.unit]

    def agreement(own):
        ((_, pool),) = pools_of(most_general(schemes_of(design, Shuffles(49))), Values(design.trial_id, own))
        return pool.effects().agreement(np.ones((own.shape[1], 1)))

    # Empty features change nothing, except that there are now more of them than people.
    expected = agreement(np.pad(values, [(0, 0), (0, 20)]))
    monkeypatch.setattr(pools, "_BLOCK_VALUES", 2 * len(values))
    assert agreement(values) == pytest.approx(expected, rel=1e-4)


def test_pooling_the_pictures_reports_its_progress(monkeypatch):
    monkeypatch.setattr(pools, "_BLOCK_VALUES", 10_000)
    reports = []
    compare(crowd_study(20, 10, 6), BY_KIND, shuffles=49, report=reports.append)
    assert sum("Pooling the pictures" in repr(each) for each in reports) > 1
