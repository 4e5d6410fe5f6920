"""SMI's exports of events and of samples, from the IDF Converter or BeGaze, with messages among the rows."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats
from analysis.importing.displays import Message
from analysis.importing.eyes import eyes_named, preferred_eyes
from analysis.importing.numbers import MISSING, NUMBER, parse_numbers
from analysis.importing.recording import Reading, Recording
from analysis.importing.samples import without_lost
from analysis.importing.tables import TableFile
from analysis.importing.timeline import EVENT_COLUMNS, cut, events_of_one_eye, trials_from

EVENTS, SAMPLES = "SMI events", "SMI samples"
SIGNS = ("[lrb]por[xy]px", "type")
_EVENT_NUMBERS = {"x": "locationx", "y": "locationy", "onset": "start", "duration": "duration"}
_CUT_SHORT = "this row is cut short or damaged. Export the file again."


def recognises_events(head: str) -> bool:
    return bool(re.search(r"(?i)table\sheader\sfor\sfixations", head))


def recognises_samples(table: TableFile) -> bool:
    return bool(table.column("[lrb]porxpx") and "type" in table.header)


def _cells(reading: Reading, table: TableFile, roles: dict[str, str]) -> pd.DataFrame:
    cells, no_data = table.cells(None, reading.report, ragged=True)
    reading.rows += len(cells) + sum(no_data.values())
    reading.left_out.update(no_data)
    reading.columns += list(cells)
    reading.used |= roles
    return cells


def read_events(reading: Reading) -> Recording:
    """Each kind of row has its own columns, but all begin with the fixations' first four."""
    table = TableFile.open(reading.path, ["eventtype", "trial", *_EVENT_NUMBERS.values()])
    columns = {table.column(pattern) or "": role for role, pattern in _EVENT_NUMBERS.items()}
    if "" in columns or "trial" not in table.header:
        raise reading.refusal(
            "its fixations lack a trial, start, duration or location. Export them with these."
        )
    cells = _cells(reading, table, columns | {table.header[0]: "kind", "trial": "trial"}).astype("str")
    kind = cells.iloc[:, 0].str.lower()
    cells = cells[kind.str.fullmatch(r"(fixation|saccade|blink)( [lrb])?|userevent")].rename(columns=columns)
    kind = kind[cells.index]
    is_fixation, is_blink, is_message = (
        kind.str.startswith(name) for name in ("fixation", "blink", "userevent")
    )
    reading.left_out["of other events than fixations"] += (
        reading.rows - reading.left_out.total() - is_fixation.sum()
    )
    if (
        is_cut := (is_fixation & (cells[list(_EVENT_NUMBERS)] == "").any(axis=1)) | (cells.iloc[:, 4] == "")
    ).any():
        raise reading.refusal(_CUT_SHORT, is_cut.idxmax())
    texts = (
        cells[is_message]
        .iloc[:, 4:]
        .apply(",".join, axis=1, result_type="reduce")
        .astype("str")
        .str.rstrip(",")
    )
    cells.loc[~is_fixation, ["x", "y"]] = ""
    cells.loc[is_message, "duration"] = ""
    events = parse_numbers(cells[list(_EVENT_NUMBERS)], table.name) / [1, 1, 1_000, 1_000]
    ends_ms = events["onset"] + events["duration"].fillna(0)
    spans = pd.concat(
        [events["onset"].groupby(cells["trial"]).min(), ends_ms.groupby(cells["trial"]).max()], axis=1
    )
    messages = _messages(events["onset"][is_message], texts)
    events = events.assign(block=pd.factorize(cells["trial"])[0], is_blink=is_blink)[is_fixation | is_blink]
    events["eye"] = eyes_named(kind[events.index].str.replace(r"^\w+ ?", "", regex=True))
    return _recording(reading, table, spans, messages, events_of_one_eye(reading, events), None)


