"""What single formats have of their own."""

import bz2
import gzip
import json
import lzma

import h5py
import numpy as np
import pytest
from PIL import Image

from analysis import GazediffError, Setup, quality_of
from tests.importing import made_up, writers
from tests.importing.made_up import rows
from tests.support import columns_of

SCREEN = {"screen_px": (800, 600)}
SIZE = {"size_px": (800, 600)}


def test_data_viewer_with_other_spellings_labels_for_trials_and_an_interest_period(load):
    header = (
        "RECORDING.SESSION.LABEL|TRIAL LABEL|TRIAL_START_TIME|IP_START_TIME|IP_END_TIME|CURRENT.FIX.START|"
    )
    header += "CURRENT FIX X|CURRENT FIX Y|CURRENT_FIX_DURATION"
    lines = [
        ("P1", f"Trial: {n}", 9_000 * n, 9_000 * n + 500, 9_000 * n + 1_000, start, 10 * n, 5, 300)
        for n in (1, 2)
        for start in (400, 800)
    ]
    study = load({"report.txt": rows(header, *lines)}, **SCREEN)
    assert columns_of(study, "trial", "onset", "duration") == [
        [trial, *times] for trial in "12" for times in ([0, 200], [300, 200])
    ]


def test_a_sample_report_takes_the_eye_that_each_person_has_and_blinks_are_lost(load):
    header = (
        "RECORDING_SESSION_LABEL|TIMESTAMP|LEFT_GAZE_X|LEFT_GAZE_Y|RIGHT_GAZE_X|RIGHT_GAZE_Y|RIGHT_IN_BLINK"
    )
    lines = [("P1", 9_000 + 20 * n, 100, 50, ".", ".", ".") for n in range(10)]
    lines += [("P2", 500 + 20 * n, ".", ".", 300, 50, int(n > 5)) for n in range(10)]
    study = load({"report.txt": rows(header, *lines)}, **SCREEN)
    assert columns_of(study, "x", "duration") == [[100, 200], [300, 120]]


PRO_LAB_COLUMNS = (
    "Recording timestamp|Participant name|Expertise|Presented Stimulus name|Presented Media name|"
)
PRO_LAB_COLUMNS += "Eye movement type|Eye movement type index|Gaze event duration|AOI hit [boat]|"


def pro_lab(position_columns, *positions):
    lines = [
        (20 * n, person, skill, "Image1", "harbour.png", "Fixation", 1, 60, 1, *positions)
        for person, skill in (("P1", "expert"), ("P2", "novice"))
        for n in range(3)
    ]
    return {"export.tsv": rows(PRO_LAB_COLUMNS + position_columns, *lines)}


def test_pro_lab_gives_participant_variables_and_finds_pictures_by_the_medias_name(load, tmp_path):
    Image.new("RGB", (400, 300)).save(tmp_path / "harbour.png")
    study = load(
        pro_lab("Fixation point X [DACS px]|Fixation point Y [DACS px]", 300, 250), stimuli=tmp_path, **SCREEN
    )
    assert (study.factors, study.accounts[0].unused_columns) == (["expertise"], ("aoi hit [boat]",))
    assert columns_of(study, "stimulus", "x", "y") == [["harbour.png", 100, 100]] * 2


def test_pro_labs_fractions_are_of_the_picture(load):
    study = load(
        pro_lab("Fixation point X [MCS norm]|Fixation point Y [MCS norm]", 0.25, 0.5),
        size_px=(400, 300),
        **SCREEN,
    )
    assert columns_of(study, "x", "y", "duration") == [[100, 150, 60]] * 2


def test_a_fixation_across_two_pictures_is_cut_between_them(load):
    header = "RecordingTimestamp|MediaName|FixationIndex|GazeEventDuration|"
    header += "FixationPointX (MCSpx)|FixationPointY (MCSpx)"
    study = load(
        {
            "p.tsv": rows(
                header, *((20 * n, "a.png" if n < 4 else "b.png", 1, 200, 50, 60) for n in range(10))
            )
        },
        **SIZE,
    )
    assert columns_of(study, "stimulus", "onset", "duration") == [["a.png", 0, 80], ["b.png", 0, 120]]
    assert study.accounts[0].kept == {"fixations": 1}


def test_metrics_of_the_entire_recording_do_not_count_twice(load):
    header = "Participant|TOI|Interval|Media|Event_type|EventIndex|Start|Duration|AOI|FixationPointX|FixationPointY"
    lines = [
        ("P1", toi, 1, "a.png", "Fixation", 1, start, 250, aoi, 0.25, 0.5)
        for toi, start in (("Entire Recording", 9_000), ("a", 40))
        for aoi in ("boat", "sail")
    ]
    assert columns_of(load({"m.tsv": rows(header, *lines)}, **SIZE), "x", "onset") == [[200, 40]]


