"""Giving each trial its image, and bringing its gaze into that image's pixels."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PureWindowsPath

import numpy as np
import pandas as pd

from analysis._base.errors import GazediffError, listed
from analysis._base.progress import Reporter
from analysis._base.words import counted, joined
from analysis.importing import geometry
from analysis.importing.options import as_role, option
from analysis.importing.pictures import bare_name, find_stimuli, only_picture, picture_size_px
from analysis.importing.recording import SOURCE, Recording
from analysis.importing.samples import without_lost
from analysis.study.model import Stimulus
from analysis.study.viewings import first_rows

CANVAS = "canvas"


def find_images(recording: Recording, known: Mapping[str, Stimulus], report: Reporter) -> dict[str, Stimulus]:
    """`known` are those of the study that this joins. Trials without a picture are left out, if that is allowed."""
    settings, labels = recording.readings[0].settings, recording.labels
    if "stimulus" not in labels or (labels["stimulus"] == "").all():
        labels["stimulus"] = _only_image(recording, known)
    pictures = recording.facts["picture"].groupby(labels["stimulus"]).max()
    spelt = {bare_name(name): name for name in known} | {name: name for name in known}
    names = {name: _image_name(name, picture, settings.stimuli, spelt) for name, picture in pictures.items()}
    labels["stimulus"] = labels["stimulus"].map(names)
    recording.labels = labels[["participant", "stimulus", *labels.columns.drop(["participant", "stimulus"])]]

    sizes_px: dict[str, geometry.SizePx | None] = {}
    for name, place, _, screen_px in _showings(recording).drop_duplicates().to_numpy():
        if place and place.size_px:
            sizes_px[name] = round(place.size_px[0]), round(place.size_px[1])
        else:
            sizes_px[name] = screen_px
    sizes_px.pop("", None)
    stimuli = find_stimuli(sizes_px, settings, known, report)
    is_kept = labels["stimulus"].isin(stimuli).to_numpy()
    if left_out := [each or "no image" for each in labels["stimulus"][~is_kept].unique()]:
        recording.note(
            f"Left out for having no picture: {counted(int((~is_kept).sum()), 'trial')} ({joined(left_out)})."
        )
    recording.keep_trials(is_kept, "of trials without a picture")
    return stimuli


def _image_name(name: str, picture: str, folder: Path | None, spelt: Mapping[str, str]) -> str:
    """An image's name as the study spells it, or else the name of its file if only that finds a picture."""
    for each in filter(None, (name, picture)):
        if known := spelt.get(each) or spelt.get(bare_name(each)):
            folders = {PureWindowsPath(path).parent.name for path in (each, known)} - {""}
            if len(folders) < 2:
                return known
        if not picture or picture_size_px(each, folder):
            return each
    return name


def _only_image(recording: Recording, known: Mapping[str, Stimulus]) -> str:
    reading = recording.readings[0]
    if len(known) == 1:
        name: str | None = next(iter(known))
    elif reading.settings.stimuli:
        name = only_picture(reading.settings.stimuli)
    else:
        name = None if known else CANVAS
    if name is None:
        raise GazediffError(
            f"{reading.path.name} has no column 'stimulus', and names no image. Name one of "
            f"{listed(recording.labels.columns, most=20)} with {as_role('stimulus')}, take it from the file's name "
            f"with {option('file_names')}, or give a design table."
        )
    recording.note(f"The files name no image, so all gaze is on one, '{name}'.")
    return name


def _showings(recording: Recording) -> pd.DataFrame:
    return pd.concat(
        [recording.labels["stimulus"], recording.facts[["place", "file", "screen_px"]]], axis="columns"
    )


def to_image_px(recording: Recording, stimuli: dict[str, Stimulus]) -> bool:
    """`stimuli` learn where they sat on the screen. Returns whether that was a guess throughout."""
    showings = _showings(recording)
    showing = showings.groupby(list(showings), sort=False, dropna=False).ngroup().to_numpy()
    mappings = []
    for name, place, file, screen_px in showings.iloc[first_rows(showing)].to_numpy():
        mappings.append(geometry.mapping_of(recording.readings[file], place, stimuli[name], screen_px))
        stimuli[name] = replace(stimuli[name], on_screen_px=mappings[-1].on_screen_px)
    scale, offset = (
        np.array([getattr(each, name) for each in mappings])[showing] for name in ("scale", "offset")
    )
    recording.facts["on_screen_px"] = [mappings[each].on_screen_px for each in showing]
    owner = recording.owner
    is_centred = np.array([each.has_centre_at_zero for each in mappings])[showing][owner]
    position = without_lost(recording.fixations[["x", "y"]].to_numpy(), codes_too=is_centred)
    recording.fixations[["x", "y"]] = position * scale[owner] + offset[owner]
    for trial, own in enumerate(recording.samples):
        own[:, 1:] = own[:, 1:] * scale[trial] + offset[trial]
    return all(each.is_guessed for each in mappings)


def to_own_pictures(recording: Recording, stimuli: Mapping[str, Stimulus]) -> None:
    """Where pictures lie side by side, give each fixation to the one that it is on, or nearest to."""
    if recording.facts["display"].is_unique:
        return
    size_px = np.array(
        [(stimuli[name].width_px, stimuli[name].height_px) for name in recording.labels["stimulus"]]
    )
    half_px, fixations = size_px[recording.owner] / 2, recording.fixations
    from_centre_px = np.abs(fixations[["x", "y"]].to_numpy() - half_px)
    distances = fixations[[SOURCE]].assign(
        display=recording.facts["display"].to_numpy()[recording.owner],
        outside=np.hypot(*np.maximum(from_centre_px - half_px, 0).T),
        centre=np.hypot(*from_centre_px.T),
    )
    is_further = distances.sort_values(["outside", "centre"]).duplicated([SOURCE, "display"]).sort_index()
    recording.keep_fixations(~is_further.to_numpy(), "on another picture")
    recording.note(
        "Pictures that were shown side by side are images of their own, each with the gaze nearest to it."
    )
