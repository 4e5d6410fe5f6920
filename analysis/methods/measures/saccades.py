"""Saccades, as the steps between two fixations with nothing lost or left out between them."""

from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Bools, Floats, Ints
from analysis.methods.measures.measure import Measure
from analysis.methods.measures.scan import Scan
from analysis.methods.measures.transitions import direct_steps
from analysis.question.cutting import Fate, cut
from analysis.study.cleaning import cleaned
from analysis.study.model import Study

_LENGTH = "The straight distance between the two fixations."
SACCADE_COLUMNS = {
    "saccade": Measure(
        "Number", "", "That of the fixation which it leaves, from 1. Filters do not change it."
    ),
    "onset_ms": Measure("Onset", "ms", "The end of the fixation which it leaves."),
    "duration_ms": Measure("Duration", "ms", "The time between the two fixations."),
    "from_x_px": Measure("Start's x", "px", "From the picture's left edge."),
    "from_y_px": Measure("Start's y", "px", "From the picture's top edge."),
    "to_x_px": Measure("End's x", "px", "From the picture's left edge."),
    "to_y_px": Measure("End's y", "px", "From the picture's top edge."),
    "amplitude_deg": Measure("Amplitude", "°", _LENGTH),
    "amplitude_px": Measure("Amplitude", "px", _LENGTH),
    "direction_deg": Measure(
        "Direction", "°", "0 is right, 90 up, 180 left and 270 down. Blank if the gaze did not move."
    ),
    "on_picture": Measure("On the picture", "", "1 if both fixations are, else 0."),
}


@dataclass(frozen=True, eq=False)
class Steps:
    """The saccades of a scan.

    Arrays are (saccades,), and `start` and `end` index each one's two fixations in the scan.
    """

    scan: Scan
    end: Ints

    @classmethod
    def of(cls, scan: Scan) -> "Steps":
        follows_in_record = np.diff(_places_in_record(scan.study)[scan.rows], prepend=-1) == 1
        return cls(scan, np.flatnonzero(direct_steps(scan) & follows_in_record))

    @property
    def start(self) -> Ints:
        return self.end - 1

    @property
    def trial(self) -> Ints:
        return self.scan.trial[self.end]

    @property
    def number(self) -> Ints:
        """The number, within its trial, of the fixation that each saccade leaves."""
        return fixation_numbers(self.scan)[self.start]

    @property
    def on_picture(self) -> Bools:
        return self.scan.on_picture[self.start] & self.scan.on_picture[self.end]

    @property
    def onset_ms(self) -> Floats:
        return self.scan.onset_ms[self.start] + self.scan.duration_ms[self.start]

    @property
    def duration_ms(self) -> Floats:
        return self.scan.onset_ms[self.end] - self.onset_ms

    @property
    def _shift_px(self) -> Floats:
        """(2, saccades) rightwards and downwards."""
        return (self.scan.position_px[self.end] - self.scan.position_px[self.start]).T

    @property
    def amplitude(self) -> Floats:
        """Each saccade's length, in degrees if those are known, and otherwise in pixels."""
        return np.hypot(*self._shift_px) / (self.scan.study.px_per_degree or 1)

    @property
    def direction_deg(self) -> Floats:
        rightward_px, downward_px = self._shift_px
        return direction_of(rightward_px, -downward_px)

    def columns(self) -> dict[str, object]:
        """For the table."""
        (from_x, from_y), (to_x, to_y) = (self.scan.position_px[each].T for each in (self.start, self.end))
        return {
            "saccade": self.number,
            "onset_ms": self.onset_ms.round(6),
            "duration_ms": self.duration_ms.round(6),
            "from_x_px": from_x,
            "from_y_px": from_y,
            "to_x_px": to_x,
            "to_y_px": to_y,
            amplitude_column(self.scan.study): self.amplitude.round(4),
            "direction_deg": self.direction_deg.round(4) % 360,
            "on_picture": self.on_picture.astype(int),
        }


def direction_of(rightward_px: Floats, upward_px: Floats) -> Floats:
    """A movement's direction in degrees, where 0 is rightwards and 90 is upwards. NaN if gaze did not move."""
    angle_deg = np.degrees(np.arctan2(upward_px, rightward_px)).round(9) % 360
    return np.where((rightward_px == 0) & (upward_px == 0), np.nan, angle_deg)


def amplitude_column(study: Study) -> str:
    return "amplitude_deg" if study.px_per_degree else "amplitude_px"


def fixation_numbers(scan: Scan) -> Ints:
    """(fixations,) each one's number in its trial, from 1, as `--fixations` counts. No filter changes them."""
    study, parts = scan.study, cut(scan.study)
    is_numbered = ~np.isin(parts.fate, [Fate.EXCLUDED, Fate.NOT_SHOWN, Fate.CLEANED])
    in_trial = np.bincount(study.trial_id, is_numbered).astype(int)
    return (_counted_in_order(is_numbered, parts.order) - (np.cumsum(in_trial) - in_trial)[study.trial_id])[
        scan.rows
    ]


def _places_in_record(study: Study) -> Ints:
    """(the study's rows,) each row's position in viewing order, counting blank and left-out rows.

    Fixations that were merged share a position.
    """
    gaze = cleaned(study, study.cleaning)
    is_merged_away = gaze.removed.get("merge_deg", np.zeros(len(gaze.order), bool))
    return _counted_in_order(~is_merged_away, gaze.order)


def _counted_in_order(is_counted: Bools, order: Ints) -> Ints:
    counts = np.empty(len(order), int)
    counts[order] = np.cumsum(is_counted[order])
    return counts
