"""PsychoPy's ioHub data store."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats
from analysis.importing.displays import Message
from analysis.importing.event_times import event_labels, with_events
from analysis.importing.eyes import LEFT, RIGHT
from analysis.importing.options import option
from analysis.importing.recording import Reading, Recording
from analysis.importing.settings import PATTERNS
from analysis.importing.tables import column_key
from analysis.importing.text import MAX_FILE_BYTES, unpacked
from analysis.importing.timeline import (
    EVENT_COLUMNS,
    Trial,
    cut,
    events_of_one_eye,
    trials_from,
    variable_labels,
)
from analysis.study.samples import end_of_samples_ms

NAME = "PsychoPy ioHub"
MAGIC = b"\x89HDF\r\n\x1a\n"
_RIGHT_EYE = 22
_LEAST_EYE_SHARE = 0.5  # of the other eye's valid samples
_BOOKKEEPING = ("row_id", "row_index", "session_id", "experiment_id", "trial_start", "trial_end", "trial_id")


def read(reading: Reading) -> Recording:
    import h5py

    try:
        with unpacked(reading.path, MAX_FILE_BYTES) as plain, h5py.File(plain, "r", locking=False) as file:
            return _read(reading, file["data_collection"])
    except (OSError, KeyError, RuntimeError, TypeError, IndexError) as error:
        raise reading.refusal(
            "it is cut short, or is not an ioHub data store with an eye tracker. Copy it again."
        ) from error


def _text(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace").strip()
    return "" if isinstance(value, np.floating) and np.isnan(value) else str(value)


def _read(reading: Reading, data: Any) -> Recording:
    sessions, tracker = data["session_meta_data"][:], data["events/eyetracker"]
    if len(sessions) > 1:
        raise reading.refusal(
            f"it holds {len(sessions)} sessions, whose clocks overlap. Give each its own data store."
        )
    time_ms, position = _samples(reading, tracker)
    events = _events(tracker)
    reading.rows = len(time_ms) + int((events["is_blink"] == 0).sum())
    reading.coordinates = "centred"
    reading.learn(software="PsychoPy ioHub")
    if not np.isfinite(position).any():
        raise reading.refusal("it holds no valid gaze sample.")
    if reading.settings.coordinates == "auto" and np.nanquantile(np.abs(position), 0.99) < 60:
        raise reading.refusal(
            "its positions are too small for pixels. Give the window's units with "
            f"{option('coordinates', 'height')} or {option('coordinates', 'norm')}."
        )
    trials = _trials(reading, data, (time_ms[0], end_of_samples_ms(time_ms)))
    named = {"participant": "".join(_text(each["code"]) for each in sessions)}
    return cut(reading, trials, events_of_one_eye(reading, events), (time_ms, position), named)


def _events(tracker: Any) -> pd.DataFrame:
    rows = []
    for name in ("FixationEndEvent", "BlinkEndEvent"):
        for end in tracker[name][:] if name in tracker else []:
            is_blink = name == "BlinkEndEvent"
            x, y = (np.nan, np.nan) if is_blink else (end["average_gaze_x"], end["average_gaze_y"])
            end_ms, duration_ms = 1_000 * float(end["time"]), 1_000 * float(end["duration"])
            eye = RIGHT if end["eye"] == _RIGHT_EYE else LEFT
            rows.append((x, y, end_ms - duration_ms, duration_ms, eye, 0, is_blink))
    return pd.DataFrame(rows, columns=EVENT_COLUMNS, dtype=float)


def _samples(reading: Reading, tracker: Any) -> tuple[Floats, Floats]:
    """Lost samples read (-1, -1), so only the status tells them from gaze at the centre."""
    samples: Any = tracker["BinocularEyeSampleEvent"][:] if "BinocularEyeSampleEvent" in tracker else []
    if len(samples):
        # The tens are the left eye's status, and the units the right's.
        is_valid = {"left": samples["status"] // 10 == 0, "right": samples["status"] % 10 == 0}
        eyes = _eyes_to_use(reading, is_valid)
        prefixes = [f"{eye}_" for eye in eyes]
        is_lost = ~np.all([is_valid[eye] for eye in eyes], axis=0)
    else:
        samples = tracker["MonocularEyeSampleEvent"][:]
        prefixes = [""]
        is_lost = samples["status"] != 0
    position = np.mean([[samples[f"{each}gaze_{axis}"] for axis in "xy"] for each in prefixes], axis=0).T
    position[is_lost] = np.nan
    order = np.argsort(samples["time"], kind="stable")
    return 1_000 * samples["time"][order].astype(float), position[order]


def _eyes_to_use(reading: Reading, is_valid: dict[str, Bools]) -> list[str]:
    """The eyes to average. Their mean is lost whenever either is, so an eye that was mostly lost is left out."""
    if reading.settings.eye != "auto":
        return [reading.settings.eye]
    most = max(each.sum() for each in is_valid.values())
    eyes = [eye for eye, own in is_valid.items() if own.sum() >= _LEAST_EYE_SHARE * most]
    if len(eyes) == 1:
        reading.notes.append(
            f"{reading.path.name}: the samples are the {eyes[0]} eye's, since the other was mostly lost."
        )
    return eyes


def _listed_trial(number: int, row: dict[str, Any]) -> Trial:
    """The trial that a row of condition variables describes."""
    start_s, end_s = (pd.to_numeric(row.get(name), errors="coerce") for name in ("trial_start", "trial_end"))
    variables = {name: _text(value) for name, value in row.items() if name not in _BOOKKEEPING}
    return Trial(
        1_000 * float(start_s), 1_000 * float(end_s), variable_labels(variables) | {"trial": str(number)}
    )


def _trials(reading: Reading, data: Any, span_ms: tuple[float, float]) -> list[Trial]:
    rows = [
        {column_key(name): row[name] for name in table.dtype.names}
        for table in data.get("condition_variables", {}).values()
        for row in table[:]
    ]
    listed = [_listed_trial(number, row) for number, row in enumerate(rows, 1)]
    if not any(each.is_timed for each in listed) or any(getattr(reading.settings, name) for name in PATTERNS):
        return trials_from(reading, [span_ms], _messages(data), bare_pictures=True)
    reading.time_zero.add("the condition variable 'trial_start'")
    messages = _messages(data) if reading.settings.events else []
    events = event_labels(reading, messages, [each.start_ms for each in listed], is_one_trial=False)
    return [
        replace(trial, labels=with_events(reading, trial.labels, own))
        for trial, own in zip(listed, events, strict=True)
    ]


def _messages(data: Any) -> list[Message]:
    sent = np.sort(data["events/experiment/MessageEvent"][:], order="time")
    return [Message(time_ms := 1_000 * float(each["time"]), _text(each["text"]), time_ms) for each in sent]
