"""What a reader finds in a file, before anything is known of the study."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from analysis._base.errors import GazediffError
from analysis.study.rois.shapes import Shape

AREALESS_TYPES = ("point", "points", "line", "linestrip", "polyline")

CanvasSize = tuple[float, float]
# Whose pixels a shape is in: the image's, the screen's, or a picture's of a stated size. Where the file is silent,
# "unsaid" is the image's by custom, and "either" has no custom.
CoordinateFrame = Literal["image", "screen", "unsaid", "either"] | CanvasSize
PeriodMs = tuple[float, float]  # start and end, in ms from the picture's onset
ALWAYS: PeriodMs = (0, math.inf)


@dataclass(frozen=True)
class DrawnRoi:
    place: str  # where in the file, for messages
    image: str | None  # as the file spells it; None where it names none
    name: str | None  # None where it has no label
    shape: Shape | str  # or why it can be no ROI, as in "is a point"
    frame: CoordinateFrame = "image"
    shown_ms: PeriodMs = ALWAYS
    where: tuple[tuple[str, str], ...] = ()  # this and the next are those of `Roi`
    contents: str = ""


Found = Iterator[DrawnRoi | str]  # Text is a note for the user.


def label_of(value: Any) -> str | None:
    return None if value is None else str(value).strip() or None


def frame_of(width: Any, height: Any) -> CoordinateFrame:
    """Tools write 0 or nothing for a size that they do not know."""
    size_px = float(width or 0), float(height or 0)
    return size_px if size_px[0] > 0 and size_px[1] > 0 else "image"


def id_of(value: Any) -> str:
    """Tools write one id as 5, "5" or 5.0."""
    return str(value).removesuffix(".0")


def no_area(kind: Any) -> str:
    """Why a shape of this type is left out."""
    if kind in AREALESS_TYPES:
        return f"is of the type '{kind}', which has no area"
    return f"is of the unknown type '{str(kind)[:40]}'"


@contextmanager
def reading(place: str, tool: str) -> Iterator[None]:
    """Refuses, by its place, what is not laid out as the tool writes it."""
    try:
        yield
    except GazediffError:
        raise
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        fault = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise GazediffError(
            f"{place} is not as {tool} writes it: {fault[:120]}. Correct it, or export it again."
        ) from error
