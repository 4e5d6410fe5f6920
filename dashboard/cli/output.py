"""Results go to standard output; progress and notes to standard error."""

import json
import sys
import time
from typing import Any

import pandas as pd

from analysis import Result
from analysis.interface.storage import Pace, Progress, Reporter
from analysis.interface.words import as_texts, capitalised, duration

_QUIET_S, _MOST_EXTRA_ROWS = 5, 15


def note(*lines: str) -> None:
    clear_the_bar = "\x1b[K" if sys.stderr.isatty() else ""
    for line in lines:
        print(clear_the_bar + line, file=sys.stderr, flush=True)


def print_json(content: dict[str, Any]) -> None:
    print(json.dumps(content, indent=1, allow_nan=False))


def print_result(result: Result[Any], more: dict[str, pd.DataFrame] | None = None) -> None:
    """`more` follow its main table. By default they are its other tables that are short."""
    if sys.stdout.isatty():
        print("\x1b[K", end="")  # Clears the progress bar.
    print(f"{result.lead} {result.detail}".strip())
    short = {name: table for name, table in result.more_tables.items() if 1 < len(table) <= _MOST_EXTRA_ROWS}
    for name, table in {"": result.table, **(short if more is None else more)}.items():
        print(
            f"\n{capitalised(name)}".rstrip(), pd.DataFrame(as_texts(table)).to_string(index=False), sep="\n"
        )


def progress_notes() -> Reporter:
    """A bar on a terminal, or else a line every few seconds. Quick work says nothing."""
    pace, last_s, last_message = Pace(), time.monotonic(), ""

    def report(progress: Progress) -> None:
        nonlocal last_s, last_message
        left_s = pace.seconds_left(progress)
        if not progress.total:
            if progress.message != last_message:
                note(progress.message)
            last_message = progress.message
        elif sys.stderr.isatty() and time.monotonic() - last_s > 0.5:
            last_s, filled = time.monotonic(), 30 * progress.done // progress.total
            bar = f"[{'#' * filled:<30}] {progress.message[:45]}"
            print(f"{bar:<78}\r", end="", file=sys.stderr, flush=True)
        elif left_s is not None and time.monotonic() - last_s > _QUIET_S:
            last_s = time.monotonic()
            note(f"{progress.message}: {progress.done / progress.total:.0%}, about {duration(left_s)} left")

    return report
