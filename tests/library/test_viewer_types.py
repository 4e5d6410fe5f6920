"""The matrix of people, and types of viewer."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from analysis import Comparison, GazediffError, study_from_table, viewer_types
from analysis._base.progress import silent
from analysis.inference.dip import dip_test
from analysis.inference.shuffles import Shuffles
from analysis.methods.viewers.clustering import centred, find_types
from analysis.methods.viewers.matrix import comparable, matrices_of
from benchmarks.viewers import ALIKE, TYPED, Viewers
from tests.support import most_alarms, study_of


@pytest.mark.parametrize(
    ("values", "dip", "p"),  # from the package diptest 0.12
    [
        ([0.1, 0.4, 0.5, 0.9, 1.3, 4.0, 4.2, 4.3, 4.9, 5.5, 5.6, 2.0], 0.13141025641, 0.045),
        ([1, 2, 2, 2, 3, 5, 8, 8, 9, 13, 21], 0.10606060606, 0.295),
        ([0.3, 1.1, 1.9, 2.2, 2.4, 2.5, 2.9, 3.6, 4.4, 6], 0.05, 1),
    ],
)
def test_the_dip_is_that_of_an_independent_program(values, dip, p):
    assert dip_test(np.array(values, float)) == (pytest.approx(dip), pytest.approx(p, abs=0.015))


def test_two_equal_heaps_dip_by_a_quarter_and_one_heap_not_at_all():
    assert dip_test(np.repeat([0.0, 1.0], 5))[0] == 0.25
    assert dip_test(np.zeros(10)) == (0, 1)


def test_a_cell_of_the_matrix_is_the_same_picture_less_other_pictures():
    scores = np.zeros((2, 2, 3, 3))  # first picture, second picture, and a person on each
    scores[0, 0, 0, 1] = scores[0, 0, 1, 0] = 0.9
    scores[1, 1, 0, 1] = scores[1, 1, 1, 0] = 0.5
    scores[0, 1, 0, 1] = scores[1, 0, 1, 0] = 0.3
    scores[0, 1, 1, 0] = scores[1, 0, 0, 1] = 0.1
    scores[1, :, 2] = scores[:, 1, :, 2] = np.nan  # The third person missed a picture, so has no baseline.
    baselines = {0: np.array([1]), 1: np.array([0])}
    whole = matrices_of(lambda *pair: scores[pair], 3, baselines, np.random.default_rng(0), silent).whole
    assert whole[0, 1] == whole[1, 0] == pytest.approx((0.9 + 0.5) / 2 - (0.3 + 0.1) / 2)
    assert np.isnan(whole[2]).all()
    assert comparable(whole).tolist() == [True, True, False]


def test_being_like_everybody_is_no_type():
    general = np.arange(6.0)
    matrix = general[:, None] + general
    matrix[0, 3] = matrix[3, 0] = np.nan
    assert centred(matrix) == pytest.approx(np.zeros((6, 6)), abs=1e-6)


@pytest.mark.parametrize("spread", [0, 1], ids=["no differences", "an even continuum"])
def test_types_rarely_pass_without_a_gap(spread):
    runs, cuts = 60, []
    for seed in range(runs):
        rng = np.random.default_rng(seed)
        taste, noise = spread * rng.uniform(-1, 1, 20), rng.normal(0, 0.1, (2, 20, 20))
        halves = np.outer(taste, taste) + noise + noise.transpose(0, 2, 1)
        cuts.append(find_types(halves.mean(axis=0), halves[None], Shuffles(99, seed))[1][0])
    assert sum(each.passes for each in cuts) <= most_alarms(runs)
    holding = sum(each.p_holds <= 0.05 for each in cuts)
    assert holding == runs if spread else holding <= most_alarms(runs)


def test_habits_make_no_types():
    results = [Viewers(people=12, pictures=6).found(seed) for seed in range(12)]
    assert sum(each.types > 1 for each in results) <= most_alarms(12)
    assert results[0].answer.startswith("Only one type of viewer is found among the 12 participants")


def test_three_planted_types_are_found_without_their_labels():
    result = replace(TYPED, people=30, types=3).found(0)
    assert (
        len({(int(name) % 3, own) for name, own in zip(result.participants, result.type_of, strict=True)})
        == 3
    )
    assert result.answer.endswith(
        "of 10, 10 and 10 people, which hold on other pictures and go with planted."
    )
    assert (result.links[0].within_types, result.links[0].between_types) == (1, 0)
    assert sorted(result.more_tables["types by level"]["type 1"]) == [0, 0, 10]
    assert (result.table["similarity_within"] > result.table["similarity_to_other_types"] + 0.3).all()
    assert json.loads(json.dumps(result.as_json(), allow_nan=False))["types"] == 3
    assert {*result.cites} == {"Hartigan & Hartigan, 1985", "Meinshausen et al., 2009"}


def test_a_continuum_is_called_a_matter_of_degree():
    result = replace(ALIKE, tastes="normal").found(0)
    assert result.types == 1
    assert "may be one of degree" in result.detail


def _table(viewers):
    table = viewers.study(np.random.default_rng(0)).fixations
    return table.astype({"participant": int, "stimulus": int, "planted": int})


def test_types_that_are_counterbalanced_lists_are_called_so():
    table = _table(replace(TYPED, people=14))
    table = table.assign(version=np.where((table.pop("planted") + table["stimulus"]) % 2, "old", "new"))
    result = viewer_types(study_of(table.astype(str)), shuffles=199)
    assert result.answer.endswith("go with version.")
    assert "the design's lists" in result.detail


@pytest.mark.parametrize("kinds", [1, 2])
def test_types_that_only_differ_in_their_number_of_fixations_are_called_so(kinds):
    rng, rows = np.random.default_rng(0), []
    spots = rng.uniform(60, 540, (8, kinds, 3, 2))
    for person, picture in np.ndindex(20, 8):
        count = 25 if person % 2 else 4
        places = spots[picture, person % kinds, rng.integers(3, size=count)] + rng.normal(0, 40, (count, 2))
        rows += [(person, picture, x, y) for x, y in places.clip(1, 599)]
    table = pd.DataFrame(rows, columns=["participant", "stimulus", "x", "y"])
    result = viewer_types(study_from_table(table, size_px=(600, 600)), shuffles=199)
    assert (result.types, result.count_check.types) == (2, kinds)
    assert sorted(result.count_check.fixations) == pytest.approx([4, 25])
    assert ("with that allowed for only one type is found" in result.answer) == (kinds == 1)


def test_people_of_another_set_of_pictures_are_left_out_and_named():
    table = _table(replace(ALIKE, people=13))
    table = table[(table["participant"] < 2) == (table["stimulus"] < 4)]
    result = viewer_types(study_of(table.astype(str)), shuffles=99)
    assert (len(result.participants), result.pictures) == (11, 8)
    assert result.notes[-1].endswith("others: 0 and 1.")
    assert result.fixations.untested == (table["participant"] < 2).sum()


def test_too_little_gives_the_matrix_alone_or_a_refusal():
    study = Viewers(people=5, pictures=3).study(np.random.default_rng(0))
    result = viewer_types(study)
    assert "cannot be tested with 5 participants and 3 pictures" in result.answer
    assert (result.p, result.as_json()["types"], len(result.more_tables["matrix"])) == (None, None, 10)
    assert "dip" not in result.methods()
    with pytest.raises(GazediffError, match="two pictures"):
        viewer_types(study, Comparison(where=[("stimulus", "0")]))
