"""A picture that is replaced, in the study or in the folder that it was imported from."""

import os
import shutil

import pytest
from PIL import Image

from analysis import GazediffError, accept_pictures, add_participants, import_study, open_study
from analysis.study import known_pictures
from analysis.study.folder import last_change
from tests.support import ROOT, table_of


def paint(path, size_px=(600, 400), colour="blue"):
    Image.new("RGB", size_px, colour).save(path)


@pytest.fixture
def study(tmp_path):
    (tmp_path / "pictures").mkdir()
    paint(tmp_path / "pictures/scene.bmp")
    table_of({"P1": (1, 1)}).to_csv(tmp_path / "first.csv", index=False)
    table_of({"P2": (1, 1)}, seed=1).to_csv(tmp_path / "more.csv", index=False)
    return import_study(tmp_path / "first.csv", tmp_path / "study", stimuli=tmp_path / "pictures")


def test_a_replacement_of_the_same_size_and_date_is_refused_until_it_is_accepted(study, gazediff):
    picture, stamps = study.stimuli["scene"].picture, last_change(study.folder)
    before = picture.stat()
    paint(picture, colour="red")
    assert last_change(study.folder) != stamps  # So a running server notices too.
    os.utime(picture, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(GazediffError, match=r"'scene' has been replaced.*001-scene\.bmp.*--accept"):
        open_study(study.folder)
    assert "has been replaced" in gazediff("pictures", study.folder, fails=True)
    assert "Unchanged: 1 picture" in gazediff("pictures", study.folder, "--accept")
    assert open_study(study.folder).fingerprint == study.fingerprint


def test_a_larger_copy_is_accepted_and_other_proportions_are_not(study):
    paint(study.stimuli["scene"].picture, (600, 450))
    with pytest.raises(GazediffError, match=r"600x450.*other proportions"):
        accept_pictures(study.folder)
    paint(study.stimuli["scene"].picture, (1_000, 667))
    assert (accept_pictures(study.folder), accept_pictures(study.folder)) == (["scene"], [])
    assert open_study(study.folder).stimuli == study.stimuli


def test_opening_reads_a_picture_only_if_its_file_is_new(study, tmp_path, monkeypatch):
    read, sha256_of = [], known_pictures.sha256_of
    monkeypatch.setattr(known_pictures, "sha256_of", lambda path: read.append(path) or sha256_of(path))
    copy = shutil.copytree(study.folder, tmp_path / "copy")
    for folder in (study.folder, copy, copy):
        open_study(folder)
    assert read == [copy / "pictures/001-scene.bmp"]


@pytest.mark.parametrize(
    ("size_px", "colour", "difference"),
    [((660, 440), "blue", "660x440 pixels, not 600x400"), ((600, 400), "red", "changed or replaced")],
)
def test_gaze_is_not_added_while_another_picture_has_the_images_name(
    study, tmp_path, size_px, colour, difference
):
    paint(tmp_path / "pictures/scene.bmp", size_px, colour)
    with pytest.raises(GazediffError, match=difference):
        add_participants(study, tmp_path / "more.csv")
    (tmp_path / "pictures/scene.bmp").unlink()
    assert add_participants(study, tmp_path / "more.csv").levels("participant") == ["P1", "P2"]


def test_the_same_pixels_in_another_file_are_the_same_picture(study, tmp_path):
    (tmp_path / "pictures/scene.bmp").unlink()
    paint(tmp_path / "pictures/scene.png")
    assert add_participants(study, tmp_path / "more.csv").stimuli == study.stimuli


def test_format_2_opens_with_a_note_on_another_size_and_can_learn_its_pictures(tmp_path):
    folder = shutil.copytree(ROOT / "tests/formats/version2", tmp_path / "study")
    (picture,) = (folder / "pictures").iterdir()
    paint(picture, (120, 80))
    assert "may have been replaced" in open_study(folder).notes[-1]
    accept_pictures(folder)
    assert open_study(folder).notes == open_study(ROOT / "tests/formats/version2").notes
    paint(picture, (120, 80), "red")
    with pytest.raises(GazediffError, match="has been replaced"):
        open_study(folder)
