"""A study knows its pictures by their content, and notices one that has been replaced."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path

from PIL import Image

from analysis._base.cache import private_folder, trim
from analysis._base.errors import GazediffError, listed
from analysis._base.files import changing, digest, stamp_of, write_atomically
from analysis._base.records import read_record, record_bytes
from analysis.study.settings_file import (
    FORMAT_VERSION,
    PICTURES_FOLDER,
    StimulusEntry,
    StudySettings,
    read_settings,
)

# By a picture's file name: a digest of when and where the file was written, and the SHA-256 that it had then.
_Remembered = dict[str, tuple[str, str]]
_MOST_REMEMBERED_BYTES = 20_000_000


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_pictures(settings: StudySettings, folder: Path) -> list[str]:
    """Refuse a picture that is missing or has been replaced.

    A study from before format 3 knows only its pictures' sizes. The notes that are returned say so.
    """
    paths = _paths(settings, folder)
    known = [entry for entry in settings.stimuli if entry.name in paths and entry.sha256]
    now = quick_sha256s([paths[entry.name] for entry in known], folder)
    if replaced := [entry.name for entry, sha256 in zip(known, now, strict=True) if sha256 != entry.sha256]:
        raise GazediffError(
            f"The picture of image {listed(replaced)} has been replaced or damaged since it was imported. Put back "
            f"{listed(paths[name].name for name in replaced)} in {folder / PICTURES_FOLDER}. {_way_on(folder)}"
        )
    unknown = [entry for entry in settings.stimuli if entry.name in paths and not entry.sha256]
    if resized := [entry.name for entry in unknown if not _has_its_size(entry, paths[entry.name])]:
        return [
            f"The picture of image {listed(resized)} does not have the image's size, so it may have been replaced. "
            "Put it back, or keep it with `gazediff pictures STUDY --accept`."
        ]
    return []


def _way_on(folder: Path) -> str:
    return f'If you replaced it on purpose, run: gazediff pictures "{folder}" --accept'


def learn_pictures(settings: StudySettings, folder: Path) -> None:
    """Record the pictures' checksums in the settings of an older study, which lack them."""
    paths = _paths(settings, folder)
    for entry in settings.stimuli:
        if entry.name in paths and not entry.sha256 and _has_its_size(entry, paths[entry.name]):
            entry.sha256 = sha256_of(paths[entry.name])


def take_present_format(folder: Path) -> None:
    """Raise the study's format version before saving what an older release would misread. Call it under the lock."""
    if (settings := read_settings(folder)).format_version < FORMAT_VERSION:
        learn_pictures(settings, folder)
        settings.write(folder)


def accept_pictures(folder: str | PathLike[str]) -> list[str]:
    """Accept pictures that you replaced in a study's folder, which would otherwise stop it from opening.

    Gaze and ROIs stay where they are, so each new picture must show the same view in the same proportions.

    Parameters
    ----------
    folder
        The study's folder.

    Returns
    -------
    list of str
        The names of the images whose pictures had changed.

    Examples
    --------
    >>> accept_pictures(study.folder)
    []
    """
    folder = Path(folder).resolve()
    read_settings(folder)  # The lock would make a folder where there is no study.
    with changing(folder):
        settings, accepted = read_settings(folder), []
        paths = _paths(settings, folder)
        for entry in settings.stimuli:
            if entry.name in paths and (sha256 := sha256_of(paths[entry.name])) != entry.sha256:
                _require_same_proportions(entry, paths[entry.name])
                entry.sha256 = sha256
                accepted.append(entry.name)
        if accepted:
            settings.write(folder)
    return accepted


def _paths(settings: StudySettings, folder: Path) -> dict[str, Path]:
    paths = {each.name: folder / PICTURES_FOLDER / each.picture for each in settings.stimuli if each.picture}
    for name, path in paths.items():
        if not path.is_file():
            raise GazediffError(f"The picture of image '{name}' is missing: put {path} back.")
    return paths


def _size_px(path: Path) -> tuple[int, int] | None:
    with suppress(OSError, Image.DecompressionBombError), Image.open(path) as picture:
        return picture.size
    return None


def _has_its_size(entry: StimulusEntry, path: Path) -> bool:
    return _size_px(path) == (entry.width_px, entry.height_px)


def _require_same_proportions(entry: StimulusEntry, path: Path) -> None:
    if (size_px := _size_px(path)) is None:
        raise GazediffError(f"{path} cannot be read as a picture. Put the original back.")
    width_px, height_px = size_px
    # Scaling rounds each side to a whole pixel.
    if abs(width_px * entry.height_px - height_px * entry.width_px) > entry.width_px + entry.height_px:
        raise GazediffError(
            f"{path} is {width_px}x{height_px} pixels, but the gaze on image '{entry.name}' lies on "
            f"{entry.width_px}x{entry.height_px}. In other proportions it would not be drawn where it fell. Put the "
            "original back, or import the data again with the new picture."
        )


def quick_sha256s(paths: Sequence[Path], folder: Path) -> list[str]:
    """The files' checksums. To keep opening quick, a file is read only if it has been written since the last time."""
    if not paths:
        return []
    before: _Remembered = {}
    with suppress(OSError):  # Without a cache, it only takes longer.
        before = read_record(_memory_of(folder), _Remembered) or {}
    now: _Remembered = {}
    for path in paths:
        stamp = digest(stamp_of(path), path.stat().st_ctime_ns)
        old_stamp, sha256 = before.get(path.name, ("", ""))
        now[path.name] = stamp, sha256 if stamp == old_stamp else sha256_of(path)
    if now != before:
        with suppress(OSError):
            write_atomically(_memory_of(folder), record_bytes(now, _Remembered))
            trim(_memory_of(folder).parent.glob("*.json"), _MOST_REMEMBERED_BYTES)
    return [now[path.name][1] for path in paths]


def _memory_of(folder: Path) -> Path:
    return private_folder("pictures") / f"{digest(str(folder))}.json"
