"""The server's side of the ROI editor. `assets/roi_edits.js` is the other."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from flask import Blueprint, Response

from analysis import GazediffError, Roi, Study, copied_to, saved_rois
from analysis.interface.rois import (
    EVERY_IMAGE,
    ShapeChange,
    check_rois,
    edit_of,
    edit_rois,
    replaced_by,
    rois_to_csv,
    rois_to_json,
)
from analysis.interface.words import counted, listed
from dashboard.server.posted import asked_view, posted
from dashboard.state.roi_entries import edited_roi, editor_entry, entries_on
from dashboard.state.roi_upload import columns_to_map, read_upload

roi_edits = Blueprint("rois", __name__)


@roi_edits.post("/api/rois")
def save() -> Any:
    """A shape with a problem stays in the editor, to be mended. A stale change is dropped."""
    view, content = posted()
    changes, problems = {}, {}
    for change in content["changes"]:
        try:
            after = edited_roi(change["stimulus"], change["after"]) if change["after"] else None
            check_rois(view.study, [after] if after else [])
        except GazediffError as error:
            problems[change["id"]] = str(error)
        else:
            changes[change["id"]] = ShapeChange(_readable(change["stimulus"], change["befores"]), after)
    edit, stale = edit_of(list(changes.values()), saved_rois(view.study))
    edit_rois(view.study, edit)
    dropped = " ".join(
        f"{roi.describe()} was changed elsewhere, perhaps in another tab." for roi in stale[:3]
    )
    images = {each["stimulus"] for each in content["changes"]}
    entries = entries_on(saved_rois(view.study), images)
    return {"problems": problems, "dropped": dropped, "entries": entries, "readAt": time.time()}


def _readable(stimulus: str, entries: Sequence[Any]) -> tuple[Roi | None, ...]:
    rois = []
    for entry in entries:
        with suppress(GazediffError):  # It was refused, and so never saved.
            rois.append(edited_roi(stimulus, entry) if entry else None)
    return tuple(rois)


def _replacing(study: Study, rois: Sequence[Roi]) -> list[dict[str, Any]]:
    """The changes that put these in place of saved ROIs of the same name. The editor makes them, and can undo them."""
    is_replaced, saved, new = replaced_by(rois), saved_rois(study), set(rois)
    old = [roi for roi in saved if is_replaced(roi) and roi not in new]
    changes = [{"stimulus": roi.stimulus, "before": editor_entry(roi), "after": None} for roi in old]
    new -= set(saved)
    return changes + [
        {"stimulus": roi.stimulus, "before": None, "after": editor_entry(roi)} for roi in rois if roi in new
    ]


@roi_edits.post("/api/rois/copy")
def copy() -> Any:
    view, content = posted()
    rois = [edited_roi(content["stimulus"], each) for each in content["entries"]]
    if not (rois := [roi for roi in rois if roi.stimulus != EVERY_IMAGE]):
        return {"changes": [], "notes": ["That is on every image already."]}
    targets = [name for name in content["to"] if name != content["stimulus"]]
    notes = [
        f"Copied {counted(len(rois), 'shape')} to {counted(len(targets), 'image')}, in place of any of the same name."
    ]
    return {"changes": _replacing(view.study, copied_to(view.study, rois, targets)), "notes": notes}


@roi_edits.post("/api/rois/columns")
def columns() -> Any:
    view, content = posted()
    return columns_to_map(view.study, content)


@roi_edits.post("/api/rois/read")
def read() -> Any:
    view, content = posted()
    file = read_upload(view.study, content)
    images = listed(dict.fromkeys(roi.stimulus for roi in file))
    images = "every image" if any(roi.stimulus == EVERY_IMAGE for roi in file) else images
    notes = [
        f"Read {counted(len(file), 'shape')} on {images}, in place of any of the same name.",
        *file.notes,
    ]
    return {"changes": _replacing(view.study, file), "notes": notes}


@roi_edits.get("/download/rois.<any(csv, json):kind>")
def export(kind: str) -> Response:
    rois = saved_rois(asked_view().study)
    text = "\ufeff" + rois_to_csv(rois) if kind == "csv" else rois_to_json(rois)
    return Response(text, mimetype="application/octet-stream")
