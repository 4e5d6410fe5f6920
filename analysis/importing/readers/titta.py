"""The tables that Titta's scripts save: samples, the messages beside them, and the fixations that I2MC finds."""

from pathlib import Path

import numpy as np

from analysis.importing.numbers import parse_numbers
from analysis.importing.pictures import PICTURE_SUFFIXES
from analysis.importing.roles import Layout, both_axes
from analysis.importing.table_rows import TableRows
from analysis.importing.tables import TableFile
from analysis.importing.text import unpacked_name


def messages_file(samples: Path) -> Path:
    plain = unpacked_name(samples)
    return samples.with_name(f"{plain.stem}_msg{samples.name.removeprefix(plain.stem)}")


def _samples(rows: TableRows, _table: TableFile) -> None:
    path = rows.reading.path
    rows.reading.learn(tracker="Tobii")
    for eye in ("left", "right"):
        if rows.has(f"{eye} x"):
            rows.numbers.loc[rows.matches(f"{eye} is valid", "0|false"), f"{eye} x"] = np.nan
    if rows.has("message"):
        rows.take_messages()
    elif messages_file(path).is_file():
        _read_messages(rows, TableFile.open(messages_file(path), ["systemtimestamp", "msg"]))
    # Cut into trials, the samples are kept as PARTICIPANT/PICTURE.tsv.
    name = unpacked_name(path).stem
    if name.lower().endswith(PICTURE_SUFFIXES) and "stimulus" not in rows.labels:
        rows.set_label("stimulus", name)
        rows.reading.own_name = path.resolve().parent.name


def _read_messages(rows: TableRows, table: TableFile) -> None:
    time, text = table.column("systemtimestamp"), table.column("msg")
    if not (time and text and rows.columns["time"] == time):
        raise rows.reading.refusal(
            f"both it and {table.name} need the column 'system_time_stamp', and the latter 'msg' too."
        )
    cells = table.read()
    messages = parse_numbers(cells[[time]], table.name, table.is_typed).set_axis(["time"], axis="columns")
    rows.messages = messages.assign(text=cells[text]).set_axis(np.zeros(len(cells), int))


_GAZE = "{0}gaze(point)?ondisplayarea{{0}}"
SAMPLES = Layout(
    name="Titta samples",
    signs=("(left|right)gaze(point)?ondisplayareax", "(system|device)timestamp"),
    text={"message": "msg"} | {f"{eye} is valid": f"{eye}gazepointvalid(ity)?" for eye in ("left", "right")},
    numbers={"time": "systemtimestamp devicetimestamp"}
    | both_axes("left", _GAZE.format("left"))
    | both_axes("right", _GAZE.format("right")),
    measures="(left|right)(gaze|pupil|eye)|devicetimestamp|index$|level0$",
    coordinates="fraction",
    units_ms={"time": 0.001},
    has_running_clock=True,
    adjust=_samples,
)

# Its `start` and `end` are the numbers of samples.
I2MC_FIXATIONS = Layout(
    name="I2MC fixations",
    signs=("startt", "endt", "dur", "xpos", "ypos"),
    numbers=both_axes("", "{0}pos") | {"onset": "startt", "end": "endt", "duration": "dur"},
    measures="cutoff$|start$|end$|flankdataloss|fracinterped|rms|bcea|fixrange",
    coordinates="unknown",
)
