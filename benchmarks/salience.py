"""Maps' gains on simulated gaze: python -m benchmarks.salience [RUNS] [SCENARIO...]

For each scenario and map it counts the studies in which the gain passes, uncorrected, as if that map were the only one.
"""

import sys
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter

from analysis import Comparison, Stimulus, Study
from analysis._base.progress import silent
from analysis.inference.shuffles import Shuffles
from analysis.methods.describing.estimates import MeanModels
from analysis.methods.measures.scan import Scan
from analysis.methods.salience.gains import gains_of
from analysis.methods.salience.levels import LevelsRequest
from analysis.methods.salience.scorer import MapScorer, gaze_of
from analysis.question.design import design_of
from analysis.question.selection import select
from analysis.study.columns import typed_table

SIZE_PX, SHAPE = np.array([640, 480]), (24, 32)


@dataclass(frozen=True)
class Scenario:
    """The first fixation is on a central cross. The others follow the person's own centre bias, unless drawn away."""

    maps: tuple[str, ...] = ("random", "central", "cross")
    planted: float = 0  # of the fixations follow the 'random' map
    hot_share: float = 0  # of the fixations go to a spot that each picture has somewhere, and no map knows
    has_lists: bool = False  # Half of the people see half of the pictures, and both lean to the left.
    are_paired: bool = False  # tests the second map beyond the first
    central_group: int = (
        0  # so many people stay nearer the centre, and their excess NSS is tested against the rest's
    )
    people: int = 12
    pictures: int = 16


SCENARIOS = {
    "centre and habits": Scenario(),
    "two lists that lean as their maps do": Scenario(("leaning",), has_lists=True),
    "stray hot spots": Scenario(("central",), hot_share=0.4),
    "6 people and 4 pictures": Scenario(("central",), people=6, pictures=4),
    "a noisy copy of the true map, beyond it": Scenario(("random", "copy"), planted=0.4, are_paired=True),
    "groups of 10 and 24": Scenario(("central",), central_group=10, people=34, pictures=8),
    "planted: 20% of fixations": Scenario(("random",), planted=0.2),
}


def simulated(scenario: Scenario, seed: int) -> Study:
    rng, people, pictures = np.random.default_rng(seed), scenario.people, scenario.pictures
    trial = np.repeat(np.arange(people * pictures), rng.integers(7, 14, people * pictures))
    if scenario.has_lists:
        trial = trial[(trial // pictures) % 2 == trial % pictures % 2]
    (person, picture), count = np.divmod(trial, pictures), len(trial)
    habit, spread = rng.normal(0.5, 0.05, (people, 2)), rng.uniform(0.12, 0.24, (people, 1))
    spread[: scenario.central_group] /= 2
    habit[:, 0] += scenario.has_lists * np.where(np.arange(people) % 2, 0.12, -0.12)
    place, maps = rng.normal(habit[person], spread[person]), _maps(rng, pictures)

    is_hot = rng.random(count) < scenario.hot_share
    place[is_hot] = rng.normal(rng.uniform(0.2, 0.8, (pictures, 2))[picture], 0.02)[is_hot]
    follows = np.flatnonzero(rng.random(count) < scenario.planted)
    cumulative = np.cumsum(maps["random"].reshape(pictures, -1), axis=1)[picture[follows]]
    cell = (cumulative < rng.random((len(follows), 1)) * cumulative[:, -1:]).sum(axis=1)
    place[follows] = (np.column_stack(np.divmod(cell, SHAPE[1])) + rng.random((len(cell), 2)))[
        :, ::-1
    ] / SHAPE[::-1]
    is_first = np.diff(trial, prepend=-1) > 0
    place[is_first] = rng.normal(0.5, 0.01, (is_first.sum(), 2))

    table = pd.DataFrame(
        {"participant": np.char.add("P", person.astype(str)), "stimulus": picture.astype(str)}
    )
    table[["x", "y"]] = place * SIZE_PX
    if scenario.central_group:
        table["group"] = np.where(person < scenario.central_group, "central", "wide")
    stimuli = {str(each): Stimulus(str(each), *SIZE_PX.tolist()) for each in range(pictures)}
    study = Study("salience", typed_table(table), stimuli, 20, simulated=True)
    return replace(study, maps={name: dict(zip(stimuli, maps[name], strict=True)) for name in scenario.maps})


def _maps(rng: np.random.Generator, pictures: int) -> dict[str, np.ndarray]:
    """(pictures, rows, columns) each. 'cross' is the gaze's own average density, the same on every picture."""
    fields = gaussian_filter(rng.normal(size=(2, pictures, *SHAPE)), (0, 0, 1.5, 1.5), mode="wrap")
    random, other = np.exp(1.5 * fields / fields.std())
    y, x = (np.mgrid[: SHAPE[0], : SHAPE[1]] + 0.5) / np.reshape(SHAPE, (2, 1, 1))

    def bell(middle_x: float | np.ndarray, sigma: float) -> np.ndarray:
        return np.exp(-((x - middle_x) ** 2 + (y - 0.5) ** 2) / (2 * sigma**2)) / sigma**2

    side = np.where(np.arange(pictures) % 2, 0.62, 0.38)[:, None, None]
    return {
        "random": random,
        "copy": random * np.sqrt(other) * bell(0.5, 0.4),
        "central": other**0.3 * bell(0.5, 0.19),
        "cross": np.broadcast_to(0.9 * bell(0.5, 0.19) + 0.1 * bell(0.5, 0.02), random.shape),
        "leaning": other**0.3 * bell(side, 0.19),
    }


def p_values(scenario: Scenario, seed: int) -> dict[str, float]:
    """By map."""
    design = design_of(select(study := simulated(scenario, seed), Comparison()), True)
    scorer, models = MapScorer(gaze_of(Scan.of_design(design))), MeanModels(design)
    if scenario.central_group:
        images, groups = [each.name for each in scorer.gaze.stimuli], Comparison("group")
        grids = {name: dict(zip(images, scorer.grid(name), strict=True)) for name in scenario.maps}
        request = LevelsRequest(comparison=groups, rois=(), grids=grids)
        found = request.test(select(study, groups), Shuffles(399, seed), silent).findings
        return {each.key.measure: each.p_population_unadjusted or 1 for each in found}
    if scenario.are_paired:
        gains = gains_of(scorer, scenario.maps, models, silent)[0]
        return {each.map: each.p for each in gains if each.other == scenario.maps[0]}
    return {name: gains_of(scorer, [name], models, silent)[0][0].p for name in scenario.maps}


def main(runs: int, chosen: list[str]) -> None:
    for name, scenario in SCENARIOS.items():
        if not chosen or any(each in name for each in chosen):
            passes: Counter[str] = Counter()
            for seed in range(runs):
                passes.update({each: int(p <= 0.05) for each, p in p_values(scenario, seed).items()})
            print(name, {each: f"{count} of {runs}" for each, count in passes.items()}, flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000, sys.argv[2:])
