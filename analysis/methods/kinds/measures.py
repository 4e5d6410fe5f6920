"""Each kind's share of a trial's fixations, as the measure `kind:1`, `kind:2` and so on."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from analysis._base.arrays import Floats
from analysis.content.kind_shares import fixation_cosines, soft_shares
from analysis.methods.measures.measure import Measure
from analysis.methods.measures.scan import Scan, ratio
from analysis.study.model import Study

_RULE = (
    "The mean, over the fixations on the picture, of how far each lies on this kind of thing. It is one of {count} "
    "that k-means found, blind to all conditions, in the features of the pretrained network {model} (Oquab et al., "
    "2024)."
)


def measure_name(number: int) -> str:
    return f"kind:{number}"


def kind_measures(study: Study) -> dict[str, tuple[Measure, Callable[[Scan], Floats]]]:
    if (kinds := study.kinds) is None:
        return {}
    rule = _RULE.format(count=len(kinds.names), model=kinds.model)
    return {
        measure_name(number): (
            Measure(f"Share of fixations on {kinds.called(number)}", "%", rule, is_on_request=True),
            partial(_share_of, number),
        )
        for number in kinds.numbers
    }


def _share_of(number: int, scan: Scan) -> Floats:
    return trial_shares(scan)[:, number - 1]


@lru_cache(maxsize=1)
def cosines_of(scan: Scan) -> Floats:
    """(fixations on the picture, kinds)"""
    is_on = scan.on_picture
    return fixation_cosines(scan.study, scan.picture[scan.trial[is_on]], scan.position_px[is_on])


@lru_cache(maxsize=1)
def trial_shares(scan: Scan) -> Floats:
    """(trials, kinds). NaN for a trial without a fixation on the picture, or on a picture without kinds."""
    shares = soft_shares(cosines_of(scan))
    trial, trials = scan.trial[scan.on_picture], len(scan.trial_id)
    totals = np.column_stack([np.bincount(trial, each, trials) for each in shares.T])
    return ratio(totals.astype(float), scan.total(scan.on_picture)[:, None])
