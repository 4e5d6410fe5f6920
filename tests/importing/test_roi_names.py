"""Names of ROIs that differ only in letter case or spacing."""

import pytest

from analysis import GazediffError, Rectangle, Roi, save_rois, save_study, saved_rois, table
from tests.roi_support import read_as
from tests.support import study_of, table_of, within

LEFT, RIGHT = Rectangle(200, 200, 100, 100), Rectangle(400, 200, 100, 100)
STUDY = study_of(table_of(within(1, 1), stimuli=("harbour", "park")))


def names_tested(rois):
    rows = table(STUDY, "roi", rois)
    return set(rows["roi"]) - {"elsewhere"}


@pytest.mark.parametrize("spelling", ["left eye", "LeftEye", "left_eye", "Left  eye", "Left\xa0eye"])
def test_two_spellings_on_two_pictures_are_tested_as_one(spelling):
    rois = [Roi("harbour", "Left eye", LEFT), Roi("harbour", "nose", RIGHT), Roi("park", spelling, LEFT)]
    assert names_tested(rois) == {"Left eye", "nose"}


def test_a_gap_between_digits_tells_names_apart():
    rois = [Roi("harbour", "word 1 2", LEFT), Roi("harbour", "word 12", RIGHT)]
    assert names_tested(rois) == {"word 1 2", "word 12"}


def test_two_spellings_on_one_picture_are_refused():
    with pytest.raises(GazediffError, match="'A' on image 'park' and 'a' differ only"):
        names_tested([Roi("park", "A", LEFT), Roi("park", "a", RIGHT)])


def test_saving_replaces_another_spelling(tmp_path):
    study = save_study(STUDY, tmp_path / "study", [Roi("park", "Face", LEFT)])
    save_rois(study, [Roi("park", "face", RIGHT)])
    assert saved_rois(study) == (Roi("park", "face", RIGHT),)


def test_a_file_takes_one_spelling_and_says_so(tmp_path):
    text = "image,aoi,left,top,right,bottom\npark,Face,1,1,9,9\npark,face,5,5,20,20\npark,LEFT EYE,1,1,9,9"
    saved = [Roi("harbour", "left eye", LEFT), Roi("park", "FACE", LEFT)]
    file = read_as(tmp_path / "rois.csv", text, save_study(STUDY, tmp_path / "study", saved))
    assert [roi.name for roi in file] == ["Face", "Face", "left eye"]
    assert "'face' as 'Face' and 'LEFT EYE' as 'left eye'" in file.notes[0]
