"""What was on the screen when, within one trial, by the messages that the experiment sent."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import PureWindowsPath

import numpy as np

from analysis._base.arrays import Floats
from analysis._base.errors import listed
from analysis.importing.pictures import PICTURE_SUFFIXES, picture_size_px
from analysis.importing.recording import Place, Reading
from analysis.importing.tables import column_key

Span = tuple[float, float]

_SHOWN = "(image|stim|stimulus|picture|scene)"
_ONSET = rf"(?i)^(SYNCTIME(?!\w*(fix|cross|blank|mask))|{_SHOWN}[_ ]?on(set|line)?\b)"
_END = (
    r"(?i)^(TRIAL_RESULT|(stop|end)_trial|trial_?end|trial_?id \S+ END|"
    rf"{_SHOWN}[_ ]?off(set|line)?)\b"
)
_FILM = r"(?!var\s)[\w .-]+\.(avi|mp4|wmv|mov|mpe?g|mkv)$"  # takes the picture's place
_BLANK = re.compile(rf"(?i)(!V\s+CLEAR\s+\d|blank_?screen\b|{_FILM})")
IMAGE_LOAD = re.compile(r"!V\s+IMGLOAD\s+(FILL|CENTER|TOP_LEFT)\s+(.+?)((?:\s+-?\d+(?:\.\d*)?){0,4})$")
VARIABLE = re.compile(r"(?:!V\s+TRIAL_VAR|var)\s+(\S+)\s*(.*)")
_SUFFIXES = "|".join(suffix[1:] for suffix in PICTURE_SUFFIXES)
_BARE_PICTURE = re.compile(rf"(?i)(?:[^\s=]+|[\w .-]+)\.(?:{_SUFFIXES})$")
NAMED_PICTURE = re.compile(rf"(?i){_SHOWN}[_ ]?(?:name|file)?[\s:=]+(?P<name>[^:=]+\.(?:{_SUFFIXES}))$")
# Pictures loaded closer together than this are layers of one display. A script clears the screen just before.
_SAME_DISPLAY_MS, _REDRAW_MS = 20, 50
# A picture that is named this close to the trial's end was logged after the fact. Scripts record 100 ms longer.
_LATE_MS = 150


@dataclass(frozen=True)
class Message:
    sent_ms: float
    text: str
    time_ms: float  # of what it reports, which may be a little earlier or later


@dataclass(frozen=True)
class Picture:
    name: str
    place: Place | None = None
    fills: bool = False


@dataclass(frozen=True)
class TimedDisplay:
    start_ms: float
    pictures: tuple[Picture, ...] = ()  # from the bottom up
    labels: dict[str, str] = field(default_factory=dict)
    end_ms: float = math.inf


def named_groups(found: re.Match[str]) -> dict[str, str]:
    return {column_key(name): value.strip() for name, value in found.groupdict().items() if value}


def shows_a_picture(text: str) -> bool:
    return bool(re.search(_ONSET, text) or IMAGE_LOAD.match(text))


def loaded_displays(reading: Reading, messages: Sequence[Message], bare_pictures: bool) -> list[TimedDisplay]:
    """Each time that pictures were drawn. `bare_pictures` takes a message that is a file name for one."""
    displays: list[TimedDisplay] = []
    for message in sorted(messages, key=lambda each: each.time_ms):
        if found := IMAGE_LOAD.match(message.text):
            picture = _picture(found, reading.setup.screen_px or reading.settings.screen_px)
        elif bare_pictures and _BARE_PICTURE.match(message.text):
            picture = Picture(message.text, fills=True)
        else:
            continue
        if displays and message.time_ms - displays[-1].start_ms < _SAME_DISPLAY_MS:
            below = () if picture.fills else displays[-1].pictures
            displays[-1] = TimedDisplay(
                message.time_ms if picture.fills else displays[-1].start_ms, (*below, picture)
            )
        else:
            displays.append(TimedDisplay(message.time_ms, (picture,)))
    return displays


def _picture(found: re.Match[str], screen_px: tuple[int, int] | None) -> Picture:
    mode, name, numbers = found[1], found[2].strip('"'), [float(each) for each in found[3].split()]
    size_px = (numbers[2], numbers[3]) if len(numbers) == 4 and min(numbers[2:]) > 0 else None
    if mode == "FILL":
        return Picture(name, Place((0, 0), size_px=screen_px) if screen_px else None, fills=True)
    if len(numbers) >= 2:
        return Picture(name, Place((numbers[0], numbers[1]), mode == "CENTER", size_px))
    return Picture(name, Place((0, 0)) if mode == "TOP_LEFT" else None)


def timed_displays(
    reading: Reading, messages: Sequence[Message], loaded: Sequence[TimedDisplay], span: Span
) -> list[TimedDisplay]:
    """The displays of one trial, each from its onset until the next, a blank screen, or the trial's end."""
    settings = reading.settings
    ends_ms = [each.time_ms for each in messages if re.search(settings.trial_end or _END, each.text)]
    onsets = [
        TimedDisplay(each.time_ms, labels=named_groups(found))
        for each in messages
        if (found := re.search(settings.image_onset or _ONSET, each.text))
    ]
    during = [each for each in loaded if span[0] <= each.start_ms < span[1]]
    last_ms = min([span[1], *(time_ms for time_ms in ends_ms[-1:] if time_ms > span[0])])
    if len(during) == 1 and last_ms - during[0].start_ms < min(_LATE_MS, (last_ms - span[0]) / 5):
        during = []
    if settings.image_onset or (onsets and len(during) < 2):
        reading.time_zero.add("the message of the picture's onset")
    elif during:
        reading.time_zero.add("the message that draws the picture")
    else:
        reading.time_zero.add("the trial's start, where no message marks the picture's onset")
    if settings.image_onset:
        # A script may repeat its start message at the onset, so of messages that name the same, the last counts.
        shown = [
            replace(onset, pictures=_nearest(loaded, onset.start_ms).pictures)
            for onset, following in pairwise([*onsets, None])
            if onset and (following is None or following.labels != onset.labels)
        ]
    elif len(during) > 1:
        shown = during
    else:
        display = (during or loaded or [TimedDisplay(0)])[-1]
        if onsets:
            time_ms = _nearest(onsets, display.start_ms if during else span[0]).start_ms
        else:
            time_ms = display.start_ms if during else span[0]
        shown = [TimedDisplay(max(time_ms, span[0]), display.pictures)]
    if not settings.trial_end and (during or onsets):
        ends_ms += _blanks_ms(messages, [*shown, *during])
    timed: list[TimedDisplay] = []
    for display, following in pairwise([*shown, TimedDisplay(span[1])]):
        end_ms = min([following.start_ms, *(time_ms for time_ms in ends_ms if time_ms > display.start_ms)])
        is_redrawn = timed and timed[-1] == replace(
            display, start_ms=timed[-1].start_ms, end_ms=display.start_ms
        )
        if is_redrawn:
            timed[-1] = replace(timed[-1], end_ms=end_ms)
        elif end_ms > display.start_ms:
            timed.append(replace(display, end_ms=end_ms))
    return timed


