"""The ROIs saved in a study. They change by edits, never by overwriting, so that editors can work at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from analysis._base.errors import GazediffError, listed
from analysis._base.files import changing, write_atomically
from analysis.study.model import Study
from analysis.study.rois.entries import rois_from_json, rois_to_json
from analysis.study.rois.names import name_key, region_key, require_one_spelling, spelt_alike
from analysis.study.rois.region import check_roi
from analysis.study.rois.shapes import Roi

ROIS_FILE = "rois.json"


@dataclass(frozen=True)
class RoiEdit:
    removed: tuple[Roi, ...] = ()
    added: tuple[Roi, ...] = ()


def saved_rois(study: Study) -> tuple[Roi, ...]:
    """As they are on disk now."""
    if study.folder is None or not (study.folder / ROIS_FILE).exists():
        return ()
    return _parsed((study.folder / ROIS_FILE).read_bytes())


@lru_cache(maxsize=2)
def _parsed(content: bytes) -> tuple[Roi, ...]:
    return tuple(rois_from_json(content, ROIS_FILE))


def check_rois(study: Study, rois: Sequence[Roi]) -> None:
    for roi in rois:
        if roi.stimulus not in study.stimuli:
            raise GazediffError(
                f"{roi.describe()}: the study has no such image, only {listed(study.stimuli)}."
            )
        check_roi(roi, study.stimuli[roi.stimulus])


def write_rois(folder: Path, rois: Sequence[Roi]) -> None:
    write_atomically(folder / ROIS_FILE, rois_to_json(rois).encode())


def edit_rois(study: Study, edit: RoiEdit) -> RoiEdit:
    """Apply the edit, unless someone has changed what it removes. Returns what really changed."""
    if study.folder is None:
        raise GazediffError("Save the study before saving ROIs in it.")
    check_rois(study, edit.added)
    with changing(study.folder):
        before = saved_rois(study)
        had, removed = set(before), set(edit.removed)
        if stale := [roi for roi in edit.removed if roi not in had]:
            raise GazediffError(
                f"{stale[0].describe()} was changed elsewhere, perhaps in another tab, so this edit was not "
                "saved. Look at the current ROIs, and try again."
            )
        # A changed shape keeps its place in the file.
        place = next((index for index, roi in enumerate(before) if roi in removed), len(before))
        kept = [roi for roi in before if roi not in removed]
        after = list(dict.fromkeys([*kept[:place], *edit.added, *kept[place:]]))
        write_rois(study.folder, after)
    has = set(after)
    return RoiEdit(
        tuple(roi for roi in before if roi not in has), tuple(roi for roi in after if roi not in had)
    )


def save_rois(study: Study, rois: Sequence[Roi]) -> RoiEdit:
    """Add ROIs to the study. Each replaces a saved one of the same name on the same image."""
    names = {region_key(roi) for roi in rois}
    replaced = tuple(roi for roi in saved_rois(study) if region_key(roi) in names)
    return edit_rois(study, RoiEdit(replaced, tuple(rois)))


def copied_to(study: Study, rois: Sequence[Roi], pictures: Iterable[str] | None = None) -> list[Roi]:
    """These ROIs as a template: on each of the pictures, by default all, stretched to its size."""
    copies = []
    for target in study.stimuli.values() if pictures is None else map(study.stimulus, pictures):
        for roi in rois:
            source = study.stimulus(roi.stimulus)
            zoom = np.array([target.width_px / source.width_px, target.height_px / source.height_px])
            shape = roi.shape if (zoom == 1).all() else roi.shape.moved(np.zeros(2), zoom)
            copies.append(Roi(target.name, roi.name, shape))
    return copies


def chosen_rois(
    study: Study, rois: Sequence[Roi] | None = None, names: Sequence[str] = ()
) -> tuple[Roi, ...]:
    """The given ROIs or else the saved ones, checked, and only those of these names if any are given."""
    rois = saved_rois(study) if rois is None else rois
    if not rois:
        raise GazediffError(
            "There are no ROIs. Draw some on the ROI sensitivity page, or give a file of them."
        )
    known = {name_key(roi.name): roi.name for roi in rois}
    if unknown := [name for name in names if name_key(name) not in known]:
        raise GazediffError(
            f"There is no ROI named {listed(unknown)}. The names are {listed(sorted(known.values()))}."
        )
    wanted = {name_key(name) for name in names}
    chosen = [roi for roi in rois if not names or name_key(roi.name) in wanted]
    check_rois(study, chosen)
    require_one_spelling(chosen)
    return tuple(spelt_alike(chosen))
