"""SMI BeGaze's XML of AOIs. It names neither its picture nor that picture's size."""

from dataclasses import replace
from xml.etree.ElementTree import Element

from analysis.importing.roi_files.drawn import DrawnRoi, Found, label_of, no_area, reading
from analysis.importing.roi_files.timing import Keyframe, from_keyframes
from analysis.study.rois.shapes import Ellipse, Polygon, Rectangle, Shape

ROOT = "ArrayOfDynamicAOI"
_TOOL = "BeGaze"
_BOXES: dict[str, type[Ellipse | Rectangle]] = {"Rectangle": Rectangle, "Ellipse": Ellipse}


def read(root: Element, source: str) -> Found:
    for number, entry in enumerate(root.findall("DynamicAOI"), 1):
        place = f"{source}, AOI {number}"
        # BeGaze's stimulus is often a shot of the whole screen.
        aoi = DrawnRoi(place, None, label_of(entry.findtext("Name")), "", "either")
        with reading(place, _TOOL):
            if not _is_true(entry, "Enabled"):
                yield replace(aoi, shape="is switched off")
                continue
            # Beside keyframes, the AOI's own points only tell where it was when the file was saved.
            states = [*entry.findall("KeyFrames/KeyFrame"), *entry.findall("TrackedKeyFrames/*")] or [entry]
            kind = label_of(entry.findtext("Type"))
            yield from from_keyframes(aoi, [_keyframe(state, kind) for state in states])


def _is_true(element: Element, tag: str) -> bool:
    said = element.findtext(tag, "true").strip().lower()
    if said not in ("true", "false", "1", "0"):
        raise ValueError(f"'{tag}' is neither true nor false")
    return said in ("true", "1")


def _keyframe(state: Element, kind: str | None) -> Keyframe:
    time_us = float(state.findtext("Timestamp", "0"))
    return Keyframe(time_us / 1_000, _is_true(state, "Visible"), _shape(state, kind))


def _shape(state: Element, kind: str | None) -> Shape | str:
    points = [[point.findtext("X", ""), point.findtext("Y", "")] for point in state.findall("Points/Point")]
    angle_deg = float(state.findtext("Angle", "0"))
    if kind != "Polygon" and kind not in _BOXES:
        return no_area(kind)
    if angle_deg % (360 if kind == "Polygon" else 180):
        return f"is turned by {angle_deg:g}°, and the file does not say which way. Draw it as a polygon"
    if kind == "Polygon":
        return Polygon.through(points)
    if len(points) != 2:
        raise ValueError(f"its {kind.lower()} has {len(points)} points, and not the two corners of a box")
    return _BOXES[kind].around(points)
