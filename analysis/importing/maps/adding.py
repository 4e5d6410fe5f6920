"""Adding a model's maps to a study, and removing them."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from analysis._base.checked import checked
from analysis._base.errors import GazediffError, listed
from analysis._base.files import is_hidden
from analysis._base.interface import path_name
from analysis._base.progress import Progress, Reporter, silent
from analysis._base.words import joined
from analysis.importing.maps.reading import ARRAY_SUFFIXES, MAP_SUFFIXES, read_map
from analysis.importing.options import STRETCH
from analysis.importing.pictures import bare_name, best_match
from analysis.study.choices import with_own_choices
from analysis.study.model import MapSource, Stimulus, Study
from analysis.study.saved_maps import change_maps

CENTRE, EDGES, PEOPLE = "centre", "edges", "people"
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")
# By how much a map's proportions may differ from its picture's, beside the rounding of its sides.
_MOST_DISTORTION = 0.02
_Index = dict[str, list[Path]]


def add_maps(
    study: Study,
    name: str,
    maps: str | PathLike[str] | Mapping[str, Any],
    *,
    stretch: bool = False,
    report: Reporter = silent,
) -> Study:
    """Save one model's salience maps with the study, in place of any of that name.

    If any map is refused, nothing is saved.

    Parameters
    ----------
    study
        The study.
    name
        The model's name, as in `nss:NAME`. It is kept in lower case.
    maps
        A folder with a grey picture or an array for each image, named as the image is, or a dictionary of arrays by
        image. A map may have any size, and covers its whole picture.
    stretch
        Whether to take maps of other proportions than their pictures, such as a network's square output.
    report
        A function that is called with the progress.

    Returns
    -------
    Study
        The study with the maps.

    Examples
    --------
    >>> import numpy as np
    >>> upper_left = np.outer(np.linspace(1, 0, 30), np.linspace(1, 0, 40))
    >>> list(add_maps(save_study(study, "copy"), "corner", dict.fromkeys(study.stimuli, upper_left)).maps)
    ['corner']
    """
    return add_models(study, [(name, maps)], stretch, report)


def add_models(study: Study, models: Sequence[tuple[str, Any]], stretch: bool, report: Reporter) -> Study:
    """As `add_maps`, for several at once."""
    names, stretch = [_checked_name(name) for name, _ in models], checked("stretch", stretch, bool)
    if twice := [name for name in names if names.count(name) > 1]:
        raise GazediffError(f"Two sets of maps are called '{twice[0]}'. Give each its own name.")
    added = {name: _sources(study, name, maps) for name, (_, maps) in zip(names, models, strict=True)}
    for name, sources in added.items():
        for done, (image, source) in enumerate(sources.items()):
            report(Progress("Checking the maps", done, len(sources)))
            place = place_of(name, image, source)
            shape = read_map(source, place).shape
            if not stretch:
                _require_proportions(shape, study.stimuli[image], place)
    if study.folder is None:
        return replace(study, maps={**study.maps, **added})
    change_maps(study, added)
    return with_own_choices(study)


def remove_maps(study: Study, *names: str) -> Study:
    """Delete the study's copies of some models' salience maps.

    Parameters
    ----------
    study
        The study.
    *names
        The models' names.

    Returns
    -------
    Study
        The study without those maps.

    Examples
    --------
    >>> import numpy as np
    >>> upper_left = np.outer(np.linspace(1, 0, 30), np.linspace(1, 0, 40))
    >>> with_map = add_maps(save_study(study, "copy"), "corner", dict.fromkeys(study.stimuli, upper_left))
    >>> list(remove_maps(with_map, "corner").maps)
    []
    """
    gone = [checked("name", name, str).strip().lower() for name in names]
    if unknown := [name for name in gone if name not in study.maps]:
        own = listed(study.maps) or "none"
        raise GazediffError(f"No maps were added as {listed(unknown)}. Of its own, the study has {own}.")
    if study.folder is None:
        return replace(study, maps={name: each for name, each in study.maps.items() if name not in gone})
    change_maps(study, dict.fromkeys(gone))
    return with_own_choices(study)


def place_of(name: str, image: str, source: MapSource) -> str:
    """What a message calls one map."""
    return f"The '{name}' map of image '{image}'" + (f" ({source.name})" if isinstance(source, Path) else "")


def _checked_name(given: str) -> str:
    name = checked("name", given, str).strip().lower()
    if not _NAME.fullmatch(name):
        raise GazediffError(f"Name the maps with up to 40 letters (a to z), digits, _ or -, not '{given}'.")
    if name in (CENTRE, EDGES, PEOPLE):
        raise GazediffError(f"'{name}' is a map that gazediff makes itself. Choose another name.")
    return name


def _sources(study: Study, name: str, maps: Any) -> dict[str, MapSource]:
    """For each image that has gaze."""
    images, found = study.levels("stimulus"), dict[str, Any]()
    if isinstance(maps, Mapping):
        found = {image: _as_array(maps[image], name, image) for image in images if image in maps}
        cure = "Give an array for each image, by its name."
    elif isinstance(maps, str | PathLike):
        found = _files(folder := Path(maps).resolve(), images)
        cure = (
            f"{path_name(folder)} needs a file named as each image is: a picture, or "
            f"{joined(list(ARRAY_SUFFIXES), last='or')}."
        )
    else:
        raise GazediffError(f"maps must be a folder, or arrays by image, not a {type(maps).__name__}.")
    if missing := [image for image in images if image not in found]:
        raise GazediffError(f"The '{name}' map of image {listed(missing)} is missing. {cure}")
    return found


def _as_array(values: Any, name: str, image: str) -> np.ndarray:
    try:
        return np.array(values)
    except ValueError as error:
        raise GazediffError(f"The '{name}' map of image '{image}' is not a grid of numbers.") from error


def _files(folder: Path, images: Sequence[str]) -> dict[str, MapSource]:
    if not folder.is_dir():
        raise GazediffError(f"There is no folder {path_name(folder)}.")
    index: _Index = defaultdict(list)
    for path in sorted([*folder.glob("*"), *folder.glob("[!.]*/*")]):
        if path.suffix.lower() in MAP_SUFFIXES and not is_hidden(path) and path.is_file():
            index[bare_name(path.stem)].append(path)  # So that scene.jpg.npy is scene's too.
    index = _without_shared_words(index, [bare_name(image) for image in images])
    return {image: file for image in images if (file := best_match(image, index))}


def _without_shared_words(index: _Index, stems: Sequence[str]) -> _Index:
    """Models often write scene_map.png or gbvs_scene.png. Those words go, if that finds more maps."""
    around = {
        (before, after)
        for stem in stems[:3]
        for before, own, after in (name.partition(stem) for name in index)
        if own and not before[-1:].isalnum() and not after[:1].isalnum()
    }
    found = {
        (before, after): {stem: own for stem in stems if (own := index.get(before + stem + after))}
        for before, after in sorted({("", ""), *around})
    }
    best = [words for words, own in found.items() if len(own) == max(map(len, found.values()))]
    if len(best) > 1 and best[0] != ("", ""):
        kinds = listed(f"{before}IMAGE{after}" for before, after in best)
        raise GazediffError(f"The folder has several sets of maps: {kinds}. Give each a folder of its own.")
    return found[best[0]]


def _require_proportions(shape: tuple[int, ...], stimulus: Stimulus, place: str) -> None:
    (rows, columns), width_px, height_px = shape, stimulus.width_px, stimulus.height_px
    rounding = (width_px + height_px) / 2
    if abs(columns * height_px - rows * width_px) > rounding + _MOST_DISTORTION * rows * width_px:
        raise GazediffError(
            f"{place} has the wrong shape: it is {columns} wide and {rows} high, but the image is "
            f"{width_px}x{height_px}. If it is turned, padded or cropped, correct it. If it shows the whole picture, "
            f"squeezed, use {STRETCH.named()}."
        )
