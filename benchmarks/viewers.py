"""How often types of viewer are found. All data are simulated.

python -m benchmarks.viewers alarms|continuum|power|speed
"""

import resource
import sys
import time
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from analysis import Stimulus, Study, ViewerTypes, viewer_types
from analysis._base.progress import silent
from analysis.study.columns import typed_table

SIZE_PX = np.array([600, 400])
_OBJECTS = 4


@dataclass(frozen=True)
class Viewers:
    """Everyone has their own offset, spread, pull to the centre and number of fixations, on all pictures.

    A picture has four objects in places of its own. A person's taste is their favourite of them, or lies between the
    first two.
    """

    people: int = 24
    pictures: int = 12
    on_objects: float = 0  # the mean share of fixations that go to an object, and not to around the centre
    tastes: Literal["none", "normal", "even", "types"] = "none"
    types: int = 2
    strength: float = 1  # the share of looks at objects that follow a person's taste
    seen: float = 1  # the share of the pictures that each person sees
    fixations: int = 12

    def chances(self, rng: np.random.Generator) -> np.ndarray:
        """(people, objects)"""
        if self.tastes == "none":
            return np.full((self.people, _OBJECTS), 1 / _OBJECTS)
        if self.tastes == "types":
            own = np.eye(_OBJECTS)[np.arange(self.people) % self.types]
        else:
            is_even = self.tastes == "even"
            first = rng.random(self.people) if is_even else rng.normal(0.5, 0.2, self.people).clip(0, 1)
            own = np.column_stack([first, 1 - first, np.zeros((self.people, _OBJECTS - 2))])
        return self.strength * own + (1 - self.strength) / _OBJECTS

    def study(self, rng: np.random.Generator) -> Study:
        person, picture = np.nonzero(rng.random((self.people, self.pictures)) < self.seen)
        counts = 2 + rng.poisson((self.fixations - 2) * rng.lognormal(0, 0.3, self.people)[person])
        person, picture = np.repeat(person, counts), np.repeat(picture, counts)
        offset_px, spread = rng.normal(0, 15, (self.people, 2)), rng.lognormal(0, 0.3, (self.people, 1))
        on_objects = self.on_objects * rng.lognormal(0, 0.15, self.people)
        objects_px = SIZE_PX * rng.uniform(0.15, 0.85, (self.pictures, _OBJECTS, 2))
        chosen = (rng.random((len(person), 1)) > self.chances(rng).cumsum(axis=1)[person, :-1]).sum(axis=1)
        noise = spread[person] * rng.normal(size=(len(person), 2))
        position_px = offset_px[person] + np.where(
            (rng.random(len(person)) < on_objects[person])[:, None],
            objects_px[picture, chosen] + 20 * noise,
            SIZE_PX * (0.5 + 0.17 * noise),
        )
        x, y = position_px.clip(1, SIZE_PX - 1).T
        names = {"participant": person, "stimulus": picture, "planted": person % self.types}
        rows = pd.DataFrame({name: codes.astype(str) for name, codes in names.items()} | {"x": x, "y": y})
        stimuli = {name: Stimulus(name, *SIZE_PX.tolist()) for name in rows["stimulus"].unique()}
        return Study("simulated", typed_table(rows), stimuli, 30, simulated=True)

    def found(self, seed: int) -> ViewerTypes:
        return viewer_types(self.study(np.random.default_rng(seed)), shuffles=199, seed=seed, report=silent)


ALIKE = Viewers(on_objects=0.6)
TYPED = replace(ALIKE, tastes="types")
SCENARIOS = {
    "alarms": {
        "The centre and habits": (Viewers(), 1_000),
        "The same, 60 people who each see half of the pictures": (Viewers(people=60, seen=0.5), 150),
        "Objects that all like alike": (ALIKE, 200),
    },
    "continuum": {
        "Tastes in a bell curve": (replace(ALIKE, tastes="normal"), 150),
        "Tastes spread evenly": (replace(ALIKE, tastes="even"), 300),
        "The same, 60 people": (replace(ALIKE, tastes="even", people=60), 150),
        "The same, half as strong, 60 people": (replace(ALIKE, tastes="even", strength=0.5, people=60), 150),
    },
    "power": {
        "Two types, 70% of looks at objects by taste": (replace(TYPED, strength=0.7), 60),
        "50%": (replace(TYPED, strength=0.5), 60),
        "30%": (replace(TYPED, strength=0.3), 60),
        "70%, 12 people": (replace(TYPED, strength=0.7, people=12), 60),
        "Three types, 70%, 36 people": (replace(TYPED, strength=0.7, people=36, types=3), 60),
    },
}


def rates(scenarios: dict[str, tuple[Viewers, int]]) -> None:
    print("| Gaze | Studies | Clusters hold | Types pass | The right number of types |")
    for name, (viewers, runs) in scenarios.items():
        truth = viewers.types if viewers.tastes == "types" else 1
        results = map(viewers.found, range(runs))
        counts = [[each.cuts[0].p_holds <= 0.05, each.types > 1, each.types == truth] for each in results]
        print(
            f"| {name} | {runs:,} |",
            " | ".join(f"{each:.1%}" for each in np.mean(counts, axis=0)),
            "|",
            flush=True,
        )


def speed() -> None:
    study = replace(TYPED, people=200, pictures=500, fixations=20).study(np.random.default_rng(0))
    start_s = time.process_time()
    types = viewer_types(replace(study, px_per_degree=20), report=silent).types
    took_s, peak_gb = time.process_time() - start_s, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{len(study.fixations):,} fixations, {types} types: {took_s:.1f} s, {peak_gb:.1f} GB")


if __name__ == "__main__":
    speed() if sys.argv[1] == "speed" else rates(SCENARIOS[sys.argv[1]])
