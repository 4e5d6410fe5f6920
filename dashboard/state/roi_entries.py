"""ROIs as the editor holds them. A shape for every image is shown, and can be changed, on each."""

from collections.abc import Iterable, Sequence
from typing import Any

from analysis import Roi
from analysis.interface.rois import EVERY_IMAGE, entry_of, roi_from


def editor_entry(roi: Roi) -> dict[str, Any]:
    return entry_of(roi) | ({"everyImage": True} if roi.stimulus == EVERY_IMAGE else {})


def edited_roi(stimulus: str, entry: Any) -> Roi:
    return roi_from(EVERY_IMAGE if isinstance(entry, dict) and entry.get("everyImage") else stimulus, entry)


def entries_on(rois: Sequence[Roi], images: Iterable[str]) -> dict[str, list[dict[str, Any]]]:
    """Rows of a table that hold on some trials only would lie on top of each other, so the editor leaves them alone."""
    entries: dict[str, list[dict[str, Any]]] = {name: [] for name in images}
    for roi in (each for each in rois if not each.where):
        for name in entries if roi.stimulus == EVERY_IMAGE else entries.keys() & {roi.stimulus}:
            entries[name].append(editor_entry(roi))
    return entries
