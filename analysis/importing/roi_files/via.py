"""The VGG Image Annotator, versions 1 to 3: exports as JSON or CSV, and project files."""

import csv
import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from analysis._base.errors import listed
from analysis.importing.roi_files.drawn import DrawnRoi, Found, id_of, label_of, no_area, reading
from analysis.importing.tables import TableFile, squeezed
from analysis.study.rois.shapes import Ellipse, Polygon, Rectangle, Shape

_TOOL = "VIA"
_COLUMNS = ("filename", "regionshapeattributes", "regionattributes")
_NAMING_ATTRIBUTES = ("roi", "aoi", "name", "label", "class", "category", "object", "region", "type")
_VERSION_3_HEADER = re.compile(r"(?i)CSV_HEADER\s*=\s*(metadata_id *([,;\t]).*)")
_VERSION_3_ATTRIBUTES = re.compile(r"ATTRIBUTES?\s*=\s*(\{.*\})")
_VERSION_3_CHECKBOX = 2


@dataclass(frozen=True)
class _Region:
    place: str
    image: str
    shape: Shape | str
    labels: dict[str, str]  # by the attribute's name


def recognises(content: dict[str, Any]) -> bool:
    has_regions = any(isinstance(each, dict) and "regions" in each for each in content.values())
    return has_regions or "_via_img_metadata" in content or {"file", "metadata", "view"} <= content.keys()


def read(content: dict[str, Any], source: str) -> Found:
    regions = _version_3_regions if {"metadata", "view"} <= content.keys() else _regions
    with reading(source, _TOOL):
        return _named(list(regions(content, source)), source)


def _named(regions: list[_Region], source: str) -> Found:
    """Users define VIA's attributes themselves, so none is sure to hold the name."""
    used = list(dict.fromkeys(key for region in regions for key in region.labels))
    likely = [key for word in _NAMING_ATTRIBUTES for key in used if word in re.split(r"[\W_]", key.lower())]
    chosen = next(iter(likely or used), "")
    if others := [key for key in used if key != chosen]:
        yield f"{source}: names come from the attribute '{chosen[:80]}', and not from {listed(others)}."
    for region in regions:
        yield DrawnRoi(region.place, str(region.image), region.labels.get(chosen), region.shape)


def _label(value: Any, options: dict[str, str]) -> str:
    """Ticked boxes are joined. An option that is only numbered goes by its description."""
    chosen = [key for key in value if value[key]] if isinstance(value, dict) else [label_of(value) or ""]
    return " ".join(options.get(key) or key if key.isdigit() else key for key in chosen)


def _labels(values: dict[str, Any], definitions: dict[str, Any]) -> dict[str, str]:
    labels = {}
    for key, value in values.items():
        definition = definitions.get(key, {})
        if definition.get("type") == _VERSION_3_CHECKBOX:
            value = dict.fromkeys(value.split(","), True)
        if label := _label(value, definition.get("options", {})):
            labels[label_of(definition.get("aname")) or key] = label
    return labels


# Versions 1 and 2


def _regions(content: dict[str, Any], source: str) -> Iterator[_Region]:
    definitions = content.get("_via_attributes", {}).get("region", {})
    for entry in content.get("_via_img_metadata", content).values():
        image, regions = entry["filename"], entry["regions"] or []
        # Version 1 numbers its regions in a mapping.
        for number, region in enumerate(regions.values() if isinstance(regions, dict) else regions, 1):
            place = f"{source}, region {number} of '{image[:80]}'"
            with reading(place, _TOOL):
                labels = _labels(region.get("region_attributes") or {}, definitions)
                yield _Region(place, image, _shape(region["shape_attributes"]), labels)


def is_table(path: Path) -> bool:
    return bool(TableFile.open(path, _COLUMNS).column("regionshapeattributes"))


def read_table(path: Path) -> Found:
    regions = []
    for line, row in TableFile.open(path, _COLUMNS).read().rename(columns=squeezed).iterrows():
        place = f"{path.name}, line {line}"
        with reading(place, _TOOL):
            # An image without regions has a row too.
            if numbers := json.loads(row["regionshapeattributes"] or "{}"):
                labels = _labels(json.loads(row.get("regionattributes") or "{}"), {})
                regions.append(_Region(place, row["filename"], _shape(numbers), labels))
    return _named(regions, path.name)


