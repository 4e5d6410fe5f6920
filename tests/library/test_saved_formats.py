"""Studies as the releases of formats 2 to 4 saved them. Their gaze is simulated."""

import shutil

import numpy as np
import pytest
from scipy.special import expit

from analysis import (
    Cleaning,
    found_roi,
    open_study,
    planned_test,
    redo_addition,
    saved_rois,
    table,
    undo_addition,
    undo_cleaning,
)
from analysis.reporting.pins import pins_of
from tests.support import ROOT


def copy_of(name, tmp_path):
    return shutil.copytree(ROOT / "tests/formats" / name, tmp_path / name)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("name", "fingerprint"), [("version2", "a1703a1b637a6f4b0552"), ("version3", "e4aac0f196275da62c07")]
)
def test_it_opens_whole_with_the_fingerprint_that_it_had_and_is_not_rewritten(tmp_path, name, fingerprint):
    before = contents(folder := copy_of(name, tmp_path))
    study = open_study(folder)
    assert (study.fingerprint, contents(folder)) == (fingerprint, before)
    assert (study.levels("participant"), len(study.fixations), study.excluded.sum()) == (
        ["P1", "P2", "P3"],
        24,
        4,
    )
    assert ([roi.name for roi in saved_rois(study)], [pin.note for pin in pins_of(study)]) == (
        ["door"],
        ["First"],
    )
    assert (study.cleaning, undo_cleaning(study).cleaning) == (
        Cleaning(shortest_ms=100),
        Cleaning(longest_ms=900),
    )


def test_format_3_has_its_role_its_plan_and_an_addition_to_put_back(tmp_path):
    study = open_study(copy_of("version3", tmp_path))
    assert (study.roles, planned_test(study).shuffles) == ({"condition": "design"}, 99)
    assert redo_addition(study).stimuli["lake.png"].picture.is_file()


@pytest.mark.parametrize("name", ["version1_imported", "version2"])
def test_an_older_formats_addition_is_undone_and_put_back(tmp_path, name):
    (copy_of(name, tmp_path) / "exclusions.json").unlink()
    study = open_study(tmp_path / name)
    smaller = undo_addition(study)
    assert smaller.levels("participant") == study.levels("participant")[:-1]
    again = redo_addition(smaller)
    assert (again.fingerprint, again.notes) == (study.fingerprint, study.notes)


def test_format_4_has_slots_and_an_roi_of_some_trials(tmp_path):
    study = open_study(copy_of("version4", tmp_path))
    assert study.fingerprint == "65bfb110998684c9d1e6"
    assert [(roi.stimulus, roi.where, roi.contents) for roi in saved_rois(study)][1:3] == [
        ("*", (), "threat=side; neutral"),
        ("pair", (("trial", "2"),), ""),
    ]


def test_format_4_has_a_models_maps(tmp_path):
    rows = table(open_study(copy_of("version4", tmp_path)), "fixation")
    assert {*rows["value:steps"].dropna()} <= {0, 1, 3}
    assert rows["value:steps"].notna().tolist() == (rows["on_picture"] == 1).tolist()


def test_format_4_has_an_roi_from_examples_whose_shapes_are_still_the_models(tmp_path):
    found = found_roi(open_study(copy_of("version4", tmp_path)), "face")
    assert found.examples == (("pair", 150, 160, True), ("pair", 300, 40, False))
    assert (len(found.rois), found.by_hand, found.is_checked_as_it_is) == (1, [], True)


def test_format_4_has_kinds_whose_shares_come_from_their_saved_map(tmp_path):
    study = open_study(copy_of("version4", tmp_path))
    assert study.kinds.names == ("dark", "")
    # Kind 1 leads by 20 / 127 on the left and trails by 10 / 127 on the right. The third fixation lies between.
    share = expit(np.array([20, -10, 5]) / 127 / 0.1).mean()
    rows = table(study, "trial", only=["kind:1", "kind:2"]).set_index("stimulus")[["kind:1", "kind:2"]]
    np.testing.assert_allclose(rows.loc["pair"], [[share, 1 - share]] * 2, rtol=1e-6)
    assert rows.drop("pair").isna().all(axis=None)
