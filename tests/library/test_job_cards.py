"""What a job's card says of its work."""

import shutil
from dataclasses import replace

import pytest
from flask import Flask
from pydantic_core import to_json

from analysis import (
    AlexNetRequest,
    CompareRequest,
    Exclusion,
    PowerRequest,
    exclude,
    open_study,
    redo_addition,
    save_study,
    undo_addition,
)
from analysis._base.progress import WAITING_FOR_DEVICE, Progress
from analysis.figures.picture_urls import key_of
from analysis.importing.importer import SavedImport
from analysis.importing.settings import ImportSettings
from dashboard.components.job_card import job_card
from dashboard.components.results import offer
from dashboard.jobs import board, worker
from dashboard.jobs.board import Board, Status
from dashboard.jobs.tasks import AddTask, ImportTask, ReportTask, RunTask
from dashboard.state.catalog import Catalog
from dashboard.state.view import View
from tests.support import AB, study_of, table_of, within

TRAIN = RunTask.of(AlexNetRequest(comparison=AB))
COMPARE = CompareRequest(comparison=AB, shuffles=9)


@pytest.fixture
def studies(tmp_path):
    """Three, of which the server has two."""
    study = study_of(table_of(within(4, 2), stimuli=("one", "two")))
    saved = [save_study(replace(study, name=name), tmp_path / name) for name in ("Mine", "Other", "Closed")]
    server = Flask(__name__)
    Catalog(each.folder for each in saved[:2]).attach(server)
    with server.app_context():
        yield saved


@pytest.fixture
def start(monkeypatch):
    """Starts a job whose worker is this process, and returns its folder. The test says how far it gets."""
    folders = []

    def launch(folder):
        folders.append(folder)
        return board._Worker((own := board.psutil.Process()).pid, own.create_time())

    def started(study, task, status=None):
        Board.of(study).start(study, task)
        board.write(folders[-1], status or Status())
        return folders[-1]

    monkeypatch.setattr(board, "_launch", launch)
    yield started
    for folder in set(folders):
        shutil.rmtree(folder)


def text_of(component):
    return to_json(component, fallback=lambda each: each.to_plotly_json()).decode()


def card(study, task, search=""):
    return text_of(job_card(View.from_search(search), Board.of(study).find(task)))


def test_progress_leaves_a_card_as_it_is_until_an_image_is_finished(studies, start):
    folder, cards = start(studies[0], TRAIN), []
    for progress in (Progress("a", 1, 9), Progress("b", 4, 9), Progress("b", 5, 9, saved_images=1)):
        board.write(folder, Status(progress=progress, seconds_left=9 - progress.done))
        cards.append(card(studies[0], TRAIN))
    assert cards[0] == cards[1] != cards[2]


@pytest.mark.parametrize(
    ("asked", "has", "lacks"),
    [
        (AlexNetRequest(comparison=AB, stimuli=("one",)), "image=one&preset=quick", "stimuli="),
        (AlexNetRequest(comparison=AB, preset="paper"), "image=two&preset=paper", "quick"),
        (COMPARE, "image=two", "image=one"),
        (PowerRequest(comparison=AB), "check=power", "image="),
    ],
    ids=["its own image", "all images", "another method", "the first image by default"],
)
def test_the_result_opens_on_the_right_image(studies, start, asked, has, lacks):
    start(studies[0], task := RunTask.of(asked), Status("done"))
    shown = card(studies[0], task, "?image=two")
    assert has in shown
    assert lacks not in shown


def test_an_exclusion_marks_finished_work_as_out_of_date(studies, start, tmp_path):
    study, power = studies[0], PowerRequest(comparison=AB)
    tasks = TRAIN, RunTask.of(power), ReportTask(COMPARE, (), tmp_path)
    for task in tasks:
        start(study, task, Status("done"))
        assert "Finished" in card(study, task)
    exclude(study, Exclusion("Slept", {"participant": study.levels("participant")[0]}))
    for shown in (*(card(study, task) for task in tasks), text_of(offer(View({}), power, "Simulate"))):
        assert ("Out of date" in shown, "start_again" in shown, "Show the" in shown) == (True, True, False)


def test_a_failed_import_or_addition_leads_to_its_form_and_never_repeats_old_settings(
    studies, start, tmp_path
):
    for task in (ImportTask(SavedImport((tmp_path,), ImportSettings()), tmp_path), AddTask((tmp_path,))):
        start(studies[0], task, Status("failed", error="No column y."))
        shown = card(studies[0], task)
        assert ("start_again" in shown, f"tab={task.kind}" in shown) == (False, True)


def test_an_addition_shows_as_undone_until_it_is_put_back(studies, start, tmp_path):
    study = studies[0]
    table_of({"New": (1, 1)}, stimuli=("one", "two"), seed=5).to_csv(
        file := tmp_path / "new.csv", index=False
    )
    worker.work(start(study, task := AddTask((file,))))
    assert "Finished" in card(study, task)
    undone = undo_addition(open_study(study.folder))
    assert "Undone" in card(study, task)
    redo_addition(undone)
    assert "Finished" in card(study, task)


def test_an_import_that_was_deleted_is_not_offered(studies, start, tmp_path):
    task = ImportTask(SavedImport((), ImportSettings()), tmp_path / "deleted")
    start(studies[0], task, Status("done"))
    assert ("Gone" in (shown := card(studies[0], task)), "Open the new study" in shown) == (True, False)


def test_a_waiting_training_says_whose_has_the_device(studies, start):
    mine, other, closed = studies
    start(mine, TRAIN, Status(progress=WAITING_FOR_DEVICE))
    folder = start(other, TRAIN, at_work := Status(progress=Progress("Training", 1, 9)))
    assert "the study “Other”" in card(mine, TRAIN)
    assert f"/jobs?study={key_of(other.folder)}" in card(mine, TRAIN)
    board.write(folder, Status("done"))
    start(closed, TRAIN, at_work)
    assert "Closed" in card(mine, TRAIN)
    assert "Cancel that training" in card(mine, TRAIN)
