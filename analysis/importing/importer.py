"""Files or a data frame in, a new study out."""

import os
from bisect import bisect
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import accumulate
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.errors import GazediffError
from analysis._base.progress import Progress, Reporter, silent
from analysis._base.records import record_bytes
from analysis.importing.areas import rois_of
from analysis.importing.assembly import assemble
from analysis.importing.checks import check_coordinates, refuse_percentages
from analysis.importing.design import DesignTable, read_design
from analysis.importing.fitting import fitted
from analysis.importing.formats import table_format
from analysis.importing.geometry import coordinates_of
from analysis.importing.labelling import require_alike
from analysis.importing.naming import fitting_sources, label_by_names
from analysis.importing.pictures import forget_pictures
from analysis.importing.recording import Reading, Recording, pooled
from analysis.importing.settings import ImportSettings, settings_of
from analysis.importing.sources import Source, Sources, find_sources
from analysis.importing.tables import TableFile
from analysis.study.csv_text import to_csv
from analysis.study.folder import require_vacant, save_study
from analysis.study.model import Study
from analysis.study.rois.shapes import Roi

AnyPath = str | PathLike[str]
IMPORT_FILE, DESIGN_FILE = "import.json", "design.csv"
_PREVIEW_FILES, _PREVIEW_BYTES = 8, 30_000_000


@dataclass(frozen=True)
class SavedImport:
    files: tuple[Path, ...]
    settings: ImportSettings

    def moved(self, move: Callable[[Path], AnyPath]) -> "SavedImport":
        paths: dict[str, Any] = {
            name: Path(move(path)) for name in ("stimuli", "design") if (path := getattr(self.settings, name))
        }
        return SavedImport(tuple(Path(move(path)) for path in self.files), replace(self.settings, **paths))


@dataclass(frozen=True, eq=False)
class Imported:
    """What an import would save."""

    study: Study
    rois: list[Roi]
    design: DesignTable | None
    is_place_guessed: bool
    is_unit_guessed: bool

    def check(self) -> None:
        """Apart from reading, so that a preview can show where misplaced fixations land."""
        check_coordinates(self.study, self.is_place_guessed)
        if self.is_unit_guessed:
            refuse_percentages(self.study)

    def files(self, order: SavedImport, study_folder: Path) -> dict[str, bytes]:
        """What a later addition needs."""

        def relative(path: Path) -> AnyPath:
            with suppress(ValueError):  # On another drive, there is no relative path.
                return os.path.relpath(path.resolve(), study_folder.resolve())
            return path.resolve()

        files = {IMPORT_FILE: record_bytes(order.moved(relative))}
        return files | {DESIGN_FILE: to_csv(self.design.cells).encode()} if self.design else files


def paths_of(files: AnyPath | Sequence[AnyPath]) -> tuple[Path, ...]:
    try:
        return (Path(files),) if isinstance(files, str | PathLike) else tuple(map(Path, files))
    except TypeError as error:
        raise GazediffError(
            f"files must be a path, or a list of paths, not {type(files).__name__}."
        ) from error


def import_study(
    files: AnyPath | Sequence[AnyPath], out: AnyPath, *, report: Reporter = silent, **settings: Any
) -> Study:
    """Read a tracker's exports, or plain tables, into a new study folder.

    Parameters
    ----------
    files
        A file or a folder, or a list of them.
    out
        The study's folder, which is new or empty.
    report
        A function that is called with the progress.
    **settings
        Any fields of `ImportSettings`, such as `stimuli="pictures"` or `columns={"x": "FIX_X"}`.

    Returns
    -------
    Study
        The saved study.

    Examples
    --------
    >>> study.fixations.to_csv("gaze.csv", index=False)
    >>> len(import_study("gaze.csv", "imported", size_px=(400, 300), px_per_degree=36).trials)
    80
    """
    if not isinstance(out, str | PathLike):
        raise GazediffError(f"out must be the path of a new folder, not {type(out).__name__}.")
    if isinstance(files, pd.DataFrame):
        raise GazediffError(
            "files must be a path, or a list of paths. For a data frame, use study_from_table."
        )
    return run_import(SavedImport(paths_of(files), settings_of(settings)), Path(out), report)


