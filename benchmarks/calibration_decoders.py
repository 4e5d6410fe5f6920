"""The decoders' intervals, AlexNet's test and the published bootstrap, on simulated studies of 10 images.

Run: python -m benchmarks.calibration_decoders [STUDIES]
"""

import argparse
from functools import partial

import numpy as np
import pandas as pd

from analysis import PRESETS, CompareRequest, DecodingResult, Study, Viewers
from analysis._base.arrays import share
from analysis._base.progress import silent
from analysis.inference.shuffles import Shuffles
from analysis.methods.compare.holdout import split_trials
from analysis.methods.compare.kernel import densities
from analysis.methods.compare.request import decoded
from analysis.methods.network.inference import NetworkFit, infer
from analysis.question.design import Design, work_out_design
from analysis.question.images import images_of
from analysis.question.selection import select
from benchmarks.calibration import passes_alone
from benchmarks.simulated import COMPARISON, Scenario, over_seeds, print_rates

SHUFFLES = 499

SCENARIOS = {
    "No effect, within 7 people": Scenario(Viewers()),
    "No effect, groups of 6 and 14": Scenario(Viewers(group_sizes=(6, 14), repetitions=2)),
    "No effect, those 6 have a fifth of the trials": Scenario(Viewers(group_sizes=(6, 14)), thinned=True),
    "No effect, one person": Scenario(Viewers(participants=1, repetitions=10)),
    "Effects average to nothing (SD 0.3)": Scenario(Viewers(effect_sd=0.3)),
    "Effect 0.2": Scenario(Viewers(), 0.2),
    "Effect 0.3, SD 0.3": Scenario(Viewers(effect_sd=0.3), 0.3),
    "Effect 0.3, groups of 6 and 14": Scenario(Viewers(group_sizes=(6, 14), repetitions=2), 0.3),
}
NETWORK_SCENARIOS = [
    ("quick", "No effect, within 7 people"),
    ("quick", "No effect, groups of 6 and 14"),
    ("paper", "No effect, within 7 people"),
    ("quick", "Effect 0.2"),
    ("paper", "Effect 0.2"),
]


def with_stand_in(design: Design, preset: str, seed: int) -> DecodingResult:
    """AlexNet's split and inference, with the kernel decoder in the network's place."""
    settings, fitted = PRESETS[preset], []
    for image in images_of(design):
        split = split_trials(image, seed, settings.held_out, settings.held_out_share)
        chances = split.drawing_weights(held_out=False, trials_equal=settings.trials_weigh_equally)
        density = densities(image, [chances * (split.level == level) for level in range(image.cells)])
        scores, control = share(density, density.sum(axis=0)), np.ones_like(density)
        fit = NetworkFit(image.name, design.selection.comparison, settings, seed, "cpu", scores, control)
        fitted.append((split, fit))
    return infer(design, fitted, Shuffles(SHUFFLES, seed))


def _decoded(study: Study, preset: str | None, seed: int) -> DecodingResult:
    design = work_out_design(select(study, COMPARISON))
    if preset:
        return with_stand_in(design, preset, seed)
    tested = CompareRequest(comparison=COMPARISON).test(design.selection, Shuffles(SHUFFLES, seed), silent)
    return decoded(tested, design, silent)


def outcomes(scenario: Scenario, preset: str | None, seed: int) -> pd.DataFrame:
    """A row for each image."""
    result = _decoded(scenario.study(seed), preset, seed)
    return result.table.assign(
        study=seed, alone=[passes_alone(each) for each in result.stimuli], headline=result.headline.passes
    )


def summary(scenario: Scenario, tables: list[pd.DataFrame]) -> pd.Series:
    table = pd.concat(tables)
    # Held-out accuracy is unbiased for new people, so its mean over all simulations is the true accuracy.
    true_accuracy = table["accuracy"].mean() if scenario.effect else 0.5
    studies = table.groupby("study")
    return pd.Series(
        {
            "an image": table["alone"].mean(),
            "headline": studies["headline"].any().mean(),
            "coverage": ((table["ci_low"] <= true_accuracy) & (true_accuracy <= table["ci_high"])).mean(),
            "half-width": ((table["ci_high"] - table["ci_low"]) / 2).mean(),
            "published": table["significant_as_published"].mean(),
            "any published": studies["significant_as_published"].any().mean(),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", type=int, nargs="?", default=300)
    seeds = range(parser.parse_args().studies)
    for preset, name in [*((None, name) for name in SCENARIOS), *NETWORK_SCENARIOS]:
        tables = over_seeds(partial(outcomes, SCENARIOS[name], preset), seeds)
        print_rates(f"{preset or 'kernel'}: {name}", summary(SCENARIOS[name], tables))


if __name__ == "__main__":
    main()
