"""Tobii Pro Lab's `.aois` files: polygons with keyframes, on one picture of a stated size but no name."""

from typing import Any

from analysis.importing.roi_files.drawn import DrawnRoi, Found, frame_of, label_of, reading
from analysis.importing.roi_files.timing import Keyframe, from_keyframes
from analysis.study.rois.shapes import Polygon

_TOOL = "Tobii Pro Lab"


def recognises(content: dict[str, Any]) -> bool:
    return "Aois" in content and ("Media" in content or "Version" in content)


def read(content: dict[str, Any], source: str) -> Found:
    with reading(source, _TOOL):
        media = content.get("Media") or {}
        frame = frame_of(media.get("Width"), media.get("Height"))
        entries = list(content["Aois"])
    for number, entry in enumerate(entries, 1):
        place = f"{source}, AOI {number}"
        with reading(place, _TOOL):
            aoi = DrawnRoi(place, None, label_of(entry["Name"]), "", frame)
            yield from from_keyframes(aoi, [_keyframe(each) for each in entry["KeyFrames"]])


def _keyframe(entry: dict[str, Any]) -> Keyframe:
    if not isinstance(entry["IsActive"], bool):
        raise ValueError("'IsActive' is neither true nor false")
    points = [(vertex["X"], vertex["Y"]) for vertex in entry["Vertices"]]
    shape = Polygon(tuple(points)) if points else "has no vertices"
    return Keyframe(1_000 * float(entry["Seconds"]), entry["IsActive"], shape)
