"""One map from a picture or an array, as a grid of numbers."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from analysis._base.errors import GazediffError, listed
from analysis.importing.pictures import MAX_PICTURE_PIXELS, PICTURE_SUFFIXES, is_picture, opened_picture
from analysis.importing.readers.nested import load_matlab
from analysis.importing.text import first_bytes, read_text
from analysis.study.model import MapSource

_TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
ARRAY_SUFFIXES = (".npy", ".npz", ".mat", *_TEXT_SUFFIXES)
MAP_SUFFIXES = (*PICTURE_SUFFIXES, *ARRAY_SUFFIXES)
_MOST_TEXT_BYTES = 500_000_000
# Of 255. Compression tints a grey picture by less.
_MOST_TINT = 8


def read_map(source: MapSource, place: str) -> np.ndarray:
    """(rows, columns) from the top-left, where more means more gaze. `place` names it in messages.

    A log density, as DeepGaze writes, becomes the density.
    """
    values = _content(source, place) if isinstance(source, Path) else source
    if values.dtype.kind not in "biuf":
        raise GazediffError(f"{place} does not hold plain numbers.")
    shape, values = values.shape, values.squeeze()
    if values.ndim != 2 or not 0 < values.size <= MAX_PICTURE_PIXELS:
        raise GazediffError(
            f"{place} has the shape {shape}. A map is one grid of numbers, with 2 or more rows and columns."
        )
    if values.dtype.kind == "f" and (count := values.size - np.count_nonzero(np.isfinite(values))):
        raise GazediffError(
            f"{place} is missing or infinite in {count:,} of its {values.size:,} cells. Give each a number."
        )
    if (highest := values.max()) == values.min():
        raise GazediffError(f"{place} is constant: every value is {highest:g}, so it predicts nothing.")
    if highest < 0 and abs((density := np.exp(values, dtype=float)).sum() - 1) < 0.01:
        return density
    return values


def _content(path: Path, place: str) -> np.ndarray:
    suffix = path.suffix.lower()
    if is_picture(path):
        with opened_picture(path, place) as picture:
            return _grey(picture, place)
    if suffix in _TEXT_SUFFIXES:
        return _numbers_in(read_text(path, _MOST_TEXT_BYTES), place)
    if suffix == ".mat":
        return _only_grid(load_matlab(path, first_bytes(path, 10) == b"MATLAB 7.3"), place)
    try:
        with path.open("rb") as file:
            loaded = np.load(file, allow_pickle=False)
            arrays = {"": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
    except Exception as error:  # NumPy and the ZIP reader raise all kinds on a damaged file.
        raise GazediffError(
            f"{place} cannot be read as an array of numbers. Python objects are never unpickled. "
            "Save it again with numpy.save."
        ) from error
    return _only_grid(arrays, place)


def _grey(picture: Image.Image, place: str) -> np.ndarray:
    if picture.mode in ("1", "L", "F") or picture.mode.startswith("I"):
        return np.asarray(picture)
    red, green, blue, opacity = (np.asarray(band, np.int16) for band in picture.convert("RGBA").split())
    if max(np.abs(red - green).max(), np.abs(blue - green).max()) > _MOST_TINT or np.ptp(opacity):
        raise GazediffError(
            f"{place} has colours or transparency, whose order is unknown. Save it in greys, with the highest "
            "values in white, or as an array."
        )
    return green.astype(np.uint8)


def _only_grid(variables: dict[str, Any], place: str) -> np.ndarray:
    arrays = {name: each for name, each in variables.items() if isinstance(each, np.ndarray)}
    grids = [each for each in arrays.values() if each.squeeze().ndim == 2 or len(arrays) == 1]
    if len(grids) != 1:
        raise GazediffError(
            f"{place} must hold one grid of numbers. It has {listed(variables) or 'nothing'}."
        )
    return grids[0]


def _numbers_in(text: str, place: str) -> np.ndarray:
    separator = next((each for each in ";\t," if each in text), None)
    if separator != ",":  # Any comma is then a decimal mark.
        text = text.replace(",", ".")
    lines = [line.rstrip(";\t, ") for line in text.replace("−", "-").splitlines()]
    # NumPy's own comments would also drop a row that begins with a spreadsheet's #N/A.
    lines = [line for line in lines if line and not line.startswith("# ")]
    try:
        values = np.loadtxt(lines, comments=None, delimiter=separator, quotechar='"', ndmin=2)
    except ValueError as error:
        raise GazediffError(
            f"{place} must hold rows of numbers and nothing else: {str(error).partition(';')[0].rstrip('.')}."
        ) from error
    for lines_of_values in (values, values.T):
        counts_up = (np.diff(lines_of_values[:2]) == 1).all(axis=1)
        if lines_of_values.shape[1] > 4 and counts_up.tolist() == [True, False]:
            raise GazediffError(f"{place} numbers its rows or columns. Save it without a header or an index.")
    return values
