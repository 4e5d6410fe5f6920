import gc
import json
import os

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

from analysis import Rectangle, Roi, import_study, save_study
from analysis.content.model import FEATURES, PATCH_PX
from analysis.simulation.architecture import save_architecture_demo
from analysis.simulation.demo import save_demo
from dashboard.cli.main import main
from tests.support import shared, study_of, table_of, within

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Otherwise every full collection of garbage walks through all of torch, Dash and statsmodels."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keeps the tests, and the processes that they start, out of the user's own folders."""
    os.environ["GAZEDIFF_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["GAZEDIFF_DATA"] = str(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session", autouse=True)
def no_waiting_for_the_disk():
    """The tests save many thousands of files, and none of them cuts the power."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda _descriptor: None)
        yield


@pytest.fixture(autouse=True)
def no_ticker(monkeypatch):
    """What a command prints must not turn on how busy the machine is."""
    monkeypatch.setattr("dashboard.cli.ticker.QUIET_S", np.inf)


@pytest.fixture(scope="module")
def colour_network(tmp_path_factory):
    """A quick stand-in for the pretrained network, which knows only each patch's colour. It has its own cache."""
    weights = np.random.default_rng(0).normal(size=(3, FEATURES))

    def network(picture):
        return (np.asarray(picture.reduce(PATCH_PX)) / 255 - 0.3) @ weights

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("analysis.content.features.load_network", lambda _folder: network)
        patch.setenv("GAZEDIFF_CACHE", str(tmp_path_factory.mktemp("colours")))
        yield network


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    return save_demo(tmp_path_factory.mktemp("demo") / "study")


@pytest.fixture(scope="session")
def prosser(tmp_path_factory):
    data = shared("data/prosser2026")
    out = tmp_path_factory.mktemp("real") / "prosser2026"
    return import_study(data / "fixations.csv", out, stimuli=data / "stimuli", px_per_degree=46)


@pytest.fixture(scope="session")
def figrim(tmp_path_factory):
    data = shared("data/figrim")
    return import_study(data / "fixations.csv", tmp_path_factory.mktemp("figrim"), stimuli=data / "stimuli")


@pytest.fixture(scope="session")
def imap(tmp_path_factory):
    return import_study(
        shared("data/imap_blindspot/fixations.csv"), tmp_path_factory.mktemp("imap"), size_px=(390, 382)
    )


@pytest.fixture(scope="session")
def architecture(tmp_path_factory):
    return save_architecture_demo(tmp_path_factory.mktemp("architecture"))


@pytest.fixture
def gazediff(capsys):
    """Runs a command. Returns its output, parsed if it is JSON, or with `fails` its message."""

    def run(*words, fails=False):
        code = main([str(word) for word in words])
        out, err = capsys.readouterr()
        assert bool(code) == fails, err
        return err if fails else json.loads(out) if "--json" in words else out

    return run


@pytest.fixture(scope="session")
def report(tmp_path_factory):
    """A study whose labels look like markup, a formula and maths, and the folder of its report."""
    folder, levels = tmp_path_factory.mktemp("report"), {"a": "<b>a</b>", "b": r"$\b^$"}
    table = table_of(within(6, 2), shift_px=90, stimuli=("=1+1",))
    rois = [Roi("=1+1", "</script>", Rectangle(200, 200, 90, 150))]
    study = save_study(study_of(table.replace({"condition": levels})), folder / "study", rois)
    words = [
        "report",
        study.folder,
        "--by",
        "condition",
        "--levels",
        *levels.values(),
        "--shuffles",
        300,
        "--seed",
        4,
    ]
    assert main([*map(str, words), "--out", str(folder / "out")]) == 0
    return study, folder / "out"
