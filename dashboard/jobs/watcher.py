"""Following running jobs, in a background callback's process. It imports little, so that it starts quickly."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import multiprocess
import psutil
from dash import DiskcacheManager

LOOK_EVERY_S = 0.5
# A closed tab cannot end its watcher. An open one starts the next.
_LONGEST_S = 120


def watch(set_progress: Callable[[list[Any]], None], watched: dict[str, Any]) -> float:
    """Reports when each job last wrote its status, and the percentage done of the furthest.

    watched: under "workers", each job's status file and the number of its process.
    Returns the time at which the last job, the server or its own time ran out.
    """
    server, end_s, reported = multiprocess.parent_process(), time.monotonic() + _LONGEST_S, None
    with suppress(KeyboardInterrupt):  # Ctrl-C reaches it along with the server.
        while time.monotonic() < end_s and (server is None or server.is_alive()):
            files = [Path(file) for file, pid in watched["workers"].items() if _is_alive(pid)]
            if not files:
                break
            with suppress(OSError, ValueError):  # Windows refuses a file that is being replaced.
                news = [[file.stat().st_mtime for file in files], max(map(_percent_done, files))]
                if news != reported:
                    set_progress(reported := news)
            time.sleep(LOOK_EVERY_S / 2)
    return time.time()


def _is_alive(pid: int) -> bool:
    with suppress(psutil.Error):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def _percent_done(status_file: Path) -> float:
    progress = json.loads(status_file.read_bytes()).get("progress", {})
    return 100 * progress.get("done", 0) / (progress.get("total") or 1)


class Watchers(DiskcacheManager):
    """Ends only this server's own watchers. A tab may name one from before a restart, whose number is another's now."""

    def terminate_job(self, job: Any) -> None:
        for watcher in multiprocess.active_children():
            if str(watcher.pid) == str(job):
                watcher.kill()
                watcher.join()


def end_watchers() -> None:
    """Python would wait for them before it exits."""
    for watcher in multiprocess.active_children():
        watcher.kill()
