"""The ROIs saved in a study. They change by edits, never by overwriting, so that editors can work at once."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from analysis._base.errors import GazediffError, listed
from analysis.study.changes import SavedFile, StaleChangeError, change, folder_of
from analysis.study.known_pictures import take_present_format
from analysis.study.model import Study
from analysis.study.rois.displays import check_where, has_known_values
from analysis.study.rois.entries import rois_from_json, rois_to_json
from analysis.study.rois.names import name_key, replaced_by, require_one_spelling, spelt_alike
from analysis.study.rois.region import check_roi
from analysis.study.rois.shapes import EVERY_IMAGE, Roi
from analysis.study.rois.slots import by_role, check_contents
from analysis.study.seen import ROIS_FILE
from analysis.study.settings_file import read_settings


@dataclass(frozen=True)
class RoiEdit:
    removed: tuple[Roi, ...] = ()
    added: tuple[Roi, ...] = ()


@lru_cache(maxsize=2)
def _parsed(content: bytes) -> tuple[Roi, ...]:
    return tuple(rois_from_json(content, ROIS_FILE))


def _shapes_by_name(rois: Sequence[Roi]) -> dict[str, list[Roi]]:
    shapes: dict[str, list[Roi]] = {}
    for roi in rois:
        shapes.setdefault(roi.describe(), []).append(roi)
    return shapes


_ROIS: SavedFile[tuple[Roi, ...]] = SavedFile(
    name=ROIS_FILE,
    empty=(),
    parse=_parsed,
    to_bytes=lambda rois: rois_to_json(rois).encode(),
    things=_shapes_by_name,
    needs_same_data=False,
)


def saved_rois(study: Study) -> tuple[Roi, ...]:
    """Read the ROIs that a study has saved.

    Parameters
    ----------
    study
        The study.

    Returns
    -------
    tuple of Roi
        The ROIs as they are on disk now. A study that is not saved has none.

    Examples
    --------
    >>> sorted({roi.name for roi in saved_rois(study)})
    ['other', 'target']
    """
    return _ROIS.read(study.folder) if study.folder else ()


def check_rois(study: Study, rois: Sequence[Roi]) -> None:
    one_of_each_size = {(each.width_px, each.height_px): each for each in study.stimuli.values()}.values()
    for roi in rois:
        if roi.stimulus not in study.stimuli and roi.stimulus != EVERY_IMAGE:
            raise GazediffError(
                f"{roi.describe()}: the study has no such image, only {listed(study.stimuli)}."
            )
        for stimulus in one_of_each_size if roi.stimulus == EVERY_IMAGE else [study.stimuli[roi.stimulus]]:
            check_roi(roi, stimulus)
        check_where(study, roi)
        if roi.contents:
            check_contents(study, roi)


def standing_rois(study: Study) -> tuple[Roi, ...]:
    """The saved ROIs, less those whose image or trials are gone, as when their addition was undone."""
    return tuple(
        roi
        for roi in saved_rois(study)
        if (roi.stimulus in study.stimuli or roi.stimulus == EVERY_IMAGE) and has_known_values(study, roi)
    )


def rois_vary_by_trial(study: Study, rois: Sequence[Roi] | None = None) -> bool:
    """Whether any of the given ROIs, or else of the saved ones, differs between a picture's trials."""
    return any(roi.where or roi.contents for roi in (saved_rois(study) if rois is None else rois))


def roi_names(study: Study) -> list[str]:
    """The names under which the saved ROIs are measured. A slot is measured under the names of its roles."""
    return list(dict.fromkeys(roi.name for roi in spelt_alike(by_role(study, saved_rois(study)))))


def write_rois(folder: Path, rois: Sequence[Roi]) -> None:
    _ROIS.write(folder, tuple(rois))


def edit_rois(study: Study, edit: RoiEdit) -> RoiEdit:
    """Apply the edit, unless someone has changed what it removes. Returns what really changed."""

    def to_remove(saved: Sequence[Roi]) -> set[Roi]:
        there, removed, added = set(saved), set(edit.removed), set(edit.added)
        is_done = added <= there and not (removed - added) & there
        if (lost := [roi for roi in edit.removed if roi not in there]) and not is_done:
            raise StaleChangeError(lost[0].describe())
        return removed

    return _replace(study, to_remove, edit.added, checks_itself=True)


