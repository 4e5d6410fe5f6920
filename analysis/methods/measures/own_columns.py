"""The study's own columns, such as accuracy, as measures."""

import numpy as np

from analysis._base.arrays import Floats
from analysis._base.errors import GazediffError, listed
from analysis.methods.measures.definitions import ROI_MEASURES, Measure, roi_measures, trial_measures
from analysis.study.model import Study

# Of two labels, one of these counts as 1. Otherwise the later one does.
_YES = ("yes", "y", "true", "correct", "right", "hit", "found", "remembered", "success")


def own_columns(study: Study) -> list[str]:
    """The trials' columns that can be measures. Only a standard measure hides a column of the same name."""
    taken = {"participant", "stimulus", "trial", *trial_measures(study), *roi_measures(study)}
    return [name for name in study.trials if name not in taken]


def measurable_columns(study: Study) -> list[str]:
    return [
        name for name in own_columns(study) if study.columns[name].is_number or len(study.levels(name)) == 2
    ]


def column_as_measure(study: Study, name: str) -> tuple[Measure, Floats]:
    """One of the study's own columns as a measure, and its value in each of the study's trials."""
    column = study.trials[name]
    if study.columns[name].is_number:
        unit = "%" if column.dropna().isin([0, 1]).all() else "ms" if name.endswith("_ms") else ""
        return Measure(name, unit, "", is_signed=bool((column < 0).any())), column.to_numpy(float)
    levels = study.levels(name)
    if len(levels) != 2:
        raise GazediffError(
            f"An outcome is a number, or a column with two values. '{name}' has {listed(levels)}."
        )
    yes = next((level for level in levels if level.lower() in _YES), levels[1])
    return Measure(f"{name} = {yes}", "%", ""), np.where(column == "", np.nan, column == yes)


def definition_of(study: Study, name: str, is_of_roi: bool) -> Measure:
    if is_of_roi:
        return ROI_MEASURES[name]
    return trial_measures(study).get(name) or column_as_measure(study, name)[0]
