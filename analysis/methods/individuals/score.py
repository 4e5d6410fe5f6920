"""One thing that people are scored on, and the verdict on its reliability."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from analysis._base.words import ALPHA
from analysis.inference.reliability import Reliability
from analysis.methods.measures.areas import ANY_ROI
from analysis.methods.measures.measure import Measure
from analysis.methods.measures.result import Key

# The usual demand of research, and the point below which most of a score's variance is error.
GOOD, POOR = 0.7, 0.5


class Grade(StrEnum):
    RELIABLE = "reliable"
    MODEST = "modestly reliable"
    UNCERTAIN = "uncertain"
    TOO_UNRELIABLE = "too unreliable"
    UNKNOWN = "not estimated"


@dataclass(frozen=True)
class Score:
    """One thing that people are scored on. With `levels`, it is the mean in the first level less that in the second.

    `pictures` is the number of pictures that the median person's score rests on.
    """

    key: Key
    levels: tuple[str, ...]
    measure: Measure
    pictures: float
    reliability: Reliability | None
    p_adjusted: float | None = None

    @property
    def grade(self) -> Grade:
        if self.reliability is None or self.p_adjusted is None:
            return Grade.UNKNOWN
        if self.reliability.estimate < POOR:
            return Grade.TOO_UNRELIABLE if self.reliability.ci[1] < GOOD else Grade.UNCERTAIN
        if self.p_adjusted > ALPHA:
            return Grade.UNCERTAIN
        return Grade.RELIABLE if self.reliability.estimate >= GOOD else Grade.MODEST

    @property
    def is_difference(self) -> bool:
        return bool(self.levels or self.key.versus)

    @property
    def contrast(self) -> str | None:
        return " less ".join(self.levels) or None

    @property
    def name(self) -> str:
        """Its name in a sentence, as in 'dwell time in ‘face’'."""
        area = self.key.area and (" in the ROI" if self.key.area == ANY_ROI else f" in ‘{self.key.area}’")
        label = self.measure.called
        return f"{label}{area or ''}{f' ({self.contrast})' if self.levels else ''}"

    @property
    def column(self) -> str:
        """Its name in the table of people."""
        return ".".join(filter(None, [self.key.measure, self.key.area, self.contrast]))

    @property
    def row(self) -> dict[str, Any]:
        return self.key.row | {"contrast": self.contrast}
