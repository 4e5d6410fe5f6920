"""A file of ROIs as text or as a picture."""

from pathlib import Path
from typing import BinaryIO

from PIL import Image

from analysis._base.errors import GazediffError
from analysis.importing.pictures import MAX_PICTURE_PIXELS, PICTURE_SUFFIXES
from analysis.importing.rows import is_binary_table
from analysis.importing.text import read_text

MAX_ROI_FILE_BYTES = 100_000_000


def text_of(path: Path) -> str:
    """Empty for a workbook. Non-breaking spaces become plain ones."""
    return "" if is_binary_table(path) else read_text(path, MAX_ROI_FILE_BYTES).replace("\xa0", " ")


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES


def picture_of(file: Path | BinaryIO, place: str) -> Image.Image:
    try:
        with Image.open(file) as picture:
            if picture.width * picture.height > MAX_PICTURE_PIXELS:
                raise GazediffError(f"{place} is over the limit of {MAX_PICTURE_PIXELS:,} pixels.")
            if getattr(picture, "n_frames", 1) > 1:
                raise GazediffError(f"{place} has several pages. Save each as a mask of its own.")
            picture.load()
            return picture
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise GazediffError(f"{place} cannot be read as a picture. Save it again, as PNG.") from error
