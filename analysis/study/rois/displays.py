"""Which ROIs hold on which trial. Trials with the same ROIs, on pictures of one size, share a display."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from analysis._base.arrays import Ints
from analysis._base.errors import GazediffError, listed
from analysis.study.model import Stimulus, Study
from analysis.study.rois.shapes import EVERY_IMAGE, Roi, Shape
from analysis.study.viewings import first_rows, group_ids


@dataclass(frozen=True, eq=False)
class Display:
    stimulus: Stimulus  # one of its pictures
    shapes: dict[str, list[Shape]]  # by the ROI's name


def trial_columns(study: Study) -> list[str]:
    """The columns, other than the image, by which an ROI can choose its trials."""
    return [name for name in study.trials if name != "stimulus"]


def require_trial_column(study: Study, column: str, asker: str) -> None:
    if column in study.fixation_columns:
        raise GazediffError(f"{asker}: '{column}' changes within trials, and an ROI holds for a whole trial.")
    if column not in trial_columns(study):
        raise GazediffError(
            f"{asker}: the trials have no column '{column[:80]}', only {listed(trial_columns(study), 20)}."
        )


@lru_cache(maxsize=2)
def _values(study: Study) -> dict[str, set[str]]:
    return {column: set(study.fixations[column].cat.categories) for column in trial_columns(study)}


def has_known_values(study: Study, roi: Roi) -> bool:
    return all(value in _values(study).get(column, ()) for column, value in roi.where)


def check_where(study: Study, roi: Roi) -> None:
    for column, value in roi.where:
        if value not in _values(study).get(column, ()):
            require_trial_column(study, column, roi.describe())
            raise GazediffError(
                f"{roi.describe()}: no trial has '{value[:80]}' in '{column}', only {listed(study.levels(column))}."
            )


@lru_cache(maxsize=4)
def displays_of(study: Study, rois: tuple[Roi, ...]) -> tuple[list[Display], Ints]:
    """The distinct displays, and (the study's trials,) each one's place among them, or -1 where no ROI holds.

    The work grows with the trials and with the ROIs, and not with their product.
    """
    # For each set of columns, and each set of values in them, the ROIs that ask for those.
    asking: dict[tuple[str, ...], dict[tuple[str, ...], list[int]]] = defaultdict(lambda: defaultdict(list))
    for index, roi in enumerate(rois):
        asked = dict(roi.where) | ({} if roi.stimulus == EVERY_IMAGE else {"stimulus": roi.stimulus})
        asking[tuple(asked)][tuple(asked.values())].append(index)
    labels = study.trial_labels
    columns = list(dict.fromkeys(["stimulus", *(column for each in asking for column in each)]))
    kind = group_ids(labels, columns)
    examples: pd.DataFrame = labels[columns].iloc[first_rows(kind)]

    displays: list[Display] = []
    places: dict[object, int] = {}
    place_of_kind = np.full(len(examples), -1)
    for row, values in enumerate(examples.itertuples(index=False, name=None)):
        trial = dict(zip(columns, values, strict=True))
        holding = sorted(
            index
            for names, by_values in asking.items()
            for index in by_values.get(tuple(map(trial.get, names)), ())  # type: ignore[arg-type]
        )
        if shapes := _shapes_by_name([rois[index] for index in holding]):
            stimulus = study.stimuli[trial["stimulus"]]
            layout = stimulus.width_px, stimulus.height_px, *((name, *own) for name, own in shapes.items())
            if places.setdefault(layout, len(displays)) == len(displays):
                displays.append(Display(stimulus, shapes))
            place_of_kind[row] = places[layout]
    return displays, place_of_kind[kind]


def _shapes_by_name(rois: Sequence[Roi]) -> dict[str, list[Shape]]:
    """The shapes that hold on a display, by name. An image's own ROI replaces one of that name for every image."""
    own_names = {roi.name for roi in rois if roi.stimulus != EVERY_IMAGE}
    shapes: dict[str, list[Shape]] = {}
    for roi in rois:
        if roi.stimulus != EVERY_IMAGE or roi.name not in own_names:
            shapes.setdefault(roi.name, []).append(roi.shape)
    return shapes
