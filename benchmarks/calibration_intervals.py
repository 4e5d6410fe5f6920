"""How often the 95% intervals of measures, and of the strongest spot, hold the truth.

Run: python -m benchmarks.calibration_intervals [STUDIES]

The truth is what a crowd of simulated people gives on the same pictures.
"""

import argparse
from dataclasses import replace
from functools import partial

import numpy as np

import analysis
from analysis import Comparison, Study
from analysis._base.progress import silent
from analysis._base.words import ALPHA
from analysis.inference.shuffles import Shuffles
from analysis.methods.measures.result import Key
from analysis.methods.spots import spot_at, strongest_spot
from analysis.pipeline.finding import Finding
from analysis.question.design import work_out_design
from analysis.question.images import image_named
from analysis.question.selection import select
from benchmarks.designs import Design, Layout, PerTrial, rois_of
from benchmarks.scenarios import CONDITION, GROUP, INTERACTION, in_first_group, in_first_level
from benchmarks.simulated import print_rates, rates

CROWD = 2_000
MEASURES = {
    "share in an ROI": Key("fixation_share", "object 0"),
    "dwell in an ROI": Key("dwell_ms", "object 0"),
    "mean duration": Key("mean_duration_ms"),
    "spread": Key("spread_deg"),
}


def _design(layout: Layout, comparison: Comparison, dose: PerTrial) -> Design:
    planted: dict[str, PerTrial] = {"place": dose, "pace": lambda trials, rng: 0.1 * dose(trials, rng)}
    return Design(layout, comparison, planted, same_pictures=True)


DESIGNS = {
    "Within 8 people": _design(Layout((8,), repetitions=4), CONDITION, in_first_level(1.2)),
    "Within 20 people, a weak effect": _design(Layout((20,), repetitions=2), CONDITION, in_first_level(0.6)),
    "Groups of 6 and 14": _design(Layout((6, 14), 1, repetitions=4), GROUP, in_first_group(1.5)),
    "Latin square, 24 people, 30% missing": _design(
        Layout((24,), 2, "latin", images=6, repetitions=2, missing=0.3), CONDITION, in_first_level(1.5)
    ),
    "Interaction, 12 and 12": _design(
        Layout((12, 12), repetitions=3),
        INTERACTION,
        lambda trials, _: 1.5 * (trials["group"] == 0) * (trials["level"] == 0),
    ),
    "Slope on a skewed age": _design(
        Layout((20,), 1, repetitions=4), Comparison(slope="age"), lambda trials, _: (trials["age"] - 28) / 20
    ),
}


def crowd_of(design: Design) -> Study:
    times = CROWD // sum(design.layout.groups)
    layout = replace(design.layout, groups=tuple(times * each for each in design.layout.groups))
    return replace(design, layout=layout).study(10**6)


def _findings(study: Study, comparison: Comparison) -> dict[Key, Finding]:
    only = tuple(key.measure for key in MEASURES.values())
    request = analysis.MeasuresRequest(comparison=comparison, rois=tuple(rois_of(study)), only=only)
    return {each.key: each for each in request.test(select(study, comparison), Shuffles(1), silent).findings}


def measures_hold(design: Design, truth: dict[Key, float], seed: int) -> dict[str, float]:
    found, holds = _findings(design.study(seed), design.comparison), {}
    for name, key in MEASURES.items():
        low, high = found[key].ci or (np.nan, np.nan)
        holds[name] = float(low <= truth[key] <= high)
    return holds


def spot_holds(design: Design, crowd: Study, seed: int) -> dict[str, float]:
    """At the place that is named. A reader sees it only where the image passes."""
    selection = select(design.study(seed), design.comparison)
    result = analysis.CompareRequest(comparison=design.comparison).test(
        selection, Shuffles(199, seed), silent
    )
    shown = max(1, min(3, len(result.found_on(result.headline))))
    spot = strongest_spot(work_out_design(selection), "scene0", ALPHA * shown / design.layout.images)
    everyone = work_out_design(select(crowd, design.comparison))
    truth = spot_at(everyone, image_named(everyone, "scene0"), spot.x_px, spot.y_px).difference
    holds = spot.interval[0] <= truth <= spot.interval[1]
    is_shown = result["scene0"].holds_like(result.headline)
    return {"spot": holds, "spot is shown": is_shown, "spot where shown": holds if is_shown else np.nan}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", type=int, nargs="?", default=1_000)
    studies = parser.parse_args().studies
    for name, design in DESIGNS.items():
        crowd = crowd_of(design)
        truth = {key: each.difference or 0.0 for key, each in _findings(crowd, design.comparison).items()}
        print_rates(name, rates(partial(measures_hold, design, truth), studies))
        first_image = replace(crowd, fixations=crowd.fixations[crowd.fixations["stimulus"] == "scene0"])
        print_rates(name, rates(partial(spot_holds, design, first_image), studies))


if __name__ == "__main__":
    main()
