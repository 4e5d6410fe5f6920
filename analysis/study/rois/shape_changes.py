"""An editor's changes of single shapes, which it sends again until it hears that they are saved."""

from collections.abc import Sequence
from dataclasses import dataclass

from analysis.study.rois.saved import RoiEdit
from analysis.study.rois.shapes import Roi


@dataclass(frozen=True)
class ShapeChange:
    """One shape, before and after an edit. None stands for no shape, as before it is drawn or after it is deleted.

    befores: each form in which the shape may be saved now. The editor cannot know which of its earlier messages
        arrived.
    """

    befores: tuple[Roi | None, ...]
    after: Roi | None


def edit_of(changes: Sequence[ShapeChange], saved: Sequence[Roi]) -> tuple[RoiEdit, list[Roi]]:
    """The edit that makes these changes, and the shapes that it leaves out since they were changed elsewhere."""
    there = set(saved)
    others = there - {roi for each in changes for roi in (*each.befores, each.after)}
    names = {(roi.stimulus, roi.name) for roi in others}
    outlines = {(roi.stimulus, roi.shape) for roi in others}

    def is_moved_or_renamed(roi: Roi) -> bool:
        return (roi.stimulus, roi.name) in names or (roi.stimulus, roi.shape) in outlines

    removed, added, stale = [], [], []
    for each in changes:
        forms = [roi for roi in each.befores if roi]
        found = [roi for roi in forms if roi in there]
        is_new = None in each.befores or not forms
        is_done = each.after in there if each.after else not any(map(is_moved_or_renamed, forms))
        if found or is_new or is_done:
            removed += found
            added += [each.after] if each.after else []
        else:
            stale.append(forms[0])
    return RoiEdit(tuple(removed), tuple(added)), stale
