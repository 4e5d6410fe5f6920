"""Writes that land whole or not at all."""

import glob
import hashlib
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock

from analysis._base.cache import forget_old
from analysis._base.errors import GazediffError

_ABANDONED_S = 3_600
_WAITS_S = (0.01, 0.05, 0.2, 0.5, 1, 2)


def _draft_of(path: Path, tidy: bool = True) -> Path:
    """`tidy` also clears the drafts that killed processes left, for which the whole folder is listed."""
    if tidy:
        forget_old(path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 8}.tmp"), _ABANDONED_S)
    return path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")


def write_atomically(path: Path, content: bytes, tidy: bool = True) -> None:
    with atomic_file(path, tidy) as file:
        file.write(content)


@contextmanager
def atomic_file(path: Path, tidy: bool = True) -> Iterator[BinaryIO]:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = _draft_of(path, tidy)
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        _replace(draft, path)
    except OSError as error:
        if error.errno and not error.filename:  # A full disk names no file.
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def new_folder(path: Path, last: str = "") -> Iterator[Path]:
    """Yield a draft folder whose content becomes that of `path`, which is absent or empty, if the block succeeds.

    A folder that exists is filled, never replaced: it has its own permissions, and may be a mount point or
    somebody's working folder. The file named `last` then arrives last.
    """
    exists = path.exists()
    draft = _draft_of(path / "new" if exists else path)
    draft.mkdir(parents=True)
    try:
        yield draft
        if exists:
            for entry in sorted(draft.iterdir(), key=lambda entry: entry.name == last):
                _replace(entry, path / entry.name)
        else:
            _replace(draft, path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses while a reader, a virus scanner or a sync client has either one open."""
    for wait_s in _WAITS_S:
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(wait_s)
    draft.replace(path)


@contextmanager
def changing(study_folder: Path) -> Iterator[None]:
    """Hold the study's lock, so that only one tab, command or server changes it at a time."""
    try:
        with FileLock(study_folder / ".lock", timeout=60):
            yield
    except OSError as error:
        raise GazediffError(
            f"The study cannot be changed, and is as it was: {error.strerror or error}."
        ) from error


def is_hidden(path: Path) -> bool:
    """Such as the files that Finder and Explorer leave in a folder, and do not show."""
    return path.name.startswith(".") or path.name.lower() in ("desktop.ini", "thumbs.db")


def stamp_of(path: Path) -> tuple[int, int, int]:
    """Changes when the file does, even where the file system keeps whole seconds only."""
    status = path.stat()
    return status.st_mtime_ns, status.st_size, status.st_ino


def digest(*parts: object) -> str:
    """A short name that changes with the parts' `repr`."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]
