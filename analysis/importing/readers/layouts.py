"""The formats that are tables, as the names of their columns. Tobii's are in `tobii`."""

import re

import numpy as np
import pandas as pd

from analysis._base.errors import listed
from analysis.importing.readers import tobii
from analysis.importing.recording import NO_PICTURE
from analysis.importing.roles import LABEL_ROLES, NUMBER_ROLES, Layout, both_axes
from analysis.importing.table_rows import Rows
from analysis.importing.tables import Table

_EYE = "(gaze)?({1}|{2})(eye)?(gaze)?{0}(px)?|(gaze)?{0}({1}|{2})(eye)?(px)?"
PLAIN = Layout(
    name="Table",
    signs=(),
    text=LABEL_ROLES,
    numbers=NUMBER_ROLES
    | both_axes("left", _EYE.format("{0}", "left", "l"))
    | both_axes("right", _EYE.format("{0}", "right", "r")),
    coordinates="unknown",
)


def _data_viewer(rows: Rows, _table: Table) -> None:
    for name in rows.labels:
        if "." in rows.labels[name].cat.categories:
            rows.set_label(name, rows.labels[name].astype("str").replace(".", ""))
    if rows.matches("trial", r"trial: *\d+").all():
        rows.set_label("trial", rows.labels["trial"].astype("str").str.replace(r"\D", "", regex=True))
    numbers = rows.numbers
    for eye in ("left", "right"):
        if rows.has(f"{eye} blink") and rows.has(f"{eye} x"):
            numbers.loc[numbers[f"{eye} blink"] == 1, f"{eye} x"] = np.nan
    if rows.has("period start") and rows.has("onset"):
        # Onsets count from the trial's start, unless the report was asked to count them from the period's.
        delay_ms = numbers["period start"] - numbers.get("trial start", numbers["period start"])
        is_from_trial = (numbers["onset"] + numbers.get("duration", 0) >= delay_ms).all()
        numbers["zero"] = delay_ms if is_from_trial else 0.0
        if rows.has("period end") and rows.has("trial start"):
            numbers["until"] = numbers["zero"] + numbers["period end"] - numbers["period start"]


_DATA_VIEWER_TEXT = {"participant": "recordingsessionlabel datafile", "trial": "trialindex triallabel"}
_DATA_VIEWER_MEASURES = (
    "(current|next|previous|last)(fix|sac)|ip(start|end|index|label|dur|dwell|fix)|datafile|eye(used|tracked)"
    "|trial(fixationtotal|starttime|label)|(left|right|average)(gaze|pupil|in|fix|sac|vel|acc|interest)"
    "|sample(index|message|button|input)|resolution[xy]|htarget|video(frame|name)"
)
DATA_VIEWER_FIXATIONS = Layout(
    name="Data Viewer fixation report",
    signs=("currentfixx", "currentfixy"),
    text=_DATA_VIEWER_TEXT | {"eye": "eyeused", "count": "currentfixindex"},
    numbers=both_axes("", "currentfix{0}")
    | {"onset": "currentfixstart", "duration": "currentfixduration", "end": "currentfixend"}
    | {"period start": "ipstarttime", "period end": "ipendtime", "trial start": "trialstarttime"},
    measures=_DATA_VIEWER_MEASURES,
    adjust=_data_viewer,
)
DATA_VIEWER_SAMPLES = Layout(
    name="Data Viewer sample report",
    signs=("(left|right|average)gazex", "timestamp", "recordingsessionlabel|trial(index|label)|.*inblink"),
    text=_DATA_VIEWER_TEXT,
    numbers={"time": "timestamp", "left blink": "leftinblink", "right blink": "rightinblink"}
    | both_axes("left", "leftgaze{0}")
    | both_axes("right", "rightgaze{0}")
    | both_axes("gaze", "averagegaze{0}"),
    measures=_DATA_VIEWER_MEASURES,
    has_running_clock=True,
    adjust=_data_viewer,
)


def _gazepoint(rows: Rows, _table: Table) -> None:
    if "x" in rows.numbers:
        if not {"duration", "id"} <= {*rows.columns}:
            raise rows.reading.refusal("it has no column for 'duration' (FPOGD) or FPOGID: export both too.")
        rows.text["id"] = (
            rows.text["id"].cat.add_categories("-").mask(rows.matches("fixation valid", "0"), "-")
        )
    if rows.has("gaze x"):
        rows.numbers.loc[rows.matches("gaze valid", "0"), "gaze x"] = np.nan


