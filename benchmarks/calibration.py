"""False-alarm rates of every test, for docs/calibration.md.

Run: python -m benchmarks.calibration [STUDIES] [WORD...], where the words choose the rows.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import analysis
from analysis import Comparison, Roi, Study
from analysis._base.progress import silent
from analysis._base.words import ALPHA
from analysis.checking.scrambling import scrambled
from analysis.inference.shuffles import Shuffles
from analysis.inference.verdicts import Test
from analysis.pipeline.driver import TestRequest
from analysis.question.design import work_out_design
from analysis.question.selection import Selection, select
from benchmarks.designs import Design, rois_of
from benchmarks.real import made_up_rois, real_questions
from benchmarks.scenarios import NO_EFFECT
from benchmarks.simulated import print_rates, rates

SHUFFLES = 199
MARGINS_PX = (-30, -15, 0, 15, 30)


def passes_alone(test: Test) -> bool:
    """Without any correction, and for people in general unless there is but one."""
    return (test.p_population_unadjusted or test.p) <= ALPHA


def alarms(selection: Selection, rois: list[Roi], seed: int, quick: bool = False) -> dict[str, float]:
    """What each method claims. `quick` runs only `compare`."""

    def tested(kind: type[TestRequest[Any]], **settings: Any) -> Any:
        request = kind(comparison=selection.comparison, **settings)
        return request.test(selection, Shuffles(SHUFFLES, seed), silent)

    main = tested(analysis.CompareRequest)
    found: dict[str, float] = {
        "an image": float(np.mean([passes_alone(each) for each in main.stimuli])),
        "any image": bool(main.found_on(main.headline)),
        "pooled": main.pooled.passes,
        "overall": main.headline.passes,
    }
    if main.pairs and not main.term.other:
        found["any pair"] = any(each.differs_in_population for each in main.pairs)
    if quick:
        return found

    paths = tested(analysis.ScanpathsRequest, rois=rois)
    sweep = tested(analysis.RoiRequest, rois=rois, margins_px=MARGINS_PX)
    found |= {
        "maps": tested(analysis.MapsRequest, sigma_deg=2).headline.passes,
        "measures": tested(analysis.MeasuresRequest, rois=rois).headline.passes,
        "transitions": passes_alone(paths.parts[0]),
        "scanpaths": paths.headline.passes,
        "ROI sweep": sweep.headline.passes,
    }
    found["ANOVA"] = sweep.areas[0].main.is_significant[sweep.drawn_index]
    found["classical ANOVA"] = sweep.areas[0].main.p[sweep.drawn_index] <= ALPHA
    if selection.study.has("onset"):
        found["ROI course"] = tested(analysis.RoiCourseRequest, rois=rois, bin_ms=400).headline.passes
        found["map course"] = tested(analysis.CourseRequest, bin_ms=400).headline.passes
    return found


def simulated(design: Design, seed: int, quick: bool = False) -> dict[str, float]:
    study = design.study(seed)
    return alarms(select(study, design.comparison), rois_of(study, 2), seed, quick)


def real(study: Study, comparison: Comparison, seed: int, quick: bool = False) -> dict[str, float]:
    design = work_out_design(select(study, comparison))
    return alarms(scrambled(design, np.random.default_rng(seed)), made_up_rois(study), seed, quick)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", type=int, nargs="?", default=1_000)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--real", type=Path, metavar="FOLDER", help="scramble the labels of these studies")
    parser.add_argument("--quick", action="store_true", help="only compare")
    given = parser.parse_intermixed_args()
    runs: dict[str, Callable[..., dict[str, float]]]
    if given.real:
        runs = {name: partial(real, *question) for name, question in real_questions(given.real).items()}
    else:
        runs = {name: partial(simulated, design) for name, design in NO_EFFECT.items()}
    for name, run in runs.items():
        if not given.words or any(word in name for word in given.words):
            print_rates(name, rates(partial(run, quick=given.quick), given.studies))


if __name__ == "__main__":
    main()