def read_samples(reading: Reading, table: TableFile) -> Recording:
    eyes = [[table.column(f"{eye}por{axis}px") or "" for axis in "xy"] for eye in "lrb"]
    gaze_columns = [name for names in eyes if all(names) for name in names]
    if not gaze_columns or "time" not in table.header:
        raise reading.refusal(
            f"it needs 'Time' and both coordinates of a point of regard. {table.describe_columns()}"
        )
    cells = _cells(reading, table, {"time": "time", "type": "kind", "trial": "trial"})
    kind = cells["type"].astype("str").str.upper()
    is_sample = kind == "SMP"
    if (is_cut := (is_sample & (cells[gaze_columns[-1]] == "")) | ~kind.isin(["SMP", "MSG"])).any():
        raise reading.refusal(_CUT_SHORT, is_cut.idxmax())
    time_ms = parse_numbers(cells[["time"]], table.name, table.is_typed)["time"] / 1_000
    texts = [
        _message_in(row) for row in cells[~is_sample].drop(columns=["time", "type"]).itertuples(index=False)
    ]
    sample_ms = time_ms[is_sample].dropna().sort_values(kind="stable")
    reading.left_out["of messages"] += len(texts)
    reading.left_out["without a time"] += is_sample.sum() - len(sample_ms)
    numbers = parse_numbers(cells.loc[sample_ms.index, gaze_columns], table.name, table.is_typed)
    # While the tracker searches for the eyes, it writes y as 0, and an x that is only nearly so.
    numbers = numbers.mask(numbers == 0)
    positions = [without_lost(numbers.reindex(columns=names).to_numpy(float)) for names in eyes]
    amounts = np.array([[np.isfinite(each[:, 0]).sum() for each in positions]])
    (eye,) = preferred_eyes(reading, amounts, np.zeros(1, int))
    reading.used |= dict(zip(eyes[eye], "xy", strict=True))
    spans = sample_ms.groupby(cells.get("trial", kind).astype("str")).agg(["min", "max"])
    samples = sample_ms.to_numpy(), positions[eye]
    messages = _messages(time_ms[~is_sample], texts)
    return _recording(reading, table, spans, messages, pd.DataFrame(columns=EVENT_COLUMNS), samples)


def _message_in(row: Sequence[str]) -> str:
    """It stands in the first column after the trial's number, wherever that column has been moved."""
    words = [cell for cell in row if not re.fullmatch(f"{NUMBER}|{MISSING}", cell)]
    return min(words, key=lambda cell: not cell.startswith("#"), default="")


def _messages(times_ms: pd.Series, texts: Sequence[str]) -> list[Message]:
    return [
        Message(time_ms, re.sub(r"(?i)^#\s*Message:", "", text).strip(), time_ms)
        for time_ms, text in zip(times_ms, texts, strict=True)
        if np.isfinite(time_ms)
    ]


def _recording(
    reading: Reading,
    table: TableFile,
    spans_ms: pd.DataFrame,
    messages: Sequence[Message],
    events: pd.DataFrame,
    samples: tuple[Floats, Floats] | None,
) -> Recording:
    """Cut into trials, with what the lines above the table say."""
    # A block of samples lasts until one step after its last.
    step_ms = float(np.median(np.diff(samples[0]))) if samples and len(samples[0]) > 1 else 0
    blocks = sorted(
        (first_ms, last_ms + step_ms) for first_ms, last_ms in spans_ms.dropna().to_numpy().tolist()
    )
    if not blocks:
        raise reading.refusal("it holds no gaze. Export it again with its data.")
    facts = table.facts
    size = re.match(r"(\d+)\D+(\d+)", facts.get("calibrationarea", ""))
    rate = re.match(r"\d+", facts.get("samplerate", ""))
    reading.learn(
        tracker="SMI",
        software=facts.get("version"),
        rate_hz=rate and float(rate[0]),
        screen_px=size and (int(size[1]), int(size[2])),
    )
    trials = trials_from(reading, blocks, messages, bare_pictures=True)
    named = {"participant": facts.get("subject", "")}
    if not any("stimulus" in each.labels for each in trials):
        named["stimulus"] = facts.get("stimulus", "")
    return cut(reading, trials, events, samples, named)
