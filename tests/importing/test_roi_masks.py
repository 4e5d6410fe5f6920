import io
import json
from base64 import b64encode

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

from analysis import GazediffError, read_rois, save_rois, save_study, saved_rois
from analysis.study.rois.region import MAX_POLYGON_POINTS
from tests.roi_support import CENTRED, TWO_IMAGES, box, covered, read_as, study_with

BOAT, SAIL = box(100, 100, 300, 200), box(300, 40, 380, 200)


def painted(background, *areas, dtype=np.uint8):
    pixels = np.full((*BOAT.shape, *np.shape(background)), background, dtype)
    for area, colour in areas:
        pixels[area] = colour
    return Image.fromarray(pixels)


def with_palette(picture, palette):
    picture.putpalette(palette)
    return picture


@pytest.mark.parametrize("seed", range(40))
def test_a_random_mask_comes_back_pixel_for_pixel(tmp_path, seed):
    rng = np.random.default_rng(seed)
    size_px = tuple(rng.integers(3, 30, 2).tolist())
    values = rng.choice(np.arange(1, 255), rng.integers(1, 5), replace=False)
    labels = rng.choice(values, size_px[::-1]) * (rng.random(size_px[::-1]) < rng.uniform(0.3, 0.98))
    study = study_with(size_px=size_px)
    file = read_as(tmp_path / "m.png", Image.fromarray(labels.astype(np.uint8)), study)
    present = np.unique(labels[labels > 0])
    for value in present:
        name = f"m {value}" if len(present) > 1 else "m"
        assert np.array_equal(covered(file, name, size_px), labels == value)


def test_holes_and_islands_survive_saving(tmp_path):
    mask = BOAT & ~box(120, 120, 200, 180) | box(140, 140, 150, 150) | box(0, 0, 1, 1) | box(590, 0, 600, 400)
    study = save_study(TWO_IMAGES, tmp_path / "study")
    save_rois(study, read_as(tmp_path / "park.png", Image.fromarray(mask), study))
    assert len(saved_rois(study)) == 4
    assert np.array_equal(covered(saved_rois(study), "mask"), mask)


def test_an_outline_too_long_for_one_polygon_is_split(tmp_path):
    mask = BOAT & (np.random.default_rng(0).random(BOAT.shape) < 0.9)
    file = read_as(tmp_path / "park.png", Image.fromarray(mask))
    points = [len(roi.shape.points) for roi in file]
    assert max(points) <= MAX_POLYGON_POINTS < sum(points)
    assert np.array_equal(covered(file), mask)


@pytest.mark.parametrize(
    ("suffix", "picture"),
    [
        ("png", painted(0, (BOAT, 1))),
        ("bmp", Image.fromarray(BOAT)),
        ("gif", painted(0, (BOAT, 255))),
        ("PNG", painted((255, 255, 255), (BOAT, (200, 0, 0)))),
        ("png", painted((9, 9, 9, 0), (BOAT, (0, 0, 0, 100)))),
        ("png", painted((0, 0, 0, 255), (BOAT, (255, 255, 255, 255)))),
        ("png", with_palette(painted(1, (BOAT, 0)), [255, 255, 255, 0, 0, 0])),
        ("png", painted(0, (BOAT, 40_000), dtype=np.uint16)),
        ("tif", painted(0, (BOAT, 1), dtype=np.float32)),
        ("jpg", painted(0, (BOAT, 255))),
        ("png", painted(0, (BOAT, 255)).resize((300, 200), Image.Resampling.NEAREST)),
        ("png", painted(0, (box(99, 100, 301, 200), 60), (BOAT, 255))),
    ],
    ids=str.split("ones bits gif on-white clear opaque palette deep float jpeg half-size soft-edge"),
)
def test_one_roi_in_any_kind_of_picture(tmp_path, suffix, picture):
    file = read_as(tmp_path / f"boat.{suffix}", picture, stimulus="harbour")
    assert [(roi.stimulus, roi.name) for roi in file] == [("harbour", "boat")]
    assert np.array_equal(covered(file), BOAT)


@pytest.mark.parametrize(
    ("picture", "names"),
    [
        (painted(0, (BOAT, 1), (SAIL, 2)), ("1", "2")),
        (painted(0, (BOAT, 300), (SAIL, 301), dtype=np.uint16), ("300", "301")),
        (painted((0, 0, 0), (BOAT, (255, 0, 0)), (SAIL, (255, 255, 255))), ("#ff0000", "255")),
        (painted((255, 255, 255), (BOAT, (0, 0, 0)), (SAIL, (0, 0, 255))), ("0", "#0000ff")),
        (with_palette(painted(0, (BOAT, 1), (SAIL, 2)), [0, 0, 0] + [9, 9, 9] * 2), ("1", "2")),
    ],
)
def test_each_label_is_an_roi(tmp_path, picture, names):
    file = read_as(tmp_path / "park.png", picture)
    assert len(file) == 2
    assert np.array_equal(covered(file, f"mask {names[0]}"), BOAT)
    assert np.array_equal(covered(file, f"mask {names[1]}"), SAIL)


