"""Kills workers and the server at random moments, and checks that nothing saved is lost. Needs Linux or macOS."""

import argparse
import multiprocessing
import os
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import requests

from analysis import (
    Cleaning,
    CompareRequest,
    Rectangle,
    Roi,
    Study,
    Viewers,
    add_participants,
    clean,
    compare,
    import_study,
    open_study,
    save_rois,
    saved_rois,
    undo_addition,
    undo_cleaning,
)
from analysis.importing.importer import SavedImport
from analysis.importing.settings import ImportSettings
from analysis.study.choices import CLEANINGS
from analysis.study.rois.entries import entry_of
from benchmarks.simulated import COMPARISON, Scenario, print_row
from dashboard.jobs import board, worker
from dashboard.jobs.tasks import AddTask, ImportTask, RunTask, Task
from tests.servers import TOKEN, Server

_SETTINGS = ImportSettings(size_px=(1024, 768), px_per_degree=36)
_LONGEST_S = 0.6
_SHUFFLES = 99
_PASSING_RULES = Cleaning(drop_first=True)


def _table(folder: Path, number: int) -> Path:
    return folder / f"simulated{number}.csv"


def _roi(number: int) -> Roi:
    return Roi("scene0", f"roi {number}", Rectangle(100 + number % 800, 100, 20, 20))


def _rules(number: int) -> Cleaning:
    return Cleaning(longest_ms=1_000 + number)


def _run_job(folder: Path, task: Task) -> None:
    """What a job's own process does."""
    board.write(folder / "job", board.Order(folder / "study", task, 0, ""))
    worker.work(folder / "job")
    status = board.read(folder / "job", board.Status)
    assert status is not None
    assert status.state == "done", status.error


def _import(folder: Path, number: int) -> None:
    _run_job(folder, ImportTask(SavedImport((_table(folder, 0),), _SETTINGS), folder / f"new{number}"))


def _add(folder: Path, number: int) -> None:
    _table(folder, number + 1).write_text(_table(folder, 0).read_text().replace("\nS", f"\n{number}-S"))
    _run_job(folder, AddTask((_table(folder, number + 1),)))


def _add_and_undo(folder: Path, number: int) -> None:
    """An addition that is taken back, then one that stays. A kill may have left the first in the study."""
    if "undone" in " ".join((study := open_study(folder / "study")).levels("participant")):
        study = undo_addition(study)
    (folder / "undone.csv").write_text(_table(folder, 0).read_text().replace("\nS", "\nundone-S"))
    undo_addition(add_participants(study, folder / "undone.csv"))
    _add(folder, number)


def _clean_and_undo(folder: Path, number: int) -> None:
    """Rules that are taken back, then rules that stay. A kill may have left the first in force."""
    undo_cleaning(clean(open_study(folder / "study"), _PASSING_RULES))
    clean(open_study(folder / "study"), _rules(number))


def _compare(folder: Path, number: int) -> None:
    _run_job(folder, RunTask.of(CompareRequest(comparison=COMPARISON, shuffles=_SHUFFLES, seed=number)))


def _save_roi(folder: Path, number: int) -> None:
    save_rois(open_study(folder / "study"), [_roi(number)])


def _is_imported(folder: Path, first: Study, number: int) -> bool:
    if is_there := (folder / f"new{number}").exists():
        assert open_study(folder / f"new{number}").fingerprint == first.fingerprint
    return is_there


def _is_added(folder: Path, first: Study, number: int) -> bool:
    rows = open_study(folder / "study").fixations["participant"].str.startswith(f"{number}-").sum()
    assert rows in (0, len(first.fixations))
    return bool(rows)


def _is_added_after_undoing(folder: Path, first: Study, number: int) -> bool:
    rows = open_study(folder / "study").fixations["participant"].str.startswith("undone-").sum()
    assert rows in (0, len(first.fixations))
    return _is_added(folder, first, number)


def _is_cleaned(folder: Path, _first: Study, number: int) -> bool:
    """Undoing must lead back through every set of rules that stayed, and through no other."""
    saved = list(CLEANINGS.read(folder / "study"))
    assert saved[-1] == open_study(folder / "study").cleaning
    if saved[-1] == _PASSING_RULES:
        saved.pop()
    assert saved == [_rules(each) for each in range(len(saved))]
    return number < len(saved)


