"""Displays that vary by trial: error rates with random pairs, and speed with thousands of displays.

Run: python -m benchmarks.displays rates [RUNS], or python -m benchmarks.displays speed
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import analysis
from analysis._base.progress import silent
from analysis.inference.shuffles import Shuffles
from analysis.question.selection import select
from analysis.simulation.dot_probe import HEIGHT_PX, ROIS, WIDTH_PX, dot_probe_table

_SAME_BIAS_MS = {"anxious": 200.0, "control": 200.0}


def _study(table: pd.DataFrame, seen_once: bool) -> analysis.Study:
    table = table.assign(half=np.where(table["trial"] % 2, "odd", "even"))
    if seen_once:
        table = table.assign(stimulus=table["participant"] + "_" + table["trial"].astype(str))
    return analysis.study_from_table(table, size_px=(WIDTH_PX, HEIGHT_PX), px_per_degree=30)


def _passes(study: analysis.Study, request: Any) -> bool:
    return bool(request.test(select(study, request.comparison), Shuffles(199, 0), silent).headline.passes)


def rates(runs: int) -> None:
    """16 people see 16 pairs each. Neither the group nor the half of the trials has an effect."""
    rows = []
    for seed in range(runs):
        for seen_once in (False, True):
            study = _study(dot_probe_table(16, 16, 12, _SAME_BIAS_MS, seed), seen_once)
            for factor in ("group", "half"):
                request = analysis.RoiCourseRequest(comparison=analysis.Comparison(factor), rois=ROIS)
                rows.append({"seen once": seen_once, "factor": factor, "passes": _passes(study, request)})
    print(pd.DataFrame(rows).groupby(["seen once", "factor"])["passes"].mean())


def _timed(name: str, work: Callable[[], Any]) -> Any:
    start = time.process_time()
    result = work()
    print(f"{name}: {time.process_time() - start:.2f} s")
    return result


def speed() -> None:
    """5,000 trials, each with a picture of its own."""
    study, groups = _study(dot_probe_table(50, 100), True), analysis.Comparison("group")
    trials = study.trial_labels[["participant", "trial"]]
    items = pd.concat(trials.assign(roi=name, radius=40) for name in ("target", "other", "other", "other"))
    items[["cx", "cy"]] = np.random.default_rng(0).uniform(50, 400, (len(items), 2)).round()
    with tempfile.TemporaryDirectory() as folder:
        items.to_csv(path := Path(folder) / "items.csv", index=False)
        own_layouts = _timed("Reading 20,000 shapes", lambda: analysis.read_rois(path, study))
    for name, rois in {"Two slots": ROIS, "A layout for each trial": tuple(own_layouts)}.items():
        works: dict[str, Callable[[], Any]] = {
            "table": partial(analysis.table, study, "roi", rois),
            "measures": partial(analysis.measures, study, groups, rois, only=["dwell_ms"]),
            "time course": partial(analysis.roi_time_course, study, groups, rois),
        }
        for method, work in works.items():
            _timed(f"{name}, {method}", work)


if __name__ == "__main__":
    speed() if sys.argv[1:] == ["speed"] else rates(int(sys.argv[2]) if sys.argv[2:] else 300)
