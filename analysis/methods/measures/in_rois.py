"""What is measured in an ROI. Each measure is one function, which gives (trials, columns), NaN for none."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from analysis._base.arrays import Bools, Floats, Ints
from analysis.methods.measures.areas import Membership
from analysis.methods.measures.looks import first_of, last_of, new_looks, values_at
from analysis.methods.measures.measure import Measure
from analysis.methods.measures.scan import Scan, ratio


class InRois:
    """Gaze in several regions, with a column for each. They are different ROIs, or one ROI at different margins.

    is_inside: (fixations, columns) whether each fixation lies in each region. It is False beside the picture.
    layout: which ROI each column is, if the columns are a trial's ROIs. A measure that `needs_layout` is NaN without
        it.
    """

    def __init__(self, scan: Scan, is_inside: Bools, layout: Membership | None = None) -> None:
        self.scan, self.is_inside, self._layout = scan, is_inside, layout

    @property
    def layout(self) -> Membership:
        if self._layout is None:
            raise TypeError("A measure that reads the layout must be declared with needs_layout.")
        return self._layout

    def measure(self, name: str) -> Floats:
        """(trials, columns) the values of one of `ROI_MEASURES`."""
        if ROI_MEASURES[name].needs_layout and self._layout is None:
            return np.full((len(self.scan.trial_id), self.is_inside.shape[1]), np.nan)
        return _FUNCTIONS[name](self)

    def time_ms(self, is_counted: Bools) -> Floats:
        """(trials, columns) the total duration of the fixations that a (fixations, columns) array marks."""
        scan = self.scan
        sums = scan.sums(is_counted * np.nan_to_num(scan.duration_ms)[:, None])
        return np.where(scan.is_untimed(scan.duration_ms)[:, None], np.nan, sums)

    @cached_property
    def enters(self) -> Bools:
        """(fixations, columns) whether each fixation begins a visit to the region."""
        return self.is_inside & ~(np.roll(self.is_inside, 1, axis=0) & self.scan.follows[:, None])

    @cached_property
    def arrival(self) -> Ints:
        """(trials, columns) the index of the first fixation inside, or -1 if there is none."""
        row, column = np.nonzero(self.enters[::-1])  # The last that is written stays.
        row = len(self.enters) - 1 - row
        first = np.full((len(self.scan.trial_id), self.is_inside.shape[1]), -1)
        first[self.scan.trial[row], column] = row
        return first

    def at_arrival(self, values: Floats | Ints) -> Floats:
        """(trials, columns) the value of the first fixation inside, from (fixations,) values. NaN if there is none."""
        return values_at(values, self.arrival)

    def among_rois(self, chosen: Ints) -> Floats:
        """(trials, columns) whether each trial's `chosen` fixation is inside.

        It needs at least two ROIs to choose among.
        """
        has_several = (self.layout.area[:, :-1] >= 0).sum(axis=1) > 1
        found = values_at(self.is_inside, np.where(has_several, chosen, -1))
        found[:, -1] = np.nan  # Elsewhere is not among them.
        return found


OfRois = Callable[[InRois], Floats]
ROI_MEASURES: dict[str, Measure] = {}
_FUNCTIONS: dict[str, OfRois] = {}


def roi_measure(measure: Measure) -> Callable[[OfRois], OfRois]:
    """Declares a measure under its function's name."""

    def declare(function: OfRois) -> OfRois:
        ROI_MEASURES[function.__name__], _FUNCTIONS[function.__name__] = measure, function
        return function

    return declare


@roi_measure(
    Measure(
        "Share of trials with a fixation", "%", "1 if the trial has a fixation inside, else 0.", is_whole=True
    )
)
def reached(gaze: InRois) -> Floats:
    return (gaze.arrival >= 0).astype(float)


@roi_measure(
    Measure(
        "Number of fixations",
        "",
        "Fixations whose position is inside. One in two ROIs counts for each.",
        is_standard=True,
        is_whole=True,
        is_amount=True,
    )
)
def fixations(gaze: InRois) -> Floats:
    return gaze.scan.sums(gaze.is_inside)


@roi_measure(
    Measure(
        "Share of fixations",
        "%",
        "Of the trial's fixations on the picture, from 0 to 1.",
        is_standard=True,
        is_amount=True,
    )
)
def fixation_share(gaze: InRois) -> Floats:
    return ratio(fixations(gaze), gaze.scan.total(gaze.scan.on_picture)[:, None])


@roi_measure(
    Measure(
        "Dwell time",
        "ms",
        "Their summed durations, cut to the picture's time and the window.",
        needs="duration",
        is_standard=True,
        is_amount=True,
    )
)
def dwell_ms(gaze: InRois) -> Floats:
    return gaze.time_ms(gaze.is_inside)


@roi_measure(
    Measure(
        "Share of dwell time",
        "%",
        "Of the trial's dwell time on the picture, from 0 to 1.",
        needs="duration",
        is_standard=True,
        is_amount=True,
    )
)
def dwell_share(gaze: InRois) -> Floats:
    return ratio(dwell_ms(gaze), gaze.time_ms(gaze.scan.on_picture[:, None]))


