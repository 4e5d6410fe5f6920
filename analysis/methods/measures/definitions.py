"""Each measure's name, unit and rule. The data dictionary and the methods text are made from these."""

from dataclasses import dataclass

from analysis._base.words import signed
from analysis.study.model import Study


@dataclass(frozen=True)
class Measure:
    label: str
    unit: str
    rule: str
    needs: str = "x"  # a column of the plain table
    is_wait: bool = False  # for the ROI to be reached, which some trials never do

    @property
    def scale(self) -> int:
        return 100 if self.unit == "%" else 1

    @property
    def title(self) -> str:
        return f"{self.label} ({self.unit})" if self.unit else self.label

    def can_be(self, value: float) -> bool:
        return value >= 0 and (self.unit != "%" or round(value, 9) <= 1)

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
        """Without its unit."""
        return "–" if value is None else format(value * self.scale, self._form(value)).replace("-", "−")

    def amount(self, value: float) -> str:
        return self.number(value) + self._suffix

    def change(self, value: float, with_unit: bool = True) -> str:
        number = signed(value * self.scale, self._form(value))
        if not with_unit:
            return number
        return f"{number} points" if self.unit == "%" else number + self._suffix


ROI_MEASURES = {
    "fixations": Measure(
        "Number of fixations", "", "Fixations whose position is inside. One in two ROIs counts for each."
    ),
    "fixation_share": Measure(
        "Share of fixations", "%", "Of the trial's fixations on the picture, from 0 to 1."
    ),
    "dwell_ms": Measure(
        "Dwell time", "ms", "Their summed durations, cut to the picture's time and the window.", "duration"
    ),
    "dwell_share": Measure(
        "Share of dwell time", "%", "Of the trial's dwell time on the picture, from 0 to 1.", "duration"
    ),
    "visits": Measure(
        "Number of visits",
        "",
        "Runs of fixations inside. Any fixation outside ends one; a gap in time does not.",
    ),
    "time_to_first_ms": Measure(
        "Time to first fixation", "ms", "From the picture's onset. Blank if never reached.", "onset", True
    ),
    "first_fixation_ms": Measure("First fixation's duration", "ms", "Blank if never reached.", "duration"),
    "first_run_ms": Measure(
        "First visit's dwell time",
        "ms",
        "The first visit's summed durations. Blank if never reached.",
        "duration",
    ),
    "fixations_before": Measure(
        "Number of fixations before entry",
        "",
        "Those beside the picture count too. Blank if never reached.",
        "x",
        True,
    ),
}
ENTROPY = Measure(
    "Transition entropy",
    "bit",
    "Of the next ROI, given the present one (Krejtz et al., 2014), in as many first steps as three in four trials "
    "have. Blank in shorter trials.",
)


def roi_measures(study: Study) -> dict[str, Measure]:
    return {name: each for name, each in ROI_MEASURES.items() if study.has(each.needs)}


def trial_measures(study: Study) -> dict[str, Measure]:
    suffix, unit = ("deg", "°") if study.px_per_degree else ("px", "px")
    measures = {
        "fixations": Measure("Number of fixations", "", "Fixations on the picture."),
        "dwell_ms": Measure(
            "Total dwell time",
            "ms",
            "Their summed durations, cut to the picture's time and the window.",
            "duration",
        ),
        "mean_duration_ms": Measure(
            "Mean fixation duration", "ms", "The mean of those durations.", "duration"
        ),
        f"scanpath_length_{suffix}": Measure(
            "Scanpath length", unit, "Summed distances between successive fixations on the picture."
        ),
        f"mean_saccade_{suffix}": Measure("Mean saccade amplitude", unit, "The mean of those distances."),
        f"spread_{suffix}": Measure(
            "Spread of fixations", unit, "The root of the summed variances of x and y."
        ),
        f"centre_distance_{suffix}": Measure(
            "Distance from the centre", unit, "The fixations' mean distance from the picture's centre."
        ),
        "off_picture_fixations": Measure(
            "Number of fixations beside the picture", "", "No other measure counts them."
        ),
        "lost_share": Measure(
            "Lost data",
            "%",
            "The share of the trial without gaze, from 0 to 1, blinks and long gaps between fixations included.",
        ),
    }
    return {name: each for name, each in measures.items() if study.has(each.needs)}
