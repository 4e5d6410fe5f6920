"""Small simulated studies and shortcuts that many tests share."""

import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis import Comparison, Stimulus, Study
from analysis._base.progress import silent
from analysis.inference.shuffles import Shuffles
from analysis.question import images
from analysis.question.design import work_out_design
from analysis.question.selection import select
from analysis.study.columns import typed_table

ROOT = Path(__file__).parents[1]
AB = Comparison("condition", ("a", "b"))
WIDTH, HEIGHT, PPD = 600, 400, 20


def shared(relative):
    path = ROOT.parent / "shared" / relative
    if not path.exists():
        pytest.skip(f"needs ../shared/{relative}, real data that may not be redistributed")
    return path


def table_of(cells, fixations=4, shift_px=0, seed=0, stimuli=("scene",), spread_px=50):
    """`cells` maps a participant to (trials in a, trials in b). Level a lies `shift_px` left of level b."""
    rng = np.random.default_rng(seed)
    rows = []
    for stimulus in stimuli:
        for participant, (in_a, in_b) in cells.items():
            for trial, level in enumerate("a" * in_a + "b" * in_b, 1):
                centre = (WIDTH / 2 + (shift_px if level == "b" else -shift_px) / 2, HEIGHT / 2)
                for nth in range(fixations):
                    x, y = np.clip(rng.normal(centre, spread_px), 1, (WIDTH - 1, HEIGHT - 1)).round(1)
                    rows.append(
                        (participant, stimulus, level, trial, x, y, 300 * nth, rng.integers(100, 290))
                    )
    return pd.DataFrame(
        rows, columns=["participant", "stimulus", "condition", "trial", "x", "y", "onset", "duration"]
    )


def interleaved(table):
    """`table_of` gives all of level a first. Here the levels take turns."""
    nth = table.groupby(["participant", "stimulus", "condition"])["trial"].rank(method="dense").astype(int)
    return table.assign(trial=2 * nth - (table["condition"] == "a"))


def study_of(table, px_per_degree=PPD):
    stimuli = {name: Stimulus(name, WIDTH, HEIGHT) for name in table["stimulus"].unique()}
    return Study("test", typed_table(table), stimuli, px_per_degree, simulated=True)


def columns_of(study, *names):
    return study.fixations[list(names)].to_numpy().tolist()


def within(people, repetitions):
    return {f"P{n}": (repetitions, repetitions) for n in range(people)}


def groups(in_a, in_b, repetitions=1):
    return {f"P{n}": (repetitions, 0) if n < in_a else (0, repetitions) for n in range(in_a + in_b)}


def design_of(table, comparison=AB):
    return work_out_design(select(study_of(table), comparison))


def images_of(table, comparison=AB):
    return list(images.images_of(design_of(table, comparison)))


def trials_by_person(image):
    """For each participant, how many trials they have in each level."""
    return pd.crosstab(image.person, image.cell).to_numpy().tolist()


def with_third_level(table):
    """Each participant's last trial becomes level c."""
    is_last = table["trial"] == table.groupby("participant")["trial"].transform("max")
    return table.assign(condition=table["condition"].mask(is_last, "c"))


def one_pass(kind, study, comparison, shuffles=199, seed=0, **settings):
    """A method's test alone, which is quick: no accuracy, no check of confounds, no second round."""
    request = kind(comparison=comparison, **settings)
    return request.test(select(study, comparison), Shuffles(shuffles, seed), silent)


def most_alarms(runs, tests=1):
    """At a true 5%, one seed in 1,000 would give any of these tests more."""
    return stats.binom.isf(0.001 / tests, runs, 0.05)


def eventually(check, timeout_s=120):
    deadline = time.monotonic() + timeout_s
    while not (value := check()):
        assert time.monotonic() < deadline, "the awaited state never came"
        time.sleep(0.1)
    return value
