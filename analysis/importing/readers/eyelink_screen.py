"""The screen of an EyeLink file: `GAZE_COORDS` frames its gaze, and `DISPLAY_COORDS` what is drawn."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from analysis._base.arrays import Floats
from analysis.importing.displays import IMAGE_LOAD, Message
from analysis.importing.options import option
from analysis.importing.recording import Reading

_COORDS = re.compile(r"(GAZE|DISPLAY)_COORDS[\s=]+" + r"[\s,]+".join([r"(-?\d+(?:\.\d*)?)"] * 4))
_AREA = re.compile(r"(?i)(!V\s+IAREA\s+(?:-?\d+\s+)*(RECTANGLE|ELLIPSE|FREEHAND)\s+\S+\s+)(.*)")
_NUMBER = r"(-?\d+(?:\.\d*)?)"
# With these, the user says how to read the file's own numbers.
_OWN_ORIGINS = ("centred", "screen-up", "height", "norm")


@dataclass(frozen=True)
class Frame:
    """Screen pixels from the top-left are `(position - corner) * scale`."""

    size_px: tuple[int, int] | None = None
    corner: tuple[float, float] = (0, 0)
    scale: tuple[float, float] = (1, 1)

    @property
    def size(self) -> str:
        return "x".join(map(str, self.size_px or ()))

    def to_screen_px(self, position: Floats) -> None:
        """Convert positions to the screen's pixels. It works in place, since there are many samples."""
        position -= np.array(self.corner, position.dtype)
        position *= np.array(self.scale, position.dtype)


def frames_of(reading: Reading, messages: Sequence[Message]) -> tuple[Frame, Frame]:
    """The coordinate frames of the gaze and of the drawing. It also tells the reading the screen's size."""
    gaze, drawing = (_frame(reading, messages, kind) for kind in ("GAZE", "DISPLAY"))
    gaze, drawing = gaze or drawing or Frame(), drawing or gaze or Frame()
    if gaze.size_px and drawing.size_px and not _is_near(gaze.size_px, drawing.size_px):
        given_px = reading.settings.screen_px
        if given_px and _is_near(given_px, drawing.size_px):
            scale = np.multiply(gaze.scale, drawing.size_px) / gaze.size_px
            gaze = Frame(drawing.size_px, gaze.corner, (scale[0], scale[1]))
        elif not given_px:
            raise reading.refusal(
                f"its GAZE_COORDS span {gaze.size}, but its DISPLAY_COORDS {drawing.size}. To take the gaze as it "
                f"is, use {option('screen_px', gaze.size)}. To stretch it over the display, use "
                f"{option('screen_px', drawing.size)}."
            )
    reading.learn(screen_px=gaze.size_px)
    return (Frame() if reading.settings.coordinates in _OWN_ORIGINS else gaze), drawing


def _is_near(one: tuple[float, float], other: tuple[float, float]) -> bool:
    return bool(np.abs(np.subtract(one, other)).max() <= 2)


def _frame(reading: Reading, messages: Sequence[Message], kind: str) -> Frame | None:
    """The four numbers are those of the left, top, right and bottom edges, in whichever way the axes run."""
    frames: dict[Frame, str] = {}
    for message in messages:
        if (found := _COORDS.match(message.text)) and found[1] == kind:
            left, top, right, bottom = (round(float(number)) for number in found.groups()[1:])
            # Some scripts give the last pixel, and some the size.
            size_px = (abs(right - left) + 1) // 2 * 2, (abs(bottom - top) + 1) // 2 * 2
            if min(size_px) > 0:
                scale = (1 if right > left else -1, 1 if bottom > top else -1)
                frames[Frame(size_px, (left, top), scale)] = found[0]
    if not frames:
        return None
    first, *others = frames
    for other in others:
        if other.size_px != first.size_px:
            raise reading.refusal(
                f"the screen changes between {first.size} and {other.size}. Split the file there."
            )
        if other.scale != first.scale or not _is_near(other.corner, first.corner):
            raise reading.refusal(
                f"the screen changes between '{frames[first]}' and '{frames[other]}'. Split the file there."
            )
    return first


def drawn_from_top_left(messages: Sequence[Message], frame: Frame) -> Iterator[Message]:
    """The messages, with the places of pictures and interest areas in screen pixels from the top-left."""
    if (frame.corner, frame.scale) == (Frame.corner, Frame.scale):
        yield from messages
        return

    def moved(*numbers: str) -> list[float]:
        points = np.array(numbers, float).reshape(-1, 2)
        frame.to_screen_px(points)
        return points.ravel().tolist()

    for message in messages:
        text = message.text
        if (picture := IMAGE_LOAD.match(text)) and len(numbers := picture[3].split()) >= 2:
            text = " ".join([text[: picture.start(3)], *map(str, moved(*numbers[:2])), *numbers[2:]])
        elif (area := _AREA.match(text)) and area[2].upper() == "FREEHAND":
            points = re.sub(
                rf"{_NUMBER}, *{_NUMBER}", lambda xy: "{},{}".format(*moved(*xy.groups())), area[3]
            )
            text = area[1] + points
        elif area and (box := re.match(r"\s+".join([_NUMBER] * 4), area[3])):
            corners = np.sort(np.reshape(moved(*box.groups()), (2, 2)), axis=0)
            text = area[1] + " ".join(map(str, corners.ravel().tolist())) + area[3][box.end() :]
        yield replace(message, text=text)
