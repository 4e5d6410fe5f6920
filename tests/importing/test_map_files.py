"""Adding a model's maps to a study."""

import shutil

import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat

from analysis import (
    Comparison,
    GazediffError,
    MeansRequest,
    SalienceRequest,
    add_maps,
    open_study,
    remove_maps,
    save_study,
    table,
)
from analysis.reporting.contents import current_requests
from analysis.study import saved_maps
from analysis.study.settings_file import read_settings
from dashboard.state.seen import as_seen, seen_by_page
from tests.support import ROOT, study_of, table_of, within

GRID = np.random.default_rng(0).integers(1, 200, (8, 12), np.uint8)  # The pictures are 600x400.
UNSAVED = study_of(table_of(within(3, 1), stimuli=("lake.jpg", "Road")))


@pytest.fixture
def study(tmp_path):
    return save_study(UNSAVED, tmp_path / "study")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "maps").mkdir()
    np.save(tmp_path / "maps/lake.npy", GRID)
    return tmp_path / "maps"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


def picture(values):
    return lambda path: Image.fromarray(values).save(path)


def array(values):
    return lambda path: np.save(path, values, allow_pickle=True)


def text(separator, mark=".", header=""):
    lines = [separator.join(f"{each / 8}".replace(".", mark) for each in row) for row in GRID]
    return lambda path: path.write_text("\r\n".join([header, *lines, ""]), encoding="utf-8-sig")


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("road.PNG", picture(GRID)),
        ("Road.png", picture(np.dstack([GRID] * 3))),
        ("Road.png", picture(GRID.astype(np.uint16) * 300)),
        ("Road.tif", picture(GRID.astype(np.float32) / 7)),
        ("Road.jpg.npy", array(np.kron(GRID, np.ones((5, 5)))[None] * 1e-60)),
        ("Road.npy", array(np.log(GRID / GRID.sum()))),
        ("Road.npz", lambda path: np.savez(path, map=GRID, version=2)),
        ("Road.mat", lambda path: savemat(path, {"map": GRID.astype(float), "name": "road"})),
        ("Road.csv", text(",")),
        ("Road.csv", text(";", ",")),
        ("Road.txt", text(" ")),
    ],
)
def test_every_form_of_a_map_gives_the_same_scores(name, write, folder):
    write(folder / name)
    expected = table(add_maps(UNSAVED, "m", {"lake.jpg": GRID, "Road": GRID}))["nss:m"]
    np.testing.assert_allclose(table(add_maps(UNSAVED, "M", folder))["nss:m"], expected, atol=1e-6)


@pytest.mark.parametrize(
    ("name", "write", "cause"),
    [
        ("other.png", picture(GRID), "is missing"),
        ("Road.png", picture(0 * GRID), "is constant"),
        ("Road.npy", array(np.where(GRID > 190, np.nan, GRID)), "is missing or infinite in"),
        ("Road.npy", array(GRID.T), "wrong shape: it is 8 wide and 12 high"),
        ("Road.npy", array(GRID.ravel()), r"has the shape \(96,\)"),
        ("Road.npy", array(np.dstack([GRID] * 3)), r"has the shape \(8, 12, 3\)"),
        ("Road.npy", array(GRID.astype(object)), "never unpickled"),
        ("Road.npy", lambda path: path.write_bytes(b""), "cannot be read"),
        ("Road.npz", lambda path: np.savez(path, one=GRID, two=GRID), "must hold one grid"),
        ("Road.png", picture(np.dstack([GRID, 0 * GRID, GRID])), "has colours"),
        ("Road.png", lambda path: path.write_bytes(b"no"), "cannot be read as a picture"),
        ("Road.csv", text(",", header=",".join(map(str, range(12)))), "numbers its rows or columns"),
        ("Road.csv", text(",", header="#N/A" + ",1" * 11), "rows of numbers and nothing else"),
        ("Road.csv", text(",", header="V1,V2"), "rows of numbers and nothing else"),
    ],
)
def test_a_bad_map_is_named_and_nothing_is_saved(name, write, cause, study, folder):
    write(folder / name)
    before = contents(study.folder)
    with pytest.raises(GazediffError, match=f"The 'm' map of image 'Road'.* {cause}"):
        add_maps(study, "m", folder)
    assert contents(study.folder) == before


@pytest.mark.parametrize("name", ["centre", "People", "../up", "a:b", ""])
def test_a_name_that_cannot_serve_is_refused(name):
    with pytest.raises(GazediffError, match=r"[Nn]ame"):
        add_maps(UNSAVED, name, {"lake.jpg": GRID, "Road": GRID})


