"""BIDS eye tracking: a `_physio.tsv.gz` for each eye, with its sidecars and events."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from analysis._base.arrays import Floats
from analysis._base.errors import GazediffError
from analysis.importing.clocks import DURATIONS_MS, UNITS_MS, likely_unit, typical_step, unit_named
from analysis.importing.eyes import BOTH
from analysis.importing.numbers import parse_numbers
from analysis.importing.options import option
from analysis.importing.readers.bids_sidecars import (
    EventsSidecar,
    Physio,
    PhysioEvents,
    applicable,
    entities_of,
    merged_sidecars,
    sidecar_of,
)
from analysis.importing.recording import Reading, Recording
from analysis.importing.rows import split_text
from analysis.importing.samples import without_lost
from analysis.importing.tables import TableFile
from analysis.importing.text import MAX_FILE_BYTES, unpacked
from analysis.importing.timeline import EVENT_COLUMNS, Trial, cut, events_of_one_eye, variable_labels

NAME = "BIDS eye tracking"
_ORIGINS = {("top", "left"): "screen", ("bottom", "left"): "screen-up", ("center", "center"): "centred"}
_ENTITIES = {"sub": "participant", "ses": "session", "task": "task", "run": "run"}
_POSITION = ["x_coordinate", "y_coordinate"]


def is_physio(path: Path) -> bool:
    return path.name.endswith(("_physio.tsv.gz", "_physio.tsv"))


def is_companion(path: Path) -> bool:
    """A file that is read with a recording, and never alone."""
    return bool(re.search(r"(^|_)task-.*_(physio\.json|(physio)?events\.(json|tsv(\.gz)?))$", path.name))


def why_not_read(path: Path, paths: list[Path], wanted: str) -> str | None:
    """For the heart's or breathing's recording, and for an eye if another of `paths` has the one to use."""
    if not _is_gaze(path):
        return f"{path.name} is no eye tracker's recording: its sidecar lists no x_coordinate."
    run = re.sub(r"_recording-[^_]*", "", str(path))
    eyes = [each for each in paths if is_physio(each) and re.sub(r"_recording-[^_]*", "", str(each)) == run]
    wanted = "left" if wanted == "auto" else wanted
    best = min(
        filter(_is_gaze, eyes),
        key=lambda each: (merged_sidecars(each, "physio").get("RecordedEye") != wanted, each.name),
    )
    return None if path == best else f"{path.name} is of the other eye."


def _is_gaze(path: Path) -> bool:
    """Whether a file says that it holds gaze. One that says so wrongly is refused later, by its name."""
    sidecar = merged_sidecars(path, "physio")
    says_so = sidecar.get("PhysioType") == "eyetrack" or bool(re.search(r"_recording-eye\d", path.name))
    return says_so or "x_coordinate" in str(sidecar.get("Columns", "x_coordinate"))


@dataclass(frozen=True)
class _Clock:
    """How a recording's rows and timestamps become milliseconds on the clock of events.tsv."""

    start_ms: float
    step_ms: float  # from row to row
    first_tick: float = 0  # the first row's timestamp
    tick_ms: float | None = None  # None without timestamps

    def of_rows(self, rows: Floats) -> Floats:
        return self.start_ms + rows * self.step_ms

    def of_ticks(self, ticks: Floats) -> Floats:
        return self.start_ms + (ticks - self.first_tick) * (self.tick_ms or self.step_ms)


def _clock_of(sidecar: Physio, ticks: Floats) -> _Clock:
    step_ms = 1_000 / sidecar.SamplingFrequency
    # Whatever unit the sidecar claims, the rate shows the real one.
    step = typical_step(ticks, np.zeros(len(ticks), int))
    tick_ms = min(UNITS_MS, key=lambda unit_ms: abs(unit_ms * step - step_ms))
    first_timed = np.argmax(~np.isnan(ticks))
    return _Clock(
        1_000 * sidecar.StartTime, step_ms, ticks[first_timed] - first_timed * step_ms / tick_ms, tick_ms
    )


def _cells(path: Path, columns: list[str], wanted: list[str]) -> pd.DataFrame:
    """The wanted columns of a table that has no header, indexed by line number."""
    if missing := [name for name in wanted if name not in columns]:
        raise GazediffError(
            f"{path.name}: no JSON sidecar beside it lists the column '{missing[0]}'. Copy the whole data set."
        )
    places = [columns.index(name) for name in wanted]
    cells = split_text(path, "\t", 0, len(columns), len(columns), places, False, lambda _share_read: None)
    return cells[(cells != "").any(axis=1)].set_axis(wanted, axis="columns")


