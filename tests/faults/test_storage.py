import errno
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import count

import pytest
import requests

from analysis import (
    CompareRequest,
    Exclusion,
    GazediffError,
    Rectangle,
    Roi,
    add_participants,
    compare,
    exclude,
    import_study,
    save_rois,
    saved_rois,
)
from analysis.pipeline import store
from analysis.reporting.pins import add_pin
from dashboard.jobs.board import Board
from dashboard.jobs.tasks import RunTask
from tests.servers import TOKEN, Server
from tests.support import AB, eventually, table_of, within

ROI = Roi("scene", "left", Rectangle(100, 200, 50, 50))
COMPARE = ("--by", "condition", "--levels", "a", "b", "--shuffles", "99", "--json")


@pytest.fixture
def study(tmp_path):
    table = table_of(within(4, 2))
    table.to_csv(tmp_path / "first.csv", index=False)
    table.assign(participant="new" + table["participant"]).to_csv(tmp_path / "more.csv", index=False)
    return import_study(tmp_path / "first.csv", tmp_path / "study", size_px=(600, 400))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


CHANGES = {
    "import": lambda study: import_study(
        study.folder.parent / "more.csv", study.folder.parent / "new", size_px=(600, 400)
    ),
    "addition": lambda study: add_participants(study, study.folder.parent / "more.csv"),
    "roi": lambda study: save_rois(study, [ROI]),
    "exclusion": lambda study: exclude(study, Exclusion("blinked", where={"participant": "P1"})),
    "pin": lambda study: add_pin(study, "/", {}, "note"),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_disk_that_fills_at_any_write_leaves_the_study_as_it_was(study, tmp_path, monkeypatch, change):
    before, refusals = contents(tmp_path), []
    for room in count():
        writes = count()

        def fsync(_descriptor, room=room, writes=writes):
            if next(writes) >= room:
                raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(os, "fsync", fsync)
        try:
            change(study)
            break
        except (GazediffError, OSError) as error:
            refusals.append(str(error))
        assert contents(tmp_path) == before
    assert refusals
    assert all("No space left" in each for each in refusals)


def test_a_result_with_one_changed_digit_or_under_another_name_is_not_shown(study):
    for seed in (0, 1):
        compare(study, AB, shuffles=99, seed=seed)
    one, other = (study.folder / "results").iterdir()
    content = one.read_text()
    assert json.loads(content)["request"]["shuffles"] == 99
    other.write_text(content)
    one.write_text(re.sub(r'"accuracy": \d', '"accuracy": 7', content, count=1))
    assert [CompareRequest(comparison=AB, shuffles=99, seed=seed).stored(study) for seed in (0, 1)] == [
        None,
        None,
    ]


def test_old_results_make_room_for_new_but_permanent_ones_stay(study, monkeypatch):
    permanent = store.Store(study, permanent_folder="alexnet")
    permanent.save(key := store.key_of("network"), 5, label=None)
    compare(study, AB, shuffles=99)
    (first,) = (study.folder / "results").glob("*.json")
    os.utime(first, (0, 0))
    monkeypatch.setattr(store, "MOST_BYTES", 2.5 * first.stat().st_size)
    for seed in (1, 2):
        compare(study, AB, shuffles=99, seed=seed)
    assert [
        bool(CompareRequest(comparison=AB, shuffles=99, seed=seed).stored(study)) for seed in range(3)
    ] == [
        False,
        True,
        True,
    ]
    assert permanent.load(key, int) == 5


def test_a_cache_full_of_rubbish_is_made_again(study, tmp_path, monkeypatch):
    monkeypatch.setenv("GAZEDIFF_CACHE", str(tmp_path / "cache"))
    task = RunTask.of(CompareRequest(comparison=AB, shuffles=9))
    for _ in range(2):
        assert Board.of(study).find(task) is None
        Board.of(study).start(study, task)
        eventually(lambda: Board.of(study).find(task).status.state == "done")
        with Server(study.folder) as server:
            assert requests.get(f"{server.url}/?token={TOKEN}").ok
        for path in contents(tmp_path / "cache"):
            path.write_bytes(b"\x80rubbish" * 99)


def test_a_read_only_study_gives_results_and_refuses_changes(study, tmp_path, monkeypatch):
    monkeypatch.setenv("GAZEDIFF_CACHE", str(tmp_path / "cache"))
    # Root ignores permissions unless it gives that right up.
    as_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (os.geteuid() == 0)
    subprocess.run(["chmod", "-R", "a-w", study.folder], check=True)
    if as_user and not (
        shutil.which("setpriv")
        and subprocess.run([*as_user, "test", "!", "-w", study.folder]).returncode == 0
    ):
        pytest.skip("root cannot be made to heed permissions here")

    def run(command, *words):
        return subprocess.run(
            [*as_user, sys.executable, "-m", "dashboard", command, study.folder, *words],
            capture_output=True,
            text=True,
        )

    before = contents(study.folder)
    assert (
        json.loads(run("compare", *COMPARE).stdout)["pooled"]["p"]
        == compare(replace(study, folder=None), AB, shuffles=99).pooled.p
    )
    assert "cannot be changed" in run("exclude", "--where", "participant=P1", "--reason", "blinked").stderr
    assert contents(study.folder) == before
    subprocess.run(["chmod", "-R", "u+w", study.folder], check=True)
    assert CompareRequest(comparison=AB, shuffles=99).stored(study)


def test_a_newer_format_is_refused_untouched(study, gazediff):
    path = study.folder / "study.json"
    path.write_text(json.dumps({"format_version": 99, "layout": "unheard of"}))
    before = contents(study.folder)
    for command, *words in (
        ["compare", *COMPARE],
        ["add"],
        ["serve", "--no-browser"],
        ["exclude", "--undo", 1],
    ):
        assert "Upgrade gazediff" in gazediff(command, study.folder, *words, fails=True)
    assert contents(study.folder) == before


def test_two_processes_saving_at_once_lose_no_roi(study):
    script = (
        "import sys; from analysis import *; study = open_study(sys.argv[1])\n"
        "for n in range(40): save_rois(study, [Roi('scene', f'{sys.argv[2]} {n}', Rectangle(99, 99, 9, 9))])"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, study.folder, name]) for name in "ab"]
    assert [each.wait() for each in writers] == [0, 0]
    assert len(saved_rois(study)) == 80
