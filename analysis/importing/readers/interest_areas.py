"""Data Viewer's `.ias` interest areas, in screen pixels."""

import re
from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Floats
from analysis._base.errors import GazediffError
from analysis.study.model import Stimulus
from analysis.study.rois.shapes import Ellipse, Polygon, Rectangle, Shape

NAME = "Data Viewer interest areas"
_OFFSET = r"-?\d+(?:\.\d+)?[ \t]+"
_KIND = "RECTANGLE|ELLIPSE|FREEHAND"
_LINE = re.compile(rf"(?im)^[ \t]*((?:{_OFFSET}){{0,2}})({_KIND})[ \t]+(\d+)[ \t]+(.*)")
_WITH_PERIOD = re.compile(rf"(?i)[ \t]*{_OFFSET}{_OFFSET}({_KIND})")
_POINT = re.compile(r"(-?[\d.]+)\s*,\s*(-?[\d.]+)\s*")


@dataclass(frozen=True)
class Area:
    place: str  # where in the file, for messages
    number: str
    name: str
    shape: Shape
    offsets_ms: tuple[float, ...]  # none, that of its display, or those of its start and end


def has_period(line: str) -> bool:
    return bool(_WITH_PERIOD.match(line))


def recognises(head: str) -> bool:
    return bool(_LINE.search(head))


def place_on_screen(stimulus: Stimulus) -> Floats:
    """The picture's top left corner and its size. Where they are unknown, it is taken for the screen."""
    return np.reshape(stimulus.on_screen_px or (0, 0, stimulus.width_px, stimulus.height_px), (2, 2))


def from_screen(shape: Shape, stimulus: Stimulus) -> Shape:
    corner_px, shown_px = place_on_screen(stimulus)
    return shape.moved(corner_px, np.divide((stimulus.width_px, stimulus.height_px), shown_px))


def areas_in(text: str, source: str) -> list[Area]:
    found = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        place = f"{source}, line {number}"
        try:
            found.append(_area(line, place))
        except ValueError as error:
            raise GazediffError(
                f"{place}: '{line[:60]}' is no RECTANGLE, ELLIPSE or FREEHAND area. Correct it."
            ) from error
    return found


def _area(line: str, place: str) -> Area:
    if not (parts := _LINE.match(line)):
        raise ValueError(line)
    offsets, kind, number, rest = parts.groups()
    shape: Shape
    if kind.upper() == "FREEHAND":
        label, shape = _POINT.sub("", rest), Polygon.through(_POINT.findall(rest))
    else:
        left, top, right, bottom, *words = rest.split(None, 4)
        box = Ellipse if kind.upper() == "ELLIPSE" else Rectangle
        label, shape = "".join(words), box.around([left, top, right, bottom])
    name = label.strip().partition("\t")[0].strip()
    return Area(place, number, name or number, shape, tuple(map(float, offsets.split())))
