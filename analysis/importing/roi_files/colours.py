"""A mask's colours, and those that were meant where smoothing or compression has added others.

A colour is one number, 0xRRGGBB, and -1 where it is transparent. Arrays of them are (rows, columns).
"""

import numpy as np
from PIL import Image

from analysis._base.arrays import Bools, Ints
from analysis._base.errors import GazediffError

CLEAR, BLACK, WHITE = -1, 0x000000, 0xFFFFFF
_GREY_STEP = 0x010101
_MOST_THIN_LABELS = 8  # More colours than this that fill no patch are blends, or noise.
_NOISE = 48  # How far compression may move a colour, of 255 in each channel.


def of(picture: Image.Image) -> Ints:
    red, green, blue, opacity = (np.asarray(band, np.int32) for band in picture.convert("RGBA").split())
    return np.where(2 * opacity < opacity.max(), CLEAR, red << 16 | green << 8 | blue)


def are_grey(colours: Ints) -> bool:
    return bool((colours % _GREY_STEP == 0).all())


def name_of(colour: int) -> str:
    grey, tint = divmod(colour, _GREY_STEP)
    return f"#{colour:06x}" if tint else str(grey)


def no_mask(source: str) -> GazediffError:
    return GazediffError(
        f"{source} looks like a photograph or a heat map. A mask has one flat colour for each ROI, on black."
    )


def _channels(colours: Ints) -> Ints:
    """(colours, 4) for a flat array: red, green, blue, and 255 where transparent."""
    return colours[:, None] >> np.array([16, 8, 0, 24]) & 255


def _is_flat(colours: Ints) -> Bools:
    """Where a pixel equals its eight neighbours."""
    from scipy.ndimage import maximum_filter, minimum_filter

    return minimum_filter(colours, 3) == maximum_filter(colours, 3)


def are_soft(colours: Ints, is_lossy: bool) -> bool:
    """Blends and noise are thin: they fill no flat patch."""
    distinct = np.unique(colours)
    if is_lossy:
        return len(distinct) > 2 or not np.isin(distinct, (BLACK, WHITE)).all()
    if len(distinct) <= 2 or _channels(distinct[distinct != CLEAR]).max() < 128:  # Dark values are labels.
        return False
    is_flat = _is_flat(colours)
    flat = np.unique(colours[is_flat])
    if flat.tolist() == [BLACK, WHITE] and are_grey(distinct) and is_flat.mean() > 0.5:
        return True
    return len(distinct) - len(flat) > max(_MOST_THIN_LABELS, len(flat))


def hardened(colours: Ints, source: str) -> Ints:
    """Each pixel in the nearest main colour."""
    from scipy.ndimage import distance_transform_edt, minimum_filter
    from scipy.spatial import KDTree

    main, distinct = _main_colours(colours, source), np.unique(colours)
    distances, nearest = KDTree(_channels(main)).query(_channels(distinct))
    which = np.searchsorted(distinct, colours)
    if not are_grey(distinct) and minimum_filter(distances[which] > 2 * _NOISE, 5).any():
        raise GazediffError(
            f"{source} has a patch too blurred to tell its colour. Save the mask as PNG, without smoothing."
        )
    hard = main[nearest][which]
    if len(main) <= 2:
        return hard
    # A blend of two labels can look like a third, so edges go with the nearest flat pixel.
    rows, columns = distance_transform_edt(~_is_flat(hard), return_distances=False, return_indices=True)
    return hard[rows, columns]


def _main_colours(colours: Ints, source: str) -> Ints:
    """The colours of flat patches, less those that are only noise on a commoner one, or on black or white."""
    is_flat = _is_flat(colours)
    if is_flat.mean() < 0.5:
        raise no_mask(source)
    flat, counts = np.unique(colours[is_flat], return_counts=True)
    flat = flat[np.argsort(-counts)]
    for pure in (BLACK, WHITE):
        flat[_are_near(flat, pure)] = pure
    main = []
    while len(flat):
        main.append(flat[0])
        flat = flat[~_are_near(flat, flat[0])]
    return np.array(main)


def _are_near(colours: Ints, colour: int) -> Bools:
    return np.abs(_channels(colours) - _channels(np.array([colour]))).max(axis=1) <= _NOISE
