"""Other programs' files of ROIs. Masks have tests of their own."""

import base64
import gzip
import io
import json
import math
from dataclasses import astuple

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from analysis import Ellipse, GazediffError, Polygon, Rectangle, Roi, read_rois
from analysis.importing.areas import rois_of
from tests.roi_support import CENTRED, TWO_IMAGES, box, covered, read_as, study_with

BOAT = Rectangle(200, 150, 100, 50)
CORNERS = [[100, 100], [300, 100], [300, 200], [100, 200]]
EDGES = "image,aoi,left,top,right,bottom\n"
VIA_BOAT = {"name": "rect", "x": 100, "y": 100, "width": 200, "height": 100}


@pytest.fixture
def read(tmp_path):
    return lambda content, *study, **options: read_as(tmp_path / "rois", content, *study, **options)


def shapes_of(file):
    return [roi.shape for roi in file]


def labelme(*shapes, size_px=(600, 400), image="..\\pictures\\Harbour.JPG"):
    entries = [{"label": "boat", "shape_type": kind, "points": points} for kind, points in shapes]
    return {"shapes": entries, "imagePath": image, "imageWidth": size_px[0], "imageHeight": size_px[1]}


def labelme_xml(*objects):
    size = "<imagesize><nrows>\n400\n</nrows><ncols>600</ncols></imagesize>"
    entries = "".join(f"<object><name>\nboat\n</name>{each}</object>" for each in objects)
    return (
        f'<?xml version="1.0"?><annotation><filename>\nharbour.jpg\n</filename>{entries}{size}</annotation>'
    )


XML_BOAT = "<polygon>" + "".join(f"<pt><x>\n{x}\n</x><y>{y}</y></pt>" for x, y in CORNERS) + "</polygon>"


def via(*regions):
    entries = [{"shape_attributes": shape, "region_attributes": labels} for shape, labels in regions]
    return {"harbour.jpg12": {"filename": "harbour.jpg", "size": 12, "regions": entries}}


VIA_3_ATTRIBUTES = {"4": {"aname": "Thing", "type": 3, "options": {"0": "sail", "1": "boat"}}}


def via_3(*regions):
    return {
        "attribute": VIA_3_ATTRIBUTES,
        "file": {"7": {"fname": "harbour.jpg"}},
        "view": {"2": {"fid_list": [7]}},
        "metadata": {
            f"m{n}": {"vid": "2", "z": [], "xy": xy, "av": {"4": "1"}} for n, xy in enumerate(regions)
        },
    }


def coco(*annotations, size_px=(600, 400)):
    images = [{"id": 5, "file_name": "val/harbour.jpg", "width": size_px[0], "height": size_px[1]}]
    return {
        "images": [*images, {"id": 6, "file_name": "moon.jpg"}],
        "categories": [{"id": 3, "name": "boat"}],
        "annotations": [{"image_id": "5", "category_id": 3.0} | each for each in annotations],
    }


def tobii(name, *keyframes):
    text = f"AOI name: {name}\n\nNumber of Keyframes: {len(keyframes)}\nNumber of Vertices: 4\n\n"
    for is_active, points in keyframes:
        rows = "".join(f"{x}\t{y}\n".replace(".", ",") for x, y in points)
        text += f"Keyframe timestamp = 00:00:00.000\nActive: {is_active}\n\nX\tY\n\n{rows}\n"
    return text


def quoted(value):
    return '"' + json.dumps(value).replace('"', '""') + '"'


