"""ROIs that the editor has uploaded, read with what its form says."""

import uuid

import pytest
from PIL import Image

from analysis import GazediffError, Rectangle, Roi
from dashboard.state.roi_upload import columns_to_map, read_upload
from dashboard.state.uploads import uploaded_path
from tests.roi_support import TWO_IMAGES, box, covered

EMPTY_FORM = dict.fromkeys(("stimulus", "file_names", "coordinates", "background"), "")


def upload_named(name):
    upload = {"batch": str(uuid.uuid4()), "name": name}
    path = uploaded_path(**upload)
    path.parent.mkdir(parents=True)
    return upload, path


def read(upload, **choices):
    form = EMPTY_FORM | {"columns": [], "ignore_times": False} | choices
    return read_upload(TWO_IMAGES, upload | {"stimulus": "park", "choices": form})


def test_a_tables_columns_are_offered_and_mapped():
    upload, path = upload_named("rois.csv")
    path.write_text("aoi,links,top,right,bottom\nboat,100,100,300,200")
    assert columns_to_map(TWO_IMAGES, upload)["columns"] == ["aoi", "links", "top", "right", "bottom"]
    with pytest.raises(GazediffError, match="“left” under Columns"):
        read(upload)
    with pytest.raises(GazediffError, match="same role"):
        read(upload, columns=[["left", "links"], ["left", "top"]])
    assert list(read(upload, columns=[["left", "links"]])) == [
        Roi("park", "boat", Rectangle(200, 150, 100, 50))
    ]


def test_a_folder_of_masks_is_refused_in_the_forms_words():
    upload, path = upload_named("masks")
    path.mkdir()
    Image.fromarray(~box(100, 100, 300, 200)).save(path / "seg harbour.png")
    assert columns_to_map(TWO_IMAGES, upload)["columns"] == []
    with pytest.raises(GazediffError, match="“Mask background” set to “white”"):
        read(upload)
    file = read(upload, background="white", file_names="* {stimulus}")
    assert (file[0].stimulus, file[0].name) == ("harbour", "mask")
    assert (covered(file) == box(100, 100, 300, 200)).all()
