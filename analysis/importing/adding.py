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

# These only let more through, so files that needed them can be read along with files that did not.
_SWITCHES = ("skip_unmatched", "skip_faulty", "skip_other_files", "allow_truncated")


def add_participants(
    study: Study, files: AnyPath | Sequence[AnyPath] = (), *, report: Reporter = silent, **changes: Any
) -> Study:
    """Add to a saved study the participants and sessions that it does not have yet.

    Parameters
    ----------
    study
        A study that was imported.
    files
        Files or folders. Without any, those of the import and of earlier additions are read again.
    report
        A function that is called with the progress.
    **changes
        Any `ImportSettings` that differ for these files. Only a new `design` or `stimuli` holds for later additions
        too.

    Returns
    -------
    Study
        The larger study.

    Examples
    --------
    >>> for name in ("S1", "S2"):
    ...     study.fixations.query("participant == @name").to_csv(f"{name}.csv", index=False)
    >>> first = import_study("S1.csv", "growing", size_px=(400, 300))
    >>> add_participants(first, "S2.csv").levels("participant")
    ['S1', 'S2']
    """
    require_same_data(study)  # As saving will, but before the files are read.
    order = addition_order(study, paths_of(files), changes)
    addition = read_addition(study, order, report)
    addition.check()
    return add_to_study(study, addition.study, addition.rois, addition.files(order, folder_of(study)))


def addition_order(study: Study, files: Sequence[Path], changes: dict[str, Any]) -> SavedImport:
    """The files and settings of an addition.

    New files are read as the import's were. Those that were read before are read as they were then: in any other
    way their gaze could land elsewhere, and pass for another session.
    """
    earlier = earlier_imports(study)
    files = files or [path for each in earlier for path in each.files if path.exists()]
    if not files:
        raise GazediffError("Name the files to add: those that the study was imported from are not at hand.")
    first, last = (earlier[0].settings, earlier[-1].settings) if earlier else (ImportSettings(),) * 2
    ways = [way for path in files for way in _ways_of_reading(path, earlier) or [first]]
    common = (
        {"design": last.design, "stimuli": last.stimuli, "detector": study.detector}
        | {name: any(getattr(way, name) for way in ways) for name in _SWITCHES}
        | changes
        | {"px_per_degree": study.px_per_degree, "screen_width_cm": None, "distance_cm": None}
    )
    if len(settings := {settings_of(asdict(way) | common) for way in dict.fromkeys(ways)}) > 1:
        raise GazediffError(
            "Some of these files were read with other settings than the rest, so they cannot be read again "
            "together. Put the new files in a folder of their own, and name that."
        )
    return SavedImport(tuple(dict.fromkeys(files)), settings.pop())


def earlier_imports(study: Study) -> list[SavedImport]:
    """The import and each addition. A design table that is no longer where it was comes from the study itself."""
    folder = folder_of(study)
    imports = []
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
        if settings.design and not settings.design.is_file() and (part / DESIGN_FILE).is_file():
            settings = replace(settings, design=part / DESIGN_FILE)
        if settings.stimuli and not settings.stimuli.is_dir():
            settings = replace(settings, stimuli=None)
        imports.append(SavedImport(saved.files, settings))
    return imports


def _ways_of_reading(path: Path, earlier: Sequence[SavedImport]) -> list[ImportSettings]:
    """The settings of each import that read this path, a folder above it, or something in it."""
    path = path.resolve()
    return [
        each.settings
        for each in earlier
        if any(path.is_relative_to(old) or old.is_relative_to(path) for old in each.files)
    ]


def read_addition(study: Study, order: SavedImport, report: Reporter = silent) -> Imported:
    """What is new in the files, as a study of its own. Refuses what does not fit."""
    sources = find_sources(order.files, order.settings)
    return read_study(study.name, sources, order.settings, report, study)
