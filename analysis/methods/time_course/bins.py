"""The bins of a time course, and how much gaze falls into each."""

import math

import numpy as np

from analysis._base.arrays import Floats
from analysis._base.errors import GazediffError, require_range
from analysis.question.images import ImageData
from analysis.question.selection import Selection

MAX_BINS = 200
_USUAL_BINS = 20


def edges_ms_of(selection: Selection, bin_ms: float | None) -> Floats:
    """The time within the window in which half of the trials have begun, and half still last."""
    fixations = selection.fixations
    window_start_ms, window_end_ms = selection.comparison.timing.edges_ms
    start_ms, end_ms = selection.trials[["start_ms", "end_ms"]].median()
    if window_end_ms == np.inf and np.isnan(selection.study.shown_ms).all():
        # Where nothing says when the picture went, a trial's last fixation may have outlasted it.
        end_ms = min(end_ms, max(fixations["onset"].max(), selection.trials["end_ms"].quantile(0.1)))
    span_ms = end_ms - start_ms
    if span_ms <= 0:
        raise GazediffError("There is no time to follow: onsets must count up from the image's appearance.")
    if fixations.groupby("trial_id")["onset"].min().median() - start_ms > 0.9 * span_ms > 10_000:
        raise GazediffError(
            "The onsets look like the tracker's clock. They must count from the image's appearance."
        )
    if bin_ms is None:
        power = 10.0 ** math.floor(math.log10(span_ms / _USUAL_BINS))
        widths_ms = power * np.array([1, 2, 2.5, 5, 10])
        bin_ms = widths_ms[np.abs(np.log(span_ms / widths_ms / _USUAL_BINS)).argmin()]
    require_range("The bin in milliseconds", bin_ms, span_ms / MAX_BINS, span_ms)
    if start_ms > window_start_ms and start_ms:  # No bin lies across the event.
        first = round(start_ms / bin_ms)
        return bin_ms * np.arange(first, max(round(end_ms / bin_ms), first + 1) + 1)
    return start_ms + bin_ms * np.arange(round(span_ms / bin_ms) + 1)


def gaze_in_bins(image: ImageData, edges_ms: Floats) -> Floats:
    """(fixations, bins) how much of each bin a fixation fills. Without a duration, the bin of its onset."""
    onset_ms = image.fixations["onset"].to_numpy()[:, None]
    starts_ms, ends_ms = edges_ms[:-1], edges_ms[1:]
    begins = (starts_ms <= onset_ms) & (onset_ms < ends_ms)
    if "duration" not in image.fixations:
        return begins.astype(float)
    offset_ms = onset_ms + image.fixations["duration"].to_numpy()[:, None]
    overlap_ms = np.maximum(0, np.minimum(offset_ms, ends_ms) - np.maximum(onset_ms, starts_ms))
    return np.where(np.isnan(offset_ms), begins, overlap_ms / (ends_ms - starts_ms))
