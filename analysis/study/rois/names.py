"""Names of ROIs. Those that differ only in letter case or spacing are one name."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace

from analysis._base.errors import GazediffError
from analysis.study.rois.shapes import Roi


def name_key(name: str) -> str:
    """What 'Left eye', 'left_eye' and 'LeftEye' share. A gap between digits counts: '1 2' is not '12'."""
    spaced = " ".join(unicodedata.normalize("NFC", name).casefold().replace("_", " ").split())
    return re.sub(r"(?<!\d) | (?!\d)", "", spaced)


def region_key(roi: Roi) -> tuple[str, str]:
    """What the shapes of one ROI on one image share."""
    return roi.stimulus, name_key(roi.name)


def spelt_alike(rois: Sequence[Roi], known: Iterable[Roi] = ()) -> list[Roi]:
    """Each name as the `known` ROIs spell it, or else as it first appears."""
    usual: dict[str, str] = {}
    for roi in (*known, *rois):
        usual.setdefault(name_key(roi.name), roi.name)
    return [replace(roi, name=usual[name_key(roi.name)]) for roi in rois]


def require_one_spelling(rois: Sequence[Roi]) -> None:
    """Someone who draws both 'A' and 'a' on one picture may mean two things."""
    first: dict[tuple[str, str], Roi] = {}
    for roi in rois:
        other = first.setdefault(region_key(roi), roi)
        if other.name != roi.name:
            raise GazediffError(
                f"{other.describe()} and '{roi.name[:80]}' differ only in letter case or spacing. Rename one. "
                "Or, to join all such names, export the ROIs and import that file."
            )
