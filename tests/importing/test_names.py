"""Fields from the names of files and folders, and factors from parts of a label."""

import pytest

from analysis import GazediffError, add_participants
from analysis.importing.name_patterns import name_pattern
from dashboard.cli.main import main
from tests.importing.made_up import session
from tests.support import columns_of

SIZE = {"size_px": (400, 300)}
PATTERN = "rec_{participant}_fix_{stimulus}"


def looks(x):
    return f"x,y,duration\n{x},50,200\n"


@pytest.mark.parametrize(
    ("pattern", "name", "fields"),
    [
        (PATTERN, "data/REC_p_1_fix_old_pier", {"participant": "p_1", "stimulus": "old_pier"}),
        ("{Group}\\{participant}/*", "C:\\all\\asd\\07\\gaze", {"group": "asd", "participant": "07"}),
        ("{group:letters}{:digits}", "ASD12", {"group": "ASD"}),
        ("{site:2}*", "B712", {"site": "B7"}),
        ("{mood:word}_*", "sad_f_01", {"mood": "sad"}),
        ("({a}).+", "(1).+", {"a": "1"}),
        ("rec_{a}", "raw_1", None),
    ],
)
def test_a_pattern_takes_a_name_apart(pattern, name, fields):
    assert name_pattern(pattern).fields_of(name) == fields


@pytest.mark.parametrize(
    ("pattern", "problem"),
    [
        ("rec_{a", "brace"),
        ("rec_*", "no field"),
        ("{a}_{a}", "taken"),
        ("{x}", "taken"),
        ("{a:int}", "kind"),
        ("{a}_{b}", "a may be 'P' or 'P_1'"),
    ],
)
def test_a_faulty_or_ambiguous_pattern_is_refused(pattern, problem):
    with pytest.raises(GazediffError, match=problem):
        name_pattern(pattern).fields_of("P_1_pier")


def test_files_and_folders_name_the_trials_also_in_an_addition(load, tmp_path):
    files = {"td/rec_01_fix_pier.csv": looks(1), "td/rec_01_fix_kite.csv": looks(2)}
    study = load(files, file_names="{group}/" + PATTERN, **SIZE)
    (tmp_path / "asd").mkdir()
    (tmp_path / "asd" / "rec_02_fix_pier.csv").write_text(looks(3))
    assert columns_of(add_participants(study, tmp_path), "group", "participant", "stimulus", "x") == [
        ["td", "01", "kite", 2],
        ["td", "01", "pier", 1],
        ["asd", "02", "pier", 3],
    ]


def test_a_trackers_files_take_fields_too(load):
    study = load(
        {"P1_calm.asc": session(), "P2_loud.asc": session(9)}, file_names="{participant}_{sound}.asc"
    )
    assert study.groups("sound") == {"P1": "calm", "P2": "loud"}


def test_a_file_that_does_not_fit_is_left_out_only_on_request(load):
    files = {"rec_1_fix_pier.csv": looks(1), "rec_1_raw_pier.csv": looks(2)}
    with pytest.raises(GazediffError, match=r"rec_1_raw_pier.*--skip-other-files"):
        load(files, file_names=PATTERN, **SIZE)
    study = load(files, file_names=PATTERN, skip_other_files=True, **SIZE)
    assert columns_of(study, "x") == [[1]]
    assert "rec_1_raw_pier.csv" in study.notes[0]


def test_a_name_must_agree_with_the_files_own_column(load):
    files = {"rec_07_fix_pier.csv": "subject,x,y\n8,10,50\n"}
    with pytest.raises(GazediffError, match=r"'8', but .* '07'.*--map recorded_participant=.subject"):
        load(files, file_names=PATTERN, **SIZE)
    study = load(files, file_names=PATTERN, columns={"recorded_participant": "subject"}, **SIZE)
    assert columns_of(study, "participant", "recorded_participant") == [["07", "8"]]


TABLE = "subject,image,x,y\nASD1,img/sad_f_01.png,10,50\nTD2,img/glad_m_02.png,20,50\n"


def test_factors_come_from_a_participant_an_image_and_the_design(load):
    split = {"subject": "{group:letters}{:digits}", "stimulus": "{mood}_{sex}_*", "code": "{site}-{age}"}
    study = load({"t.csv": TABLE}, "participant,code\nASD1,B-7\nTD2,C-9\n", split=split, **SIZE)
    assert columns_of(study, "participant", "group", "mood", "sex", "site", "age") == [
        ["ASD1", "ASD", "sad", "f", "B", "7"],
        ["TD2", "TD", "glad", "m", "C", "9"],
    ]


@pytest.mark.parametrize(
    ("split", "problem"),
    [
        ({"participant": "{group}_*"}, "'P1a' does not fit"),
        ({"code": "{group}_*"}, "no column 'code'"),
        ({"participant": "{participant:2}*"}, "tells trials apart"),
    ],
)
def test_a_split_that_cannot_be_made_is_refused(load, split, problem):
    with pytest.raises(GazediffError, match=problem):
        load({"t.csv": "participant,x,y\nP1a,10,50\nP1b,20,50\n"}, split=split, **SIZE)


def test_the_command_takes_several_patterns(tmp_path, capsys):
    (tmp_path / "day_2.csv").write_text(TABLE)
    options = "--file-names day_{day} --split subject={group:letters}{:digits} --split image={mood:word}_*"
    main(["import", str(tmp_path), "--preview", "--size", "400x300", *options.split()])
    assert "Factors: group (ASD and TD); mood (glad and sad)." in capsys.readouterr().err


def test_skipping_may_take_the_only_trial_of_a_file(load):
    files = {"rec_a_fix_pier.csv": looks(10), "rec_b_fix_pier.csv": looks(20) + "30,50,-5\n"}
    study = load(files, file_names=PATTERN, skip_faulty=True, **SIZE)
    assert columns_of(study, "participant", "x") == [["a", 10]]
    assert [sum(each.left_out.values()) for each in study.accounts] == [0, 2]
