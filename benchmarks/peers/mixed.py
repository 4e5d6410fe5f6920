"""The interaction's map in a simulated 2 x 4 design, beside a mixed model at each pixel, as iMap4 fits it."""

import warnings
from contextlib import suppress

import numpy as np
import pandas as pd

from analysis import difference_maps
from analysis.methods.maps.request import trial_maps
from analysis.question.design import work_out_design
from analysis.question.images import images_of
from analysis.question.selection import select
from benchmarks.designs import Design, Layout
from benchmarks.peers.timing import Timed, Work, seconds_of, warm
from benchmarks.scenarios import INTERACTION

_LEVELS, _PEER_PIXELS = 4, 20
_DESIGN = Design(Layout((15, 15), _LEVELS, images=1, repetitions=16), INTERACTION)


def our_maps(_: Work) -> Timed:
    study = _DESIGN.study(0)
    return warm(lambda: difference_maps(study, INTERACTION))


def statsmodels_maps(_: Work) -> Timed:
    from statsmodels.formula.api import mixedlm

    (image,) = images_of(work_out_design(select(_DESIGN.study(0), INTERACTION)))
    maps = trial_maps(image, "count", sigma_deg=1)
    trials = pd.DataFrame(
        {"person": image.person, "level": image.cell % _LEVELS, "lot": image.cell // _LEVELS}
    )
    varying = np.flatnonzero(maps.std(axis=0) > 0)

    def fit() -> None:
        for pixel in np.random.default_rng(0).choice(varying, _PEER_PIXELS, replace=False):
            values = trials.assign(value=maps[:, pixel] / maps[:, pixel].std())
            with suppress(np.linalg.LinAlgError):  # Where hardly anybody looks.
                mixedlm("value ~ C(level) * C(lot)", values, groups="person").fit()

    warnings.simplefilter("ignore")  # Of fits that end on a boundary.
    seconds = seconds_of(fit) * len(varying) / _PEER_PIXELS
    return Timed(seconds, f"scaled from {_PEER_PIXELS} of {len(varying):,} pixels, without shuffles")
