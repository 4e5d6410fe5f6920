"""The maps that a study has, by name: its own, edge density and the centre."""

import hashlib
import re
from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np

from analysis._base.errors import GazediffError
from analysis._base.files import digest
from analysis.importing.maps.adding import CENTRE, EDGES, PEOPLE, place_of
from analysis.importing.maps.reading import read_map
from analysis.question.salience.edges import edge_density
from analysis.question.salience.gaze import SIDE, GazeOnPictures
from analysis.study.known_pictures import quick_sha256s
from analysis.study.model import MapSource, Stimulus, Study
from analysis.study.saved_maps import bytes_of

__all__ = ["CENTRE", "EDGES", "PEOPLE"]


def map_names(study: Study) -> list[str]:
    has_pictures = any(each.picture for each in study.stimuli.values())
    return [*study.maps, *[EDGES] * has_pictures, CENTRE]


def called(name: str) -> str:
    """In a sentence."""
    return {CENTRE: "the centre", EDGES: "edge density", PEOPLE: "other people"}.get(name, f"‘{name}’")


def has_map(study: Study, name: str, stimulus: Stimulus) -> bool:
    """An image may lack its picture, or have come after the maps."""
    return bool(stimulus.picture) if name == EDGES else name == CENTRE or stimulus.name in study.maps[name]


def maps_of(gaze: GazeOnPictures, name: str) -> Iterator[np.ndarray | None]:
    """(rows, columns) for each of the gaze's pictures, or None. One at a time, since they can be large."""
    for index, stimulus in enumerate(gaze.stimuli):
        yield gaze.centre[index].reshape(SIDE, SIDE) if name == CENTRE else map_of(gaze.study, name, stimulus)


def map_of(study: Study, name: str, stimulus: Stimulus) -> np.ndarray | None:
    """Of any but the centre, which comes from the gaze."""
    if name == EDGES:
        return edge_density(stimulus, stimulus.picture) if stimulus.picture else None
    if (source := study.maps[name].get(stimulus.name)) is None:
        return None
    return read_map(_present(name, stimulus.name, source), place_of(name, stimulus.name, source))


def _present(name: str, image: str, source: MapSource) -> MapSource:
    if isinstance(source, Path) and not source.is_file():
        raise GazediffError(
            f"{place_of(name, image, source)} is missing from {source.parent}. If the maps were changed elsewhere, "
            "open the study again. Otherwise add them again."
        )
    return source


def maps_named(study: Study, text: str) -> list[str]:
    """Those whose measures the text names, as in 'nss:edges'."""
    named = re.findall(r"\w:([\w-]+)", text)
    return [name for name in map_names(study) if name in named] if named else []


def content_of(study: Study, names: Collection[str]) -> list[tuple[str, str]]:
    """A digest for each map that has files or arrays. It changes when any of those does."""
    sources = {name: [*study.maps[name].values()] for name in names if name in study.maps}
    if EDGES in names:
        sources[EDGES] = [each.picture for each in study.stimuli.values() if each.picture]
    return [(name, digest(_checksums(own))) for name, own in sources.items()]


def _checksums(sources: list[MapSource]) -> list[str]:
    """A missing file is left for its reader to name."""
    files = [each for each in sources if isinstance(each, Path) and each.is_file()]
    arrays = [hashlib.sha256(bytes_of(each)).hexdigest() for each in sources if not isinstance(each, Path)]
    return arrays + (quick_sha256s(files, files[0].parent) if files else [])