def _is_compared(folder: Path, first: Study, number: int) -> bool:
    if stored := CompareRequest(comparison=COMPARISON, shuffles=_SHUFFLES, seed=number).stored(
        open_study(folder / "study")
    ):
        afresh = compare(replace(first, folder=None), COMPARISON, shuffles=_SHUFFLES, seed=number)
        assert stored.table.equals(afresh.table)
    return bool(stored)


def _has_roi(folder: Path, _first: Study, number: int) -> bool:
    return _roi(number) in saved_rois(open_study(folder / "study"))


Action = Callable[[Path, int], None]
# Each kind's numbered piece of work, and whether that piece is there. The latter fails if it is there in part.
KINDS: dict[str, tuple[Action, Callable[[Path, Study, int], bool]]] = {
    "an import": (_import, _is_imported),
    "an addition": (_add, _is_added),
    "an addition and its undoing": (_add_and_undo, _is_added_after_undoing),
    "cleaning and its undoing": (_clean_and_undo, _is_cleaned),
    "a comparison": (_compare, _is_compared),
    "ROI saves": (_save_roi, _has_roi),
    "the server's ROI saves": (_save_roi, _has_roi),
}


def _repeat(action: Action, folder: Path, finished: "multiprocessing.sharedctypes.Synchronized[int]") -> None:
    for number in count():
        action(folder, number)
        finished.value = number + 1


def _kill_worker(action: Action, folder: Path, after_s: float) -> int:
    """Returns how many pieces were reported as saved."""
    context = multiprocessing.get_context("spawn")
    finished = context.Value("i", 0, lock=False)
    process = context.Process(target=_repeat, args=(action, folder, finished))
    process.start()
    while not finished.value and process.is_alive():  # Otherwise most kills would fall in Python's own start.
        time.sleep(0.005)
    time.sleep(after_s)
    assert process.is_alive()
    process.kill()
    process.join()
    return finished.value


def _kill_server(folder: Path, after_s: float) -> int:
    with (
        Server(folder / "study") as server,
        requests.Session() as session,
        suppress(requests.RequestException),
    ):
        session.get(f"{server.url}/?token={TOKEN}")
        for number in count():
            change: dict[str, Any] = {
                "id": "edit",
                "stimulus": "scene0",
                "befores": [],
                "after": entry_of(_roi(number)),
            }
            reply = session.post(f"{server.url}/api/rois", json={"search": "", "changes": [change]}).json()
            assert reply["problems"] == {}
            if not number:
                threading.Timer(after_s, server.kill).start()
    return number


def kill_once(kind: str, seed: int, folder: Path) -> int:
    """Fails if anything is lost. Returns how many saved pieces it found."""
    (action, is_there), after_s = KINDS[kind], np.random.default_rng(seed).uniform(0, _LONGEST_S)
    Scenario(Viewers(4, repetitions=2), images=2).study(seed).fixations.to_csv(_table(folder, 0), index=False)
    first = import_study(_table(folder, 0), folder / "study", **vars(_SETTINGS))
    saved = _kill_server(folder, after_s) if "server" in kind else _kill_worker(action, folder, after_s)
    assert saved
    assert all(is_there(folder, first, number) for number in range(saved))
    if not is_there(folder, first, saved):  # No lock or draft may stand in the way of a second try.
        action(folder, saved)
    assert is_there(folder, first, saved)
    assert (
        open_study(first.folder or folder).fixations["x"][: len(first.fixations)].equals(first.fixations["x"])
    )
    return saved


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    kills, found = Counter[str](), Counter[str]()
    for seed in range(parser.parse_args().kills):
        kind = list(KINDS)[seed % len(KINDS)]
        with tempfile.TemporaryDirectory() as folder:
            os.environ["GAZEDIFF_CACHE"] = folder
            found[kind] += kill_once(kind, seed, Path(folder))
        kills[kind] += 1
    print_row("Killed during", "Kills", "Saves checked, all of them whole")
    for kind in kills:
        print_row(kind, kills[kind], found[kind])


if __name__ == "__main__":
    main()
