"""From a classifier to one picture's shapes."""

from contextlib import suppress

import numpy as np
from contourpy import contour_generator

from analysis._base.arrays import Floats
from analysis._base.errors import GazediffError
from analysis.content.classifier import Classifier
from analysis.content.features import features_at, patch_grid, unit_length
from analysis.importing.roi_files.tracing import joined_rings
from analysis.study.model import Stimulus
from analysis.study.rois.region import check_roi
from analysis.study.rois.shapes import Polygon, Roi

_SMALLEST_IN_PATCHES = 0.1


def outlines_on(stimulus: Stimulus, name: str, classifier: Classifier) -> list[Roi]:
    """A polygon for each separate part, with about one corner a patch, so that it can be corrected by hand."""
    log_odds = classifier.log_odds(unit_length(patch_grid(stimulus).astype(np.float32)))
    rows, columns = log_odds.shape
    x_px, y_px = _centres_px(columns, stimulus.width_px), _centres_px(rows, stimulus.height_px)
    # The outermost patches hold as far as the picture's edge.
    generator = contour_generator(x_px, y_px, np.pad(log_odds, 1, "edge"), fill_type="OuterOffset")
    smallest_px = _SMALLEST_IN_PATCHES * stimulus.width_px * stimulus.height_px / log_odds.size
    rois = []
    for points, starts in zip(*generator.filled(0, np.inf), strict=True):
        rings = [ring[:-1].round(1) for ring in np.split(np.asarray(points), np.asarray(starts)[1:-1])]
        outer, *holes = rings
        if _area_px(outer) < smallest_px:
            continue
        holes = [hole for hole in holes if _area_px(hole) >= smallest_px]
        roi = Roi(stimulus.name, name, Polygon.through(joined_rings(outer, *holes)))
        with suppress(GazediffError):  # On a small picture it may cover no pixel.
            check_roi(roi, stimulus)
            rois.append(roi)
    return rois


def _centres_px(patches: int, side_px: int) -> Floats:
    return np.r_[0, (np.arange(patches) + 0.5) * side_px / patches, side_px]


def _area_px(ring: Floats) -> float:
    x, y = ring.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


def doubt_about(stimulus: Stimulus, fixations_px: Floats, classifier: Classifier) -> float:
    """The share of these fixations that the classifier expects to put on the wrong side."""
    log_odds = classifier.log_odds(features_at(stimulus, fixations_px))
    return round(float(np.mean(1 / (1 + np.exp(np.abs(log_odds))))), 4)
