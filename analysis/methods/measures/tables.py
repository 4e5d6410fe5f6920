"""Tidy tables of trials, ROIs, fixations, saccades and transitions, for R, JASP or a spreadsheet."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from analysis._base.checked import checked
from analysis._base.errors import GazediffError, listed
from analysis.methods.measures.areas import Areas, MarginPx, Membership
from analysis.methods.measures.definitions import (
    DIRECTION,
    ENTROPY,
    ROI_MEASURES,
    Measure,
    listed_names,
    roi_measures,
    trial_measures,
)
from analysis.methods.measures.in_rois import InRois
from analysis.methods.measures.looks import FirstSaccades, first_of, last_of, new_looks
from analysis.methods.measures.of_trials import of_trials
from analysis.methods.measures.participants import (
    Built,
    column_means,
    columns_of_people,
    measure_and_roi,
    participant_columns,
    participant_means,
)
from analysis.methods.measures.saccades import SACCADE_COLUMNS, Steps
from analysis.methods.measures.scan import Scan
from analysis.methods.measures.transitions import entropy_bits, first_steps, transition_counts
from analysis.methods.salience.measures import fixation_measures, of_fixations
from analysis.question.comparison import IDENTITY, Comparison, Filters, check_names
from analysis.question.cutting import Fate, FixationNumbers, WindowMs, cut
from analysis.question.event_words import event_notes, why_nothing_is_left
from analysis.question.selection import matching
from analysis.study.model import Study
from analysis.study.offsets import cross_offsets_deg
from analysis.study.rois.saved import chosen_rois, saved_rois
from analysis.study.rois.shapes import Roi
from analysis.study.viewings import first_rows

Per = Literal["trial", "roi", "fixation", "saccade", "transition", "participant"]
_OTHERS = {
    "roi": Measure(
        "ROI", "", "Its name. 'elsewhere' is the rest of the picture. A fixation in two has the smaller."
    ),
    "cross_offset_x_deg": Measure("Offset from the cross", "°", "How far to its right the trial began."),
    "cross_offset_y_deg": Measure("Offset from the cross", "°", "How far below it the trial began."),
    "transition_entropy_bits": ENTROPY,
    "whole_trial_entropy_bits": Measure(
        "Transition entropy of the whole trial", "bit", "From all of its steps. Few steps lower it."
    ),
    DIRECTION: Measure(
        "First saccade's direction",
        "°",
        "0 is rightward and 90 upward. It is an angle, so take no plain mean of it.",
    ),
    "first_roi": Measure(
        "First ROI looked at",
        "",
        "After the fixation that was under way at the start. Of two at once, the smaller.",
    ),
    "last_roi": Measure("Last ROI looked at", "", "Of two at once, the smaller."),
    "fixation": Measure("Number", "", "Its place in the trial, from 1."),
    "x_px": Measure("x", "px", "From the picture's left edge."),
    "y_px": Measure("y", "px", "From the picture's top edge."),
    "onset_ms": Measure(
        "Onset", "ms", "From the picture's onset or `time_from`, cut to the picture's time and the window."
    ),
    "duration_ms": Measure("Duration", "ms", "Cut to the picture's time and the window."),
    "on_picture": Measure("On the picture", "", "1 or 0."),
    "from_roi": Measure("From", "", "The earlier fixation's ROI. Beside the picture is 'elsewhere' too."),
    "to_roi": Measure("To", "", "The later fixation's ROI. Where it is the same, the gaze stayed."),
    "transitions": Measure("Transitions", "", "How many times the trial took this step."),
    "time_from": Measure(
        "Time from", "", "The event that onsets and latencies count from: a column, or the trial's end."
    ),
    "simulated": Measure("Simulated", "", "These data are simulated."),
}


def table(
    study: Study,
    per: Per = "trial",
    rois: Sequence[Roi] | None = None,
    *,
    names: Sequence[str] = (),
    only: Sequence[str] = (),
    union: bool = False,
    margin_px: float = 0,
    where: Filters = (),
    window_ms: WindowMs | None = None,
    fixation_numbers: FixationNumbers | None = None,
    time_from: str = "",
) -> pd.DataFrame:
    """Measure the gaze, and return the measures as a table for your own statistics.

    Parameters
    ----------
    study
        The data.
    per
        What a row stands for: a "trial", a trial's "roi", a "fixation", a "saccade", a trial's "transition" between
        two ROIs, or a "participant". A participant's row has their mean of each measure, as in `dwell_ms.face`.
    {MeasuresRequest}
    where, window_ms, fixation_numbers, time_from
        Filters, as in `Comparison`. With `time_from`, the table's `attrs["notes"]` says how many trials were left
        out.

    Returns
    -------
    pandas.DataFrame
        The table. `data_dictionary` explains its columns.

    Examples
    --------
    >>> rows = table(study, "roi", only=["dwell_ms"])
    >>> rows.query("roi == 'target'").groupby("condition")["dwell_ms"].mean().idxmax()
    'sound'
    """
    per = checked("per", per, Per)
    limits = Comparison(IDENTITY, (), where, window_ms, fixation_numbers, time_from=time_from)
    rois = saved_rois(study) if rois is None else checked("rois", rois, tuple[Roi, ...])
    areas = Areas(
        study,
        chosen_rois(study, rois, names) if rois or names or per in ("roi", "transition") else (),
        checked("margin_px", margin_px, MarginPx),
    )
    if checked("union", union, bool):
        areas = areas.together()
    scan = replace(_scan(study, limits), areas=areas)
    only = checked("only", only, tuple[str, ...])
    trial, columns = _BUILDERS[per](scan, Membership(scan, areas), only)
    if only:
        columns |= column_means(scan, only) if per == "participant" else {}
        columns = _only(columns, only, study, per)
    if per == "fixation":
        labels = study.fixations.select_dtypes("category").iloc[scan.rows]
    elif per == "participant":
        labels = study.trial_labels[["participant", *columns_of_people(study)]].iloc[scan.trial_id[trial]]
    else:
        labels = study.trial_labels[list(study.trials)].iloc[scan.trial_id[trial]]
    if not study.has("trial") and per != "participant":  # So that each trial can be told from the next.
        numbers = study.trial_labels.groupby("participant", observed=True).cumcount().to_numpy() + 1
        labels = labels.assign(trial=numbers[scan.trial_id[trial]])
    labels = labels.rename(columns={name: f"{name}_label" for name in columns}).reset_index(drop=True)
    whole = labels.assign(**columns)
    if limits.time_from:
        whole["time_from"] = limits.time_from
        whole.attrs["notes"] = event_notes(study, limits.timing, matching(study.fixations, limits.where))
    return whole.assign(simulated=1) if study.simulated else whole


def _only(columns: dict[str, object], only: Sequence[str], study: Study, per: Per) -> dict[str, object]:
    """Keep only the measures that are named, and the columns that tell one row from another."""
    measure_of = {name: measure_and_roi(name)[0] for name in columns}
    if unknown := [name for name in only if name not in {*measure_of.values(), *study.trials}]:
        offered = listed_names(study, trial_measures(study)) if per in ("trial", "participant") else ()
        offered = [*fixation_measures(study)] if per == "fixation" else offered
        known = listed(dict.fromkeys([*measure_of.values(), *offered]), 60)
        raise GazediffError(f"The table per {per} has no measure {listed(unknown)}. It has {known}.")
    kept = {"roi", "fixation", "saccade", "from_roi", "to_roi", *only}
    return {name: values for name, values in columns.items() if measure_of[name] in kept}


def data_dictionary(study: Study, per: Per, columns: Sequence[str]) -> pd.DataFrame:
    """Say what each column of a table of measures means.

    Parameters
    ----------
    study
        The data that the table came from.
    per
        What the table's rows stand for, as in `table`.
    columns
        The names of the table's columns.

    Returns
    -------
    pandas.DataFrame
        A row for each column.

    Examples
    --------
    >>> list(data_dictionary(study, "trial", ["fixations", "dwell_ms"]).columns)
    ['column', 'unit', 'meaning']
    """
    known = _OTHERS | (
        roi_measures(study) if per == "roi" else trial_measures(study) if per == "trial" else {}
    )
    known |= fixation_measures(study) if per == "fixation" else {}
    known |= SACCADE_COLUMNS if per == "saccade" else {}
    known |= participant_columns(study, columns, known) if per == "participant" else {}
    rows = []
    for name in columns:
        if measure := known.get(name):
            rows.append(
                (
                    name,
                    {"%": "share", "°": "degrees"}.get(measure.unit, measure.unit),
                    f"{measure.label}. {measure.rule}",
                )
            )
        elif column := study.columns.get(name, study.columns.get(name.removesuffix("_label"))):
            rows.append((name, "", f"From the study. It belongs to the {column.belongs_to}."))
        else:
            rows.append((name, "", "Numbers each participant's trials, by image."))
    return pd.DataFrame(rows, columns=["column", "unit", "meaning"])


def _scan(study: Study, limits: Comparison) -> Scan:
    """The scan of every trial in which gaze was located, even if none of it is on the picture or in the window."""
    check_names(study, limits.where)
    parts = cut(study, limits.timing)
    is_located = ~study.blank & np.isin(parts.fate, [Fate.KEPT, Fate.OUT_OF_RANGE, Fate.OFF_IMAGE])
    trial_id = np.flatnonzero(
        np.bincount(study.trial_id, is_located & matching(study.fixations, limits.where))
    )
    if not len(trial_id):
        why = why_nothing_is_left(study, limits.timing, matching(study.fixations, limits.where))
        raise GazediffError(f"No trial with gaze is left for the table.{why}")
    return Scan.of(study, limits, trial_id)


def _typed(columns: dict[str, np.ndarray], measures: dict[str, Measure]) -> dict[str, object]:
    return {
        name: pd.array(values, "Int64") if name in measures and measures[name].is_whole else values.round(9)
        for name, values in columns.items()
    }


def _per_trial(scan: Scan, members: Membership, named: Sequence[str]) -> Built:
    usual = [name for name, each in trial_measures(scan.study).items() if not each.is_on_request]
    columns = of_trials(scan, [*usual, *named])
    if (offsets_deg := cross_offsets_deg(study := scan.study)) is not None:
        own = offsets_deg[study.trial_row[first_rows(study.trial_id)][scan.trial_id]]
        columns |= {"cross_offset_x_deg": own[:, 0], "cross_offset_y_deg": own[:, 1]}
    if (slots := members.area.shape[1]) > 1:
        is_early, has_enough, _ = first_steps(scan, scan.follows, np.zeros(len(scan.trial_id), int))
        early, whole = (
            entropy_bits(transition_counts(scan, members.slot, slots, steps))
            for steps in (is_early, scan.follows)
        )
        columns["transition_entropy_bits"] = np.where(has_enough, early, np.nan)
        columns["whole_trial_entropy_bits"] = whole
    columns[DIRECTION] = FirstSaccades.of(scan).direction_deg
    return np.arange(len(scan.trial_id)), _typed(columns, trial_measures(study)) | _rois_looked_at(
        scan, members
    )


def _rois_looked_at(scan: Scan, members: Membership) -> dict[str, object]:
    if len(members.names) == 1:
        return {}
    places = {
        "first_roi": first_of(scan, members.is_in_any & new_looks(scan)),
        "last_roi": last_of(scan, members.is_in_any),
    }
    codes = np.append(members.state, -1)
    return {name: pd.Categorical.from_codes(codes[own], members.names) for name, own in places.items()}


def _per_roi(scan: Scan, members: Membership, named: Sequence[str]) -> Built:
    trial, slot = np.nonzero(members.area >= 0)
    measured, known = InRois(scan, members.is_inside, members), roi_measures(scan.study)
    columns = {
        name: measured.measure(name)[trial, slot] if name in known else np.full(len(trial), np.nan)
        for name, each in ROI_MEASURES.items()
        if not each.yields_to(name, scan.study)
    }
    roi = pd.Categorical.from_codes(members.area[trial, slot], members.names)
    return trial, {"roi": roi, **_typed(columns, ROI_MEASURES)}


def _per_fixation(scan: Scan, members: Membership, named: Sequence[str]) -> Built:
    columns: dict[str, object] = {
        "fixation": np.arange(len(scan.trial)) - scan.starts[scan.trial] + 1,
        "x_px": scan.position_px[:, 0],
        "y_px": scan.position_px[:, 1],
        "onset_ms": scan.onset_ms,
        "duration_ms": scan.duration_ms,
        "on_picture": scan.on_picture.astype(int),
    }
    if len(members.names) > 1:
        columns["roi"] = pd.Categorical.from_codes(
            np.where(scan.on_picture, members.state, -1), members.names
        )
    return scan.trial, columns | of_fixations(scan, named)


def _per_saccade(scan: Scan, members: Membership, named: Sequence[str]) -> Built:
    steps = Steps.of(scan)
    columns = steps.columns()
    if len(members.names) > 1:
        for name, place in (("from_roi", steps.start), ("to_roi", steps.end)):
            columns[name] = pd.Categorical.from_codes(members.state[place], members.names)
    return steps.trial, columns


def _per_transition(scan: Scan, members: Membership, named: Sequence[str]) -> Built:
    exists = members.area >= 0
    counts = transition_counts(scan, members.slot, exists.shape[1], scan.follows)
    trial, start, end = np.nonzero(exists[:, :, None] & exists[:, None, :])
    ends = {
        name: pd.Categorical.from_codes(members.area[trial, slot], members.names)
        for name, slot in (("from_roi", start), ("to_roi", end))
    }
    return trial, {
        **ends,
        "transitions": counts[trial, start, end].astype(int),
    }


def _per_participant(scan: Scan, members: Membership, named: Sequence[str]) -> Built:
    in_rois = _per_roi(scan, members, named) if len(members.names) > 1 else None
    return participant_means(scan, _per_trial(scan, members, named), in_rois)


_BUILDERS = {
    "trial": _per_trial,
    "roi": _per_roi,
    "fixation": _per_fixation,
    "saccade": _per_saccade,
    "transition": _per_transition,
    "participant": _per_participant,
}
