"""A time course over displays that too few people saw for a test of each, as with random pairs of pictures."""

import numpy as np

from analysis._base.arrays import Ints
from analysis.inference.schemes import ParticipantScheme, PermutationScheme
from analysis.inference.whom import Whom, whom_of
from analysis.pipeline.run import Run
from analysis.question.design import ALL_PICTURES, Design, testable, with_every_picture

_LEAST_SHARE_TESTED = 0.5
_POOLED = (
    "Displays were seen by too few participants to compare the levels on each, so every participant's trials of a "
    "level were pooled over displays."
)


def with_every_display(design: Design, needs_every_trial: bool) -> Design:
    """The design of a time course. It is tested image by image if that leaves out few trials.

    Otherwise it takes all images, and pools them.
    """
    if not len(design.trials) or design.people < 2:
        return testable(design)
    if design.by_pictures:
        # Pictures that nobody shares vary with their viewers, so a test of people covers them.
        is_shared = design.trials.groupby("image", observed=True)["participant"].nunique().max() > 1
        return testable(design) if is_shared else with_every_picture(design)
    tested = sum(map(len, design.rows.values())) / len(design.trials)
    is_enough = tested >= (1 if needs_every_trial else _LEAST_SHARE_TESTED)
    return testable(design) if is_enough else with_every_picture(design)


def strata_of(design: Design) -> dict[str, Ints]:
    """The sets of trials within which levels are compared."""
    return {ALL_PICTURES: np.arange(len(design.trials))} if design.takes_all else design.rows


def schemes_of_strata(run: Run) -> dict[Whom, PermutationScheme]:
    design = run.design
    if not design.takes_all:
        return run.schemes()
    run.record(_POOLED)
    scheme = ParticipantScheme(design.by_people, run.shuffles, strata_of(design), design.trial_id)
    return run.shuffling({whom_of(design): scheme})
