"""Twenty studies without an effect, each with the one method that its authors would run.

A scenario takes a seed, and says whether the headline `passes` and whether it is `unqualified`. The docstring
of each study's simulator says what exactly is null. Where that is so only over the population of pictures, a
claim about the pictures shown may be true, so only `unqualified` counts false alarms.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from analysis import (
    Comparison,
    compare,
    difference_maps,
    measures,
    model,
    roi_sweep,
    roi_time_course,
    scanpaths,
)
from benchmarks.unseen import designs, outcomes

Scenario = Callable[[int], dict[str, bool]]
Simulator = Callable[[Generator], designs.Simulated]

SHUFFLES = 199
ALPHA = 0.05
WITHOUT_ROIS = (compare, difference_maps)


def silent(_progress: object) -> None:
    """Takes the place of the progress bar."""


def permuted(
    simulate: Simulator,
    method: Callable[..., Any],
    comparison: Comparison,
    *,
    over_pictures: bool = False,
    **options: object,
) -> Scenario:
    def claims(test: Any) -> bool:
        return test is not None and bool(test.differs_over_pictures if over_pictures else test.passes)

    def scenario(seed: int) -> dict[str, bool]:
        study, rois = simulate(np.random.default_rng(seed))
        regions = {} if method in WITHOUT_ROIS else {"rois": rois}
        result = method(study, comparison, shuffles=SHUFFLES, report=silent, **regions, **options)
        passes = bool(result.headline.passes)
        stands = not result.confounds or claims(result.held_equal)
        return {"passes": passes, "unqualified": passes and claims(result.headline) and stands}

    return scenario


def modelled(
    simulate: Simulator,
    outcome: str,
    factors: Sequence[str] = (),
    covariates: Sequence[str] = (),
    *,
    null_effect: str,
    over_pictures: bool = False,
) -> Scenario:
    """Judges the null effect alone, since others may be true. The model names no confounds."""

    def scenario(seed: int) -> dict[str, bool]:
        study, rois = simulate(np.random.default_rng(seed))
        result = model(study, outcome, factors, covariates, rois=rois, report=silent)
        in_general, on_these_pictures = (
            bool(effects.set_index("effect").loc[null_effect, "p_adjusted"] <= ALPHA)
            for effects in (result.table, result.more_tables["effects on these images"])
        )
        passes = in_general or on_these_pictures
        return {"passes": passes, "unqualified": in_general if over_pictures else passes}

    return scenario


SCENARIOS: dict[str, Scenario] = {
    "Later memory goes with people's and pictures' habits": permuted(
        designs.later_memory, compare, Comparison("memory")
    ),
    "9 badly tracked toddlers against 13 adults": permuted(designs.toddlers, compare, Comparison("group")),
    "Fatigue and drift, and 12 of 16 did one task first": permuted(
        designs.fatigue, compare, Comparison("task")
    ),
    "5 pictures of one kind against 11 of another": permuted(
        designs.picture_kinds, compare, Comparison("kind")
    ),
    "Younger patients, and gaze matures along a curve": permuted(
        designs.growing_up, compare, Comparison("group")
    ),
    "Waits for a target, where patients give up sooner": permuted(
        outcomes.giving_up, measures, Comparison("group"), only=["time_to_first_ms"]
    ),
    "A slope on a skewed score, whose high scorers vary more": permuted(
        outcomes.skewed_trait, measures, Comparison(slope="anxiety"), only=["dwell_share"]
    ),
    "Two main effects, no interaction, and 7 patients who miss trials": permuted(
        outcomes.additive_effects, measures, Comparison("task", interaction="group"), only=["fixation_share"]
    ),
    "Lists of 15 and 9, and pictures' skewed effects that average zero": permuted(
        outcomes.uneven_lists, measures, Comparison("caption"), only=["dwell_share"], over_pictures=True
    ),
    "Dwell on a neglected logo, 8 varied experts against 18 novices": permuted(
        outcomes.neglected_logo, roi_sweep, Comparison("group"), measure="dwell"
    ),
    "A crossover of 12, with skewed reactions that average zero": permuted(
        outcomes.few_responders, roi_sweep, Comparison("dose")
    ),
    "First fixations' durations, where a cue changes who gets there": permuted(
        outcomes.cued_first_looks, roi_sweep, Comparison("cue"), measure="first_fixation_ms"
    ),
    "10 school classes of unequal size, assigned whole": permuted(
        designs.school_classes, scanpaths, Comparison("group")
    ),
    "Spoken answers end trials sooner and lose data": permuted(
        designs.spoken_answers, scanpaths, Comparison("answer_mode")
    ),
    "6 idiosyncratic patients with the mean map of 18 controls": permuted(
        designs.idiosyncratic_patients, difference_maps, Comparison("group")
    ),
    "Under speed stress, those who favour the target answer first": permuted(
        designs.hasty_viewers, roi_time_course, Comparison("instruction")
    ),
    "Reaction times with lapses, and 1 cue in 5 invalid": modelled(
        outcomes.rare_invalid_cues, "rt", ["cue"], null_effect="cue"
    ),
    "Accuracy near ceiling, 9 varied patients against 19 controls": modelled(
        outcomes.near_ceiling, "correct", ["group"], null_effect="group"
    ),
    "A rating as covariate, tied to gaze only through people and pictures": modelled(
        outcomes.generous_raters, "dwell_share", covariates=["liking"], null_effect="liking"
    ),
    "Group by kind of picture, with both main effects and 4 pictures against 8": modelled(
        outcomes.groups_by_kinds,
        "dwell_share",
        ["group", "kind"],
        null_effect="group:kind",
        over_pictures=True,
    ),
}
