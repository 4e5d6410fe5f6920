"""The measures and margins of a sweep."""

from typing import TYPE_CHECKING, Literal

from analysis.methods.measures.definitions import ROI_MEASURES
from analysis.study.model import Study

_SHORT_NAMES = {"fixation_share": "share", "dwell_ms": "dwell", "time_to_first_ms": "first"}
# From the sweep's names to those of the tables' columns.
_SWEPT = [name for name, each in ROI_MEASURES.items() if not each.needs_layout]
COLUMNS = {_SHORT_NAMES.get(name, name): name for name in (*_SHORT_NAMES, *_SWEPT)}
MEASURES = {short: ROI_MEASURES[name] for short, name in COLUMNS.items()}
if TYPE_CHECKING:
    MeasureName = str
else:  # Requests check their values against it, and offer them as choices.
    MeasureName = Literal[*COLUMNS]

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
