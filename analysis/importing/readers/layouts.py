"""The formats that are tables, as the names of their columns. Some have files of their own."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from analysis._base.errors import listed
from analysis.importing.options import option
from analysis.importing.readers import begaze, pygaze, titta, tobii
from analysis.importing.recording import NO_PICTURE, runs
from analysis.importing.roles import LABEL_ROLES, NUMBER_ROLES, Layout, both_axes
from analysis.importing.table_rows import TableRows
from analysis.importing.tables import TableFile, names_like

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


def _data_viewer(rows: TableRows, _table: TableFile) -> None:
    for name in rows.labels:
        if "." in rows.labels[name].cat.categories:
            rows.set_label(name, rows.labels[name].astype("str").replace(".", ""))
    if rows.matches("trial", r"trial: *\d+").all():
        rows.set_label("trial", rows.labels["trial"].astype("str").str.replace(r"\D", "", regex=True))
    numbers = rows.numbers
    for eye in ("left", "right"):
        if rows.has(f"{eye} blink") and rows.has(f"{eye} x"):
            numbers.loc[numbers[f"{eye} blink"] == 1, f"{eye} x"] = np.nan
    _tell_periods_apart(rows)
    if rows.has("period start") and rows.has("onset"):
        # Onsets count from the trial's start, unless the report was asked to count them from the period's.
        delay_ms = numbers["period start"] - numbers.get("trial start", numbers["period start"])
        length_ms = numbers.get("period end", np.inf) - numbers["period start"]

        def share_within(zero_ms: pd.Series | float) -> float:
            onset_ms = numbers["onset"] - zero_ms
            return ((onset_ms + numbers.get("duration", 0) >= 0) & (onset_ms <= length_ms)).mean()

        numbers["zero"] = delay_ms if share_within(delay_ms) >= share_within(0) else 0.0
        if rows.has("period end") and rows.has("trial start"):
            numbers["until"] = numbers["zero"] + length_ms


def _tell_periods_apart(rows: TableRows) -> None:
    """Each interest period of a trial is a viewing of its own, and their label a factor."""
    label = next(iter(names_like(rows.labels, "iplabel")), "")
    if label and label not in rows.given and rows.labels[label].nunique() == 1:
        del rows.labels[label]
    edges = rows.numbers.reindex(columns=["period start", "period end"])
    period = edges.assign(label=rows.labels.get(label, ""), number=rows.groups("period")).groupby(
        ["label", "number", "period start"], dropna=False
    )
    rows.text["part"] = pd.Categorical(period.ngroup())
    spans = edges.assign(trial=rows.groups("participant", "trial", "stimulus"))
    spans = spans.drop_duplicates().sort_values(["trial", "period start"])
    overlaps = spans["period start"] < spans["period end"].groupby(spans["trial"]).shift()
    if "trial" in rows.labels and overlaps.any():
        raise rows.reading.refusal(
            "two interest periods of one trial overlap, so their fixations would count twice. "
            "Export a report for one of them.",
            overlaps.idxmax(),
        )


_DATA_VIEWER_TEXT = {
    "participant": "recordingsessionlabel datafile",
    "trial": "trialindex triallabel",
    "period": "ipindex",
}
_DATA_VIEWER_MEASURES = (
    "(current|next|previous|last)(fix|sac)|ip(start|end|dur|dwell|fix)|datafile|eye(used|tracked)"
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


def _gazepoint(rows: TableRows, _table: TableFile) -> None:
    if "x" in rows.numbers:
        if not {"duration", "id"} <= {*rows.columns}:
            raise rows.reading.refusal("it has no column for 'duration' (FPOGD) or FPOGID: export both too.")
        rows.text["id"] = (
            rows.text["id"].cat.add_categories("-").mask(rows.matches("fixation valid", "0"), "-")
        )
    if rows.has("gaze x"):
        rows.numbers.loc[rows.matches("gaze valid", "0"), "gaze x"] = np.nan
    rows.take_messages("|0")
    if rows.messages is not None:  # One stays on each row until the next is sent.
        is_new = np.diff(runs(rows.text["message"]), prepend=-1) > 0
        rows.messages = rows.messages[is_new[~rows.matches("message", "|0")]]


GAZEPOINT = Layout(
    name="Gazepoint",
    signs=("fpogx",),
    text={
        "stimulus": "medianame",
        "part": "mediaid",
        "id": "fpogid",
        "fixation valid": "fpogv",
        "gaze valid": "bpogv",
        "message": "user(data)?",
    },
    numbers=both_axes("", "fpog{0}")
    | both_axes("gaze", "bpog{0}")
    | {"onset": "fpogs", "duration": "fpogd", "time": r"time\d*"},
    measures=r"(cnt|time.*|[ablr]pog.|c[xys]|[lr]p(c[xy]|[dsv]|mmv?)|[lr](eye|pupil).|bk.*|dialv?|gsr.*"
    r"|hr[vp]?|ibi|ttl.|pix[sv]|aoi|saccade.*|vidframe|kbs?|web.*)$",
    coordinates="fraction",
    units_ms={"onset": 1_000, "duration": 1_000, "time": 1_000},
    adjust=_gazepoint,
)

_ON_SURFACE = "(fixation|gaze)detected(onsurface|inreferenceimage)|onsu?rf"
_LEAST_CONFIDENCE = 0.6  # Pupil Player's own default


def _pupil_labs(rows: TableRows, table: TableFile) -> None:
    numbers, is_core = rows.numbers, bool(table.column("onsu?rf"))
    in_pixels = bool(table.column(".*xpx"))
    rows.reading.coordinates = "image" if in_pixels else "image-fraction-up" if is_core else "image-fraction"
    # A position that is flagged as off the surface must not pass for one on it.
    seems_on = in_pixels | (numbers["x"].between(0, 1) & numbers["y"].between(0, 1))
    is_off = rows.matches("on surface", "false|falsch|0([.,]0*)?") & seems_on
    numbers.loc[is_off | (numbers.get("confidence", 1) < _LEAST_CONFIDENCE), ["x", "y"]] = np.nan
    if rows.has("zero") and (is_unlisted := numbers["zero"].isna()).any():
        raise rows.refusal("sections.csv lacks this row's section. Download the export again.", is_unlisted)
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
    | {"time": "timestampns gazetimestamp", "confidence": "confidence"}
    | {"zero": "sectionstarttimens", "until": "sectionendtimens"},
    measures="world|[xy]scaled|endtimestamp|dispersion|blinkid|(start|end)frame|azimuth|elevation"
    "|recordingname|starteventname",
    needed=("x", "y"),
    units_ms={"onset": 1_000, "time": 1_000},  # Core's. The others name theirs.
    has_running_clock=True,
    adjust=_pupil_labs,
)


def _imotions(rows: TableRows, table: TableFile) -> None:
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
    # In older versions, the blank screen before a picture bears the picture's name.
    rows.blank_stimulus(rows.matches("slide", ".*interslide"))
    # Other sensors have rows of their own. The tracker writes -1 where it found no eye.
    has_gaze = rows.numbers.filter(["left x", "right x"]).notna().any(axis=1)
    rows.keep(has_gaze if has_gaze.any() else rows.matches("event", ""), "without gaze")
    # Older versions repeat the last gaze on those rows, and list the sensors that have something new.
    is_new = rows.matches("source", r"(.*\|)?ET(\|.*)?")
    if is_new.any():
        rows.keep(is_new, "of other sensors")


def _dates_as_milliseconds(cells: pd.DataFrame, table: TableFile) -> pd.DataFrame:
    """Older versions write the time of day, as in 20200131_235959999."""
    name = table.column("timestamp")
    if not name or not re.fullmatch(r"\d{8}_\d{9}", cells[name].iloc[0]):
        return cells
    written = cells[name].astype("str")
    dates = pd.to_datetime(written, format="%Y%m%d_%H%M%S%f", errors="coerce")
    elapsed_ms = (dates - dates.min()) // pd.Timedelta(1, "ms")
    # What is no date stays, and is refused as no number.
    return cells.assign(**{name: elapsed_ms.astype("str").where(dates.notna(), written).astype("category")})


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
        "slide": "slidetype",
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
    tidy=_dates_as_milliseconds,
    adjust=_imotions,
)
# Newer versions have an EventSource for each sensor.
OLDER_IMOTIONS = replace(
    IMOTIONS,
    text={**IMOTIONS.text, "source": "eventsource"},
    is_its_own=lambda table: table.header.count("eventsource") == 1,
)


def _e_prime(rows: TableRows, _table: TableFile) -> None:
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
                f"which of the objects {listed(objects)} shows the picture? Say so with {option('image_onset')}."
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

REAL_EYE = Layout(
    name="RealEye fixations",
    signs=("fixationpointx", "fixationstartsatms", "itemid|itemfilename"),
    text={
        "participant": "participantid testerid",
        "stimulus": "itemfilename itemid",
        "repetition": "exposurenumber",
    },
    numbers=both_axes("", "fixationpoint{0}")
    | {"onset": "fixationstartsatms", "duration": "fixationdurationms", "end": "fixationendsatms"},
    measures="studyid|item(id|cdn)|saccade|notes",
    needed=("x", "y"),
    coordinates="image-percent",
)

# The first that fits a table reads it.
TRACKER_LAYOUTS = (
    DATA_VIEWER_FIXATIONS,
    DATA_VIEWER_SAMPLES,
    GAZEPOINT,
    PUPIL_LABS,
    begaze.EVENTS,
    begaze.SAMPLES,
    OLDER_IMOTIONS,
    IMOTIONS,
    E_PRIME,
    REAL_EYE,
    pygaze.TOBII,
    pygaze.EYE_TRIBE,
    titta.SAMPLES,
    titta.I2MC_FIXATIONS,
    tobii.METRICS,
    tobii.DATA_EXPORT,
)
