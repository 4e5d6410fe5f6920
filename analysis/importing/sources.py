"""From the files and folders that a user names to the files that are read."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from analysis._base.errors import GazediffError
from analysis._base.files import is_hidden
from analysis._base.interface import in_its_words, path_name
from analysis._base.words import counted, joined, natural_order
from analysis.importing.formats import Format, format_of
from analysis.importing.pictures import is_picture
from analysis.importing.readers import bids, pupil_cloud, titta
from analysis.importing.readers.layouts import PUPIL_LABS
from analysis.importing.readers.nested import ScanpathError
from analysis.importing.roi_files.options import ROIS_COMMAND
from analysis.importing.settings import ImportSettings
from analysis.importing.text import unpacked_name
from analysis.study.settings_file import SETTINGS_FILE

MAX_FILES = 20_000


@dataclass(frozen=True)
class Source:
    path: Path
    format: Format
    own_name: str  # the participant's, if the file names none


@dataclass(frozen=True)
class Sources:
    gaze: tuple[Source, ...]
    interest_areas: tuple[Path, ...]
    passed_over: dict[Path, str]  # files in folders that no reader knows, and why

    @property
    def notes(self) -> list[str]:
        names = [path.name for path in self.passed_over]
        return (
            [f"Passed over as holding no gaze to use: {counted(len(names), 'file')} ({joined(names)})."]
            if names
            else []
        )


def find_sources(paths: Sequence[Path], settings: ImportSettings) -> Sources:
    if not paths:
        raise GazediffError("files must name at least one file or folder.")
    if len({path.resolve() for path in paths}) < len(paths):
        raise GazediffError("A file is given twice, which would count its fixations twice.")
    files = list(
        {
            file.resolve(): file for path in paths for file in (_files_in(path) if path.is_dir() else [path])
        }.values()
    )
    companions = [file for file in files if bids.is_companion(file)]
    # These are read with the gaze beside them.
    read_along = {*map(titta.messages_file, files)} | {
        file.with_name(pupil_cloud.SECTIONS_FILE)
        for file in files
        if file.name.startswith(("gaze", "fixations"))
    }
    formats, passed_over = {}, {}
    faulty: list[Path] = []
    for file in files:
        is_design = settings.design is not None and file.resolve() == settings.design.resolve()
        if is_design or file in companions or file in read_along:
            continue
        if bids.is_physio(file) and (reason := bids.why_not_read(file, files, settings.eye)):
            passed_over[file] = reason
            continue
        try:
            formats[file] = format_of(file, settings)
        except GazediffError as error:
            # A file that is named like the recordings is one of them, however damaged.
            if file in paths or unpacked_name(file).suffix.lower() in (".asc", ".edf", ".hdf5"):
                raise
            passed_over[file] = str(error)
            if isinstance(error, ScanpathError):
                faulty.append(file)
    for file in [file for file, found in formats.items() if found.name == PUPIL_LABS.name]:
        if (other := pupil_cloud.other_export(file, settings)) in formats:
            passed_over[file] = f"{other.name} is read in its place."
            del formats[file]
    gaze = [file for file, found in formats.items() if found.read]
    for file in faulty:  # Beside recordings of another kind, it may be the experiment's own log.
        if any(each.suffix == file.suffix for each in gaze):
            raise GazediffError(passed_over[file])
    if not gaze:
        hint = next(iter(passed_over.values()), "Give the tracker's files, or a table with x and y.")
        if formats:
            way = in_its_words(
                python="with `read_rois` and `save_rois`",
                command=f"with `{ROIS_COMMAND}`",
                page="on the ROI sensitivity page",
            )
            hint = f"Interest areas go with gaze files, or into a study {way}."
        elif companions and not passed_over:
            hint = "Of a BIDS data set, give the folder or the _physio.tsv.gz files."
        raise GazediffError(f"There is no gaze in {joined([path.name for path in paths])}. {hint}")
    own_names = _own_names(gaze)
    sources = tuple(Source(file, formats[file], name) for file, name in zip(gaze, own_names, strict=True))
    return Sources(sources, tuple(file for file in formats if file not in gaze), passed_over)


def _own_names(files: list[Path]) -> list[str]:
    """For the participants of files that name none."""
    # Some programs give every participant's export the same name, in a folder of its own.
    counts = Counter(file.name for file in files)
    depth = next(n for n in range(1, 100) if len({file.resolve().parts[-n:] for file in files}) == len(files))
    names = []
    for file in files:
        folders = file.resolve().parts[-depth:-1] if counts[file.name] > 1 else ()
        # Gazepoint puts the kind of export after the participant's name.
        stem = re.sub(r"(?<=.)_(all_gaze|fixations)$", "", unpacked_name(file).stem)
        names.append(unicodedata.normalize("NFC", "_".join([*folders, stem])))
    return names


def _files_in(folder: Path) -> list[Path]:
    """A folder's files at any depth, without hidden files, pictures and studies."""
    found, waiting = [], [folder]
    while waiting:
        for path in waiting.pop().iterdir():
            if is_hidden(path) or path.name.startswith("~$") or is_picture(path):
                continue
            if path.is_file():
                found.append(path)
            elif path.is_dir() and not path.is_symlink() and not (path / SETTINGS_FILE).exists():
                waiting.append(path)
        if len(found) + len(waiting) > MAX_FILES:
            raise GazediffError(
                f"{path_name(folder)} holds more than {MAX_FILES:,} files. Choose the folder of the recordings itself."
            )
    return sorted(found, key=lambda path: natural_order(str(path)))
