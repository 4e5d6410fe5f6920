"""Mask pictures. Each value or colour but the background's is one ROI."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from analysis._base.arrays import Ints
from analysis._base.errors import GazediffError, listed
from analysis.importing.pictures import opened_picture
from analysis.importing.roi_files import colours
from analysis.importing.roi_files.choices import Background
from analysis.importing.roi_files.colours import BLACK, CLEAR, WHITE
from analysis.importing.roi_files.drawn import CanvasSize, DrawnRoi, Found
from analysis.importing.roi_files.options import option
from analysis.importing.roi_files.tracing import polygons_of, require_smooth
from analysis.importing.text import first_bytes
from analysis.study.rois.shapes import Shape

MAX_MASK_LABELS = 1_000
_DEEP_WHITE = 65_535


@dataclass(frozen=True)
class Mask:
    shapes: dict[str, list[Shape | str]]  # by label: a value, or a colour such as #ff0000
    size_px: CanvasSize
    notes: list[str]

    def drawn(self, place: str, image: str | None, name: str, has_labels: bool) -> list[DrawnRoi]:
        return [
            DrawnRoi(place, image, f"{name} {label}" if has_labels else name, shape, self.size_px)
            for label, shapes in self.shapes.items()
            for shape in shapes
        ]


def read(path: Path, name: str, background: Background | None) -> Found:
    mask = traced(path, path.name, background)
    yield from mask.notes
    if has_labels := len(mask.shapes) > 1:
        names = [f"{name} {label}" for label in mask.shapes]
        yield f"{path.name} has {len(names)} labels, each an ROI: {listed(names)}."
    yield from mask.drawn(path.name, None, name, has_labels)


def traced(path: Path, source: str, said: Background | None) -> Mask:
    from scipy.ndimage import find_objects

    notes = []
    with opened_picture(path, source) as picture:
        if getattr(picture, "n_frames", 1) > 1:
            raise GazediffError(f"{source} has several pages. Save each as a mask of its own.")
        is_lossy = _is_lossy(picture, path)
        picture = _shallow_if_soft(picture)
        has_colours = not _holds_numbers(picture)
        values = colours.of(picture) if has_colours else np.asarray(picture)
    if has_colours and colours.are_soft(values, is_lossy):
        values = colours.hardened(values, source)
        notes.append(
            f"{source} has soft edges or noise. Each pixel goes with the nearest of its main colours."
        )
    labels = np.unique(values)
    if len(labels) > MAX_MASK_LABELS or (labels % 1 != 0).any():
        raise colours.no_mask(source)
    numbered = np.searchsorted(labels, values) + 1
    require_smooth(numbered, source)
    background = _background(values, labels, said, source) if has_colours else 0
    if not said and len(labels) == 2 and background == BLACK and (_border(values) != BLACK).all():
        notes.append(
            f"{source}: black is outside the ROI, which runs all round the picture. If that is wrong, invert it."
        )
    shapes = {}
    for label, (rows, columns) in zip(labels.tolist(), find_objects(numbered), strict=True):
        if label != background:
            text = colours.name_of(label) if has_colours else str(int(label))
            shapes[text] = polygons_of(values[rows, columns] == label, source, (columns.start, rows.start))
    return Mask(shapes, picture.size, notes)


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


def _background(values: Ints, labels: Ints, said: Background | None, source: str) -> int:
    """Transparent, or else black. Among colours it is white, where more of the border is."""
    if CLEAR in labels:
        return CLEAR
    if said:
        return WHITE if said == "white" else BLACK
    border = _border(values)
    if colours.are_grey(labels) and (BLACK in labels or len(labels) == 1):
        # Most tools paint an ROI white, but some paint it black on white.
        if np.mean(border == WHITE) > 0.5:
            raise GazediffError(
                f"{source} is white along most of its edge. Its ROI may be what is black "
                f"({option('background', 'white')}) or what is white ({option('background', 'black')}). Say which."
            )
        return BLACK
    return WHITE if np.sum(border == WHITE) > np.sum(border == BLACK) else BLACK
