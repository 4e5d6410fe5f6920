"""How much of a picture the discs around a trial's fixations cover."""

import numpy as np

from analysis._base.arrays import Floats, Ints, stretches

# A lone disc's area is then right to within 2%, and errors cancel over several.
_LINES_A_RADIUS = 8
_TRIALS_AT_ONCE = 1_000


def covered_shares(position_px: Floats, trial: Ints, size_px: Ints, radius_px: Floats) -> Floats:
    """(trials,) the share of the picture in the union of the discs, measured along evenly spaced rows.

    position_px: (fixations, 2). trial: (fixations,) rising. size_px: (trials, 2). radius_px: (trials,).
    """
    shares = np.zeros(len(size_px))
    for first in range(0, len(shares), _TRIALS_AT_ONCE):
        trials = slice(first, first + _TRIALS_AT_ONCE)
        own = slice(*np.searchsorted(trial, [trials.start, trials.stop]))
        shares[trials] = _shares(position_px[own], trial[own] - first, size_px[trials], radius_px[trials])
    return shares


def _shares(position_px: Floats, trial: Ints, size_px: Ints, radius_px: Floats) -> Floats:
    lines = np.ceil(size_px[:, 1] / radius_px * _LINES_A_RADIUS).astype(int)
    # x in the picture's widths, and y in lines, of which the first is at 0.
    x, y = (position_px / size_px[trial]).T
    y = y * lines[trial] - 0.5
    radius_x, radius_y = (radius_px / size_px[:, 0])[trial], (radius_px / size_px[:, 1] * lines)[trial]
    top = np.maximum(np.ceil(y - radius_y), 0).astype(int)
    bottom = np.minimum(np.floor(y + radius_y), lines[trial] - 1).astype(int)
    line, disc = stretches(top, bottom - top + 1)
    half_chord = radius_x[disc] * np.sqrt(np.maximum(1 - ((line - y[disc]) / radius_y[disc]) ** 2, 0))

    # All trials' lines are laid end to end, so that one sort finds where chords overlap.
    along = 2.0 * ((np.cumsum(lines) - lines)[trial][disc] + line)
    starts = np.sort(along + np.maximum(x[disc] - half_chord, 0))
    ends = np.sort(along + np.minimum(x[disc] + half_chord, 1))
    starts[1:] = np.maximum(starts[1:], ends[:-1])
    return np.bincount(trial[disc], ends - starts, len(lines)) / lines
