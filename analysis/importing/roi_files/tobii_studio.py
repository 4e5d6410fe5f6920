"""Tobii Studio's lists of AOIs: polygons in the pixels of one picture, which the file does not name."""

import re

from analysis.importing.roi_files.drawn import DrawnRoi, Found, label_of, reading
from analysis.importing.roi_files.timing import Keyframe, from_keyframes
from analysis.study.rois.shapes import Polygon

_TOOL = "Tobii Studio"
_NAME = re.compile(r"(?im)^[ \t]*AOI name:(.*)")
_KEYFRAME = re.compile(r"(?i)Keyframe timestamp")
_TIME = re.compile(r"[\s=:]*(\d+):(\d+):(\d+(?:[.,]\d+)?)")
_INACTIVE = re.compile(r"(?i)Active:\s*False")
_COUNT = re.compile(r"(?i)Number of Vertices:\s*(\d+)")
_NUMBER = r"-?\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?"
_VERTEX = re.compile(rf"(?m)^[ \t]*({_NUMBER})[ \t]+({_NUMBER})[ \t]*$")
_POINT = r"-?[\d.]+,-?[\d.]+"
_THREE_POINTS = re.compile(rf"[ \t]{_POINT}[ \t]+{_POINT}[ \t]+{_POINT}")


def has_keyframes(text: str) -> bool:
    return bool(_NAME.search(text) and _COUNT.search(text))


def read_keyframes(text: str, source: str) -> Found:
    """Under each AOI's name stand its keyframes, each with a vertex to a line."""
    _, *parts = _NAME.split(text)
    for number, (name, block) in enumerate(zip(parts[::2], parts[1::2], strict=True), 1):
        place = f"{source}, AOI {number}"
        counts = _COUNT.findall(block)
        with reading(place, _TOOL):
            keyframes = [_keyframe(each, counts) for each in _KEYFRAME.split(block)[1:] or [f"0:0:0{block}"]]
        yield from from_keyframes(DrawnRoi(place, None, label_of(name), ""), keyframes)


def _keyframe(text: str, stated_counts: list[str]) -> Keyframe:
    if not (time := _TIME.match(text)):
        raise ValueError("a keyframe's timestamp is not hours:minutes:seconds")
    hours, minutes, seconds = (float(each.replace(",", ".")) for each in time.groups())
    is_active = not _INACTIVE.search(text)
    shape = _outline(text, stated_counts) if is_active or _VERTEX.search(text) else "has no vertices"
    return Keyframe(1_000 * (3_600 * hours + 60 * minutes + seconds), is_active, shape)


def _outline(keyframe: str, stated_counts: list[str]) -> Polygon:
    vertices = _VERTEX.findall(keyframe.replace(",", "."))  # The decimal mark is that of Windows' language.
    if [str(len(vertices))] != stated_counts:
        raise ValueError(f"its {len(vertices)} vertices are not the number that it states")
    return Polygon.through(vertices)


def has_lines(text: str) -> bool:
    return bool(_THREE_POINTS.search(text))


def read_lines(text: str, source: str) -> Found:
    """The older list has a line for each AOI: its name, and then x,y for each vertex."""
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        place = f"{source}, line {number}"
        # A name may hold spaces, and an editor may have put spaces for the tabs.
        name, *rest = line.split("\t") if "\t" in line else re.split(rf" (?={_POINT})", line)
        points = " ".join(rest).split()
        with reading(place, _TOOL):
            if not points or not all(re.fullmatch(_POINT, point) for point in points):
                raise ValueError(f"'{line[:60]}' is not a name and x,y pairs")
            yield DrawnRoi(place, None, label_of(name), Polygon.through([each.split(",") for each in points]))
