"""The ways in which gaze can differ, each tested under the same shuffles."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from analysis._base.arrays import Floats, Ints, group_means, group_sums, share
from analysis._base.progress import Reporter, silent
from analysis.inference.effects import agreement_null, all_z_scores
from analysis.inference.explained import Explained, explained
from analysis.inference.pvalues import Null, RunningNulls, best_of
from analysis.inference.schemes import PermutationScheme
from analysis.methods.features.order import order_on
from analysis.methods.features.place import BANDWIDTHS_DEG, Places
from analysis.methods.features.ratios import filled
from analysis.question.images import ImageData

PLACE, TIMING, ORDER = "place", "timing", "order"
# One number a trial each. The words say what more of it looks like.
SCALARS = {"spread": "more widely spread", "typicality": "more typical", TIMING: "in longer fixations"}
# Wider gaze is nearly always less typical too, so spread needs less of the 5% for itself.
_WEIGHTS = {"spread": 1 / 3}


@dataclass(frozen=True, eq=False)
class GazeFeatures:
    """One image's trials, as (trials, features) arrays."""

    name: str
    trial_id: Ints
    place: Floats
    spectra: Floats
    order: Floats
    scalars: Floats

    @classmethod
    def of(cls, image: ImageData, common_axes: bool) -> "GazeFeatures":
        places = Places(image)
        scalars = filled(
            image.person, np.column_stack([_spread(image), places.typicality(), _log_duration(image)])
        )
        spectra = places.waves.spectra(*BANDWIDTHS_DEG)
        return cls(
            image.name, image.trial_id, places.means, spectra, order_on(image, places, common_axes), scalars
        )


def _spread(image: ImageData) -> Floats:
    """(trials,) the variance of the fixations' positions, in square degrees."""
    position_deg = image.position_px / image.degree_px
    squares = ((position_deg - group_means(position_deg, image.trial)[image.trial]) ** 2).sum(axis=1)
    return np.where(image.counts > 1, share(np.bincount(image.trial, squares), image.counts - 1), np.nan)


def _log_duration(image: ImageData) -> Floats:
    duration_ms = (
        image.fixations["duration"].to_numpy()
        if "duration" in image.fixations
        else np.zeros(len(image.trial))
    )
    is_known = duration_ms > 0
    sums, counts = group_sums(
        np.column_stack([np.log(np.where(is_known, duration_ms, 1)), is_known]), image.trial
    ).T
    return np.where(counts > 0, share(sums, counts), np.nan)


@dataclass(frozen=True, eq=False)
class Piece:
    """One image's contribution to the parts' tests.

    `place` and `order` are its statistics under each shuffle or, where images share one map, its part of the pooled
    data.
    """

    place: Any
    order: Any
    scalars: Any
    spectra: Floats
    explained_in_order: Explained = Explained()  # noqa: RUF009 (frozen)


def pieces_of(questions: Sequence[tuple[PermutationScheme, bool]], image: ImageData) -> list[Piece | None]:
    """One image's `Piece` for each question. A question is a scheme, and whether it has one map for all images."""
    gaze = GazeFeatures.of(image, any(has_one_map for _, has_one_map in questions))
    return [_piece(gaze, *question) if gaze.name in question[0].rows else None for question in questions]


def _piece(gaze: GazeFeatures, scheme: PermutationScheme, has_one_map: bool) -> Piece:
    trials = gaze.name, gaze.trial_id
    scalars = scheme.part(*trials, gaze.scalars)
    if has_one_map:
        return Piece(
            scheme.part(*trials, gaze.place), scheme.part(*trials, gaze.order), scalars, gaze.spectra
        )
    place = agreement_null(scheme.effects(*trials, gaze.place), gaze.spectra)
    order = scheme.effects(*trials, gaze.order)
    return Piece(place, agreement_null(order), scalars, gaze.spectra, explained(order))


class Parts:
    """Adds up the images' pieces under one scheme of shuffles."""

    def __init__(self, scheme: PermutationScheme, has_one_map: bool) -> None:
        self._scalars, self._has_one_map = scheme.pool(), has_one_map
        self._place: Any = scheme.pool() if has_one_map else RunningNulls()
        self._order: Any = scheme.pool() if has_one_map else RunningNulls()
        self._explained_in_order = Explained()

    def add(self, piece: Piece) -> None:
        self._spectra = piece.spectra
        self._place.add(piece.place)
        self._order.add(piece.order)
        self._scalars.add(piece.scalars)
        self._explained_in_order += piece.explained_in_order

    def finish(self, report: Reporter = silent) -> None:
        place, order = self._place, self._order
        if not self._has_one_map:
            self.pooled = place.summed
            on_any = place.largest
            in_order = order.summed
        else:
            self.pooled = on_any = agreement_null(place.effects(report), self._spectra)
            order_effects = order.effects(report)
            in_order, self._explained_in_order = agreement_null(order_effects), explained(order_effects)
        effects = self._scalars.effects(report)
        z = all_z_scores(effects)
        scalars = {
            name: Null(np.abs(own), effects.joint_rows) for name, own in zip(SCALARS, z.T, strict=True)
        }
        nulls = {PLACE: best_of(self.pooled, on_any), **scalars, ORDER: in_order}
        self.nulls = {name: null.ranked(_WEIGHTS.get(name, 1)) for name, null in nulls.items()}
        signs = np.sign(z[0]) if effects.numerator_df == 1 else np.zeros(len(SCALARS))
        self.signs = dict(zip(SCALARS, map(int, signs), strict=True))
        self.explained = dict(zip(SCALARS, map(explained, effects.split(1)), strict=True))
        self.explained[ORDER] = self._explained_in_order
