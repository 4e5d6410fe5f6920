"""The kinds of similarity, and their scores for any pairs of trials."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from analysis._base.arrays import Floats, Ints
from analysis.methods.measures.scan import Scan
from analysis.methods.similarity.alignment import GRID_SIDE, alignment
from analysis.methods.similarity.maps import SIGMA_DEG, fisher_z, unit_maps
from analysis.methods.similarity.multimatch import DIMENSIONS, FEWEST_FIXATIONS, multimatch
from analysis.methods.similarity.paths import FixationSequences

SimilarityMethod = Literal["maps", "multimatch", "alignment"]


@dataclass(frozen=True)
class SimilarityKind:
    label: str
    rule: str
    method: SimilarityMethod
    column: int = 0  # among the scores that its method gives together
    needs: str = "x"
    sigma_deg: float = SIGMA_DEG  # of maps

    @property
    def fewest_fixations(self) -> int:
        return FEWEST_FIXATIONS if self.method == "multimatch" else 1


def _of_maps(label: str, sigma_deg: float) -> SimilarityKind:
    rule = (
        "The correlation between fixation maps, as Fisher's z. Maps were weighted by any durations, and smoothed by a "
        f"Gaussian with σ = {sigma_deg:g}°"
    )
    return SimilarityKind(label, rule, "maps", sigma_deg=sigma_deg)


DEFAULT_KIND = "similarity"
# By the word that starts a measure's name.
KINDS = {
    DEFAULT_KIND: _of_maps("Map similarity", SIGMA_DEG),
    **{
        f"multimatch_{name}": SimilarityKind(
            f"Scanpath similarity in {'shape' if name == 'vector' else name}",
            f"The {name} dimension of MultiMatch (Dewhurst et al., 2012), without simplification, for scanpaths of "
            f"at least {FEWEST_FIXATIONS} fixations",
            "multimatch",
            column,
            needs="duration" if name == "duration" else "x",
        )
        for column, name in enumerate(DIMENSIONS)
    },
    "alignment": SimilarityKind(
        "String similarity",
        "One less the edit distance between scanpaths as a share of the longer, with fixations coded by the scored "
        f"trial's ROIs or, in a study without ROIs, by a {GRID_SIDE} × {GRID_SIDE} grid",
        "alignment",
    ),
    **{f"similarity_{sigma}deg": _of_maps(f"Map similarity at {sigma}°", sigma) for sigma in (2, 3, 4)},
}


def pair_scores(scan: Scan, first: Ints, second: Ints, kind: str = DEFAULT_KIND) -> Floats:
    """(pairs,) the plain similarity of the scan's trials at the places `first` with those at `second`.

    kind: a key of `KINDS`. No baseline is taken. NaN where a trial has too few fixations.
    """
    first, second = np.asarray(first, int), np.asarray(second, int)
    if KINDS[kind].method != "maps":
        return ordered_scores(KINDS[kind].method, scan, first, scan, second)[:, KINDS[kind].column]
    used, (one, other) = np.unique([first, second], return_inverse=True)
    maps = unit_maps(scan.only(used), KINDS[kind].sigma_deg)
    has_gaze = np.vecdot(maps, maps) > 0
    return np.where(has_gaze[one] & has_gaze[other], fisher_z(np.vecdot(maps[one], maps[other])), np.nan)


def ordered_scores(method: SimilarityMethod, one: Scan, first: Ints, other: Scan, second: Ints) -> Floats:
    """(pairs, the method's scores) by a method in which the fixations' order matters."""
    if method == "alignment":
        return alignment(one, first, other, second)[:, None]
    return multimatch(*_paths_among(one, first), *_paths_among(other, second))


def _paths_among(scan: Scan, trials: Ints) -> tuple[FixationSequences, Ints]:
    """The scanpaths of only these trials, and each trial's index among them."""
    used, places = np.unique(trials, return_inverse=True)
    return FixationSequences.of(scan.only(used)), places
