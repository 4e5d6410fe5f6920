"""ROIs against chance and each other, on simulated gaze: python -m benchmarks.chance [RUNS] [SCENARIO...]

For each scenario it counts the studies in which anything is called beyond chance: with all standard measures corrected
together, and with each measure of ROIs alone.
"""

import sys
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis import Comparison, Means, Rectangle, Roi, Stimulus, Study, means
from analysis.inference.pvalues import holm
from analysis.methods.describing.result import Mean
from analysis.methods.measures.definitions import ROI_MEASURES
from analysis.study.columns import typed_table

SIZE_PX = np.array([200, 150])


@dataclass(frozen=True)
class Scenario:
    """ROI 'a' is in the picture's middle and 'b' at its side, each moved on each picture by up to `jitter_px`."""

    radii_px: tuple[int, int] = (14, 14)
    jitter_px: int = 14
    has_centre_bias: bool = True
    hot_share: float = 0  # of the fixations go to a spot that each picture has somewhere
    planted: float = 0  # of the fixations go to 'b'
    lacking: float = 0  # of the pictures have no 'b'
    longer: float = 1  # the trials of pictures with 'b' have this many times the others' fixations
    people: int = 12
    pictures: int = 16


SCENARIOS = {
    "uniform gaze, big and small": Scenario((40, 9), has_centre_bias=False),
    "uniform gaze, big and small, one layout": Scenario((40, 9), 0, has_centre_bias=False),
    "centre bias, central and peripheral": Scenario(),
    "centre bias, one layout": Scenario(jitter_px=0),
    "centre bias, stray hot spots, ROI often absent": Scenario(hot_share=0.3, lacking=0.4),
    "centre bias, 6 people and 4 pictures": Scenario((22, 22), people=6, pictures=4),
    "centre bias, pictures with the ROI viewed longer": Scenario((14, 22), lacking=0.5, longer=2),
    "centre bias, pictures with the ROI viewed shorter": Scenario((14, 22), lacking=0.5, longer=0.5),
    "planted: 5% of fixations": Scenario(planted=0.05),
}


def simulated(scenario: Scenario, seed: int) -> tuple[Study, list[Roi]]:
    """People differ in their bias and their pace, and trials in their length."""
    rng, people, pictures = np.random.default_rng(seed), scenario.people, scenario.pictures
    centres_px = np.array([[100, 75], [166, 75]]) + rng.uniform(-1, 1, (pictures, 2, 2)) * scenario.jitter_px
    has_b = rng.random(pictures) >= scenario.lacking
    counts = rng.integers(7, 14, people * pictures) * np.tile(np.where(has_b, scenario.longer, 1), people)
    trial = np.repeat(np.arange(people * pictures), counts.astype(int))
    (person, picture), count = np.divmod(trial, pictures), len(trial)
    position_px = rng.random((count, 2)) * SIZE_PX
    if scenario.has_centre_bias:
        habit, spread = rng.normal(0.5, 0.04, (people, 2)), rng.uniform(0.14, 0.26, (people, 1))
        position_px = rng.normal(habit[person], spread[person]) * SIZE_PX
        position_px[np.diff(trial, prepend=-1) > 0] = SIZE_PX / 2
    hot_px = rng.uniform(0.1, 0.9, (pictures, 2)) * SIZE_PX
    for share, places_px in ((scenario.hot_share, hot_px), (scenario.planted, centres_px[:, 1])):
        is_drawn = (rng.random(count) < share) & (np.diff(trial, prepend=-1) == 0)
        position_px[is_drawn] = rng.normal(places_px[picture], 4)[is_drawn]
    duration_ms = rng.gamma(5, 50, count) * rng.uniform(0.8, 1.2, people)[person]
    onset_ms = pd.Series(duration_ms + 30).groupby(trial).cumsum() - duration_ms - 30
    names = {"participant": [f"P{each}" for each in person], "stimulus": [f"S{each}" for each in picture]}
    table = pd.DataFrame(names).assign(
        x=position_px[:, 0], y=position_px[:, 1], onset=onset_ms.round(), duration=duration_ms.round()
    )
    stimuli = {f"S{each}": Stimulus(f"S{each}", *SIZE_PX.tolist()) for each in range(pictures)}
    rois = [
        Roi(f"S{each}", name, Rectangle(float(x_px), float(y_px), radius_px, radius_px))
        for each in range(pictures)
        for name, radius_px, (x_px, y_px) in zip(
            "ab", scenario.radii_px, centres_px[each].round(), strict=True
        )
        if name == "a" or has_b[each]
    ]
    return Study("chance", typed_table(table), stimuli, 10, simulated=True), rois


def _passing(family: list[Mean]) -> list[Mean]:
    """As if only these had been asked for."""
    p = holm(np.array([each.p_chance_unadjusted for each in family]))
    return [each for each, own in zip(family, p, strict=True) if own <= 0.05]


def outcomes(result: Means, scenario: Scenario) -> list[str]:
    """With one layout and uniform gaze, a pass against the area alone is a false alarm too."""
    standard = [each for each in result.tested if ROI_MEASURES[each.key.measure].is_standard]
    families = {"standard measures": standard} | {
        name: [each for each in result.tested if each.key.measure == name] for name in ROI_MEASURES
    }
    return [
        name
        for name, family in families.items()
        if any(
            (each.by_others or not scenario.has_centre_bias)
            and (not scenario.planted or (each.key.roi, each.key.versus) == ("b", ()))
            for each in _passing(family)
        )
    ]


def main(runs: int, chosen: list[str]) -> None:
    for name, scenario in SCENARIOS.items():
        if chosen and not any(each in name for each in chosen):
            continue
        counts: Counter[str] = Counter()
        for seed in range(runs):
            study, rois = simulated(scenario, seed)
            counts.update(
                outcomes(means(study, Comparison(), rois, only=list(ROI_MEASURES), seed=seed), scenario)
            )
        rates = {each: counts[each] / runs for each in ("standard measures", *ROI_MEASURES)}
        print(name, {each: f"{rate:.1%}" for each, rate in rates.items()}, flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200, sys.argv[2:])
