"""What is measured in a whole trial. Each measure is one function, which gives (trials,), NaN for none."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats
from analysis.methods.kinds.measures import kind_measures
from analysis.methods.measures.discs import covered_shares
from analysis.methods.measures.looks import FirstSaccades
from analysis.methods.measures.measure import Measure
from analysis.methods.measures.scan import Scan, ratio
from analysis.methods.salience.measures import salience_measures
from analysis.methods.similarity.offers import similarity_measures
from analysis.question.covariates import lost_in_trials
from analysis.study.model import Study

OfTrials = Callable[[Scan], Floats]
Offer = dict[str, tuple[Measure, OfTrials]]
# Each gives the measures that it has for a study, by name. So names may depend on the study, and be several.
OFFERS: list[Callable[[Study], Offer]] = []


def trial_measure(measure: Measure) -> Callable[[OfTrials], OfTrials]:
    """Declares a measure under its function's name. One in `_px` becomes one in `_deg` where degrees are known."""

    def declare(function: OfTrials) -> OfTrials:
        def offer(study: Study) -> Offer:
            name, px_per_degree = function.__name__, study.px_per_degree
            if not study.has(measure.needs):
                return {}
            if measure.unit == "px" and px_per_degree:
                name = name.removesuffix("_px") + "_deg"
                return {name: (replace(measure, unit="°"), lambda scan: function(scan) / px_per_degree)}
            return {name: (measure, function)}

        OFFERS.append(offer)
        return function

    return declare


def _offered(study: Study) -> Offer:
    offers = {name: each for offer in OFFERS for name, each in offer(study).items()}
    return {name: each for name, each in offers.items() if not each[0].yields_to(name, study)}


def trial_measures(study: Study) -> dict[str, Measure]:
    return {name: measure for name, (measure, _) in _offered(study).items()}


def listed_names(study: Study, names: Iterable[str], chosen: Collection[str] = ()) -> list[str]:
    """The names that a menu or a message shows. A measure's many variants are shown only once they are chosen."""
    known = trial_measures(study)
    return [name for name in names if name in chosen or name not in known or known[name].is_listed]


def of_trials(scan: Scan, names: Collection[str] | None = None) -> dict[str, Floats]:
    """(trials,) for each of the study's measures, or only for those among `names`."""
    return {
        name: function(scan)
        for name, (_, function) in _offered(scan.study).items()
        if names is None or name in names
    }


def _on_picture_px(scan: Scan) -> Floats:
    """(2, fixations) x and y, NaN beside the picture."""
    return np.where(scan.on_picture, scan.position_px.T, np.nan)


def _durations_ms(scan: Scan) -> Floats:
    return np.where(scan.on_picture, scan.duration_ms, np.nan)


def _steps_px(scan: Scan) -> Floats:
    x, y = _on_picture_px(scan)
    return np.where(scan.follows, np.hypot(x - np.roll(x, 1), y - np.roll(y, 1)), np.nan)


@trial_measure(
    Measure("Number of fixations", "", "Fixations on the picture.", is_standard=True, is_whole=True)
)
def fixations(scan: Scan) -> Floats:
    return scan.total(scan.on_picture)


@trial_measure(
    Measure(
        "Total dwell time",
        "ms",
        "Their summed durations, cut to the picture's time and the window.",
        needs="duration",
        is_standard=True,
    )
)
def dwell_ms(scan: Scan) -> Floats:
    durations_ms = _durations_ms(scan)
    return np.where(scan.is_untimed(durations_ms), np.nan, scan.total(np.nan_to_num(durations_ms)))


@trial_measure(
    Measure(
        "Mean fixation duration", "ms", "The mean of those durations.", needs="duration", is_standard=True
    )
)
def mean_duration_ms(scan: Scan) -> Floats:
    return scan.mean(_durations_ms(scan))


@trial_measure(
    Measure(
        "Scanpath length",
        "px",
        "Summed distances between successive fixations on the picture.",
        is_standard=True,
    )
)
def scanpath_length_px(scan: Scan) -> Floats:
    return np.where(fixations(scan) > 0, scan.total(np.nan_to_num(_steps_px(scan))), np.nan)


