"""Each map's scores as measures of a trial, such as `nss:edges`, and as columns of the table of fixations."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from analysis._base.arrays import Floats
from analysis.methods.measures.measure import Measure
from analysis.methods.measures.scan import Scan
from analysis.methods.salience.scorer import MapScorer, gaze_of
from analysis.question.salience.maps import CENTRE, called, map_names
from analysis.study.model import Study

SCORES = {
    "nss": Measure("NSS", "", "The map's value, in standard deviations above its mean.", is_signed=True),
    "auc": Measure("AUC", "", "The share of the map that is lower than its value, with ties as half."),
    "sauc": Measure(
        "Shuffled AUC",
        "",
        "The share of other pictures' fixations at which the map is lower, with ties as half.",
    ),
    "cc": Measure(
        "Correlation",
        "",
        "Pearson's r of the map with the gaze, blurred by 1°.",
        is_signed=True,
        rises_with_count=True,
    ),
    "ig": Measure(
        "Information gain",
        "bits",
        "The log-likelihood over the centre's, with the map made a density on other pictures.",
        is_signed=True,
    ),
}
_VALUE = Measure("Value", "", "As the map has it.", is_signed=True)
# Tables have these of the study's own maps unasked.
_USUAL = ("value", "nss", "auc")


def _measures(study: Study, scores: dict[str, Measure]) -> dict[str, Measure]:
    return {
        f"{score}:{name}": replace(
            measure,
            label=f"{measure.label} of {called(name)}",
            is_on_request=name not in study.maps or score not in _USUAL,
            is_listed=score in _USUAL,
        )
        for name in map_names(study)
        for score, measure in scores.items()
        if (score, name) != ("ig", CENTRE)
    }


def salience_measures(study: Study) -> dict[str, tuple[Measure, Callable[[Scan], Floats]]]:
    of_trials = {
        score: each
        if score == "cc"
        else replace(each, rule=f"{each.rule[:-1]}, averaged over the fixations.")
        for score, each in SCORES.items()
    }
    return {name: (each, partial(_of_trials, name)) for name, each in _measures(study, of_trials).items()}


def fixation_measures(study: Study) -> dict[str, Measure]:
    return _measures(study, {"value": _VALUE} | SCORES)


def of_fixations(scan: Scan, named: Collection[str]) -> dict[str, Floats]:
    """(fixations,) for the usual columns and those that are named. NaN beside the picture."""
    columns = {}
    for name, measure in fixation_measures(scan.study).items():
        if name in named or not (named or measure.is_on_request):
            columns[name] = np.full(len(scan.trial), np.nan)
            columns[name][scan.on_picture] = _scorer(scan).scores(*name.split(":")).of_fixations
    return columns


def _of_trials(name: str, scan: Scan) -> Floats:
    return _scorer(scan).scores(*name.split(":")).of_trials


@lru_cache(maxsize=1)
def _scorer(scan: Scan) -> MapScorer:
    """One scorer for each scan, so that a map is read only once for all of its scores."""
    return MapScorer(gaze_of(scan))