def test_words_that_all_files_share_are_ignored_unless_there_are_two_sets(tmp_path):
    for name in ("lake_map", "road_map"):
        np.save(tmp_path / name, GRID[:, :8])
    assert add_maps(UNSAVED, "m", tmp_path, stretch=True).maps["m"]["Road"].name == "road_map.npy"
    for name in ("lake_fix", "road_fix"):
        np.save(tmp_path / name, GRID)
    with pytest.raises(GazediffError, match="several sets of maps: 'IMAGE_fix', 'IMAGE_map'"):
        add_maps(UNSAVED, "m", tmp_path)


def test_maps_are_saved_copied_replaced_and_removed(study, folder, tmp_path):
    picture(GRID)(folder / "road.png")
    assert current_requests(SalienceRequest, study, Comparison(), {}) == []
    scores = table(add_maps(study, "m", folder))["auc:m"]
    shutil.rmtree(folder)
    copy = save_study(opened := open_study(study.folder), tmp_path / "copy")
    assert len(current_requests(SalienceRequest, opened, Comparison(), {})) == 1
    replaced = add_maps(opened, "m", {"lake.jpg": 255 - GRID, "Road": 255 - GRID})
    assert table(replaced)["auc:m"].tolist() == pytest.approx((1 - scores).tolist())
    assert len(contents(study.folder / "maps")) == 2
    assert (remove_maps(replaced, "M").maps, contents(study.folder / "maps")) == ({}, {})
    assert table(copy)["auc:m"].tolist() == scores.tolist()


def test_only_results_that_rest_on_a_map_notice_that_it_changed(study):
    study = add_maps(study, "m", {"lake.jpg": GRID, "Road": GRID})
    asked = [MeansRequest(comparison=Comparison(), only=(name,)) for name in ("fixations", "auc:m")]
    asked.append(SalienceRequest(comparison=Comparison()))
    assert all(each.run(study) and each.stored(study) for each in asked)
    np.save(study.maps["m"]["Road"], 255 - GRID)
    assert [each.stored(study) is not None for each in asked] == [True, False, False]
    study.maps["m"]["Road"].unlink()
    with pytest.raises(GazediffError, match=r"map of image 'Road' .* is missing from"):
        asked[-1].run(study)


def test_a_stale_or_failed_change_leaves_the_maps_as_they_were(study, monkeypatch):
    other_tab, flipped = open_study(study.folder), {"lake.jpg": 255 - GRID, "Road": GRID}
    study = add_maps(study, "m", {"lake.jpg": GRID, "Road": GRID})
    before, write = contents(study.folder), saved_maps.write_atomically
    with pytest.raises(GazediffError, match="the map 'm' changed elsewhere"):
        add_maps(other_tab, "m", flipped)

    def until_full(path, content, tidy):
        if "Road" in path.name:
            raise OSError(28, "No space left on device")
        write(path, content)

    monkeypatch.setattr(saved_maps, "write_atomically", until_full)
    with pytest.raises(GazediffError, match="No space left"):
        add_maps(study, "m", flipped)
    assert contents(study.folder) == before


def test_a_page_can_remove_the_maps_that_it_shows(study):
    add_maps(study, "m", {"lake.jpg": GRID, "Road": GRID})
    shown = open_study(study.folder)
    assert remove_maps(as_seen(shown, seen_by_page(shown)), "m").maps == {}


def test_an_older_study_takes_the_present_format_and_keeps_its_fingerprint(tmp_path):
    old = open_study(shutil.copytree(ROOT / "tests/formats/version3", tmp_path / "old"))
    add_maps(old, "m", dict.fromkeys(old.stimuli, GRID), stretch=True)
    assert (read_settings(old.folder).format_version, open_study(old.folder).fingerprint) == (
        4,
        old.fingerprint,
    )


def test_the_command_adds_all_models_or_none(study, folder, gazediff, tmp_path):
    picture(GRID)(folder / "road.png")
    both = "--add", f"m={folder}", "--add", f"n={tmp_path / 'none'}"
    assert "There is no folder" in gazediff("salience", study.folder, *both, fails=True)
    assert open_study(study.folder).maps == {}
    content = gazediff("salience", study.folder, "--add", f"m={folder}", "--json")
    assert [row["map"] for row in content["maps"]] == ["m", "centre", "people"]
    assert all({"nss", "auc", "information_gain_bits"} <= row.keys() for row in content["maps"])
    gazediff("salience", study.folder, "--remove", "m")
    assert open_study(study.folder).maps == {}
