"""Tobii Pro Lab's and Studio's exports. DACS and ADCS are the screen, MCS the picture, all from the top left."""

import re

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools
from analysis.importing.options import as_role
from analysis.importing.recording import runs
from analysis.importing.roles import Layout, both_axes
from analysis.importing.table_rows import TableRows
from analysis.importing.tables import TableFile, names_like


def _data_export(rows: TableRows, table: TableFile) -> None:
    _refuse_scene_camera(rows, table)
    _learn_setup(rows, table)
    if "participant" not in rows.labels and (
        name := table.facts.get("subject", table.facts.get("participant"))
    ):
        rows.set_label("participant", name)
    # Each showing begins with an event, which tells two showings of one picture apart.
    began = np.cumsum(rows.matches("event", ".*(Stimulus|Image|Movie)Start.*"))
    if rows.has("picture") and "stimulus" in rows.labels:
        names = pd.concat([rows.labels["stimulus"], rows.text["picture"]], axis=1)
        shown = names[~rows.matches("picture", "")].drop_duplicates()
        if shown["stimulus"].duplicated().any():  # One element of a design table shows many.
            rows.labels["stimulus"] = rows.text["picture"]
    rows.text["part"] = pd.Categorical(began)
    rows.blank_stimulus(rows.matches("stimulus", "no media|eyetracker calibration"))
    is_gaze = rows.matches("sensor", "eye ?tracker") if rows.has("sensor") else ~_are_events(rows)
    if rows.has("left validity"):  # Studio gives mouse clicks and key presses rows of their own, without one.
        is_gaze &= ~rows.matches("left validity", "")
    rows.keep(is_gaze, "not from the eye tracker")
    if rows.has("gaze x"):
        is_lost = rows.matches("left validity", "4|invalid") & rows.matches("right validity", "4|invalid")
        rows.numbers.loc[is_lost, ["gaze x", "gaze y"]] = np.nan
    _to_one_frame(rows)


def _refuse_scene_camera(rows: TableRows, table: TableFile) -> None:
    """Glasses have sensors of motion. Gaze that was mapped onto a snapshot was on no stimulus of its own."""
    snapshots = names_like(table.header, "mapped(fixation|gazedata)x.+")
    is_worn = rows.matches("sensor", "gyro.*|accelerometer|magnetometer").any()
    if "x" in rows.given or not (is_worn or (snapshots and "stimulus" not in rows.labels)):
        return
    x = snapshots[0] if snapshots else "COLUMN"
    y = re.sub(r"\bx\b", "y", x, count=1)
    raise rows.reading.refusal(
        "its positions seem to be in a scene camera's picture, which moves with the head, so they are no places "
        f"on your image. Name the columns that are mapped onto a snapshot, with {as_role('x', x)} and "
        f"{as_role('y', y)}."
    )


def _are_events(rows: TableRows) -> Bools:
    """An event has a row of its own, without gaze. A remark on a sample's row leaves it a sample."""
    if rows.has("gaze x"):
        return ~rows.matches("event", "") & rows.numbers["gaze x"].isna().to_numpy()
    return rows.matches("event", r"\S*(start|end|event|click|press)\S*")


def _screen_px(rows: TableRows, table: TableFile) -> tuple[int, int] | None:
    stated = table.facts.get("screenresolution", "")
    if rows.has("resolution"):
        stated = " ".join(rows.text["resolution"].cat.categories)
    if found := re.search(r"(\d+)\s*[xX]\s*(\d+)", stated):
        return int(found[1]), int(found[2])
    # Older exports give the screen's size as that of "No media".
    blank = rows.numbers.reindex(columns=["width", "height"])[rows.matches("stimulus", "no media")]
    for sizes in (rows.numbers.reindex(columns=["screen width", "screen height"]), blank):
        if len(known := sizes[(sizes > 0).all(axis=1)]):
            return int(known.iloc[0, 0]), int(known.iloc[0, 1])
    return None


def _learn_setup(rows: TableRows, table: TableFile) -> None:
    numbers, text = rows.numbers, rows.text
    rows.reading.learn(tracker="Tobii", screen_px=_screen_px(rows, table))
    for role, program in (("version", "Pro Lab"), ("studio version", "Studio")):
        if rows.has(role):
            rows.reading.learn(software=f"Tobii {program} {max(text[role].cat.categories)}")
    for kind in filter(rows.has, ("calibration", "validation")):
        each_recording = numbers[kind].groupby(rows.groups("participant", "recording")).first()
        rows.reading.learn(**{f"{kind}_error_deg": round(float(each_recording.mean()), 3)})


