import numpy as np
import pytest

from analysis import (
    Comparison,
    Exclusion,
    GazediffError,
    Rectangle,
    Roi,
    add_participants,
    compare,
    exclude,
    include_again,
    open_study,
    quality_of,
    roi_sweep,
    save_study,
)
from analysis.methods.observers.viewings import viewings_of
from analysis.question.selection import select
from analysis.study import folder as study_folder
from tests.importing.made_up import GAZEPOINT, asc, block, session
from tests.support import AB, interleaved, study_of, table_of, within

FILES = {"007.asc": session(), "p2.asc": session(50)}
GROUPS = "Subject;Group\n7;young\nP2.asc;old\np3;old\n"


def test_a_design_table_gives_groups(load):
    study = load(FILES, GROUPS)
    assert (study.groups("group"), len(study.fixations)) == ({"007": "young", "p2": "old"}, 24)


def test_a_design_table_names_the_images(load):
    text = asc(*(block(2_000 * n, [("R", 10, 5 * n, 5)]) for n in (1, 2, 3)))
    study = load({"p.asc": text}, "Trial,Picture,Mood\n3,b.png,sad\n2,a.png,glad\n")
    assert study.fixations[["stimulus", "mood", "x"]].to_numpy().tolist() == [
        ["a.png", "glad", 10],
        ["b.png", "sad", 15],
    ]
    assert any("does not list 1 trial" in note for note in study.notes)


@pytest.mark.parametrize(
    "above_and_header",
    ["Participant\nSubject,Group", "Participant,\n\nSubject,Group", "Our study\nWho,Group"],
)
def test_a_design_may_have_a_title_and_any_name_for_its_key(load, above_and_header):
    assert load(FILES, f"{above_and_header}\n7,young\np2,old\n").groups("group") == {
        "007": "young",
        "p2": "old",
    }


def test_a_design_column_never_replaces_one_of_the_gaze(load):
    files = {"t.csv": "participant,condition,age,x,y\nP1,free,30,5,5\nP1,search,30,6,6\n"}
    study = load(files, "participant,condition,age\nP1,patient,30\n", size_px=(9, 9))
    assert {name: study.levels(name) for name in study.factors} == {
        "condition": ["free", "search"],
        "age": ["30"],
        "condition (design)": ["patient"],
    }


def test_a_design_names_gazepoints_participants_without_the_kind_of_export(load):
    study = load(
        {"User 1_fixations.csv": GAZEPOINT}, "participant,group\nUser 1,expert\n", size_px=(600, 400)
    )
    assert study.groups("group") == {"User 1": "expert"}


@pytest.mark.parametrize(
    ("design", "message"),
    [
        (GROUPS + "p2;young\n", "design.csv, lines 3 and 5: duplicate rows for participant 'p2'"),
        ("participant,group\n007,young\n", "no row for participant 'p2'"),
        ("trial,mood\n0,a\n1,b\n2,a\n3,b\n", "count trials from the same number"),
        ("age,mood\n30,a\n", "shares no column"),
    ],
)
def test_a_design_that_does_not_fit_is_refused(load, design, message):
    with pytest.raises(GazediffError, match=message):
        load(FILES, design)


def test_next_weeks_participants_are_added_in_one_step(load, gazediff, monkeypatch):
    study = load(FILES, GROUPS, size_px=(600, 400), before_picture="clip")
    assert "nobody new" in gazediff("add", study.folder, fails=True)
    (study.folder.parent / "in/p3.asc").write_text(session(20).replace("park.png", "lake.png", 1))

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(study_folder, "write_atomically", full_disk)
        with pytest.raises(GazediffError, match="No space left"):
            add_participants(study)
    assert open_study(study.folder).fingerprint == study.fingerprint

    gazediff("add", study.folder)
    at_once = load(
        FILES | {"p3.asc": (study.folder.parent / "in/p3.asc").read_text()}, GROUPS, size_px=(600, 400)
    )
    added = open_study(study.folder)
    assert added.fixations.equals(at_once.fixations)
    assert added.samples.fingerprint == at_once.samples.fingerprint


def test_exclusions_are_saved_reported_and_reversible(tmp_path, gazediff):
    table = interleaved(table_of(within(4, 2)))
    study = save_study(study_of(table), tmp_path / "study")
    before = compare(study, AB, shuffles=99)
    assert "needs a reason" in gazediff("exclude", study.folder, "--where", "participant=P1", fails=True)
    gazediff("exclude", study.folder, "--where", "participant=P1", "--reason", "fell asleep")
    result = compare(open_study(study.folder), AB, shuffles=99)
    assert result.table.equals(compare(study_of(table.query("participant != 'P1'")), AB, shuffles=99).table)
    assert (result.fixations.excluded, result.notes) == (16, ("Excluded: participant P1 (fell asleep).",))
    assert "P1" not in set(viewings_of(open_study(study.folder)).labels["participant"])
    assert gazediff("fixations", study.folder).count("True") == 16
    assert gazediff("exclude", study.folder, "--undo", 1) == "Nothing is excluded.\n"
    assert compare(open_study(study.folder), AB, shuffles=99).table.equals(before.table)


def test_excluding_the_early_fixation_makes_the_next_one_first():
    study = study_of(table_of(within(2, 1)).eval("onset = onset - 100"))
    early, first_only = (
        Exclusion("at the cross", before_picture=True),
        Comparison("condition", "ab", fixation_numbers=(1, 1)),
    )
    assert set(select(exclude(study, early), first_only).fixations["onset"]) == {200}
    assert set(select(include_again(exclude(study, early), early), first_only).fixations["onset"]) == {0}
    kept = select(exclude(study, Exclusion("brief", shorter_than_ms=200)), AB).fixations.index
    assert study.fixations["duration"][kept].min() >= 200


def test_quality_counts_cells_and_finds_outliers():
    table = table_of(within(8, 3) | {"P7": (3, 0)}, fixations=10)
    table.loc[(table["participant"] == "P2") & (table["onset"] > 1_000), "x"] = 9_000
    quality = quality_of(study_of(table))
    assert quality.participants["outlier"][lambda each: each != ""].to_dict() == {
        "P2": "high share off the image"
    }
    assert quality.cells("participant", "condition").loc[["P6", "P7"]].to_numpy().tolist() == [[3, 3], [3, 0]]


def test_an_absent_row_and_an_empty_cell_give_one_anova_and_unvisited_is_zero():
    table = table_of(within(7, 2), stimuli=("one", "two"))
    is_gap = (table["participant"] == "P1") & (table["stimulus"] == "one") & (table["condition"] == "a")
    rois = [Roi("one", "r", Rectangle(250, 200, 50, 100)), Roi("two", "r", Rectangle(10, 10, 5, 5))]
    absent, empty = (
        roi_sweep(study_of(each), AB, rois, margins_px=[0])
        for each in (table[~is_gap], table.assign(x=table["x"].mask(is_gap, np.nan)))
    )
    assert absent.table.equals(empty.table)
    assert (absent.area().anova.incomplete, absent.find("two").means) == (("P1",), (0, 0))
