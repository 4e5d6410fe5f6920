"""The user's private folders, and keeping what can be made again within bounds."""

import os
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import platformdirs


def private_folder(name: str) -> Path:
    """A folder in the cache, for what can be made again. Only the user can enter it, since it holds their data."""
    return _private(os.environ.get("GAZEDIFF_CACHE") or platformdirs.user_cache_dir(), name)


def kept_folder(name: str) -> Path:
    """For the user's work that has no study folder to live in. Cleaning caches does not touch it."""
    return _private(os.environ.get("GAZEDIFF_DATA") or platformdirs.user_data_dir(), name)


def _private(parent: str, name: str) -> Path:
    root = Path(parent) / "gazediff"
    root.mkdir(parents=True, exist_ok=True, mode=0o700)
    root.chmod(0o700)
    (root / name).mkdir(exist_ok=True, parents=True)
    return root / name


def trim(files: Iterable[Path], most_bytes: int) -> None:
    """Delete the oldest until the rest fit. The newest always stays."""
    found = []
    for file in files:
        with suppress(OSError):  # Another process may be trimming too.
            found.append((file.stat(), file))
    total_bytes = 0
    for rank, (status, file) in enumerate(sorted(found, key=lambda each: -each[0].st_mtime_ns)):
        total_bytes += status.st_size
        if rank and total_bytes > most_bytes:
            with suppress(OSError):
                file.unlink()


def forget_old(paths: Iterable[Path], kept_s: float) -> None:
    """Delete the files and folders that have not changed for this long."""
    for path in paths:
        with suppress(OSError):
            if time.time() - path.lstat().st_mtime > kept_s:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
