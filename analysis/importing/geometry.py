"""From a file's coordinates to image pixels."""

import math
from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Floats
from analysis._base.errors import GazediffError
from analysis.importing.options import option
from analysis.importing.recording import Place, Reading
from analysis.importing.settings import ImportSettings
from analysis.study.model import Stimulus

SizePx = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Mapping:
    """Image pixels are `position * scale + offset`."""

    scale: Floats
    offset: Floats
    on_screen_px: tuple[float, ...] | None  # the picture's left, top, width and height
    is_guessed: bool = False  # whether neither the file nor the user said where the picture sat
    has_centre_at_zero: bool = False


def screen_of(reading: Reading) -> SizePx | None:
    own_px, given_px = reading.setup.screen_px, reading.settings.screen_px
    if own_px and given_px and np.abs(np.subtract(own_px, given_px)).max() > 1:
        raise GazediffError(
            "{} says that the screen was {}x{}, not {}x{}. Leave out the screen's size, or correct it.".format(
                reading.path.name, *own_px, *given_px
            )
        )
    return given_px or own_px


def coordinates_of(reading: Reading) -> str:
    return reading.coordinates if reading.settings.coordinates == "auto" else reading.settings.coordinates


def mapping_of(
    reading: Reading, place: Place | None, stimulus: Stimulus, screen_px: SizePx | None
) -> Mapping:
    settings, source, coordinates = reading.settings, reading.path.name, coordinates_of(reading)
    is_placed = bool(screen_px or place) or settings.placement != "auto"
    is_guessed = settings.coordinates == "auto" and coordinates in ("unknown", "screen") and not is_placed
    if coordinates == "unknown":
        coordinates = "screen" if is_placed else "image"
    size_px = np.array([stimulus.width_px, stimulus.height_px], float)
    if coordinates.startswith("image"):
        scale = size_px if "fraction" in coordinates else np.ones(2)
        if coordinates == "image-percent":
            scale = size_px / 100
        if coordinates.endswith("up"):
            return Mapping(scale * (1, -1), size_px * (0, 1), None)
        return Mapping(scale, np.zeros(2), None, is_guessed)
    placement = settings.placement
    # A bare canvas of the screen's size is the screen. A browser's window is not.
    is_screen = stimulus.picture is None and tuple(size_px) == screen_px and reading.coordinates != "unknown"
    if not isinstance(placement, str):
        place = Place(placement[:2], size_px=placement[2:])
    elif placement != "auto" or is_screen:
        place = None
    # Whether the answer would be the same on a screen of any size.
    is_moot = (coordinates in ("fraction", "percent") and placement == "fill") or (
        coordinates == "screen" if place else coordinates == "centred" and placement in ("auto", "centre")
    )
    if screen_px is None and stimulus.picture and not is_moot:
        raise GazediffError(
            f"{source} has positions on the screen, but not the screen's size. Give it with {option('screen_px')}."
        )
    screen = np.array(screen_px or size_px, float)
    if place is None:
        if placement == "auto" and (size_px > screen + 1).any():
            raise GazediffError(
                f"Image '{stimulus.name}' ({stimulus.width_px}x{stimulus.height_px}) is larger than {source}'s "
                f"screen ({screen[0]:g}x{screen[1]:g}). Say how it was shown with {option('placement')}."
            )
        shown = {"fill": screen, "fit": size_px * (screen / size_px).min()}.get(str(placement), size_px)
        corner = (screen - shown) / 2
    else:
        shown = np.array(place.size_px or size_px, float)
        corner = place.corner_px(shown)
    upwards = np.array([1, -1])
    scale, offset = {
        "screen": (np.ones(2), np.zeros(2)),
        "screen-up": (upwards, screen * (0, 1)),
        "fraction": (screen, np.zeros(2)),
        "percent": (screen / 100, np.zeros(2)),
        "centred": (upwards, screen / 2),
        "height": (upwards * screen[1], screen / 2),
        "norm": (upwards * screen / 2, screen / 2),
    }[coordinates]
    zoom, on_screen_px = size_px / shown, (*corner.tolist(), *shown.tolist())
    has_centre_at_zero = coordinates in ("centred", "height", "norm")
    return Mapping(scale * zoom, (offset - corner) * zoom, on_screen_px, is_guessed, has_centre_at_zero)


def px_per_degree(
    settings: ImportSettings, screens_px: list[SizePx], stimuli: list[Stimulus]
) -> tuple[float | None, list[str]]:
    """The image pixels in a degree at the screen's centre, and a note if the pictures were scaled unequally."""
    if settings.px_per_degree is not None or not (settings.screen_width_cm and settings.distance_cm):
        return settings.px_per_degree, []
    if not screens_px:
        raise GazediffError(
            f"Degrees need the screen's size in pixels too. Give it with {option('screen_px')}."
        )
    widths_px = [width_px for width_px, _ in screens_px]
    if max(widths_px) > 1.1 * min(widths_px):
        raise GazediffError(
            f"The screens were {min(widths_px)} to {max(widths_px)} pixels wide, so one width in centimetres gives "
            f"no one size of a degree. Give a typical one with {option('px_per_degree')}."
        )
    degree_cm = 2 * settings.distance_cm * math.tan(math.radians(0.5))
    on_screen = degree_cm * widths_px[0] / settings.screen_width_cm
    zooms = [each.width_px / each.on_screen_px[2] if each.on_screen_px else 1 for each in stimuli]
    uneven = "The pictures were scaled unequally on the screen, so degrees hold only for a typical one."
    return round(on_screen * float(np.median(zooms)), 2), [uneven] if max(zooms) > 1.1 * min(zooms) else []