BOAT_FILES = {
    "edges": EDGES + "harbour,boat,100,100,300,200",
    "size": "Media name;AOI name;X [px];Y [px];Width;Height\nharbour.png;boat;100;100;200,0;100",
    "left and size": "file,label,bbox_left,bbox_top,bbox_w,bbox_h\nharbour,boat,100,100,200,100",
    "from 1": "stimulus,name,x1,y1,x2,y2\nharbour,boat,300,200,100,100",
    "from 0": "stimulus,name,x0,x1,y0,y1\nharbour,boat,100,300,100,200",
    "corner and size": "stimulus,name,x0,y0,w,h\nharbour,boat,100,100,200,100",
    "four corners": "img,roi,x1,y1,x2,y2,x3,y3,x4,y4\nharbour,boat,100,100,300,100,300,200,100,200",
    "centre": "picture,region,center_x,center_y,width,height\nharbour,boat,200,150,200,100",
    "own size too": "image,aoi,left,top,right,bottom,width,height\nharbour,boat,100,100,300,200,200,100",
    "detection": "filename,width,height,class,xmin,ymin,xmax,ymax\nharbour.jpg,1200,800,boat,200,200,600,400",
    "bracketed": f'image,aoi,vertices\nharbour,boat,"{CORNERS}"',
    "like an ias": "shape\tleft\ttop\tright\tbottom\tname\nRECTANGLE\t100\t100\t300\t200\tboat",
    "ias": "# areas\nRECTANGLE 1 100 100 300 200 boat",
    "labelme": labelme(("rectangle", [[300, 200], [100, 100]])),
    "labelme before shape types": {"shapes": [{"label": "boat", "points": CORNERS}], "imagePath": "harbour"},
    "labelme xml": labelme_xml(XML_BOAT),
    "via 1": {
        "a": {
            "filename": "harbour.jpg",
            "regions": {"0": {"shape_attributes": VIA_BOAT, "region_attributes": {"what": "boat"}}},
        }
    },
    "via 2": via((VIA_BOAT, {"name": "boat"})),
    "via 2 project": {
        "_via_settings": {},
        "_via_img_metadata": via((VIA_BOAT, {"kind": {"1": True, "2": False}})),
        "_via_attributes": {"region": {"kind": {"type": "checkbox", "options": {"1": "boat", "2": "sail"}}}},
    },
    "via 2 csv": "#filename,file_size,file_attributes,region_count,region_id,region_shape_attributes,"
    f'region_attributes\npark.jpg,9,"{{}}",0,0,"{{}}","{{}}"\n'
    f'harbour.jpg,12,"{{}}",1,0,{quoted(VIA_BOAT)},{quoted({"name": "boat"})}',
    "via 3": via_3([2, 100, 100, 200, 100], []),
    "via 3 csv": f"# Notes\n# ATTRIBUTE = {json.dumps(VIA_3_ATTRIBUTES, separators=(',', ':'))}\n"
    "# CSV_HEADER = metadata_id,file_list,flags,temporal_coordinates,spatial_coordinates,metadata\n"
    f'"m1",{quoted(["harbour.jpg"])},0,"[]","[2,100,100,200,100]",{quoted({"4": "1"})}\n',
    "coco box": coco({"bbox": [100, 100, 200, 100], "segmentation": []}),
    "coco polygon": coco({"bbox": [0, 0, 9, 9], "segmentation": [np.ravel(CORNERS).tolist()]}),
    "coco flat polygon": coco({"segmentation": np.ravel(CORNERS).tolist()}),
    "coco runs": coco({"segmentation": {"size": [4, 6], "counts": [5, 1, 3, 1, 14]}}),
    "tobii keyframes": tobii("boat", (True, np.add(CORNERS, 0.25).tolist())),
    "tobii lines": "boat\t100,100\t300,100\t300,200\t100,200\t\n",
}


@pytest.mark.parametrize("content", BOAT_FILES.values(), ids=BOAT_FILES)
def test_every_format_gives_the_same_boat_plain_or_gzipped(tmp_path, content):
    file = read_as(tmp_path / "rois", content, fallback="harbour")
    assert [(roi.stimulus, roi.name) for roi in file] == [("harbour", "boat")]
    assert np.array_equal(covered(file), box(100, 100, 300, 200))
    (tmp_path / "rois.gz").write_bytes(gzip.compress((tmp_path / "rois").read_bytes()))
    assert read_rois(tmp_path / "rois.gz", TWO_IMAGES, fallback="harbour") == file


def test_a_workbook_and_a_gzipped_mask(tmp_path):
    pd.read_csv(io.StringIO(BOAT_FILES["edges"])).to_excel(tmp_path / "rois.xlsx", index=False)
    assert shapes_of(read_rois(tmp_path / "rois.xlsx", TWO_IMAGES)) == [BOAT]
    with gzip.open(tmp_path / "park_boat.png.gz", "wb") as file:
        file.write(png_of(box(100, 100, 300, 200)))
    (roi,) = read_rois(tmp_path / "park_boat.png.gz", TWO_IMAGES)
    assert (roi.stimulus, roi.name, sorted(roi.shape.corners.tolist())) == ("park", "boat", sorted(CORNERS))


