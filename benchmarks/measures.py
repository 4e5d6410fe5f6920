"""False alarms of each measure that is tested only when named, and the tables' speed, for the docs.

Run: python -m benchmarks.measures alarms [STUDIES], or python -m benchmarks.measures tables FOLDER.
"""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from analysis import Comparison, Ellipse, MeasuresRequest, Roi, Study, open_study, study_from_table, table
from analysis._base.progress import silent
from analysis.inference.shuffles import Shuffles
from analysis.interface.methods import Per, roi_measures, trial_measures
from analysis.interface.studies import to_csv
from analysis.question.selection import select
from benchmarks.calibration import SHUFFLES, passes_alone
from benchmarks.large import SIZES, written
from benchmarks.measuring import run_gazediff
from benchmarks.simulated import print_row, rates

_PEOPLE, _PICTURES, _MOST_FIXATIONS, _SIZE_PX = 16, 8, 10, (800, 600)
_PLACES = {"large": Ellipse(220, 300, 140, 160), "small": Ellipse(600, 250, 45, 45)}
_ROIS = [Roi(f"s{picture}", name, shape) for picture in range(_PICTURES) for name, shape in _PLACES.items()]


def without_effect(seed: int, in_groups: bool) -> Study:
    """Trials start on a cross and end when they will. People and pictures each have their side, pace and ROI.

    Within people, each person also has an effect of their own, and these average to nothing.
    """
    rng = np.random.default_rng(seed)
    person, picture, viewing = np.indices((_PEOPLE, _PICTURES, 2)).reshape(3, -1)
    level = person % 2 if in_groups else viewing
    shape = len(person), _MOST_FIXATIONS

    def habit() -> np.ndarray:
        own = rng.normal(size=_PEOPLE)[person] + rng.normal(size=_PICTURES)[picture]
        return (own + rng.normal(0, 0.5, (_PEOPLE, 2))[person, level])[:, None]

    x, y = rng.normal(400 + 40 * habit(), 170, shape), rng.normal(300 + 30 * habit(), 120, shape)
    is_drawn = rng.random(shape) < 0.08 * np.exp(0.4 * habit())
    x[is_drawn], y[is_drawn] = rng.normal((600, 250), 25, (is_drawn.sum(), 2)).T
    x[:, 0], y[:, 0] = rng.normal((400, 300), 10, (len(person), 2)).T
    duration_ms = rng.lognormal(np.log(240) + 0.1 * habit(), 0.35, shape)
    step_ms = duration_ms + np.where(rng.random(shape) < 0.05, 250, 30)  # Some saccades hold a blink.
    trial, nth = np.nonzero(np.arange(_MOST_FIXATIONS) < np.clip(rng.normal(7 + 0.7 * habit(), 1.5), 2, None))
    numbers = {"x": x, "y": y, "onset": step_ms.cumsum(axis=1) - step_ms, "duration": duration_ms}
    order = rng.permuted(np.tile(np.arange(1, 2 * _PICTURES + 1), (_PEOPLE, 1)), axis=1).ravel()
    labels = {
        "participant": np.char.add("p", person.astype(str)),
        "stimulus": np.char.add("s", picture.astype(str)),
        "condition": np.where(level, "b", "a"),
        "trial": order,
    }
    rows = {name: each[trial] for name, each in labels.items()}
    rows |= {name: each[trial, nth].round(1) for name, each in numbers.items()}
    return study_from_table(pd.DataFrame(rows), size_px=_SIZE_PX, px_per_degree=30)


def _alarms(in_groups: bool, seed: int) -> dict[str, float]:
    study, comparison = without_effect(seed, in_groups), Comparison("condition", ("a", "b"))
    known = trial_measures(study) | roi_measures(study)
    names = tuple(name for name, each in known.items() if not each.is_standard)
    request = MeasuresRequest(comparison=comparison, rois=tuple(_ROIS), only=names)
    result = request.test(select(study, comparison), Shuffles(SHUFFLES, seed), silent)
    alone = {each.key.title: passes_alone(each) for each in result.findings}
    return {**alone, "any, corrected together": result.headline.passes}


def alarms(studies: int) -> None:
    within, groups = (rates(partial(_alarms, in_groups), studies) for in_groups in (False, True))
    print_row("Measure", "Within people", "Two groups")
    for name in within.index:
        print_row(name, within[name], groups[name])


def _timed(folder: Path, per: Per, margin_px: float) -> str:
    start_s = time.process_time()
    rows = table(open_study(folder), per, margin_px=margin_px)
    built_s = time.process_time()
    to_csv(rows)
    peak_gb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1_024 / 1e9
    csv_s = time.process_time() - built_s
    return f"{len(rows):,} rows | {built_s - start_s:.1f} s | {csv_s:.1f} s for CSV | {peak_gb:.1f} GB"


def tables(folder: Path) -> None:
    """On 2 million fixations with 5 ROIs a picture, each in a new process: CPU time from opening the study."""
    source, study = written(folder, "five-rois"), folder / "five-rois-study"
    if not study.exists():
        size = SIZES["five-rois"]
        geometry = "--size", "x".join(map(str, size.picture_px)), "--ppd", size.px_per_degree
        run_gazediff("import", source / "simulated.csv", "--out", study, *geometry)
        run_gazediff("rois", study, "--add", source / "rois.json")
    cases: list[tuple[Per, float]] = [("trial", 0), ("roi", 0), ("trial", 18), ("roi", 18)]
    for per, margin_px in cases:
        with ProcessPoolExecutor(1) as pool:
            print_row(per, f"margin {margin_px} px", pool.submit(_timed, study, per, margin_px).result())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parts = parser.add_subparsers(dest="part", required=True)
    parts.add_parser("alarms").add_argument("studies", type=int, nargs="?", default=1_000)
    parts.add_parser("tables").add_argument("folder", type=Path)
    arguments = parser.parse_args()
    if arguments.part == "alarms":
        alarms(arguments.studies)
    else:
        tables(arguments.folder)
