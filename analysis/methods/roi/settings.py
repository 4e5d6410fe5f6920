"""The measures and margins of a sweep."""

from typing import Literal

from analysis.methods.measures.definitions import ROI_MEASURES
from analysis.study.model import Study

MeasureName = Literal[
    "share",
    "dwell",
    "first",
    "fixations",
    "dwell_share",
    "visits",
    "first_fixation_ms",
    "first_run_ms",
    "fixations_before",
]
_SHORT_NAMES = {"fixation_share": "share", "dwell_ms": "dwell", "time_to_first_ms": "first"}
# From the sweep's names to those of the tables' columns.
COLUMNS = {_SHORT_NAMES.get(name, name): name for name in ROI_MEASURES}
MEASURES = {short: ROI_MEASURES[name] for short, name in COLUMNS.items()}
# Only the trials that reach the ROI have these.
OF_SOME_TRIALS = ("first_fixation_ms", "first_run_ms")

# Prosser et al. compare their ROIs with ones eroded by this much.
PAPER_MARGIN_DEG = -0.78
MAX_MARGINS = 401
_STEPS_TO_PAPER_MARGIN, _STEPS_EACH_WAY = 12, 30


def paper_margin_px(study: Study) -> float:
    return float(round(PAPER_MARGIN_DEG * _degree_px(study)))


def default_margins_px(study: Study) -> tuple[float, ...]:
    """Whole pixels to nearly 2 degrees each way, with 0 and the paper's margin among them."""
    step_px = -PAPER_MARGIN_DEG * _degree_px(study) / _STEPS_TO_PAPER_MARGIN
    steps = range(-_STEPS_EACH_WAY, _STEPS_EACH_WAY + 1)
    return tuple(sorted({paper_margin_px(study), *(float(round(step * step_px)) for step in steps)}))


def _degree_px(study: Study) -> float:
    return max(map(study.degree_px, study.stimuli.values()))
