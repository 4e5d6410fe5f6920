"""BeGaze's event statistics and raw data."""

import numpy as np
import pandas as pd

from analysis._base.arrays import Ints
from analysis.importing.clocks import typical_step
from analysis.importing.eyes import BOTH, preferred_eyes
from analysis.importing.recording import runs
from analysis.importing.roles import Layout, both_axes
from analysis.importing.samples import without_lost
from analysis.importing.table_rows import TableRows
from analysis.importing.tables import TableFile

_TEXT = {"stimulus": "stimulus", "group of events": "categorygroup"}
_MEASURES = (
    "(trial|export)(start|end)|color|trackingratio|category|index|event|fixation|saccade|blink|aoi|pupil|mouse|scroll"
    "|timeofday|gazevector|eyeposition|annotation|content|port|timetofirst|appearance|visibletime|video"
    "|visualintake"
)


def _gaze_rows(rows: TableRows, _table: TableFile) -> None:
    rows.keep(rows.matches("group of events", "eye|"), "without gaze")
    rows.blank_stimulus(rows.matches("stimulus", "noimage|-"))


_EYES = {"left": "left", "right": "right", "gaze": "binocular"}  # in the order of `eyes`


def _samples(rows: TableRows, table: TableFile) -> None:
    """Each sample says to which of the tracker's events it belongs. A fixation lies at its samples' mean."""
    _gaze_rows(rows, table)
    positions = []
    for name in _EYES:
        position = without_lost(rows.numbers.reindex(columns=[f"{name} x", f"{name} y"]).to_numpy(copy=True))
        position[rows.matches(f"{name} kind", "blink") | rows.matches("gaze kind", "blink")] = np.nan
        rows.numbers[[f"{name} x", f"{name} y"]] = position
        positions.append(position)
    is_fixation = [rows.matches(f"{name} kind", "fixation|visual intake") for name in _EYES]
    if not np.any(is_fixation):
        return
    person, every = rows.groups("participant"), np.arange(len(rows))
    amounts = np.column_stack([np.bincount(person, ~np.isnan(each[:, 0])) for each in positions])
    eye: Ints = np.full(len(rows), BOTH)
    if not (is_fixation[BOTH].any() and amounts[:, BOTH].any() and rows.reading.settings.eye == "auto"):
        eye = preferred_eyes(rows.reading, amounts, np.arange(len(amounts)))[person]
    # Glasses have one kind for both eyes.
    judge = np.where(np.any(is_fixation, axis=1)[eye], eye, BOTH)
    is_part = np.array(is_fixation)[judge, every]
    index = np.array([rows.groups(f"{name} index") for name in _EYES])[judge, every]
    trial = rows.groups("participant", "trial", "stimulus")
    event = runs(trial, is_part, index)
    rows.numbers = rows.numbers[["time"]]
    rows.numbers[["gaze x", "gaze y"]] = np.array(positions)[eye, every]
    of_event = rows.numbers.groupby(event)
    rows.numbers[["x", "y"]] = of_event[["gaze x", "gaze y"]].transform("mean").to_numpy()
    step_ms = typical_step(rows.numbers["time"].to_numpy(), trial)
    rows.numbers["duration"] = of_event["time"].transform("max") - of_event["time"].transform("min") + step_ms
    rows.text["id"] = pd.Categorical(np.where(is_part, event.astype(str), ""))


EVENTS = Layout(
    name="BeGaze event statistics",
    signs=("(fixation|visualintake)positionxpx", "event(start|duration).*"),
    text=_TEXT | {"kind": "category", "eye": "eyelr"},
    numbers=both_axes("", "(fixation|visualintake)position{0}px")
    | {
        "onset": "eventstarttrialtimems eventstart.*",
        "duration": "eventdurationms",
        "end": "eventendtrialtimems",
    },
    measures=_MEASURES,
    adjust=_gaze_rows,
)
SAMPLES = Layout(
    name="BeGaze raw data",
    signs=("pointofregard.*xpx", "recordingtimems"),
    text=_TEXT
    | {f"{eye} kind": f"category{name}" for eye, name in _EYES.items()}
    | {f"{eye} index": f"index{name}" for eye, name in _EYES.items()},
    numbers={"time": "recordingtimems"}
    | both_axes("left", "pointofregardleft{0}px")
    | both_axes("right", "pointofregardright{0}px")
    | both_axes("gaze", "pointofregardbinocular{0}px"),
    measures=_MEASURES,
    units_ms={"duration": 1},
    has_running_clock=True,
    adjust=_samples,
)
