"""A table of samples with the experiment's messages among them, which mark the trials as in any other stream."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, Ints
from analysis.importing.displays import Message, Span
from analysis.importing.eyes import BOTH
from analysis.importing.pictures import PICTURE_SUFFIXES
from analysis.importing.recording import Recording, runs
from analysis.importing.settings import PATTERNS
from analysis.importing.table_gaze import GazeColumns
from analysis.importing.table_rows import TableRows
from analysis.importing.table_viewings import KEY, LEAST_RESTART_MS
from analysis.importing.timeline import EVENT_COLUMNS, Trial, cut, marks_trials, trials_from
from analysis.study.recorded import steady_labels
from analysis.study.samples import end_of_samples_ms

# A tracker writes lost gaze too, so a hole as long as this means that it was stopped.
_LEAST_PAUSE_MS = 1_000
_TICK_MS = 1e-6  # keeps the order of messages that have one timestamp
# As Titta's scripts mark a picture's time.
_PICTURE_EDGE = re.compile(r"(?i)(on|off)set_(.+)")


def is_cut_by_messages(rows: TableRows) -> bool:
    """A table that tells its trials apart itself needs the user's patterns to be cut otherwise."""
    is_asked = any(getattr(rows.reading.settings, name) for name in PATTERNS)
    if not rows.has("time") or rows.messages is None:
        if is_asked and "object" not in rows.text:
            rows.reading.notes.append("A table without messages is not cut by the patterns for messages.")
        return False
    has_own_trials = rows.groups(*KEY).max() > rows.groups("participant", "session", "recording").max()
    texts = [meant for text in rows.messages["text"].unique() for meant in _meanings(text)]
    # A log has no trials of its own, so without such messages each stretch of recording is one.
    return is_asked or (not has_own_trials and (rows.layout.has_short_rows or marks_trials(texts)))


def cut_by_messages(rows: TableRows, gaze: GazeColumns, fixations: pd.DataFrame) -> Recording:
    """`fixations` has the `NUMBER_COLUMNS` on the rows' own clock, and is indexed by each one's first row."""
    reading, messages = rows.reading, rows.messages
    assert messages is not None
    person = runs(rows.groups("participant", "session", "recording"))
    shift_ms = _shifts_ms(rows.numbers["time"], person)
    time_ms = rows.numbers["time"].to_numpy() + shift_ms
    # A message is on the clock of the row before it.
    row_before = np.maximum(rows.labels.index.searchsorted(messages.index, "right") - 1, 0)
    sent = messages.assign(time=messages["time"] + shift_ms[row_before], person=person[row_before]).dropna()

    steady = steady_labels(rows.labels, person)
    reading.used |= {rows.columns[name]: name for name in steady if name in rows.columns}
    trials: list[Trial] = []
    for number in np.unique(person[~np.isnan(time_ms)]):
        own = np.flatnonzero((person == number) & ~np.isnan(time_ms))
        own, own_sent = own[np.argsort(time_ms[own], kind="stable")], sent[sent["person"] == number]
        own_ms = time_ms[own]
        blocks = _blocks(own_ms, own_sent["time"].to_numpy())
        for trial in trials_from(reading, blocks, _messages(own_sent), from_marks=True):
            row = own[np.searchsorted(own_ms[:-1], trial.start_ms)]
            names = rows.labels.columns.intersection([*steady, "stimulus"])
            labels = {name: str(rows.labels[name].iloc[row]) for name in names}
            trials.append(replace(trial, labels=labels | trial.labels))

    events = fixations.assign(
        onset=fixations["onset"] + shift_ms[fixations.index], eye=BOTH, block=0, is_blink=False
    )
    samples = None
    if gaze.samples is not None:
        order = np.argsort(time_ms, kind="stable")[: np.isfinite(time_ms).sum()]
        reading.left_out["without a time"] += len(rows) - len(order)
        samples = time_ms[order], gaze.samples[order]
    return cut(reading, trials, events[EVENT_COLUMNS].sort_values("onset", kind="stable"), samples)


def _shifts_ms(time_ms: pd.Series, person: Ints) -> Floats:
    """(rows,) what puts recordings whose clocks start afresh one after another, with a pause between."""
    recording = runs(person, np.cumsum(time_ms.ffill().diff().to_numpy() < -LEAST_RESTART_MS))
    spans_ms = time_ms.groupby(recording).agg(["min", "max"]).fillna(0)
    lengths_ms = spans_ms["max"] - spans_ms["min"] + 1_000 * _LEAST_PAUSE_MS
    return (lengths_ms.cumsum() - lengths_ms - spans_ms["min"]).to_numpy()[recording]


def _blocks(sample_ms: Floats, message_ms: Floats) -> list[Span]:
    """The stretches of recording. A message just before the first sample belongs to one."""
    blocks = []
    for own in np.split(sample_ms, np.flatnonzero(np.diff(sample_ms) > _LEAST_PAUSE_MS) + 1):
        ahead_ms = message_ms[(message_ms < own[0]) & (message_ms > own[0] - _LEAST_PAUSE_MS / 2)]
        blocks.append((float(ahead_ms.min(initial=own[0])), end_of_samples_ms(own)))
    return blocks


def _messages(sent: pd.DataFrame) -> list[Message]:
    ticks = sent.groupby("time").cumcount()
    return [
        Message(time_ms + _TICK_MS * tick, meant, time_ms)
        for time_ms, text, tick in zip(sent["time"], sent["text"], ticks, strict=True)
        for meant in _meanings(text)
    ]


def _meanings(text: str) -> list[str]:
    """The message, and the same in EyeLink's words if it has others."""
    if found := _PICTURE_EDGE.fullmatch(text):
        return [text, f'!V IMGLOAD CENTER "{found[2]}"' if found[1].lower() == "on" else "image_offset"]
    if text.lower().endswith(PICTURE_SUFFIXES) and not re.search(r"[\s=]", text):
        return [text, f'!V IMGLOAD CENTER "{text}"']
    return [text]
