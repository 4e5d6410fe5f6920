"""Groups that were tracked equally well: the better ones are given the worst one's offsets and noise."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats
from analysis._base.errors import GazediffError
from analysis.question.confounds.copies import Draft
from analysis.question.confounds.strata import solved
from analysis.question.confounds.tracking import Tracking, tracking_of
from analysis.question.design import Design
from analysis.question.selection import Selection

_MOST_NOISE_DEG = 2
_FROM_CROSS = "Each person's offset was estimated from their gaze at the fixation cross."
_FROM_GAZE = (
    "Each person's offset was estimated from gaze, against that of their own group on the same pictures."
)
_OFFSETS = (
    "Tracking accuracy was held equal by displacing each person of the better-tracked groups by an offset from the "
    "worst-tracked one, scaled so that all groups' offsets had the same variance."
)
_NOISE = (
    "Tracking precision was held equal by adding Gaussian noise to the fixations of the better-tracked groups, "
    "until they were as scattered as those of the worst-tracked one."
)


def with_equal_tracking(
    design: Design, accuracy: bool, precision: bool, rng: np.random.Generator
) -> tuple[Selection, list[str]]:
    """A copy of the data in which all groups were tracked equally badly, and the methods sentences."""
    if (tracking := tracking_of(design)) is None:
        raise GazediffError("Too few people share a picture to hold the quality of tracking equal.")
    study = design.selection.study
    trial = pd.Index(design.trial_id).get_indexer(study.trial_id)
    rows = np.flatnonzero(trial >= 0)
    person = design.by_people.unit[trial[rows]]
    moves_deg, steps = np.zeros((len(rows), 2)), []
    if accuracy:
        moves_deg += _more_offsets_deg(tracking, rng)[person]
        steps += [_FROM_CROSS if tracking.is_from_cross else _FROM_GAZE, _OFFSETS]
    if precision:
        moves_deg += _more_noise_deg(tracking)[tracking.group[person], None] * rng.normal(
            size=moves_deg.shape
        )
        steps.append(_NOISE)

    draft, shown = Draft.of(study), study.fixations["stimulus"].cat
    picture = shown.codes.to_numpy()[rows]
    degree_px = pd.Series(study.degrees_px)[shown.categories].to_numpy()[picture]
    position_px = draft.position_px.copy()
    position_px[rows] += moves_deg * degree_px[:, None]
    if not study.off_image[rows].any():  # The table holds only gaze on the pictures, so the copy must too.
        position_px[rows] = position_px[rows].clip(0, study.sizes_px[picture] - 1)
    return replace(draft, position_px=position_px).selected_like(design.selection), steps


def _more_offsets_deg(tracking: Tracking, rng: np.random.Generator) -> Floats:
    """(people, 2) the offsets to add, which are drawn from the worst group's own.

    So if that group has a few bad calibrations, or mostly vertical ones, the others get the same pattern.
    """
    own_deg = tracking.offsets_deg.mean(axis=1)
    variance = pd.Series(tracking.squared_offsets_deg2).groupby(tracking.group).mean().clip(lower=0)
    worst_deg = own_deg[tracking.group == variance.idxmax()]
    more_deg = np.zeros(own_deg.shape)
    for group, lacking in (variance.max() - variance[variance < variance.max()]).items():
        is_own = tracking.group == group
        drawn = rng.permutation(np.resize(rng.permutation(worst_deg), own_deg[is_own].shape))
        drawn *= rng.choice([-1, 1], (len(drawn), 1))
        drawn -= drawn.mean(axis=0)
        # The scale k solves mean |own + k drawn|² = mean |own|² + lacking.
        square, cross = np.vecdot(drawn, drawn).mean(), np.vecdot(drawn, own_deg[is_own]).mean()
        if square > 0:
            more_deg[is_own] = drawn * (np.sqrt(cross**2 + square * lacking) - cross) / square
    return more_deg


@lru_cache(maxsize=2)  # Every draw of every method asks for the same.
def _more_noise_deg(tracking: Tracking) -> Floats:
    """(groups,) the SD of the noise, on each axis, that makes each group's gaze as scattered as the worst one's."""
    worst = max(map(tracking.bluntness_of, tracking.groups))

    def noise_for(group: int) -> float:
        return solved(lambda sd_deg: tracking.bluntness_of(group, sd_deg**2), worst, 0, _MOST_NOISE_DEG)

    return np.array([noise_for(group) for group in tracking.groups])
