"""MultiMatch (Dewhurst et al. 2012, Behavior Research Methods 44, 1079) for many pairs at once, without simplifying."""

import numpy as np

from analysis._base.arrays import Floats, Ints
from analysis.methods.similarity.paths import FixationSequences, batches, diagonals

DIMENSIONS = ("vector", "direction", "length", "position", "duration")
FEWEST_FIXATIONS = 3


def multimatch(one: FixationSequences, first: Ints, other: FixationSequences, second: Ints) -> Floats:
    """(pairs, dimensions) similarities from 0 to 1, of the trials `first` of `one` with the trials `second` of `other`.

    The second of a pair is stretched to the first's picture. A pair is NaN if either has too few fixations.
    """
    scores = np.full((len(first), len(DIMENSIONS)), np.nan)
    for pairs in batches(one.counts[first], other.counts[second], FEWEST_FIXATIONS):
        size_px = one.size_px[first[pairs]].T
        saccades = _Saccades(one, first[pairs], size_px), _Saccades(other, second[pairs], size_px)
        scores[pairs] = _similarities(*saccades, diagonal_px=np.hypot(*size_px))
    return scores


class _Saccades:
    """Arrays are (saccades, pairs). Place and duration are those of the fixation that a saccade leaves."""

    def __init__(self, paths: FixationSequences, trials: Ints, size_px: Ints) -> None:
        rows = paths.rows(trials)
        self.counts = paths.counts[trials] - 1
        # Rounding undoes the error of stretching, which would give a direction to a step of no length.
        self.x, self.y = (paths.x[rows] * size_px[0]).round(8), (paths.y[rows] * size_px[1]).round(8)
        self.dx, self.dy = np.diff(self.x, axis=0), np.diff(self.y, axis=0)
        self.length, self.angle = _norm(self.dx, self.dy), np.arctan2(self.dy, self.dx)
        self.duration = paths.duration_ms[rows]


def _similarities(a: _Saccades, b: _Saccades, diagonal_px: Floats) -> Floats:
    """One less the median difference of aligned saccades, as a share of the largest possible."""
    i, j, steps = _aligned(a, b)

    def difference(of_a: Floats, of_b: Floats) -> Floats:
        return np.abs(of_a.take(i) - of_b.take(j))

    turn, longer_ms = difference(a.angle, b.angle), np.maximum(a.duration.take(i), b.duration.take(j))
    differences = [
        _norm(difference(a.dx, b.dx), difference(a.dy, b.dy)) / (2 * diagonal_px),
        np.minimum(turn, 2 * np.pi - turn) / np.pi,
        difference(a.length, b.length) / diagonal_px,
        _norm(difference(a.x, b.x), difference(a.y, b.y)) / diagonal_px,
        difference(a.duration, b.duration) / np.maximum(longer_ms, 1e-9),
    ]
    is_past_end = np.arange(len(i))[:, None] >= steps
    return 1 - np.column_stack([_medians(np.where(is_past_end, np.nan, each).T) for each in differences])


def _aligned(a: _Saccades, b: _Saccades) -> tuple[Ints, Ints, Ints]:
    """The cheapest way through the table of differences between saccades, from the last two back to the first two.

    Returns (steps, pairs) flat places in a's and in b's arrays, and (pairs,) how many steps each way has.
    """
    rows, columns, pairs = len(a.dx) + 1, len(b.dx) + 1, len(a.counts)
    table = np.full((rows, columns, pairs), np.inf)
    table[0, 0] = 0
    table[1:, 1:] = _norm(a.dx[:, None] - b.dx, a.dy[:, None] - b.dy)
    cost = table.reshape(-1, pairs)
    for here, above, left, both in diagonals(rows, columns):
        cost[here] += np.minimum(np.minimum(cost[above], cost[left]), cost[both])

    pair, first_cell = np.arange(pairs), columns + 1
    cells = [a.counts * columns + b.counts]
    while (is_under_way := cells[-1] > first_cell).any():
        place = cells[-1] * pairs + pair
        by_above, by_left, by_both = (cost.take(place - back * pairs) for back in (columns, 1, columns + 1))
        straight = np.where(by_above <= by_left, columns, 1)
        back = np.where(by_both <= np.minimum(by_above, by_left), columns + 1, straight)
        cells.append(cells[-1] - back * is_under_way)
    way = np.array(cells)
    row, column = np.divmod(way, columns)
    return (row - 1) * pairs + pair, (column - 1) * pairs + pair, 1 + (way > first_cell).sum(axis=0)


def _norm(x: Floats, y: Floats) -> Floats:
    """Several times faster than `np.hypot`."""
    return np.sqrt(x * x + y * y)


def _medians(values: Floats) -> Floats:
    """The median of each row, leaving out NaN. It is far faster than `np.nanmedian`."""
    ranked, counts, row = np.sort(values), (~np.isnan(values)).sum(axis=1), np.arange(len(values))
    return (ranked[row, (counts - 1) // 2] + ranked[row, counts // 2]) / 2
