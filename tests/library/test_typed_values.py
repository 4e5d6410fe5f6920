"""Values as people type them into a page, and so into its address."""

import pytest

from analysis import CourseRequest, GazediffError, HeatmapsRequest
from analysis._base.errors import RefusedValueError
from analysis.reporting.address import as_query, settings_in
from tests.support import AB


@pytest.mark.parametrize(
    ("text", "bin_ms"), [("53,5", 53.5), ("53.5", 53.5), (" 0,125 ", 0.125), ("1500", 1500)]
)
def test_a_number_may_have_a_decimal_comma(text, bin_ms):
    assert settings_in({"bin_ms": [text]}, CourseRequest, comparison=AB).bin_ms == bin_ms


@pytest.mark.parametrize("text", ["1,500", "4o", "1,2,3"])
def test_a_refusal_calls_the_value_as_its_control_does(text):
    with pytest.raises(RefusedValueError, match=r"“Draw to \(ms\)” must be") as refusal:
        settings_in({"heat_to": [text]}, HeatmapsRequest, comparison=AB)
    assert refusal.value.key == "heat_to"


def test_a_comma_in_a_name_stays():
    assert settings_in({"who": ["1,5"]}, HeatmapsRequest, comparison=AB).participant == "1,5"


@pytest.mark.parametrize("window", [(500, 100), (None, -3), ("nan", 100), ("inf", None)])
def test_a_drawn_window_ends_after_it_starts(window):
    query = as_query(dict(zip(("heat_from", "heat_to"), window, strict=True)))
    with pytest.raises(GazediffError, match="end after it starts"):
        settings_in(query, HeatmapsRequest, comparison=AB)
