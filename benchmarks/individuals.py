"""Coverage and false alarms of Individuals, and the speed of its table. All data are simulated.

python -m benchmarks.individuals coverage|alarms|speed
"""

import resource
import sys
import time
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis import Comparison, Rectangle, Roi, Stimulus, Study, individuals, table
from analysis._base.progress import silent
from analysis.inference.reliability import Items, half_means, picture_effects, split_half
from analysis.methods.individuals.score import Grade
from analysis.study.columns import typed_table


@dataclass(frozen=True)
class Plan:
    people: int = 30
    pictures: int = 24  # that each person sees
    lists: int = 1  # of pictures, which share none
    drawn_from: int = 0  # if given, each person sees their own draw from this many
    is_skewed: bool = False  # people and noise both, and some people are noisier than others

    def seen(self, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Each trial's person and picture."""
        person = np.repeat(np.arange(self.people), self.pictures)
        if self.drawn_from:
            draws = rng.random((self.people, self.drawn_from)).argsort(axis=1)[:, : self.pictures]
            return person, np.sort(draws).ravel()
        return person, np.tile(np.arange(self.pictures), self.people) + person % self.lists * self.pictures

    def noise(self, rng: np.random.Generator, size: int) -> np.ndarray:
        """With a mean of 0 and a variance of 1."""
        return rng.exponential(size=size) - 1 if self.is_skewed else rng.normal(size=size)


PLANS = {
    "8 people": Plan(people=8),
    "15 people, 85 pictures": Plan(people=15, pictures=85),
    "30 people": Plan(),
    "100 people": Plan(people=100),
    "5 pictures": Plan(pictures=5),
    "4 lists of 4 people": Plan(people=16, lists=4),
    "24 of 100 pictures each": Plan(drawn_from=100),
    "skewed, 15 people": Plan(people=15, is_skewed=True),
    "skewed, 60 people": Plan(people=60, is_skewed=True),
}


def _misses(plan: Plan, truth: float, rng: np.random.Generator) -> tuple[bool, bool]:
    """Whether the interval lies above the truth, and whether below."""
    person, picture = plan.seen(rng)
    level = plan.noise(rng, plan.people) * np.sqrt(truth / (1 - truth) / plan.pictures)
    spread = np.sqrt(rng.gamma(4, 1 / 4, plan.people)) if plan.is_skewed else np.ones(plan.people)
    value = (
        level[person]
        + rng.normal(size=picture.max() + 1)[picture]
        + spread[person] * plan.noise(rng, len(person))
    )
    items = Items(person, picture, value - picture_effects(picture, value))
    halves = half_means(items, plan.people, rng.random((picture.max() + 1, 100)))
    found = split_half(halves, np.ones((plan.people, 1)), plan.pictures)
    low, high = found[0].ci if found else (1, 0)
    return low > truth, high < truth


def coverage(runs: int = 500) -> None:
    for name, plan in PLANS.items():
        rng = np.random.default_rng(1)
        misses = np.mean(
            [[_misses(plan, truth, rng) for _ in range(runs)] for truth in (0, 0.4, 0.7, 0.9)], axis=1
        )
        shares = [*(1 - misses.sum(axis=1)), misses[:, 0].max()]
        print(f"| {name} |", " | ".join(f"{each:.1%}" for each in shares), "|", flush=True)


def simulated(
    plan: Plan, rng: np.random.Generator, people_sd: float = 0, group_shift: float = 0, fixations: int = 3
) -> Study:
    """Pictures differ in where and for how long they are looked at. The traits have nothing to do with gaze."""
    person, picture = (np.repeat(each, fixations) for each in plan.seen(rng))
    group = np.arange(plan.people) % 2
    own = people_sd * plan.noise(rng, plan.people) + group_shift * group

    def draw() -> np.ndarray:
        return own[person] + rng.normal(size=picture.max() + 1)[picture] + plan.noise(rng, len(person))

    traits = {
        name: (plan.noise(rng, plan.people) + 2 * group_shift * group).round(3) for name in ("age", "anxiety")
    }
    rows = pd.DataFrame(
        {"participant": person, "stimulus": picture, "group": np.array(["a", "b"])[group[person]]}
        | {"condition": np.where((picture + person // 2) % 2, "c", "d")}
        | {name: values[person] for name, values in traits.items()}
    ).astype(str)
    rows = rows.assign(x=300 + 30 * draw(), y=200 + 20 * draw(), duration=250 * np.exp(0.3 * draw()))
    stimuli = {name: Stimulus(name, 600, 400) for name in rows["stimulus"].unique()}
    return Study("simulated", typed_table(rows), stimuli, 20, simulated=True)


def _halves_of(study: Study) -> list[Roi]:
    sides = {"left": Rectangle(150, 200, 149, 199), "right": Rectangle(450, 200, 149, 199)}
    return [Roi(picture, name, shape) for picture in study.stimuli for name, shape in sides.items()]


def alarms(runs: int = 300) -> None:
    """A study raises an alarm if any of its scores or correlations does."""
    cases = {
        "15 people": (Plan(people=15), 0, Comparison()),
        "skewed, with a difference of levels": (Plan(people=20, is_skewed=True), 0, Comparison("condition")),
        "4 lists of 4 people": (PLANS["4 lists of 4 people"], 0, Comparison()),
        "12 of 60 pictures each": (Plan(people=16, pictures=12, drawn_from=60), 0, Comparison()),
        "groups that differ in gaze and traits": (Plan(people=20), 1, Comparison("group")),
    }
    for name, (plan, shift, comparison) in cases.items():
        rng, counts = np.random.default_rng(2), []
        for run in range(runs):
            study = simulated(plan, rng, group_shift=shift)
            only = ["dwell_ms", "mean_saccade_deg", "centre_distance_deg"]
            found = individuals(study, comparison, only=only, shuffles=199, seed=run, report=silent)
            is_reliable = any(each.grade in (Grade.RELIABLE, Grade.MODEST) for each in found.scores)
            counts.append([is_reliable, found.strongest[0].p_adjusted <= 0.05])
        print(f"| {name} |", " | ".join(f"{each:.1%}" for each in np.mean(counts, axis=0)), "|", flush=True)


def speed() -> None:
    study = simulated(Plan(people=500, pictures=200), np.random.default_rng(3), people_sd=0.3, fixations=20)
    rois = _halves_of(study)
    for name, work in {
        "table per participant": lambda fresh: table(fresh, "participant", rois),
        "individuals": lambda fresh: individuals(fresh, rois=rois, report=silent),
    }.items():
        start_s = time.process_time()
        work(replace(study))
        peak_gb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        print(
            f"{name}, {len(study.fixations):,} fixations: {time.process_time() - start_s:.1f} s, {peak_gb:.1f} GB"
        )


if __name__ == "__main__":
    {"coverage": coverage, "alarms": alarms, "speed": speed}[sys.argv[1]]()