def test_a_gzipped_file_that_is_cut_short_or_too_large_is_refused(tmp_path, monkeypatch):
    packed = gzip.compress(b"a" * 2_000)
    monkeypatch.setattr("analysis.importing.roi_files.reading.MAX_ROI_FILE_BYTES", 1_000)
    for content, message in ((packed, "larger than the limit"), (packed[:15], "cut short")):
        (tmp_path / "rois.gz").write_bytes(content)
        with pytest.raises(GazediffError, match=message):
            read_rois(tmp_path / "rois.gz", TWO_IMAGES)


# What is particular to each format


def png_of(mask):
    buffer = io.BytesIO()
    Image.fromarray(mask.astype(np.uint8)).save(buffer, "PNG")
    return buffer.getvalue()


def test_a_tables_rows_may_differ_in_shape(read):
    rows = "park,a,Oval,100,100,200,100,,30,old\npark,b,,50,60,,,20,,\npark,c,,,,,,,,"
    file = read("image,aoi,shape,x,y,w,h,r,angle,remark\n" + rows)
    assert shapes_of(file) == [Ellipse(200, 150, 100, 50, 30), Ellipse(50, 60, 20, 20)]
    assert "'remark' is not used" in file.notes[0]
    assert "line 4: ROI 'c' on image 'park' has no position" in file.notes[1]


def test_labelme_shapes_of_every_type(read):
    turned = [[20, 10], [40, 30], [30, 40], [10, 20]]
    flat = [(kind, CORNERS[:2]) for kind in ("point", "points", "line", "linestrip", "cuboid")]
    file = read(labelme(("circle", [[50, 60], [80, 100]]), ("oriented_rectangle", turned), *flat))
    assert shapes_of(file) == [Ellipse(50, 60, 50, 50), Polygon(turned)]
    assert [f"'{kind}'" in note for (kind, _), note in zip(flat, file.notes, strict=True)] == [True] * 5


def test_a_labelme_mask_lies_in_its_box(read):
    ring = box(100, 50, 130, 70) & ~box(105, 55, 110, 65)
    content = labelme(("mask", [[100, 50], [129, 69]]))
    content["shapes"][0]["mask"] = base64.b64encode(png_of(ring[50:70, 100:130])).decode()
    assert np.array_equal(covered(read(content)), ring)


def test_labelme_xml_names_what_it_cannot_give(read):
    deleted = "<deleted>1</deleted>" + XML_BOAT.replace("300", "500")
    file = read(labelme_xml(XML_BOAT, deleted, "<segm><mask>m.png</mask></segm>"))
    assert shapes_of(file) == [Polygon(CORNERS)]
    assert "object 2: ROI 'boat' on image 'harbour' is marked as deleted" in file.notes[0]
    assert "'m.png'" in file.notes[1]


def test_via_shapes_and_the_attribute_that_names_them(read):
    shapes = [
        {"name": "circle", "cx": 50, "cy": 60, "r": 20},
        {"name": "ellipse", "cx": 90, "cy": 80, "rx": 40, "ry": 20, "theta": math.pi / 4},
        {"name": "polygon", "all_points_x": [10, 90, 40], "all_points_y": [10, 20, 70]},
        {"name": "polyline", "all_points_x": [10, 90, 40], "all_points_y": [10, 20, 70]},
    ]
    file = read(via(*((shape, {"quality": "good", "AOI name": "boat"}) for shape in shapes)))
    expected = Ellipse(50, 60, 20, 20), Ellipse(90, 80, 40, 20, 45), Polygon([(10, 10), (90, 20), (40, 70)])
    assert list(file) == [Roi("harbour", "boat", shape) for shape in expected]
    assert "from the attribute 'AOI name', and not from 'quality'" in file.notes[0]
    assert "region 4 of 'harbour.jpg'" in file.notes[1]


def test_via_3_shapes(read):
    extremes, on_rim = [8, 150, 100, 300, 120, 250, 200, 100, 180], [9, 130, 140, 50, 100, 100, 50]
    file = read(
        via_3([3, 50, 60, 20], [4, 90, 80, 40, 20], [7, 1, 1, 9, 2, 4, 7], extremes, on_rim, [1, 5, 5])
    )
    *plain, circle = shapes_of(file)
    assert plain == [
        Ellipse(50, 60, 20, 20),
        Ellipse(90, 80, 40, 20),
        Polygon([(1, 1), (9, 2), (4, 7)]),
        BOAT,
    ]
    assert astuple(circle)[:4] == pytest.approx((100, 100, 50, 50))
    assert "'point'" in file.notes[0]


