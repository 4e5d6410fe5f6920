"""A question without a factor or a slope."""

import numpy as np
import pytest

from analysis import CompareRequest, Comparison, GazediffError, HeatmapsRequest, heatmaps
from analysis.methods.spots import spot_at
from analysis.reporting.address import address_of, comparison_in, request_at
from tests.support import PPD, study_of, table_of, within

TABLE = table_of(within(3, 1), stimuli=("one", "two"))
WITH_FACTOR, WITHOUT = study_of(TABLE), study_of(TABLE.drop(columns="condition"))


def test_an_address_asks_for_no_comparison_even_where_there_is_a_factor():
    request = HeatmapsRequest(comparison=Comparison(where={"condition": "a"}))
    assert request_at(*address_of(request), WITH_FACTOR) == request
    assert comparison_in({}, WITHOUT) == Comparison()
    assert comparison_in({}, WITH_FACTOR) == Comparison("condition")


def test_a_heatmap_without_a_term_is_of_that_picture_alone():
    maps = heatmaps(WITHOUT, Comparison(), "two")
    assert (len(maps.maps), maps.difference, maps.participants) == (1, None, (3,))
    assert maps.answer == "Where gaze fell on two."
    assert maps.fixations.kept == len(TABLE) / 2
    assert heatmaps(WITHOUT, Comparison(aligned=True), "two").fixations.kept == len(TABLE)


def test_a_place_has_its_share_of_the_looks_and_no_difference():
    maps = heatmaps(WITHOUT, Comparison(), "two")
    rows = TABLE[TABLE["stimulus"] == "two"]
    near = np.hypot(rows["x"] - 300, rows["y"] - 200) <= 2 * PPD
    spot = spot_at(maps.design(), maps.image, 300, 200)
    assert spot.means == pytest.approx([near.mean()])
    assert np.isnan(spot.difference)


def test_what_needs_a_term_says_so():
    with pytest.raises(GazediffError, match="needs a comparison"):
        CompareRequest(comparison=Comparison()).run(WITHOUT)
    with pytest.raises(GazediffError, match="need a factor"):
        Comparison(levels=("a", "b"))
