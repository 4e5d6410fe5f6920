"""Values as people type them into a page, and so into its address."""

import pytest

from analysis import Cleaning, CourseRequest, GazediffError, HeatmapsRequest
from analysis._base.errors import RefusedValueError
from analysis.reporting.address import as_query, comparison_in, settings_in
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


def test_a_window_ends_after_it_starts_in_an_address_and_in_commands(demo, gazediff):
    with pytest.raises(GazediffError, match="end after it starts"):
        comparison_in(as_query({"from_ms": 500, "to_ms": 100}), demo)
    for words in (["table", "--per", "trial"], ["compare", "--by", "condition"]):
        assert "end after it starts" in gazediff(*words, demo.folder, "--window-ms", 500, 100, fails=True)


def test_a_refused_cleaning_rule_is_called_as_its_reader_gave_it(demo, gazediff):
    with pytest.raises(RefusedValueError, match=r"^“Shortest \(ms\)” must be"):
        settings_in({"shortest_ms": ["-5"]}, Cleaning)
    with pytest.raises(GazediffError, match=r"^shortest_ms must be"):
        Cleaning(shortest_ms=-5)
    assert "--shortest-ms must be" in gazediff("clean", demo.folder, "--shortest-ms=-5", fails=True)
    with pytest.raises(GazediffError, match=r"\(100 ms\) must be longer than the shortest \(500 ms\)"):
        settings_in({"shortest_ms": ["500"], "longest_ms": ["100"]}, Cleaning)