def _samples(path: Path, columns: list[str], wanted: list[str]) -> pd.DataFrame:
    """Arrow is quick on a long recording, but reads only a flawless one, and cannot say what is wrong."""
    from pyarrow import csv

    with suppress(pa.ArrowException), unpacked(path, MAX_FILE_BYTES) as plain, plain.open("rb") as file:
        table = csv.read_csv(
            file,
            csv.ReadOptions(column_names=columns),
            csv.ParseOptions(delimiter="\t", ignore_empty_lines=False),
            csv.ConvertOptions(include_columns=wanted, column_types=dict.fromkeys(wanted, pa.float64())),
        ).to_pandas()
        if not np.isinf(table).any(axis=None):
            return table.set_axis(table.index + 1)
    return parse_numbers(_cells(path, columns, wanted), path.name, is_typed=True)


def read(reading: Reading) -> Recording:
    path = reading.path
    sidecar = sidecar_of(path, "physio", Physio)
    _learn_setup(reading, sidecar)
    has_ticks = "timestamp" in sidecar.Columns
    wanted = ["timestamp", *_POSITION] if has_ticks else _POSITION
    table = _samples(path, sidecar.Columns, wanted)
    if table.empty:
        raise reading.refusal("it has no rows. Fetch the data set's files, not only their names.")
    if has_ticks:
        clock = _clock_of(sidecar, table["timestamp"].to_numpy())
        table["time"] = clock.of_ticks(table["timestamp"].to_numpy())
    else:
        clock = _Clock(1_000 * sidecar.StartTime, 1_000 / sidecar.SamplingFrequency)
        table["time"] = clock.of_rows(table.index.to_numpy(float) - 1)
    timed = table.dropna(subset="time").sort_values("time", kind="stable")
    if timed.empty:
        raise reading.refusal("none of its rows has a timestamp. Convert it again.")
    reading.rows = len(table)
    reading.left_out["without a time"] += len(table) - len(timed)
    reading.fixations_are_rows = False
    reading.columns += sidecar.Columns
    reading.used |= {"timestamp": "time", "x_coordinate": "x", "y_coordinate": "y"}

    time_ms, position = timed["time"].to_numpy(), timed[_POSITION].to_numpy()
    events = events_of_one_eye(reading, _events(path, time_ms, position, clock))
    entities = dict(each.partition("-")[::2] for each in entities_of(path))
    named = {name: entities[key] for key, name in _ENTITIES.items() if key in entities}
    trials = _trials(path, time_ms[0], time_ms[-1] + clock.step_ms)
    is_from_events = applicable(path, "events.tsv") and all(each.zero_ms is None for each in trials)
    reading.time_zero.add("the event's onset" if is_from_events else "the recording's start")
    return cut(reading, trials, events, (time_ms, position), named)


def _learn_setup(reading: Reading, sidecar: Physio) -> None:
    """Refuses positions that are no places on a screen."""
    if (system := sidecar.SampleCoordinateSystem) != "gaze-on-screen":
        raise reading.refusal(
            f"its coordinates are '{system}', not places on a screen. Map them onto the image first."
        )
    unit = sidecar.x_coordinate.Units or "pixel"
    if not unit.startswith(("pix", "px")) and reading.settings.coordinates == "auto":
        raise reading.refusal(
            f"its positions are in '{unit}', not pixels. Say what they are with {option('coordinates')}."
        )
    screen = sidecar_of(reading.path, "events", EventsSidecar).StimulusPresentation
    if screen.ScreenOrigin not in _ORIGINS:
        raise reading.refusal(
            f"its screen's origin is {screen.ScreenOrigin}, which gazediff cannot place. Convert it to top left."
        )
    reading.coordinates = _ORIGINS[screen.ScreenOrigin]
    reading.learn(
        tracker=f"{sidecar.Manufacturer} {sidecar.ManufacturersModelName}".strip(),
        software=str(sidecar.SoftwareVersions),
        rate_hz=sidecar.SamplingFrequency,
        eye=sidecar.RecordedEye if sidecar.RecordedEye in ("left", "right") else None,
        screen_px=None if screen.ScreenResolution == "n/a" else screen.ScreenResolution,
    )
    if re.fullmatch(r"\d+(\.\d*)?", error_deg := str(sidecar.AverageCalibrationError)):
        reading.learn(calibration_error_deg=float(error_deg))


