"""Tables of ROIs with columns of the trials, slots that are filled by a column, and their way through the editor."""

from dataclasses import replace

import pytest

from analysis import (
    GazediffError,
    Rectangle,
    Roi,
    Stimulus,
    empty_slots,
    fill_slots,
    remove_rois,
    save_rois,
    save_study,
    saved_rois,
)
from analysis.interface.rois import rois_to_csv, rois_to_json, slot_notes
from dashboard.state.roi_entries import edited_roi, entries_on
from tests.library.test_rois_by_trial import BY_SIDE, LEFT, RIGHT, STUDY, WORKED, dwell_ms, slots
from tests.roi_support import read_as

TABLE = """side,roi,left,top,right,bottom
left,threat,50,100,250,300
left,neutral,350,100,550,300
right,threat,350,100,550,300
right,neutral,50,100,250,300
"""


@pytest.fixture
def read(tmp_path):
    return lambda text, study=STUDY, **options: read_as(tmp_path / "rois.txt", text, study, **options)


@pytest.fixture
def drawn(tmp_path):
    return save_study(STUDY, tmp_path / "study", [Roi("pair", "left", LEFT), Roi("pair", "right", RIGHT)])


def test_four_rows_serve_every_display(read):
    file = read(TABLE.replace("side,", "Side,").replace("\nleft,", "\nLEFT,"), fallback="pair")
    assert list(file) == BY_SIDE
    assert file.notes == ("rois.txt: the ROIs vary with 'side'. They hold on 3 of 4 trials.",)


def test_a_column_of_another_name_can_be_mapped(read):
    assert list(read(TABLE.replace("side,", "seite,"), columns={"where:side": "seite"})) == BY_SIDE


def test_beside_an_image_an_empty_cell_means_any_trial(read):
    file = read("image,trial,roi,cx,cy,radius\npair,2.0,cup,150,200,9\npair,,pot,450,200,9\npair,7,pan,9,9,9")
    assert [(roi.stimulus, roi.where) for roi in file] == [("pair", (("trial", "2"),)), ("pair", ())]
    assert "no 'trial 7'. Left out: 1 shape" in file.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TABLE.replace("side,", "sid,"), "no column 'sid'. If it is their 'side'"),
        (TABLE.replace("side,", "seite,"), "no column 'seite'. If it is their 'side'"),
        (
            TABLE.replace("side,", "seite,").replace("\nleft", "\nlinks"),
            "several names, depending on 'seite'",
        ),
        (TABLE.replace("side,", "where:sde,"), "no column 'sde', only"),
        (TABLE.replace("\nright,neutral", "\nrigth,neutral"), "line 5: no trial has 'rigth' in 'side'"),
        (
            "side,on_left,roi,cx,cy,radius\nleft,neutral,cup,99,99,9",
            "none has on_left = neutral and side = left",
        ),
    ],
)
def test_a_slip_is_refused_by_name(read, text, message):
    with pytest.raises(GazediffError, match=message):
        read(text, fallback="pair")


def test_on_pictures_of_different_sizes_a_row_goes_on_those_that_have_its_trials(read):
    study = replace(STUDY, stimuli={**STUDY.stimuli, "other": Stimulus("other", 900, 700)})
    file = read(TABLE, study)
    assert [roi.stimulus for roi in file].count("other") == 2
    assert dwell_ms(file, study) == WORKED


@pytest.mark.parametrize("written", [rois_to_csv, rois_to_json])
def test_an_export_is_read_back_the_same(read, written):
    study = replace(STUDY, fixations=STUDY.fixations.assign(shape=STUDY.fixations["side"]))
    rois = [
        *slots("on_left", "threat=side; neutral"),
        Roi("*", "cup", LEFT, {"shape": "left", "participant": "P1"}),
        Roi("pair", "pot", RIGHT),
    ]
    assert list(read(written(rois), study)) == rois


@pytest.mark.parametrize(
    ("columns", "otherwise"),
    [({"left": "on_left", "Right": "on_right"}, ""), ({"threat": "side"}, "neutral")],
)
def test_slots_drawn_on_one_image_serve_all(drawn, columns, otherwise):
    fill_slots(drawn, columns, otherwise)
    assert dwell_ms(None, drawn) == WORKED
    assert slot_notes(drawn)[0].endswith("on 3 of 4 trials.")
    empty_slots(drawn, ["left", "right"])
    assert dwell_ms(None, drawn)["P2", "2"] == {"left": 100, "right": 200, "elsewhere": 40}
    remove_rois(drawn, ["left"])
    assert saved_rois(drawn) == (Roi("*", "right", RIGHT),)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"lft": "on_left"}, "No shape is named 'lft'"),
        ({"left": "on_lft"}, "no column 'on_lft'"),
        ({"left": "side"}, "'side' names the slot that something is in"),
    ],
)
def test_a_slip_in_filling_changes_nothing(drawn, columns, message):
    before = saved_rois(drawn)
    with pytest.raises(GazediffError, match=message):
        fill_slots(drawn, columns)
    assert saved_rois(drawn) == before


def test_a_corrected_table_replaces_the_old_one_whatever_its_trials(drawn):
    save_rois(drawn, [Roi("pair", "threat", LEFT), Roi("*", "neutral", LEFT, {"trial": 1})])
    save_rois(drawn, BY_SIDE)
    assert [roi for roi in saved_rois(drawn) if roi.name in ("threat", "neutral")] == BY_SIDE


def test_the_editor_moves_a_slot_on_every_image_and_leaves_a_tables_rows_alone():
    left, right = slots("on_left", "on_right")
    entry, _ = entries_on([left, right, *BY_SIDE], ["other"])["other"]
    moved = edited_roi("other", entry | {"rectangle": entry["rectangle"] | {"cx": 160}})
    assert moved == replace(left, shape=Rectangle(160, 200, 100, 100))
