"""Maps as translucent PNGs, which a browser paints far faster than a plotly heatmap."""

import base64
import io
import math

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageOps

from analysis._base.arrays import Floats, share
from analysis.figures.theme import FAINT, HIGHLIGHT, INK, SIDE_COLOURS, colours_of
from analysis.question.term import Term
from analysis.study.model import Stimulus
from analysis.study.picture import picture_of

# Lightness falls steadily, so the order survives colour blindness and a washed-out projector.
DENSITY_COLOURS = ("#fff3b0", "#fdb44b", "#e8543f", "#9c1f6b", "#3b0f70")
_SPOTLIGHT_SHADE = ("#000000", "#000000")
_PREVIEW_PX = 480


def effect_colours(term: Term) -> tuple[str, ...]:
    """A plain difference takes its two levels' colours."""
    if not term.is_signed:
        return "#f1e7f5", SIDE_COLOURS[0], "#2d0a35"
    first, second = SIDE_COLOURS if term.other else colours_of(term)
    return second, "#ffffff", first


def density_overlay(values: Floats, top: float, colours: tuple[str, ...] = DENSITY_COLOURS) -> str:
    level = share(values, top)
    return _data_url(_coloured(level, colours, np.minimum(1, 4 * level)))


def spotlight_overlay(values: Floats, top: float) -> str:
    """Shade that lifts where the values are high."""
    level = share(values, top)
    return _data_url(_coloured(level, _SPOTLIGHT_SHADE, np.exp(-6 * level)))


def difference_overlay(values: Floats, top: float, colours: tuple[str, ...]) -> str:
    level = share(values, top)
    return _data_url(_coloured((level + 1) / 2, colours, np.minimum(1, 3 * np.abs(level))))


def winner_overlay(values: Floats, colours: list[str]) -> str:
    """A picture that colours each place by the level that is highest there, from (levels, rows, columns) values."""
    strength = np.minimum(1, 2 * share(values.max(axis=0), values.max()))
    return _data_url(_coloured(values.argmax(axis=0) / (len(colours) - 1), tuple(colours), strength))


def cell_overlay(level: Floats, colours: tuple[str, ...]) -> str:
    """Cells from -1 to 1 with sharp edges, in one of two colours, more opaque where larger."""
    overlay = _coloured((np.sign(level) + 1) / 2, colours, np.abs(level))
    return _data_url(overlay.resize((1_200, 1_200), Image.Resampling.NEAREST))


def outline_overlay(stimulus: Stimulus, lines_px: list[Floats]) -> str:
    """Lines in the picture's pixels, bright with a dark edge."""
    zoom = _PREVIEW_PX / stimulus.longer_side_px
    overlay = Image.new("RGBA", (math.ceil(stimulus.width_px * zoom), math.ceil(stimulus.height_px * zoom)))
    for colour, width in ((INK, 11), (HIGHLIGHT, 6)):
        for line_px in lines_px:
            ImageDraw.Draw(overlay).line((zoom * line_px).ravel().tolist(), colour, width, "curve")
    return _data_url(overlay)


def plain_field() -> str:
    """A plain background, for an image that has no picture."""
    return _data_url(Image.new("RGB", (1, 1), FAINT))


def dots_picture(stimulus: Stimulus, position_px: Floats) -> str:
    """Fixations over the picture, inside a border that shows those just off it."""
    picture = picture_of(stimulus, _PREVIEW_PX)
    border_px, zoom = _PREVIEW_PX // 12, picture.width / stimulus.width_px
    framed = ImageOps.expand(picture, border_px, "#ffffff")
    draw = ImageDraw.Draw(framed)
    known_px = position_px[np.isfinite(position_px).all(axis=1)][:1_500]
    for x, y in (known_px * zoom).clip(-9_999, 9_999) + border_px:
        draw.ellipse((x - 4, y - 4, x + 4, y + 4), HIGHLIGHT, INK)
    return _data_url(framed)


def blended(position: Floats, colours: tuple[str, ...]) -> Floats:
    """(..., 3) red, green and blue, at each position from 0 to 1 along the colours."""
    stops = np.array([ImageColor.getrgb(colour) for colour in colours])
    return np.stack([np.interp(position, np.linspace(0, 1, len(stops)), each) for each in stops.T], axis=-1)


def _coloured(position: Floats, colours: tuple[str, ...], opacity: Floats) -> Image.Image:
    return Image.fromarray(np.dstack([blended(position, colours), 255 * opacity]).round().astype(np.uint8))


def _data_url(overlay: Image.Image) -> str:
    buffer = io.BytesIO()
    overlay.save(buffer, "PNG", compress_level=1)
    return "data:image/png;base64," + base64.b64encode(buffer.getvalue()).decode()
