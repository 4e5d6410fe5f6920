"""Scanpaths as strings of ROIs or of a grid's cells, compared by their edit distance (Levenshtein 1966)."""

from dataclasses import replace

import numpy as np

from analysis._base.arrays import Floats, Ints, stretches
from analysis.methods.measures.areas import Areas, Membership
from analysis.methods.measures.scan import Scan
from analysis.methods.similarity.paths import FixationSequences, batches, diagonals
from analysis.study.rois.saved import saved_rois

GRID_SIDE = 5


def alignment(one: Scan, first: Ints, other: Scan, second: Ints) -> Floats:
    """(pairs,) one less the fewest edits that turn one string into the other, as a share of the longer.

    Both are spelled with the ROIs of the first's trial, so that a scanpath from another picture meets the same
    areas. Where the study has no ROIs, a grid serves. NaN where the first has no ROI, or either no fixation.
    """
    areas = one.areas or Areas(one.study, saved_rois(one.study))
    scores, pairs = np.full(len(first), np.nan), np.arange(len(first))
    if areas.names:
        pairs = np.flatnonzero(areas.display[one.trial_id[first]] >= 0)
    a = _Strings(one, first[pairs], areas, one.trial_id[first[pairs]])
    b = _Strings(other, second[pairs], areas, one.trial_id[first[pairs]])
    for own in batches(a.counts, b.counts, 1):
        edits = edit_distances(a.letters(own), a.counts[own], b.letters(own), b.counts[own])
        scores[pairs[own]] = 1 - edits / np.maximum(a.counts[own], b.counts[own])
    return scores


def edit_distances(first: Ints, first_counts: Ints, second: Ints, second_counts: Ints) -> Ints:
    """(pairs,) the fewest edits that turn each first string into its second.

    The strings are (letters, pairs) arrays, which are padded beyond their counts of letters.
    """
    rows, columns, pairs = len(first) + 1, len(second) + 1, len(first_counts)
    table = np.empty((rows, columns, pairs), np.int32)
    table[:, 0], table[0] = np.arange(rows)[:, None], np.arange(columns)[:, None]
    table[1:, 1:] = first[:, None] != second
    edits = table.reshape(-1, pairs)
    for here, above, left, both in diagonals(rows, columns):
        edits[here] = np.minimum(edits[both] + edits[here], np.minimum(edits[above], edits[left]) + 1)
    return table[first_counts, second_counts, np.arange(pairs)]


class _Strings:
    """The scan's `trials`, each laid over the display of one of the study's trials, `over`."""

    def __init__(self, scan: Scan, trials: Ints, areas: Areas, over: Ints) -> None:
        display = areas.display[over] if areas.names else 0
        # Many pairs share a string.
        _, once, self._string = np.unique(
            display * len(scan.trial_id) + trials, return_index=True, return_inverse=True
        )
        paths = FixationSequences.of(scan.only(trials[once]))
        self._paths, self.counts = paths, paths.counts[self._string]
        if areas.names:
            self._letters = _rois_hit(scan, paths, areas, over[once])
        else:
            self._letters = (GRID_SIDE * paths.y).astype(int) * GRID_SIDE + (GRID_SIDE * paths.x).astype(int)

    def letters(self, pairs: Ints) -> Ints:
        return self._letters[self._paths.rows(self._string[pairs])]


def _rois_hit(scan: Scan, paths: FixationSequences, areas: Areas, over: Ints) -> Ints:
    """(fixations,) the smallest ROI that holds each, or the code for elsewhere."""
    trial = stretches(paths.starts, paths.counts)[1]
    picture = scan.study.trial_labels["stimulus"].cat.codes.to_numpy()[over]
    position_px = (np.column_stack([paths.x, paths.y]) * scan.study.sizes_px[picture[trial]]).round(8)
    laid = replace(scan, trial_id=over, trial=trial, position_px=position_px, on_picture=trial >= 0)
    return Membership(laid, areas).state
