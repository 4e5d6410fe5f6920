"""Which settings an addition is read with, after earlier ones that had their own."""

import pytest

from analysis import GazediffError, add_participants, import_study
from analysis.study.summary import describe_study
from dashboard.components.add_form import _switches

SMALL, LARGE = (800, 600), (1000, 800)


def export(path, participant, screen_px=SMALL, last_ms=200):
    """Every fixation is at 100, 50 on a centred picture of 600x400."""
    x, y = (screen_px[0] - 600) / 2 + 100, (screen_px[1] - 400) / 2 + 50
    rows = [f"{participant},old,{image},{x},{y},{ms}" for image, ms in (("pier", 200), ("park", last_ms))]
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(["participant,group,stimulus,x,y,duration", *rows]))
    return path


def imported(tmp_path, **settings):
    export(tmp_path / "here/1.csv", "P1")
    return import_study(
        tmp_path / "here", tmp_path / "study", size_px=(600, 400), screen_px=SMALL, **settings
    )


@pytest.fixture
def two_labs(tmp_path):
    export(tmp_path / "there/2.csv", "P2", LARGE)
    return add_participants(imported(tmp_path), tmp_path / "there", screen_px=LARGE)


def test_each_folder_keeps_its_settings_and_new_files_take_the_imports(two_labs, tmp_path):
    study = add_participants(two_labs, export(tmp_path / "loose.csv", "P3"))
    for number, folder, screen_px in ((4, "there", LARGE), (5, "here", SMALL)):
        export(tmp_path / folder / f"{number}.csv", f"P{number}", screen_px)
        study = add_participants(study, tmp_path / folder)
    assert study.fixations[["x", "y"]].to_numpy().tolist() == [[100, 50]] * 10


def test_files_that_were_read_in_two_ways_are_not_read_again_in_one(two_labs):
    with pytest.raises(GazediffError, match="read with other settings"):
        add_participants(two_labs)


def test_leaving_out_faulty_trials_once_does_not_hold_for_other_files(tmp_path):
    faulty = [export(tmp_path / f"{name}.csv", name, last_ms=-5) for name in ("P2", "P3")]
    study = add_participants(imported(tmp_path), faulty[0], skip_faulty=True)
    assert not _switches(study)["skip_faulty"].value
    with pytest.raises(GazediffError, match="negative duration"):
        add_participants(study, faulty[1])
    export(tmp_path / "here/4.csv", "P4")
    assert add_participants(study).levels("participant") == ["P1", "P2", "P4"]


def test_the_page_shows_that_faulty_trials_are_left_out_as_in_the_import(tmp_path):
    assert _switches(imported(tmp_path, skip_faulty=True))["skip_faulty"].value


def test_a_part_of_a_study_names_a_factor_of_which_it_has_one_level(tmp_path):
    assert "Factors: group (old)." in describe_study(imported(tmp_path), is_part=True)
