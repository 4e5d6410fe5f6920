"""COCO's annotations. An outline is taken where there is one, and otherwise the box."""

from typing import Any

import numpy as np

from analysis._base.arrays import Bools
from analysis._base.errors import GazediffError
from analysis.importing.pictures import MAX_PICTURE_PIXELS
from analysis.importing.roi_files.drawn import DrawnRoi, Found, frame_of, id_of, label_of, reading
from analysis.importing.roi_files.tracing import polygons_of
from analysis.study.rois.shapes import Polygon, Rectangle, Shape

_TOOL = "COCO"


def recognises(content: dict[str, Any]) -> bool:
    return "images" in content and "annotations" in content


def read(content: dict[str, Any], source: str) -> Found:
    with reading(source, _TOOL):
        images = {id_of(image["id"]): image for image in content["images"]}
        names = {id_of(each["id"]): each.get("name") for each in content.get("categories") or []}
        entries = list(content["annotations"])
    if len(images) < len(content["images"]):
        raise GazediffError(f"{source} gives two images the same id. Export it again.")
    for number, entry in enumerate(entries, 1):
        place = f"{source}, annotation {number}"
        with reading(place, _TOOL):
            if not (image := images.get(id_of(entry["image_id"]))):
                yield f"{place} is on no image that the file lists. It is left out."
                continue
            category = entry.get("category_id")
            name = label_of(names.get(id_of(category)) or category)
            frame = frame_of(image.get("width"), image.get("height"))
            outline = entry.get("segmentation")
            if isinstance(outline, dict):
                mask = _decoded(outline)
                shapes, frame = polygons_of(mask, place), frame_of(*mask.shape[::-1])
            else:
                shapes = _polygons_or_box(entry)
            for shape in shapes:
                yield DrawnRoi(place, str(image["file_name"]), name, shape, frame)


def _polygons_or_box(entry: dict[str, Any]) -> list[Shape | str]:
    parts = entry.get("segmentation") or []
    if parts and not isinstance(parts[0], list):  # Some tools leave out the outer list.
        parts = [parts]
    if any(parts):
        return [Polygon.through(part) for part in parts]
    if entry.get("bbox"):
        return [Rectangle.from_corner(entry["bbox"])]
    if "segments_info" in entry:
        return [f"is kept in the mask '{entry['file_name'][:80]}', which has to be added by itself"]
    return ["has neither an outline nor a box"]


def _decoded(outline: dict[str, Any]) -> Bools:
    """Run lengths go down the columns, and begin with pixels outside."""
    height, width = map(int, outline["size"])
    if height * width > MAX_PICTURE_PIXELS:
        raise ValueError(f"its mask is over the limit of {MAX_PICTURE_PIXELS:,} pixels")
    counts = outline["counts"]
    runs = _runs_from_text(counts) if isinstance(counts, str) else [int(each) for each in counts]
    if sum(runs) != height * width:
        raise ValueError(f"its run lengths do not fill {width}x{height} pixels")
    is_inside = np.arange(len(runs)) % 2 == 1
    return np.repeat(is_inside, runs).reshape(width, height).T


def _runs_from_text(text: str) -> list[int]:
    """Each character, counted from '0', holds five bits of a signed number, and a sixth if more follow."""
    runs: list[int] = []
    number = bits = 0
    for character in text:
        has_more, digit = divmod(ord(character) - ord("0"), 32)
        number += digit << bits
        bits += 5
        if has_more:
            continue
        if digit >= 16:  # The highest bit is the sign.
            number -= 1 << bits
        # From the fourth on, a number is the change from the last run of its kind.
        runs.append(number + runs[-2] if len(runs) > 2 else number)
        number = bits = 0
    return runs
