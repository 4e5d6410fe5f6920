"""A panel's picture and overlay as one image.

matplotlib would resample each layer in floating point for each kind of file, and pack it without loss. That takes
ten times as long as merging them once, and giving SVG and PDF the same JPEG.
"""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.transforms import Bbox
from PIL import Image

from analysis.figures.printing.vectors import draws_jpegs


@dataclass(frozen=True)
class Layer:
    image_of: Callable[[int], Image.Image]  # given the pixels that its longer side will have
    box: tuple[float, float, float, float]  # left, top, width and height, as shares of the panel's
    opacity: float


class Photograph(Artist):
    """Fills this box of its axes, whose y runs downwards, at the resolution of whatever draws it."""

    zorder = 0

    def __init__(self, layers: Sequence[Layer], size: tuple[float, float]) -> None:
        super().__init__()
        self._layers, self._box = layers, Bbox.from_extents(0, size[1], size[0], 0)
        self._merged: dict[tuple[int, int], Image.Image] = {}
        self._jpegs: dict[tuple[int, int], bytes] = {}

    def draw(self, renderer: Any) -> None:
        box = self._box.transformed(self.get_transform())
        width_px, height_px = (max(1, round(side * renderer.get_image_magnification())) for side in box.size)
        size_px = width_px, height_px
        if size_px not in self._merged:
            self._merged[size_px] = _merged(self._layers, size_px)
        context = renderer.new_gc()
        if draws_jpegs(renderer):
            if size_px not in self._jpegs:
                self._jpegs[size_px] = jpeg_bytes(self._merged[size_px])
            renderer.draw_jpeg(context, box, self._jpegs[size_px], size_px)
        else:
            context.set_clip_rectangle(self.get_clip_box())
            renderer.draw_image(
                context, box.x0, box.y0, np.array(self._merged[size_px].convert("RGBA"))[::-1]
            )
        context.restore()


def jpeg_bytes(image: Image.Image) -> bytes:
    """Fit for print: colours keep their full resolution."""
    image.save(file := io.BytesIO(), "JPEG", quality=92, subsampling=0)
    return file.getvalue()


def _merged(layers: Sequence[Layer], size_px: tuple[int, int]) -> Image.Image:
    merged = Image.new("RGB", size_px, "white")
    for layer in layers:
        corner_px, extent_px = np.reshape(layer.box, (2, 2)) * size_px
        low_px, high_px = (
            each.clip(0, size_px).round().astype(int) for each in (corner_px, corner_px + extent_px)
        )
        if (high_px <= low_px).any():
            continue
        image = layer.image_of(round(extent_px.max()))
        image = image if image.mode in ("RGB", "RGBA") else image.convert("RGBA")
        seen = ((np.array([low_px, high_px]) - corner_px) / extent_px).clip(0, 1) * image.size
        image = image.resize(tuple(high_px - low_px), Image.Resampling.BILINEAR, tuple(seen.ravel()))
        alpha = image.getchannel("A") if image.mode == "RGBA" else None
        if layer.opacity < 1:
            alpha = (alpha or Image.new("L", image.size, 255)).point(
                (np.arange(256) * layer.opacity).tolist()
            )
        merged.paste(image, tuple(low_px), alpha)
    return merged