def study_from_table(frame: pd.DataFrame, *, name: str = "table", **settings: Any) -> Study:
    """Make a study from a DataFrame, which goes through the same checks as a file.

    Parameters
    ----------
    frame
        A table with a row for each fixation, or a tracker's export as pandas reads it.
    name
        The study's name, and also the participant's if the table names none.
    **settings
        Any fields of `ImportSettings`. It needs either `size_px=(width, height)` or `stimuli="folder"`.

    Returns
    -------
    Study
        A study in memory. `save_study` saves it.

    Examples
    --------
    >>> import pandas as pd
    >>> frame = pd.DataFrame({"participant": "Ada", "stimulus": "street", "x": [120, 300], "y": [80, 210]})
    >>> len(study_from_table(frame, size_px=(400, 300)).fixations)
    2
    """
    if not isinstance(frame, pd.DataFrame):
        raise GazediffError(
            f"frame must be a pandas DataFrame, not {type(frame).__name__}. For files, use import_study."
        )
    checked, path = settings_of(settings), Path("frame")
    source = Source(path, table_format(TableFile.of_frame(path.name, frame), checked), str(name))
    imported = read_study(str(name), Sources((source,), (), {}), checked)
    imported.check()
    return imported.study


def run_import(order: SavedImport, out: Path, report: Reporter = silent) -> Study:
    require_vacant(out)
    imported = read_study(
        out.resolve().name, find_sources(order.files, order.settings), order.settings, report
    )
    imported.check()
    return save_study(imported.study, out, imported.rois, imported.files(order, out), report=report)


def first_few(sources: Sources) -> Sources:
    """The first files, as many as a preview can read quickly."""
    sizes = list(accumulate(source.path.stat().st_size for source in sources.gaze[:_PREVIEW_FILES]))
    return replace(sources, gaze=sources.gaze[: max(1, bisect(sizes, _PREVIEW_BYTES))])


def read_study(
    name: str,
    sources: Sources,
    settings: ImportSettings,
    report: Reporter = silent,
    joins: Study | None = None,
) -> Imported:
    """The study in memory. For an addition, it is fitted to the study that it `joins`."""
    forget_pictures()
    sources = fitting_sources(sources, settings)
    design = read_design(settings.design, settings) if settings.design else None
    recording, repeats = _read_files(sources, settings, report)
    assembly = assemble(recording, design, joins, report)
    if joins:
        assembly = fitted(assembly, joins)
    study = assembly.study(name)
    rois, notes = rois_of(study, assembly.areas, sources.interest_areas)
    study = replace(
        study,
        notes=(*sources.notes, *study.notes, *notes),
        accounts=(*study.accounts, *(account for each in repeats for account in each.accounts())),
    )
    is_unit_guessed = any(coordinates_of(reading) == "unknown" for reading in recording.readings)
    return Imported(study, rois, design, assembly.is_place_guessed, is_unit_guessed)


def _read_files(
    sources: Sources, settings: ImportSettings, report: Reporter
) -> tuple[Recording, list[Recording]]:
    """All files as one recording, and empty recordings for the files that only repeat another."""
    sizes = [source.path.stat().st_size if source.path.is_file() else 0 for source in sources.gaze]
    starts, total = [0, *accumulate(sizes)], sum(sizes)
    recordings: dict[object, Recording] = {}
    repeats = []
    for index, source in enumerate(sources.gaze):

        def on_share(share: float, index: int = index) -> None:
            name = sources.gaze[index].path.name
            report(Progress(f"Reading {name}", starts[index] + int(share * sizes[index]), total))

        on_share(0)
        assert source.format.read
        recording = source.format.read(
            Reading(source.path, settings, source.format.name, source.own_name, on_share)
        )
        label_by_names(recording)
        first = recordings.setdefault(_identity(recording), recording)
        if first is not recording:
            other = first.readings[0].path.name
            first.note(f"{source.path.name} repeats the fixations of {other}, and is passed over.")
            recording.keep_trials(np.zeros(len(recording.labels), bool), f"also in {other}")
            repeats.append(recording)
    require_alike(list(recordings.values()))
    return pooled(list(recordings.values())), repeats


def _identity(recording: Recording) -> object:
    """The same for two exports of one recording, such as an .edf and its .asc."""
    if recording.fixations.empty or recording.readings[0].is_plain:
        return recording.readings[0].path
    places = recording.fixations[["x", "y"]].round(1).to_numpy()
    return frozenset(recording.labels["participant"]), places.tobytes()