def test_a_via_3_table_keeps_its_shapes_when_a_spreadsheet_garbles_its_comments(read):
    file = read(BOAT_FILES["via 3 csv"].replace(',"type":', ",type:"))
    assert list(file) == [Roi("harbour", "1", BOAT)]
    assert "options go by number" in file.notes[0]


def test_coco_run_lengths_as_text(read):
    mask = box(100, 100, 104, 200) & ~box(101, 110, 103, 120) | box(599, 390, 600, 400)
    # Written by pycocotools 2.0.11.
    outline = {"size": [400, 600], "counts": "TUW1T3\\9VMnFV2R9jMnFV2R9d0bdQ6VM"}
    assert np.array_equal(covered(read(coco({"segmentation": outline, "iscrowd": 1}))), mask)


def test_coco_accounts_for_every_annotation(read):
    boat = {"bbox": [100, 100, 200, 100]}
    parts = {"segmentation": [[10, 10, 90, 20, 40, 70], [5, 5, 6, 6]]}
    file = read(coco(boat, boat | {"image_id": 6}, boat | {"image_id": 9}, {"keypoints": [5, 5, 2]}, parts))
    assert len(file) == 2
    for text, note in zip(
        ("annotation 3 is on no image", "no image 'moon.jpg'. Left out: 1 shape", "annotation 4", "one part"),
        file.notes,
        strict=True,
    ):
        assert text in note


def test_tobii_keyframes_that_change_are_reported(read):
    shifted = np.add(CORNERS, 5).tolist()
    text = tobii("late", (False, shifted), (True, CORNERS)) + tobii("car", (True, CORNERS), (True, shifted))
    text = text.replace("00.000\nActive: True", "00,500\nActive: True", 1) + tobii("off", (False, CORNERS))
    file = read(text + tobii("boat", (True, CORNERS)), stimulus="park")
    assert list(file) == [Roi("park", "boat", Polygon(CORNERS))]
    for text, note in zip(("from 500 ms on", "moves", "never active"), file.notes, strict=True):
        assert text in note


# What all formats share


def test_shapes_without_a_label_are_numbered(read):
    file = read(via((VIA_BOAT, {}), (VIA_BOAT, {"name": "ROI 2"}), (VIA_BOAT, {"name": " "})))
    assert [roi.name for roi in file] == ["ROI 1", "ROI 2", "ROI 3"]
    assert "named 'ROI 1', 'ROI 3'" in file.notes[0]


def test_names_that_look_alike_are_one_roi(read):
    file = read(EDGES + "park,le\xa0cafe\u0301,1,1,9,9\npark,le caf\u00e9,5,5,20,20")
    assert [roi.name for roi in file] == ["le caf\u00e9"] * 2


@pytest.mark.parametrize(
    ("in_file", "in_study", "found"),
    [
        ("C:\\lab\\PARK.jpeg", ["pictures/park.png"], "pictures/park.png"),
        ("https://lab.example/night/a.jpg", ["day/a.jpg", "night/a.jpg"], "night/a.jpg"),
        ("7", ["007"], "007"),
        ("\uff50ark.", ["park"], "park"),
        ("7.png", ["007", "7"], "7"),
        ("cafe\u0301.jpg", ["caf\u00e9"], "caf\u00e9"),
    ],
)
def test_an_image_is_found_however_it_is_spelt(read, in_file, in_study, found):
    assert read(labelme(("polygon", CORNERS), image=in_file), study_with(*in_study))[0].stimulus == found


def test_the_given_image_stands_in_only_for_one_that_is_missing(tmp_path, read):
    renamed = labelme(("polygon", CORNERS), image="IMG_0042.jpg")
    assert read(renamed, stimulus="Park.png")[0].stimulus == "park"
    with pytest.raises(GazediffError, match="on 'harbour', but --stimulus park says otherwise"):
        read(BOAT_FILES["labelme"], stimulus="park")
    with pytest.raises(GazediffError, match="no such image"):
        read(renamed, fallback="park")
    for name, image in (("park_AOIs.ias", "park"), ("park_2.ias", "harbour"), ("park/a.ias", "harbour")):
        assert read_as(tmp_path / name, BOAT_FILES["ias"], fallback="harbour")[0].stimulus == image