def test_blends_of_two_colours_are_no_labels(tmp_path):
    picture = painted((0, 0, 0), (BOAT, (255, 0, 0)), (SAIL, (128, 0, 0))).filter(ImageFilter.GaussianBlur(1))
    file = read_as(tmp_path / "park.png", picture)
    assert {roi.name for roi in file} == {"mask #ff0000", "mask #800000"}
    # The sail's colour is also that of the boat's blurred edge.
    assert not covered(file, "mask #800000")[:, :295].any()
    assert (covered(file, "mask #ff0000") != BOAT).sum() < 0.03 * BOAT.sum()
    assert "soft edges" in file.notes[0]


def test_a_patch_that_compression_has_blurred_is_not_lost(tmp_path):
    picture = painted((0, 0, 0), (BOAT, (255, 0, 0)))
    ImageDraw.Draw(picture).ellipse((403, 303, 415, 315), (0, 255, 0))
    with pytest.raises(GazediffError, match="too blurred"):
        read_as(tmp_path / "park.jpg", picture)


def test_black_on_white_is_refused_until_the_background_is_said(tmp_path):
    path, picture = tmp_path / "park.png", Image.fromarray(~BOAT)
    with pytest.raises(GazediffError, match=r"--background white.*--background black"):
        read_as(path, picture)
    assert np.array_equal(covered(read_as(path, picture, background="white")), BOAT)
    assert np.array_equal(covered(read_as(path, picture, background="black")), ~BOAT)


def test_a_mask_of_the_whole_screen_moves_onto_the_picture(tmp_path):
    file = read_as(tmp_path / "park.png", Image.fromarray(box(300, 300, 500, 400, (1000, 800))), CENTRED)
    assert np.array_equal(covered(file), BOAT)


@pytest.mark.parametrize(
    ("path", "stimulus", "found"),
    [
        ("Park.png", None, ("park", "mask")),
        ("park_old boat.png", None, ("park", "old boat")),
        ("park_2_boat.png", None, ("park_2", "boat")),
        ("mask-park.png", None, ("park", "mask")),
        ("park.jpg/boat.png", None, ("park", "boat")),
        ("park_boat.png", "park", ("park", "boat")),
        ("park.png", "harbour", ("harbour", "park")),
    ],
)
def test_the_files_name_gives_the_image_and_the_roi(tmp_path, path, stimulus, found):
    (roi,) = read_as(tmp_path / path, Image.fromarray(BOAT), study_with("park", "park_2"), stimulus=stimulus)
    assert (roi.stimulus, roi.name) == found


@pytest.mark.parametrize(
    ("picture", "message"),
    [
        (painted(0), "holds no ROI"),
        (Image.fromarray(np.random.default_rng(0).integers(0, 255, (40, 60, 3), np.uint8)), "photograph"),
        (Image.fromarray(np.random.default_rng(0).random((800, 1200)) < 0.5), "too speckled"),
        (Image.fromarray(BOAT.T), "400x600 pixels, and the study's picture has 600x400"),
        ("no picture", "cannot be read as a picture"),
    ],
    ids=["empty", "photograph", "noise", "turned", "text"],
)
def test_what_is_no_mask_of_the_image_is_refused(tmp_path, picture, message):
    with pytest.raises(GazediffError, match=message):
        read_as(tmp_path / "park.png", picture)


def test_later_pages_are_not_passed_over(tmp_path):
    Image.fromarray(BOAT).save(tmp_path / "park.tif", save_all=True, append_images=[Image.fromarray(SAIL)])
    with pytest.raises(GazediffError, match="several pages"):
        read_rois(tmp_path / "park.tif", TWO_IMAGES)


@pytest.mark.parametrize(("suffix", "options"), [("tif", {"compression": "jpeg"}), ("webp", {})])
def test_compression_of_a_dark_mask_adds_no_labels(tmp_path, suffix, options):
    area = box(101, 103, 299, 197)
    painted(0, (area, 100)).save(tmp_path / f"park.{suffix}", **options)
    file = read_rois(tmp_path / f"park.{suffix}", TWO_IMAGES)
    assert {roi.name for roi in file} == {"mask"}
    assert np.array_equal(covered(file), area)


def test_sixteen_bits_may_hold_a_soft_edge_or_labels(tmp_path):
    soft = painted(0, (box(99, 100, 301, 200), 15_000), (BOAT, 65_535), dtype=np.uint16)
    file = read_as(tmp_path / "park.png", soft)
    assert {roi.name for roi in file} == {"mask"}
    assert np.array_equal(covered(file), BOAT)
    labelled = painted(0, (SAIL, 3), (BOAT, 65_535), dtype=np.uint16)
    assert {roi.name for roi in read_as(tmp_path / "park.png", labelled)} == {"mask 3", "mask 65535"}


def test_a_labelme_mask_without_a_corner_is_refused(tmp_path):
    painted(255).save(content := io.BytesIO(), "PNG")
    shape = {
        "shape_type": "mask",
        "points": [[np.inf, 0], [9, 9]],
        "mask": b64encode(content.getvalue()).decode(),
    }
    with pytest.raises(GazediffError, match="shape 1 is not as LabelMe writes it"):
        read_as(tmp_path / "park.json", json.dumps({"shapes": [shape]}))
