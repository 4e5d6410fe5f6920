"""Sentences say what each of their numbers is of, and explain those that seem to disagree."""

from dataclasses import replace
from functools import cache

import pytest
from numpy.random import default_rng

import analysis
from analysis import Comparison
from analysis._base.progress import silent
from analysis.figures.roi import sentence_at
from analysis.methods.compare.wording import on_images
from analysis.methods.measures.sizes import in_apa_style, size_of
from analysis.pipeline.draws import MEDIAN_DRAW
from analysis.pipeline.sentences import verdict_on
from analysis.question.confounds.degrading import with_equal_tracking
from analysis.question.design import design_of
from analysis.question.selection import select
from benchmarks.designs import Design, Layout, rois_of


@cache
def result_of(request, levels=2, **settings):
    comparison = Comparison("condition")
    study = Design(Layout(groups=(8,), levels=levels, images=5), comparison, {}).study(0)
    return request(comparison=comparison, shuffles=199, rois=tuple(rois_of(study, 2)), **settings).run(
        study, silent
    )


def measured(*names, levels=2):
    return result_of(analysis.MeasuresRequest, levels, only=names)


@pytest.mark.parametrize(
    ("p", "p_pictures", "interval", "why"),
    [
        (0.04, None, (-0.1, 9.0), "includes 0"),
        (0.09, 0.03, (0.2, 7.1), "leaves out 0"),
        (0.04, 0.03, (0.2, 7.1), None),
        (0.09, 0.2, (-0.1, 9.0), None),
    ],
)
def test_an_interval_that_disagrees_with_its_verdict_is_explained_or_left_out(p, p_pictures, interval, why):
    result = measured("mean_duration_ms")
    finding = replace(result.findings[0], p_population=p, p_pictures=p_pictures, ci_adjusted=interval)
    measure = result.definition(finding.key)
    text = in_apa_style(finding, measure)
    assert f"interval {why}, but the verdict" in text if why else "verdict" not in text
    assert ("CI" in size_of(finding, measure)) == (why is None)


def test_a_models_f_that_passes_beside_a_verdict_that_does_not_is_explained():
    result = measured("mean_duration_ms", levels=3)
    finding = replace(result.findings[0], p_population=0.2, p_pictures=0.03)
    assert "the model's test passes, but the verdict" in in_apa_style(finding, result.definition(finding.key))


def test_a_p_is_called_adjusted_just_where_it_was_corrected_with_others():
    alone = measured("mean_duration_ms", levels=3).results()
    among_others = measured("mean_duration_ms", "fixation_share", levels=3).results()
    assert "on these pictures, p " in alone
    assert "on these pictures, adjusted p " in among_others
    assert among_others.count(", adjusted p ") == 2


def test_a_sweep_says_what_each_p_and_mean_is_of():
    sweep = result_of(analysis.RoiRequest, margins_px=(-30, 0, 30))
    assert not sweep.headline.passes
    assert sweep.headline.deciding_p == min(each.deciding_p for area in sweep.areas for each in area.findings)
    assert "That p is of the whole sweep" in sweep.results()
    assert "It takes shares pooled over trials, whose means can differ from the model's" in sweep.results()
    caption = sentence_at(sweep, sweep.area(), 1)
    assert caption.startswith(f"{sweep.term.cells[0]}: ")
    assert "(the model's means). ANOVA: F(" in caption


@pytest.mark.parametrize(("name", "called"), [("60", "image 60"), ("waves", "waves"), ("2b", "2b")])
def test_an_image_named_by_a_number_is_called_an_image(name, called):
    result = measured("mean_duration_ms")
    assert f"on {called} (" in verdict_on(name, result.headline, result.term)
    assert on_images([name], 3) == f" on 1 of 3 images ({called})"


def test_the_sentence_about_random_draws_points_at_no_other():
    assert MEDIAN_DRAW.startswith("What was dropped from the data, or added to them, was drawn at random")


def test_held_equal_tracking_is_said_to_be_estimated_from_gaze():
    comparison = Comparison("group")
    study = Design(Layout(groups=(4, 4), images=3), comparison, {}).study(0)
    _, steps = with_equal_tracking(design_of(select(study, comparison), False), True, False, default_rng(0))
    assert "estimated from gaze" in steps[0]
