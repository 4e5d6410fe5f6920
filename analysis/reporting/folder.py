"""Writing an export's files without overwriting anything that gazediff did not write."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from analysis._base.errors import GazediffError
from analysis._base.files import write_atomically
from analysis._base.records import read_record, record_bytes
from analysis.study.csv_text import csv_bytes
from analysis.study.model import Study

_MANIFEST = ".gazediff-export.json"
_Hashes = dict[str, list[str]]


def file_stem(name: str) -> str:
    return re.sub(r"[^\w-]+", "_", name).strip("_")[:80] or "figure"


def unique_stem(name: str, taken: Iterable[str]) -> str:
    """A file name that differs from those that are taken, even where letter case is ignored."""
    stem, count, folded = file_stem(name), 1, {each.casefold() for each in taken}
    while stem.casefold() in folded:
        count += 1
        stem = f"{file_stem(name)}-{count}"
    return stem


def table_bytes(table: pd.DataFrame, study: Study) -> bytes:
    """A table as CSV. If the data are simulated, a column says so."""
    return csv_bytes(table.assign(simulated=True) if study.simulated else table)


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def written_files(folder: Path) -> _Hashes:
    """What earlier exports put here, with the contents that each may have."""
    hashes = read_record(folder / _MANIFEST, _Hashes) or {}
    return {
        name: own
        for name, own in hashes.items()
        if (folder / name).resolve().is_relative_to(folder.resolve())
    }


def _is_ours(folder: Path, name: str, written: _Hashes) -> bool:
    path = folder / name
    return path.is_file() and not path.is_symlink() and _sha256(path.read_bytes()) in written.get(name, ())


def require_free(folder: Path, names: list[str]) -> None:
    if folder.exists() and not folder.is_dir():
        raise GazediffError(f"{folder} is not a folder. Choose another.")
    written = written_files(folder)
    for name in names:
        if (folder / name).exists() and not _is_ours(folder, name, written):
            raise GazediffError(
                f"{folder / name} was not written by gazediff, or has been edited since. Nothing was written: "
                "move it, or choose another folder."
            )


def write_export(folder: Path, files: Mapping[str, bytes]) -> None:
    require_free(folder, list(files))
    written, new = written_files(folder), {name: [_sha256(content)] for name, content in files.items()}
    # Both versions are listed meanwhile, so that an interrupted export can be run again.
    both = {name: [*written.get(name, ()), *new.get(name, ())] for name in written | new}
    write_atomically(folder / _MANIFEST, record_bytes(both, _Hashes))
    for name, content in files.items():
        write_atomically(folder / name, content)
    for name in written.keys() - new.keys():
        if _is_ours(folder, name, written):
            (folder / name).unlink()
    write_atomically(folder / _MANIFEST, record_bytes(new, _Hashes))
