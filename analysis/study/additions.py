"""Saving a later import beside a study's own files, taking it back, and putting it back again."""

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
    study_under,
    write_part,
)
from analysis.study.known_pictures import check_pictures, learn_pictures
from analysis.study.model import Study
from analysis.study.recorded import TRIAL_NUMBERS
from analysis.study.rois.saved import saved_rois, write_rois
from analysis.study.rois.shapes import Roi
from analysis.study.settings_file import PICTURES_FOLDER, Undone, part_folder, read_settings

# The first note of each addition begins so.
_ADDED_LATER = "Added later:"


def add_to_study(study: Study, more: Study, rois: Sequence[Roi], files: Mapping[str, bytes]) -> Study:
    """Save `more`, which has been fitted to `study`, and `files` with it. No gaze that is there is rewritten."""
    with changing_data(study) as folder:
        settings, old_rois = read_settings(folder), saved_rois(study)
        check_pictures(settings, folder)
        learn_pictures(settings, folder)
        number = 1 + max([*settings.parts, *settings.written, *(each.number for each in settings.undone)])
        place = part_folder(folder, number)
        shutil.rmtree(place, ignore_errors=True)  # What an interrupted addition left.
        with new_folder(place) as draft:
            settings.written[number] = write_part(more, draft, files)
        settings.added.append(number)
        settings.undone = []  # They were fitted to the study without this one.
        settings.notes += (f"{_ADDED_LATER} {joined(more.levels('participant'))}.", *more.notes)
        new_images = [each for each in more.stimuli.values() if each.name not in study.stimuli]
        old_pictures = set((folder / PICTURES_FOLDER).glob("*"))
        numbers = filter(str.isdecimal, (path.name.partition("-")[0] for path in old_pictures))
        first_number = 1 + max([len(settings.stimuli), *map(int, numbers)])
        try:
            for picture_number, stimulus in enumerate(new_images, first_number):
                settings.stimuli.append(save_stimulus(stimulus, picture_number, folder))
            settings.write(folder)
        except OSError:
            shutil.rmtree(place, ignore_errors=True)
            for path in set((folder / PICTURES_FOLDER).glob("*")) - old_pictures:
                path.unlink()
            raise
        if new_rois := [roi for roi in rois if roi.stimulus not in study.stimuli]:
            write_rois(folder, [*old_rois, *new_rois])
    return open_study(folder)


def last_addition(study: Study) -> str | None:
    """The participants whose data `undo_addition` would remove, if there are any."""
    return _people_in(study.notes) if study.folder and read_settings(study.folder).added else None


def last_undone(study: Study) -> str | None:
    """The participants whose data `redo_addition` would put back, if there are any."""
    undone = read_settings(study.folder).undone if study.folder else []
    return _people_in(undone[-1].notes) if undone else None


def _people_in(notes: Sequence[str]) -> str:
    people = [note.removeprefix(_ADDED_LATER) for note in notes if note.startswith(_ADDED_LATER)]
    return people[-1].strip(" .") if people else "the last addition"


def undo_addition(study: Study) -> Study:
    """Take out what was last added to a saved study.

    No file is deleted, and `redo_addition` puts it back. An image that came with it stays if it has ROIs. Exclusions
    that name the added data must be taken back first.

    Parameters
    ----------
    study
        The study.

    Returns
    -------
    Study
        The study as it was before.

    Examples
    --------
    >>> for name in ("S1", "S2"):
    ...     study.fixations.query("participant == @name").to_csv(f"{name}.csv", index=False)
    >>> both = add_participants(import_study("S1.csv", "growing", size_px=(400, 300)), "S2.csv")
    >>> undo_addition(both).levels("participant")
    ['S1']
    """
    with changing_data(study) as folder:
        now, settings = open_study(folder), read_settings(folder)
        if not settings.added:
            raise GazediffError("Nothing has been added to this study, so there is nothing to undo.")
        *earlier, last = read_parts(folder, settings, now.exclusions)
        remaining = stacked([part.fixations for part in earlier])
        trials = stacked([part.recorded_trials for part in earlier], TRIAL_NUMBERS)
        if lapsing := [each for each in now.exclusions if each.lapses_in(remaining, trials)]:
            raise GazediffError(
                f"The exclusion of {lapsing[0].describe()} names added data. Take it back, then undo the addition."
            )
        needed = {roi.stimulus for roi in saved_rois(now)}.union(*(part.images for part in earlier))
        brought = last.images - needed
        starts = [place for place, note in enumerate(settings.notes) if note.startswith(_ADDED_LATER)]
        first_note = max(starts, default=len(settings.notes))
        undone = Undone(
            number=settings.added.pop(),
            notes=settings.notes[first_note:],
            stimuli={place: entry for place, entry in enumerate(settings.stimuli) if entry.name in brought},
        )
        settings.undone.append(undone)
        settings.stimuli = [entry for entry in settings.stimuli if entry.name not in brought]
        settings.notes = settings.notes[:first_note]
        learn_pictures(settings, folder)
        settings.write(folder)
    return open_study(folder)


def redo_addition(study: Study) -> Study:
    """Put back the addition that was undone last. That is possible until other data are added.

    Parameters
    ----------
    study
        The study.

    Returns
    -------
    Study
        The larger study.

    Examples
    --------
    >>> for name in ("S1", "S2"):
    ...     study.fixations.query("participant == @name").to_csv(f"{name}.csv", index=False)
    >>> both = add_participants(import_study("S1.csv", "growing", size_px=(400, 300)), "S2.csv")
    >>> redo_addition(undo_addition(both)).levels("participant")
    ['S1', 'S2']
    """
    with changing_data(study) as folder:
        settings = read_settings(folder)
        if not settings.undone:
            raise GazediffError(
                "No addition has been undone since the last one was made, so there is nothing to put back."
            )
        undone = settings.undone.pop()
        settings.added.append(undone.number)
        settings.notes += undone.notes
        for place, entry in sorted(undone.stimuli.items()):
            settings.stimuli.insert(place, entry)
        study_under(settings, folder)  # Its files may have been deleted or edited since.
        settings.write(folder)
    return open_study(folder)
