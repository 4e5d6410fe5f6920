"""Small tracker files of our own making."""

import gzip
import io
import json

import h5py
import numpy as np
import pandas as pd


def block(start, fixations, eyes="RIGHT", before=(), during=(), after=(), samples=()):
    """One second of recording. A fixation is (eye, onset, x, y), and lasts 200 ms."""
    return [
        *(f"MSG\t{start - 20} {text}" for text in before),
        f"MSG\t{start - 1} GAZE_COORDS 0.00 0.00 999.00 799.00",
        f"START\t{start} \t{eyes}\tSAMPLES\tEVENTS",
        f"EVENTS\tGAZE\t{eyes}\tRATE\t1000.00",
        f"SAMPLES\tGAZE\t{eyes}\tRATE\t1000.00",
        *(f"MSG\t{start + at} {text}" for at, text in during),
        *(f"{start + at}\t{rest}" for at, rest in samples),
        *(
            f"EFIX {eye}   {start + at}\t{start + at + 199}\t200\t  {x}\t  {y}\t   900"
            for eye, at, x, y in fixations
        ),
        f"END\t{start + 1_000} \tSAMPLES\tEVENTS\tRES\t  40.00\t  40.00",
        *(f"MSG\t{start + 1_010} {text}" for text in after),
    ]


def asc(*blocks, date="Tue Feb  9 10:03:34 2021"):
    return "\n".join(
        [
            "** CONVERTED FROM made_up.edf",
            f"** DATE: {date}",
            "**",
            *(line for each in blocks for line in each),
            "",
        ]
    )


def session(shift_px=0, trials=4):
    """Trials on the 600x400 picture `park`, centred on the screen. Even ones lie `shift_px` to the right."""
    return asc(
        *(
            block(
                10_000 * n,
                [
                    ("R", 150 + 250 * k, 400 + shift_px * (n % 2 == 0) + 7 * k + n, 300 + 9 * k)
                    for k in range(3)
                ],
                before=[f"TRIALID {n}"],
                during=[(100, "!V IMGLOAD CENTER images/park.png")],
                samples=[(at, f"  {400 + at / 100}\t  300.0\t  900.0\t...") for at in range(0, 1_000, 20)],
                after=["TRIAL_RESULT 0"],
            )
            for n in range(1, trials + 1)
        )
    )


def rows(header, *lines, separator="\t"):
    return "\n".join(separator.join(map(str, line)) for line in (header.split("|"), *lines)) + "\n"


