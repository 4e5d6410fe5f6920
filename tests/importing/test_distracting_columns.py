"""One more column in a clean file gives the same study or a refusal, never another study."""

import numpy as np
import pandas as pd
import pytest

from analysis import GazediffError, study_from_table
from tests.importing.writers import SCREEN_PX, TABLES, random_study, samples_of

STUDY = random_study(11).query("participant <= 'P2'")
NAMES = {
    "sample number": "sample|start|end|index|id|n|frame|time|t|onset|event_id|number|count|row",
    "message": "message|msg|user|event|label|type|marker|note|user_data|phase|annotation",
    "flag": "first_last|flag|half|phase|valid|in_aoi|eye|side|type|part|block|response",
    "second clock": "time|timestamp|t|start|start_time|onset|end|offset|system_time|clock|trial_start|time_ms",
}


def renamed(table, names):
    return table[list(names)].rename(columns=names)


def titta(study):
    names = {"participant": "participant", "stimulus": "image", "trial": "trial", "us": "system_time_stamp"}
    names |= {"u": "left_gaze_point_on_display_area_x", "v": "left_gaze_point_on_display_area_y"}
    return renamed(samples_of(study).eval("us = 1000 * now"), names)


def i2mc(study):
    names = {"participant": "participant", "stimulus": "image", "onset": "startT", "end": "endT"}
    return renamed(
        study.eval("end = onset + duration"), names | {"duration": "dur", "x": "xpos", "y": "ypos"}
    )


def pygaze(study):
    samples = samples_of(study.query("participant == 'P1'"))
    lines = []
    for _, trial in samples.groupby("trial"):
        lines.append((trial["now"].iloc[0], "start_trial", *[""] * 5))
        lines += [(each.now, "", each.x, each.y, 1, each.x, each.y) for each in trial.itertuples()]
    header = "TimeStamp|Event|GazePointXLeft|GazePointYLeft|ValidityRight|GazePointX|GazePointY"
    return pd.DataFrame(lines, columns=header.split("|"))


def once(study):
    """Each image's first viewing alone, as a table without trial numbers or a clock must have it."""
    return study[study["trial"] == study.groupby(["participant", "stimulus"])["trial"].transform("min")]


FORMATS = TABLES | {
    "Titta": titta,
    "I2MC": i2mc,
    "PyGaze": pygaze,
    "plain without trials": lambda study: TABLES["plain"](study).drop(columns="trial"),
    "plain without onsets": lambda study: TABLES["plain"](study).drop(columns="onset"),
    "plain without either": lambda study: TABLES["plain"](once(study)).drop(columns=["trial", "onset"]),
    "samples without trials": lambda study: TABLES["plain samples"](once(study)).drop(columns="trial"),
    "Data Viewer without onsets": lambda study: TABLES["Data Viewer fixations"](once(study)).drop(
        columns="CURRENT_FIX_START"
    ),
}


def distraction(kind, table, rng):
    """Values that follow the table's trials, as real ones do."""
    keys = table.filter(
        regex="(?i)subj|partic|label|respondent|_name|trial|pic$|image|stimul|media|section|interval"
    )
    trial = (keys.fillna("") != keys.fillna("").shift()).any(axis=1).cumsum()
    place, length = trial.groupby(trial).cumcount(), trial.groupby(trial).transform("size")
    if kind == "sample number":
        return [place, pd.Series(range(len(table))), 137 * place][rng.integers(3)]
    if kind == "message":
        texts = np.where(
            place == 0, "trial begins", np.where(place == length - 1, "key pressed", rng.choice(["", "0"]))
        )
        return pd.Series(texts)
    if kind == "flag":
        first_last = (place == 0) + 2 * (place == length - 1)
        return [first_last, 2 * place // length, place % 2, pd.Series(rng.integers(2, size=len(table)))][
            rng.integers(4)
        ]
    return (1.6e9 + 7 * trial + 0.211 * place) * rng.choice([1, 1_000])


def outcome(table):
    study = study_from_table(table, size_px=SCREEN_PX, screen_px=SCREEN_PX)
    fixations = study.fixations.assign(trial=study.trial_id)
    assert len(study.recorded) == fixations["trial"].nunique()
    return fixations.filter(["participant", "stimulus", "trial", "x", "y", "onset", "duration"])


def require_harmless(table, clean, added):
    """All columns at once, to save time. If that is refused, each by itself."""
    try:
        found = outcome(table.assign(**added))
    except GazediffError:
        for name in added if len(added) > 1 else ():
            require_harmless(table, clean, {name: added[name]})
        return
    # A table without times gains them from a column that is named so, if nothing in it says otherwise.
    assert found[list(clean)].astype(object).equals(clean.astype(object)), list(added)


@pytest.mark.parametrize("name", FORMATS)
def test_a_distracting_column_changes_nothing_or_is_refused(name):
    table, rng = FORMATS[name](STUDY).reset_index(drop=True), np.random.default_rng(list(name.encode()))
    added = {}
    for kind, names in NAMES.items():
        free = [each for each in names.split("|") if each not in [*table.columns.str.lower(), *added]]
        added[str(rng.choice(free))] = distraction(kind, table, rng)
    require_harmless(table, outcome(table), added)
