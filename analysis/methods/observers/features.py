"""The families of features, as scikit-learn transformers of viewings. Whatever they learn, they learn in `fit`."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import StandardScaler

from analysis._base.arrays import Floats, Ints, share
from analysis.methods.observers.settings import FeatureSet
from analysis.methods.observers.viewings import MAP_SIDE_CELLS, SIDE_REGIONS, Viewing

Batch = Sequence[Viewing] | np.ndarray
_DIRECTIONS = 8
_REGIONS = [
    f"{row} {column}" for row in ("top", "middle", "bottom") for column in ("left", "centre", "right")
]


class _Family(TransformerMixin, BaseEstimator):
    def fit(self, viewings: Batch, _labels: Any = None) -> Self:
        self.is_fitted_ = True
        return self


def _pooled(viewings: Batch, source: str) -> tuple[Floats, Ints]:
    """All viewings' values of one attribute in one array, and the viewing that each value belongs to."""
    parts = [getattr(viewing, source) for viewing in viewings]
    return np.concatenate(parts), np.repeat(np.arange(len(parts)), [len(part) for part in parts])


def _sizes(viewings: Batch, source: str) -> tuple[Floats, Ints]:
    values, owner = _pooled(viewings, source)
    return np.sqrt(values[:, 0] ** 2 + values[:, 1] ** 2) if values.ndim == 2 else values, owner


def _tally(owner: Ints, bins: Ints, shape: tuple[int, int], weights: Floats | None = None) -> Floats:
    return np.bincount(owner * shape[1] + bins, weights, shape[0] * shape[1]).reshape(shape).astype(float)


def _shares(owner: Ints, bins: Ints, shape: tuple[int, int]) -> Floats:
    counts = _tally(owner, bins, shape)
    return share(counts, counts.sum(axis=1, keepdims=True))


def _equal_count_edges(sizes: Floats, bins: int) -> Floats:
    return np.quantile(sizes, np.arange(1, bins) / bins) if len(sizes) else np.zeros(bins - 1)


class FixationSummary(_Family):
    def __init__(self, timed: bool = True) -> None:
        self.timed = timed

    def transform(self, viewings: Batch) -> Floats:
        def count_and_mean(source: str) -> list[Floats]:
            sizes, owner = _sizes(viewings, source)
            known = ~np.isnan(sizes)
            count, total = (np.bincount(owner[known], each, len(viewings)) for each in (None, sizes[known]))
            return [count.astype(float), share(total, count)]

        durations = count_and_mean("durations_ms")[1:] if self.timed else []
        return np.column_stack(
            [[len(each.cells) for each in viewings], *count_and_mean("saccades_deg"), *durations]
        )

    def get_feature_names_out(self, _names: Any = None) -> list[str]:
        names = ["fixation count", "saccade count", "mean saccade length (°)"]
        return [*names, "mean fixation duration (ms)"] if self.timed else names


class Histogram(_Family):
    """A viewing's share of values in each bin. The bins hold equal counts of the training values.

    With `zero_bin`, one more comes first, for values of exactly 0.
    """

    def __init__(self, source: str, bins: int, zero_bin: bool = False) -> None:
        self.source, self.bins, self.zero_bin = source, bins, zero_bin

    def fit(self, viewings: Batch, _labels: Any = None) -> Self:
        sizes = _sizes(viewings, self.source)[0]
        edges = _equal_count_edges(sizes[sizes > 0 if self.zero_bin else sizes >= 0], self.bins)
        self.edges_ = np.r_[0, edges] if self.zero_bin else edges  # each bin's upper end, but the last's
        return self

    def transform(self, viewings: Batch) -> Floats:
        sizes, owner = _sizes(viewings, self.source)
        known = ~np.isnan(sizes)
        return _shares(
            owner[known], np.searchsorted(self.edges_, sizes[known]), (len(viewings), len(self.edges_) + 1)
        )

    def get_feature_names_out(self, _names: Any = None) -> list[str]:
        return [f"bin {number}" for number in range(1, len(self.edges_) + 2)]


class FixationMap(_Family):
    """Dwell time in each cell or, without durations, the number of fixations."""

    def __init__(self, timed: bool = True) -> None:
        self.timed = timed

    def transform(self, viewings: Batch) -> Floats:
        cells, owner = _pooled(viewings, "cells")
        weights = np.nan_to_num(_pooled(viewings, "durations_ms")[0]) if self.timed else None
        return _tally(owner, cells.astype(int), (len(viewings), MAP_SIDE_CELLS**2), weights)

    def get_feature_names_out(self, _names: Any = None) -> list[str]:
        side = range(1, MAP_SIDE_CELLS + 1)
        return [f"row {row}, column {column}" for row in side for column in side]


