"""Which of the page's elements that WebGazer measured, its targets, are the pictures."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from analysis._base.errors import listed
from analysis._base.words import counted
from analysis.importing.displays import Picture, TimedDisplay, main_pictures
from analysis.importing.options import as_role, option
from analysis.importing.pictures import bare_name, is_picture, picture_size_px
from analysis.importing.recording import Place, Reading, Recording

_SAME_PX, _SAME_SHAPE = 2, 0.05


@dataclass(frozen=True)
class BrowserPage:
    line: int
    images: list[tuple[str, str]]  # each <img>'s file and selector
    boxes: dict[str, Place]  # each target's centre and size, by its selector


def boxes_of(reading: Reading, targets: Any, line: int) -> dict[str, Place]:
    """Each target's place, from a list of targets with their edges or a dictionary of them with their sizes."""
    boxes = {}
    try:
        named = (
            targets.items() if isinstance(targets, dict) else [(each["selector"], each) for each in targets]
        )
        for selector, box in named:
            if "width" in box:
                left, top = (
                    float(box.get(name, box.get(edge))) for name, edge in (("x", "left"), ("y", "top"))
                )
                width, height = float(box["width"]), float(box["height"])
            else:
                left, top = float(box["left"]), float(box["top"])
                width, height = float(box["right"]) - left, float(box["bottom"]) - top
            boxes[str(selector)] = Place((left + width / 2, top + height / 2), True, (width, height))
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise reading.refusal("a WebGazer target lacks its selector, its place or its size.", line) from error
    return boxes


def place_pictures(recording: Recording, pages: list[BrowserPage]) -> None:
    """Pictures that lie side by side each become a trial, with the same samples."""
    (reading,), labels = recording.readings, recording.labels
    names = labels["stimulus"] if "stimulus" in labels else [""] * len(pages)
    is_named = any(names)
    if reading.settings.placement != "auto":
        several = [page for page in pages if len({file for file, _ in page.images}) > 1]
        if several and "stimulus" not in reading.obeyed:
            raise reading.refusal(
                f"the trial shows several pictures, but {option('placement')} places one. Name it with "
                f"{as_role('stimulus')}.",
                several[0].line,
            )
        return
    if (target := reading.settings.target) and not any(target in page.boxes for page in pages):
        known = dict.fromkeys(selector for page in pages for selector in page.boxes)
        raise reading.refusal(f"it has no target '{target}'. Its targets are {listed(known) or 'none'}.")
    shown = [
        _pictures(reading, page, name) if not is_named or _is_shown(reading, page, name) else []
        for page, name in zip(pages, names, strict=True)
    ]
    measured = [each for own in shown for each in own if _has_size(each.place)]
    shown = [[_with_size(reading, each, measured) for each in own] for own in shown]
    has_targets = any(each.place for own in shown for each in own)
    is_faulty = np.array([has_targets and not all(_has_size(each.place) for each in own) for own in shown])
    if is_faulty.any() and not reading.settings.skip_faulty:
        raise reading.refusal(
            "the picture's target is missing or has no size, as when a picture has not loaded. That is so in "
            f"{counted(int(is_faulty.sum()), 'trial')}. Leave those out with {option('skip_faulty')}, or say where "
            f"the pictures sat with {option('placement')}.",
            pages[is_faulty.argmax()].line,
        )
    if is_faulty.all():
        raise reading.refusal(
            f"no picture's target has a size. Say where the pictures sat with {option('placement')}."
        )
    if is_faulty.any():
        recording.note(f"Left out for a picture of unknown place: {counted(int(is_faulty.sum()), 'trial')}.")
    recording.keep_trials(~is_faulty, "of faulty trials, whose picture has no place")
    names = [name for name, faulty in zip(names, is_faulty, strict=True) if not faulty]
    shown = [own for own, faulty in zip(shown, is_faulty, strict=True) if not faulty]
    kept = [
        main_pictures(reading, TimedDisplay(0, tuple(own)), ()) or [Picture(name)]
        for own, name in zip(shown, names, strict=True)
    ]
    _one_trial_each(recording, kept)


def _is_shown(reading: Reading, page: BrowserPage, name: str) -> bool:
    """A trial that shows words, such as a fixation cross, has no picture to place."""
    has_file = is_picture(Path(name)) or picture_size_px(name, reading.settings.stimuli)
    return bool(name and (has_file or page.images or (page.boxes and not reading.settings.stimuli)))