@pytest.mark.parametrize(
    ("size_px", "corners", "study", "note"),
    [
        ((300, 200), [[50, 50], [150, 100]], CENTRED, "scaled"),
        ((1000, 667), [[500 / 3, 166.75], [500, 333.5]], TWO_IMAGES, "scaled"),
        ((1000, 800), [[300, 300], [500, 400]], CENTRED, "on the screen"),
        ((1200, 400), [[200, 100], [600, 200]], study_with(on_screen_px=(0, 0, 1200, 400)), "scaled"),
    ],
    ids=["half", "rounded", "screenshot", "stretched to the screen"],
)
def test_shapes_drawn_on_another_size_are_fitted(read, size_px, corners, study, note):
    file = read(labelme(("rectangle", corners), size_px=size_px), study)
    assert astuple(file[0].shape)[:4] == pytest.approx((200, 150, 100, 50))
    assert note in file.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "RECTANGLE 1 300 300 500 400 boat\nRECTANGLE 2 10 10 90 90 clock",
        "IA_ID,IA_LABEL,IA_LEFT,IA_TOP,IA_RIGHT,IA_BOTTOM\n1,boat,300,300,500,400\n2,clock,10,10,90,90",
        "aoi,x,y,w,h,coordinates\nboat,300,300,200,100,Screen\nclock,10,10,80,80,screen",
    ],
)
def test_screen_pixels_move_onto_the_picture(read, text):
    file = read(text, CENTRED, stimulus="park")
    assert list(file) == [Roi("park", "boat", BOAT)]
    assert "'clock' on image 'park' lies off" in file.notes[-1]


def test_interest_areas_on_a_known_image():
    sent = "RECTANGLE 1 300 300 500 400 boat\nRECTANGLE 2 0 0 90 90 beside"
    assert rois_of(CENTRED, [(CENTRED.stimulus("park"), sent)], []) == ([Roi("park", "boat", BOAT)], [])


def test_corners_that_may_be_on_the_screen(read):
    with pytest.raises(GazediffError, match="would fit it as screen pixels"):
        read(EDGES + "park,boat,500,300,700,400", CENTRED)
    said = read("coordinates," + EDGES + "image,park,boat,500,300,700,400", CENTRED)
    assert (shapes_of(said), said.notes) == ([Rectangle(600, 350, 100, 50)], ())
    assert "taken as image pixels" in read(BOAT_FILES["edges"], CENTRED).notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (BOAT_FILES["ias"], "names no image"),
        (EDGES + "park,a,1,1,9,9\n,b,1,1,9,9", "line 3 names no image"),
        (EDGES + "day/park,a,1,1,9,9\nnight/park,a,1,1,9,9", "all fit image 'park'"),
        (EDGES + "park,a,100,200,300,100", "as if y ran upwards"),
        (EDGES + "park,a,0.1,0.1,0.5,0.5", "fractions"),
        ("image,aoi,x %,y %,w %,h %\npark,a,10,10,50,50", "percentages"),
        ("image,aoi,left,top,right\npark,a,1,1,9", "no column 'bottom'"),
        (labelme(("polygon", CORNERS), size_px=(640, 640)), "cropped, padded or turned"),
        (labelme(("point", [[5, 5]])), "no area"),
        (labelme(("polygon", CORNERS), ("polygon", [*CORNERS, [math.nan, 5]])), "shape 2"),
        (coco({"bbox": [1, 1, 9, 9]}, {"bbox": [None, 1, 9, 9]}), "annotation 2 is not as COCO"),
        (labelme(), "holds no ROI"),
        (labelme(("circle", [[5, 5]])), "shape 1 is not as LabelMe writes it"),
        (labelme(("polygon", CORNERS), ("polygon", CORNERS * 1_300)), "more than 5,000 points"),
        (labelme_xml(XML_BOAT)[:-20], "not valid XML"),
        ("<svg/>", "not LabelMe's"),
        (via(({"name": "rect", "x": 1}, {})), "lacks 'y'"),
        (coco({"segmentation": {"size": [4, 6], "counts": [5, 1]}}), "do not fill 6x4"),
        (coco({"segmentation": {"size": [10**6, 10**6], "counts": [10**12]}}), "over the limit"),
        (tobii("boat", (True, CORNERS[:3])), "its 3 vertices"),
        (BOAT_FILES["tobii lines"] + "sail\t1,1\t9,one\t5,5", "line 2 is not as Tobii Studio"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 45 else "",
)
def test_bad_files_get_a_message(read, content, message):
    with pytest.raises(GazediffError, match=message):
        read(content)
