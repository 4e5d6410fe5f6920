"""Folders of masks or of ROI files, and what the names of files say about their images."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from analysis import GazediffError, Rectangle, Stimulus, read_rois, save_study, saved_rois
from tests.roi_support import TWO_IMAGES, box, covered, read_as, study_with

SIZE_PX = 60, 40
STUDY = study_with("old_park", "moon", size_px=SIZE_PX)
FACE, TEXT = box(5, 5, 20, 20, SIZE_PX), box(30, 10, 50, 30, SIZE_PX) & ~box(35, 15, 40, 20, SIZE_PX)
MASKS = {("harbour", "face"): FACE, ("harbour", "left_text"): TEXT, ("old_park", "face"): TEXT}
BOAT_IAS = "RECTANGLE 1 100 100 300 200 boat"


def folder_of(tmp_path, files):
    for name, content in files.items():
        path = tmp_path / "masks" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            path.write_text(content)
        else:
            Image.fromarray(content).save(path, "PNG")
    return tmp_path / "masks"


def laid_out(tmp_path, layout):
    files = {layout.format(stimulus=image, roi=name) + ".png": mask for (image, name), mask in MASKS.items()}
    return folder_of(tmp_path, files | {".hidden/moon.png": FACE, "Thumbs.db": "x"})


def pixels_of(rois):
    keys = {(roi.stimulus, roi.name) for roi in rois}
    on = {image: [roi for roi in rois if roi.stimulus == image] for image, _ in keys}
    return {(image, name): covered(on[image], name, SIZE_PX).tolist() for image, name in keys}


def as_lists(masks):
    return {key: mask.tolist() for key, mask in masks.items()}


@pytest.mark.parametrize(
    "layout",
    [
        "{roi}/{stimulus}",
        "{stimulus}/{roi}",
        "{stimulus}.jpg/{roi}",
        "{stimulus}_{roi}",
        "{roi}-{stimulus}",
        "deeper/{roi}/{stimulus}_mask",
    ],
)
def test_an_evident_layout_gives_each_masks_own_pixels(tmp_path, layout):
    file = read_rois(laid_out(tmp_path, layout), STUDY)
    assert pixels_of(file) == as_lists(MASKS)
    assert file.notes == ("masks has masks for face on 2 images and left_text on 1 image.",)


def test_another_layout_needs_a_pattern(gazediff, tmp_path):
    folder = laid_out(tmp_path, "{roi}/final/seg {stimulus} v2")
    study = save_study(replace(STUDY, fixations=STUDY.fixations.assign(x=9.0, y=9.0)), tmp_path / "study")
    assert "--file-names" in gazediff("rois", study.folder, "--add", folder, fails=True)
    gazediff("rois", study.folder, "--add", folder, "--file-names", "{roi}/*/seg {stimulus} v*")
    assert pixels_of(saved_rois(study)) == as_lists(MASKS)


def test_names_that_can_be_read_both_ways_are_refused(tmp_path):
    study, folder = (
        study_with("1", "2", size_px=SIZE_PX),
        folder_of(tmp_path, {"1/2.png": FACE, "2/2.png": TEXT}),
    )
    with pytest.raises(GazediffError, match=r"ROI '1' on image '2'.*ROI '2' on image '1'"):
        read_rois(folder, study)
    assert pixels_of(read_rois(folder, study, file_names="{stimulus}/{roi}")) == as_lists(
        {("1", "2"): FACE, ("2", "2"): TEXT}
    )
    with pytest.raises(GazediffError, match="named after image '2', but its folder after '1'"):
        read_rois(folder / "1" / "2.png", study)


def test_every_file_that_gives_no_roi_is_named(tmp_path):
    files = {
        "face/moon.png": FACE,
        "face/mars.png": FACE,
        "face/harbour.png": FACE & False,
        "README.txt": "x",
    }
    file = read_rois(folder_of(tmp_path, files), STUDY)
    assert pixels_of(file) == as_lists({("moon", "face"): FACE})
    assert all(name in " ".join(file.notes) for name in ("mars.png", "harbour.png", "README.txt"))


def test_a_label_keeps_its_name_where_it_is_the_only_one(tmp_path):
    files = {"harbour.png": np.uint8(FACE + 2 * TEXT), "moon.png": np.uint8(2 * FACE)}
    expected = {("harbour", "mask 1"): FACE, ("harbour", "mask 2"): TEXT, ("moon", "mask 2"): FACE}
    assert pixels_of(read_rois(folder_of(tmp_path, files), STUDY)) == as_lists(expected)


def test_the_masks_of_a_given_image_are_named_after_their_files(tmp_path):
    folder = folder_of(tmp_path, {"face.png": ~FACE, "text.png": ~TEXT})
    file = read_rois(folder, STUDY, "moon", background="white")
    assert pixels_of(file) == as_lists({("moon", "face"): FACE, ("moon", "text"): TEXT})


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ({"notes.txt": "x"}, {}, "has no masks"),
        ({"face/moon.png": FACE, "face/moon.bmp": TEXT}, {}, "both ROI 'face' on one image"),
        ({"a/face/moon.png": FACE, "b/face/harbour.png": FACE}, {}, "do not show which image"),
        ({"face/moon.png": "x"}, {}, "face/moon.png cannot be read as a picture"),
        ({"face/moon.png": FACE}, {"file_names": "m_{stimulus}"}, "No file in masks fits"),
        ({"face/moon.png": FACE}, {"file_names": "{stimulus}/{roi}"}, "no image 'face'"),
        ({"face/moon.png": FACE}, {"file_names": "{picture}"}, "has a field 'picture'"),
        ({"face/moon.png": FACE}, {"background": "grey"}, "background must be one of"),
    ],
)
def test_a_bad_folder_gets_a_message(tmp_path, files, options, message):
    with pytest.raises(GazediffError, match=message):
        read_rois(folder_of(tmp_path, files), STUDY, **options)


def test_a_folder_with_a_file_of_shapes_for_each_picture(tmp_path):
    files = {"park.ias": BOAT_IAS, "harbour_aois.ias": BOAT_IAS, "mars.ias": BOAT_IAS, "park.png": FACE}
    file = read_rois(folder_of(tmp_path, files), TWO_IMAGES)
    assert [roi.stimulus for roi in file] == ["harbour", "park"]
    assert ["park.png" in file.notes[0], "no image 'mars'" in file.notes[1]] == [True, True]


def test_a_file_that_is_named_after_one_image_and_names_another_is_refused(tmp_path):
    content = {"imagePath": "harbour.jpg", "shapes": [{"label": "a", "points": [[9, 9], [50, 9], [9, 70]]}]}
    with pytest.raises(
        GazediffError, match="named after image 'park', but says that its shapes are on 'harbour'"
    ):
        read_as(tmp_path / "park.json", content)
    with pytest.raises(GazediffError, match="named after image 'park'"):
        read_rois(tmp_path, TWO_IMAGES)


def test_a_template_on_the_screen_follows_each_pictures_place(tmp_path):
    lefts = {"harbour": 0, "park": 50}
    stimuli = {
        name: Stimulus(name, 600, 400, on_screen_px=(left, 0, 600, 400)) for name, left in lefts.items()
    }
    file = read_as(tmp_path / "all.ias", BOAT_IAS, replace(TWO_IMAGES, stimuli=stimuli), stimulus="*")
    assert [roi.shape for roi in file] == [Rectangle(200, 150, 100, 50), Rectangle(150, 150, 100, 50)]


def test_a_template_is_drawn_on_the_one_image_that_it_names(tmp_path):
    study = replace(TWO_IMAGES, stimuli={**TWO_IMAGES.stimuli, "wide": Stimulus("wide", 1200, 400)})
    file = read_as(tmp_path / "wide.csv", "aoi,x,y,w,h\nboat,200,100,400,100", study, stimulus="*")
    assert file[0].shape == Rectangle(200, 150, 100, 50)
    with pytest.raises(GazediffError, match="a template is drawn on one image"):
        read_as(tmp_path / "a.csv", "image,x,y,r\npark,50,50,9\nharbour,90,90,9", stimulus="*")
