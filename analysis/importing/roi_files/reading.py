"""Reading a file of ROIs, whatever its format, and deciding which images it is about."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from analysis._base.errors import GazediffError, listed
from analysis.importing.roi_files.choices import Choices, Coordinates
from analysis.importing.roi_files.drawn import Drawn
from analysis.importing.roi_files.formats import MAX_ROI_FILE_BYTES, found_in
from analysis.importing.roi_files.images import Images
from analysis.importing.roi_files.placing import RoiFile, placed
from analysis.importing.text import unpacked
from analysis.study.model import Study
from analysis.study.rois.saved import copied_to

EVERY_IMAGE = "*"


def read_rois(
    path: str | PathLike[str],
    study: Study,
    stimulus: str | None = None,
    *,
    fallback: str | None = None,
    columns: Mapping[str, str | int] | None = None,
    coordinates: Coordinates | None = None,
    ignore_times: bool = False,
) -> RoiFile:
    """Read and check the ROIs of a file. A shape that is left out is named in `notes`.

    path: a table, gazediff's JSON, LabelMe, VIA, COCO, a mask, an `.ias` or a Tobii Studio list; any gzipped.
    study: gives the images' names, their sizes, and their places on the screen.
    stimulus: the image of a file that names none, or that names just one, which the study lacks. '*', here or
        as an image's name in the file, copies the shapes to every image.
    fallback: the image of a file that names none and is not named after one.
    """
    choices = Choices(dict(columns or {}), coordinates=coordinates, ignore_times=ignore_times)
    path, images = Path(path), Images(study.stimuli)
    first = next(iter(study.stimuli))
    is_template, stimulus = stimulus == EVERY_IMAGE, first if stimulus == EVERY_IMAGE else stimulus
    if stimulus:
        stimulus = study.stimulus(images.find(stimulus) or stimulus).name
    with unpacked(path, MAX_ROI_FILE_BYTES) as file:
        namesake, rest = images.in_file_name(path.with_name(file.name))
        mask_name = (rest or "mask") if stimulus in (None, namesake) else file.stem
        found = list(found_in(file, mask_name, choices))
    source = file.name
    notes = [each for each in found if isinstance(each, str)]
    drawn = [each for each in found if isinstance(each, Drawn)]
    if not drawn:
        raise GazediffError(" ".join([f"{source} holds no ROI.", *notes[:1]]))

    # A template is drawn on the first image, unless it names its own. An image's own ROI takes a copy's place.
    template, own = (
        [each for each in drawn if (is_template or each.image == EVERY_IMAGE) == side]
        for side in (True, False)
    )
    if template:
        homes: dict[str | None, str] = {
            each.image: images.find(each.image or "") or first for each in template
        }
        found_file = placed(template, homes, study, source, choices)
        exceptions = (
            placed(own, images.matched({each.image or "" for each in own}, source), study, source, choices)
            if own
            else RoiFile((), ())
        )
        taken = {(each.stimulus, each.name) for each in exceptions}
        copies = [each for each in copied_to(study, found_file) if (each.stimulus, each.name) not in taken]
        return RoiFile((*copies, *exceptions), (*notes, *found_file.notes, *exceptions.notes))

    named = list(dict.fromkeys(each.image for each in drawn if each.image is not None))
    homes = images.matched(named, source)
    if not named:
        homes[None] = stimulus or namesake or fallback or _only_image(study, source)
    elif stimulus and len(named) == 1 and not homes:
        homes[named[0]] = stimulus
        notes.append(f"{source} names image {listed(named)}. Its shapes go on '{stimulus}'.")
    elif stimulus and {*homes.values()} != {stimulus}:
        notes.append(f"{source} names its own images, so '{stimulus}' does not take their place.")
    file_of_rois = placed(drawn, homes, study, source, choices)
    return RoiFile(file_of_rois.rois, (*notes, *file_of_rois.notes))


def _only_image(study: Study, source: str) -> str:
    if len(study.stimuli) != 1:
        raise GazediffError(
            f"{source} names no image. Name the file after one, or say which with "
            "`gazediff rois STUDY --add FILE --stimulus NAME`."
        )
    return next(iter(study.stimuli))
