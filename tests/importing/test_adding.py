import shutil
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

from analysis import (
    Exclusion,
    GazediffError,
    Rectangle,
    Roi,
    add_participants,
    exclude,
    import_study,
    include_again,
    open_study,
    save_rois,
    undo_addition,
)
from dashboard.cli.main import main
from tests.importing.made_up import asc, block, session
from tests.support import ROOT, columns_of, table_of, within

FIRST = table_of({"001": (2, 2), "002": (2, 2)})


@pytest.fixture
def study(tmp_path):
    FIRST.to_csv(tmp_path / "first.csv", index=False)
    return import_study(tmp_path / "first.csv", tmp_path / "study", size_px=(600, 400))


@pytest.fixture
def add(study, tmp_path):
    def run(table, **changes):
        table.to_csv(tmp_path / "more.csv", index=False)
        return add_participants(open_study(study.folder), tmp_path / "more.csv", **changes)

    return run


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


def test_a_second_session_is_added_beside_a_new_participant(study, add):
    larger = add(table_of({"002": (2, 2), "003": (2, 2)}, seed=1))
    counts = larger.fixations.groupby(["participant", "session"], observed=True).size().to_dict()
    assert counts == {("001", "1"): 16, ("002", "1"): 16, ("002", "2"): 16, ("003", "1"): 16}
    assert larger.trial_id.max() + 1 == len(larger.recorded) == 16
    assert add(table_of({"002": (2, 2)}, seed=2)).levels("session") == ["1", "2", "3"]
    with pytest.raises(GazediffError, match="nobody new"):
        add_participants(open_study(study.folder))


def test_a_design_of_one_sessions_trials_is_not_used_for_another(load, tmp_path):
    design = "participant,trial,mood\np1,1,sad\np1,2,glad\n"
    study = load({"p1.asc": session(trials=2)}, design)
    (tmp_path / "p1.asc").write_text(session(trials=2).replace("  4", "  5"))
    with pytest.raises(GazediffError, match="design table cannot be that of both"):
        add_participants(study, tmp_path / "p1.asc")
    (tmp_path / "second.csv").write_text("participant,session,trial,mood\np1,2,1,glad\np1,2,2,sad\n")
    larger = add_participants(study, tmp_path / "p1.asc", design=tmp_path / "second.csv")
    assert larger.recorded[["session", "mood"]].to_numpy().tolist() == [
        ["1", "sad"],
        ["1", "glad"],
        ["2", "glad"],
        ["2", "sad"],
    ]


def test_of_a_table_that_has_grown_only_the_new_trials_are_added(add):
    later = table_of({"001": (2, 2)}, seed=3).eval("trial = trial + 4")
    larger = add(pd.concat([FIRST, later]))
    assert (len(larger.fixations), larger.has("session")) == (48, False)
    assert larger.accounts[-1].left_out == {"in the study already": 32}


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda table: table.rename(columns={"condition": "cond"}), "the column 'condition'.*'cond' instead"),
        (lambda table: table.drop(columns="duration"), "the column 'duration'"),
        (lambda table: table.replace({"a": "A"}), "condition 'A' is spelt 'a'"),
        (lambda table: table.assign(participant="2"), "participant '2' is spelt '002'"),
        (lambda table: table.eval("x = x / 600").eval("y = y / 400"), "look like fractions"),
    ],
)
def test_a_misfit_is_refused_and_changes_nothing(study, add, spoil, message):
    before = contents(study.folder)
    with pytest.raises(GazediffError, match=message):
        add(spoil(table_of(within(1, 2), seed=5)))
    assert contents(study.folder) == before


def test_an_image_keeps_the_studys_name_and_samples_are_not_lost(load, add):
    assert list(add(table_of(within(1, 2), stimuli=["img/Scene.png"])).stimuli) == ["scene"]
    study = load({"p1.asc": session()})
    (study.folder.parent / "in/p2.asc").write_text(
        asc(block(1_000, [("R", 9, 300, 300)], during=[(1, "!V IMGLOAD CENTER park.png")]))
    )
    with pytest.raises(GazediffError, match="has samples for everyone"):
        add_participants(study)


