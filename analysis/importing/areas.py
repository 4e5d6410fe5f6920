"""Interest areas that come with the gaze, as ROIs."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from analysis._base.errors import GazediffError, listed
from analysis._base.interface import ANY_READER, worded_for
from analysis.importing.readers.interest_areas import from_screen
from analysis.importing.roi_files import data_viewer, read_rois
from analysis.importing.roi_files.placing import describe
from analysis.importing.roi_files.timing import for_whole_trials, trial_lengths_ms
from analysis.study.model import Stimulus, Study
from analysis.study.rois.names import spelt_alike
from analysis.study.rois.region import check_roi
from analysis.study.rois.shapes import Roi

_MOST_NOTES = 5


@worded_for(ANY_READER)  # The notes are saved with the study.
def rois_of(
    study: Study, sent: Sequence[tuple[Stimulus, str]], files: Sequence[Path]
) -> tuple[list[Roi], list[str]]:
    """ROIs from the areas that were `sent` to the tracker with an image, and from files; and notes on them."""
    notes = list[str]()
    versions: dict[str, set[tuple[Roi, ...]]] = {}
    lengths_ms = trial_lengths_ms(study) if sent else {}
    for stimulus, text in dict.fromkeys(sent):
        try:
            found, left_out = _on_picture(stimulus, text, lengths_ms)
        except GazediffError as error:
            notes.append(f"Interest areas are not imported: {error}")
        else:
            versions.setdefault(stimulus.name, set()).add(found)
            notes += left_out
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
    notes = list(dict.fromkeys(notes))
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"There are {len(notes) - _MOST_NOTES} more notes on interest areas."]
    return list(dict.fromkeys(spelt_alike(rois))), notes


def _on_picture(
    stimulus: Stimulus, text: str, lengths_ms: Mapping[str, float]
) -> tuple[tuple[Roi, ...], list[str]]:
    """A display also has areas for what lies beside the picture. The notes name those that cannot be ROIs."""
    source = f"The areas of '{stimulus.name}'"
    drawn = [replace(each, image=stimulus.name) for each in data_viewer.read(text, source)]
    drawn, notes = for_whole_trials(drawn, lengths_ms, source)
    kept = []
    for each in drawn:
        if isinstance(each.shape, str):
            notes.append(f"An interest area is not imported: {describe(each)} {each.shape}.")
            continue
        roi = Roi(stimulus.name, str(each.name), from_screen(each.shape, stimulus))
        with suppress(GazediffError):
            check_roi(roi, stimulus)
            kept.append(roi)
    return tuple(kept), notes