def test_recordings_without_a_participants_name_are_not_one_person(load):
    lines = [(name, "a", 1, 0, 250, 0.25, 0.5) for name in ("R1", "R2")]
    text = rows("Recording|TOI|Interval|Start|Duration|FixationPointX|FixationPointY", *lines)
    assert load({"m.tsv": text}, **SIZE).levels("participant") == ["R1", "R2"]


def test_imotions_counts_from_the_picture_and_passes_over_other_sensors(load):
    above = "#INFO\n#Respondent Name,P1\n#Respondent Group,novice\n#METADATA\n#Unit,ms,,,,px,px\n#DATA\n"
    header = (
        "Row|Timestamp|EventSource|SlideEvent|SourceStimuliName|EventSource|ET_GazeLeftx|ET_GazeLefty|GSR RAW"
    )
    lines = [(1, 0, 1, "StartSlide", "harbour", "", "", "", ""), (2, 20, "", "", "harbour", 1, 5, 5, "")]
    lines.append((3, 40, 1, "StartMedia", "harbour", "", "", "", ""))
    for n in range(10):
        lines += [
            (4, 40 + 20 * n, "", "", "harbour", 1, *((100, 120) if n < 6 else (-1, -1)), ""),
            (5, 41 + 20 * n, "", "", "harbour", "", "", "", n),
        ]
    study = load({"001.csv": above + rows(header, *lines, separator=",")}, **SCREEN)
    assert columns_of(study, "participant", "group", "x", "onset", "duration") == [
        ["P1", "novice", 100, 0, 120]
    ]
    assert study.samples.lost.tolist() == [4]


def test_e_prime_keeps_the_object_that_shows_the_picture(load):
    def export(name):
        header = "Subject|RTTime|CurrentObject|GazePointPositionDisplayXLeftEye|"
        header += "GazePointPositionDisplayYLeftEye|GazePointValidityLeftEye"
        return {
            "1.gazedata": rows(
                header,
                *(
                    (1, 20 * n, "Cross" if n < 10 else name, 0.5 if n < 10 else 0.25, 0.5, int(n < 18))
                    for n in range(20)
                ),
            )
        }

    assert columns_of(load(export("Stimulus"), **SCREEN), "x", "onset", "duration") == [[200, 0, 160]]
    with pytest.raises(GazediffError, match="'Cross', 'Slide2' shows the picture"):
        load(export("Slide2"), **SCREEN)
    assert len(load(export("Slide2"), image_onset="Slide2", **SCREEN).fixations) == 1


def test_older_pupil_player_and_a_row_of_totals(load):
    text = made_up.PUPIL_CORE.replace("on_surf", "on_srf") + "Total,45,303,723,1.5,5.25,\n"
    study = load({"p.csv": text}, **SIZE)
    assert (columns_of(study, "x", "y", "onset"), study.accounts[0].left_out["of totals"]) == (
        [[200, 75, 0], [200, 75, 1_000]],
        1,
    )


def test_smi_columns_may_come_in_any_order(load):
    above, header, *lines = made_up.SMI_SAMPLES.partition("Time")[0], *made_up.SMI_SAMPLES.splitlines()[3:]
    reversed_lines = ["\t".join([*line.split("\t"), ""][:5][::-1]) for line in (header, *lines)]
    clean, moved = (
        load({"p.txt": text}) for text in (made_up.SMI_SAMPLES, above + "\n".join(reversed_lines))
    )
    assert (moved.fingerprint, list(moved.stimuli)) == (clean.fingerprint, ["park.png"])
    assert moved.setups == [Setup(tracker="SMI", rate_hz=50, eye="left", screen_px=(1000, 800))]


def test_no_break_spaces_are_spaces(load):
    clean, pasted = (load({"p.tsv": made_up.PRO_LAB.replace(" ", space)}) for space in " \u00a0")
    assert pasted.fingerprint == clean.fingerprint


def test_jspsych_trials_without_gaze_are_counted(load):
    trials = [
        {"trial_index": 0, "stimulus": "<p>Welcome</p>"},
        *writers.jspsych_trials(writers.random_study(0))[:1],
    ]
    (account,) = load({"data.json": json.dumps(trials)}, **SIZE).accounts
    assert (account.left_out, account.rows) == ({"for trials without gaze": 1}, 1 + account.kept["samples"])