def test_undoing_gives_back_the_study_as_it_was(study, add, tmp_path):
    before = contents(study.folder)
    Image.new("RGB", (600, 400)).save(tmp_path / "lake.png")
    larger = add(table_of(within(1, 2), stimuli=["lake"]), stimuli=tmp_path)
    larger = exclude(larger, exclusion := Exclusion("slept", where={"participant": "P0"}))
    with pytest.raises(GazediffError, match="Take it back, then undo"):
        undo_addition(larger)
    assert undo_addition(include_again(larger, exclusion)).fingerprint == study.fingerprint
    del before[study.folder / "study.json"]
    assert before.items() <= contents(study.folder).items()
    with pytest.raises(GazediffError, match="nothing to undo"):
        undo_addition(study)


def test_undoing_keeps_an_image_that_has_rois(add):
    larger = add(table_of(within(1, 2), stimuli=["lake"]))
    save_rois(larger, [Roi("lake", "boat", Rectangle(50, 50, 9, 9))])
    smaller = undo_addition(larger)
    assert (list(smaller.stimuli), smaller.levels("stimulus"), smaller.off_image.sum()) == (
        ["scene", "lake"],
        ["scene"],
        0,
    )


def test_a_year_later_the_study_has_all_that_it_needs(load, tmp_path):
    (tmp_path / "pictures").mkdir()
    Image.new("RGB", (600, 400)).save(tmp_path / "pictures/park.png")
    study = load({"p1.asc": session()}, "Subject,Group\np1,a\np2,b\n", stimuli=tmp_path / "pictures")
    moved = Path(shutil.move(study.folder, tmp_path / "archive"))
    for gone in (study.folder.parent, tmp_path / "pictures"):
        shutil.rmtree(gone)
    for name in ("p2", "p3"):
        (tmp_path / f"{name}.asc").write_text(session(9))
    larger = add_participants(open_study(moved), tmp_path / "p2.asc")
    with pytest.raises(GazediffError, match="no row for participant 'p3'"):
        add_participants(larger, tmp_path / "p3.asc")
    (tmp_path / "new.csv").write_text("Subject,Group\np3,a\n")
    largest = add_participants(
        larger, [tmp_path / "p2.asc", tmp_path / "p3.asc"], design=str(tmp_path / "new.csv")
    )
    assert largest.groups("group") == {"p1": "a", "p2": "b", "p3": "a"}
    assert columns_of(largest, "x")[0] == columns_of(largest, "x")[12] == [201]


def test_a_study_of_format_1_takes_an_addition_and_gives_it_back(tmp_path):
    study = open_study(shutil.copytree(ROOT / "tests/formats/version1_imported", tmp_path / "study"))
    (tmp_path / "005.asc").write_text(session(trials=2))
    (tmp_path / "design.csv").write_text("trial,condition\n1,a\n2,b\n")
    larger = add_participants(study, tmp_path / "005.asc")
    assert (larger.levels("participant"), larger.blank.sum(), {*larger.shown_ms}) == (
        ["003", "004", "005"],
        4,
        {900, 901},
    )
    assert undo_addition(larger).fingerprint == study.fingerprint


def test_the_commands_preview_add_and_undo(study, tmp_path, capsys):
    def said(*words):
        assert main([*map(str, words)]) == 0
        return capsys.readouterr().err

    table_of(within(1, 2)).assign(note="x").to_csv(tmp_path / "more.csv", index=False)
    before = contents(tmp_path)
    assert "32 rows. Kept: 32 as fixations." in said(
        "import", tmp_path / "first.csv", "--size", "600x400", "--preview"
    )
    assert "Columns not used: 'note'" in said("add", study.folder, tmp_path / "more.csv", "--preview")
    assert contents(tmp_path) == before
    assert "3 participants" in said("add", study.folder, tmp_path / "more.csv")
    assert "2 participants" in said("add", study.folder, "--undo")
