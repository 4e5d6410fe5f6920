"""A sentence says only what was done, and whom and what it rests on."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from analysis import Exclusion, SummaryRequest, compare, exclude, heatmaps, import_study
from analysis.methods.observers.result import PublishedSplit
from analysis.methods.observers.wording import published_sentence
from benchmarks.designs import Design, Layout
from tests.library.test_any_design import Untrained
from tests.support import AB, table_of, within

CUT, TIME_0 = "Fixations were cut to the time", "time 0 is the start of the first fixation"


def imported(tmp_path, table, **settings):
    table.to_csv(tmp_path / "gaze.csv", index=False)
    return import_study(tmp_path / "gaze.csv", tmp_path / "study", size_px=(600, 400), **settings)


def methods_of(study):
    return SummaryRequest(comparison=AB).run(study).methods()


@pytest.mark.parametrize("before_picture", ["clip", "keep"])
@pytest.mark.parametrize(("first_ms", "said"), [(-50, [CUT]), (0, [TIME_0]), (50, [])])
def test_cutting_and_time_0_are_named_only_where_they_apply(tmp_path, first_ms, said, before_picture):
    table = table_of(within(3, 2))
    table["onset"] += first_ms - table["onset"].min()
    text = methods_of(imported(tmp_path, table, before_picture=before_picture))
    assert [each for each in (CUT, TIME_0) if each in text] == said


def test_what_the_import_was_told_is_not_left_to_the_author(tmp_path):
    screen = {"screen_px": (600, 400), "screen_width_cm": 30, "distance_cm": 60}
    text = methods_of(imported(tmp_path, table_of(within(3, 2)), **screen))
    assert "The screen had 600 × 400 pixels" in text
    assert "30 cm wide, and 60 cm away" in text
    assert not any(f"[AUTHOR: {each}" in text for each in ("resolution", "data loss", "screen size"))


def test_the_summary_leaves_as_many_fixations_as_an_analysis_takes(tmp_path):
    table = table_of(within(4, 2))
    table.loc[::9, "x"] = 900
    study = exclude(imported(tmp_path, table), Exclusion("slept", where={"participant": "P1"}))
    assert f"That leaves {compare(study, AB, shuffles=9).fixations.kept:,} in all" in methods_of(study)


def test_one_person_s_heatmaps_count_that_person_s_fixations():
    study = Design(Layout((5,), images=2), AB).study(0)
    x_px = study.fixations["x"].mask(study.fixations.index % 4 == 0, -50)
    study = replace(study, fixations=study.fixations.assign(x=x_px))
    maps = heatmaps(study, AB, "scene0", participant="P2")
    is_own = ((study.fixations["participant"] == "P2") & (study.fixations["stimulus"] == "scene0")).to_numpy()
    assert maps.fixations.kept == (is_own & ~study.off_image).sum()
    assert maps.fixations.off_image == (is_own & study.off_image).sum() > 0
    assert "P2" in maps.answer


def test_a_network_s_answer_names_its_images_unless_it_has_all():
    study = Design(Layout((8,), images=3, repetitions=3), AB).study(0)
    assert (
        "gaze on scene1"
        in Untrained(comparison=AB, stimuli=("scene1",), shuffles=99).run(study).answer.lower()
    )
    assert "gaze on" not in Untrained(comparison=AB, shuffles=99).run(study).answer.lower()


@pytest.mark.parametrize(
    ("accuracy", "p", "is_said"), [(0.49, 0.6, False), (0.45, 0.01, False), (0.7, 0.01, True)]
)
def test_the_published_split_recognises_people_only_above_chance(accuracy, p, is_said):
    model = SimpleNamespace(as_published=PublishedSplit(accuracy, 0.05, (accuracy, accuracy), p))
    result = SimpleNamespace(model=lambda name: model, classes=("a", "b"))
    assert ("recognising" in published_sentence(result)) == is_said
