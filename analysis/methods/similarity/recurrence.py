"""How a scanpath returns to its own earlier places (Anderson et al. 2013, Behavior Research Methods 45, 842)."""

import numpy as np

from analysis._base.arrays import Bools, Floats
from analysis.methods.measures.scan import Scan, ratio
from analysis.methods.similarity.paths import FixationSequences, batches

RADIUS_DEG = 2


def recurrences(scan: Scan) -> Floats:
    """(4, trials) recurrence, determinism, laminarity and the centre of recurrence mass, each from 0 to 1.

    With N fixations, of which R pairs i < j lie within the radius:
    2R / (N (N - 1));  D / R;  (H + V) / 2R;  Σ (j - i) / ((N - 1) R).
    D, H and V count those pairs that lie on a diagonal, horizontal or vertical line of at least two.
    """
    study, paths = scan.study, FixationSequences.of(scan)
    degree_px = np.array([study.degrees_px[name] for name in study.trial_labels["stimulus"].cat.categories])
    width, height = paths.size_px.T / (RADIUS_DEG * degree_px[scan.picture])  # in radii
    found = np.full((4, len(paths.counts)), np.nan)
    for trials in batches(paths.counts, paths.counts, 2):
        rows, counts = paths.rows(trials), paths.counts[trials]
        x, y = paths.x[rows] * width[trials], paths.y[rows] * height[trials]
        i, j, _ = np.ogrid[: len(rows), : len(rows), :1]
        recurs = ((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2 <= 1 + 1e-9) & (i < j) & (j < counts)
        total = recurs.sum(axis=(0, 1))
        found[:, trials] = [
            2 * total / (counts * (counts - 1)),
            ratio(_on_lines(recurs, 1, 1), total),
            ratio(_on_lines(recurs, 0, 1) + _on_lines(recurs, 1, 0), 2 * total),
            ratio((recurs * (j - i)).sum(axis=(0, 1)), (counts - 1) * total),
        ]
    return found


def _on_lines(recurs: Bools, down: int, across: int) -> Floats:
    """(trials,) how many points of (i, j, trials) have a neighbour that far before or after them."""
    framed, side = np.pad(recurs, ((1, 1), (1, 1), (0, 0))), len(recurs)
    before, after = (framed[1 + way * down :, 1 + way * across :][:side, :side] for way in (-1, 1))
    return (recurs & (before | after)).sum(axis=(0, 1))
