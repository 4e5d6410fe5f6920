"""ROIs that hold on some trials only, and slots that are measured by what is in them."""

import json
import shutil
from dataclasses import replace

import pandas as pd
import pytest

from analysis import (
    Comparison,
    GazediffError,
    MeasuresRequest,
    Rectangle,
    Roi,
    open_study,
    save_rois,
    saved_rois,
    table,
)
from tests.support import ROOT, study_of

LEFT, RIGHT = Rectangle(150, 200, 100, 100), Rectangle(450, 200, 100, 100)
BY_SIDE = [
    Roi("*", "threat", LEFT, {"side": "left"}),
    Roi("*", "neutral", RIGHT, {"side": "left"}),
    Roi("*", "threat", RIGHT, {"side": "right"}),
    Roi("*", "neutral", LEFT, {"side": "right"}),
]
# Every trial has 100 ms on the left, then 200 ms on the right, then 40 ms between them.
TRIALS = [
    ("P1", "pair", 1, "left", "threat", "neutral"),
    ("P1", "pair", 2, "right", "neutral", "threat"),
    ("P2", "other", 1, "right", "neutral", "threat"),
    ("P2", "filler", 2, "", "", ""),
]
STUDY = study_of(
    pd.DataFrame(
        [
            (*trial, *look)
            for trial in TRIALS
            for look in [(150, 200, 0, 100), (450, 200, 130, 200), (300, 200, 360, 40)]
        ],
        columns=[
            "participant",
            "stimulus",
            "trial",
            "side",
            "on_left",
            "on_right",
            "x",
            "y",
            "onset",
            "duration",
        ],
    )
)
WORKED = {
    ("P1", "1"): {"threat": 100, "neutral": 200, "elsewhere": 40},
    ("P1", "2"): {"threat": 200, "neutral": 100, "elsewhere": 40},
    ("P2", "1"): {"threat": 200, "neutral": 100, "elsewhere": 40},
    ("P2", "2"): {"elsewhere": 340},
}


def dwell_ms(rois, study=STUDY):
    rows = table(study, "roi", rois).groupby(["participant", "trial"], observed=True)
    return {trial: dict(zip(own["roi"], own["dwell_ms"], strict=True)) for trial, own in rows}


def slots(left, right):
    return [Roi("*", "left", LEFT, contents=left), Roi("*", "right", RIGHT, contents=right)]


@pytest.mark.parametrize(
    "rois", [BY_SIDE, slots("on_left", "on_right"), slots("threat=side; neutral", "threat = SIDE;neutral")]
)
def test_dwell_goes_by_role_as_worked_by_hand(rois):
    assert dwell_ms(rois) == WORKED


def test_an_images_own_roi_takes_the_place_of_its_namesake_for_every_image():
    rois = [Roi("*", "face", LEFT), Roi("pair", "face", RIGHT, {"trial": 2})]
    assert [own["face"] for own in dwell_ms(rois).values()] == [100, 200, 100, 100]


@pytest.mark.parametrize(
    ("roi", "message"),
    [
        (Roi("*", "threat", LEFT, {"sde": "left"}), "no column 'sde', only .*'side'"),
        (Roi("*", "threat", LEFT, {"side": "lft"}), "no trial has 'lft' in 'side', only 'left', 'right'"),
        (Roi("*", "left", LEFT, contents="on_lft"), "no column 'on_lft'"),
        (Roi("*", "left", LEFT, contents="a=b=c"), "its contents must be a column"),
    ],
)
def test_a_slip_is_refused_by_name(roi, message):
    with pytest.raises(GazediffError, match=message):
        table(STUDY, "roi", [*BY_SIDE, roi])


def test_a_union_has_an_images_own_rois_and_those_of_every_image():
    rows = table(STUDY, "roi", [Roi("*", "face", LEFT), Roi("pair", "cup", RIGHT)], union=True)
    assert rows["dwell_ms"][rows["roi"] == "ROI"].tolist() == [300, 300, 100, 100]


def test_the_trials_of_an_roi_enter_the_key_of_a_result():
    request = MeasuresRequest(comparison=Comparison("side"), rois=tuple(BY_SIDE[:1]))
    other = replace(request, rois=(replace(BY_SIDE[0], where={"side": "right"}),))
    assert request.key(STUDY) != other.key(STUDY)


def test_saving_one_raises_the_format_of_an_older_study_and_keeps_its_results(tmp_path):
    folder = shutil.copytree(ROOT / "tests/formats/version3", tmp_path / "study")
    study = open_study(folder)
    box = Rectangle(20, 20, 9, 9)
    for roi, version in [(Roi("park.png", "a", box), 3), (Roi("*", "b", box, {"participant": "P1"}), 4)]:
        save_rois(study, [roi])
        assert json.loads((folder / "study.json").read_text())["format_version"] == version
        assert saved_rois(open_study(folder))[-1] == roi
    assert open_study(folder).fingerprint == study.fingerprint
