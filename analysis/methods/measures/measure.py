"""What a measure is called and means, and how its values are written."""

from dataclasses import dataclass

from analysis._base.words import signed
from analysis.study.model import Study


@dataclass(frozen=True)
class Measure:
    """The data dictionary and the methods text are made from these. A unit of "%" is a share, from 0 to 1."""

    label: str
    unit: str
    rule: str
    needs: str = "x"  # a column of the plain table
    is_wait: bool = False  # for the ROI to be reached, which some trials never do
    is_standard: bool = False  # tested even where no measure is named
    is_whole: bool = False  # a table writes it without decimals
    is_amount: bool = False  # what an ROI does not get lies elsewhere, so that is tested too
    is_of_some_trials: bool = False  # many have none, such as those that never reach the ROI
    needs_layout: bool = False  # the ROI's area, or the other ROIs, which a sweep of one ROI's margins lacks
    is_signed: bool = False  # it can be negative
    is_on_request: bool = False  # takes time, so a table has it only when it is named
    is_listed: bool = True  # in menus and messages. The many variants of a measure are not.
    short_label: str = ""  # for an axis, where the label is too long
    reads_rois: bool = False  # though it is of the whole trial
    rises_with_count: bool = False  # more fixations from the same places give a higher score
    also_rises_with: str = ""  # a covariate that does so too

    @property
    def scale(self) -> int:
        return 100 if self.unit == "%" else 1

    @property
    def is_share_of_gaze(self) -> bool:
        """Whether it is a share of the trial's gaze, which a trial without a fixation on the picture does not have."""
        return self.is_amount and self.unit == "%"

    @property
    def is_yes_or_no(self) -> bool:
        return self.is_whole and self.unit == "%"

    @property
    def title(self) -> str:
        return f"{self.label} ({self.unit})" if self.unit else self.label

    @property
    def axis_title(self) -> str:
        return self.short_label or self.title

    @property
    def called(self) -> str:
        """The label inside a sentence. An abbreviation and a user's names keep their capitals."""
        return self.label if self.label[1:2].isupper() else self.label[:1].lower() + self.label[1:]

    @property
    def in_words(self) -> str:
        return f"{self.label}: {self.rule[:1].lower()}{self.rule[1:]}"

    def yields_to(self, name: str, study: Study) -> bool:
        """Whether the study's own column of this name is meant instead.

        So a new measure never changes what a name meant.
        """
        return not self.is_standard and name in study.trials

    def can_be(self, value: float) -> bool:
        return self.is_signed or (value >= 0 and (self.unit != "%" or round(value, 9) <= 1))

    def _form(self, value: float) -> str:
        size = abs(value * self.scale)
        if 0 < size < 0.1:
            return ".2g"
        if size >= 100 or (self.unit == "ms" and size >= 10):
            return ",.0f"
        return ".1f" if self.unit in ("%", "ms", "px") else ".2f"

    @property
    def _suffix(self) -> str:
        return self.unit if self.unit in ("", "%", "°") else f" {self.unit}"

    def number(self, value: float | None) -> str:
        """A value as text, without its unit."""
        return "–" if value is None else format(value * self.scale, self._form(value)).replace("-", "−")

    def amount(self, value: float) -> str:
        return self.number(value) + self._suffix

    def change(self, value: float, with_unit: bool = True) -> str:
        number = signed(value * self.scale, self._form(value))
        if not with_unit:
            return number
        return f"{number} points" if self.unit == "%" else number + self._suffix
