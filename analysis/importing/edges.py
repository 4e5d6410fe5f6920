"""Only time on the picture counts: cutting fixations at its onset and its end."""

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats
from analysis._base.words import counted
from analysis.importing.overlaps import overlaps_ms, successive
from analysis.importing.recording import OWNER, SOURCE, Recording
from analysis.migrations import CUT_AT_END

OUTSIDE = "outside the picture's time"


def cut_at_edges(recording: Recording, before_picture: str) -> pd.DataFrame:
    """Leaves out what is wholly outside, and treats the rest as asked. Returns each trial's `TRIAL_NUMBERS`."""
    numbers = recording.facts[["shown_ms", "blink_ms"]].assign(
        early_ms=np.nan, outlasted_ms=np.nan, start_x=np.nan, start_y=np.nan
    )
    fixations = recording.fixations
    if fixations["onset"].isna().all():
        return numbers
    if before_picture == "clip":
        _cut_overlaps(recording)
    onset_ms, end_ms = fixations["onset"].to_numpy(), _ends_ms(recording)
    last_before = (
        fixations[onset_ms < 0].sort_values("onset").drop_duplicates(OWNER, keep="last").set_index(OWNER)
    )
    numbers[["start_x", "start_y"]] = last_before[["x", "y"]].reindex(numbers.index)
    shown_ms = numbers["shown_ms"].to_numpy()[recording.owner]
    recording.keep_fixations(~((onset_ms < 0) & (end_ms <= 0)) & ~(onset_ms >= shown_ms), OUTSIDE)

    fixations = recording.fixations
    is_early = (fixations["onset"] < 0).to_numpy()
    earliest_ms = fixations["onset"].groupby(recording.owner).min()
    if is_early.any():
        fate = {"keep": "Kept", "clip": "Cut at the picture's onset", "drop": "Left out"}[before_picture]
        recording.note(f"{fate}: {counted(int(is_early.sum()), 'fixation')} that began before the picture.")
    numbers["outlasted_ms"] = 0.0
    if before_picture == "drop":
        # Also from the picture before, if it began there.
        is_dropped = fixations[SOURCE].isin(fixations[SOURCE][is_early]).to_numpy()
        recording.keep_fixations(~is_dropped, "begun before the picture")
        earliest_ms = earliest_ms.clip(lower=0)
    elif before_picture == "clip":
        late_ms = _clip(recording, numbers["shown_ms"].to_numpy()[recording.owner])
        of_trial_ms = pd.Series(late_ms).groupby(recording.owner).max()
        numbers["outlasted_ms"] = of_trial_ms.reindex(numbers.index, fill_value=0).round(6)
    if again := int(recording.fixations[SOURCE].duplicated().sum()):
        recording.note(
            f"Counted in two trials: {counted(again, 'fixation')} that lasted from one into the next."
        )
    numbers["early_ms"] = (0 - earliest_ms.clip(upper=0)).round(6)
    return numbers


def _ends_ms(recording: Recording) -> Floats:
    """A fixation without a duration may have lasted until the next began."""
    onset_ms, duration_ms = recording.fixations[["onset", "duration"]].to_numpy().T
    if not np.isnan(duration_ms).any():
        return onset_ms + duration_ms
    next_ms = np.full(len(onset_ms), np.inf)
    first, second = successive(recording.owner, onset_ms)
    next_ms[first] = onset_ms[second]
    return np.where(np.isnan(duration_ms), next_ms, onset_ms + duration_ms)


def _cut_overlaps(recording: Recording) -> None:
    """An export that is cut to the picture's time gives the first fixation the onset 0, but its whole duration."""
    fixations, overlap_ms = recording.fixations, overlaps_ms(recording)
    began_earlier = (fixations["onset"] == 0).to_numpy() & (overlap_ms > 0)
    fixations["onset"] -= np.where(began_earlier, overlap_ms, 0)
    fixations["duration"] -= np.where(began_earlier, 0, overlap_ms)
    if count := int(((overlap_ms > 0) & ~began_earlier).sum()):
        recording.note(f"Cut where the next one begins: {counted(count, 'fixation')} that ran into it.")


def _clip(recording: Recording, shown_ms: Floats) -> Floats:
    """Returns how much each fixation lost at its end."""
    fixations = recording.fixations
    onset_ms, duration_ms = fixations["onset"].to_numpy(), fixations["duration"].to_numpy()
    early_ms, late_ms = np.fmax(-onset_ms, 0), np.fmax(onset_ms + duration_ms - shown_ms, 0)
    fixations["duration"] = duration_ms - early_ms - late_ms
    fixations["onset"] = onset_ms + early_ms
    if count := int((late_ms >= 1).sum()):
        recording.note(f"{CUT_AT_END} {counted(count, 'fixation')} that outlasted it.")
    return late_ms
