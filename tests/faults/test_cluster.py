import os
import signal
import socket
from dataclasses import replace

import pytest
from distributed import LocalCluster

from analysis import PRESETS, Rectangle, Roi, alexnet, compare, on_cluster, save_study
from analysis._base import workers
from analysis._base.workers import as_finished, for_images
from tests.support import AB, study_of, table_of, within

IMAGES = ("one", "two", "three", "four")
TABLE = table_of(within(4, 3), shift_px=30, stimuli=IMAGES)
COMMANDS = ("compare", "maps", "roi", "timecourse", "gridmap", "measures", "scanpaths")
DRAWS = ("--shuffles", 500, "--seed", 3, "--json")


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as running:
        yield running


def tasks_seen(cluster):
    return cluster.scheduler.n_tasks


@pytest.mark.parametrize(
    ("command", "term"),
    [
        *((each, "--by condition") for each in COMMANDS),
        ("compare", "--by half"),
        ("maps", "--by condition --aligned"),
        ("measures", "--slope trial"),
    ],
)
def test_a_cluster_gives_the_local_numbers(cluster, gazediff, tmp_path, command, term):
    rois = [Roi(name, "left", Rectangle(150, 200, 150, 200)) for name in IMAGES]
    table = TABLE.assign(half=TABLE["stimulus"].isin(IMAGES[:2]))
    table["condition"] = table["trial"].map(dict(enumerate("abccba", 1)))
    here, there = (save_study(study_of(table), tmp_path / name, rois).folder for name in ("here", "there"))
    words, before = (*term.split(), *DRAWS), tasks_seen(cluster)
    remote = gazediff(command, there, *words, "--scheduler", cluster.scheduler_address)
    assert tasks_seen(cluster) - before > len(IMAGES)
    assert remote == gazediff(command, here, *words)


def test_networks_train_on_the_cluster_and_are_kept_in_the_study(cluster, tmp_path):
    study, tiny = (
        save_study(study_of(TABLE), tmp_path / "s"),
        replace(PRESETS["quick"], training_pictures=8, batch_size=4, epochs=1),
    )
    with on_cluster(cluster.scheduler_address):
        remote = alexnet(study, AB, preset=tiny, stimuli=IMAGES[:2], shuffles=99)
    local = alexnet(replace(study, folder=None), AB, preset=tiny, stimuli=IMAGES[:2], shuffles=99)
    for theirs, ours in zip(remote.stimuli, local.stimuli, strict=True):
        assert theirs.learning_curve[-1].training_loss == pytest.approx(
            ours.learning_curve[-1].training_loss, rel=1e-3
        )
    assert len(list((study.folder / "results/alexnet").iterdir())) == 2


def test_a_worker_killed_on_the_way_changes_nothing(cluster):
    study, killed = study_of(table_of(within(6, 3), stimuli=tuple("abcdefghijkl"))), []

    def kill(progress):
        if progress.done == 1 and not killed:
            killed.append(cluster.workers[0].pid)
            os.kill(killed[0], signal.SIGKILL)

    with on_cluster(cluster.scheduler_address):
        remote = compare(study, AB, report=kill)
    assert len(killed) == 1
    assert remote.table.equals(compare(study, AB).table)


def test_costly_work_is_handed_over_before_a_failure_is(cluster):
    kept = []
    with pytest.raises(ValueError, match="'bad'"), on_cluster(cluster.scheduler_address):
        kept.extend(as_finished(int, ["bad", "1", "2"], print))
    assert sorted(kept) == [1, 2]


def test_a_worker_of_another_version_is_refused(cluster, monkeypatch):
    monkeypatch.setattr(workers, "library_digest", lambda: "other")
    with (
        pytest.raises(ValueError, match="Install the same everywhere"),
        on_cluster(cluster.scheduler_address),
    ):
        list(for_images(abs, [1], names=["one"], verb="", report=print))


def test_a_scheduler_that_is_not_there_is_a_refusal(gazediff, demo, monkeypatch):
    monkeypatch.setattr(workers, "_CONNECTING_S", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert "No Dask scheduler" in gazediff(
            "compare", demo.folder, "--by", "condition", "--scheduler", address, fails=True
        )
