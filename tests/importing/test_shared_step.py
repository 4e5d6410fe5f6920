"""What is decided alike for every table: participants, trials, fixations, clocks and lost gaze."""

import unicodedata

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from analysis import Detector, GazediffError, import_study, quality_of, save_study, study_from_table
from analysis._base.interface import PYTHON, worded_for
from analysis.study.summary import describe_study
from tests.importing.made_up import DATA_VIEWER, GAZEPOINT, PRO_LAB, rows, session
from tests.support import columns_of, table_of, within

SIZE = {"size_px": (800, 600)}


@pytest.fixture
def read(load):
    return lambda header, *lines, **settings: load({"t.csv": rows(header, *lines)}, **(SIZE | settings))


@pytest.mark.parametrize(
    ("header", "lines"),
    [
        ("start|duration", [(700_000, 200), (700_230, 300), (709_000, 250), (709_280, 220)]),
        ("start|duration", [(0, 200), (230, 300), (4_000, 250), (4_280, 220)]),
        ("start_time|duration_ms", [(31.0, 200), (31.23, 300), (75.5, 250), (75.78, 220)]),
        ("onset|duration", [(0, 0.2), (0.23, 0.3), (0, 0.25), (0.28, 0.22)]),
        ("onset [us]|dur (s)", [(0, 0.2), (230_000, 0.3), (0, 0.25), (280_000, 0.22)]),
        ("fix_start|fix_end", [(0, 200), (230, 530), (0, 250), (280, 500)]),
        ("time|duration", [(0, 200), (230, 300), (0, 250), (280, 220)]),
        (
            "image_onset|onset|duration",
            [(9e4, 9e4, 200), (9e4, 90_230, 300), (1e5, 1e5, 250), (1e5, 100_280, 220)],
        ),
    ],
)
def test_times_become_milliseconds_from_the_picture(read, header, lines):
    study = read(f"trial|x|y|{header}", *((1 + n // 2, 10 + n, 20, *line) for n, line in enumerate(lines)))
    assert columns_of(study, "onset", "duration") == [[0, 200], [230, 300], [0, 250], [280, 220]]
    assert study.factors == []


def test_a_unit_in_a_name_outranks_the_one_for_the_table(read):
    study = read("x|y|start|duration_ms", (5, 5, 0.1, 200), (9, 9, 0.4, 300), time_unit="s")
    assert columns_of(study, "onset", "duration") == [[100, 200], [400, 300]]


def test_late_first_fixations_are_not_taken_for_a_sessions_clock(read):
    lines = [(trial, 10 + n, 20, 2_400 + 300 * n + 50 * trial, 250) for trial in (1, 2, 3) for n in range(3)]
    assert read("trial|x|y|onset|duration", *lines).fixations["onset"].min() == 2_450


def test_factors_with_the_names_of_roles_stay_factors(read):
    lines = [
        (t, 5 + t, 5, 0, 200, *labels)
        for t, labels in enumerate([("pre", "sad", "fixation"), ("post", "glad", "saccade")])
    ]
    assert read("trial|x|y|onset|duration|time|end|type", *lines).factors == ["time", "end", "type"]


@pytest.mark.parametrize("slip", ["SOUND", "sound.", "\uff53ound"])
def test_one_slip_in_a_label_makes_no_level(read, slip):
    lines = [(level, 10 + n, 5) for n, level in enumerate(["sound", slip, "sound", "sound", "quiet"])]
    assert read("condition|x|y", *lines).levels("condition") == ["quiet", "sound"]


def test_a_column_of_single_fixations_makes_no_trials_and_no_factor(read):
    study = read(
        "aoi|x|y|onset|duration", *((aoi, 10 + n, 5, 300 * n, 250) for n, aoi in enumerate("aabbbacc"))
    )
    assert quality_of(study).trials["fixations"].tolist() == [8]
    assert "There is no factor" in describe_study(study)[1]


def test_an_image_seen_twice_without_trial_numbers_is_two_trials(read):
    study = read("x|y|onset|duration", *((10 + 90 * n, 5, 300 * (n % 3), 250) for n in range(6)))
    assert study.fixations["trial"].tolist() == list("111222")


def test_an_image_that_comes_back_on_the_sessions_clock_is_another_trial(read):
    lines = [(image, 10 + n, 5, 60_000 + 2_500 * (n // 2) + 300 * n, 250) for n, image in enumerate("aabbaa")]
    assert columns_of(read("image|x|y|onset|duration", *lines), "trial", "onset")[3:] == [
        ["2", 300],
        ["3", 0],
        ["3", 300],
    ]


@pytest.mark.parametrize(("left", "right"), [("L", "R"), ("left", "RIGHT"), (0, 1)])
def test_two_eyes_are_never_pooled(read, left, right):
    lines = [
        (eye, x + shift, 5, onset, 200)
        for x, onset in ((100, 0), (300, 250))
        for eye, shift in ((left, 0), (right, 4))
    ]
    assert columns_of(read("eye|x|y|onset|duration", *lines), "x") == [[100], [300]]
    assert columns_of(read("side|x|y|onset|duration", *lines, eye="right", columns={"eye": "side"}), "x") == [
        [104],
        [304],
    ]


@pytest.mark.parametrize(
    "order", [[0, 1, 2, 3, 4, 5], [0, 2, 4, 1, 3, 5]], ids=["interleaved", "eye after eye"]
)
def test_overlapping_fixations_are_refused_with_the_cure(read, order):
    lines = [(x + shift, 5, x + shift, 90) for x in (100, 200, 300) for shift in (0, 4)]
    with pytest.raises(GazediffError, match=r"overlap in time.*--map eye=COLUMN"):
        read("x|y|onset|duration", *(lines[n] for n in order))


def test_a_fixation_that_runs_into_the_next_ends_there(read):
    study = read(
        "x|y|onset|duration",
        (1, 5, 0, 900),
        (2, 5, 200, 200),
        (3, 5, 450, 300),
        (4, 5, 700, 99),
        (5, 5, 850, 99),
    )
    assert columns_of(study, "onset", "duration")[:3] == [[0, 200], [200, 200], [450, 250]]
    assert study.recorded["early_ms"].tolist() == [700]


def test_rows_that_repeat_a_fixation_count_once_or_are_refused(read):
    lines = [(n, 100 * n, 50, 250) for n in (1, 2) for _ in range(4)]
    assert len(read("fixation_index|x|y|duration", *lines).fixations) == 2
    with pytest.raises(GazediffError, match="8 rows repeat 2 fixations"):
        read("x|y|duration", *(line[1:] for line in lines))


def test_other_events_are_counted_and_blinks_are_lost_time(read):
    kinds = [("Saccade", 0, 40), ("Fixation", 40, 200), ("Blink", 240, 100), ("Fixation", 340, 60)]
    study = read("event|onset|duration|x|y", *((*each, 10 + n, 20) for n, each in enumerate(kinds)))
    assert (columns_of(study, "x"), study.factors) == ([[11], [13]], [])
    assert study.accounts[0].left_out == {"of other events than fixations": 2}
    assert quality_of(study).trials["lost"].tolist() == [0.25]


def test_a_column_that_flags_fixations_picks_them(read):
    assert columns_of(read("is_fixation|x|y", (True, 5, 5), (False, 6, 6), (True, 7, 7)), "x") == [[5], [7]]


@pytest.mark.parametrize("coordinates", ["image", "centred"])
@pytest.mark.parametrize("code", [-1, 1e8, -32768, 0, -9999, "NaN", "-1.#IND"])
def test_codes_for_lost_gaze_are_no_fixations(read, code, coordinates):
    lines = [(20 * n, *((code, code) if 10 <= n < 20 else (100, 50))) for n in range(30)]
    study = read("time|x|y", *lines, coordinates=coordinates)
    assert (columns_of(study, "onset"), study.samples.lost.tolist()) == ([[0], [400]], [10])


def test_the_pictures_corner_is_a_place_and_the_screens_is_lost_gaze(read):
    study = read("x|y", (560, 240), (0, 0), (900, 500), screen_px=(1920, 1080))
    assert (study.blank.tolist(), columns_of(study, "x", "y")[0]) == ([False, True, False], [0, 0])


def test_samples_before_the_picture_only_show_where_the_trial_began(read):
    study = read("time|x|y", *((time, 100 if time < 100 else 300, 50) for time in range(-200, 300, 20)))
    assert columns_of(study, "onset", "duration") == [[0, 100], [100, 200]]
    assert study.recorded[["shown_ms", "early_ms", "start_x"]].to_numpy().tolist() == [[300, 200, 100]]
    assert study.accounts[0].left_out == {"outside the picture's time": 10}


def test_screen_pixels_do_not_pass_for_image_pixels():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal((960, 540), 150, (300, 2)), columns=["x", "y"])
    with pytest.raises(GazediffError, match=r"centred on a screen of .*--screen WxH.*--coordinates image"):
        study_from_table(table, size_px=(1024, 768))
    assert study_from_table(table, size_px=(1024, 768), coordinates="image").off_image.mean() > 0.3
    stray = pd.DataFrame(rng.normal((512, 384), 350, (300, 2)), columns=["x", "y"])
    assert study_from_table(stray, size_px=(1024, 768)).off_image.mean() > 0.3


def test_a_table_without_a_header_takes_columns_by_number(load):
    files = {"t.txt": "P1 harbour 100 120\nP1  harbour  400  320\n"}
    with pytest.raises(GazediffError, match=r"has no header.*by number"):
        load(files, **SIZE)
    study = load(files, columns={"participant": 1, "stimulus": 2, "x": 3, "y": "4"}, **SIZE)
    assert study.fixations.to_numpy().tolist() == [["P1", "harbour", 100, 120], ["P1", "harbour", 400, 320]]


@pytest.mark.parametrize("text", ["x,y\n5,5\n", DATA_VIEWER, GAZEPOINT, PRO_LAB, session()], ids=range(5))
@pytest.mark.parametrize("role", ["participant", "condition", "x", "duration"])
def test_a_map_that_cannot_be_obeyed_is_refused(load, text, role):
    with pytest.raises(GazediffError, match="no column 'nowhere' to map"):
        load({"export": text}, size_px=(600, 400), screen_px=(1000, 800), columns={role: "nowhere"})


def test_a_map_is_obeyed_in_a_trackers_table(load):
    lines = [
        (2_500 + 150 * n, "a.jpg", 1 + n % 2, 120, 100 + n, 50, *labels)
        for n, labels in enumerate([("p1", "day")] * 2 + [("p2", "night")] * 2)
    ]
    text = rows(
        "Timestamp|StimuliName|FixationIndex|FixationDuration|MappedFixationPointX|MappedFixationPointY|who|v",
        *lines,
    )
    study = load({"list.tsv": text}, columns={"participant": "who", "condition": "v"}, **SIZE)
    assert columns_of(study, "participant", "condition", "onset")[1:3] == [
        ["p1", "day", 150],
        ["p2", "night", 0],
    ]
    assert len(load({"list.tsv": text}, **SIZE).fixations) == 4


def test_mapping_a_trackers_samples_detects_fixations_in_them(load):
    columns = {"x": "Gaze point X [DACS px]", "y": "Gaze point Y [DACS px]"}
    study = load({"export": PRO_LAB}, size_px=(600, 400), columns=columns)
    assert (study.detector, columns_of(study, "x", "duration")) == (Detector(), [[100.5, 100]] * 2)


def test_gazepoints_samples_can_be_mapped_in_place_of_its_fixations(load):
    study = load({"export": GAZEPOINT}, columns={"x": "BPOGX", "y": "BPOGY"}, **SIZE)
    assert (study.detector, columns_of(study, "x", "y", "duration")) == (Detector(), [[240, 150, 120]] * 2)


def test_a_participants_files_with_the_same_trials_are_sessions(load):
    first, second = (rows("participant|trial|x|y", ("P1", 1, x, 5), ("P1", 1, x + 1, 5)) for x in (10, 50))
    assert load({"a.csv": first, "b.csv": second}, **SIZE).fixations["session"].tolist() == list("1122")
    with pytest.raises(GazediffError, match=r"b\.csv: each fixation .* appears twice"):
        load({"a.csv": first, "b.csv": first}, **SIZE)


def test_accents_match_however_they_are_stored(load, tmp_path):
    decomposed = unicodedata.normalize("NFD", "café")
    Image.new("RGB", (60, 40)).save(tmp_path / f"{decomposed}.png")
    files = {f"{decomposed}.csv": rows("stimulus|x|y", ("café", 5, 5), (decomposed, 6, 6))}
    study = load(files, "participant,group\ncafé,a\n", stimuli=tmp_path)
    assert (list(study.stimuli), study.groups("group")) == (["café"], {"café": "a"})


def test_a_data_frame_becomes_a_study_that_can_be_saved(tmp_path):
    Image.new("RGB", (600, 400)).save(tmp_path / "scene.png")
    table = table_of(within(2, 2)).rename(columns={"x": "across"}).set_index("participant")
    table["across"] = table["across"].astype(np.float32).mask(table["onset"] == 0)
    study = study_from_table(
        table, stimuli=str(tmp_path), px_per_degree=np.float32(20), columns={"x": "across"}
    )
    assert (study.folder, study.levels("participant"), study.blank.sum()) == (None, ["P0", "P1"], 8)
    assert save_study(study, tmp_path / "study").fingerprint == study.fingerprint
    assert (
        study_from_table(table_of(within(1, 1)), size_px=np.array([600, 400])).stimuli["scene"].width_px
        == 600
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"size_px": "600x400"}, r"size_px must be \(width, height\)"),
        ({"size_px": (600.5, 400)}, "size_px must be"),
        ({"size_px": (0, 400)}, "size_px must lie between"),
        ({"px_per_degree": "many"}, "px_per_degree must be a number"),
        ({"eye": "middle"}, "eye must be one of 'auto', 'left', 'right', not 'middle'"),
        ({"placement": (0, 0, -1, 5)}, "placement must be one of"),
        ({"columns": "x"}, "columns must be a dictionary"),
        ({"detector": "best"}, "detector must be a Detector"),
        ({"stimuli": 3}, "stimuli must be the path"),
        ({"size": (600, 400)}, "no setting 'size'.*'size_px'"),
    ],
)
@worded_for(PYTHON)
def test_a_wrong_setting_is_named_with_what_is_allowed(tmp_path, settings, message):
    with pytest.raises(GazediffError, match=message):
        study_from_table(table_of(within(1, 1)), **settings)
    with pytest.raises(GazediffError, match=message):
        import_study("files", tmp_path, **settings)


@worded_for(PYTHON)
def test_wrong_data_are_named(tmp_path):
    table = table_of(within(1, 1))
    for call, message in (
        (lambda: study_from_table("t.csv"), "frame must be a pandas DataFrame"),
        (lambda: study_from_table(table.assign(x="left"), **SIZE), "frame, row 1, column 'x'"),
        (lambda: study_from_table(table.head(0), **SIZE), "no rows"),
        (lambda: study_from_table(table), "size_px"),
        (lambda: import_study(table, tmp_path), "use study_from_table"),
        (lambda: import_study(7, tmp_path), "files must be a path"),
        (lambda: import_study("t.csv", None), "out must be the path"),
    ):
        with pytest.raises(GazediffError, match=message):
            call()
