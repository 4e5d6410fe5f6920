"""What each map adds to the centre, and to each other map, and which of two predicts better."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations
from typing import Any

import numpy as np

from analysis._base.arrays import Floats
from analysis._base.progress import Progress, Reporter
from analysis._base.words import ALPHA
from analysis.inference.pvalues import holm
from analysis.methods.describing.estimates import MeanEstimate, MeanModels
from analysis.methods.salience.scorer import MapScorer
from analysis.question.salience.gaze import over_other_pictures
from analysis.question.salience.maps import CENTRE


@dataclass(frozen=True, kw_only=True)
class InformationGain:
    """How much `map` improves on `other` as a prediction of gaze, in bits for each fixation."""

    map: str
    other: str
    estimate: MeanEstimate
    p: float  # that it is above 0, and owes that to the pictures
    p_adjusted: float = 1.0
    is_reversed: bool = False  # the density that `map` alone gives falls as the map rises

    @property
    def passes(self) -> bool:
        return self.p_adjusted <= ALPHA

    def row(self, other_is: str) -> dict[str, Any]:
        low, high = self.estimate.ci or (None, None)
        size = {"gain_bits": self.estimate.value, "ci_low": low, "ci_high": high}
        return {"map": self.map, other_is: self.other, **size, "p": self.p, "p_adjusted": self.p_adjusted}


def gains_of(
    scorer: MapScorer, names: Sequence[str], models: MeanModels, report: Reporter
) -> tuple[list[InformationGain], list[InformationGain]]:
    """What each map adds, and then each pair's difference, with the better map first. Each list is one family."""

    def estimate(bits: Floats) -> MeanEstimate:
        return models.estimate(scorer.gaze.by_trial(scorer.at_fixations(bits)))

    # A smoothed centre is never exact, and a map with a centre bias of its own can mend it a little. But that
    # would raise the same people's gaze on other pictures just as much.
    p_own = {
        name: _p_above_0(models.estimate(over_other_pictures(scorer.gaze, scorer.fitted(name).of_maps)))
        for name in names
    }

    is_reversed = {
        name: bool(np.nansum(scorer.fitted(name).of_maps * scorer.grid(name)) < 0) for name in names
    }

    def gain(name: str, other: str, found: MeanEstimate, least_p: float) -> InformationGain:
        p = max(_p_above_0(found), least_p)
        return InformationGain(map=name, other=other, estimate=found, p=p, is_reversed=is_reversed[name])

    alone = {name: gain(name, CENTRE, estimate(scorer.bits(name)), p_own[name]) for name in names}
    beyond, pairs = [], list(permutations(names, 2))
    for done, (name, other) in enumerate(pairs):
        report(Progress("Comparing the maps", done, len(pairs)))
        beyond.append(gain(name, other, estimate(scorer.bits(name, other) - scorer.bits(other)), p_own[name]))
    best_first = sorted(names, key=lambda name: -alone[name].estimate.value)
    differences = [
        gain(better, worse, estimate(scorer.bits(better) - scorer.bits(worse)), alone[better].p)
        for better, worse in combinations(best_first, 2)
    ]
    return _corrected([*alone.values(), *beyond]), _corrected(differences)


def _p_above_0(estimate: MeanEstimate) -> float:
    """The p of a gain. It is two-sided, as the interval is.

    A loss gets a p of 1, since even a useless map loses a little on new pictures.
    """
    return estimate.p if estimate.p is not None and estimate.value > 0 else 1.0


def _corrected(gains: Sequence[InformationGain]) -> list[InformationGain]:
    adjusted = holm(np.array([each.p for each in gains])).tolist()
    return [replace(each, p_adjusted=p) for each, p in zip(gains, adjusted, strict=True)]
