"""A message's time in each trial, such as a word's onset, kept as a column that time can count from."""

import math
import re
from collections.abc import Sequence

from analysis._base.errors import GazediffError
from analysis.importing.displays import VARIABLE, Message
from analysis.importing.options import option
from analysis.importing.recording import Reading, Recording
from analysis.importing.tables import column_key


def event_names(reading: Reading) -> list[str]:
    return [column_key(name) for name, _ in reading.settings.events]


def event_labels(
    reading: Reading, messages: Sequence[Message], onsets_ms: Sequence[float], is_one_trial: bool
) -> list[dict[str, str]]:
    """For each picture's onset, each event's time from it. The text is empty where its message never came.

    is_one_trial: the messages are a single trial's, so one that is sent once holds for all of its pictures.
    """
    # A variable is logged after the fact, and may well be named like the event.
    messages = [each for each in messages if not VARIABLE.match(each.text)]
    labels: list[dict[str, str]] = [{} for _ in onsets_ms]
    for name, (_, pattern) in zip(event_names(reading), reading.settings.events, strict=True):
        reading.obeyed.add(f"event {name}")
        times_ms = sorted({each.time_ms for each in messages if re.search(pattern, each.text)})
        for own, onset_ms in zip(labels, onsets_ms, strict=True):
            next_ms = min((each for each in onsets_ms if each > onset_ms), default=math.inf)
            during_ms = [each for each in times_ms if onset_ms <= each < next_ms]
            if not during_ms and is_one_trial and len(times_ms) == 1:
                during_ms = times_ms
            if len(during_ms) > 1 and (note := _repeated(name)) not in reading.notes:
                reading.notes.append(note)
            own[name] = f"{round(during_ms[0] - onset_ms, 3) + 0:.12g}" if during_ms else ""
    return labels


def _repeated(name: str) -> str:
    return f"Some trials have several messages for '{name}'. The first from the picture's onset on counts."


def with_events(reading: Reading, labels: dict[str, str], events: dict[str, str]) -> dict[str, str]:
    if taken := sorted(labels.keys() & events.keys()):
        raise reading.refusal(
            f"it has a variable '{taken[0]}' already. Give the message's time another name."
        )
    return labels | events


def require_events(recording: Recording, is_addition: bool) -> None:
    """Refuse an event whose message no trial has. One participant may lack it, but if all do, its pattern is wrong."""
    reading = recording.readings[0]
    for name, (_, pattern) in zip(event_names(reading), reading.settings.events, strict=True):
        if lacking := [each for each in recording.readings if f"event {name}" not in each.obeyed]:
            raise lacking[0].refusal(
                f"its trials do not come from messages, so {option('events')} cannot time '{name}'."
            )
        if not is_addition and not (recording.labels[name].astype(object).fillna("") != "").any():
            raise GazediffError(
                f"No message in any trial matches '{pattern}', the pattern for the event '{name}'."
            )