def _pictures(reading: Reading, page: BrowserPage, name: str) -> list[Picture]:
    """`name` is the trial's image: its first <img>, or what the user mapped."""
    by_id = {selector: file for file, selector in page.images if selector in page.boxes}
    if target := reading.settings.target:
        is_mapped = "stimulus" in reading.obeyed
        if len(page.images) > 1 and target not in by_id and not is_mapped:
            raise _several_pictures(reading, page)
        return [Picture(name if is_mapped else by_id.get(target, name), page.boxes.get(target))]
    files = {bare_name(file) for file in by_id.values()}
    if by_id and (bare_name(name) in files or "stimulus" not in reading.obeyed):
        if len(by_id) < len(page.images):
            reading.notes.append("Pictures without a target, beside one that has it, are no images.")
        return [
            Picture(name if bare_name(file) == bare_name(name) else file, page.boxes[selector])
            for selector, file in by_id.items()
        ]
    if len({file for file, _ in page.images}) > 1:
        raise _several_pictures(reading, page)
    if not page.boxes:
        return [Picture(name)]
    # The plugins that show one picture give it an id of this form.
    fitting = [box for selector, box in page.boxes.items() if selector.startswith("#jspsych-image-")]
    if len(fitting) != 1:
        size_px = _size_px(reading, name)
        fitting = [box for box in page.boxes.values() if not _has_size(box) or _has_shape(box, size_px)]
    if len({*fitting}) != 1:
        sizes = ["'{}' ({:.0f}x{:.0f})".format(each, *box.size_px or ()) for each, box in page.boxes.items()]
        problem = "several targets could be the picture" if fitting else "no target has the picture's shape"
        raise reading.refusal(
            f"{problem}: {', '.join(sizes[:6])}. Name the picture's with {option('target')}, or say where it sat "
            f"with {option('placement')}.",
            page.line,
        )
    return [Picture(name, fitting[0])]


def _several_pictures(reading: Reading, page: BrowserPage) -> Exception:
    return reading.refusal(
        f"the trial shows {listed((file for file, _ in page.images))}, and their ids do not say which target "
        f"({listed(page.boxes) or 'none'}) is which. Name one with {option('target')}, and its picture with "
        f"{as_role('stimulus')}.",
        page.line,
    )


def _size_px(reading: Reading, name: str) -> tuple[int, int] | None:
    return picture_size_px(name, reading.settings.stimuli) or reading.settings.size_px


def _has_size(place: Place | None) -> bool:
    return bool(place and place.size_px and min(place.size_px) > 0)


def _has_shape(place: Place, size_px: tuple[int, int] | None) -> bool:
    if not (size_px and place.size_px):
        return True
    zoom_x, zoom_y = np.divide(place.size_px, size_px)
    return bool(abs(zoom_x / zoom_y - 1) <= _SAME_SHAPE)


def _with_size(reading: Reading, picture: Picture, measured: list[Picture]) -> Picture:
    """A picture that has not loaded yet is measured as a point. Where that is the centre of the pictures of other
    trials, and those all had one size, it then grew to be like them.
    """
    if picture.place is None or _has_size(picture.place):
        return picture
    at_px = picture.place.at_px
    places = {each.place for each in measured if each.place}
    sizes_px = {each.size_px for each in places if np.abs(np.subtract(each.at_px, at_px)).max() <= _SAME_PX}
    if len(sizes_px) != 1:
        return picture
    own_sizes_px = {_size_px(reading, each.name) for each in (picture, *measured)}
    if len(own_sizes_px) > 1:
        return picture
    reading.notes.append("A picture that was measured before it had loaded is placed as in the other trials.")
    return Picture(picture.name, Place(at_px, True, sizes_px.pop()))


def _one_trial_each(recording: Recording, shown: list[list[Picture]]) -> None:
    display = np.repeat(np.arange(len(shown)), [len(own) for own in shown])
    pictures = [each for own in shown for each in own]
    recording.labels = recording.labels.iloc[display].reset_index(drop=True)
    if "stimulus" in recording.labels:
        recording.labels["stimulus"] = [each.name for each in pictures]
    facts = recording.facts.iloc[display].reset_index(drop=True)
    # The file's rows count for the first picture.
    is_first = np.diff(display, prepend=-1) > 0
    recording.facts = facts.assign(
        display=display, place=[each.place for each in pictures], sample_rows=facts["sample_rows"] * is_first
    )
    recording.samples = [recording.samples[each].copy() for each in display]
