"""Saving a study as a folder, and opening it."""

import re
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from analysis._base.errors import GazediffError
from analysis._base.files import is_hidden, new_folder, stamp_of, write_atomically
from analysis._base.records import read_record, record_bytes
from analysis.study.accounts import FileAccount
from analysis.study.cleaning_rules import NO_CLEANING, Cleaning
from analysis.study.exclusions import Exclusion
from analysis.study.gaze_files import Gaze, Written, all_gaze, read_gaze, table_paths, write_gaze
from analysis.study.model import Stimulus, Study
from analysis.study.rois.saved import check_rois, saved_rois, write_rois
from analysis.study.rois.shapes import Roi
from analysis.study.role_names import Role
from analysis.study.settings_file import (
    ADDED_FOLDER,
    FORMAT_VERSION,
    PICTURES_FOLDER,
    SETTINGS_FILE,
    Settings,
    StimulusEntry,
    part_folder,
    read_settings,
)

EXCLUSIONS_FILE, ACCOUNTS_FILE = "exclusions.json", "accounts.json"
Exclusions = tuple[Exclusion, ...]
CLEANING_FILE, ROLES_FILE = "cleaning.json", "roles.json"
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
) -> Study:
    """Write a new study folder, whole or not at all, and return the study as saved.

    Without `rois`, it gets those that the study has saved already. `files` are written beside its own.
    """
    rois = [roi for roi in saved_rois(study) if roi.stimulus in study.stimuli] if rois is None else rois
    check_rois(study, rois)
    folder = Path(folder).resolve()
    require_vacant(folder)
    with new_folder(folder, last=SETTINGS_FILE) as draft:
        settings = Settings(
            format_version=FORMAT_VERSION,
            name=study.name,
            simulated=study.simulated,
            px_per_degree=study.px_per_degree,
            detector=study.detector,
            zero_is_lost=study.zero_is_lost,
            notes=study.notes,
            written={0: write_part(study, draft, files or {})},
            stimuli=[save_stimulus(each, n, draft) for n, each in enumerate(study.stimuli.values(), 1)],
        )
        if study.exclusions:
            _require_standing(study, "Take it back before saving.")
            write_exclusions(draft, study.exclusions)
        if study.cleaning.rules:
            write_cleanings(draft, (study.cleaning,))
        if study.roles:
            write_roles(draft, study.roles)
        if rois:
            write_rois(draft, rois)
        settings.write(draft)
    return open_study(folder)


def write_part(study: Study, folder: Path, files: Mapping[str, bytes]) -> Written:
    """One import's gaze and accounts, and `files`."""
    if study.accounts:
        write_atomically(folder / ACCOUNTS_FILE, record_bytes(study.accounts, _Accounts))
    for name, content in files.items():
        write_atomically(folder / name, content)
    return write_gaze(study, folder)


def save_stimulus(stimulus: Stimulus, number: int, folder: Path) -> StimulusEntry:
    file_name = None
    if stimulus.picture:
        stem = re.sub(r"[^A-Za-z0-9_-]+", "_", stimulus.name)[:60]
        file_name = f"{number:03d}-{stem}{stimulus.picture.suffix.lower()}"
        write_atomically(folder / PICTURES_FOLDER / file_name, stimulus.picture.read_bytes())
    return StimulusEntry(
        name=stimulus.name,
        width_px=stimulus.width_px,
        height_px=stimulus.height_px,
        picture=file_name,
        on_screen_px=stimulus.on_screen_px,
    )


def open_study(folder: str | PathLike[str]) -> Study:
    """The study in this folder. Opening changes no file."""
    folder = Path(folder).resolve()
    settings = read_settings(folder)
    stimuli = {}
    for entry in settings.stimuli:
        picture = folder / PICTURES_FOLDER / entry.picture if entry.picture else None
        if picture and not picture.is_file():
            raise GazediffError(f"The picture of image '{entry.name}' is missing: put {picture} back.")
        stimuli[entry.name] = Stimulus(
            entry.name, entry.width_px, entry.height_px, picture, entry.on_screen_px
        )
    exclusions = read_exclusions(folder)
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
            notes=settings.notes,
            exclusions=exclusions,
            cleaning=(NO_CLEANING, *read_cleanings(folder))[-1],
            recorded=gaze.recorded,
            accounts=tuple(each for n in range(settings.additions + 1) for each in _read_accounts(folder, n)),
            zero_is_lost=settings.zero_is_lost,
            saved_names=gaze.saved_names,
            roles=read_roles(folder),
        )
    except GazediffError as error:
        raise GazediffError(f"{folder}: fixations.csv and {SETTINGS_FILE} do not fit. {error}") from error
    cure = f"Undo the edit to fixations.csv, or correct the exclusion in {folder / EXCLUSIONS_FILE}."
    _require_standing(study, cure)
    return study


def read_parts(folder: Path, settings: Settings, exclusions: Exclusions) -> list[Gaze]:
    images = [entry.name for entry in settings.stimuli]
    return [
        read_gaze(part_folder(folder, number), settings.written.get(number), images, exclusions)
        for number in range(settings.additions + 1)
    ]


def _read_accounts(folder: Path, number: int) -> _Accounts:
    return read_record(part_folder(folder, number) / ACCOUNTS_FILE, _Accounts) or ()


def _require_standing(study: Study, cure: str) -> None:
    """An exclusion that matches nothing would still be reported, while its data may be back under another name."""
    for exclusion in study.exclusions:
        if exclusion.lapses_in(study.fixations):
            raise GazediffError(f"No fixation matches the exclusion of {exclusion.describe()}. {cure}")


def study_name(folder: Path) -> str:
    return read_settings(folder).name


def read_exclusions(folder: Path) -> Exclusions:
    return _read_list(folder / EXCLUSIONS_FILE, Exclusions, "exclusion")


def read_cleanings(folder: Path) -> tuple[Cleaning, ...]:
    """Every set of rules that was applied and not undone. The last is in force."""
    return _read_list(folder / CLEANING_FILE, tuple[Cleaning, ...], "rule")


def read_roles(folder: Path) -> dict[str, Role]:
    return dict(_read_list(folder / ROLES_FILE, dict[str, Role], "role that was set"))


def _read_list(path: Path, kind: Any, noun: str) -> Any:
    if (entries := read_record(path, kind) if path.exists() else ()) is None:
        raise GazediffError(f"{path} is damaged. Correct it, or delete it to take back every {noun}.")
    return entries


def write_exclusions(folder: Path, exclusions: Exclusions) -> None:
    write_atomically(folder / EXCLUSIONS_FILE, record_bytes(exclusions, Exclusions))


def write_cleanings(folder: Path, cleanings: tuple[Cleaning, ...]) -> None:
    write_atomically(folder / CLEANING_FILE, record_bytes(cleanings, tuple[Cleaning, ...]))


def write_roles(folder: Path, roles: Mapping[str, Role]) -> None:
    write_atomically(folder / ROLES_FILE, record_bytes(dict(roles), dict[str, Role]))


def last_change(folder: Path) -> tuple[int, ...]:
    """Differs whenever the folder would open as a different study."""
    files = [folder / name for name in (SETTINGS_FILE, EXCLUSIONS_FILE, CLEANING_FILE, ROLES_FILE)]
    for part in (folder, *sorted(folder.glob(f"{ADDED_FOLDER}/[0-9]*"))):
        files += table_paths(part)
    return tuple(number for file in files if file.exists() for number in stamp_of(file))
