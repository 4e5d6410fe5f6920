"""A study's trials, each with the movements that its features are made of."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, Ints
from analysis.methods.gridmap.grid import cells_of
from analysis.methods.observers.kept_samples import spans_left_out_ms, trials_left_out, without_spans
from analysis.question.cutting import WHOLE_TRIALS, Fate, Timing, cut
from analysis.question.selection import matching
from analysis.study.events.steps import resampled_path, velocities_deg_s
from analysis.study.model import Stimulus, Study
from analysis.study.recorded import trial_of_rows
from analysis.study.samples import Samples, SampleTrace

MAP_SIDE_CELLS, SIDE_REGIONS = 10, 3


@dataclass(frozen=True, eq=False)
class Viewing:
    """One trial. A saccade runs from a fixation on the image to the next, if that is on the image too."""

    cells: Ints  # (fixations,) on the 10x10 grid
    durations_ms: Floats | None  # (fixations,)
    saccades_deg: Floats  # (fixations - 1, 2) in order, NaN where there is none
    velocities_deg_s: Floats | None  # (steps, 2) at 60 Hz in order, NaN across lost samples
    # (saccades, 2) the regions of the 3x3 grid in which each starts and ends
    moves: Ints = field(default_factory=lambda: np.zeros((0, 2), int))


@dataclass(frozen=True, eq=False)
class Viewings:
    labels: pd.DataFrame  # a row for each
    each: np.ndarray  # of `Viewing`, so that scikit-learn can index it
    sample_trials: Ints | None  # their trials in the study's samples
    empty: pd.DataFrame  # the labels of trials without any gaze, which are left out

    def subset(self, kept: np.ndarray) -> "Viewings":
        trials = None if self.sample_trials is None else self.sample_trials[kept]
        return Viewings(self.labels[kept].reset_index(drop=True), self.each[kept], trials, self.empty)


def viewings_of(
    study: Study, where: Iterable[tuple[str, str]] = (), timing: Timing = WHOLE_TRIALS
) -> Viewings:
    table, samples = study.fixations, study.samples
    if samples:
        labels = samples.trials
        trial = trial_of_rows(table, labels)
    else:
        labels = study.trial_labels
        trial = study.trial_id
    parts = cut(study, timing)
    order = np.lexsort([parts.onset_ms, trial])
    order = order[~np.isin(parts.fate[order], [Fate.NOT_SHOWN, Fate.OUT_OF_RANGE, Fate.CLEANED])]
    rows = np.split(order, np.searchsorted(trial[order], np.arange(len(labels))))[1:]
    position_px = np.where((parts.fate == Fate.KEPT)[:, None], parts.position_px, np.nan)
    duration_ms = parts.duration_ms if study.has("duration") else None

    left_out_ms = spans_left_out_ms(study, trial) if samples else {}
    shown_ms = np.append(study.recorded_trials["shown_ms"], np.nan)[
        trial_of_rows(labels, study.recorded_trials)
    ]

    # With an event, a trial counts only if its fixations do.
    zero_ms = np.full(len(labels), np.nan if timing.time_from else 0.0)
    is_timed = (trial >= 0) & np.isin(parts.fate, [Fate.KEPT, Fate.OUT_OF_RANGE, Fate.BLANK, Fate.OFF_IMAGE])
    zero_ms[trial[is_timed]] = parts.zero_ms[study.trial_id[is_timed]]

    def trace_of(index: int, samples: Samples) -> SampleTrace:
        values = samples.of_trial(index)
        if index in left_out_ms:
            values = without_spans(values, left_out_ms[index])
        start_ms, end_ms = np.add(timing.edges_ms, zero_ms[index])
        if timing.fixation_numbers:
            onset_ms = parts.onset_ms[rows[index]] + zero_ms[index]
            start_ms = onset_ms.min(initial=np.inf)
            end_ms = (onset_ms + parts.duration_ms[rows[index]]).max(initial=0)
        end_ms = np.fmin(end_ms, shown_ms[index])
        time_ms = values[:, 0]
        return SampleTrace.of(values[(time_ms >= max(start_ms, 0)) & (time_ms < end_ms)])

    wanted = np.flatnonzero(matching(labels, where) & ~trials_left_out(study, labels) & ~np.isnan(zero_ms))
    each = np.empty(len(wanted), object)
    for place, (index, name) in enumerate(zip(wanted, labels["stimulus"].iloc[wanted], strict=True)):
        stimulus, own_px = study.stimuli[name], position_px[rows[index]]
        degree_px, is_kept = study.degree_px(stimulus), ~np.isnan(own_px[:, 0])
        each[place] = Viewing(
            cells=cells_of(own_px[is_kept], stimulus, MAP_SIDE_CELLS),
            durations_ms=None if duration_ms is None else duration_ms[rows[index][is_kept]],
            saccades_deg=np.diff(own_px, axis=0) / degree_px,
            velocities_deg_s=velocities_deg_s(resampled_path(trace_of(int(index), samples)), degree_px)
            if samples
            else None,
            moves=_moves(own_px, stimulus),
        )
    has_gaze = np.array([_has_gaze(viewing) for viewing in each], bool)
    labels = labels.iloc[wanted]
    return Viewings(labels, each, wanted if samples else None, labels[~has_gaze]).subset(has_gaze)


def _moves(position_px: Floats, stimulus: Stimulus) -> Ints:
    starts = np.flatnonzero(~np.isnan(np.diff(position_px[:, 0])))
    return np.column_stack(
        [cells_of(position_px[each], stimulus, SIDE_REGIONS) for each in (starts, starts + 1)]
    )


def _has_gaze(viewing: Viewing) -> bool:
    return len(viewing.cells) > 0 or (
        viewing.velocities_deg_s is not None and bool(np.isfinite(viewing.velocities_deg_s).any())
    )
