"""PsychoPy's ioHub data store."""

from typing import Any

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats
from analysis.importing.displays import Message
from analysis.importing.eyes import LEFT, RIGHT
from analysis.importing.recording import Reading, Recording
from analysis.importing.settings import PATTERNS
from analysis.importing.tables import column_key
from analysis.importing.text import MAX_FILE_BYTES, unpacked
from analysis.importing.timeline import EVENT_COLUMNS, Trial, cut, events_of_one_eye, trials_from

NAME = "PsychoPy ioHub"
MAGIC = b"\x89HDF\r\n\x1a\n"
_RIGHT_EYE = 22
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
    return value.decode(errors="replace").strip() if isinstance(value, bytes) else str(value)


def _read(reading: Reading, data: Any) -> Recording:
    sessions, tracker = data["session_meta_data"][:], data["events/eyetracker"]
    if len(sessions) > 1:
        raise reading.refusal(
            f"it holds {len(sessions)} sessions, whose clocks overlap. Give each its own data store."
        )
    time_ms, position = _samples(tracker, reading.settings.eye)
    events = _events(tracker)
    reading.rows = len(time_ms) + int((events["is_blink"] == 0).sum())
    reading.coordinates = "centred"
    reading.learn(software="PsychoPy ioHub")
    if not np.isfinite(position).any():
        raise reading.refusal("it holds no valid gaze sample.")
    if reading.settings.coordinates == "auto" and np.nanquantile(np.abs(position), 0.99) < 60:
        raise reading.refusal(
            "its positions are too small for pixels. Give the window's units with --coordinates height or norm."
        )
    trials = _trials(reading, data, (time_ms[0], time_ms[-1] + 1))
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


def _samples(tracker: Any, eye: str) -> tuple[Floats, Floats]:
    """Lost samples read (-1, -1), so only the status tells them from gaze at the centre."""
    both: Any = tracker["BinocularEyeSampleEvent"][:] if "BinocularEyeSampleEvent" in tracker else []
    if len(both):
        # The tens are the left eye's status, and the units the right's.
        samples, sides = both, ["left_", "right_"] if eye == "auto" else [f"{eye}_"]
        status = {"auto": both["status"], "left": both["status"] // 10, "right": both["status"] % 10}[eye]
    else:
        samples, sides = tracker["MonocularEyeSampleEvent"][:], [""]
        status = samples["status"]
    position = np.mean([[samples[f"{side}gaze_{axis}"] for axis in "xy"] for side in sides], axis=0).T
    position[status != 0] = np.nan
    order = np.argsort(samples["time"], kind="stable")
    return 1_000 * samples["time"][order].astype(float), position[order]


def _trials(reading: Reading, data: Any, span_ms: tuple[float, float]) -> list[Trial]:
    rows = [
        {column_key(name): row[name] for name in table.dtype.names}
        for table in data.get("condition_variables", {}).values()
        for row in table[:]
    ]
    if (
        rows
        and {"trial_start", "trial_end"} <= rows[0].keys()
        and not any(getattr(reading.settings, name) for name in PATTERNS)
    ):
        return [
            Trial(
                1_000 * float(row["trial_start"]),
                1_000 * float(row["trial_end"]),
                {name: _text(value) for name, value in row.items() if name not in _BOOKKEEPING}
                | {"trial": str(number)},
            )
            for number, row in enumerate(rows, 1)
        ]
    sent = np.sort(data["events/experiment/MessageEvent"][:], order="time")
    messages = [
        Message(time_ms := 1_000 * float(each["time"]), _text(each["text"]), time_ms) for each in sent
    ]
    return trials_from(reading, [span_ms], messages, bare_pictures=True)
