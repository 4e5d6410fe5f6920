"""Power and confounds, for docs/calibration.md. Run: python -m benchmarks.power [STUDIES] [PART...]"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import analysis
from analysis._base.progress import silent
from analysis.inference.shuffles import Shuffles
from analysis.methods.maps.request import trial_maps
from analysis.question.design import work_out_design
from analysis.question.images import images_of
from analysis.question.selection import select
from benchmarks.calibration import MARGINS_PX, passes_alone
from benchmarks.designs import Design, Layout, rois_of
from benchmarks.peers.pixels import pixel_wise_f_p
from benchmarks.scenarios import (
    BALANCED,
    CONDITION,
    CONFOUNDED,
    GROUP,
    INTERACTION,
    in_first_group,
    in_first_level,
)
from benchmarks.simulated import print_rates, rates

SHUFFLES = 1_999

# What is planted, and the sizes that its best single part finds about 82% and 93% of the time.
_SIZES = {
    "place": ("place", 0.67, 0.78),
    "spread": ("spread", 0.21, 0.24),
    "stray looks": ("stray", 0.058, 0.070),
    "duration": ("pace", 0.079, 0.097),
    "order": ("order", 0.40, 0.46),
}
KINDS = {
    f"{kind}, {size}": Design(Layout((20,), images=6), CONDITION, {planted: in_first_level(size)})
    for kind, (planted, *sizes) in _SIZES.items()
    for size in sizes
}
PLACE_ALONE = {
    "A strong effect of place, 20 people": Design(
        Layout((20,), images=6), CONDITION, {"place": in_first_level(1.5)}
    ),
    "A very strong one, 40 people": Design(
        Layout((40,), images=6), CONDITION, {"place": in_first_level(2.5)}
    ),
    "Between groups of 20": Design(Layout((20, 20), 1, images=6), GROUP, {"place": in_first_group(1.5)}),
}
AGAINST_PIXELS = {
    "Four levels": Design(
        Layout((12,), 4, images=1, repetitions=4), CONDITION, {"place": in_first_level(1.2)}
    ),
    "Two groups": Design(Layout((15, 15), 1, images=1, repetitions=4), GROUP, {"place": in_first_group(1.1)}),
    "Interaction": Design(
        Layout((15, 15), 2, images=1, repetitions=4),
        INTERACTION,
        {"place": lambda trials, _: 1.3 * (trials["group"] == 0) * (trials["level"] == 0)},
    ),
}
# The ROI sweep finds the smaller size most of the time, and the pooled test the larger.
WITH_LOSSES = {
    f"{name}, {size}": Design(layout, comparison, {"place": planted(size)})
    for name, layout, comparison, planted, sizes in (
        ("Levels at random", Layout((24,), 2, "random", images=12), CONDITION, in_first_level, (0.5, 0.8)),
        ("Latin square", Layout((24,), 2, "latin", images=12), CONDITION, in_first_level, (0.5, 0.8)),
        ("Two groups", Layout((12, 12), 1, images=12), GROUP, in_first_group, (0.75, 1.0)),
    )
    for size in sizes
}


def _compared(design: Design, seed: int) -> analysis.DecodingResult:
    request = analysis.CompareRequest(comparison=design.comparison)
    return request.test(select(design.study(seed), design.comparison), Shuffles(SHUFFLES, seed), silent)


def by_parts(design: Design, seed: int) -> dict[str, float]:
    result = _compared(design, seed)
    return {each.name: passes_alone(each) for each in result.parts} | {"overall": result.headline.passes}


def order_tests(design: Design, seed: int) -> dict[str, float]:
    study = design.study(seed)
    request = analysis.ScanpathsRequest(comparison=design.comparison, rois=tuple(rois_of(study, 4)))
    paths = request.test(select(study, design.comparison), Shuffles(SHUFFLES, seed), silent)
    parts = by_parts(design, seed)
    found = {f"{each.name} between ROIs": float(passes_alone(each)) for each in paths.parts}
    return {"place": parts["place"], "order": parts["order"]} | found


def against_pixels(design: Design, seed: int) -> dict[str, float]:
    (image,) = images_of(work_out_design(select(design.study(seed), design.comparison)))
    p = pixel_wise_f_p(
        trial_maps(image, "count", 1), image.person, image.cell, design.layout.levels, 199, seed
    )
    return {"gazediff": _compared(design, seed).pooled.differs_in_population, "pixel-wise F": p <= 0.05}


def with_losses(design: Design, seed: int) -> dict[str, float]:
    found: dict[str, float] = {}
    for missing in (0, 0.08):
        own = replace(design, layout=replace(design.layout, missing=missing))
        study = own.study(seed)
        sweep = analysis.RoiRequest(
            comparison=own.comparison, rois=tuple(rois_of(study)), margins_px=MARGINS_PX
        )
        found[f"ROI sweep, {missing:.0%} lost"] = sweep.test(
            select(study, own.comparison), Shuffles(SHUFFLES, seed), silent
        ).headline.differs_in_population
        found[f"pooled, {missing:.0%} lost"] = _compared(own, seed).pooled.differs_in_population
    return found


def confounded(design: Design, seed: int) -> dict[str, float]:
    study = design.study(seed)
    is_loss = "lost" in design.planted  # That is what it does to dwell times.
    run = (
        partial(analysis.roi_sweep, rois=rois_of(study), measure="dwell", margins_px=[0])
        if is_loss
        else analysis.compare
    )
    result = run(study, design.comparison, shuffles=199, seed=seed, report=silent)
    claims, held = result.headline.passes, result.held_equal
    return {
        "claims": claims,
        "names a confound": bool(result.confounds),
        "claims without naming": claims and not result.confounds,
        "held equal": bool(held and held.passes),
    }


PARTS: dict[str, tuple[Callable[[Design, int], dict[str, float]], dict[str, Design]]] = {
    "kinds": (by_parts, KINDS),
    "order": (order_tests, PLACE_ALONE),
    "pixels": (against_pixels, AGAINST_PIXELS),
    "losses": (with_losses, WITH_LOSSES),
    "confounds": (confounded, CONFOUNDED | BALANCED),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", type=int, nargs="?", default=1_000)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}")
    given = parser.parse_args()
    for part in given.parts or PARTS:
        run, designs = PARTS[part]
        for name, design in designs.items():
            print_rates(name, rates(partial(run, design), given.studies))


if __name__ == "__main__":
    main()
