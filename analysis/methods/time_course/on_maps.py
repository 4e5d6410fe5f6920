"""The whole map of gaze, bin by bin."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, group_sums
from analysis._base.progress import Reporter
from analysis._base.workers import for_images
from analysis.inference.effects import Effects
from analysis.inference.pvalues import in_joint_rows, standardised
from analysis.inference.whom import Whom
from analysis.methods.compare.kernel import folds_of, held_out_votes
from analysis.methods.features.maps import shuffled_maps
from analysis.methods.features.place import Places, waves_on
from analysis.methods.features.ratios import trial_values
from analysis.methods.time_course.bins import gaze_in_bins
from analysis.pipeline.run import Run
from analysis.question.design import Design
from analysis.question.images import ImageData, tested_images

# Wider than the whole-trial decoder's, since a bin holds only about one fixation of each trial.
SIGMA_DEG = 2.0


def place_scores(run: Run, edges_ms: Floats) -> dict[Whom, Floats]:
    """The (arrangements, bins) agreement on place, summed over images, as z."""
    by_image = shuffled_maps(run, partial(_maps_in_bins, edges_ms), _agreement_in_bins)
    sums = next(by_image)
    for own in by_image:
        sums = {whom: total + own[whom] for whom, total in sums.items()}
    return {whom: standardised(total) for whom, total in sums.items()}


def _maps_in_bins(edges_ms: Floats, image: ImageData) -> Floats:
    """(trials, bins × waves) each trial's map of gaze in each bin."""
    places = Places(image, SIGMA_DEG)
    gaze = gaze_in_bins(image, edges_ms)
    totals = group_sums(gaze, image.trial)
    by_bin = zip(gaze.T, totals.T, strict=True)
    return np.hstack([trial_values(image.person, places.sums(own), total[:, None]) for own, total in by_bin])


def _agreement_in_bins(effects: Effects, image: ImageData) -> Floats:
    """(the study's arrangements, bins) how far the effects on the map agree in each bin, as z."""
    spectrum = waves_on(image, SIGMA_DEG).spectra(SIGMA_DEG)
    agreement = np.hstack([one_bin.agreement(spectrum) for one_bin in effects.split(len(spectrum))])
    return in_joint_rows(standardised(agreement), effects.joint_rows)


def decoded_in_bins(design: Design, edges_ms: Floats, report: Reporter) -> tuple[Floats, Floats]:
    """(bins,) the kernel decoder's accuracy, and the share of trials with gaze. Both are means over images."""
    work = partial(_decoded, edges_ms, design.can_decode)
    by_image = for_images(
        work, tested_images(design), names=design.names, verb="Decoding time on", report=report
    )
    means = pd.concat(by_image).groupby(level=0).mean()
    return means["accuracy"].to_numpy(), means["has_gaze"].to_numpy()


def _decoded(edges_ms: Floats, can_decode: bool, image: ImageData) -> pd.DataFrame:
    """A row for each bin. One that lacks a level has no accuracy."""
    gaze = gaze_in_bins(image, edges_ms)
    fold = folds_of(image)
    accuracies = np.full(gaze.shape[1], np.nan)
    for index, weights in enumerate(gaze.T):
        is_used = weights > 0
        own = replace(image, trial=image.trial[is_used], position_px=image.position_px[is_used])
        if can_decode and len(np.unique(image.cell[own.trial])) == image.cells:
            accuracies[index] = held_out_votes(own, weights[is_used], SIGMA_DEG, fold)[0]
    return pd.DataFrame(
        {"accuracy": accuracies, "has_gaze": (group_sums(gaze, image.trial) > 0).mean(axis=0)}
    )
