"""Tables with messages among their rows, with the tracker's events on them, or with files beside them."""

import pytest

from analysis import GazediffError, quality_of, saved_rois
from tests.importing.made_up import rows
from tests.support import columns_of

SCREEN = {"size_px": (1000, 500), "screen_px": (1000, 500)}
# Ten samples at each place. The first place is looked at before any trial.
PLACES = [500, 100, 300, 700, 900]
MESSAGES = {10: ["start_trial"], 30: ["var image oak.png", "var mood calm", "stop_trial", "start_trial"]}
MESSAGES[50] = ["var image elm.png", "var mood tense", "stop_trial"]
TRIALS = [
    ["oak.png", "calm", 100, 0, 100],
    ["oak.png", "calm", 300, 100, 100],
    ["elm.png", "tense", 700, 0, 100],
    ["elm.png", "tense", 900, 100, 100],
]
TOBII = "GazePointXLeft|GazePointYLeft|ValidityLeft|GazePointXRight|GazePointYRight|ValidityRight|"
TOBII += "GazePointX|GazePointY"
REPORT = "pygaze initiation report start\ndisplay resolution: 1000x500\npygaze initiation report end\n"


def log(sample, message):
    lines = []
    for n in range(51):
        lines += [message(7_000 + 10 * n, text) for text in MESSAGES.get(n, [])]
        lines += [sample(7_000 + 10 * n, x) for x in PLACES[n // 10 : n // 10 + 1]]
    return lines


def tobii_log():
    lines = log(lambda ms, x: (ms, "", x, 250, 1, x, 250, 1, x, 250), lambda ms, text: (ms, text))
    lines[3:3] = [("pygaze calibration report start",), ("samplerate: 100 Hz",)]
    return REPORT + rows(f"TimeStamp|Event|{TOBII}", *lines)


def eye_tribe_log():
    return rows(
        "timestamp|time|fix|state|rawx|rawy|avgx|avgy|psize",
        ("MSG", "", "", "before the first sample"),
        *log(
            lambda ms, x: ("day", ms, False, 7, x + 9, 240, x, 250, 21),
            lambda ms, text: ("MSG", "day", ms, text),
        ),
    )


@pytest.mark.parametrize("text", [tobii_log(), eye_tribe_log()], ids=["Tobii", "EyeTribe"])
def test_pygaze_logs_are_cut_by_their_messages(load, text):
    study = load({"subject-1.tsv": text}, **SCREEN)
    assert columns_of(study, "stimulus", "mood", "x", "onset", "duration") == TRIALS
    (account,) = study.accounts
    assert account.kept["samples"] + sum(account.left_out.values()) == account.rows
    assert load({"subject-1.tsv": text.replace("Stamp", " Stamp")}, **SCREEN).fingerprint == study.fingerprint
    with pytest.raises(GazediffError, match="cut short"):
        load({"subject-1.tsv": text[: text.rindex("\t250\t")]}, **SCREEN)


def test_the_older_tobii_log_starts_its_clock_afresh_and_lists_messages_last(load):
    def recording(x, picture):
        samples = [(10 * n, x, 250, 0, x, 250, 0, x, 250, "") for n in range(30)]
        return rows(f"TimeStamp|{TOBII}|Event", *samples, (100, *[""] * 8, picture))

    study = load({"p.tsv": REPORT + recording(200, "oak.png") + recording(600, "elm.png")})
    assert columns_of(study, "stimulus", "x", "duration") == [["oak.png", 200, 200], ["elm.png", 600, 200]]


@pytest.mark.parametrize("between", ["", "0", None], ids=["empty", "zero", "repeated"])
def test_gazepoints_user_column_holds_messages(load, between):
    sent, text, lines = {6: "start_trial", 17: "stop_trial", 18: "start_trial", 29: "stop_trial"}, "", []
    for n in range(30):
        text = sent.get(n, text if between is None else between)
        gaze = (PLACES[n // 6] / 1000, 0.5)
        lines.append((9 + n / 50, *gaze, 9 + n // 6 * 0.12, n % 6 / 50, n // 6, 1, *gaze, 1, text))
    files = {"p.tsv": rows("TIME|FPOGX|FPOGY|FPOGS|FPOGD|FPOGID|FPOGV|BPOGX|BPOGY|BPOGV|USER", *lines)}
    assert columns_of(load(files, **SCREEN), "participant", "trial", "x", "onset", "duration") == [
        ["p", trial, x, onset, 100] for trial, x, onset in zip("1122", PLACES[1:], [0, 120] * 2, strict=True)
    ]
    with pytest.raises(GazediffError, match="no message matches"):
        load(files, trial_start="begin", **SCREEN)


def test_any_table_of_samples_can_name_its_column_of_messages(load):
    lines = [(who, 10 * n, PLACES[n // 10], 250, "go" * (n == 10)) for who in "AB" for n in range(30)]
    files = {"t.tsv": rows("subject|time|x|y|note", *lines)}
    study = load(files, columns={"message": "note"}, trial_start="go", **SCREEN)
    assert columns_of(study, "participant", "x", "onset") == [
        [who, *fixation] for who in "AB" for fixation in ([100, 0], [300, 100])
    ]


def titta(places):
    header = "|system_time_stamp|left_gaze_point_on_display_area_x|left_gaze_point_on_display_area_y|left_pupil_valid"
    return rows(
        header,
        *((n, 5_000_000 + 10_000 * n, places[n // 10] / 1000, 0.5, 3) for n in range(10 * len(places))),
    )


def test_tittas_samples_take_their_messages_from_the_file_beside_them(load):
    sent = [
        (0, "fix on"),
        (10, "onset_oak.png"),
        (30, "offset_oak.png"),
        (40, "onset_elm.png"),
        (50, "offset_elm.png"),
    ]
    messages = rows("|system_time_stamp|msg", *((n, 5_000_000 + 10_000 * n, text) for n, text in sent))
    study = load({"ann.tsv": titta(PLACES), "ann_msg.tsv": messages}, **SCREEN)
    assert columns_of(study, "participant", "stimulus", "x", "onset") == [
        ["ann", "oak.png", 100, 0],
        ["ann", "oak.png", 300, 100],
        ["ann", "elm.png", 900, 0],
    ]


def test_tittas_trials_are_named_by_folder_and_file(load):
    files = {
        f"{who}/{image}.tsv": titta([x])
        for who, image, x in [("ann", "oak.png", 100), ("bo", "oak.png", 300)]
    }
    assert columns_of(load(files, **SCREEN), "participant", "stimulus", "x") == [
        ["ann", "oak.png", 100],
        ["bo", "oak.png", 300],
    ]


def test_i2mcs_times_are_used_and_its_measures_are_no_factors(load):
    lines = [
        (0.7, 0, 120, 0, 200, 200, 50, 60, 0.1, "ann", "oak.png"),
        (0.7, 150, 330, 250, 550, 300, 70, 80, 0.2, "ann", "oak.png"),
    ]
    study = load(
        {"all.txt": rows("cutoff|start|end|startT|endT|dur|xpos|ypos|RMSxy|participant|trial", *lines)},
        **SCREEN,
    )
    assert (columns_of(study, "stimulus", "onset"), study.factors) == ([["oak.png", 0], ["oak.png", 250]], [])


def cloud(wearers=("ann", "bo")):
    start_ns, ms = 1_688_000_000_123_456_789, 1_000_000
    sections = [
        (f"s{n}", f"r{n}", f"take {n}", who, start_ns, start_ns + 900 * ms) for n, who in enumerate(wearers)
    ]
    keys = [each[:2] for each in sections]
    return {
        "sections.csv": rows(
            "section id|recording id|recording name|wearer name|section start time [ns]|section end time [ns]",
            *sections,
        ),
        "fixations.csv": rows(
            "section id|recording id|fixation id|start timestamp [ns]|duration [ms]|fixation detected on surface|"
            "fixation x [normalized]|fixation y [normalized]",
            *((*key, 4, start_ns + 650 * ms, 400, "true", 0.25, 0.5) for key in keys),
        ),
        "gaze.csv": rows(
            "section id|recording id|timestamp [ns]|gaze detected on surface|gaze position on surface x [normalized]|"
            "gaze position on surface y [normalized]",
            *((*key, start_ns + n * ms, "true", 0.75, 0.5) for key in keys for n in range(100, 300, 10)),
        ),
    }


def test_pupil_clouds_folder_gives_wearers_and_each_sections_time(load):
    for settings, fixation in (({}, [250, 650, 250]), ({"detector": "default"}, [750, 100, 200])):
        study = load(cloud(), **SCREEN, **settings)
        assert columns_of(study, "participant", "x", "onset", "duration") == [
            ["ann", *fixation],
            ["bo", *fixation],
        ]
        assert study.factors == []
    alone = load({"fixations.csv": cloud()["fixations.csv"]}, **SCREEN)
    assert any("first fixation" in note for note in alone.notes)


def test_recordings_under_one_wearer_may_be_one_person_or_several(load):
    with pytest.raises(GazediffError, match=r'participant="wearer name".*participant="recording id"'):
        load(cloud(["lab", "lab"]), **SCREEN)
    study = load(cloud(["lab", "lab"]), columns={"participant": "recording name"}, **SCREEN)
    assert study.levels("participant") == ["take 0", "take 1"]


@pytest.mark.parametrize(("eye", "word"), [("Binocular", "Visual Intake"), ("Right", "Fixation")])
def test_begazes_raw_data_give_the_trackers_own_events(load, eye, word):
    events = [(word, 1, 100), (word, 2, 104), ("Blink", 1, 500), ("Saccade", 1, 700)]
    lines = [
        (900 + 10 * n, "oak.png", *events[n // 5][:2], events[n // 5][2] + n % 5, 250) for n in range(20)
    ]
    header = f"RecordingTime [ms]|Stimulus|Category {eye}|Index {eye}|"
    study = load(
        {"raw.txt": rows(f"{header}Point of Regard {eye} X [px]|Point of Regard {eye} Y [px]", *lines)},
        **SCREEN,
    )
    assert columns_of(study, "x", "onset", "duration") == [[102, 0, 50], [106, 50, 50]]
    assert (study.detector, quality_of(study).trials["lost"].tolist()) == (None, [0.25])


def test_begazes_fixations_may_be_called_visual_intake(load):
    header = "Category|Event Start Trial Time [ms]|Event Duration [ms]|"
    header += "Visual Intake Position X [px]|Visual Intake Position Y [px]"
    study = load(
        {"e.txt": rows(header, ("Blink", 0, 90, "-", "-"), ("Visual Intake", 90, 150, 30, 40))}, **SCREEN
    )
    assert columns_of(study, "x", "y", "onset", "duration") == [[30, 40, 90, 150]]


def periods(second_start):
    header = "TRIAL_INDEX|IP_LABEL|TRIAL_START_TIME|IP_START_TIME|IP_END_TIME|CURRENT_FIX_START|"
    lines = [
        (1, "cue", 8_000, 8_200, 9_000, 250, 10, 20, 300),
        (1, "probe", 8_000, second_start, 9_900, 1_500, 30, 20, 300),
    ]
    return {"r.txt": rows(f"{header}CURRENT_FIX_X|CURRENT_FIX_Y|CURRENT_FIX_DURATION", *lines)}


def test_each_interest_period_is_a_viewing(load):
    study = load(periods(9_400), **SCREEN)
    assert columns_of(study, "ip_label", "x", "onset") == [["cue", 10, 50], ["probe", 30, 100]]
    assert study.trial_id.tolist() == [0, 1]
    with pytest.raises(GazediffError, match="two interest periods of one trial overlap"):
        load(periods(8_000), **SCREEN)


def test_imotions_timestamps_may_be_times_of_day(load):
    stamps = [f"20191231_235959{ms}" for ms in range(900, 1_000, 20)] + [
        f"20200101_000000{ms:03}" for ms in range(0, 100, 20)
    ]
    study = load(
        {
            "d.txt": rows(
                "StudyName|StimulusName|Timestamp|GazeX|GazeY",
                *(("S", "oak", each, 70, 80) for each in stamps),
            )
        },
        **SCREEN,
    )
    assert columns_of(study, "x", "onset", "duration") == [[70, 0, 200]]


TABLE = "participant,stimulus,x,y\nSubject 1,oak,10,20\nSubject 2,oak,30,40\n"


@pytest.mark.parametrize(
    "footer", ["End of report", "Exported on Monday, by Ann", "(2 rows),,,", "\n----\nN = 2\n"]
)
def test_a_footer_is_counted_and_left_out(load, footer):
    study = load({"t.csv": TABLE + footer}, **SCREEN)
    assert (columns_of(study, "x"), "of a footer" in study.accounts[0].left_out) == ([[10], [30]], True)


def test_a_last_row_that_holds_data_is_no_footer(load):
    with pytest.raises(GazediffError, match="cut short"):
        load({"t.csv": TABLE + "Subject 2,oa"}, **SCREEN)
    design = "participant,group\nSubject 1,young\nSubject 2,old\n"
    assert load({"t.csv": TABLE}, design, **SCREEN).levels("group") == ["old", "young"]


@pytest.mark.parametrize(
    "table",
    [
        "stimulus,roi,shape,cx,cy,rx,ry\noak,nest,rectangle,100,50,20,10\n",
        "Image;AOI;Left;Top;Right;Bottom\noak;nest;80;40;120;60\n",
        "image,name,shape,x,y,radius\noak,nest,circle,100,50,20\n",
    ],
)
def test_a_table_of_rois_beside_the_gaze_gives_rois_and_no_fixations(load, table):
    study = load({"p1.csv": "stimulus,x,y\noak,5,6\n", "areas.csv": table}, size_px=(600, 400))
    assert study.levels("participant") == ["p1"]
    assert [(roi.name, roi.shape.cx, roi.shape.cy) for roi in saved_rois(study)] == [("nest", 100, 50)]


@pytest.mark.parametrize(
    "table",
    [
        "stimulus,aoi,x,y,width,height\noak,nest,5,6,600,400\n",
        "stimulus,aoi,fix_x,fix_y,left,top,right,bottom\noak,nest,5,6,0,0,20,20\n",
    ],
)
def test_gaze_that_names_its_roi_stays_gaze(load, table):
    assert load({"p1.csv": table}, size_px=(600, 400)).levels("participant") == ["p1"]
