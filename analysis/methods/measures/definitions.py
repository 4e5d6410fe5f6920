"""The measures that a study has, by name. `of_trials` and `in_rois` declare them."""

from collections.abc import Collection

from analysis._base.errors import GazediffError
from analysis.methods.measures.in_rois import ROI_MEASURES
from analysis.methods.measures.measure import Measure
from analysis.methods.measures.of_trials import listed_names, trial_measures
from analysis.study.model import Study

__all__ = [
    "DIRECTION",
    "ENTROPY",
    "ROI_MEASURES",
    "Measure",
    "listed_names",
    "refuse_angles",
    "roi_measures",
    "standard_names",
    "trial_measures",
]

DIRECTION = "first_saccade_direction_deg"
ENTROPY = Measure(
    "Transition entropy",
    "bit",
    "Of the next ROI, given the present one (Krejtz et al., 2014), in as many first steps as three in four trials "
    "have. Blank in shorter trials.",
)


def roi_measures(study: Study) -> dict[str, Measure]:
    return {
        name: each
        for name, each in ROI_MEASURES.items()
        if study.has(each.needs) and not each.yields_to(name, study)
    }


def standard_names(study: Study) -> list[str]:
    """The names of the measures that are tested if the user names none."""
    measures = [*trial_measures(study).items(), *roi_measures(study).items()]
    return [*dict.fromkeys(name for name, each in measures if each.is_standard)]


def refuse_angles(names: Collection[str]) -> None:
    if DIRECTION in names:
        raise GazediffError(
            f"'{DIRECTION}' is an angle, and has no plain mean: 350° and 10° would give 180°. "
            "Test 'first_saccade_left', 'first_saccade_up' or an ROI's 'first_look'."
        )
