"""LabelMe: the desktop program's JSON, and the web tool's XML. A file holds one image."""

import base64
import io
import math
from typing import Any
from xml.etree import ElementTree

import numpy as np

from analysis.importing.pictures import opened_picture
from analysis.importing.roi_files.drawn import DrawnRoi, Found, frame_of, label_of, no_area, reading
from analysis.importing.roi_files.tracing import polygons_of
from analysis.study.rois.shapes import Ellipse, Polygon, Rectangle, Shape

ROOT = "annotation"
_TOOL = "LabelMe"


def recognises(content: dict[str, Any]) -> bool:
    shapes = content.get("shapes")
    return isinstance(shapes, list) and (
        "imagePath" in content or any(isinstance(each, dict) and "points" in each for each in shapes)
    )


def read(content: dict[str, Any], source: str) -> Found:
    image = label_of(content.get("imagePath"))
    with reading(source, _TOOL):
        frame = frame_of(content.get("imageWidth"), content.get("imageHeight"))
    for number, entry in enumerate(content["shapes"], 1):
        place = f"{source}, shape {number}"
        with reading(place, _TOOL):
            for shape in _shapes(entry, place):
                yield DrawnRoi(place, image, label_of(entry.get("label")), shape, frame)


def _shapes(entry: dict[str, Any], place: str) -> list[Shape | str]:
    points = np.array(entry["points"], float)
    match kind := entry.get("shape_type") or "polygon":
        case "polygon" | "oriented_rectangle" | "rotation":
            return [Polygon.through(points)]
        case "rectangle":
            return [Rectangle.around(points)]
        case "circle":
            (cx, cy), on_rim = points
            radius = math.dist((cx, cy), on_rim)
            return [Ellipse(cx, cy, radius, radius)]
        case "mask":  # A PNG of the box whose corners are the points.
            corner_px = np.asarray_chkfinite(points).min(axis=0).round()
            with opened_picture(io.BytesIO(base64.b64decode(entry["mask"])), place) as patch:
                return polygons_of(np.asarray(patch.convert("L")) > 0, place, corner_px)
    return [no_area(kind)]


def read_xml(root: ElementTree.Element, source: str) -> Found:
    image = label_of(root.findtext("filename"))
    size = [label_of(root.findtext(tag)) for tag in ("imagesize/ncols", "imagesize/nrows")]
    with reading(source, _TOOL):
        frame = frame_of(*size)
    for number, entry in enumerate(root.iter("object"), 1):
        place = f"{source}, object {number}"
        with reading(place, _TOOL):
            for shape in _xml_shapes(entry):
                yield DrawnRoi(place, image, label_of(entry.findtext("name")), shape, frame)


def _xml_shapes(entry: ElementTree.Element) -> list[Shape | str]:
    if label_of(entry.findtext("deleted")) == "1":
        return ["is marked as deleted"]
    if mask := label_of(entry.findtext("segm/mask")):
        return [f"is kept in the mask '{mask[:80]}', which has to be added by itself"]
    polygons: list[Shape | str] = [
        Polygon.through([[point.findtext("x", ""), point.findtext("y", "")] for point in each.iter("pt")])
        for each in entry.findall("polygon")
    ]
    return polygons or ["has no polygon"]
