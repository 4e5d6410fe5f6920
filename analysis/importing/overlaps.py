"""One eye makes one fixation at a time. Checks for fixations that repeat or overlap."""

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, Ints
from analysis._base.errors import GazediffError
from analysis.importing.recording import LINE, OWNER, Recording
from analysis.study.columns import NUMBER_COLUMNS
from analysis.study.viewings import MOST_OVERLAP_MS, viewing_order

# Two eyes, or two viewings, make every second fixation begin within the first half of another.
_LEAST_SHARE, _LEAST_PAIRS = 0.3, 2
_TWIN_SHARE = 0.03  # of the positions' range: about a degree


def successive(trial: Ints, onset_ms: Floats) -> tuple[Ints, Ints]:
    """The rows of each fixation and of the next one in its trial."""
    order = viewing_order(trial, onset_ms)
    is_pair = (np.diff(trial[order]) == 0) & ~np.isnan(np.diff(onset_ms[order]))
    return order[:-1][is_pair], order[1:][is_pair]


def overlapped_trials(trial: Ints, onset_ms: Floats, duration_ms: Floats) -> Ints:
    """The trials whose fixations cannot be those of one eye in one viewing."""
    first, second = successive(trial, onset_ms)
    step_ms = onset_ms[second] - onset_ms[first]
    is_gross = (step_ms < duration_ms[first] / 2) | (step_ms == 0)
    gross, pairs = np.bincount(trial[first], is_gross), np.bincount(trial[first])
    is_widespread = gross.sum() > _LEAST_SHARE * pairs.sum() and gross.sum() >= _LEAST_PAIRS
    is_overlapped = gross > (0 if is_widespread else np.maximum(_LEAST_SHARE * pairs, _LEAST_PAIRS))
    return np.union1d(np.flatnonzero(is_overlapped), trial[first][step_ms == 0])


def come_in_twins(trial: Ints, onset_ms: Floats, position: Floats) -> bool:
    """Whether fixations come in pairs at one time and place, as those of two eyes do, or copies."""
    first, second = successive(trial, onset_ms)
    extent = np.nanmax(np.abs(position), initial=0)
    is_near = (np.abs(position[second] - position[first]) <= _TWIN_SHARE * extent).all(axis=1)
    is_twin = is_near & (onset_ms[second] - onset_ms[first] <= MOST_OVERLAP_MS)
    return bool(is_twin.sum() > _LEAST_SHARE * len(first))


def refuse_overlaps(recording: Recording) -> None:
    fixations, owner = recording.fixations, recording.owner
    if fixations["duration"].isna().all() and not fixations["onset"].any():
        return
    trials = overlapped_trials(owner, fixations["onset"].to_numpy(), fixations["duration"].to_numpy())
    if not len(trials):
        return
    is_repeat = fixations.duplicated([OWNER, *NUMBER_COLUMNS]) & fixations[["x", "onset"]].notna().all(axis=1)
    if is_repeat.any():
        row = is_repeat.idxmax()
        raise recording.reading_of(owner[row]).refusal(
            f"this fixation appears twice ({is_repeat.sum():,} repeated in all). Remove the copies.",
            _line_of(fixations, row),
        )
    raise recording.reading_of(trials[0]).refusal(
        f"the fixations of {recording.describe(trials[0])} overlap in time. If they are of two eyes, name the "
        "column with --map eye=COLUMN; if of several people or viewings, with --map participant=COLUMN or "
        "--map trial=COLUMN. Or are onsets and durations in different units?"
    )


def _line_of(fixations: pd.DataFrame, row: int) -> int | None:
    line = fixations[LINE][row] if LINE in fixations else np.nan
    return None if np.isnan(line) else int(line)


def refuse_copies(recording: Recording, viewing: Ints) -> None:
    """Trials that only their file tells apart, and so have the same `viewing`, must not hold the same gaze."""
    is_suspect = (np.bincount(viewing)[viewing] > 1)[recording.owner]
    fixations = recording.fixations[is_suspect].dropna(subset=["x", "y"])
    distinct = fixations.drop_duplicates([OWNER, *NUMBER_COLUMNS])
    is_copy = distinct.assign(OWNER=viewing[distinct[OWNER]]).duplicated([OWNER, *NUMBER_COLUMNS])
    share = is_copy.groupby(distinct[OWNER]).agg(["mean", "size"])
    if len(copies := share.index[(share["mean"] == 1) & (share["size"] > 1)]):
        raise GazediffError(
            f"{recording.reading_of(copies[0]).path.name}: each fixation of {recording.describe(copies[0])} appears "
            "twice. Do two files overlap? Remove the copies."
        )


def overlaps_ms(recording: Recording) -> Floats:
    """(fixations,) by how much each runs into the next, beyond what trackers' rounding explains."""
    onset_ms, duration_ms = recording.fixations[["onset", "duration"]].to_numpy().T
    first, second = successive(recording.owner, onset_ms)
    overlap_ms = np.zeros(len(onset_ms))
    overlap_ms[first] = onset_ms[first] + duration_ms[first] - onset_ms[second]
    return np.where(overlap_ms > MOST_OVERLAP_MS, overlap_ms, 0)
