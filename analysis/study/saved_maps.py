"""The salience and meaning maps that are saved with a study: a folder for each model, and a list of them all."""

import hashlib
import io
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from analysis._base.files import changing, digest, write_atomically
from analysis._base.records import record_bytes, record_from
from analysis.study.changes import SavedFile, change, folder_of
from analysis.study.known_pictures import take_present_format
from analysis.study.model import MapSource, Study
from analysis.study.seen import MAPS_FILE

MAPS_FOLDER = "maps"
# A bare file name, so that a study from elsewhere cannot point outside itself.
_FileName = Annotated[str, Field(pattern=r"^\w[\w.-]*$")]


@dataclass(frozen=True)
class _Entry:
    folder: _FileName
    files: dict[str, _FileName]  # by image


_Entries = dict[str, _Entry]
MAPS: SavedFile[_Entries] = SavedFile(
    name=MAPS_FILE,
    empty={},
    parse=partial(record_from, kind=_Entries),
    to_bytes=lambda entries: record_bytes(entries, _Entries) if entries else None,
    things=lambda entries: {f"the map '{name}'": entry for name, entry in entries.items()},
    cure="Correct it, or delete it and add the maps again.",
    is_part_of_study=True,
)


def maps_in(folder: Path) -> dict[str, dict[str, Path]]:
    """The files of the maps of the study in this folder, by model and image."""
    return {
        name: {image: folder / MAPS_FOLDER / entry.folder / file for image, file in entry.files.items()}
        for name, entry in MAPS.read(folder).items()
    }


def write_maps(folder: Path, maps: Mapping[str, Mapping[str, MapSource]]) -> None:
    """Write these maps into a new study's folder."""
    MAPS.write(folder, {name: _written(folder, name, sources) for name, sources in maps.items()})


def change_maps(study: Study, changes: Mapping[str, Mapping[str, MapSource] | None]) -> None:
    """Saves each model's maps, or with None removes them. The list is written last, so all land or none does."""
    folder = folder_of(study)

    def changed(entries: _Entries) -> _Entries:
        new = {name: sources and _written(folder, name, sources) for name, sources in changes.items()}
        take_present_format(folder)
        return {name: entry for name, entry in (entries | new).items() if entry}

    try:
        change(study, MAPS, changed)
    finally:
        _remove_unlisted(folder)


def _written(folder: Path, name: str, sources: Mapping[str, MapSource]) -> _Entry:
    """Write one model's maps. Their folder is named after their content, so they never overwrite maps in use."""
    checksums = [(image, hashlib.sha256(bytes_of(each)).hexdigest()) for image, each in sources.items()]
    entry = _Entry(f"{name}-{digest(checksums)[:8]}", {})
    for number, (image, source) in enumerate(sources.items(), 1):
        stem = re.sub(r"[^A-Za-z0-9_-]+", "_", image)[:60]
        entry.files[image] = (
            f"{number:03d}-{stem}{source.suffix.lower() if isinstance(source, Path) else '.npy'}"
        )
        write_atomically(
            folder / MAPS_FOLDER / entry.folder / entry.files[image], bytes_of(source), tidy=False
        )
    return entry


def bytes_of(source: MapSource) -> bytes:
    if isinstance(source, Path):
        return source.read_bytes()
    np.save(buffer := io.BytesIO(), source, allow_pickle=False)
    return buffer.getvalue()


def _remove_unlisted(folder: Path) -> None:
    """Delete the folders of maps that were replaced or removed, and any that an interrupted change left."""
    with changing(folder):
        in_use = {entry.folder for entry in MAPS.read(folder).values()}
        for path in (folder / MAPS_FOLDER).glob(f"*-{'[0-9a-f]' * 8}"):
            if path.name not in in_use:
                shutil.rmtree(path, ignore_errors=True)
