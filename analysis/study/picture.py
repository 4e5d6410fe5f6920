"""An image's picture, ready to draw on."""

from functools import lru_cache
from pathlib import Path

from PIL import Image

from analysis._base.errors import GazediffError
from analysis._base.files import stamp_of
from analysis.study.model import Stimulus

_BACKDROP = "#d9dce1"
# A picture is decoded once, and kept at this size, from which smaller ones are made.
_KEPT_PX = 1_600


def picture_of(stimulus: Stimulus, longer_side_px: int, grey: bool = False) -> Image.Image:
    """RGB, at most this large. An image without a picture is a plain field.

    `grey` also pales it, so that colours drawn on top can be read.
    """
    try:
        return _picture(
            stimulus, stimulus.picture and stamp_of(stimulus.picture), longer_side_px, grey
        ).copy()
    except OSError as error:
        raise GazediffError(f"The picture of image '{stimulus.name}' cannot be read: {error}.") from error


@lru_cache(maxsize=4)  # A figure's panels all ask for the same.
def _picture(stimulus: Stimulus, stamp: object, longer_side_px: int, grey: bool) -> Image.Image:
    size_px = _size_px(stimulus, longer_side_px)
    if not stimulus.picture:
        picture = Image.new("RGB", size_px, _BACKDROP)
    else:
        picture = _decoded(stimulus.picture, stamp, _size_px(stimulus, max(longer_side_px, _KEPT_PX)))
    if not grey:
        return picture.resize(size_px)
    return picture.convert("L").resize(size_px).point(lambda value: 90 + 0.6 * value).convert("RGB")


def _size_px(stimulus: Stimulus, longer_side_px: int) -> tuple[int, int]:
    zoom = min(1, longer_side_px / stimulus.longer_side_px)
    return max(1, round(stimulus.width_px * zoom)), max(1, round(stimulus.height_px * zoom))


@lru_cache(maxsize=16)
def _decoded(path: Path, _stamp: object, size_px: tuple[int, int]) -> Image.Image:
    with Image.open(path) as file:
        file.draft(None, size_px)  # A JPEG can be decoded at a fraction of its size.
        deep = file.mode.startswith("I")  # 16-bit grey would be clipped to white.
        layer = file.point(lambda value: value / 257) if deep else file
        if not file.has_transparency_data:
            return layer.convert("RGB").resize(size_px, reducing_gap=2)
        layer = layer.convert("RGBA").resize(size_px)
    picture = Image.new("RGB", size_px, _BACKDROP)
    picture.paste(layer, mask=layer)
    return picture
