import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage, stats

from analysis import (
    Comparison,
    GazediffError,
    Rectangle,
    Roi,
    compare,
    decoding_time_course,
    difference_maps,
    roi_time_course,
    scanpaths,
)
from analysis.inference.clusters import THRESHOLD_Z, clusters_of, largest_masses
from analysis.methods.compare.kernel import held_out_accuracies
from analysis.methods.maps.request import map_shape, trial_maps
from analysis.question.matching import matched
from tests.support import AB, design_of, groups, images_of, interleaved, study_of, table_of, within

LEFT = [Roi("scene", "left", Rectangle(100, 200, 200, 400))]


def scipy_masses(z):
    sides = [ndimage.label(sign * z > THRESHOLD_Z) for sign in (1, -1)]
    return sorted(mass for labels, count in sides for mass in ndimage.sum(z, labels, range(1, count + 1)))


@given(st.integers(0, 999), st.integers(1, 8), st.integers(1, 8), st.sampled_from([0.5, 3, 30]))
def test_clusters_equal_scipys_labelling(seed, rows, columns, spread):
    maps = np.random.default_rng(seed).normal(0, spread, (5, rows, columns))
    assert sorted(each.mass for each in clusters_of(maps[0])) == pytest.approx(scipy_masses(maps[0]))
    assert largest_masses(maps) == pytest.approx([np.abs([0, *scipy_masses(z)]).max() for z in maps])


def test_both_map_tests_equal_scipys_permutation_test():
    table = table_of(groups(4, 5), fixations=12, shift_px=45)
    (image,) = images_of(table)
    maps = trial_maps(image, "count", sigma_deg=1).reshape(9, *map_shape(image, 1)).astype(float)
    squares = (maps - maps.mean(axis=0)) ** 2
    outline = squares.sum(axis=0) / squares.sum()

    def exact(statistic):
        def of_groups(a, b):
            own = sum(squares[each].mean(axis=0) / len(each) for each in (a, b))
            variance = np.maximum(own, own.sum() * outline) + 0.02 * own.sum() * outline.max()
            # The library takes a person's squared departure from the mean of 9 for (8/9)² of their variance.
            return statistic((maps[a].mean(axis=0) - maps[b].mean(axis=0)) / np.sqrt(variance) * 8 / 9)

        return stats.permutation_test(
            (np.arange(4), np.arange(4, 9)), of_groups, alternative="greater", vectorized=False
        ).pvalue

    found = difference_maps(study_of(table), AB).stimuli[0]
    assert found.pixels.p == pytest.approx(exact(lambda z: np.abs(z).max()))
    assert found.clusters.p == pytest.approx(exact(lambda z: np.abs([0, *scipy_masses(z)]).max()))


@pytest.mark.parametrize(
    "cells", [within(7, 3), groups(7, 9, 3), within(1, 12)], ids=["within", "groups", "one"]
)
@pytest.mark.parametrize("measure", ["count", "dwell"])
def test_both_map_tests_mark_a_planted_difference_on_its_side(cells, measure):
    table = interleaved(table_of(cells, fixations=8, shift_px=200, spread_px=25))
    image = difference_maps(study_of(table), AB, measure=measure, shuffles=500).stimuli[0]
    for test in (image.pixels, image.clusters):
        across_px = [
            np.nonzero(test.marked == sign)[1].mean() * 600 / test.marked.shape[1] for sign in (1, -1)
        ]
        assert across_px == pytest.approx([200, 400], abs=25)


@pytest.mark.parametrize("cells", [within(5, 2), groups(4, 4), within(1, 4)])
def test_identical_fixations_give_nothing(cells):
    study = study_of(table_of(cells).assign(x=100.0, y=100.0))
    image = difference_maps(study, AB, shuffles=99).stimuli[0]
    assert (image.pixels.p, image.clusters.p, image.pixels.marked.any()) == (1, 1, False)
    assert (
        roi_time_course(study, AB, LEFT, shuffles=99).p == decoding_time_course(study, AB, shuffles=99).p == 1
    )


