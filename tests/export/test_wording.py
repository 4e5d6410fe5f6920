import json
from dataclasses import replace
from functools import partial

import pandas as pd
import pytest

from analysis import (
    Comparison,
    MeasuresRequest,
    Rectangle,
    Roi,
    RoiCourseRequest,
    RoiRequest,
    compare,
)
from analysis.catalogue import exhibit_of
from analysis.figures.exhibit import Look
from analysis.figures.theme import as_text
from analysis.pipeline.run import FollowUp
from analysis.reporting.findings import findings_of
from analysis.reporting.manuscript import manuscript
from benchmarks.scenarios import CONFOUNDED
from tests.support import study_of, table_of, within


def method_text(table, comparison):
    findings = findings_of(study_of(table), comparison, lambda _: None, shuffles=99)
    return manuscript(findings).as_text().partition("\nResults\n")[0]


def test_the_method_says_that_images_shared_one_map():
    table = table_of(within(6, 1), stimuli=("one", "two"))
    comparison = Comparison("condition")
    assert "one common map" in method_text(table, replace(comparison, aligned=True))
    assert "one common map" not in method_text(table, comparison)


def test_the_method_says_how_a_confound_was_held_equal():
    table = table_of(within(6, 4)).drop(columns=["onset", "duration"])
    # Everyone saw a before b.
    assert "Linear regression held trial order equal." in method_text(table, Comparison("condition"))
    longer_in_a = pd.concat([table, table[table["condition"] == "a"]], ignore_index=True)
    text = method_text(longer_in_a, Comparison("condition"))
    assert "The number of fixations was held equal by cutting each trial" in text


@pytest.mark.parametrize(("levels", "bands"), [("ab", 2), ("abcde", 0)])
def test_a_time_courses_caption_names_only_what_is_drawn(levels, bands):
    table = table_of(within(6, 1)).query("condition == 'a'")
    alike = pd.concat([table.assign(condition=level) for level in levels], ignore_index=True)
    rois = (Roi("scene", "left", Rectangle(200, 200, 90, 150)),)
    request = RoiCourseRequest(comparison=Comparison("condition"), rois=rois, shuffles=99)
    exhibit = exhibit_of(request.run(study_of(alike)), Look())
    assert sum("fill" in trace for trace in exhibit.figures[0].figure["data"]) == bands
    assert exhibit.caption == ("Bands are 95% intervals over participants." if bands else "")


def test_the_method_of_one_image_speaks_of_no_others_and_gives_the_rule_for_a_confound():
    text = method_text(table_of(within(6, 1)), Comparison("condition"))
    assert "corrected over the 5 parts by" in text
    assert "summed over images" not in text
    assert "went with the effect at p ≤ .2" in text
    assert "0 without a position" not in text


def test_what_passes_beside_a_headline_that_does_not_is_called_exploratory():
    result = compare(CONFOUNDED["A task on 75% against 25%"].study(0), Comparison("condition"), shuffles=99)
    passing, failing = (
        replace(result.headline, p=p, p_adjusted=p, p_population=p, is_close=False, is_population_close=False)
        for p in (0.01, 0.4)
    )
    named = tuple(replace(each, is_confound=each.column == "task") for each in result.balance)
    pair = FollowUp(term=result.term, **passing.values)
    asked = result.request, result.study
    found = replace(result, headline=passing, held_equal=passing, follow_ups=(pair,), balance=named).attached(
        *asked
    )
    assert "exploratory" not in found.answer + found.detail
    not_found = replace(found, headline=failing).attached(*asked)
    assert "with that held equal an exploratory test passes (p = .010)" in not_found.answer
    assert "these pairs are exploratory" in not_found.detail


@pytest.mark.parametrize("kind", [RoiRequest, RoiCourseRequest, partial(MeasuresRequest, only=["visits"])])
def test_every_plot_of_an_roi_names_it(kind):
    rois = (Roi("scene", "<door>", Rectangle(200, 200, 90, 150)),)
    result = kind(comparison=Comparison("condition"), rois=rois, shuffles=99).run(
        study_of(table_of(within(6, 1)))
    )
    for shown in exhibit_of(result, Look(focus=0)).figures:
        assert as_text("<door>") in json.dumps(shown.figure["layout"]), shown.name
        assert shown.shows