def _nearest(displays: Sequence[TimedDisplay], time_ms: float) -> TimedDisplay:
    return min(displays, key=lambda each: abs(each.start_ms - time_ms), default=TimedDisplay(0))


def _blanks_ms(messages: Sequence[Message], displays: Sequence[TimedDisplay]) -> list[float]:
    """When the screen was cleared, other than to draw a display."""
    return [
        message.time_ms
        for message in messages
        if _BLANK.match(message.text)
        and not any(-_SAME_DISPLAY_MS < each.start_ms - message.time_ms < _REDRAW_MS for each in displays)
    ]


def main_pictures(
    reading: Reading, display: TimedDisplay, in_every_display: Collection[str]
) -> list[Picture]:
    """The pictures that lie side by side. Of those that overlap, one is the image, and the rest go with it."""
    pictures = list({each.name: each for each in display.pictures}.values())
    if len(pictures) < 2:
        return pictures
    file_sizes_px = {each: picture_size_px(each.name, reading.settings.stimuli) for each in pictures}
    boxes = {each: _box(reading, each, file_sizes_px[each]) for each in pictures}

    def rank(picture: Picture) -> tuple[bool, bool, float]:
        area = np.prod(boxes[picture][1] - boxes[picture][0])
        return file_sizes_px[picture] is not None, picture.name not in in_every_display, area

    chosen: list[Picture] = []
    for picture in sorted(pictures, key=rank)[::-1]:  # Of equals, the top one.
        low, high = boxes[picture]
        is_apart = all(
            ((low >= boxes[each][1]) | (high <= boxes[each][0])).any() and (low != boxes[each][0]).any()
            for each in chosen
        )
        if not chosen or (is_apart and rank(picture)[:2] == rank(chosen[0])[:2]):
            chosen.append(picture)
    if rest := [PureWindowsPath(each.name).name for each in pictures if each not in chosen]:
        reading.layers.setdefault(listed(rest), PureWindowsPath(chosen[0].name).name)
    return [each for each in pictures if each in chosen]


def _box(reading: Reading, picture: Picture, file_size_px: tuple[int, int] | None) -> Floats:
    """A picture's top-left and bottom-right corners on the screen. One of unknown size counts as a point."""
    screen_px = np.array(reading.setup.screen_px or reading.settings.screen_px or (1, 1), float)
    place = picture.place or Place(tuple(screen_px / 2), True, tuple(screen_px) if picture.fills else None)
    size_px = np.array(place.size_px or file_size_px or (0, 0), float)
    corner_px = place.corner_px(size_px)
    return np.array([corner_px, corner_px + size_px])
