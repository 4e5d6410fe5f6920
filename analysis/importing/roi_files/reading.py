"""Reading a file or folder of ROIs, whatever its format, and deciding which images it is about."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path

from analysis._base.errors import GazediffError, listed
from analysis._base.progress import Reporter, progress_bar
from analysis._base.words import joined
from analysis.importing.roi_files import folder
from analysis.importing.roi_files.choices import Background, Coordinates, RoiFileChoices
from analysis.importing.roi_files.drawn import DrawnRoi
from analysis.importing.roi_files.formats import MAX_ROI_FILE_BYTES, found_in
from analysis.importing.roi_files.images import Images
from analysis.importing.roi_files.options import option
from analysis.importing.roi_files.placing import RoiFile, placed
from analysis.importing.roi_files.trial_columns import account_of_trials, in_the_studys_words, on_their_images
from analysis.importing.text import unpacked
from analysis.study.model import Study
from analysis.study.rois.names import region_key, replaced_by, spelt_alike
from analysis.study.rois.saved import copied_to, saved_rois
from analysis.study.rois.shapes import EVERY_IMAGE


def read_rois(
    path: str | PathLike[str],
    study: Study,
    stimulus: str | None = None,
    *,
    fallback: str | None = None,
    columns: Mapping[str, str | int] | None = None,
    file_names: str | None = None,
    coordinates: Coordinates | None = None,
    background: Background | None = None,
    ignore_times: bool = False,
    report: Reporter | None = None,
) -> RoiFile:
    r"""Read and check the ROIs of a file or a folder. Nothing is saved.

    Parameters
    ----------
    path
        A table, gazediff's JSON, LabelMe, VIA, COCO, a mask, or the AOIs of Data Viewer, Pro Lab, Tobii Studio or
        BeGaze. Any of them may be gzipped. It can also be a folder of masks, or of such files.
    study
        Gives the images' names, sizes and places on the screen. A table's row that has columns of the study's trials
        holds on the trials that match.
    stimulus
        The image for a file that names none, or names just one that the study lacks. '*', here or in the file, copies
        the shapes to every image.
    fallback
        The image for a file that names none and is not named after one.
    columns
        For a table, each role's column by its name or number, as in {"left": "x_min"}.
    file_names
        How masks are named, as in "{roi}/{stimulus}".
    coordinates
        Whether the file counts the pixels of the "image" or of the "screen".
    background
        The colour outside a mask's ROIs, "black" or "white".
    ignore_times
        Whether an AOI that is shown for part of a trial counts for all of it.
    report
        A function that is called with the progress.

    Returns
    -------
    sequence of Roi
        The ROIs. Its `notes` name any shape that was left out.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("rois.csv").write_text("stimulus,name,shape,cx,cy,rx,ry\nstreet,sign,ellipse,60,50,30,20")
    >>> [roi.name for roi in read_rois("rois.csv", study)]
    ['sign']
    """
    choices = RoiFileChoices(dict(columns or {}), file_names, coordinates, background, ignore_times, study)
    path, images = Path(path).absolute(), Images(study.stimuli)
    if stimulus and stimulus != EVERY_IMAGE:
        stimulus = study.stimulus(images.find(stimulus) or stimulus).name
    if path.is_dir() or file_names:
        files = folder.files_in(path) if path.is_dir() else [path]
        source, namesake, fallback = path.name, None, None
        with progress_bar(report) as bar:
            found = list(folder.read(files, source, images, bool(stimulus), choices, bar))
    else:
        with unpacked(path, MAX_ROI_FILE_BYTES) as file:
            source = file.name
            namesake, rest = images.in_file_name(path.with_name(source), is_image_given=bool(stimulus))
            mask_name = (rest or "mask") if stimulus in (None, EVERY_IMAGE, namesake) else file.stem
            found = list(found_in(file, mask_name, choices))
    notes = [each for each in found if isinstance(each, str)]
    drawn = [each for each in found if isinstance(each, DrawnRoi)]
    if not drawn:
        raise GazediffError(" ".join([f"{source} holds no ROI.", *notes[:1]]))

    if any(each.where or each.contents for each in drawn):
        read = _by_trial(drawn, stimulus or namesake or EVERY_IMAGE, study, source, choices)
    elif stimulus == EVERY_IMAGE:
        read = _on_every_image(drawn, namesake, study, source, choices)
    elif any(each.image == EVERY_IMAGE for each in drawn):
        read = _template_with_exceptions(drawn, namesake, study, source, choices)
    else:
        named = list(dict.fromkeys(each.image for each in drawn if each.image is not None))
        homes = images.matched(named, source)
        if not stimulus:
            images.require_agreement(named, namesake, source)
        if not named:
            homes[None] = stimulus or namesake or fallback or _only_image(study, source)
        elif stimulus and len(named) == 1 and not homes:
            homes[named[0]] = stimulus
            notes.append(f"{source} names image {listed(named)}. Its shapes go on '{stimulus}'.")
        elif stimulus and homes and stimulus not in homes.values():
            raise GazediffError(
                f"{source} says that its shapes are on {listed(dict.fromkeys(homes.values()))}, but "
                f"{option('stimulus', stimulus)} says otherwise. Leave that out, or correct the file."
            )
        elif stimulus and {*homes.values()} != {stimulus}:
            notes.append(f"{source} names its own images, so '{stimulus}' does not take their place.")
        read = placed(drawn, homes, study, source, choices)
    return _in_one_spelling(RoiFile(read.rois, (*notes, *read.notes)), study, source)


def _by_trial(
    drawn: list[DrawnRoi], usual_image: str, study: Study, source: str, choices: RoiFileChoices
) -> RoiFile:
    drawn, notes = in_the_studys_words(drawn, study, source)
    homes = Images(study.stimuli).matched(
        {each.image or EVERY_IMAGE for each in drawn} - {EVERY_IMAGE}, source
    )
    drawn = [replace(each, image=homes.get(each.image, each.image) or usual_image) for each in drawn]
    if not (drawn := on_their_images(drawn, study)):
        raise GazediffError(f"{source}: no trial has the values of any of its rows.")
    known: dict[str | None, str] = {name: name for name in (*study.stimuli, EVERY_IMAGE)}
    if not any(each.image in known for each in drawn):
        known = {}
    file = placed(drawn, known, study, source, choices)
    return RoiFile(file.rois, (*notes, *file.notes, account_of_trials(file, study, source)))


def _on_every_image(
    drawn: list[DrawnRoi], namesake: str | None, study: Study, source: str, choices: RoiFileChoices
) -> RoiFile:
    named = list(dict.fromkeys(each.image for each in drawn if each.image not in (None, EVERY_IMAGE)))
    if len(named) > 1:
        raise GazediffError(f"{source} has shapes on {listed(named)}, but a template is drawn on one image.")
    # A place on the screen is the same for all pictures, wherever each of them lay.
    if all((choices.coordinates or each.frame) == "screen" for each in drawn):
        on_each = [replace(each, image=name) for name in study.stimuli for each in drawn]
        return placed(on_each, {name: name for name in study.stimuli}, study, source, choices)
    own_image = (Images(study.stimuli).find(str(named[0])) if named else None) or namesake
    home = own_image or next(iter(study.stimuli))
    template = placed(drawn, {each.image: home for each in drawn}, study, source, choices)
    notes = list(template.notes)
    if not own_image and len({(each.width_px, each.height_px) for each in study.stimuli.values()}) > 1:
        notes.append(
            f"{source}: the template is taken to be drawn on '{home}', and stretched to the other sizes."
        )
    return RoiFile(tuple(copied_to(study, template)), tuple(notes))


def _template_with_exceptions(
    drawn: list[DrawnRoi], namesake: str | None, study: Study, source: str, choices: RoiFileChoices
) -> RoiFile:
    """An image's own ROI takes a copy's place."""
    copies = _on_every_image(
        [each for each in drawn if each.image == EVERY_IMAGE], namesake, study, source, choices
    )
    if not (own := [each for each in drawn if each.image != EVERY_IMAGE]):
        return copies
    homes = Images(study.stimuli).matched({each.image or "" for each in own}, source)
    exceptions = placed(own, homes, study, source, choices)
    taken = {region_key(roi) for roi in exceptions}
    kept = [roi for roi in copies if region_key(roi) not in taken]
    return RoiFile((*kept, *exceptions), (*copies.notes, *exceptions.notes))


def _in_one_spelling(file: RoiFile, study: Study, source: str) -> RoiFile:
    """Spell each name as the saved ROIs do, unless the file replaces them, or else as the file first does."""
    is_replaced = replaced_by(file)
    rois = spelt_alike(file, [roi for roi in saved_rois(study) if not is_replaced(roi)])
    changes = {old.name: new.name for old, new in zip(file, rois, strict=True) if old.name != new.name}
    if not changes:
        return file
    examples = joined([f"'{old[:80]}' as '{new[:80]}'" for old, new in changes.items()])
    note = f"{source}: names that differ only in letter case or spacing are one, so it reads {examples}."
    return RoiFile(tuple(dict.fromkeys(rois)), (*file.notes, note))


def _only_image(study: Study, source: str) -> str:
    if len(study.stimuli) != 1:
        raise GazediffError(
            f"{source} names no image. Name the file after one, or say which with {option('stimulus')}."
        )
    return next(iter(study.stimuli))
