"""Edge density: the plainest account of what in a picture draws gaze."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image

from analysis._base.arrays import Floats
from analysis._base.files import stamp_of
from analysis.importing.pictures import opened_picture
from analysis.study.model import Stimulus
from analysis.study.picture import picture_of

# Along the longer side: edges are found at the first size, and their density is kept at the second.
_FINE_PX, _COARSE_PX = 512, 128
BLUR_SHARE = 1 / 60  # σ, of the longer side
# Added before the log, as a share of the mean, so that blank regions are not infinitely low.
_LEAST_SHARE = 0.05


def edge_density(stimulus: Stimulus, picture: Path) -> Floats:
    """(rows, columns) the log of the blurred Sobel magnitude of the picture in greys."""
    return _edge_density(stimulus, picture, stamp_of(picture))


@lru_cache(maxsize=1_024)
def _edge_density(stimulus: Stimulus, picture: Path, _changed: tuple[int, ...]) -> Floats:
    from scipy.ndimage import gaussian_filter

    grey = np.pad(np.asarray(_in_greys(stimulus, picture)), 1, "edge")
    down, across = grey[2:] - grey[:-2], grey[:, 2:] - grey[:, :-2]
    down, across = down[:, :-2] + 2 * down[:, 1:-1] + down[:, 2:], across[:-2] + 2 * across[1:-1] + across[2:]
    magnitude = Image.fromarray(np.sqrt(down**2 + across**2))
    coarse = np.asarray(magnitude.resize(_size_px(stimulus, _COARSE_PX), Image.Resampling.BOX))
    blurred = gaussian_filter(coarse, BLUR_SHARE * max(coarse.shape))
    return np.log(blurred + (_LEAST_SHARE * blurred.mean() or 1))


def _in_greys(stimulus: Stimulus, picture: Path) -> Image.Image:
    size_px = _size_px(stimulus, _FINE_PX)
    with opened_picture(picture, f"The picture of image '{stimulus.name}'", decode=False) as file:
        file.draft("L", size_px)  # A JPEG is then decoded several times as fast.
        is_plain = file.mode in ("L", "RGB") and not file.has_transparency_data
        shown = file if is_plain else picture_of(stimulus, _FINE_PX)
        return shown.convert("L").convert("F").resize(size_px, Image.Resampling.BOX)


def _size_px(stimulus: Stimulus, longer_side_px: int) -> tuple[int, int]:
    zoom = min(1, longer_side_px / stimulus.longer_side_px)
    return max(2, round(stimulus.width_px * zoom)), max(2, round(stimulus.height_px * zoom))