@roi_measure(
    Measure(
        "Number of visits",
        "",
        "Runs of fixations inside. Any fixation outside ends one; a gap in time does not.",
        is_standard=True,
        is_whole=True,
    )
)
def visits(gaze: InRois) -> Floats:
    return gaze.scan.sums(gaze.enters)


@roi_measure(
    Measure(
        "Time to first fixation",
        "ms",
        "From the picture's onset, or the event that time counts from. Blank if never reached.",
        needs="onset",
        is_wait=True,
        is_standard=True,
    )
)
def time_to_first_ms(gaze: InRois) -> Floats:
    return gaze.at_arrival(gaze.scan.onset_ms)


@roi_measure(
    Measure(
        "First fixation's duration",
        "ms",
        "Blank if never reached.",
        needs="duration",
        is_standard=True,
        is_of_some_trials=True,
    )
)
def first_fixation_ms(gaze: InRois) -> Floats:
    return gaze.at_arrival(gaze.scan.duration_ms)


@roi_measure(
    Measure(
        "First visit's dwell time",
        "ms",
        "The first visit's summed durations. Blank if never reached.",
        needs="duration",
        is_standard=True,
        is_of_some_trials=True,
    )
)
def first_run_ms(gaze: InRois) -> Floats:
    scan = gaze.scan
    visit = np.cumsum(gaze.enters, axis=0, dtype=np.int32)
    visit -= (visit - gaze.enters)[scan.starts[scan.trial]]
    return np.where(gaze.arrival < 0, np.nan, gaze.time_ms(gaze.is_inside & (visit == 1)))


@roi_measure(
    Measure(
        "Number of fixations before entry",
        "",
        "Those beside the picture count too. Blank if never reached.",
        is_wait=True,
        is_standard=True,
        is_whole=True,
    )
)
def fixations_before(gaze: InRois) -> Floats:
    scan = gaze.scan
    return gaze.at_arrival(np.arange(len(scan.trial)) - scan.starts[scan.trial])


@roi_measure(
    Measure(
        "Plain time to first fixation",
        "ms",
        "The time to first fixation, in only those trials that reached the ROI.",
        needs="onset",
        is_of_some_trials=True,
    )
)
def plain_time_to_first_ms(gaze: InRois) -> Floats:
    return time_to_first_ms(gaze)


@roi_measure(
    Measure(
        "Plain number of fixations before entry",
        "",
        "The number of fixations before entry, in only those trials that reached the ROI.",
        is_whole=True,
        is_of_some_trials=True,
    )
)
def plain_fixations_before(gaze: InRois) -> Floats:
    return fixations_before(gaze)


@roi_measure(
    Measure(
        "Time left after arrival",
        "ms",
        "From the first fixation inside to the trial's end, in only those trials that reached the ROI.",
        needs="onset",
        is_of_some_trials=True,
    )
)
def time_after_arrival_ms(gaze: InRois) -> Floats:
    return gaze.scan.end_ms[:, None] - time_to_first_ms(gaze)


@roi_measure(
    Measure(
        "Share of first looks",
        "%",
        "1 if the first fixation after the one under way at the start is inside, else 0. Blank if there is none.",
        is_whole=True,
    )
)
def first_look(gaze: InRois) -> Floats:
    return values_at(gaze.is_inside, first_of(gaze.scan, new_looks(gaze.scan)))


@roi_measure(
    Measure("Share of last looks", "%", "1 if the trial's last fixation is inside, else 0.", is_whole=True)
)
def last_look(gaze: InRois) -> Floats:
    return values_at(gaze.is_inside, last_of(gaze.scan, np.ones(len(gaze.is_inside), bool)))


@roi_measure(
    Measure(
        "Share of first choices",
        "%",
        "1 if the first fixation in any of the ROIs is in this one, else 0. The one under way at the start does not "
        "count. Blank unless the trial has two ROIs or more, and a look at one.",
        is_whole=True,
        is_of_some_trials=True,
        needs_layout=True,
    )
)
def first_of_rois(gaze: InRois) -> Floats:
    return gaze.among_rois(first_of(gaze.scan, gaze.layout.is_in_any & new_looks(gaze.scan)))


@roi_measure(
    Measure(
        "Share of last choices",
        "%",
        "1 if the last fixation in any of the ROIs is in this one, else 0. Blank unless the trial has two ROIs or "
        "more, and a fixation in one.",
        is_whole=True,
        is_of_some_trials=True,
        needs_layout=True,
    )
)
def last_of_rois(gaze: InRois) -> Floats:
    return gaze.among_rois(last_of(gaze.scan, gaze.layout.is_in_any))


@roi_measure(
    Measure(
        "Area-normalised dwell time",
        "",
        "The ROI's share of the dwell time, divided by its share of the picture's area. Uniform gaze gives 1.",
        needs="duration",
        needs_layout=True,
    )
)
def dwell_per_area(gaze: InRois) -> Floats:
    return ratio(dwell_share(gaze), gaze.layout.area_shares)