def _to_one_frame(rows: TableRows) -> None:
    """Fixations and samples on the screen, if the picture's place there is known. Otherwise on the picture."""
    numbers = rows.numbers

    def pair(x: str, y: str) -> np.ndarray:
        return numbers.reindex(columns=[x, y]).to_numpy(float)

    def position(role: str) -> np.ndarray:
        return pair(f"{role} x".strip(), f"{role} y".strip())

    has_fixations = rows.has("id") or any(map(rows.has, ("x", "media x", "fraction x")))
    fixation, gaze = position(""), position("gaze")
    if rows.has("at x") and rows.has("width"):
        corner, size = position("at"), pair("width", "height")
        for other in (corner + position("media"), corner + size * position("fraction")):
            fixation = np.where(np.isnan(fixation), other, fixation)
        gaze = np.where(np.isnan(gaze), corner + size * position("gaze fraction"), gaze)
    elif rows.has("fraction x") or (rows.has("gaze fraction x") and not has_fixations):
        rows.reading.coordinates = "image-fraction"
        fixation, gaze = position("fraction"), position("gaze fraction")
    elif rows.has("media x"):
        numbers[["at x", "at y"]] = 0.0
        fixation, gaze = position("media"), np.nan * gaze
    if has_fixations and np.isnan(fixation).all() and rows.has("id"):  # Studio, for a recording without media
        fixation = pd.DataFrame(gaze).groupby(runs(rows.text["id"])).transform("mean").to_numpy()
    numbers[["gaze x", "gaze y"]] = gaze
    if has_fixations:
        numbers[["x", "y"]] = fixation


DATA_EXPORT = Layout(
    name="Tobii Pro Lab or Studio",
    signs=(
        "recordingtimestamp.*|mappedfixationpointx|gazepointxleft|eyemovementtype(index)?|gazeeventtype",
        "(mapped)?(fixation|gaze)point[xy].*",
    ),
    text={
        "participant": "participant(name)?",
        "recording": "recording(name)?",
        "stimulus": "presentedstimulusname medianame stimuliname presentedmedianame",
        "picture": "presentedmedianame",
        "kind": "eyemovementtype gazeeventtype",
        "id": "eyemovementtypeindex fixationindex",
        "sensor": "sensor",
        "event": "(studio)?event",
        "left validity": "validityleft",
        "right validity": "validityright",
        "resolution": "recordingresolution",
        "version": "recordingsoftwareversion",
        "studio version": "studioversionrec",
    },
    numbers={
        "time": "recordingtimestamp(ms|μs|us)? timestamp",
        "duration": "(gazeevent|eyemovementevent|fixation)duration(ms)?",
        **both_axes("", "fixationpoint{0}(dacspx|adcspx)?"),
        **both_axes("media", "fixationpoint{0}mcspx mappedfixationpoint{0}"),
        **both_axes("fraction", "fixationpoint{0}mcsnorm"),
        **both_axes("gaze", "gazepoint{0}(dacspx|adcspx)?"),
        **both_axes("gaze fraction", "gazepoint{0}mcsnorm"),
        **both_axes("at", "(presentedmediaposition|mediapos){0}(dacspx|adcspx)?"),
        **{side: f"(presented)?media{side}(px)?" for side in ("width", "height")},
        **{f"screen {side}": f"recordingresolution{side}(px)?" for side in ("width", "height")},
        **{kind: f"average{kind}accuracy(degrees)?" for kind in ("calibration", "validation")},
    },
    measures="recording|computertime|eyetrackertime|project|export|average(cal|val)|event|gaze|pupil|eye(pos|open|move)"
    "|validity|originalmedia|presentedmedia|fixation|ungrouped|aoi|clientarea|viewport|fullpage|mouse|keypress|studio"
    "|external|segment|scenesegment|localtime|.*saccad|strictaverage|cam[xylr]|distance(left|right)|irmarker|datetime"
    "|number$|data[12]|descriptor|stimuliid|webgroup|mapped|.*microsecond|presentationsequence|gyro|accelerometer",
    has_running_clock=True,
    adjust=_data_export,
)


def _metrics(rows: TableRows, _table: TableFile) -> None:
    is_whole = rows.matches("times of interest", "entire recording")
    if not is_whole.all():
        rows.keep(~is_whole, "of the entire recording, which the other times of interest repeat")
    if "times of interest" in rows.text and "stimulus" not in rows.labels:
        rows.labels["stimulus"] = rows.text["times of interest"]
    rows.text["part"] = pd.Categorical(rows.groups("times of interest", "part"))
    if (rows.numbers["x"].abs() > 2).mean() > 0.5:
        rows.reading.coordinates = "unknown"


METRICS = Layout(
    name="Tobii Pro Lab metrics",
    signs=("toi", "fixationpointx", "start|eventindex"),
    text={
        "recording": "recording",
        "stimulus": "media stimulus",
        "times of interest": "toi",
        "part": "interval",
        "kind": "eventtype",
    },
    numbers=both_axes("", "fixationpoint{0}") | {"onset": "start", "duration": "duration", "end": "stop"},
    measures="validity|eventindex|aoi|hitproportion|average|.*pupil|.*saccad|peak|landing|start|stop|timeline",
    needed=("x", "y"),
    coordinates="image-fraction",
    adjust=_metrics,
)
