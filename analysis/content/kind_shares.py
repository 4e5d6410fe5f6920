"""How much of each kind lies at a point. It reads only the saved maps, so it needs no model and no features."""

import re

import numpy as np

from analysis._base.arrays import Floats, Ints, group_rows
from analysis.content.features import interpolated, picture_key
from analysis.study.model import Stimulus, Study
from analysis.study.saved_kinds import kinds_of

# Cosines are saved as whole numbers of this many to 1.
COSINE_STEPS = 127
# A kind whose cosine is higher by this much gets e times the share.
TEMPERATURE = 0.1


def kind_map(study: Study, stimulus: Stimulus) -> np.ndarray | None:
    """(rows, columns, kinds). None without a picture, or if that was added or replaced since."""
    return kinds_of(study).maps.by_picture.get(picture_key(stimulus)) if stimulus.picture else None


def unmapped(study: Study) -> list[Stimulus]:
    """The pictures that were added or replaced after the kinds were found."""
    return [each for each in study.stimuli.values() if each.picture and kind_map(study, each) is None]


def cosines_at(study: Study, stimulus: Stimulus, points_px: Floats) -> Floats:
    """(points, kinds), interpolated between the patches' centres. NaN on a picture without a map."""
    if (grid := kind_map(study, stimulus)) is None:
        return np.full((len(points_px), len(kinds_of(study).names)), np.nan)
    return interpolated(grid / COSINE_STEPS, stimulus, points_px)


def fixation_cosines(study: Study, picture: Ints, position_px: Floats) -> Floats:
    """(fixations, kinds). picture: (fixations,) codes of the `stimulus` column."""
    names = study.fixations["stimulus"].cat.categories
    cosines = np.empty((len(picture), len(kinds_of(study).names)))
    for code, rows in group_rows(picture).items():
        cosines[rows] = cosines_at(study, study.stimuli[names[code]], position_px[rows])
    return cosines


def soft_shares(cosines: Floats) -> Floats:
    """(points, kinds) shares that add up to 1 at each point: exp(cosine / T), over its sum."""
    weights = np.exp(cosines / TEMPERATURE)
    return weights / weights.sum(axis=1, keepdims=True)


def names_a_kind(text: str) -> bool:
    """Whether a request's settings have a measure such as `kind:3`."""
    return bool(re.search(r"\bkind:\d", text))


def kinds_content(study: Study) -> object:
    """Changes whenever a share could. Their names play no part."""
    return study.kinds and (study.kinds.file, [each.name for each in unmapped(study)])
