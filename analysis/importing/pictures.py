"""Finding each image's picture, and its size."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

from PIL import Image

from analysis._base.errors import GazediffError, listed
from analysis._base.interface import path_name
from analysis._base.progress import Progress, Reporter, silent
from analysis._base.words import natural_order
from analysis.importing.options import option
from analysis.importing.settings import ImportSettings
from analysis.study.known_pictures import sha256_of
from analysis.study.model import Stimulus

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".gif", ".webp")
MAX_PICTURE_PIXELS = 80_000_000


def _folded(name: str) -> str:
    """macOS stores the accents in a file's name as characters of their own."""
    return unicodedata.normalize("NFC", name).casefold()


def bare_name(name: str) -> str:
    """A name without its folders, a picture's suffix or capitals. Software logs whole paths, with either slash."""
    file = PureWindowsPath(_folded(name.strip()))
    return file.stem if file.suffix in PICTURE_SUFFIXES else file.name


def find_stimuli(
    own_sizes_px: Mapping[str, tuple[int, int] | None],
    settings: ImportSettings,
    known: Mapping[str, Stimulus],
    report: Reporter = silent,
) -> dict[str, Stimulus]:
    """Each image takes the picture of its name, or else the given size. In a study without pictures, the size that
    the files give will do.
    """
    has_pictures = bool(settings.stimuli) or any(each.picture for each in known.values())
    folder, stimuli, missing = settings.stimuli, {}, []
    new = [name for name in own_sizes_px if name not in known]
    index = _index(folder) if folder and new else {}
    for done, name in enumerate(sorted(own_sizes_px, key=natural_order)):
        report(Progress("Checking the pictures", done, len(own_sizes_px)))
        if name in known:
            stimuli[name] = known[name]
        elif picture := best_match(name, index):
            stimuli[name] = Stimulus(name, *_size_px(picture), picture)
        elif size_px := settings.size_px or (None if has_pictures else own_sizes_px[name]):
            stimuli[name] = Stimulus(name, *size_px)
        else:
            missing.append(name)
    if missing and not folder and not (has_pictures and settings.skip_unmatched and stimuli):
        raise GazediffError(
            f"The size of image {listed(missing, 3)} is unknown. Give the folder of pictures with "
            f"{option('stimuli')}, or the images' size with {option('size_px')}."
        )
    if not stimuli or (missing and not settings.skip_unmatched):
        place = path_name(folder) if folder else "The import"
        raise GazediffError(
            f"{place} has no picture for image {listed(missing)}. Add a file of that name, use "
            f"{option('size_px')} for images without one, or leave their trials out with {option('skip_unmatched')}."
        )
    return stimuli


def require_same_pictures(stimuli: Iterable[Stimulus], folder: Path | None) -> None:
    """For a study's images that get more gaze. On another picture of the same name, it would lie in the wrong place."""
    index = _index(folder) if folder else {}
    for stimulus in stimuli:
        picture = best_match(stimulus.name, index)
        if picture and (difference := _difference(picture, stimulus)):
            raise GazediffError(
                f"{picture} is not the study's picture of image '{stimulus.name}': {difference}. If the new "
                "participants saw the picture that the others saw, move this file out of its folder. If they saw this "
                "one, give it a new name, in their data too."
            )


def _difference(picture: Path, stimulus: Stimulus) -> str:
    with opened_picture(picture, f"Picture {picture.name}", decode=False) as new:
        if new.size != (stimulus.width_px, stimulus.height_px):
            return f"it is {new.width}x{new.height} pixels, not {stimulus.width_px}x{stimulus.height_px}"
    if stimulus.picture is None or sha256_of(picture) == sha256_of(stimulus.picture):
        return ""
    # It may only have been saved again.
    return "" if _pixels(picture) == _pixels(stimulus.picture) else "it has been changed or replaced"


def _pixels(path: Path) -> bytes:
    with opened_picture(path, f"Picture {path.name}") as picture:
        return (picture if picture.mode.startswith("I") else picture.convert("RGBA")).tobytes()


def picture_size_px(name: str, folder: Path | None) -> tuple[int, int] | None:
    """A picture's width and height, or None if the folder has no picture of this name."""
    return _remembered_size_px(name, folder) if folder and folder.is_dir() else None


def forget_pictures() -> None:
    """An import begins with this, since the pictures may have changed since the last."""
    _remembered_size_px.cache_clear()
    _remembered_index.cache_clear()


@cache
def _remembered_size_px(name: str, folder: Path) -> tuple[int, int] | None:
    picture = best_match(name, _remembered_index(folder))
    if picture is None:
        return None
    with opened_picture(picture, f"Picture {picture.name}", decode=False) as opened:
        return opened.size


@cache
def _remembered_index(folder: Path) -> dict[str, list[Path]]:
    return _index(folder)


def only_picture(folder: Path) -> str | None:
    """The name of the folder's picture, if it has just one."""
    pictures = [path for paths in _index(folder).values() for path in paths]
    return unicodedata.normalize("NFC", pictures[0].stem) if len(pictures) == 1 else None


def _index(folder: Path) -> dict[str, list[Path]]:
    """The folder's pictures, and those one folder down."""
    if not folder.is_dir():
        raise GazediffError(f"There is no folder {path_name(folder)}.")
    index = defaultdict(list)
    for path in sorted([*folder.glob("[!.]*"), *folder.glob("[!.]*/[!.]*")]):
        if is_picture(path):
            index[bare_name(path.name)].append(path)
    return index


def best_match(name: str, index: dict[str, list[Path]]) -> Path | None:
    logged = PureWindowsPath(_folded(name))

    def fit(path: Path) -> tuple[bool, bool, int]:
        return (
            _folded(path.parent.name) == logged.parent.name,
            _folded(path.name) == logged.name,
            -len(path.parts),
        )

    candidates = index.get(bare_name(name), [])
    matches = [path for path in candidates if fit(path) == max(map(fit, candidates))]
    if len(matches) > 1:
        raise GazediffError(f"Image '{name}' matches {listed(path.name for path in matches)}. Keep one.")
    return matches[0] if matches else None


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES


def _size_px(path: Path) -> tuple[int, int]:
    with opened_picture(path, f"Picture {path.name}") as picture:
        return picture.size


@contextmanager
def opened_picture(file: Path | BinaryIO, place: str, decode: bool = True) -> Iterator[Image.Image]:
    """Decoded, since a cut-off file shows only then. `place` names it in messages."""
    too_large = f"{place} is over the limit of {MAX_PICTURE_PIXELS:,} pixels."
    try:
        with Image.open(file) as picture:
            if picture.width * picture.height > MAX_PICTURE_PIXELS:
                raise GazediffError(too_large)
            if decode:
                picture.load()
            yield picture
    except Image.DecompressionBombError as error:
        raise GazediffError(too_large) from error
    except (OSError, SyntaxError) as error:
        raise GazediffError(
            f"{place} cannot be read as a picture ({error}). Save it again, as PNG."
        ) from error
