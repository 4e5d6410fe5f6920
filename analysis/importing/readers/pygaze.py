"""The logs that PyGaze, and through it OpenSesame, writes for Tobii and EyeTribe trackers.

Both have short rows of messages among the samples. Its log for Gazepoint is that tracker's own table.
"""

import re

import pandas as pd

from analysis.importing.numbers import NUMBER
from analysis.importing.roles import Layout, both_axes
from analysis.importing.table_rows import TableRows
from analysis.importing.tables import TableFile, squeezed


def _is_tobii_log(table: TableFile) -> bool:
    """Other programs write the same columns, but in other units."""
    return [*map(squeezed, table.header[:2])] == ["timestamp", "event"] or "pygaze" in str(
        table.preamble
    ).lower()


def _without_reports(cells: pd.DataFrame, table: TableFile) -> pd.DataFrame:
    """Each calibration writes lines of prose between the samples."""
    time, y = cells[table.column("timestamp")], cells[table.column("gazepointy")]
    is_prose = ~time.astype("str").str.fullmatch(NUMBER) & (y == "")
    return cells[~is_prose]


def _log(rows: TableRows, table: TableFile) -> None:
    size = re.fullmatch(r"(\d+)x(\d+)", table.facts.get("displayresolution", ""))
    rows.reading.learn(software="PyGaze", screen_px=size and (int(size[1]), int(size[2])))
    rows.take_messages()
    # OpenSesame sends empty messages. In the last row, a bare time is rather what is left of a sample.
    is_bare = rows.numbers.drop(columns="time").isna().all(axis=1).to_numpy(copy=True)
    is_bare[-1:] = False
    is_message = rows.matches("last", "") & (is_bare | ~rows.matches("message", ""))
    if (is_cut := rows.matches("last", "") & ~is_message).any():
        raise rows.refusal("this row is cut short or damaged. Copy the file again.", is_cut)
    rows.keep(~is_message, "of messages")


TOBII = Layout(
    name="PyGaze log (Tobii)",
    signs=("timestamp", "event", "gazepointxleft", "gazepointx", "gazepointy"),
    is_its_own=_is_tobii_log,
    text={"message": "event", "last": "validityright"},
    numbers={"time": "timestamp"}
    | both_axes("gaze", "gazepoint{0}")
    | both_axes("left", "gazepoint{0}left")
    | both_axes("right", "gazepoint{0}right"),
    measures="gazepoint|validity|pupil|distance|averagedistance",
    units_ms={"time": 1},
    has_running_clock=True,
    has_short_rows=True,
    tidy=_without_reports,
    adjust=_log,
)


def _messages_into_columns(cells: pd.DataFrame, table: TableFile) -> pd.DataFrame:
    """A message's row is MSG, the date, the time and the text, so its time stands one column late."""
    date, time, fix, state = (table.column(name) for name in ("timestamp", "time", "fix", "state"))
    is_message, cells = cells[date] == "MSG", cells.copy()
    cells[time] = cells[fix].astype("str").where(is_message, cells[time].astype("str")).astype("category")
    cells[state] = cells[state].astype("str").where(is_message, "").astype("category")
    return cells[~is_message | (cells[state] != "")]


EYE_TRIBE = Layout(
    name="PyGaze log (EyeTribe)",
    signs=("timestamp", "time", "fix", "state", "rawx", "avgx", "psize"),
    text={"message": "state", "date": "timestamp", "is fixed": "fix", "last": "psize"},
    numbers={"time": "time"}
    | both_axes("gaze", "avg{0}")
    | both_axes("left", "lavg{0}")
    | both_axes("right", "ravg{0}"),
    measures="[lr]?(raw|avg|pupil)[xy]$|[lr]psize$",
    units_ms={"time": 1},
    has_running_clock=True,
    has_short_rows=True,
    tidy=_messages_into_columns,
    adjust=_log,
)
