"""The whole map of gaze, bin by bin."""

from functools import partial

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, group_sums, outer_sums
from analysis._base.progress import Reporter
from analysis._base.workers import for_images
from analysis.inference.effects import Effects
from analysis.inference.pvalues import in_joint_rows, standardised
from analysis.inference.whom import Whom
from analysis.methods.compare.kernel import held_out_accuracies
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
    waves = places.slowest(len(places.waves.down))
    sums = outer_sums(gaze.astype(waves.dtype), waves, image.trial, len(image.trial_id))
    by_bin = zip(sums.swapaxes(0, 1), group_sums(gaze, image.trial).T, strict=True)
    return np.hstack([trial_values(image.person, own, total[:, None]) for own, total in by_bin])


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
    accuracies, has_gaze = zip(*by_image, strict=True)
    return pd.DataFrame(np.array(accuracies)).mean().to_numpy(), np.mean(has_gaze, axis=0)


def _decoded(edges_ms: Floats, can_decode: bool, image: ImageData) -> tuple[Floats, Floats]:
    """The same for one image. A bin that lacks a level has no accuracy."""
    gaze = gaze_in_bins(image, edges_ms)
    accuracies = held_out_accuracies(image, gaze, SIGMA_DEG) if can_decode else np.full(gaze.shape[1], np.nan)
    return accuracies, (group_sums(gaze, image.trial) > 0).mean(axis=0)
