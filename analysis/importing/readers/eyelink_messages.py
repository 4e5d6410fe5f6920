"""What an EyeLink file's header and messages say, and the files that the messages point to."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PureWindowsPath

import numpy as np

from analysis.importing.displays import Message
from analysis.importing.readers.interest_areas import has_period
from analysis.importing.recording import Reading
from analysis.importing.text import read_text

_OFFSET = re.compile(r"(-?[0-9]{1,7})\s+(?=\S)")
_OLD_SYNCTIME = re.compile(r"SYNCTIME\s+(\d{1,3})$")
_VALIDATION = re.compile(r"!CAL VALIDATION\s.*\s(LEFT|RIGHT)\s.*ERROR\s+(\d+\.\d+) avg")
_POINTER = re.compile(
    r"(?i)!V\s+(?:IAREA\s+FILE\s+(?P<areas>.+\.ias)|DRAW_LIST\s+(?P<drawing>.+\.(?:vcl|dlf)))$"
)
# Experiment Builder saves whole screens under numbers, which name none of the experiment's own pictures.
_RENDERED_SCREEN = re.compile(r"runtime[/\\]images[/\\]-?\d+\.")
_MOST_POINTED_BYTES = 20_000_000


def message_of(sent_ms: float, text: str) -> Message:
    """A number before the text says how long ago the event was."""
    if offset := _OFFSET.match(text):
        return Message(sent_ms, text[offset.end() :], sent_ms - int(offset[1]))
    offset = _OLD_SYNCTIME.match(text)
    return Message(sent_ms, text, sent_ms - int(offset[1]) if offset else sent_ms)


def with_pointed_files(reading: Reading, messages: Sequence[Message]) -> Iterator[Message]:
    """The lines of a draw list or of a file of interest areas count as if they had been sent as messages."""
    missing = {}
    for message in messages:
        yield message
        if not (found := _POINTER.match(message.text)):
            continue
        name = PureWindowsPath((found["areas"] or found["drawing"]).strip('"'))
        # A drive or a server of another computer is not followed.
        relative = name.parts[1:] if name.anchor else name.parts
        paths = [reading.path.parent.joinpath(*relative), reading.path.parent / name.name]
        if (path := next((each for each in paths if each.is_file()), None)) is None:
            missing["interest areas" if found["areas"] else "pictures and their times"] = name.suffix
            continue
        for line in read_text(path, _MOST_POINTED_BYTES).split("\n"):
            if line.strip() and not line.startswith("#") and not _RENDERED_SCREEN.search(line):
                listed = message_of(message.time_ms, line.strip())
                if has_period(line):  # Its first number is the area's start, and no offset of a message.
                    listed = Message(message.sent_ms, line.strip(), message.time_ms)
                prefix = "!V IAREA" if found["areas"] else "!V"
                yield Message(message.sent_ms, f"{prefix} {listed.text}", listed.time_ms)
    for what, suffix in missing.items():
        reading.notes.append(
            f"Messages point to {suffix} files of {what}, which are not where they say. Import the recordings from "
            "within the experiment's folder to use them."
        )


def learn_setup(
    reading: Reading, header: str, messages: Sequence[Message], starts_ms: Sequence[float]
) -> None:
    """Note the tracker and its validation error. Of several validations before a recording, only the last counts."""
    version = re.search(r"(?m)^\*\* (EYELINK.*? v[\d.]+)(?:.*\((.+)\))?", header)
    reading.learn(tracker=(version and version[2]) or "EyeLink", software=version and version[1])
    errors_deg = {}
    for message in messages:
        found = _VALIDATION.match(message.text)
        if found and reading.setup.eye in (found[1].lower(), "both", None):
            errors_deg[found[1], np.searchsorted(starts_ms, message.sent_ms)] = float(found[2])
    if errors_deg:
        reading.learn(validation_error_deg=round(float(np.mean([*errors_deg.values()])), 3))
