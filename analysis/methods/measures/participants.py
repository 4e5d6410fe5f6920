"""The table with a row for each person."""

from collections.abc import Iterable

import pandas as pd

from analysis._base.arrays import Ints
from analysis.methods.measures.definitions import DIRECTION, roi_measures, trial_measures
from analysis.methods.measures.measure import Measure
from analysis.methods.measures.own_columns import column_as_measure, own_columns
from analysis.methods.measures.scan import Scan
from analysis.study.model import Study

Built = tuple[Ints, dict[str, object]]  # each row's trial, and the columns


def columns_of_people(study: Study) -> list[str]:
    """The columns whose value never changes within a person."""
    return [name for name in study.factors if study.columns[name].belongs_to == "participant"]


def participant_means(scan: Scan, of_trials: Built, in_rois: Built | None) -> Built:
    """The plain means of the tables of trials and of ROIs. Each row's trial is that person's first."""
    person = scan.study.trial_labels["participant"].cat.codes.to_numpy()[scan.trial_id]
    trials = pd.Series(range(len(person))).groupby(person)
    # Names and angles have no mean.
    numbers = pd.DataFrame(of_trials[1]).select_dtypes("number").drop(columns=DIRECTION, errors="ignore")
    means = numbers.astype(float).groupby(person).mean()
    columns: dict[str, object] = {"trials": trials.size().to_numpy()}
    columns |= {name: values.round(9).to_numpy() for name, values in means.items()}
    if in_rois:
        rows = pd.DataFrame(in_rois[1]).assign(person=person[in_rois[0]])
        measures = [name for name in roi_measures(scan.study) if name in rows]
        for roi, own in rows.groupby("roi", observed=True):
            in_roi = own[measures].astype(float).groupby(own["person"]).mean().reindex(means.index)
            columns |= {f"{name}.{roi}": values.round(9).to_numpy() for name, values in in_roi.items()}
    return trials.first().to_numpy(), columns


def column_means(scan: Scan, names: Iterable[str]) -> dict[str, object]:
    """Each person's mean of those that are columns of the trials, such as accuracy."""
    own = {*own_columns(scan.study)} - {*columns_of_people(scan.study)}
    values = {name: column_as_measure(scan.study, name)[1][scan.trial_id] for name in names if name in own}
    return participant_means(scan, (scan.trial_id, dict(values)), None)[1] if values else {}


def measure_and_roi(column: str) -> tuple[str, str]:
    """Split a column's name, such as `dwell_ms.face`, into its measure and its ROI.

    A dot after a colon does not split it, since that belongs to one of the user's names, such as a level.
    """
    measure, _, roi = column.partition(".")
    return (column, "") if ":" in measure else (measure, roi)


def participant_columns(study: Study, names: Iterable[str], others: dict[str, Measure]) -> dict[str, Measure]:
    """What these columns of that table mean."""
    known = {"trials": Measure("Trials", "", "How many the participant has.")}
    of_trials, in_rois = others | trial_measures(study), roi_measures(study)
    for name in names:
        stem, roi = measure_and_roi(name)
        if stem not in ("simulated", "time_from") and (measure := (in_rois if roi else of_trials).get(stem)):
            label = f"{measure.label} in '{roi}'" if roi else measure.label
            rule = f"The participant's mean over the trials that have it. In a trial: {measure.rule}"
            known[name] = Measure(label, measure.unit, rule)
    return known