PATH = {"fix_x": [100.0, 400], "fix_y": [120.0, 320]}
PAIRS = np.array([[100.0, 120], [400, 320]])
NESTED = {
    "a struct for each image and subject": writers.matlab(
        {"fixations": [{"img": "a.jpg", "subjects": [PATH, PATH]}]}
    ),
    "a matrix for each phase": writers.matlab(
        {
            "all": {
                "filename": "a.jpg",
                "userdata": [{"subj": n, "fixations": {"enc": PAIRS, "rec": []}} for n in (1, 2)],
            }
        }
    ),
    "a file for each image": writers.matlab({"image": "a.jpg", "gaze": [{"fixations": PAIRS}] * 2}),
    "images and subjects as keys": json.dumps({"a.jpg": {"1": PATH, "2": PATH}}),
    "a line for each scanpath": "\n".join(
        json.dumps({"image": "a.jpg", "subject": n, **PATH}) for n in (1, 2)
    ),
    "a record for each fixation": json.dumps(
        [
            {"image": "a.jpg", "subject": n, "fixations": [{"x": x, "y": y} for x, y in PAIRS.tolist()]}
            for n in (1, 2)
        ]
    ),
}
EXPECTED = [[person, "a.jpg", x, y] for person in "12" for x, y in PAIRS]


@pytest.mark.parametrize("content", NESTED.values(), ids=NESTED)
def test_scanpaths_are_found_however_they_are_nested(load, content):
    assert columns_of(load({"data": content}, **SIZE), "participant", "stimulus", "x", "y") == EXPECTED


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_matlab_7_3(load, tmp_path, pack):
    def put(group, name, values, kind):
        group.create_dataset(name, data=np.array(values)[:, None]).attrs["MATLAB_class"] = np.bytes_(kind)

    with h5py.File(tmp_path / "data.mat", "w", userblock_size=512) as file:
        put(file, "image", np.array([*map(ord, "a.jpg")], np.uint16), "char")
        for name, values in PATH.items():
            put(file, name, values, "double")
    with (tmp_path / "data.mat").open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    study = load({"data.mat": pack((tmp_path / "data.mat").read_bytes())}, **SIZE)
    assert columns_of(study, "stimulus", "x", "y") == [each[1:] for each in EXPECTED[:2]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[{"X": [1, 2], "Y": [1, 2]}', "not valid JSON"),
        ('{"settings": {"speed": 3}}', "holds no scanpath"),
        ('[{"X": [5, 6, 7], "Y": [5, 6]}, {"X": [5, 6], "Y": [5, 6]}]', "'x' has 3 values, but 'y' has 2"),
        (NESTED["a file for each image"][:-20], "cannot be read as a MATLAB file"),
        (gzip.compress(b"x,y\n5,5\n" * 99)[:30], "cut short or damaged"),
    ],
    ids=range(5),
)
def test_damaged_nested_and_packed_files_are_refused(load, content, message):
    with pytest.raises(GazediffError, match=message):
        load({"data": content}, **SIZE)


@pytest.mark.parametrize(
    ("duration", "units"), [(150, None), (150, "milliseconds"), (0.15, None), (0.15, "s")]
)
def test_bids_durations_in_either_unit_beside_a_cardiac_recording(load, duration, units):
    name, files = "sub-07/beh/sub-07_task-view_recording-", made_up.bids(["right"])
    sidecar = {"Columns": ["onset", "duration", "trial_type"], "OnsetSource": "timestamp"}
    files |= {
        f"{name}eye1_physioevents.json": json.dumps(
            sidecar | ({"duration": {"Units": units}} if units else {})
        ),
        f"{name}eye1_physioevents.tsv.gz": gzip.compress(
            f"8040\t{duration}\tfixation\n8200\t{duration}\tblink\n".encode()
        ),
        f"{name}cardiac_physio.json": json.dumps({"Columns": ["cardiac"]}),
        f"{name}cardiac_physio.tsv.gz": gzip.compress(b"0.5\n0.7\n"),
    }
    study = load(files, size_px=(600, 400))
    assert columns_of(study, "x", "onset", "duration") == [[109, 40, 150]]
    assert quality_of(study).trials["lost"].tolist() == [150 / 400]


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, bytes])
def test_packing_is_told_by_content(load, pack):
    assert columns_of(load({"p1.csv.gz": pack(b"x,y\n5,6\n")}, **SIZE), "participant", "y") == [["p1", 6]]


def test_a_library_that_does_not_load_is_no_damaged_file(load, tmp_path, monkeypatch):
    pytest.importorskip("eyelinkio")
    (tmp_path / "eyelinkio.py").write_text("raise OSError('wrong architecture')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(GazediffError, match=r"does not load on this computer \(wrong architecture\)"):
        load({"p.edf": b"SR_RESEARCH_1000FILE"})