class MovementOrder(_Family):
    """How often a movement of one size follows one of another. The sizes hold equal counts."""

    def __init__(self, source: str, sizes: int) -> None:
        self.source, self.sizes = source, sizes

    def fit(self, viewings: Batch, _labels: Any = None) -> Self:
        sizes = _sizes(viewings, self.source)[0]
        self.edges_ = _equal_count_edges(sizes[sizes >= 0], self.sizes)
        return self

    def transform(self, viewings: Batch) -> Floats:
        sizes, owner = _sizes(viewings, self.source)
        size = np.searchsorted(self.edges_, sizes)
        follows = (np.diff(owner) == 0) & ~np.isnan(np.diff(sizes))
        return _shares(
            owner[1:][follows], (size[:-1] * self.sizes + size[1:])[follows], (len(viewings), self.sizes**2)
        )

    def get_feature_names_out(self, _names: Any = None) -> list[str]:
        sizes = range(1, self.sizes + 1)
        return [f"size {first}, then {second}" for first in sizes for second in sizes]


class Direction(_Family):
    """The shares of movements in eight directions, and of eight turns from one movement to the next."""

    def __init__(self, source: str) -> None:
        self.source = source

    def transform(self, viewings: Batch) -> Floats:
        vectors, owner = _pooled(viewings, self.source)
        angle = np.where(vectors.any(axis=1), np.arctan2(vectors[:, 1], vectors[:, 0]), np.nan)
        turn = np.where(np.diff(owner) == 0, np.diff(angle), np.nan)

        def by_sector(angles: Floats, whose: Ints) -> Floats:
            known = ~np.isnan(angles)
            sector = np.round(angles[known] / (2 * np.pi) * _DIRECTIONS).astype(int) % _DIRECTIONS
            return _shares(whose[known], sector, (len(viewings), _DIRECTIONS))

        return np.hstack([by_sector(angle, owner), by_sector(turn, owner[1:])])

    def get_feature_names_out(self, _names: Any = None) -> list[str]:
        return [
            f"{what} {360 * n // _DIRECTIONS}°" for what in ("heading", "turn") for n in range(_DIRECTIONS)
        ]


class PlaceOrder(_Family):
    """The share of saccades from each region of a 3x3 grid to each."""

    def transform(self, viewings: Batch) -> Floats:
        moves, owner = _pooled(viewings, "moves")
        regions = SIDE_REGIONS**2
        start, end = moves.astype(int).T
        return _shares(owner, start * regions + end, (len(viewings), regions**2))

    def get_feature_names_out(self, _names: Any = None) -> list[str]:
        return [f"{first}, then {second}" for first in _REGIONS for second in _REGIONS]


def paper_families(example: Viewing) -> dict[str, _Family]:
    """Lee et al.'s five families of features, less those for which this viewing lacks durations or samples."""
    timed, sampled = example.durations_ms is not None, example.velocities_deg_s is not None
    families = {
        "Fixation summary": FixationSummary(timed),
        "Fixation durations": Histogram("durations_ms", 10) if timed else None,
        "Saccade lengths": Histogram("saccades_deg", 10),
        "Velocities": Histogram("velocities_deg_s", 13, zero_bin=True) if sampled else None,
        "Fixation map": FixationMap(timed),
    }
    return {name: family for name, family in families.items() if family}


def movement_families(example: Viewing) -> dict[str, _Family]:
    """Order and direction, which the paper asks for."""
    families = {
        "Saccade order": MovementOrder("saccades_deg", 3),
        "Saccade direction": Direction("saccades_deg"),
    }
    if example.velocities_deg_s is not None:
        families |= {
            "Step order": MovementOrder("velocities_deg_s", 4),
            "Step direction": Direction("velocities_deg_s"),
        }
    return families


def chosen_families(example: Viewing, features: FeatureSet) -> dict[str, _Family]:
    if features == "paper":
        return paper_families(example)
    return paper_families(example) | movement_families(example) | {"Place order": PlaceOrder()}


def feature_pipeline(families: dict[str, _Family]) -> Pipeline:
    """Viewings to standardised features, named `family__feature`."""
    return Pipeline([("families", FeatureUnion(list(families.items()))), ("scale", StandardScaler())])
