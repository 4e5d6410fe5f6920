"""Decoding, cluster tests and the ROI sweep, beside scikit-learn, MNE, and SciPy with statsmodels."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from analysis import Roi, compare, roi_sweep
from analysis._base.arrays import Floats
from analysis.inference.clusters import THRESHOLD_Z
from analysis.inference.fields import shuffled_field
from analysis.inference.schemes import schemes_of
from analysis.inference.shuffles import DEFAULT_SHUFFLES, Shuffles
from analysis.inference.whom import for_participants
from analysis.methods.maps.request import map_shape, trial_maps
from analysis.methods.roi.settings import default_margins_px
from analysis.question.design import Design, work_out_design
from analysis.question.images import ImageData, images_of
from analysis.question.selection import select
from analysis.study.rois import region
from benchmarks.peers.timing import Timed, Work, seconds_of, warm

_PEER_SHUFFLES = 40


def _design(work: Work) -> Design:
    return work_out_design(select(work.study, work.comparison))


def our_decoding(work: Work) -> Timed:
    return warm(lambda: compare(work.study, work.comparison))


def scikit_learn_decoding(work: Work) -> Timed:
    from sklearn.model_selection import LeaveOneGroupOut, permutation_test_score
    from sklearn.neighbors import KNeighborsClassifier

    def run(shuffles: int) -> None:
        for image in images:
            permutation_test_score(
                KNeighborsClassifier(),
                image.position_px,
                image.cell[image.trial],
                groups=image.person[image.trial],
                cv=LeaveOneGroupOut(),
                n_permutations=shuffles,
            )

    images = list(images_of(_design(work)))
    run(1)
    seconds = seconds_of(lambda: run(_PEER_SHUFFLES)) * (DEFAULT_SHUFFLES + 1) / (_PEER_SHUFFLES + 1)
    return Timed(seconds, f"scaled from {_PEER_SHUFFLES} shuffles")


def _maps(design: Design) -> list[tuple[ImageData, Floats]]:
    """(trials, rows, columns) for each image."""
    return [
        (image, trial_maps(image, "count", sigma_deg=1).reshape(-1, *map_shape(image, sigma_deg=1)))
        for image in images_of(design)
    ]


def our_clusters(work: Work) -> Timed:
    """Under shuffles of trials, as the peer's are."""

    def run() -> None:
        scheme = for_participants(schemes_of(design, Shuffles()))
        for image, own in maps:
            shuffled_field(
                scheme.effects(image.name, image.trial_id, own.reshape(len(own), -1)), own.shape[1:]
            )

    design = _design(work)
    maps = _maps(design)
    return warm(run)


def mne_clusters(work: Work) -> Timed:
    from mne.stats import permutation_cluster_test, ttest_ind_no_p

    # A faint floor of noise: its t is undefined where nobody looks.
    maps = [
        (image, own + np.random.default_rng(0).normal(0, 1e-9, own.shape))
        for image, own in _maps(_design(work))
    ]
    test = partial(permutation_cluster_test, threshold=THRESHOLD_Z, stat_fun=ttest_ind_no_p, verbose="error")

    def run(shuffles: int) -> None:
        for image, own in maps:
            test([own[image.cell == 0], own[image.cell == 1]], n_permutations=shuffles)

    run(2)
    return Timed(seconds_of(lambda: run(DEFAULT_SHUFFLES)))


def our_sweep(work: Work) -> Timed:
    def run() -> None:
        region._few_regions.cache_clear()
        region._many_regions.cache_clear()
        roi_sweep(work.study, work.comparison, work.rois)

    return replace(warm(run), remark="with its 10,000 shuffles")


def scipy_sweep(work: Work) -> Timed:
    from scipy.ndimage import binary_dilation, binary_erosion
    from statsmodels.stats.anova import AnovaRM

    def inside(rois: list[Roi], position_px: Floats, margin_px: int) -> Floats:
        """On a canvas no larger than the margin needs."""
        radius_px, corners_px = abs(margin_px), np.vstack([roi.shape.corners for roi in rois])
        low_px = np.floor(corners_px.min(axis=0)) - max(margin_px, 0) - 1
        x_px, y_px = (
            np.arange(low, high) + 0.5
            for low, high in zip(low_px, corners_px.max(axis=0) + max(margin_px, 0) + 2, strict=True)
        )
        mask = np.any([roi.shape.covers(x_px, y_px) for roi in rois], axis=0)
        disk = np.hypot(*np.ogrid[-radius_px : radius_px + 1, -radius_px : radius_px + 1]) <= radius_px
        changed = (binary_erosion if margin_px < 0 else binary_dilation)(mask, disk)
        column, row = np.clip((position_px - low_px).astype(int), 0, np.array(mask.shape[::-1]) - 1).T
        return changed[row, column].astype(float)

    def run(margin_px: float) -> None:
        table = pd.concat(
            image.fixations.assign(inside=inside(rois, image.position_px, int(margin_px)))
            for image in images
            if (rois := [roi for roi in work.rois if roi.stimulus == image.stimulus.name])
        )
        cells = table.groupby(["participant", "cell", "stimulus"], observed=True, as_index=False)[
            "inside"
        ].mean()
        AnovaRM(cells, "inside", "participant", ["cell", "stimulus"]).fit()

    images = list(images_of(_design(work)))
    margins_px = default_margins_px(work.study)
    # Without the outermost and dearest margins, which errs in the peer's favour.
    sample = margins_px[6:-6:6]
    run(0)
    seconds = sum(seconds_of(partial(run, each)) for each in sample) * len(margins_px) / len(sample)
    return Timed(seconds, f"scaled from {len(sample)} of {len(margins_px)} margins")
