"""Saving a study as a folder, and opening it."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path

from analysis._base.errors import GazediffError
from analysis._base.files import is_hidden, new_folder, stamp_of, write_atomically
from analysis._base.progress import Progress, Reporter, silent
from analysis._base.records import read_record, record_bytes
from analysis.study.accounts import FileAccount
from analysis.study.changes import data_mark
from analysis.study.choices import CLEANINGS, EXCLUSIONS, ROLES, Exclusions
from analysis.study.cleaning_rules import NO_CLEANING
from analysis.study.gaze_files import GazeTables, Written, all_gaze, read_gaze, table_paths, write_gaze
from analysis.study.known_pictures import check_pictures, sha256_of
from analysis.study.model import Stimulus, Study
from analysis.study.rois.saved import check_rois, standing_rois, write_rois
from analysis.study.rois.searches import SEARCHES, searches_behind
from analysis.study.rois.shapes import Roi
from analysis.study.saved_kinds import kinds_in, write_kinds
from analysis.study.saved_maps import maps_in, write_maps
from analysis.study.seen import (
    CHANGING_FILES,
    CLEANING_FILE,
    EXCLUSIONS_FILE,
    KINDS_FILE,
    MAPS_FILE,
    ROLES_FILE,
    Seen,
)
from analysis.study.settings_file import (
    ADDED_FOLDER,
    FORMAT_VERSION,
    PICTURES_FOLDER,
    SETTINGS_FILE,
    StimulusEntry,
    StudySettings,
    part_folder,
    read_settings,
)

ACCOUNTS_FILE = "accounts.json"
_MOST_READINGS = 5
_Accounts = tuple[FileAccount, ...]


def require_vacant(folder: Path) -> None:
    if (folder / SETTINGS_FILE).exists():
        raise GazediffError(f"{folder} already holds a study. Choose another folder.")
    if folder.exists() and (not folder.is_dir() or not all(map(is_hidden, folder.iterdir()))):
        raise GazediffError(f"{folder} exists and is not an empty folder. Choose another.")


def save_study(
    study: Study,
    folder: str | PathLike[str],
    rois: Sequence[Roi] | None = None,
    files: Mapping[str, bytes] | None = None,
    *,
    report: Reporter = silent,
) -> Study:
    """Write a study to a new folder, either whole or not at all.

    Parameters
    ----------
    study
        The study.
    folder
        A folder that is new or empty.
    rois
        The ROIs to save with it. By default they are those that it has saved already.
    files
        Further files to write beside its own, as their contents by name.
    report
        A function that is called with the progress.

    Returns
    -------
    Study
        The study as it is saved, which keeps its results from now on.

    Examples
    --------
    >>> save_study(study, "copy").folder.name
    'copy'
    """
    rois = standing_rois(study) if rois is None else rois
    check_rois(study, rois)
    folder = Path(folder).resolve()
    require_vacant(folder)
    with new_folder(folder, last=SETTINGS_FILE) as draft:
        entries = []
        for number, stimulus in enumerate(study.stimuli.values(), 1):
            entries.append(save_stimulus(stimulus, number, draft))
            report(Progress("Saving the study", number, len(study.stimuli)))
        settings = StudySettings(
            format_version=FORMAT_VERSION,
            name=study.name,
            simulated=study.simulated,
            px_per_degree=study.px_per_degree,
            detector=study.detector,
            zero_is_lost=study.zero_is_lost,
            notes=study.notes,
            written={0: write_part(study, draft, files or {})},
            stimuli=entries,
        )
        if study.exclusions:
            _require_standing(study, "Take it back before saving.")
            EXCLUSIONS.write(draft, study.exclusions)
        if study.cleaning.rules:
            CLEANINGS.write(draft, (study.cleaning,))
        if study.roles:
            ROLES.write(draft, dict(study.roles))
        if rois:
            write_rois(draft, rois)
            SEARCHES.write(draft, searches_behind(study, rois))
        write_maps(draft, study.maps)
        write_kinds(draft, study.kinds)
        settings.write(draft)
    return open_study(folder)


def write_part(study: Study, folder: Path, files: Mapping[str, bytes]) -> Written:
    """Write one import's gaze and accounts into its folder, with any further `files`."""
    if study.accounts:
        write_atomically(folder / ACCOUNTS_FILE, record_bytes(study.accounts, _Accounts))
    for name, content in files.items():
        write_atomically(folder / name, content)
    return write_gaze(study, folder)


def save_stimulus(stimulus: Stimulus, number: int, folder: Path) -> StimulusEntry:
    file_name = sha256 = None
    if stimulus.picture:
        stem = re.sub(r"[^A-Za-z0-9_-]+", "_", stimulus.name)[:60]
        file_name = f"{number:03d}-{stem}{stimulus.picture.suffix.lower()}"
        # Listing the folder for each of thousands of pictures would take longer than writing them.
        write_atomically(folder / PICTURES_FOLDER / file_name, stimulus.picture.read_bytes(), tidy=False)
        sha256 = sha256_of(folder / PICTURES_FOLDER / file_name)
    return StimulusEntry(
        name=stimulus.name,
        width_px=stimulus.width_px,
        height_px=stimulus.height_px,
        picture=file_name,
        on_screen_px=stimulus.on_screen_px,
        sha256=sha256,
    )


