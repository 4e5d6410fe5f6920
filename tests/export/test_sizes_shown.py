"""Sizes come before p, from the estimates of their tables, and what is named opens."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis import Comparison, GridRequest, MeasuresRequest, ScanpathsRequest, compare
from analysis.catalogue import exhibit_of
from analysis.figures.exhibit import Look
from analysis.figures.overview import image_card, refusals_once
from analysis.figures.printing.files import sheet_of
from analysis.figures.printing.paper import NOTEBOOK
from analysis.figures.sizes import follow_up_figure
from analysis.figures.tables import shown_table
from analysis.figures.trials import chosen_trials, trial_choices, trial_names
from analysis.inference.explained import Explained
from analysis.question.design import design_of
from analysis.question.selection import select
from analysis.reporting.address import as_query, comparison_in, query_of
from tests.support import AB, study_of, table_of, with_third_level, within

TABLE = table_of(within(10, 2), shift_px=120, stimuli=("one", "two"))


@pytest.fixture(scope="module")
def of_three():
    return compare(study_of(with_third_level(TABLE)), Comparison("condition"), shuffles=199)


def opened(result, changes):
    return comparison_in(as_query(query_of(result.comparison) | changes), result.study)


def test_a_pair_s_dot_is_its_row_of_the_table_and_opens_it(of_three):
    table = of_three.more_tables["pairs"].set_index("levels")
    points = [
        point
        for trace in follow_up_figure(of_three)["data"]
        for point in zip(trace["x"], trace["error_x"]["arrayminus"], trace["customdata"], strict=True)
    ]
    assert len(points) == 3
    for size, below, click in points:
        row = table.loc[" vs ".join(opened(of_three, click["open"]).levels)]
        assert (size, size - below) == pytest.approx((row["difference (points)"], row["ci_low"]))
    assert f"{table.loc['a vs b', 'difference (points)']:.1f} points for" in of_three.detail


def test_figures_with_clicks_and_crops_are_printed(of_three):
    figures = exhibit_of(of_three, Look(), "/").figures
    assert {"places", "places-of-follow-ups"} <= {each.name for each in figures}
    assert all(sheet_of(each.figure, of_three.study, NOTEBOOK).axes for each in figures)


def test_a_card_leads_with_the_size_of_the_sentence_and_gives_chance(of_three):
    row = of_three.more_tables["sizes"].iloc[0]
    size, accuracy, _ = image_card(of_three, of_three[row["image"]]).lines
    assert size.startswith(f"{row['difference (points)']:.1f} points")
    assert f"{row['ci_low']:.1f} to {row['ci_high']:.1f}" in size
    assert accuracy.endswith("chance 33%")


def test_a_simple_effect_opens_as_a_filter_beside_the_others():
    table = TABLE.assign(**{"a=b": np.where(TABLE["trial"] % 2, "odd", "even")})
    asked = Comparison("condition", where={"stimulus": "one"}, interaction="a=b")
    result = compare(study_of(table), asked, shuffles=99)
    shown = shown_table(result.more_tables["simple effects"], result)
    assert len(shown.rows) == 2
    for row, changes in zip(shown.rows, shown.opens, strict=True):
        where = {"stimulus": "one", "a=b": row[shown.open_column]}
        assert opened(result, changes) == Comparison("condition", ("a", "b"), where)


def test_tables_have_no_code_names_and_sizes_before_p():
    result = MeasuresRequest(comparison=AB, shuffles=99).run(study_of(TABLE))
    for frame in [result.table, *result.more_tables.values()]:
        shown = shown_table(frame, result)
        assert not [each for row in [shown.headings, *shown.rows] for each in row if "_" in each]
    shown = shown_table(result.table, result)
    assert shown.headings.index("Difference") < shown.headings.index("p, people in general")
    assert shown.sort_values[0][shown.headings.index("Difference")] == result.table["difference"][0]
    in_roi = pd.DataFrame({"measure": ["first_run_ms"], "roi": ["my_roi"]})
    assert shown_table(in_roi, result).rows == [["First visit's dwell time (ms)", "my_roi"]]


@pytest.mark.parametrize(("df1", "df2", "true"), [(1, 11, 0.4), (3, 60, 0.1)])
def test_a_part_s_interval_covers_its_true_size(df1, df2, true):
    found = stats.ncf.rvs(df1, df2, true / (1 - true) * (df1 + df2), size=1_000, random_state=0)
    low, high = np.array([Explained(f - 1, f + df2 / df1, (df1, df2)).interval for f in found]).T
    assert np.mean((low <= true) & (true <= high)) == pytest.approx(0.95, abs=0.02)


def test_a_grid_s_signed_numbers_add_up_to_all_marked_cells():
    result = GridRequest(comparison=AB, shuffles=199, side_cells=10).run(
        study_of(table_of(within(14, 4), fixations=12, shift_px=200, spread_px=30))
    )
    traces = exhibit_of(result, Look()).figures[0].figure["data"]
    texts = next(each["text"] for each in traces if each.get("name") == "numbers")
    assert {each[0] for each in texts} == {"+", "−"}
    marked = result["scene"].difference[result["scene"].marked != 0]
    assert sum(float(each[1:]) for each in texts) == pytest.approx(np.abs(marked).sum(), abs=len(texts))


def test_with_a_factor_of_the_pictures_each_trial_lies_over_its_own():
    table = table_of(within(8, 1), stimuli=("p", "q", "r", "s"))
    table = table[table["stimulus"].isin(["p", "q"]) == (table["condition"] == "a")]
    result = ScanpathsRequest(comparison=AB, shuffles=19).run(study_of(table))

    def pictures(look):
        images = exhibit_of(result, look).figures[0].figure["layout"]["images"]
        return [each["source"].partition("image=")[2][0] for each in images]

    assert pictures(Look("r")) == ["r"]
    assert pictures(Look("p", participant="P1", nth=2)) == ["q", "s"]


def test_a_trial_keeps_its_name_under_a_filter():
    study, look = study_of(TABLE), Look("two", participant="P3", trial="two, trial 4")
    for where in ({}, {"trial": ["2", "4"]}):
        design = design_of(select(study, Comparison("condition", where=where)), False)
        assert trial_names(design, chosen_trials(design, look)) == ["two, trial 4"]
        assert trial_choices(design, look)[1] == "two, trial 4"
        assert trial_choices(design, replace(look, stimulus="one"))[1] == ""


def test_long_trials_are_cut_short_and_the_caption_says_so():
    result = ScanpathsRequest(comparison=AB, shuffles=19).run(study_of(table_of(within(8, 1), fixations=30)))
    exhibit = exhibit_of(result, Look())
    assert [len(each["x"]) for each in exhibit.figures[0].figure["data"]] == [8] * 24
    assert "Only the first 8 fixations of up to 6 trials a level are drawn." in exhibit.caption
    assert len(exhibit_of(result, Look(participant="P1")).figures[0].figure["data"][0]["x"]) == 30


def test_a_reason_is_given_once():
    refusals = [("Maps", "No data."), ("Grid", "No data."), ("Paths", "No ROI.")]
    assert refusals_once(refusals) == [("Maps and Grid", "No data."), ("Paths", "No ROI.")]
    assert "No data." not in str(refusals_once(refusals, "No data."))