def _shape(numbers: dict[str, Any]) -> Shape | str:
    match numbers["name"]:
        case "rect":
            return Rectangle.from_corner([numbers[key] for key in ("x", "y", "width", "height")])
        case "circle":
            return Ellipse(numbers["cx"], numbers["cy"], numbers["r"], numbers["r"])
        case "ellipse":
            angle_deg = math.degrees(float(numbers.get("theta") or 0))
            return Ellipse(numbers["cx"], numbers["cy"], numbers["rx"], numbers["ry"], angle_deg)
        case "polygon":
            return Polygon(tuple(zip(numbers["all_points_x"], numbers["all_points_y"], strict=True)))
    return no_area(numbers["name"])


# Version 3


def _version_3_regions(content: dict[str, Any], source: str) -> Iterator[_Region]:
    for key, entry in content["metadata"].items():
        place = f"{source}, region '{key[:80]}'"
        with reading(place, _TOOL):
            if entry["xy"]:  # The others describe a whole file.
                files = [
                    content["file"][id_of(fid)] for fid in content["view"][id_of(entry["vid"])]["fid_list"]
                ]
                shape = _version_3_shape(entry["xy"], entry.get("z"), len(files))
                yield _Region(place, files[0]["fname"], shape, _labels(entry["av"], content["attribute"]))


def is_version_3_table(text: str) -> bool:
    return bool(_VERSION_3_HEADER.search(text))


def read_version_3_table(text: str, source: str) -> Found:
    """Read VIA 3's CSV. Its header and its attributes stand in comments, which are not well-formed CSV."""
    header = next(_VERSION_3_HEADER.finditer(text))
    try:
        definitions = json.loads("".join(_VERSION_3_ATTRIBUTES.findall(text)))
    except ValueError:
        definitions = {}
        yield f"{source} has lost its list of attributes, perhaps in a spreadsheet, so options go by number."
    rows = csv.DictReader(text[header.start(1) :].split("\n"), delimiter=header[2])
    rows.fieldnames = [name.strip().lower() for name in rows.fieldnames or []]
    lines_above = text.count("\n", 0, header.start())
    regions = []
    for row in rows:
        place = f"{source}, line {lines_above + rows.line_num}"
        with reading(place, _TOOL):
            if numbers := json.loads(row["spatial_coordinates"] or "[]"):
                files = json.loads(row["file_list"])
                shape = _version_3_shape(numbers, json.loads(row["temporal_coordinates"]), len(files))
                labels = _labels(json.loads(row["metadata"]), definitions)
                regions.append(_Region(place, files[0], shape, labels))
    yield from _named(regions, source)


def _version_3_shape(numbers: list[Any], times: list[float] | None, files_in_view: int) -> Shape | str:
    if times or files_in_view > 1:
        return "is on a film or a set of pictures"
    match [float(each) for each in numbers]:
        case [1, *_]:
            return no_area("point")
        case [2, *box]:
            return Rectangle.from_corner(box)
        case [3, cx, cy, radius]:
            return Ellipse(cx, cy, radius, radius)
        case [4, cx, cy, rx, ry]:
            return Ellipse(cx, cy, rx, ry)
        case [5 | 6, *_]:
            return no_area("line")
        case [7, *points]:
            return Polygon.through(points)
        case [8, *extremes]:
            return Rectangle.around(extremes)
        case [9, *on_rim]:
            return _circle_through(on_rim)
    raise ValueError(f"{numbers} is no shape")


def _circle_through(numbers: list[float]) -> Ellipse:
    """Each of three points p is as far from the centre c as the first: 2 (p - p₀) · c = |p|² - |p₀|²."""
    points = np.reshape(numbers, (3, 2))
    squares = (points**2).sum(axis=1)
    cx, cy = np.linalg.solve(2 * (points[1:] - points[0]), squares[1:] - squares[0])
    radius = math.dist((cx, cy), points[0])
    return Ellipse(cx, cy, radius, radius)
