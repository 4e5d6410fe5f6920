"""Power as predicted from one simulated pilot, against power measured on fresh simulated studies."""

import argparse
from dataclasses import replace
from functools import partial

import numpy as np

from analysis import CompareRequest, PlantedEffect, Study, Viewers
from analysis._base.progress import silent
from analysis.checking.planting import Redrawn
from analysis.checking.power import SHUFFLES
from analysis.checking.simulation import Simulation
from analysis.inference.shuffles import Shuffles
from analysis.question.design import work_out_design
from analysis.question.images import image_named
from analysis.question.selection import select
from benchmarks.simulated import COMPARISON, Scenario, over_seeds, print_row

IMAGES = 3
WITHIN, GROUPS = Viewers(), Viewers(group_sizes=(10, 10), repetitions=2)
# The pilot, the design to predict, and the effect: on the scene's target, or where nobody looks.
CASES = [
    (WITHIN, WITHIN, PlantedEffect("scene0", 830, 250, 0.2)),
    (WITHIN, WITHIN, PlantedEffect("scene0", 800, 620, 0.12)),
    (WITHIN, Viewers(participants=14), PlantedEffect("scene0", 830, 250, 0.15)),
    (WITHIN, Viewers(participants=14, repetitions=2), PlantedEffect("scene0", 830, 250, 0.25)),
    (WITHIN, Viewers(repetitions=10), PlantedEffect("scene0", 800, 620, 0.08)),
    (GROUPS, GROUPS, PlantedEffect("scene0", 830, 250, 0.35)),
    (GROUPS, Viewers(group_sizes=(20, 20), repetitions=2), PlantedEffect("scene0", 800, 620, 0.15)),
]


def design_of(viewers: Viewers) -> tuple[int, int]:
    return sum(viewers.group_sizes or [viewers.participants]), viewers.repetitions


def predicted(pilot: Viewers, wanted: Viewers, effect: PlantedEffect, runs: int, seed: int) -> float:
    design = work_out_design(select(Scenario(pilot, images=IMAGES).study(10**6 + seed), COMPARISON))
    redrawn = Redrawn(design, image_named(design, effect.stimulus), *design_of(wanted))
    simulation = Simulation(redrawn, effect, IMAGES, Shuffles(SHUFFLES, seed))
    return float(np.mean([simulation.headline(effect.size).passes for _ in range(runs)]))


def with_effect(study: Study, effect: PlantedEffect, seed: int) -> Study:
    table = study.fixations
    in_a = (
        1.0
        * ((table["condition"] == COMPARISON.levels[0]) & (table["stimulus"] == effect.stimulus)).to_numpy()
    )
    x, y = effect.planted(
        table[["x", "y"]].to_numpy(),
        in_a,
        table["participant"].cat.codes.to_numpy(),
        study.px_per_degree or 0,
        np.random.default_rng([seed, 1]),
    ).T
    return replace(study, fixations=table.assign(x=x, y=y))


def is_found(viewers: Viewers, effect: PlantedEffect, seed: int) -> bool:
    study = with_effect(Scenario(viewers, images=IMAGES).study(seed), effect, seed)
    request = CompareRequest(comparison=COMPARISON)
    result = request.test(select(study, COMPARISON), Shuffles(499, seed), silent)
    return result.headline.passes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=400)
    parser.add_argument("--pilots", type=int, default=32)
    arguments = parser.parse_args()
    print_row("Pilot", "Design", "Effect", "Measured", "Predicted", "SD over pilots")
    for pilot, wanted, effect in CASES:
        measured = np.mean(over_seeds(partial(is_found, wanted, effect), range(arguments.studies)))
        guesses = over_seeds(partial(predicted, pilot, wanted, effect, 100), range(arguments.pilots))
        kind = "groups" if pilot.group_sizes else "within"
        sizes = ("{} x {}".format(*design_of(each)) for each in (pilot, wanted))
        print_row(
            f"{kind} {next(sizes)}",
            next(sizes),
            f"{effect.size:.0%} to {effect.x_px:g}, {effect.y_px:g}",
            measured,
            np.mean(guesses),
            np.std(guesses, ddof=1),
        )


if __name__ == "__main__":
    main()
