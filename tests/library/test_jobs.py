from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import psutil
import pytest

from analysis import AlexNetRequest, CompareRequest, Comparison, save_study
from analysis._base import progress
from analysis._base.devices import choose_devices, lock_of
from analysis._base.progress import Progress
from dashboard.jobs import running, watcher
from dashboard.jobs.board import Board, Status, write
from dashboard.jobs.tasks import RunTask
from tests.support import AB, eventually, study_of, table_of, within

TRAIN = RunTask.of(AlexNetRequest(comparison=AB))


@pytest.fixture
def study(tmp_path):
    return save_study(study_of(table_of(within(4, 2))), tmp_path / "study")


@pytest.fixture
def busy_device():
    with ExitStack() as held:
        for device in choose_devices().devices:
            held.enter_context(lock_of(device))
        yield


def workers():
    alive = [child for child in psutil.Process().children() if child.status() != psutil.STATUS_ZOMBIE]
    return [child for child in alive if "dashboard.jobs.worker" in child.cmdline()]


def ended(study, task):
    return eventually(lambda: not (job := Board.of(study).find(task)).is_running and job).status


def test_a_job_leaves_its_result_in_the_study(study):
    task = RunTask.of(CompareRequest(comparison=AB, shuffles=99))
    Board.of(study).start(study, task)
    assert ended(study, task).state == "done"
    assert CompareRequest(comparison=AB, shuffles=99).stored(study).request.shuffles == 99


@pytest.mark.parametrize(
    ("stages_s", "is_handed_over"), [([1.5, 1, 0.1], False), ([9], True), ([1.5, 9], True)]
)
def test_only_work_with_much_left_goes_to_a_job(study, monkeypatch, stages_s, is_handed_over):
    now_s, handed_over = [0.0], []

    def run(request, study, report):
        for stage_s in stages_s:
            for done in range(10):
                report(Progress("Working", done, 10))
                now_s[0] += stage_s / 10
        return "result"

    clock = SimpleNamespace(monotonic=lambda: now_s[0])
    for module in (running, progress):
        monkeypatch.setattr(module, "time", clock)
    monkeypatch.setattr(CompareRequest, "run", run)
    monkeypatch.setattr(running, "job_of", lambda _, request: handed_over.append(request))
    result = running.run_or_start(study, CompareRequest(comparison=AB))
    assert (result, len(handed_over)) == ((None, 1) if is_handed_over else ("result", 0))


def test_a_job_that_leaves_no_result_is_not_started_for_ever(study):
    task, states = RunTask.of(CompareRequest(comparison=AB, shuffles=9)), []
    for _ in range(4):
        states.append(Board.of(study).ensure(study, task).status.state)
        ended(study, task)
    assert states == ["running", "running", "running", "failed"]


def test_a_refusal_becomes_the_jobs_error(study):
    task = RunTask.of(CompareRequest(comparison=Comparison("condition", "az"), shuffles=99))
    Board.of(study).start(study, task)
    assert "no level 'z'" in ended(study, task).error


def test_a_job_starts_once_waits_for_the_device_and_can_be_cancelled(study, busy_device):
    with ThreadPoolExecutor() as pool:
        (job, *_) = pool.map(lambda _: Board.of(study).start(study, TRAIN), range(5))
    eventually(lambda: "Waiting" in Board.of(study).find(TRAIN).status.progress.message)
    assert len(workers()) == 1
    Board.of(study).cancel(job)
    assert (ended(study, TRAIN).state, workers()) == ("cancelled", [])
    assert not Board.of(study).ensure(study, TRAIN).is_running


def test_a_killed_job_shows_as_failed(study, busy_device):
    Board.of(study).start(study, TRAIN)
    eventually(workers)[0].kill()
    status = ended(study, TRAIN)
    assert (status.state, "killed" in status.error) == ("failed", True)


@pytest.mark.parametrize("reason", ["its job ends", "its time is up", "its server is gone"])
def test_a_watcher_reports_progress_and_ends_when(reason, tmp_path, monkeypatch):
    state, reports = SimpleNamespace(now_s=0, has_job=True, has_server=True), []
    change = {"its job ends": {"has_job": False}, "its time is up": {"now_s": 1e6}}.get(
        reason, {"has_server": False}
    )

    def sleep(_):
        assert vars(state) | change != vars(state), "It has carried on."
        vars(state).update(change)

    write(tmp_path, Status(progress=Progress("Working", 1, 4)))
    server = SimpleNamespace(is_alive=lambda: state.has_server)
    monkeypatch.setattr(
        watcher, "time", SimpleNamespace(monotonic=lambda: state.now_s, sleep=sleep, time=float)
    )
    monkeypatch.setattr(watcher, "_is_alive", lambda _: state.has_job)
    monkeypatch.setattr(watcher.multiprocess, "parent_process", lambda: server)
    watcher.watch(reports.append, {"workers": {str(tmp_path / "status.json"): 1}})
    assert [percent for _, percent in reports] == [25]
