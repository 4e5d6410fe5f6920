"""The pretrained network, and the cache of what it makes of pictures."""

import os

import huggingface_hub
import numpy as np
import pytest

from analysis import GazediffError, Study, find_roi, save_study
from analysis.content import features, model
from analysis.content.features import lacking_features, make_features, patch_grid
from analysis.study.columns import typed_table
from analysis.study.rois.region import region_of
from tests.discs import disc_study


@pytest.fixture
def discs(tmp_path, monkeypatch):
    monkeypatch.setenv("GAZEDIFF_CACHE", str(tmp_path))
    return disc_study(tmp_path)


@pytest.fixture
def read(monkeypatch):
    """The pictures that a stand-in for the network was given."""
    pictures = []

    def network(picture):
        pictures.append(picture)
        return np.ones((24, 32, model.FEATURES))

    monkeypatch.setattr(features, "load_network", lambda _folder: network)
    return pictures


def test_a_stopped_run_goes_on_where_it_was(discs, read):
    def stop_at_the_third(progress):
        if progress.done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        make_features(discs, stop_at_the_third)
    assert [each.name for each in lacking_features(discs)] == ["p2", "p3", "p4", "p5"]
    make_features(discs)
    make_features(discs)
    assert len(read) == 6


def test_a_damaged_file_is_made_again(discs, read):
    make_features(discs)
    path = features._path_of(discs.stimuli["p3"])
    path.write_bytes(path.read_bytes()[:1000])
    make_features(discs)
    assert (len(read), patch_grid(discs.stimuli["p3"]).min()) == (7, 1)


def test_other_studies_oldest_features_make_room(discs, read, monkeypatch):
    for age in range(3):
        (path := features._folder() / f"{age}.npy").write_bytes(bytes(100_000))
        os.utime(path, (1e9 - age,) * 2)
    monkeypatch.setattr(features, "_MOST_BYTES", 6 * 24 * 32 * model.FEATURES * 2 + 250_000)
    make_features(discs)
    assert not lacking_features(discs)
    assert sorted(path.stem for path in features._folder().glob("?.npy")) == ["0", "1"]


def test_offline_there_is_one_message_after_the_notice_of_the_download(discs, monkeypatch, capsys):
    def offline(*_, **__):
        raise ConnectionError

    monkeypatch.delenv("GAZEDIFF_MODEL", raising=False)
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    assert "88 MB" in model.download_notice()
    with pytest.raises(GazediffError, match=r"could not be downloaded.*into a folder"):
        make_features(discs)
    assert "88 MB" in capsys.readouterr().err


def test_a_named_folder_must_hold_this_model(discs, tmp_path):
    with pytest.raises(GazediffError, match=r"has no config\.json"):
        make_features(discs, model_folder=tmp_path)
    for name in "config.json", "model.safetensors":
        (tmp_path / name).write_text("{}")
    with pytest.raises(GazediffError, match="is damaged, or is another model"):
        make_features(discs, model_folder=tmp_path)


def test_the_real_model_finds_a_person_on_other_pictures(demo, tmp_path):
    """It is downloaded if need be. Only CI fails without it, so that the tests also run offline."""
    try:
        model._checked_folder(None)
    except GazediffError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    people_px = {"bells": (440, 440), "campfire": (480, 410), "cow": (520, 450)}
    others_px = {
        "campfire": [(800, 540), (190, 370), (500, 700)],
        "cow": [(130, 570), (820, 250), (180, 130)],
    }
    rows = demo.fixations[demo.fixations["stimulus"].isin(people_px)]
    stimuli = {name: demo.stimuli[name] for name in people_px}
    study = save_study(Study("three", typed_table(rows), stimuli, simulated=True), tmp_path / "study")
    church_and_tree = [("bells", 830, 250, False), ("bells", 150, 390, False)]
    found = find_roi(study, "person", [("bells", *people_px["bells"]), *church_and_tree])
    for name, others in others_px.items():
        region = region_of([roi.shape for roi in found.by_picture[name]], stimuli[name])
        assert region.holds(np.array([people_px[name], *others])).tolist() == [True, False, False, False]
