"""Saving a later import beside a study's own files, and taking it back."""

import shutil
from collections.abc import Mapping, Sequence

from analysis._base.errors import GazediffError
from analysis._base.files import new_folder
from analysis._base.words import joined
from analysis.study.changes import changing_data
from analysis.study.columns import stacked
from analysis.study.folder import (
    open_study,
    read_parts,
    save_stimulus,
    write_part,
)
from analysis.study.model import Study
from analysis.study.rois.saved import saved_rois, write_rois
from analysis.study.rois.shapes import Roi
from analysis.study.settings_file import PICTURES_FOLDER, part_folder, read_settings

# The first note of each addition begins so.
_ADDED_LATER = "Added later:"


def add_to_study(study: Study, more: Study, rois: Sequence[Roi], files: Mapping[str, bytes]) -> Study:
    """Save `more`, which has been fitted to `study`, and `files` with it. No gaze that is there is rewritten."""
    with changing_data(study) as folder:
        settings = read_settings(folder)
        settings.additions += 1
        place = part_folder(folder, settings.additions)
        shutil.rmtree(place, ignore_errors=True)  # What an interrupted addition left.
        with new_folder(place) as draft:
            settings.written[settings.additions] = write_part(more, draft, files)
        numbers = [entry.picture.partition("-")[0] for entry in settings.stimuli if entry.picture]
        last_number = max([len(settings.stimuli), *map(int, filter(str.isdecimal, numbers))])
        new_images = [each for each in more.stimuli.values() if each.name not in study.stimuli]
        added = f"{_ADDED_LATER} {joined(more.levels('participant'))}."
        settings.notes += (added, *more.notes)
        try:
            for number, stimulus in enumerate(new_images, last_number + 1):
                settings.stimuli.append(save_stimulus(stimulus, number, folder))
            settings.write(folder)
        except OSError:
            shutil.rmtree(place, ignore_errors=True)
            raise
        if new_rois := [roi for roi in rois if roi.stimulus not in study.stimuli]:
            write_rois(folder, [*saved_rois(study), *new_rois])
    return open_study(folder)


def last_addition(study: Study) -> str | None:
    """Whose data `undo_addition` would remove, if there is any."""
    if study.folder is None or not read_settings(study.folder).additions:
        return None
    notes = [note.removeprefix(_ADDED_LATER) for note in study.notes if note.startswith(_ADDED_LATER)]
    return notes[-1].strip(" .") if notes else "the last addition"


def undo_addition(study: Study) -> Study:
    """Remove what was last added to the saved `study`, and return the study as it was before.

    An image that came with it stays if it has ROIs. Exclusions that name the added data must be taken back first.
    """
    with changing_data(study) as folder:
        now, settings = open_study(folder), read_settings(folder)
        if not settings.additions:
            raise GazediffError("Nothing has been added to this study, so there is nothing to undo.")
        *earlier, last = read_parts(folder, settings, now.exclusions)
        remaining = stacked([part.fixations for part in earlier])
        if lapsing := [each for each in now.exclusions if each.lapses_in(remaining)]:
            raise GazediffError(
                f"The exclusion of {lapsing[0].describe()} names added data. Take it back, then undo the addition."
            )
        needed = {roi.stimulus for roi in saved_rois(now)}.union(*(part.images for part in earlier))
        brought = last.images - needed
        pictures = [entry.picture for entry in settings.stimuli if entry.name in brought and entry.picture]
        settings.stimuli = [entry for entry in settings.stimuli if entry.name not in brought]
        starts = [place for place, note in enumerate(settings.notes) if note.startswith(_ADDED_LATER)]
        settings.notes = settings.notes[: max(starts, default=len(settings.notes))]
        settings.written.pop(settings.additions, None)
        settings.additions -= 1
        settings.write(folder)
        shutil.rmtree(part_folder(folder, settings.additions + 1), ignore_errors=True)
        for name in pictures:
            (folder / PICTURES_FOLDER / name).unlink(missing_ok=True)
    return open_study(folder)
