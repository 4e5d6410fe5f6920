"""ParticipantIntercepts of real recordings and of labs' own tables, which a simulated export lacks."""

import numpy as np
import pandas as pd
import pytest

from analysis import GazediffError, study_from_table
from tests.importing.made_up import PRO_LAB, asc, block, rows, session
from tests.support import columns_of

SIZE = {"size_px": (1000, 800)}


def pygaze_log(messages):
    """Ten samples, or 100 ms, at each of x = 100, 200, ... A message goes before the sample with its number."""
    lines = []
    for n in range(60):
        lines += [(7_000 + 10 * n, text) for text in messages.get(n, [])]
        lines.append((7_000 + 10 * n, "", *[100 + n // 10 * 100, 250, 1] * 2))
    header = "TimeStamp|Event|GazePointXLeft|GazePointYLeft|ValidityLeft|GazePointX|GazePointY|ValidityRight"
    return {"p.tsv": "pygaze initiation report start\ndisplay resolution: 1000x800\n" + rows(header, *lines)}


def test_an_empty_message_is_no_damage(load):
    study = load(pygaze_log({40: ["start_trial", ""]}), **SIZE)
    assert columns_of(study, "x", "onset") == [[500, 0], [600, 100]]
    with pytest.raises(GazediffError, match="cut short"):
        load({"p.tsv": pygaze_log({})["p.tsv"] + "7600\t"}, **SIZE)


def test_a_slideshow_names_its_pictures_and_says_when_they_came_and_went(load):
    messages = {}
    for first, name in ((0, "old oak.png"), (30, "elm.png")):
        messages[first] = [f"TRIALSTART {first}", f"IMAGENAME {name}"]
        messages |= {first + 10: ["image online at 12"], first + 20: ["image offline at 13"]}
    assert columns_of(load(pygaze_log(messages), **SIZE), "stimulus", "x", "onset", "duration") == [
        ["old oak.png", 200, 0, 100],
        ["elm.png", 500, 0, 100],
    ]


def test_a_name_sent_ahead_of_its_trial_does_not_go_to_the_one_before(load):
    messages = {5: ["image oak.png"], 10: ["start_trial"], 25: ["image elm.png"], 30: ["start_trial"]}
    assert list(load(pygaze_log(messages), **SIZE).trials["stimulus"]) == ["canvas"] * 2


def test_an_asc_may_name_its_pictures_in_a_message_of_its_own(load):
    blocks = [
        block(start, [("R", 100, 400, 300)], before=["TRIALID"], during=[(900, f"stimulus: {name}")])
        for start, name in ((10_000, "oak.png"), (20_000, "elm.png"))
    ]
    study = load({"p.asc": asc(*blocks)}, **SIZE)
    assert columns_of(study, "stimulus", "onset") == [["oak.png", 100], ["elm.png", 100]]


def smi_samples(*parts):
    """Each part is a message, or a place that is looked at for 200 ms."""
    lines, time_us = [], 1_000_000
    for part in parts:
        if isinstance(part, str):
            lines.append((time_us, "MSG", 1, f"# Message: {part}"))
        else:
            lines += [(time_us + 20_000 * n, "SMP", 1, *part) for n in range(10)]
            time_us += 200_000
    header = "Time|Type|Trial|L POR X [px]|L POR Y [px]"
    return {"p.txt": "## Calibration Area:\t1000\t800\n" + rows(header, *lines)}


def test_smis_search_for_the_eyes_is_no_fixation_in_the_corner(load):
    study = load(smi_samples("oak.png", (0.07, "0.00"), (300, 250)), **SIZE)
    assert columns_of(study, "x", "onset") == [[300, 200]]


def test_a_film_ends_the_picture_before_it(load):
    files = smi_samples("oak.png", (300, 250), "funny clip.avi", (500, 250), "elm.png", (700, 250))
    assert columns_of(load(files, **SIZE), "stimulus", "x") == [["oak.png", 300], ["elm.png", 700]]


@pytest.mark.parametrize("sign", ["sensor", "snapshot"])
def test_tobiis_glasses_are_refused_without_their_3d_columns_too(load, sign):
    table = pd.DataFrame({"Recording timestamp": range(0, 200, 20), "Sensor": "Eye Tracker"})
    table[["Eye movement type", "Eye movement type index", "Gaze event duration"]] = "Fixation", 1, 200
    table[["Fixation point X", "Fixation point Y"]] = 900, 600
    if sign == "sensor":
        table.loc[3, "Sensor"] = "Gyroscope"
    else:
        table[["Mapped fixation X [shelf]", "Mapped fixation Y [shelf]"]] = 120, 70
    with pytest.raises(GazediffError, match="scene camera") as refusal:
        study_from_table(table, **SIZE)
    if sign == "snapshot":
        columns = {axis: f"mapped fixation {axis} [shelf]" for axis in "xy"}
        assert f'--map y="{columns["y"]}"' in str(refusal.value)
        study = study_from_table(table, columns=columns, **SIZE)
        assert columns_of(study, "x", "y", "duration") == [[120, 70, 200]]


def test_several_recordings_in_one_table_are_not_taken_for_one_person():
    table = pd.DataFrame({"source": ["a.asc", "a.asc", "b.asc", "b.asc"], "x": [10, 20, 30, 40], "y": 50})
    with pytest.raises(GazediffError, match='--map participant="source"'):
        study_from_table(table, **SIZE)
    for role, people in (("participant", 2), ("session", 1)):
        trials = study_from_table(table, columns={role: "source"}, **SIZE).trials
        assert (len(trials), trials["participant"].nunique()) == (2, people)


@pytest.mark.parametrize("name", ["time", "start", "onset"])
def test_a_few_overlaps_are_cut_only_on_a_clock_that_goes_with_the_durations(name):
    rng = np.random.default_rng(0)
    duration_ms = rng.integers(100, 400, 60)
    table = pd.DataFrame({"x": rng.integers(1, 999, 60), "y": 50, "duration": duration_ms})
    true_ms = 5 + np.cumsum(duration_ms + 30) - duration_ms - 30
    table.loc[[7, 31], "duration"] = 600

    cut = study_from_table(table.assign(**{name: true_ms}), **SIZE)
    assert cut.fixations["duration"][7] == duration_ms[7] + 30
    for steps_ms in (np.full(60, 450), rng.integers(400, 550, 60)):
        other = table.assign(**{name: np.cumsum(steps_ms)})
        with pytest.raises(GazediffError, match=f'--map detail="{name}"'):
            study_from_table(other, **SIZE)
    assert study_from_table(other, columns={"detail": name}, **SIZE).fixations["duration"][7] == 600
    assert study_from_table(other, columns={"onset": name}, **SIZE).fixations["duration"][7] == steps_ms[8]


@pytest.mark.parametrize("start", ["START\t10000", "START\t20000"])
def test_an_asc_that_lost_a_start_line_loses_no_trial(load, start):
    with pytest.raises(GazediffError, match=f"ends at {start[6]}1000 has no START"):
        load({"p.asc": session().replace(start, f"?{start}")}, size_px=(600, 400))


def test_a_word_among_the_fixation_indices_makes_no_fixation(load):
    with pytest.raises(GazediffError, match="line 7: '#REF!' in column 'eye movement type index'"):
        load({"p.tsv": PRO_LAB.replace("\t60\t2\t", "\t60\t#REF!\t", 1)}, size_px=(600, 400))
