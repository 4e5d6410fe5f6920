"""From the pixels that a file counts in to those of the study's image."""

import numpy as np

from analysis._base.errors import GazediffError
from analysis.importing.readers.interest_areas import from_screen, place_on_screen
from analysis.importing.roi_files.drawn import CoordinateFrame
from analysis.importing.roi_files.options import option
from analysis.study.model import Stimulus
from analysis.study.rois.shapes import Shape


def fills_screen(stimulus: Stimulus) -> bool:
    """Whether the picture's pixels are the screen's, as far as the study knows."""
    corner_px, shown_px = place_on_screen(stimulus)
    return not corner_px.any() and np.array_equal(shown_px, (stimulus.width_px, stimulus.height_px))


def on_image(
    shape: Shape, frame: CoordinateFrame, stimulus: Stimulus, may_be_screen: bool
) -> tuple[Shape, str]:
    """The shape in the image's pixels, and what the user should know of the change."""
    if frame == "screen" and not stimulus.on_screen_px:
        return (
            shape,
            "are in screen pixels. The study has no screen, so the picture is taken to have filled it",
        )
    if frame == "screen":
        return from_screen(shape, stimulus), ""
    if frame == "unsaid" and not fills_screen(stimulus):
        return shape, f"are taken as image pixels. For screen pixels, use {option('coordinates', 'screen')}"
    size_px = np.array([stimulus.width_px, stimulus.height_px])
    if isinstance(frame, str) or np.array_equal(frame, size_px):
        return shape, ""
    corner_px, shown_px = place_on_screen(stimulus)
    drawn_on = f"{frame[0]:g}x{frame[1]:g} pixels"
    sizes = f"{drawn_on}, and the study's picture has {stimulus.width_px}x{stimulus.height_px}"
    # The screen has this size if the picture was centred on it.
    is_screen = may_be_screen and corner_px.any() and np.allclose(frame, 2 * corner_px + shown_px, atol=1)
    zoom = size_px / frame
    # Resizing rounds each side to a whole pixel.
    is_copy = abs(zoom[0] / zoom[1] - 1) <= 1 / min(frame) + 1 / size_px.min()
    if is_screen and is_copy:
        raise GazediffError(
            f"Image '{stimulus.name}' was drawn on at {sizes}. That may be the whole screen "
            f"({option('coordinates', 'screen')}) or a resized copy of the picture "
            f"({option('coordinates', 'image')}). Say which."
        )
    if is_screen:
        return from_screen(shape, stimulus), f"drawn on {drawn_on} are taken to be on the screen"
    if is_copy or np.allclose(frame, shown_px, atol=1):
        return shape.moved(np.zeros(2), zoom), f"are scaled: they were drawn on {sizes}"
    raise GazediffError(
        f"Image '{stimulus.name}' was drawn on at {sizes}. It may have been cropped, padded or turned. "
        "Draw on the study's picture, or on a copy of the same proportions."
    )


def seem_on_screen(shapes: list[Shape], stimulus: Stimulus) -> bool:
    """Whether some shapes overhang the picture as they stand, and none would as positions on the screen."""

    def fits(shape: Shape) -> bool:
        corners = shape.corners
        return bool(
            (corners >= -1).all() and (corners <= (stimulus.width_px + 1, stimulus.height_px + 1)).all()
        )

    return not all(map(fits, shapes)) and all(fits(from_screen(shape, stimulus)) for shape in shapes)
