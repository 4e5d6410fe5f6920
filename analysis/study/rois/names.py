"""Names of ROIs. Those that differ only in letter case or spacing are one name."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from analysis._base.errors import GazediffError
from analysis.study.rois.shapes import EVERY_IMAGE, Roi


@lru_cache(maxsize=10_000)
def name_key(name: str) -> str:
    """A key that 'Left eye', 'left_eye' and 'LeftEye' all share. A gap between digits counts, so '1 2' is not '12'."""
    spaced = " ".join(unicodedata.normalize("NFC", name).casefold().replace("_", " ").split())
    return re.sub(r"(?<!\d) | (?!\d)", "", spaced)


def region_key(roi: Roi) -> tuple[str, str]:
    """What the shapes of one ROI on one image share."""
    return roi.stimulus, name_key(roi.name)


def replaced_by(rois: Sequence[Roi]) -> Callable[[Roi], bool]:
    """A test of whether these ROIs replace a saved one.

    They do if one has its name, on its image or on every image, whatever trials it holds on.
    """
    keys = {region_key(roi) for roi in rois}
    return lambda saved: region_key(saved) in keys or (EVERY_IMAGE, name_key(saved.name)) in keys


def spelt_alike(rois: Sequence[Roi], known: Iterable[Roi] = ()) -> list[Roi]:
    """Each name as the `known` ROIs spell it, or else as it first appears."""
    usual: dict[str, str] = {}
    for roi in (*known, *rois):
        usual.setdefault(name_key(roi.name), roi.name)
    return [
        roi if (name := usual[name_key(roi.name)]) == roi.name else replace(roi, name=name) for roi in rois
    ]


def require_one_spelling(rois: Sequence[Roi]) -> None:
    """Refuse names such as 'A' and 'a' on one picture, since whoever drew both may mean two things."""
    first: dict[tuple[str, str], Roi] = {}
    for roi in rois:
        other = first.setdefault(region_key(roi), roi)
        if other.name != roi.name:
            raise GazediffError(
                f"{other.describe()} and '{roi.name[:80]}' differ only in letter case or spacing. Rename one. "
                "Or, to join all such names, export the ROIs and import that file."
            )
