"""A job's own process: `python -m dashboard.jobs.worker FOLDER`."""

import sys
import time
import traceback
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from analysis import GazediffError, open_study
from analysis.interface.storage import Pace, Progress
from dashboard.jobs.board import Board, Order, Status, read, write

_REPORT_EVERY_S = 0.4


def work(folder: Path) -> None:
    status, pace, written_s = Status(), Pace(), 0.0

    def report(progress: Progress) -> None:
        nonlocal status, written_s
        status = Status("running", progress, pace.seconds_left(progress))
        if time.monotonic() - written_s > _REPORT_EVERY_S or not progress.total:
            written_s = time.monotonic()
            with suppress(OSError):  # The disk is full, or Windows has the file open for a page.
                write(folder, status)

    try:
        if (order := read(folder, Order)) is None:
            raise GazediffError("The job's settings cannot be read.")
        while ahead := Board(folder.parent).ahead_of(order):
            write(
                folder, Status(progress=Progress(f"Waiting for {ahead[-1].order.task.title}"), is_queued=True)
            )
            time.sleep(_REPORT_EVERY_S)
        write(folder, status)
        added_part = order.task.run(open_study(order.study_folder), report)
        status = replace(status, state="done", added_part=added_part)
    except (GazediffError, OSError) as error:
        status = replace(status, state="failed", error=str(error))
    except Exception as error:
        traceback.print_exc()
        status = replace(status, state="failed", error=f"{type(error).__name__}: {error}")
    write(folder, status)


if __name__ == "__main__":
    work(Path(sys.argv[1]))