PRO_LAB = rows(
    "Recording timestamp [ms]|Sensor|Participant name|Recording name|Recording resolution height [px]|"
    "Recording resolution width [px]|Event|Gaze point X [DACS px]|Gaze point Y [DACS px]|Presented Stimulus name|"
    "Presented Media width [px]|Presented Media height [px]|Presented Media position X [DACS px]|"
    "Presented Media position Y [DACS px]|Eye movement type|Eye movement event duration [ms]|"
    "Eye movement type index|Fixation point X [DACS px]|Fixation point Y [DACS px]",
    *(
        (
            time,
            sensor,
            person,
            "R1",
            800,
            1000,
            "",
            "300,5",
            250,
            *(("park", 600, 400, 200, 200) if time else [""] * 5),
            kind,
            60,
            index,
            x,
            250,
        )
        for person in ("P1", "P2")
        for time, sensor, kind, index, x in [
            (0, "Eye Tracker", "Fixation", 1, 300),
            (20, "Eye Tracker", "Fixation", 1, 300),
            (30, "Mouse", "Fixation", 1, 300),
            (40, "Eye Tracker", "Fixation", 1, 300),
            (60, "Eye Tracker", "Saccade", 1, ""),
            (80, "Eye Tracker", "Fixation", 2, 500),
            (100, "Eye Tracker", "Fixation", 2, 500),
        ]
    ),
)
DATA_VIEWER = rows(
    "RECORDING_SESSION_LABEL|TRIAL_INDEX|EYE_USED|CURRENT_FIX_START|CURRENT_FIX_X|CURRENT_FIX_Y|CURRENT_FIX_DURATION|pic|mood",
    *(
        ("s1", trial, eye, start, 300.5, 250, 200, "park.png", ".")
        for trial in (1, 2)
        for eye in ("LEFT", "RIGHT")
        for start in (9, 300)
    ),
)
GAZEPOINT = rows(
    "MEDIA_ID|MEDIA_NAME|TIME(2020/01/01 10:00:00.000)|FPOGX|FPOGY|FPOGS|FPOGD|FPOGID|FPOGV|BPOGX|BPOGY|BPOGV",
    *(
        (medium, "park", n / 50, 0.3 + n / 100, 0.25, 0, n / 50, 1, int(n < 4), 0.3, 0.25, 1)
        for medium in (0, 1)
        for n in range(6)
    ),
    separator=",",
)
PUPIL_CORE = rows(
    "world_timestamp|fixation_id|start_timestamp|duration|norm_pos_x|norm_pos_y|on_surf",
    *((50 + n / 30, 7 + n // 3, 50 + n // 3, 120.5, 0.25, 0.875, "True") for n in range(6)),
    separator=",",
)
SMI_EVENTS = "[BeGaze]\nSubject:\tP9\n\nTable Header for Fixations:\n" + rows(
    "Event Type|Trial|Number|Start|End|Duration|Location X|Location Y",
    ("UserEvent", 1, 1, 5_000_000, "# Message: park.png"),
    *(
        (f"Fixation {eye}", 1, n, 5_000_000 + n * 300_000, 0, 250_000, 300.25, 250)
        for n in (1, 2)
        for eye in "LR"
    ),
)
SMI_SAMPLES = "## [iView]\n## Subject:\tP9\n## Calibration Area:\t1000\t800\n" + rows(
    "Time|Type|Trial|L POR X [px]|L POR Y [px]",
    (1_000_000, "MSG", 1, "# Message: park.png"),
    *((1_000_000 + n * 20_000, "SMP", 1, *((300.25, 250) if n > 4 else (0, 0))) for n in range(15)),
)


def bids(eyes=("right", "left")):
    """Sidecars inherited from the root, a clock in milliseconds, and the origin at the bottom."""
    columns = {
        "SamplingFrequency": 50,
        "StartTime": -1,
        "Columns": ["timestamp", "x_coordinate", "y_coordinate"],
    }
    display = {"ScreenResolution": [1000, 800], "ScreenOrigin": ["bottom", "left"]}
    files = {
        "dataset_description.json": "{}",
        "task-view_physio.json": json.dumps(columns),
        "task-view_events.json": json.dumps({"StimulusPresentation": display}),
        "sub-07/beh/sub-07_task-view_events.tsv": rows(
            "onset|duration|trial_type|stim_file", (0, 0.4, "calm", "img/park.png"), (0.5, 0.1, "rest", "n/a")
        ),
    }
    for number, eye in enumerate(eyes, 1):
        name = f"sub-07/beh/sub-07_task-view_recording-eye{number}_physio"
        lines = (
            f"{7_000 + 20 * n}\t{'n/a' if n == 50 else 300 + 9 * (eye == 'right')}\t550\n" for n in range(100)
        )
        files |= {
            f"{name}.json": json.dumps({"RecordedEye": eye}),
            f"{name}.tsv.gz": gzip.compress("".join(lines).encode(), mtime=0),
        }
    return files


def iohub(conditions=(), messages=(), status=0, code="P1"):
    """Gaze at 50 Hz from second 10 to 13, which steps 100 px right each second. The right eye's is 10 px further."""
    time_s = 10 + np.arange(150) / 50
    x = 100.0 * (time_s // 1 - 11)
    gaze = {"left_gaze_x": x, "left_gaze_y": 50.0, "right_gaze_x": x + 10, "right_gaze_y": 50.0}
    tables = {
        "session_meta_data": [{"code": code}],
        "events/eyetracker/BinocularEyeSampleEvent": {"time": time_s, "status": status} | gaze,
        "events/experiment/MessageEvent": pd.DataFrame([(0.0, "start"), *messages], columns=["time", "text"]),
    }
    if conditions:
        tables["condition_variables/EXP_CV_1"] = conditions
    with h5py.File(content := io.BytesIO(), "w") as file:
        for name, values in tables.items():
            table = pd.DataFrame(values).map(lambda cell: cell.encode() if isinstance(cell, str) else cell)
            texts = dict.fromkeys(table.select_dtypes(object), "S200")
            file[f"data_collection/{name}"] = table.to_records(index=False, column_dtypes=texts)
    return content.getvalue()
