"""Wall time, processor time, peak memory and longest silence of a command. Needs Linux."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path


@dataclass(frozen=True)
class Used:
    seconds: float
    peak_mb: float | None = None
    output: str = ""
    processor_s: float = 0
    silence_s: float = 0  # the longest wait for a line of output

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s" + (f", {self.peak_mb:,.0f} MB" if self.peak_mb else "")


def run_measured(*words: object, folder: Path | None = None) -> Used:
    start_s = time.perf_counter()
    with subprocess.Popen(
        [str(word) for word in words], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, cwd=folder
    ) as child:
        timed = [(time.perf_counter(), line) for line in child.stdout or ()]
        _, status, usage = os.wait4(child.pid, 0)
    times_s = [start_s, *(time_s for time_s, _ in timed), time.perf_counter()]
    output = "".join(line for _, line in timed)
    if status:
        raise RuntimeError(output)
    return Used(
        times_s[-1] - start_s,
        usage.ru_maxrss * 1_024 / 1e6,
        output,
        usage.ru_utime + usage.ru_stime,
        max(after - before for before, after in pairwise(times_s)),
    )


def run_gazediff(*words: object, checkout: Path | None = None) -> Used:
    """`checkout` holds the code to run, if it is not this one's."""
    return run_measured(sys.executable, "-m", "dashboard", *words, folder=checkout)
