"""Starting, reading and cancelling jobs. All state is on disk, so any server process can take them up."""

import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import psutil
from filelock import FileLock

from analysis import AlexNetRequest, Study
from analysis.interface.storage import (
    WAITING_FOR_DEVICE,
    Progress,
    Record,
    digest,
    private_folder,
    read_record,
    write_record,
)
from dashboard.jobs.family import ending_family
from dashboard.jobs.tasks import RunTask, Task

State = Literal["running", "done", "cancelled", "failed"]

KEPT_JOBS = 40
_JUST_ENDED_S, _MOST_RUNS_WITHOUT_RESULT = 10, 3
_DETACHED: dict[str, Any]
if sys.platform == "win32":
    _DETACHED = {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    _DETACHED = {"start_new_session": True}


@dataclass(frozen=True)
class Order:
    study_folder: Path
    task: Task
    started_s: float
    fingerprint: str  # of the study's data at the start
    runs_without_result: int = 0  # runs just before this one that ended well, and yet left no result


@dataclass(frozen=True)
class Status:
    state: State = "running"
    progress: Progress = Progress("Starting")  # noqa: RUF009 (frozen)
    seconds_left: float | None = None
    error: str = ""
    is_queued: bool = False
    added_part: int | None = None  # the part of the study that a finished addition became


@dataclass(frozen=True)
class _Worker:
    pid: int
    created_s: float  # Process numbers are reused.

    def process(self) -> psutil.Process | None:
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            if abs(process.create_time() - self.created_s) < 2 and process.status() != psutil.STATUS_ZOMBIE:
                return process
        return None


@dataclass(frozen=True)
class Job:
    id: str
    order: Order
    status: Status

    @property
    def is_running(self) -> bool:
        return self.status.state == "running"

    @property
    def is_training(self) -> bool:
        return isinstance(task := self.order.task, RunTask) and isinstance(task.request, AlexNetRequest)

    @property
    def waits_for_device(self) -> bool:
        return self.is_running and self.status.progress.message == WAITING_FOR_DEVICE.message


def write(folder: Path, record: object) -> None:
    write_record(_file(folder, type(record)), record)


def read(folder: Path, kind: type[Record]) -> Record | None:
    return read_record(_file(folder, kind), kind)


def _file(folder: Path, kind: type) -> Path:
    return folder / f"{kind.__name__.strip('_').lower()}.json"


class Board:
    """One study's jobs, in the user's private cache."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @classmethod
    def of(cls, study: Study) -> "Board":
        return cls.at(study.folder)

    @classmethod
    def at(cls, study_folder: Path | None) -> "Board":
        return cls(private_folder(f"jobs/{digest(str(study_folder))}"))

    def jobs(self) -> list[Job]:
        """Running jobs first, then the newest."""
        found = [job for folder in self._folder.glob("*/") if (job := self._job(folder))]
        return sorted(found, key=lambda job: (not job.is_running, -job.order.started_s))

    def ahead_of(self, order: Order) -> list[Job]:
        """Long jobs and short ones queue apart, so that training holds up no page."""
        running = (
            job for job in self.jobs() if job.is_running and job.order.task.is_long == order.task.is_long
        )
        return [job for job in running if job.order.started_s < order.started_s]

    def find(self, task: Task) -> Job | None:
        return self._job(self._folder / digest(task))

    def with_id(self, job_id: str) -> Job | None:
        return next((job for job in self.jobs() if job.id == job_id), None)

    def workers(self) -> dict[str, int]:
        """The number of each living worker's process, by its status file."""
        found = {folder: read(folder, _Worker) for folder in self._folder.glob("*/")}
        return {
            str(_file(folder, Status)): each.pid for folder, each in found.items() if each and each.process()
        }

    def ensure(self, study: Study, task: Task) -> Job:
        """For a task whose result is missing. It starts unasked, but not again after a cancel or a failure."""
        job = self.find(task)
        if job is None or job.order.fingerprint != study.fingerprint:
            return self.start(study, task)
        if job.status.state != "done":
            return job
        ended_s = _file(self._folder / job.id, Status).stat().st_mtime
        runs_without_result = (
            job.order.runs_without_result + 1 if time.time() - ended_s < _JUST_ENDED_S else 0
        )
        if runs_without_result < _MOST_RUNS_WITHOUT_RESULT:
            return self.start(study, task, runs_without_result)
        error = "The job ended, but its result cannot be found. If gazediff was upgraded, restart the server."
        write(self._folder / job.id, failed := Status("failed", error=error))
        return replace(job, status=failed)

    def start(self, study: Study, task: Task, runs_without_result: int = 0) -> Job:
        """Start the task, unless it is running already."""
        if study.folder is None:
            raise ValueError("Jobs need a saved study.")
        with self._lock():
            if (job := self.find(task)) and job.is_running:
                return job
            self._forget_old_jobs()
            folder = self._folder / digest(task)
            order = Order(study.folder, task, time.time(), study.fingerprint, runs_without_result)
            _file(folder, _Worker).unlink(missing_ok=True)
            write(folder, Status())
            write(folder, order)
            write(folder, _launch(folder))
            _last_start_file().touch()
        return Job(folder.name, order, Status())

    def cancel(self, job: Job) -> None:
        """Killing is safe: everything that a worker saves is written atomically."""
        folder = self._folder / job.id
        with self._lock():
            worker = read(folder, _Worker)
            if worker and (process := worker.process()):
                with ending_family(process):  # Marked before it dies, lest a page call that a failure.
                    if (status := read(folder, Status) or Status()).state == "running":
                        write(folder, replace(status, state="cancelled"))

    def _job(self, folder: Path) -> Job | None:
        worker = read(folder, _Worker)
        # In this order: a worker writes its last status, then exits.
        is_alive = worker is not None and worker.process() is not None
        order, status = read(folder, Order), read(folder, Status)
        if order is None or status is None or worker is None:
            return None
        if status.state == "running" and not is_alive:
            status = replace(status, state="failed", error=_last_words(folder))
        return Job(folder.name, order, status)

    def _lock(self) -> FileLock:
        return FileLock(self._folder / "board.lock")

    def _forget_old_jobs(self) -> None:
        for job in self.jobs()[KEPT_JOBS:]:
            if not job.is_running:
                shutil.rmtree(self._folder / job.id, ignore_errors=True)


def holder_of_device(waiting: Job) -> Job | None:
    """The training, of any of the user's studies, that this job is waiting for."""
    if not waiting.waits_for_device:
        return None
    jobs = (job for folder in private_folder("jobs").glob("*/") for job in Board(folder).jobs())
    # Work has a total once it has its device.
    return next(
        (job for job in jobs if job.is_running and job.is_training and job.status.progress.total), None
    )


def last_start_s() -> float:
    """When a job was last started, by any tab or server."""
    with suppress(OSError):
        return _last_start_file().stat().st_mtime
    return 0


def _last_start_file() -> Path:
    return private_folder("jobs") / "last-start"


def _launch(folder: Path) -> _Worker:
    with (folder / "log.txt").open("wb") as log:
        child = subprocess.Popen(
            # -P: the working folder may hold a file of the user's that is also called analysis.py.
            [sys.executable, "-P", "-m", "dashboard.jobs.worker", str(folder)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env={name: value for name, value in os.environ.items() if name != "GAZEDIFF_TOKEN"},
            **_DETACHED,
        )
    worker = _Worker(child.pid, psutil.Process(child.pid).create_time())
    threading.Thread(target=child.wait, daemon=True).start()
    return worker


def _last_words(folder: Path) -> str:
    lines = []
    with suppress(OSError):
        lines = (folder / "log.txt").read_text(errors="replace").strip().splitlines()
    said = f" Its last output: {lines[-1][:300]}" if lines else ""
    return f"The job's process ended before it finished: it was killed, or memory ran out.{said}"