def open_study(folder: str | PathLike[str]) -> Study:
    """Read a saved study. Opening it changes no file.

    Parameters
    ----------
    folder
        The study's folder.

    Returns
    -------
    Study
        The study, with its exclusions and cleaning rules.

    Examples
    --------
    >>> list(open_study(study.folder).stimuli)
    ['street', 'park', 'beach', 'field']
    """
    folder = Path(folder).resolve()
    # Opening takes no lock, since a study may be read-only. So it reads again if a change came in between.
    for _ in range(_MOST_READINGS):
        before = last_change(folder)
        try:
            study = study_under(read_settings(folder), folder)
        except (GazediffError, OSError):
            if last_change(folder) == before:
                raise
        else:
            if last_change(folder) == before:
                return study
    raise GazediffError(f"{folder} keeps changing while it is read. Open it again in a moment.")


def study_under(settings: StudySettings, folder: Path) -> Study:
    """What the folder holds according to these settings, which need not be saved yet."""
    files = {}
    for name in CHANGING_FILES:
        with suppress(OSError):  # Whatever needs the file says what is wrong with it.
            files[name] = (folder / name).read_bytes()
    seen = Seen(data_mark(settings, folder), files)
    picture_notes = check_pictures(settings, folder)
    stimuli = {}
    for entry in settings.stimuli:
        picture = folder / PICTURES_FOLDER / entry.picture if entry.picture else None
        stimuli[entry.name] = Stimulus(
            entry.name, entry.width_px, entry.height_px, picture, entry.on_screen_px
        )
    exclusions, maps = EXCLUSIONS.read(folder), maps_in(folder)
    gaze = all_gaze(read_parts(folder, settings, exclusions))
    try:
        study = Study(
            name=settings.name,
            fixations=gaze.fixations,
            stimuli=stimuli,
            px_per_degree=settings.px_per_degree,
            simulated=settings.simulated,
            folder=folder,
            samples=gaze.samples,
            detector=settings.detector,
            notes=(*settings.notes, *picture_notes),
            exclusions=exclusions,
            cleaning=(NO_CLEANING, *CLEANINGS.read(folder))[-1],
            recorded=gaze.recorded,
            accounts=tuple(each for n in settings.parts for each in _read_accounts(folder, n)),
            zero_is_lost=settings.zero_is_lost,
            saved_names=gaze.saved_names,
            roles=dict(ROLES.read(folder)),
            maps=maps,
            kinds=kinds_in(folder),
            seen=seen,
        )
    except GazediffError as error:
        raise GazediffError(f"{folder}: fixations.csv and {SETTINGS_FILE} do not fit. {error}") from error
    cure = f"Undo the edit to fixations.csv, or correct the exclusion in {folder / EXCLUSIONS_FILE}."
    _require_standing(study, cure)
    return study


def read_parts(folder: Path, settings: StudySettings, exclusions: Exclusions) -> list[GazeTables]:
    images = [entry.name for entry in settings.stimuli]
    return [
        read_gaze(part_folder(folder, number), settings.written.get(number), images, exclusions)
        for number in settings.parts
    ]


def _read_accounts(folder: Path, number: int) -> _Accounts:
    return read_record(part_folder(folder, number) / ACCOUNTS_FILE, _Accounts) or ()


def _require_standing(study: Study, cure: str) -> None:
    """Refuse an exclusion that matches nothing.

    It would still be reported, while its data may be back in the study under another name.
    """
    for exclusion in study.exclusions:
        if exclusion.lapses_in(study.fixations, study.recorded_trials):
            raise GazediffError(f"No fixation matches the exclusion of {exclusion.describe()}. {cure}")


def study_name(folder: Path) -> str:
    return read_settings(folder).name


def last_change(folder: Path) -> tuple[int, ...]:
    """Differs whenever the folder would open as a different study."""
    files = [folder / name for name in (SETTINGS_FILE, EXCLUSIONS_FILE, CLEANING_FILE, ROLES_FILE, MAPS_FILE)]
    files += [folder / KINDS_FILE, *sorted(folder.glob("kinds-*.npz"))]
    for part in (folder, *sorted(folder.glob(f"{ADDED_FOLDER}/[0-9]*"))):
        files += table_paths(part)
    files += sorted((folder / PICTURES_FOLDER).glob("[!.]*"))
    stamps: list[int] = []
    for file in files:
        with suppress(FileNotFoundError, NotADirectoryError):
            stamps += stamp_of(file)
    return tuple(stamps)
