"""Interest areas that come with the gaze, as ROIs."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from analysis._base.errors import GazediffError, listed
from analysis.importing.readers.interest_areas import areas_in, from_screen
from analysis.importing.roi_files import read_rois
from analysis.study.model import Stimulus, Study
from analysis.study.rois.region import check_roi
from analysis.study.rois.shapes import Roi

_MOST_NOTES = 5


def rois_of(
    study: Study, sent: Sequence[tuple[Stimulus, str]], files: Sequence[Path]
) -> tuple[list[Roi], list[str]]:
    """From the areas that were `sent` with an image as it sat on the screen, and from files. Also notes."""
    notes = list[str]()
    versions: dict[str, set[tuple[Roi, ...]]] = {}
    for stimulus, text in dict.fromkeys(sent):
        try:
            found = _on_picture(stimulus, text)
        except GazediffError as error:
            notes.append(f"Interest areas are not imported: {error}")
        else:
            versions.setdefault(stimulus.name, set()).add(found)
    rois = [roi for own in versions.values() if len(own) == 1 for roi in next(iter(own))]
    if changing := [name for name, own in versions.items() if len(own) > 1]:
        notes.append(
            f"Interest areas are not imported for {listed(changing)}: they differ from trial to trial."
        )
    for path in files:
        try:
            file = read_rois(path, study)
        except GazediffError as error:
            if not sent:  # Otherwise the messages have said which image each file belongs to.
                notes.append(f"Interest areas are not imported: {error}")
        else:
            rois += file.rois
            notes += file.notes
    return list(dict.fromkeys(rois)), notes[:_MOST_NOTES]


def _on_picture(stimulus: Stimulus, text: str) -> tuple[Roi, ...]:
    """A display also has areas for what lies beside the picture."""
    kept = []
    for _, name, shape in areas_in(text, f"The areas of '{stimulus.name}'"):
        roi = Roi(stimulus.name, name, from_screen(shape, stimulus))
        with suppress(GazediffError):
            check_roi(roi, stimulus)
            kept.append(roi)
    return tuple(dict.fromkeys(kept))