GAZEPOINT = Layout(
    name="Gazepoint",
    signs=("fpogx",),
    text={
        "stimulus": "medianame",
        "part": "mediaid",
        "id": "fpogid",
        "fixation valid": "fpogv",
        "gaze valid": "bpogv",
    },
    numbers=both_axes("", "fpog{0}")
    | both_axes("gaze", "bpog{0}")
    | {"onset": "fpogs", "duration": "fpogd", "time": r"time\d*"},
    measures=r"(cnt|time.*|[blr]pog.|c[xys]|user(data)?|[lr]p(c[xy]|[dsv]|mmv?)|[lr](eye|pupil).|bk.*|dialv?|gsr.*"
    r"|hr[vp]?|ibi|ttl.|pix[sv]|aoi|saccade.*|vidframe|kbs?|web.*)$",
    coordinates="fraction",
    units_ms={"onset": 1_000, "duration": 1_000, "time": 1_000},
    adjust=_gazepoint,
)

_ON_SURFACE = "(fixation|gaze)detected(onsurface|inreferenceimage)|onsu?rf"
_LEAST_CONFIDENCE = 0.6  # Pupil Player's own default


def _pupil_labs(rows: Rows, table: Table) -> None:
    numbers, is_core = rows.numbers, bool(table.column("onsu?rf"))
    in_pixels = bool(table.column(".*xpx"))
    rows.reading.coordinates = "image" if in_pixels else "image-fraction-up" if is_core else "image-fraction"
    # A position that is flagged as off the surface must not pass for one on it.
    seems_on = in_pixels | (numbers["x"].between(0, 1) & numbers["y"].between(0, 1))
    is_off = rows.matches("on surface", "false|falsch|0([.,]0*)?") & seems_on
    numbers.loc[is_off | (numbers.get("confidence", 1) < _LEAST_CONFIDENCE), ["x", "y"]] = np.nan
    if not rows.has("duration"):
        rows.numbers = numbers.rename(columns={"x": "gaze x", "y": "gaze y"})
    elif rows.has("id") and rows.has("onset"):  # Core repeats a fixation for each frame of the scene video.
        fixation = pd.factorize(rows.groups("participant", "part", "id"))[0]
        numbers[["x", "y"]] = numbers[["x", "y"]].groupby(fixation).transform("mean")
        rows.take(np.argsort(fixation, kind="stable"))


PUPIL_LABS = Layout(
    name="Pupil Labs",
    signs=(_ON_SURFACE,),
    text={
        "participant": f"{LABEL_ROLES['participant']} wearer(name)? recordingid",
        "recording": "recordingid",
        "part": "sectionid",
        "id": "fixationid id",
        "on surface": _ON_SURFACE,
    },
    numbers=both_axes(
        "", "(fixation|gazeposition(onsurface|inreferenceimage)){0}(normalized|px)|normpos{0}|{0}norm"
    )
    | {"onset": "starttimestamp(ns)?", "duration": "duration(ms)?"}
    | {"time": "timestampns gazetimestamp", "confidence": "confidence"},
    measures="world|[xy]scaled|endtimestamp|dispersion|blinkid|(start|end)frame|azimuth|elevation",
    needed=("x", "y"),
    units_ms={"onset": 1_000, "time": 1_000},  # Core's. The others name theirs.
    has_running_clock=True,
    adjust=_pupil_labs,
)

_BEGAZE_TEXT = {"stimulus": "stimulus", "group of events": "categorygroup"}
_BEGAZE_MEASURES = (
    "(trial|export)(start|end)|color|trackingratio|category|index|event|fixation|saccade|blink|aoi|pupil|mouse|scroll"
    "|timeofday|gazevector|eyeposition|annotation|content|port|timetofirst|appearance|visibletime|video"
)


def _begaze(rows: Rows, _table: Table) -> None:
    rows.keep(rows.matches("group of events", "eye|"), "without gaze")
    rows.blank_stimulus(rows.matches("stimulus", "noimage|-"))


BEGAZE_EVENTS = Layout(
    name="BeGaze event statistics",
    signs=("fixationpositionxpx", "event(start|duration).*"),
    text=_BEGAZE_TEXT | {"kind": "category", "eye": "eyelr"},
    numbers=both_axes("", "fixationposition{0}px")
    | {
        "onset": "eventstarttrialtimems eventstart.*",
        "duration": "eventdurationms",
        "end": "eventendtrialtimems",
    },
    measures=_BEGAZE_MEASURES,
    adjust=_begaze,
)
BEGAZE_SAMPLES = Layout(
    name="BeGaze raw data",
    signs=("pointofregard.*xpx", "recordingtimems"),
    text=_BEGAZE_TEXT,
    numbers={"time": "recordingtimems"}
    | both_axes("left", "pointofregardleft{0}px")
    | both_axes("right", "pointofregardright{0}px")
    | both_axes("gaze", "pointofregardbinocular{0}px"),
    measures=_BEGAZE_MEASURES,
    has_running_clock=True,
    adjust=_begaze,
)


