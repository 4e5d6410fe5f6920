"""Each trial's smoothed map as a short row of numbers, so that the correlation of two maps is a dot product."""

import numpy as np

from analysis._base.arrays import Floats, outer_sums, share
from analysis.methods.features.place import cosines, waves_for
from analysis.methods.measures.scan import Scan
from analysis.study.model import Study

SIGMA_DEG = 1.0
# Two equal maps would have an infinite z.
_HIGHEST_R = 0.999
_FIXATIONS_AT_ONCE = 20_000


def gaze_maps(scan: Scan, sigma_deg: float = SIGMA_DEG) -> Floats:
    """(trials, waves) each trial's map less its mean, as the cosine waves that smoothing leaves of it.

    Fixations on the picture weigh by their durations. The Gaussian is reflected at the picture's edges. Pictures
    are stretched to the study's median size, so that any two rows can be compared. Rows add up as maps do.
    """
    waves = waves_for(*_median_size_deg(scan.study), sigma_deg)
    smoothing = waves.spectra(sigma_deg)[:, 0].astype(np.float32)
    weights = _weights(scan).astype(np.float32)
    maps = np.zeros((len(scan.trial_id), len(smoothing)), np.float32)
    by_length = np.argsort(scan.counts, kind="stable")  # Like lengths need little padding.
    batch = np.cumsum(scan.counts[by_length]) // _FIXATIONS_AT_ONCE
    for trials in np.split(by_length, np.flatnonzero(np.diff(batch)) + 1):
        rows, trial = scan.places_of(trials)
        size_px = scan.study.sizes_px[scan.picture[trials]][trial]
        x, y = (np.pi * scan.position_px[rows] / size_px).T.astype(np.float32)
        down = cosines(y, waves.down.max()) * weights[rows, None]
        sums = outer_sums(down, cosines(x, waves.across.max()), trial, len(trials))
        maps[trials] = sums[:, waves.down, waves.across] * smoothing
    return maps


def unit_maps(scan: Scan, sigma_deg: float = SIGMA_DEG) -> Floats:
    """(trials, waves) whose dot products are Pearson's r of two trials' maps. A trial without gaze has zeros."""
    return to_unit_length(gaze_maps(scan, sigma_deg))


def density_maps(scan: Scan) -> Floats:
    """(trials, waves) each trial's map as shares of its gaze.

    Unlike that of a map of unit length, its expected value does not depend on the number of fixations.
    """
    return gaze_maps(scan) * share(1, scan.total(_weights(scan))).astype(np.float32)[:, None]


def to_unit_length(maps: Floats) -> Floats:
    """Scale each map to a length of 1. It works in place, since the maps of a large study take much memory."""
    maps *= share(1, np.sqrt(np.vecdot(maps, maps))).astype(maps.dtype)[:, None]
    return maps


def fisher_z(r: Floats) -> Floats:
    return np.arctanh(np.clip(r, -_HIGHEST_R, _HIGHEST_R))


def _median_size_deg(study: Study) -> list[float]:
    sizes_deg = [
        np.divide((each.width_px, each.height_px), study.degree_px(each)) for each in study.stimuli.values()
    ]
    return np.median(sizes_deg, axis=0).tolist()


def _weights(scan: Scan) -> Floats:
    """Each fixation's weight, which is its duration. One without gets its trial's mean, or else the mean of all."""
    known_ms = np.where(scan.on_picture & (scan.duration_ms > 0), scan.duration_ms, np.nan)
    usual_ms = 1.0 if np.isnan(known_ms).all() else float(np.nanmean(known_ms))
    stand_in_ms = np.nan_to_num(scan.mean(known_ms), nan=usual_ms)[scan.trial]
    return np.where(np.isnan(known_ms), stand_in_ms, known_ms) * scan.on_picture
