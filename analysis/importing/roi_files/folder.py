"""A folder of masks, or of files with the ROIs of one picture each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from analysis._base.errors import GazediffError, listed
from analysis._base.progress import Progress, Reporter
from analysis._base.words import counted, joined, natural_order
from analysis.importing.pictures import is_picture
from analysis.importing.roi_files import mask_names, masks
from analysis.importing.roi_files.choices import RoiFileChoices
from analysis.importing.roi_files.drawn import DrawnRoi, Found
from analysis.importing.roi_files.formats import MAX_ROI_FILE_BYTES, SUFFIXES_OF_SHAPES, found_in
from analysis.importing.roi_files.images import Images
from analysis.importing.roi_files.mask_names import MaskName, Names
from analysis.importing.text import unpacked, unpacked_name
from analysis.study.rois.names import name_key

MAX_FOLDER_FILES = 50_000
_MOST_NOTES = 5


def files_in(folder: Path) -> list[Path]:
    """A folder's files at any depth, without those that the operating system has left there."""
    files = []
    for path in folder.rglob("*"):
        is_hidden = any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
        if path.is_file() and not is_hidden and path.name.lower() not in ("thumbs.db", "desktop.ini"):
            files.append(path)
        if len(files) > MAX_FOLDER_FILES:
            raise GazediffError(
                f"{folder.name} has more than {MAX_FOLDER_FILES:,} files. Choose a folder in it."
            )
    return sorted(files, key=lambda path: natural_order(str(path)))


def read(
    files: Sequence[Path],
    source: str,
    images: Images,
    is_image_given: bool,
    choices: RoiFileChoices,
    report: Reporter,
) -> Found:
    pictures = [path for path in files if is_picture(unpacked_name(path))]
    # Tables are not read, since a folder often has a table of something else.
    of_shapes = [path for path in files if unpacked_name(path).suffix.lower() in SUFFIXES_OF_SHAPES]
    if choices.file_names:
        names = mask_names.by_pattern(pictures or of_shapes, choices.file_names)
        if not names:
            raise GazediffError(
                f"No file in {source} fits the pattern '{choices.file_names}'. It has {_shown(files, 3) or 'none'}."
            )
    elif of_shapes:  # Annotation tools keep their files beside the photographs.
        names = {path: MaskName(None, "") for path in of_shapes}
    elif not pictures:
        raise GazediffError(f"{source} has no masks, and no {listed(SUFFIXES_OF_SHAPES)} files.")
    elif not (names := mask_names.by_layout(pictures, images, source)):
        if not is_image_given or len({path.parent for path in pictures}) > 1:
            raise mask_names.no_layout(pictures, source)
        names = {path: MaskName(None, unpacked_name(path).stem) for path in pictures}

    used = {path: name for path, name in names.items() if name.image is None or images.find(name.image)}
    if not used:
        raise GazediffError(
            f"The study has no image {listed(dict.fromkeys(each.image for each in names.values()))}."
        )
    if others := [path for path in files if path not in used]:
        yield (
            f"{source}: {counted(len(others), 'file')} not read, being no mask or file of ROIs on one of the "
            f"study's images: {_shown(others, 8)}."
        )
    if next(iter(used)) in pictures:
        yield from _from_masks(used, source, choices, report)
    else:
        yield from _from_files_of_shapes(used, images, choices, report)


def _short(path: Path) -> str:
    return "/".join(path.parts[-2:])


def _shown(paths: Sequence[Path], most: int) -> str:
    return listed(map(_short, paths), most)


def _from_files_of_shapes(names: Names, images: Images, choices: RoiFileChoices, report: Reporter) -> Found:
    for done, (path, name) in enumerate(names.items()):
        report(Progress("Reading ROIs", done, len(names)))
        with unpacked(path, MAX_ROI_FILE_BYTES) as file:
            found = list(found_in(file, "", choices))
        namesake = images.find(name.image) if name.image else images.in_stem(file.stem)[0]
        images.require_agreement(
            {each.image for each in found if isinstance(each, DrawnRoi)}, namesake, file.name
        )
        for each in found:
            yield each if isinstance(each, str) else replace(each, image=each.image or namesake or file.stem)


def _from_masks(names: Names, source: str, choices: RoiFileChoices, report: Reporter) -> Found:
    if not choices.file_names:  # A pattern's * may well stand for the parts of one ROI.
        _require_one_each(names)
    traced = {}
    for done, path in enumerate(names):
        report(Progress("Tracing masks", done, len(names)))
        with unpacked(path, MAX_ROI_FILE_BYTES) as file:
            traced[path] = masks.traced(file, _short(path), choices.background)

    # A label must have the same name on every picture, also where it is the only one.
    labelled = {name_key(names[path].roi) for path, mask in traced.items() if len(mask.shapes) > 1}
    lone_labels = defaultdict[str, set[str]](set)
    for path, mask in traced.items():
        name = names[path]
        has_labels = name_key(name.roi) in labelled
        if not has_labels:
            lone_labels[name.roi].update(mask.shapes)
        yield from mask.drawn(_short(path), name.image, name.roi, has_labels)

    images_of = defaultdict(set)
    for path, mask in traced.items():
        if mask.shapes:
            images_of[names[path].roi].add(names[path].image)
    if images_of:
        counts = [f"{roi} on {counted(len(on), 'image')}" for roi, on in images_of.items()]
        yield f"{source} has masks for {joined(counts, 20)}."
    if labelled:
        yield f"{source}: each value or colour in the masks for {listed(sorted(labelled))} is an ROI of its own."
    if mixed := [roi for roi, labels in lone_labels.items() if len(labels) > 1]:
        yield f"{source}: the masks for {listed(mixed)} differ in value or colour, which is not used."
    if empty := [path for path, mask in traced.items() if not mask.shapes]:
        yield f"{source}: an empty mask gives no ROI: {_shown(empty, 8)}."
    notes = [note for mask in traced.values() for note in mask.notes]
    yield from notes[:_MOST_NOTES]
    if len(notes) > _MOST_NOTES:
        yield f"{source}: there are {len(notes) - _MOST_NOTES} more such notes."


def _require_one_each(names: Names) -> None:
    first: dict[tuple[str | None, str], Path] = {}
    for path, name in names.items():
        other = first.setdefault((name.image, name_key(name.roi)), path)
        if other != path:
            raise GazediffError(
                f"{_short(other)} and {_short(path)} are both ROI '{name.roi}' on one image. Keep one."
            )
