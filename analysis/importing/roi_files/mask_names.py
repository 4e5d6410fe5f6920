"""Which image and which ROI each mask in a folder is, by the names of its file and folder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from analysis._base.errors import GazediffError, listed
from analysis.importing.name_patterns import name_pattern
from analysis.importing.roi_files.images import Images, splits_of
from analysis.importing.roi_files.options import option
from analysis.importing.text import unpacked_name

_EXAMPLE = "{roi}/{stimulus}_mask"


@dataclass(frozen=True)
class MaskName:
    image: str | None  # None where the name does not say
    roi: str


Names = dict[Path, MaskName]


def by_pattern(paths: Sequence[Path], text: str) -> Names:
    """The image and ROI that each file's name gives, for the files that fit the pattern."""
    pattern = name_pattern(text)
    if unknown := [field for field in pattern.fields if field not in ("stimulus", "roi")]:
        raise GazediffError(f"The pattern has a field {listed(unknown)}. Use {{stimulus}}, {{roi}} and *.")
    names = {}
    for path in paths:
        plain = unpacked_name(path)
        if fields := pattern.fields_of(str(plain.with_suffix("")), str(plain)):
            names[path] = MaskName(fields.get("stimulus"), fields.get("roi", "mask"))
    return names


def by_layout(paths: Sequence[Path], images: Images, source: str) -> Names:
    """The image and ROI of each mask, by the usual layouts. One layout must find every image that any other finds."""
    folders = {path.parent for path in paths}
    layouts: dict[str, Callable[[str, str], tuple[str | None, str]]] = {}
    # A layout must account for all that tells the files apart.
    if len({folder.parent for folder in folders}) == 1:
        find_in_stem = images.find if len(folders) == 1 else lambda stem: images.in_stem(stem)[0]
        layouts["{roi}/{stimulus}"] = lambda folder, stem: (find_in_stem(stem), folder)
        layouts["{stimulus}/{roi}"] = lambda folder, stem: (images.find(folder), stem)
    if len(folders) == 1:
        layouts["{stimulus}_{roi}"] = lambda _, stem: _first_image(splits_of(stem)[::-1], images)
        layouts["{roi}_{stimulus}"] = lambda _, stem: _first_image(
            [pair[::-1] for pair in splits_of(stem)], images
        )

    readings: dict[str, Names] = {}
    for layout, read in layouts.items():
        names = {}
        for path in paths:
            image, roi = read(path.parent.name, unpacked_name(path).stem)
            if image:
                names[path] = MaskName(image, "mask" if roi.lower() == "masks" else roi)
        if names and names not in readings.values():
            readings[layout] = names
    found = {path for names in readings.values() for path in names}
    complete = [names for names in readings.values() if len(names) == len(found)]
    if len(complete) == 1:
        return complete[0]
    if readings:
        ways = [_with_example(layout, names) for layout, names in readings.items()]
        raise GazediffError(f"The masks in {source} can be read as {', or as '.join(ways)}. Say which.")
    return {}


def no_layout(paths: Sequence[Path], source: str) -> GazediffError:
    example = "/".join(paths[0].parts[-2:])
    return GazediffError(
        f"The names in {source}, such as '{example}', do not show which image each mask is on. "
        f"Say how they are named, as in {option('file_names', _EXAMPLE)}."
    )


def _first_image(pairs: list[tuple[str, str]], images: Images) -> tuple[str | None, str]:
    return next(((image, rest) for part, rest in pairs if rest and (image := images.find(part))), (None, ""))


def _with_example(layout: str, names: Names) -> str:
    path, name = next(iter(names.items()))
    example = f"{path.parent.name}/{path.name} is ROI '{name.roi}' on image '{name.image}'"
    return f"{option('file_names', layout)} ({example})"
