"""Mask pictures. Each value or colour but the background's is one ROI."""

from pathlib import Path

import numpy as np
from PIL import Image

from analysis._base.arrays import Ints
from analysis._base.errors import GazediffError, listed
from analysis.importing.pictures import opened_picture
from analysis.importing.roi_files import colours
from analysis.importing.roi_files.colours import BLACK, CLEAR, WHITE
from analysis.importing.roi_files.drawn import Drawn, Found
from analysis.importing.roi_files.tracing import polygons_of, require_smooth
from analysis.importing.text import first_bytes

MAX_MASK_LABELS = 1_000
_DEEP_WHITE = 65_535


def read(path: Path, name: str) -> Found:
    from scipy.ndimage import find_objects

    source = path.name
    with opened_picture(path, source) as picture:
        if getattr(picture, "n_frames", 1) > 1:
            raise GazediffError(f"{source} has several pages. Save each as a mask of its own.")
        is_lossy = _is_lossy(picture, path)
        picture = _shallow_if_soft(picture)
        has_colours = not _holds_numbers(picture)
        values = colours.of(picture) if has_colours else np.asarray(picture)
    if has_colours and colours.are_soft(values, is_lossy):
        values = colours.hardened(values, source)
        yield f"{source} has soft edges or noise. Each pixel goes with the nearest of its main colours."
    labels = np.unique(values)
    if len(labels) > MAX_MASK_LABELS or (labels % 1 != 0).any():
        raise colours.no_mask(source)
    numbered = np.searchsorted(labels, values) + 1
    require_smooth(numbered, source)
    background = _background(values, labels) if has_colours else 0
    names = {
        label: f"{name} {colours.name_of(label) if has_colours else int(label)}"
        for label in labels.tolist()
        if label != background
    }
    if len(names) == 1:
        names = dict.fromkeys(names, name)
    elif names:
        yield f"{source} has {len(names)} labels, each an ROI: {listed(names.values())}."
    if len(labels) == 2 and background == BLACK and (_border(values) != BLACK).all():
        yield f"{source}: black is outside the ROI, which runs all round the picture. If that is wrong, invert it."
    for label, (rows, columns) in zip(labels.tolist(), find_objects(numbered), strict=True):
        if label in names:
            for shape in polygons_of(values[rows, columns] == label, source, (columns.start, rows.start)):
                yield Drawn(source, None, names[label], shape, picture.size)


def _is_lossy(picture: Image.Image, path: Path) -> bool:
    is_lossy_webp = picture.format == "WEBP" and first_bytes(path, 16).endswith(b"VP8 ")
    return picture.format == "JPEG" or picture.info.get("compression") == "jpeg" or is_lossy_webp


def _shallow_if_soft(picture: Image.Image) -> Image.Image:
    """A 16-bit picture that blends from black to white was painted, and its values are no labels."""
    if not picture.mode.startswith("I;16") or np.asarray(picture).max() != _DEEP_WHITE:
        return picture
    shallow = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    return shallow if colours.are_soft(colours.of(shallow), is_lossy=False) else picture


def _holds_numbers(picture: Image.Image) -> bool:
    """Deep pictures do, and those whose palette gives different labels one colour."""
    if picture.mode == "P":
        return len(picture.convert("RGBA").getcolors() or []) < len(picture.getcolors() or [])
    return picture.mode.startswith(("I", "F"))


def _border(values: Ints) -> Ints:
    return np.concatenate([values[0], values[-1], values[:, 0], values[:, -1]])


def _background(values: Ints, labels: Ints) -> int:
    """Transparent, or else black. Among colours it is white, where more of the border is."""
    if CLEAR in labels:
        return CLEAR
    if colours.are_grey(labels) and (BLACK in labels or len(labels) == 1):
        return BLACK
    border = _border(values)
    return WHITE if np.sum(border == WHITE) > np.sum(border == BLACK) else BLACK