def _events(path: Path, time_ms: Floats, position: Floats, clock: _Clock) -> pd.DataFrame:
    """The tracker's fixations carry no position, so each gets the mean of its samples."""
    files = applicable(path, "physioevents.tsv.gz") or applicable(path, "physioevents.tsv")
    if not files:
        return pd.DataFrame(columns=EVENT_COLUMNS)
    source, sidecar = files[-1].name, sidecar_of(path, "physioevents", PhysioEvents)
    cells = _cells(files[-1], sidecar.Columns, ["onset", "duration", "trial_type"])
    kind = cells["trial_type"].astype("str").str.lower()
    events = parse_numbers(cells[["onset", "duration"]], source, is_typed=True)
    events = events.assign(is_blink=kind == "blink")[kind.isin(["fixation", "blink"])]
    if events.empty:
        return pd.DataFrame(columns=EVENT_COLUMNS)

    counted_in = sidecar.OnsetSource or sidecar.ForeignIndexColumn
    cure = "In its sidecar, set OnsetSource to 'timestamp', or to 'n/a' if they count the recording's rows."
    if counted_in is None and clock.tick_ms:
        raise GazediffError(f"{source} does not say what its onsets are. {cure}")
    to_ms = clock.of_rows if counted_in in (None, "n/a") else clock.of_ticks
    onset_ms = to_ms(events["onset"].to_numpy())
    if not ((time_ms[0] <= onset_ms) & (onset_ms <= time_ms[-1])).any():
        raise GazediffError(f"{source}: none of its onsets lies within the recording. {cure}")
    # BIDS asks for seconds, but converters also write the tracker's own unit without saying so.
    stated_ms = unit_named(sidecar.duration.Units) or 1_000
    unit_ms = likely_unit(events["duration"].median(), DURATIONS_MS, [stated_ms, *UNITS_MS]) or stated_ms
    duration_ms = events["duration"].to_numpy() * unit_ms
    first, last = np.searchsorted(time_ms, [onset_ms - 1e-6, onset_ms + duration_ms - 1e-6])
    x, y = np.array([pd.DataFrame(without_lost(position[rows])).mean() for rows in map(slice, first, last)]).T
    return events.assign(x=x, y=y, onset=onset_ms, duration=duration_ms, eye=BOTH, block=0)[EVENT_COLUMNS]


def _trials(path: Path, first_ms: float, last_ms: float) -> list[Trial]:
    """A trial for each event that shows a stimulus or, where none does, from each event to the next."""
    files = applicable(path, "events.tsv")
    if not files:
        return [Trial(first_ms, last_ms, {"trial": "1"})]
    table = TableFile.open(files[-1], ["onset", "duration"])
    if not {"onset", "duration"} <= {*table.header}:
        raise GazediffError(
            f"{table.name} needs the columns 'onset' and 'duration'. {table.describe_columns()}"
        )
    cells = table.read().replace("n/a", "")
    if picture := table.column("stimfile"):
        cells = cells.rename(columns={"stimulus": "stimulus (file)", picture: "stimulus"})
    numbers = 1_000 * parse_numbers(cells[["onset", "duration"]], table.name)
    # An event without an onset keeps its place, so that the later trials keep their numbers.
    numbers = numbers.loc[numbers["onset"].ffill().sort_values(kind="stable", na_position="first").index]
    onset_ms, duration_ms = numbers["onset"], numbers["duration"]
    next_ms = onset_ms.shift(-1).bfill().fillna(last_ms)
    end_ms = (onset_ms + duration_ms).where(duration_ms > 0, next_ms)
    labels = cells.drop(columns=["onset", "duration", "sample", "response_time"], errors="ignore")
    # Mere markers name no picture, so time runs on from the recording's start.
    zero_ms = None if "stimulus" in cells or (duration_ms > 0).any() else first_ms
    trials: list[Trial] = []
    for line in numbers.index:
        own = variable_labels(labels.loc[line].to_dict())
        is_instant = end_ms[line] <= onset_ms[line]
        if own.get("stimulus") != "" and not is_instant:
            own["trial"] = str(len(trials) + 1)
            trials.append(Trial(onset_ms[line], end_ms[line], own, zero_ms=zero_ms))
    return trials