def save_rois(study: Study, rois: Sequence[Roi]) -> RoiEdit:
    """Add ROIs to a saved study. Each replaces any saved ROI of the same name on the same image.

    Parameters
    ----------
    study
        The study.
    rois
        The ROIs to add.

    Returns
    -------
    RoiEdit
        The ROIs that were `added`, and those that were `removed`.

    Examples
    --------
    >>> edit = save_rois(save_study(study, "copy"), [Roi("street", "sign", Ellipse(60, 50, 30, 20))])
    >>> len(edit.added), len(edit.removed)
    (1, 0)
    """
    return _replace(study, lambda saved: set(filter(replaced_by(rois), saved)), rois, checks_itself=False)


def _replace(
    study: Study, to_remove: Callable[[Sequence[Roi]], set[Roi]], added: Sequence[Roi], checks_itself: bool
) -> RoiEdit:
    if study.folder is None:
        raise GazediffError("Save the study before saving ROIs in it.")
    check_rois(study, added)
    before: list[Roi] = []

    def replaced(saved: tuple[Roi, ...]) -> tuple[Roi, ...]:
        _require_same_images(study, {roi.stimulus for roi in added} - {EVERY_IMAGE})
        if not all(roi.is_plain for roi in added):
            take_present_format(folder_of(study))
        before.extend(saved)
        removed = to_remove(saved)
        # A changed shape keeps its place in the file.
        place = next((index for index, roi in enumerate(saved) if roi in removed), len(saved))
        kept = [roi for roi in saved if roi not in removed]
        return tuple(dict.fromkeys([*kept[:place], *added, *kept[place:]]))

    after = change(study, _ROIS, replaced, checks_itself=checks_itself)
    had, has = set(before), set(after)
    return RoiEdit(
        tuple(roi for roi in before if roi not in has), tuple(roi for roi in after if roi not in had)
    )


def _require_same_images(study: Study, names: Iterable[str]) -> None:
    """Refuse the change if one of these images has gone, as when the addition that brought it was undone."""
    sizes_px = {
        each.name: (each.width_px, each.height_px) for each in read_settings(folder_of(study)).stimuli
    }
    for name in names:
        if sizes_px.get(name) != (study.stimuli[name].width_px, study.stimuli[name].height_px):
            raise StaleChangeError(f"image '{name}'")


def copied_to(study: Study, rois: Sequence[Roi], pictures: Iterable[str] | None = None) -> list[Roi]:
    """Copy ROIs to other pictures, as a template that is stretched to each picture's size. Nothing is saved.

    Parameters
    ----------
    study
        The study.
    rois
        The template.
    pictures
        The names of the images to copy it to, by default all.

    Returns
    -------
    list of Roi
        The copies, for `save_rois`.

    Examples
    --------
    >>> [roi.stimulus for roi in copied_to(study, [Roi("street", "sky", Rectangle(200, 40, 200, 40))])]
    ['street', 'park', 'beach', 'field']
    """
    copies = []
    for target in study.stimuli.values() if pictures is None else map(study.stimulus, pictures):
        for roi in rois:
            source = study.stimulus(roi.stimulus)
            zoom = np.array([target.width_px / source.width_px, target.height_px / source.height_px])
            shape = roi.shape if (zoom == 1).all() else roi.shape.moved(np.zeros(2), zoom)
            copies.append(replace(roi, stimulus=target.name, shape=shape))
    return copies


def chosen_rois(
    study: Study, rois: Sequence[Roi] | None = None, names: Sequence[str] = ()
) -> tuple[Roi, ...]:
    """The given ROIs or else the saved ones, checked, and only those of these names if any are given.

    A slot gives an ROI for each of its roles.
    """
    rois = saved_rois(study) if rois is None else rois
    if not all(has_known_values(study, roi) for roi in rois):
        lapsed = set(saved_rois(study)) - set(standing_rois(study))
        rois = [roi for roi in rois if roi not in lapsed]
    rois = by_role(study, rois)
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
