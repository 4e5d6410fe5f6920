"""Tables of ROIs whose columns have other names, or say more than a shape."""

import pytest

from analysis import Ellipse, GazediffError, Polygon, Rectangle, Roi, save_study, saved_rois
from tests.roi_support import TWO_IMAGES, read_as

BOAT = Roi("park", "boat", Rectangle(200, 150, 100, 50))
GERMAN = "Meine Flächen\n\nBild;Ding;links;oben;rechts;unten\npark;boat;100;100;300;200"
ROLES = {
    "stimulus": "Bild",
    "roi": "Ding",
    "left": "links",
    "top": "oben",
    "right": "rechts",
    "bottom": "unten",
}
EDGES = "image,aoi,left,top,right,bottom"


@pytest.fixture
def read(tmp_path):
    return lambda text, **options: read_as(tmp_path / "rois.csv", text, **options)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        (GERMAN, ROLES),
        ("park,boat,100,100,300,200", dict(zip(ROLES, range(1, 7), strict=True))),
        ("image,aoi,x,y,w,h\npark,boat,200,150,200,100", {"cx": "x", "cy": "y"}),
        (
            f"{EDGES},a,b,c,d\npark,boat,1,1,9,9,100,100,200,100",
            {"x": "a", "y": "b", "width": "c", "height": "d"},
        ),
        (f"{EDGES},kind\npark,7,100,100,300,200,boat", {"aoi": "kind"}),
        ("image,aoi,a,b,c,d\npark,boat,100,100,300,200", {"y2": "d", "x1": "a", "x2": "c", "y1": "b"}),
    ],
    ids=["other names", "no header", "centres", "over known names", "the name alone", "corners in any order"],
)
def test_mapped_columns_give_the_shape(read, text, columns):
    assert list(read(text, columns=columns)) == [BOAT]


def test_mapped_points_and_radii(read):
    (polygon,) = read("image,aoi,rand\npark,a,10 10 90 20 40 70", columns={"points": "rand"})
    (circle,) = read("image,aoi,x,y,size\npark,a,50,60,20", columns={"radius": "size"})
    assert (polygon.shape, circle.shape) == (Polygon([(10, 10), (90, 20), (40, 70)]), Ellipse(50, 60, 20, 20))


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({}, "--map left=COLUMN"),
        ({"left": "links", "top": "oben", "right": "rechts"}, "no column 'bottom'"),
        (ROLES | {"left": "linke"}, "no column 'linke'. Its columns are 'bild'"),
        (ROLES | {"left": 9}, "no column '9'"),
        (ROLES | {"left": "oben"}, "twice"),
        ({"west": "links"}, "no role 'west'"),
    ],
)
def test_a_bad_map_gets_a_message(read, columns, message):
    with pytest.raises(GazediffError, match=message):
        read(GERMAN, columns=columns)


def test_the_command_takes_a_map(gazediff, tmp_path):
    study = save_study(TWO_IMAGES, tmp_path / "study")
    (tmp_path / "rois.csv").write_text(GERMAN, encoding="utf-8")
    gazediff(
        "rois",
        study.folder,
        "--add",
        tmp_path / "rois.csv",
        *(f"--map={role}={ROLES[role]}" for role in ROLES),
    )
    assert saved_rois(study) == (BOAT,)


def test_a_size_that_contradicts_the_edges_is_refused_until_one_is_chosen(read):
    text = f"{EDGES},width,height\npark,boat,100,100,300,200,240,120"
    with pytest.raises(GazediffError, match="200x100, but its width and height say 240x120"):
        read(text)
    assert list(read(text, columns={"right": "right"})) == [BOAT]
    assert read(text, columns={"width": "width"})[0].shape == Rectangle(220, 160, 120, 60)


@pytest.mark.parametrize("column", ["TRIAL_INDEX", "subject", "frame", "Time [ms]"])
def test_an_roi_that_differs_between_trials_or_moments_is_not_their_union(read, column):
    eyes = [f"park,eyes,{left},10,{left + 20},30,{number}" for number in (1, 2) for left in (10, 50)]
    car = [f"park,car,{50 * number},10,300,30,{number}" for number in (1, 2)]
    file = read("\n".join([f"{EDGES},{column}", *eyes, *car]))
    assert [roi.name for roi in file] == ["eyes", "eyes"]
    assert f"'car' on image 'park' changes with '{column.lower()}'" in file.notes[-1]


@pytest.mark.parametrize(
    ("header", "whole", "late"),
    [("start_time,end_time", "0,5000", "500,5000"), ("onset (s),offset (s)", "0,5", "1,5")],
)
def test_a_row_with_times_counts_only_if_they_span_the_trial(read, header, whole, late):
    text = f"{EDGES},{header}\nharbour,boat,100,100,300,200,{whole}\nharbour,flag,10,10,30,20,{late}"
    assert [roi.name for roi in read(text)] == ["boat"]
    assert [roi.name for roi in read(text, ignore_times=True)] == ["boat", "flag"]


def test_rows_that_move_an_roi_are_not_joined_even_without_their_times(read):
    text = f"{EDGES},start_ms,end_ms\npark,car,10,10,30,20,0,500\npark,car,50,10,70,20,500,900"
    with pytest.raises(GazediffError, match="changes with 'start_ms'"):
        read(text, ignore_times=True)


def test_a_report_of_several_pictures_does_not_go_on_one(read):
    text = "TRIAL_INDEX,shown,IA_LABEL,IA_LEFT,IA_TOP,IA_RIGHT,IA_BOTTOM\n"
    text += "1,park,boat,100,100,300,200\n2,harbour,sail,10,10,30,20"
    with pytest.raises(GazediffError, match="--map stimulus=COLUMN"):
        read(text, fallback="park")
    assert [roi.stimulus for roi in read(text, columns={"stimulus": "shown"})] == ["park", "harbour"]
