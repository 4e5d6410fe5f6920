"""The order in which a trial visits places, apart from which places it visits."""

import numpy as np

from analysis._base.arrays import Floats, Ints, group_means, outer_sums, share
from analysis.methods.features.place import Places
from analysis.question.images import ImageData

_WAVES, _AXES = 40, 5
_SIGMA_DEG = 3


def order_features(states: Floats, trial: Ints, trials: int, undirected: float = 1) -> Floats:
    """(trials, states² + states) what follows what and what comes late, beyond what the places visited imply.

    Let s be a trial's states less their mean, and n their number. Then

    L = Σ sₜ sₜ₊₁ᵀ / (n - 1) says what follows what, and
    V = Σ sₜ sₜᵀ / (n - 1) says how the trial's states vary.

    In a random order, L would be -V / n on average. Gaze also lingers in one place, which adds a multiple of V. So the
    first features are L + V / n - c V, with the one c that best fits all trials. The other features are each state's
    trend over the trial.

    If only the place of gaze changes, the trends stay the same, and so does how much more often one state leads to
    another than back. The remaining, undirected part of L can change a little. That is because stray fixations do not
    linger, and they make up more of V where gaze keeps to one place.

    states: (fixations, states) in viewing order.
    trial: (fixations,) rising.
    undirected: the weight of the undirected part.
    """
    counts = np.bincount(trial, minlength=trials)
    centred = states - group_means(states, trial, trials)[trial]
    follows = np.flatnonzero(np.diff(trial) == 0)
    steps = np.maximum(counts - 1, 1)[:, None, None]
    variance = outer_sums(centred, centred, trial, trials) / steps
    lagged = outer_sums(centred[follows], centred[follows + 1], trial[follows], trials) / steps
    lagged += variance / np.maximum(counts, 1)[:, None, None]
    lingering = share(np.einsum("tii->", lagged), np.einsum("tii->", variance))
    lateness = (np.arange(len(trial)) - np.searchsorted(trial, trial) + 0.5) / counts[trial] - 0.5
    trend = group_means(centred * (np.sqrt(12) * lateness[:, None]), trial, trials)
    size = np.sqrt(np.einsum("tii->t", variance).mean())
    beyond_place = lagged - lingering * variance
    either_way = (beyond_place + beyond_place.transpose(0, 2, 1)) / 2
    beyond_place -= (1 - undirected) * either_way
    return np.hstack([beyond_place.reshape(trials, -1), size * trend])


def order_on(image: ImageData, places: Places, common_axes: bool) -> Floats:
    """One image's features of order. Its states are the axes along which its fixations differ most.

    If images are pooled, all have the same fixed axes.
    """
    smooth = places.slowest(_WAVES) * np.sqrt(places.waves.spectra(_SIGMA_DEG)[:_WAVES, 0], dtype=np.float32)
    if common_axes:
        return order_features(smooth[:, :_AXES], image.trial, len(image.trial_id))
    smooth -= smooth.mean(axis=0)
    axes = np.linalg.eigh((smooth.T @ smooth).astype(float))[1][:, -_AXES:]
    return order_features(smooth @ axes, image.trial, len(image.trial_id))