def _imotions(rows: Rows, table: Table) -> None:
    facts = table.facts
    for name, fact in (
        ("participant", "respondentname"),
        ("group", "respondentgroup"),
        ("gender", "respondentgender"),
    ):
        if name not in rows.labels and facts.get(fact):
            rows.set_label(name, facts[fact].split("\t")[0])
    if "imotionsversion" in facts:
        rows.reading.learn(software=f"iMotions {facts['imotionsversion']}")
    starts, ends = rows.matches("event", "startmedia"), rows.matches("event", "endmedia")
    if starts.any():  # A slide begins a little before its picture.
        rows.text["part"] = pd.Categorical(np.cumsum(starts))
        rows.blank_stimulus(~pd.Series(np.where(starts | ends, starts, np.nan)).ffill().eq(1).to_numpy())
    # Other sensors have rows of their own. The tracker writes -1 where it found no eye.
    has_gaze = rows.numbers.filter(["left x", "right x"]).notna().any(axis=1)
    rows.keep(has_gaze if has_gaze.any() else rows.matches("event", ""), "without gaze")


IMOTIONS = Layout(
    name="iMotions",
    signs=(
        "sourcestimuliname|stimuluslabel|stimulusname",
        "etgaze(left|right)x|gazex|fixationx",
        "row|studyname|sourcestimuliname",
    ),
    text={
        "participant": "respondent(name)? name",
        "stimulus": "sourcestimuliname stimuluslabel stimulusname",
        "id": "fixationindex fixationseq fixationindexbystimulus",
        "event": "slideevent",
    },
    numbers=both_axes("", "fixation{0}")
    | both_axes("gaze", "gaze{0}")
    | both_axes("left", "(et)?gazeleft{0}")
    | both_axes("right", "(et)?gazeright{0}")
    | {"onset": "fixationstart", "duration": "fixationduration", "end": "fixationend"}
    | {"time": "timestamp", "zero": "stimulusstart"},
    measures="row$|et[a-z]{4}|eventsource|stim(type|ulusdur|ulusend)|duration|collectionphase|fixation|saccade|gaze|aoi"
    "|interpolated|pupil|distance|camera|validity|blink|studyname|exportdate|utc|mediatime|timesignal|dwell|truncation"
    "|inputevent|data$|samplenumber|marker|.*annotation",
    has_running_clock=True,
    adjust=_imotions,
)


def _e_prime(rows: Rows, _table: Table) -> None:
    for eye in ("left", "right"):
        if rows.has(f"{eye} x"):
            is_lost = rows.matches(f"{eye} validity", "[234]") | rows.matches(f"{eye} is valid", "0")
            rows.numbers.loc[is_lost, f"{eye} x"] = np.nan
    objects = [name for name in rows.text.get("object", pd.Series()).unique() if name]
    if len(objects) > 1:  # A trial shows a cross, the picture, a question, and so on.
        pattern = rows.reading.settings.image_onset or "(?i)stim|image|picture|scene|photo"
        shown = [name for name in objects if re.search(pattern, name)]
        if not shown:
            raise rows.reading.refusal(
                f"which of the objects {listed(objects)} shows the picture? Say so with --image-onset PATTERN."
            )
        rows.reading.notes.append(f"The picture is taken to be shown by {listed(shown)}.")
        rows.keep(rows.text["object"].isin(shown), NO_PICTURE)


E_PRIME = Layout(
    name="E-Prime gaze data",
    signs=("xgazepos(left|right)eye|gazepointpositiondisplayx.*",),
    text={"stimulus": LABEL_ROLES["stimulus"], "object": "currentobject"}
    | {f"{eye} validity": f"validity{eye}eye" for eye in ("left", "right")}
    | {f"{eye} is valid": f"gazepointvalidity{eye}eye" for eye in ("left", "right")},
    numbers={"time": "tettime rttimemicro rttime"}
    | both_axes("left", "{0}gazeposlefteye gazepointpositiondisplay{0}lefteye")
    | both_axes("right", "{0}gazeposrighteye gazepointpositiondisplay{0}righteye"),
    measures="id$|rttime|cursor|timestamp|.*(left|right)eye$|(left|right)eye|gaze|pupil|aoi|component|devicetime|systemtime",
    needed=("time",),
    coordinates="fraction",
    has_running_clock=True,
    adjust=_e_prime,
)

# The first that fits a table reads it.
TRACKER_LAYOUTS = (
    DATA_VIEWER_FIXATIONS,
    DATA_VIEWER_SAMPLES,
    GAZEPOINT,
    PUPIL_LABS,
    BEGAZE_EVENTS,
    BEGAZE_SAMPLES,
    IMOTIONS,
    E_PRIME,
    tobii.METRICS,
    tobii.DATA_EXPORT,
)
