"""Adding participants or sessions to a saved study, read as its own files were."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from analysis._base.errors import GazediffError
from analysis._base.progress import Reporter, silent
from analysis._base.records import read_record
from analysis.importing.importer import (
    DESIGN_FILE,
    IMPORT_FILE,
    AnyPath,
    Imported,
    SavedImport,
    paths_of,
    read_study,
)
from analysis.importing.settings import ImportSettings, settings_of
from analysis.importing.sources import find_sources
from analysis.study.additions import add_to_study
from analysis.study.changes import folder_of, require_same_data
from analysis.study.model import Study
from analysis.study.settings_file import part_folder, read_settings


def add_participants(
    study: Study, files: AnyPath | Sequence[AnyPath] = (), *, report: Reporter = silent, **changes: Any
) -> Study:
    """Add the participants and sessions that the saved `study` does not have yet, and return the larger study.

    files: files or folders. Without any, those of the import and of earlier additions are read again.
    report: is called with the progress.
    changes: settings that differ from the import's, such as a new `design` or `stimuli`.
    """
    require_same_data(study)  # As saving will, but before the files are read.
    order = addition_order(study, paths_of(files), changes)
    addition = read_addition(study, order, report)
    addition.check()
    return add_to_study(study, addition.study, addition.rois, addition.files(order, folder_of(study)))


def addition_order(study: Study, files: Sequence[Path], changes: dict[str, Any]) -> SavedImport:
    """The files and settings of an addition. What is no longer where it was comes from the study itself."""
    folder = folder_of(study)
    originals: list[Path] = []
    settings = ImportSettings()
    for number in read_settings(folder).parts:
        part = part_folder(folder, number)
        if not (part / IMPORT_FILE).exists():
            continue
        if (saved := read_record(part / IMPORT_FILE, SavedImport)) is None:
            raise GazediffError(
                f"{part / IMPORT_FILE} is damaged, so the import's settings are lost. Correct it."
            )
        saved = saved.moved(lambda path: (folder / path).resolve())
        settings = saved.settings
        originals += filter(Path.exists, saved.files)
        if settings.design and not settings.design.is_file() and (part / DESIGN_FILE).is_file():
            settings = replace(settings, design=part / DESIGN_FILE)
    if settings.stimuli and not settings.stimuli.is_dir():
        settings = replace(settings, stimuli=None)
    if not (files or originals):
        raise GazediffError("Name the files to add: those that the study was imported from are not at hand.")
    fixed = {"px_per_degree": study.px_per_degree, "screen_width_cm": None, "distance_cm": None}
    settings = settings_of(asdict(settings) | {"detector": study.detector} | changes | fixed)
    return SavedImport(tuple(files or dict.fromkeys(originals)), settings)


def read_addition(study: Study, order: SavedImport, report: Reporter = silent) -> Imported:
    """What is new in the files, as a study of its own. Refuses what does not fit."""
    sources = find_sources(order.files, order.settings)
    return read_study(study.name, sources, order.settings, report, study)
