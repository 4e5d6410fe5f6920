"""Data Viewer's `.ias` interest areas, in screen pixels."""

import re

import numpy as np

from analysis._base.arrays import Floats
from analysis._base.errors import GazediffError
from analysis.study.model import Stimulus
from analysis.study.rois.shapes import Ellipse, Polygon, Rectangle, Shape

NAME = "Data Viewer interest areas"
_LINE = re.compile(r"(?im)^[ \t]*(?:-?\d+[ \t]+)?(RECTANGLE|ELLIPSE|FREEHAND)[ \t]+(\d+)[ \t]+(.*)")
_POINT = re.compile(r"(-?[\d.]+)\s*,\s*(-?[\d.]+)\s*")


def recognises(head: str) -> bool:
    return bool(_LINE.search(head))


def place_on_screen(stimulus: Stimulus) -> Floats:
    """The picture's top left corner and its size. Where they are unknown, it is taken for the screen."""
    return np.reshape(stimulus.on_screen_px or (0, 0, stimulus.width_px, stimulus.height_px), (2, 2))


def from_screen(shape: Shape, stimulus: Stimulus) -> Shape:
    corner_px, shown_px = place_on_screen(stimulus)
    return shape.moved(corner_px, np.divide((stimulus.width_px, stimulus.height_px), shown_px))


def areas_in(text: str, source: str) -> list[tuple[str, str, Shape]]:
    """Each area's place in the file, its name, and its shape on the screen."""
    found = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        place = f"{source}, line {number}"
        try:
            found.append((place, *_area(line)))
        except ValueError as error:
            raise GazediffError(
                f"{place}: '{line[:60]}' is no RECTANGLE, ELLIPSE or FREEHAND area. Correct it."
            ) from error
    return found


def _area(line: str) -> tuple[str, Shape]:
    if not (parts := _LINE.match(line)):
        raise ValueError(line)
    kind, number, rest = parts[1].upper(), parts[2], parts[3]
    if kind == "FREEHAND":
        return _POINT.sub("", rest).strip() or number, Polygon.through(_POINT.findall(rest))
    left, top, right, bottom, *label = rest.strip().split(None, 4)
    box = Ellipse if kind == "ELLIPSE" else Rectangle
    return "".join(label) or number, box.around([left, top, right, bottom])
