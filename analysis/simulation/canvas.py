"""A small drawing surface for the simulated scenes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

_OVERSAMPLING = 2  # Pillow's shapes have hard edges; drawing large and shrinking smooths them.


class Canvas:
    def __init__(self, width_px: int, height_px: int) -> None:
        self.width_px, self.height_px = width_px, height_px
        self._image = Image.new("RGB", (width_px * _OVERSAMPLING, height_px * _OVERSAMPLING))
        self._draw = ImageDraw.Draw(self._image)
        self._origin, self._scale = np.zeros(2), float(_OVERSAMPLING)

    @contextmanager
    def at(self, x_px: float, y_px: float, size: float = 1) -> Iterator[None]:
        """Draw around a new origin, enlarged by `size`."""
        before = self._origin, self._scale
        self._origin, self._scale = np.array([x_px, y_px]) * _OVERSAMPLING, size * _OVERSAMPLING
        yield
        self._origin, self._scale = before

    def _points(self, *coordinates: float) -> list[float]:
        return (np.reshape(coordinates, (-1, 2)) * self._scale + self._origin).ravel().tolist()

    def band(self, top_px: int, bottom_px: int, top_colour: str, bottom_colour: str) -> None:
        """A full-width gradient."""
        colours = np.linspace(ImageColor.getrgb(top_colour), ImageColor.getrgb(bottom_colour), 256)
        size = (self._image.width, (bottom_px - top_px) * _OVERSAMPLING)
        self._image.paste(
            Image.fromarray(colours[:, None].astype(np.uint8)).resize(size), (0, top_px * _OVERSAMPLING)
        )

    def box(
        self, colour: str, left: float, top: float, right: float, bottom: float, radius: float = 0
    ) -> None:
        self._draw.rounded_rectangle(self._points(left, top, right, bottom), radius * self._scale, colour)

    def oval(self, colour: str, x: float, y: float, radius_x: float, radius_y: float | None = None) -> None:
        radius_y = radius_y or radius_x
        self._draw.ellipse(self._points(x - radius_x, y - radius_y, x + radius_x, y + radius_y), colour)

    def shape(self, colour: str, *corners: float) -> None:
        self._draw.polygon(self._points(*corners), colour)

    def line(self, colour: str, width: float, *points: float) -> None:
        self._draw.line(self._points(*points), colour, max(1, round(width * self._scale)), "curve")

    def text(self, colour: str, x: float, y: float, words: str, size: float) -> None:
        left, top = self._points(x, y)
        self._draw.text((left, top), words, colour, ImageFont.load_default(size * self._scale), "mm")

    def finished(self) -> Image.Image:
        """Marked as simulated, wherever it is shown."""
        with self.at(self.width_px - 72, self.height_px - 22):
            self.box("#22303c", -62, -14, 62, 14, 7)
            self.text("#ffffff", 0, 0, "simulated", 20)
        return self._image.reduce(_OVERSAMPLING)

    def save(self, path: Path) -> Path:
        self.finished().save(path, quality=92)
        return path
