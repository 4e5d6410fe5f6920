"""The step that every format passes through: each shape becomes a checked ROI of the study, or a note."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from analysis._base.errors import GazediffError, listed
from analysis._base.words import counted
from analysis.importing.roi_files.choices import Coordinates, RoiFileChoices
from analysis.importing.roi_files.drawn import ALWAYS, DrawnRoi
from analysis.importing.roi_files.frames import fills_screen, on_image, seem_on_screen
from analysis.importing.roi_files.options import option
from analysis.importing.roi_files.timing import for_whole_trials, trial_lengths_ms
from analysis.study.model import Stimulus, Study
from analysis.study.rois.region import MAX_POLYGON_POINTS, NoAreaError, check_roi
from analysis.study.rois.shapes import EVERY_IMAGE, Roi


@dataclass(frozen=True)
class RoiFile(Sequence[Roi]):
    """The ROIs of a file. It goes wherever a list of ROIs does."""

    rois: tuple[Roi, ...]
    notes: tuple[str, ...]  # what was left out, named or scaled

    def __getitem__(self, index: Any) -> Any:
        return self.rois[index]

    def __len__(self) -> int:
        return len(self.rois)


class _LeftOutError(GazediffError):
    """A shape that can be no ROI, and casts no doubt on the file's others."""


def placed(
    drawn: list[DrawnRoi], homes: dict[str | None, str], study: Study, source: str, choices: RoiFileChoices
) -> RoiFile:
    """`homes` has the study's name for each of the file's images that it has."""
    notes = _lacking_images([each for each in drawn if each.image not in homes], homes, study, source)
    drawn = [replace(each, image=homes[each.image]) for each in drawn if each.image in homes]
    if not choices.ignore_times and any(each.shown_ms != ALWAYS for each in drawn):
        drawn, of_times = for_whole_trials(drawn, trial_lengths_ms(study), source)
        notes += of_times
    if not choices.coordinates:
        _require_known_frame(drawn, study, source)
    if given := _numbered_names(drawn):
        drawn = [replace(each, name=given.get(each.place, each.name)) for each in drawn]
        notes.append(f"{source}: shapes without a label are named {listed(dict.fromkeys(given.values()))}.")

    rois, kept, left_out, changed = [], set(), {}, defaultdict(list)
    for each in drawn:
        try:
            roi, change = _checked(each, _picture(study, str(each.image)), choices.coordinates)
        except _LeftOutError as error:
            left_out[f"{each.place}: {error}"] = each
        except GazediffError as error:
            raise GazediffError(f"{each.place}: {error}") from error
        else:
            rois.append(roi)
            kept.add((each.place, each.image, each.name))
            changed[change].append(roi.stimulus)
    if not rois:
        raise GazediffError(next(iter(left_out)))
    for change, images in changed.items():
        if change:
            notes.append(f"{source}: the shapes on {listed(dict.fromkeys(images))} {change}.")
    for message, each in left_out.items():
        is_part = (each.place, each.image, each.name) in kept
        notes.append(f"{message} {'That is one part, which' if is_part else 'It'} is left out.")
    return RoiFile(tuple(dict.fromkeys(rois)), tuple(notes))


def _picture(study: Study, name: str) -> Stimulus:
    """A shape is left on every image only where the pictures are alike, so that any stands for all."""
    return (
        replace(next(iter(study.stimuli.values())), name=name)
        if name == EVERY_IMAGE
        else study.stimulus(name)
    )


def _lacking_images(
    strays: list[DrawnRoi], homes: dict[str | None, str], study: Study, source: str
) -> list[str]:
    if not homes:
        raise GazediffError(
            f"{strays[0].place}: {describe(strays[0])}: the study has no such image, only {listed(study.stimuli)}. "
            f"Correct the file or, if it has one image, give that with {option('stimulus')}."
        )
    if not strays:
        return []
    images = listed(dict.fromkeys(each.image for each in strays), most=50)
    names = listed(dict.fromkeys(each.name or "no label" for each in strays), most=50)
    return [
        f"{source}: the study has no image {images}. Left out: {counted(len(strays), 'shape')} ({names})."
    ]


def describe(drawn: DrawnRoi) -> str:
    name = f"ROI '{drawn.name[:80]}'" if drawn.name else "A shape"
    return f"{name} on image '{str(drawn.image)[:80]}'"


def _require_known_frame(drawn: list[DrawnRoi], study: Study, source: str) -> None:
    cure = (
        f"Say which they are in, with {option('coordinates', 'screen')} or {option('coordinates', 'image')}."
    )
    unsaid = defaultdict(list)
    for each in drawn:
        if isinstance(each.shape, str):
            continue
        if each.frame == "either" and not fills_screen(_picture(study, str(each.image))):
            raise GazediffError(
                f"{source} does not say whether it counts the screen's pixels or those of '{each.image}', which "
                f"did not fill the screen pixel for pixel. {cure}"
            )
        if each.frame == "unsaid":
            unsaid[str(each.image)].append(each.shape)
    for image, shapes in unsaid.items():
        if seem_on_screen(shapes, _picture(study, image)):
            raise GazediffError(
                f"{source}: the shapes on '{image}' reach off the picture, but would fit it as screen pixels. {cure}"
            )


def _numbered_names(drawn: list[DrawnRoi]) -> dict[str, str]:
    """For the place of each shape without a label, a name that is new to its image."""
    taken = {(each.image, each.name) for each in drawn}
    counts = Counter[object]()
    given = {}
    for each in drawn:
        if each.name is None and not isinstance(each.shape, str) and each.place not in given:
            trials = each.image, each.where
            counts[trials] += 1
            while (each.image, f"ROI {counts[trials]}") in taken:
                counts[trials] += 1
            given[each.place] = f"ROI {counts[trials]}"
    return given


def _checked(drawn: DrawnRoi, stimulus: Stimulus, said: Coordinates | None) -> tuple[Roi, str]:
    """The ROI, and how it was made to fit the image."""
    if isinstance(drawn.shape, str):
        raise _LeftOutError(f"{describe(drawn)} {drawn.shape}.")
    # A stated size still tells how to scale onto the image.
    frame = drawn.frame if said is None or (said == "image" and isinstance(drawn.frame, tuple)) else said
    shape, change = on_image(drawn.shape, frame, stimulus, may_be_screen=said is None)
    # Names that look alike are one ROI.
    name = unicodedata.normalize("NFC", drawn.name or "").replace("\xa0", " ")
    roi = Roi(stimulus.name, name, shape, drawn.where, drawn.contents)
    # Where the pixels are known, a shape may simply lie beside the picture. Elsewhere it puts them all in doubt.
    is_known = isinstance(frame, tuple) or (frame == "screen" and stimulus.on_screen_px)
    try:
        check_roi(roi, stimulus)
    except NoAreaError as error:
        raise _LeftOutError(error) from error
    except GazediffError as error:
        is_sound = name and len(shape.corners) <= MAX_POLYGON_POINTS and np.isfinite(shape.corners).all()
        if is_known and is_sound:
            raise _LeftOutError(error) from error
        raise
    return roi, change
