"""One eye makes one fixation at a time. Checks for fixations that repeat, overlap or run backwards."""

import numpy as np

from analysis._base.arrays import Floats, Ints
from analysis._base.errors import GazediffError
from analysis.importing.faults import Fault, settle_faults
from analysis.importing.options import as_role, option
from analysis.importing.recording import LINE, OWNER, Recording
from analysis.study.columns import NUMBER_COLUMNS
from analysis.study.viewings import MOST_OVERLAP_MS, viewing_order

# Two eyes, or two viewings, make every second fixation begin within the first half of another.
_LEAST_SHARE, _LEAST_PAIRS = 0.3, 2
# Durations that were rounded up to whole samples overlap by less, even at 30 Hz.
_LEAST_CLEAR_OVERLAP_MS, _LEAST_CLEAR_SHARE = 40, 0.2
_MOST_CUT_SHARE = 0.1  # of a file's fixations. If more run into the next, the times are wrong.
_TWIN_SHARE = 0.03  # of the positions' range: about a degree


def _name_the_column() -> str:
    return (
        f"If they are of two eyes, name the column with {as_role('eye')}; if of several people or viewings, with "
        f"{as_role('participant')}, {as_role('trial')} or {as_role('condition')}."
    )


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


def check_trials(recording: Recording) -> None:
    fixations, owner = recording.fixations, recording.owner
    is_negative = fixations["duration"] < 0
    overlapping = _overlapping_trials(recording)
    suspects = fixations[np.isin(owner, overlapping)].dropna(subset=["x", "onset"])
    is_repeat = suspects.duplicated([OWNER, *NUMBER_COLUMNS])
    recounted = np.flatnonzero(recording.facts["is_recounted"])

    def at_fixation(row: int, problem: str) -> GazediffError:
        line = fixations[LINE][row] if LINE in fixations else np.nan
        return recording.reading_of(owner[row]).refusal(problem, None if np.isnan(line) else int(line))

    def at_trial(trial: int, problem: str) -> GazediffError:
        return recording.reading_of(trial).refusal(f"the fixations of {recording.describe(trial)} {problem}")

    faults = [
        Fault(
            "with a negative duration",
            owner[is_negative],
            lambda: at_fixation(is_negative.idxmax(), "a fixation has a negative duration. Correct it."),
        ),
        Fault(
            "with a fixation that appears twice",
            suspects[OWNER][is_repeat].to_numpy(),
            lambda: at_fixation(
                is_repeat.idxmax(),
                f"this fixation appears twice ({is_repeat.sum():,} repeated in all). Remove the copies.",
            ),
        ),
        Fault(
            "whose fixations overlap in time",
            overlapping,
            lambda: at_trial(
                overlapping[0],
                f"overlap in time. {_name_the_column()} If the onsets are sample numbers, name the times with "
                f"{as_role('onset')}; if in another unit, give it with {option('time_unit')}.",
            ),
        ),
        Fault(
            "whose fixation index starts afresh",
            recounted,
            lambda: at_trial(recounted[0], f"are counted twice from the start. {_name_the_column()}"),
        ),
    ]
    settle_faults(recording, faults)


def _overlapping_trials(recording: Recording) -> Ints:
    trial = recording.owner
    x, y, onset_ms, duration_ms = recording.fixations[list(NUMBER_COLUMNS)].to_numpy(float).T
    if np.isnan(duration_ms).all() and not np.nan_to_num(onset_ms).any():
        return np.zeros(0, int)
    first, second = successive(trial, onset_ms)
    step_ms = onset_ms[second] - onset_ms[first]
    if np.isnan(duration_ms).all():  # Then two eyes show only by coming in pairs, with pauses between.
        is_clear = step_ms <= MOST_OVERLAP_MS
        is_widespread = come_in_twins(trial, onset_ms, np.column_stack([x, y])) and is_clear.mean() < 0.7
    else:  # A first fixation at onset 0 may have begun earlier.
        least_ms = np.maximum(_LEAST_CLEAR_OVERLAP_MS, _LEAST_CLEAR_SHARE * duration_ms[first])
        is_clear = (duration_ms[first] - step_ms > least_ms) & (onset_ms[first] != 0)
        is_widespread = is_clear.sum() >= max(_LEAST_PAIRS, _MOST_CUT_SHARE * len(first))
    return np.union1d(overlapped_trials(trial, onset_ms, duration_ms), trial[first][is_clear & is_widespread])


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