@pytest.mark.parametrize("cells", [within(8, 4), groups(9, 12, 2)], ids=["within", "groups"])
@pytest.mark.parametrize("timing", [{"duration": 300}, {}], ids=["durations", "onsets alone"])
def test_both_time_courses_find_when_the_difference_is(cells, timing):
    table = table_of(cells, fixations=10).drop(columns="duration").assign(**timing)
    table.loc[table["onset"].between(900, 1799) & (table["condition"] == "a"), "x"] *= 0.5
    settings = {"bin_ms": 300, "shuffles": 500}
    roi, decoding = (
        roi_time_course(study_of(table), AB, LEFT, **settings),
        decoding_time_course(study_of(table), AB, **settings),
    )
    for course in (roi, decoding):
        (period,) = course.periods
        assert (period.start_ms, period.end_ms, period.sign) == pytest.approx((900, 1800, 1), abs=300)
    assert roi.curves[:, 4] == pytest.approx([1, 0.5], abs=0.25)
    assert decoding.curves[0, 4] > 0.85


def alike_groups(design):
    return matched(design, "trials and fixations", np.random.default_rng(0))[0]


def test_groups_with_very_different_numbers_of_trials_are_matched():
    cells = {"A1": (1, 0), "A2": (2, 0), "B1": (0, 6), "B2": (0, 5), "B3": (0, 9), "B4": (0, 9)}
    kept = alike_groups(design_of(table_of(cells))).trials["participant"]
    assert kept.value_counts(sort=False).tolist() == [1, 2, 1, 1, 2, 2]
    alike = design_of(table_of({"A1": (4, 0), "A2": (5, 0), "B1": (0, 5), "B2": (0, 5)}))
    assert alike_groups(alike) is alike


def test_groups_with_very_different_numbers_of_fixations_are_matched():
    table = table_of(groups(3, 3), fixations=10).query("condition == 'b' or onset < 600")
    selection = alike_groups(design_of(table)).selection
    assert selection.fixations["trial_id"].value_counts().tolist() == [2] * 6
    assert selection.counts().unmatched == 24


def test_trials_that_end_sooner_in_one_level_are_no_difference_in_where():
    table = table_of(within(8, 4), fixations=10).query("condition == 'b' or onset < 1500")
    assert not decoding_time_course(study_of(table), AB, shuffles=200).periods
    assert not roi_time_course(study_of(table), AB, LEFT, shuffles=200).periods


def test_the_union_of_names_is_one_region_over_time_and_in_scanpaths():
    study, other = study_of(table_of(within(6, 2), fixations=10)), Rectangle(500, 200, 200, 400)
    apart, together = ([*LEFT, Roi("scene", name, other)] for name in ("right", "left"))
    union = roi_time_course(study, AB, apart, union=True, shuffles=9)
    assert union.curves == pytest.approx(roi_time_course(study, AB, together, shuffles=9).curves, nan_ok=True)
    assert scanpaths(study, AB, apart, union=True, shuffles=9).states == ("ROI", "elsewhere")


@pytest.mark.parametrize("most_map_values", [1, 10**7], ids=["bin by bin", "all bins together"])
def test_a_bins_accuracy_is_the_whole_trial_decoders(monkeypatch, most_map_values):
    monkeypatch.setattr("analysis.methods.compare.kernel._MOST_MAP_VALUES", most_map_values)
    (image,) = images_of(table := table_of(within(4, 3), shift_px=50))
    expected = compare(study_of(table), AB, shuffles=9)["scene"].accuracy
    only_one_level = image.share_of_trial * image.cell[image.trial]
    weights = np.column_stack([only_one_level, image.share_of_trial, 3 * image.share_of_trial])
    assert held_out_accuracies(image, weights, 1) == pytest.approx([np.nan, expected, expected], nan_ok=True)


def test_a_time_course_keeps_to_the_window_and_needs_trial_time():
    table = table_of(within(3, 2), fixations=10)
    course = decoding_time_course(
        study_of(table), Comparison("condition", "ab", window_ms=(600, 1600)), shuffles=9
    )
    assert (course.edges_ms[0], course.edges_ms[-1]) == (600, 1600)
    for changed, message in (
        (table.drop(columns="onset"), "'onset'"),
        (table.assign(onset=table["onset"] + 9e6), "clock"),
    ):
        with pytest.raises(GazediffError, match=message):
            decoding_time_course(study_of(changed), AB)
