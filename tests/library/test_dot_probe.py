"""Studies with random pairs of pictures, and the demo of one."""

import numpy as np
import pandas as pd
import pytest

from analysis import (
    CompareRequest,
    Comparison,
    GazediffError,
    RoiCourseRequest,
    Stimulus,
    Study,
    measures,
    model,
    study_from_table,
    write_report,
)
from analysis.reporting.contents import contents_of
from analysis.simulation import dot_probe
from analysis.simulation.dot_probe import BIAS_MS, HEIGHT_PX, ROIS, WIDTH_PX, dot_probe_table
from analysis.study.columns import typed_table
from tests.support import most_alarms, one_pass

GROUPS = Comparison("group", ("anxious", "control"))


def imported(table):
    return study_from_table(table, size_px=(WIDTH_PX, HEIGHT_PX), px_per_degree=30)


def seen_once(table):
    return table.assign(stimulus=table["participant"] + "_" + table["trial"].astype(str))


def bias_by_hand_ms(table):
    side = np.select([table["x"] < 310, table["x"] > 490], ["left", "right"], "")
    sign = np.select([side == "", side == table["threat_side"]], [0, 1], -1)
    by_trial = (
        (sign * table["duration"]).groupby([table["group"], table["participant"], table["trial"]]).sum()
    )
    return by_trial.groupby("group").mean()


@pytest.mark.parametrize("change", [lambda table: table, seen_once], ids=["random pairs", "each seen once"])
def test_the_demos_bias_is_found_at_its_planted_size_with_no_display_dropped(change):
    table = change(dot_probe_table())
    result = measures(imported(table), GROUPS, ROIS, only=["dwell_ms"], versus=["neutral"], shuffles=199)
    (bias,) = (each for each in result.findings if each.key.versus)
    assert bias.passes
    for planted_ms, (low, high) in zip(BIAS_MS.values(), bias.mean_cis, strict=True):
        assert low < planted_ms < high < low + 200
    assert bias.means == pytest.approx(bias_by_hand_ms(table).tolist(), abs=5)
    assert (result.images, result.fixations.kept) == (table["stimulus"].nunique(), len(table))


@pytest.mark.parametrize("change", [lambda table: table, seen_once], ids=["random pairs", "each seen once"])
def test_the_model_and_the_time_course_go_by_role_on_every_display(change):
    study = imported(table := change(dot_probe_table(people=24, trials=24, faces=40)))
    course = one_pass(RoiCourseRequest, study, GROUPS, rois=ROIS, names=("threat",))
    assert course.headline.passes
    assert course.fixations.kept == len(table)
    assert np.nanmean(course.curves[:, 4:], axis=1) == pytest.approx([0.6, 0.5], abs=0.04)
    fitted = model(study, "dwell_ms", ["group", "roi"], rois=ROIS)
    assert fitted.table.set_index("effect")["p"]["group:roi"] < 0.05


def test_a_pooled_time_course_raises_few_alarms():
    def passes(seed):
        table = dot_probe_table(12, 8, 40, {"anxious": 200, "control": 200}, seed)
        stimuli = {name: Stimulus(name, WIDTH_PX, HEIGHT_PX) for name in table["stimulus"].unique()}
        study = Study("test", typed_table(table), stimuli)
        return one_pass(RoiCourseRequest, study, GROUPS, 99, rois=ROIS).headline.passes

    assert sum(map(passes, range(20))) <= most_alarms(20)


def test_a_method_that_needs_several_viewers_of_a_picture_says_so():
    with pytest.raises(GazediffError, match="picture by picture, so each needs several viewers"):
        one_pass(CompareRequest, imported(dot_probe_table(12, 12, faces=12)), GROUPS)


def test_the_demo_goes_from_its_import_to_a_report(tmp_path, monkeypatch):
    monkeypatch.setattr(dot_probe, "dot_probe_table", lambda: dot_probe_table(12, 12, faces=12))
    study = dot_probe.save_dot_probe_demo(tmp_path / "demo")
    report = write_report(study, GROUPS, tmp_path / "report", shuffles=99)
    assert "picture by picture" in " ".join(report.omissions)
    text = (tmp_path / "report/methods_and_results.txt").read_text(encoding="utf-8")
    assert "We treat ‘Measures’ as the primary test" in text
    assert "The ROIs varied from trial to trial with threat_side." in text
    assert {"threat", "neutral"} <= set(pd.read_csv(tmp_path / "report/tables/measures.csv")["roi"])


def test_the_measures_lead_a_report_whose_rois_vary_by_trial():
    study, rois = imported(dot_probe_table(12, 12, faces=2)), tuple(ROIS)

    def first(leading=(), **settings):
        return contents_of(study, GROUPS, leading, settings, False).requests[0]

    assert first(rois=rois).name == "measures"
    assert first().name != "measures"
    assert first([CompareRequest(comparison=GROUPS)], rois=rois) == CompareRequest(comparison=GROUPS)