@trial_measure(Measure("Mean saccade amplitude", "px", "The mean of those distances.", is_standard=True))
def mean_saccade_px(scan: Scan) -> Floats:
    return scan.mean(_steps_px(scan))


@trial_measure(
    Measure("Spread of fixations", "px", "The root of the summed variances of x and y.", is_standard=True)
)
def spread_px(scan: Scan) -> Floats:
    x, y = _on_picture_px(scan)
    squares = (x - scan.mean(x)[scan.trial]) ** 2 + (y - scan.mean(y)[scan.trial]) ** 2
    return np.sqrt(ratio(scan.total(np.nan_to_num(squares)), fixations(scan) - 1))


@trial_measure(
    Measure(
        "Distance from the centre",
        "px",
        "The fixations' mean distance from the picture's centre.",
        is_standard=True,
    )
)
def centre_distance_px(scan: Scan) -> Floats:
    centre_px = (scan.study.sizes_px[scan.picture] / 2)[scan.trial].T
    return scan.mean(np.hypot(*(_on_picture_px(scan) - centre_px)))


@trial_measure(
    Measure(
        "Number of fixations beside the picture",
        "",
        "No other measure counts them.",
        is_standard=True,
        is_whole=True,
    )
)
def off_picture_fixations(scan: Scan) -> Floats:
    return scan.total(~scan.on_picture)


@trial_measure(
    Measure(
        "Lost data",
        "%",
        "The share of the trial without gaze, from 0 to 1, blinks and long gaps between fixations included.",
        is_standard=True,
    )
)
def lost_share(scan: Scan) -> Floats:
    return lost_in_trials(scan.study)[scan.trial_id]


@trial_measure(
    Measure(
        "Viewing time",
        "ms",
        "Until the picture went, or else until the last fixation ended. With an event, the time within the window.",
        needs="onset",
    )
)
def viewing_ms(scan: Scan) -> Floats:
    return scan.end_ms - scan.start_ms if scan.time_from else scan.end_ms


@trial_measure(
    Measure(
        "First saccade's latency",
        "ms",
        "When the fixation that was under way at the start ended. Blank if the step from it to the first look was "
        "not recorded.",
        needs="onset",
    )
)
def first_saccade_latency_ms(scan: Scan) -> Floats:
    return FirstSaccades.of(scan).onset_ms


def _is_positive(distance_px: Floats) -> Floats:
    return np.where(np.abs(distance_px) > 0, distance_px > 0, np.nan)


@trial_measure(
    Measure(
        "Share of leftward first saccades",
        "%",
        "1 if the first look lay left of the fixation that was under way at the start, and 0 if it lay right of it.",
        is_whole=True,
    )
)
def first_saccade_left(scan: Scan) -> Floats:
    return _is_positive(-FirstSaccades.of(scan).rightward_px)


@trial_measure(
    Measure(
        "Share of upward first saccades",
        "%",
        "1 if the first look lay above the fixation that was under way at the start, and 0 if it lay below it.",
        is_whole=True,
    )
)
def first_saccade_up(scan: Scan) -> Floats:
    return _is_positive(FirstSaccades.of(scan).upward_px)


@trial_measure(
    Measure(
        "Coverage of the picture",
        "%",
        "The share of the picture within 1° of any fixation on it or, where degrees are unknown, within a thirtieth "
        "of its longer side. It grows with the number of fixations.",
    )
)
def coverage(scan: Scan) -> Floats:
    study, is_on = scan.study, scan.on_picture
    degree_px = pd.Series(study.degrees_px)[study.trial_labels["stimulus"].cat.categories].to_numpy(float)
    size_px, radius_px = study.sizes_px[scan.picture], degree_px[scan.picture]
    return covered_shares(scan.position_px[is_on], scan.trial[is_on], size_px, radius_px)


OFFERS.append(similarity_measures)
OFFERS.append(salience_measures)
OFFERS.append(kind_measures)
