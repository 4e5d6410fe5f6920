"""Simulated studies with thousands of people or of pictures, and the time and memory that testing them takes."""

import argparse
import resource
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from analysis import Comparison, Result, Stimulus, Study, compare, difference_maps
from analysis.study.columns import typed_table

WIDTH_PX, HEIGHT_PX, DEGREE_PX = 1024, 768, 36
FIXATIONS_A_TRIAL = 10
BY_KIND, BY_GROUP = Comparison("kind"), Comparison("group")


def crowd_study(people: int = 4_000, pictures: int = 200, seen: int = 10, seed: int = 0) -> Study:
    """Each person sees `seen` of the pictures. `kind` is a factor of the pictures, and `group` one of the people.

    Every picture has three objects of its own, and gaze lies a little further right on one kind and in one group.
    """
    rng = np.random.default_rng(seed)
    person = np.repeat(np.arange(people), seen)
    picture = np.concatenate([rng.permutation(pictures)[:seen] for _ in range(people)])
    size_px = np.array([WIDTH_PX, HEIGHT_PX])
    objects_px = rng.uniform(0.2, 0.8, (pictures, 3, 2)) * size_px
    objects_px[1::2, :, 0] += 60
    offset_px = rng.normal(0, 15, (people, 2))
    offset_px[1::2, 0] += 20
    trial = np.repeat(np.arange(len(person)), FIXATIONS_A_TRIAL)
    aim_px = objects_px[picture[trial], rng.integers(3, size=len(trial))] + offset_px[person[trial]]
    x_px, y_px = rng.normal(aim_px, 50).clip(0, size_px - 1).T
    labels = pd.DataFrame(
        {
            "participant": np.char.add("P", person.astype(str)),
            "stimulus": np.char.add("scene", picture.astype(str)),
            "kind": np.array(["indoor", "outdoor"])[picture % 2],
            "group": np.array(["young", "old"])[person % 2],
        }
    )
    table = typed_table(labels, ()).iloc[trial].reset_index(drop=True)
    table = table.assign(x=x_px, y=y_px, duration=rng.gamma(4, 60, len(trial)).round())
    stimuli = {name: Stimulus(name, WIDTH_PX, HEIGHT_PX) for name in table["stimulus"].cat.categories}
    return Study("Simulated", table, stimuli, DEGREE_PX, simulated=True)


# The study's sizes, and its comparison.
CASES = {
    "people": ((4_000, 200, 10), BY_KIND),
    "pictures": ((16, 5_000, 5_000), BY_KIND),
    "pictures by group": ((16, 5_000, 5_000), BY_GROUP),
}
METHODS: dict[str, Callable[..., Result[Any]]] = {"compare": compare, "maps": difference_maps}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=CASES)
    parser.add_argument("method", choices=METHODS)
    parser.add_argument("--shuffles", type=int, default=1_000)
    arguments = parser.parse_args()
    sizes, comparison = CASES[arguments.case]
    study = crowd_study(*sizes)
    times_s = [time.process_time()]
    result = METHODS[arguments.method](
        study, comparison, shuffles=arguments.shuffles, report=lambda _: times_s.append(time.process_time())
    )
    times_s.append(time.process_time())
    peak_gb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(result.answer)
    print(
        f"{times_s[-1] - times_s[0]:.1f} s of processor time, at most {np.diff(times_s).max():.1f} s without a "
        f"report of progress, and {peak_gb:.2f} GB."
    )


if __name__ == "__main__":
    main()
