"""A map's value at each fixation, and the scores that follow from it (Bylinskii et al. 2019, IEEE TPAMI 41, 740)."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image

from analysis._base.arrays import Floats
from analysis._base.progress import Progress, Reporter, silent
from analysis.question.cutting import Fate, Timing, cut
from analysis.question.salience.gaze import CELLS, SIDE, GazeOnPictures, cell_of
from analysis.question.salience.maps import called, content_of, map_names, maps_of
from analysis.study.model import Study

# Of a larger study, the shuffled AUC takes evenly spaced fixations as its negatives.
MOST_NEGATIVES = 100_000


@dataclass(frozen=True, eq=False)
class MapValues:
    """All but `grid` are (fixations,). Everything is NaN on a picture without this map."""

    value: Floats  # as the map has it
    nss: Floats  # in standard deviations above the map's mean
    auc: Floats  # the share of the map's cells that are lower, with ties as half
    sauc: Floats  # the same, of its values at the other pictures' fixations
    grid: Floats  # (pictures, cells) the map in those standard deviations, averaged in each cell of the grid


def map_values(gaze: GazeOnPictures, name: str, report: Reporter = silent) -> MapValues:
    value, nss, auc, sauc = np.full((4, len(gaze.trial)), np.nan)
    grid = np.full((len(gaze.stimuli), CELLS), np.nan, np.float32)
    negatives = slice(None, None, len(value) // MOST_NEGATIVES + 1)
    shape, negative_cells = (), gaze.cell
    for picture, (rows, own) in enumerate(zip(gaze.rows, maps_of(gaze, name), strict=True)):
        report(Progress(f"Scoring {called(name)}", picture, len(grid)))
        if own is None:
            continue
        if own.shape != shape:
            shape, negative_cells = own.shape, cell_of(gaze.place[negatives], own.shape)
        cells, all_values = own.ravel(), _Distribution(own)
        value[rows] = fixated = cells[cell_of(gaze.place[rows], shape)]
        nss[rows] = (value[rows] - all_values.mean) / all_values.sd
        auc[rows] = all_values.share_below(fixated)
        if len(elsewhere := cells[negative_cells[gaze.picture[negatives] != picture]]):
            sauc[rows] = _Distribution(elsewhere).share_below(fixated)
        grid[picture] = _on_grid(own, all_values.mean, all_values.sd)
    return MapValues(value, nss, auc, sauc, grid)


class _Distribution:
    """Bytes are counted, which is far quicker than sorting them. A constant has a standard deviation of 1."""

    def __init__(self, values: np.ndarray) -> None:
        self._counts = None
        if values.dtype == np.uint8:
            self._counts = np.array(Image.fromarray(np.atleast_2d(values)).histogram()) / values.size
            self.mean = float(self._counts @ np.arange(256))
            self.sd = float(np.sqrt(self._counts @ (np.arange(256) - self.mean) ** 2)) or 1.0
        else:
            self._sorted = np.sort(values, axis=None)
            self.mean = float(self._sorted.mean(dtype=float))
            deviations = np.subtract(self._sorted, self.mean, dtype=float)
            is_constant = self._sorted[0] == self._sorted[-1]
            self.sd = 1.0 if is_constant else float(np.sqrt(deviations @ deviations / values.size))

    def share_below(self, values: np.ndarray) -> Floats:
        if self._counts is not None:
            return (np.cumsum(self._counts) - self._counts / 2)[values]
        below, up_to = np.searchsorted(self._sorted, values), np.searchsorted(self._sorted, values, "right")
        return (below + up_to) / (2 * len(self._sorted))


def _on_grid(values: np.ndarray, mean: float, sd: float) -> Floats:
    """(cells,) standardised, and rounded so that a flat region stays flat."""
    rows, columns = values.shape
    if values.dtype == np.uint8:
        means = (_averaging(rows) @ values.astype(np.float32) @ _averaging(columns).T - mean) / sd
    else:  # Single precision holds any map once it is standardised.
        standard = (np.subtract(values, mean, dtype=float) / sd).astype(np.float32)
        means = _averaging(rows) @ standard @ _averaging(columns).T
    return means.ravel().round(4)


@lru_cache(maxsize=32)
def _averaging(length: int) -> Floats:
    """(SIDE, length) how much of each cell of the grid each of a map's rows, or columns, covers."""
    edges = np.linspace(0, length, SIDE + 1)[:, None]
    covered = np.minimum(edges[1:], np.arange(length) + 1) - np.maximum(edges[:-1], np.arange(length))
    return (np.maximum(covered, 0) * SIDE / length).astype(np.float32)


def map_covariates(study: Study) -> list[str]:
    """The scores that a comparison can hold equal."""
    return [f"{score}:{name}" for score in ("nss", "auc") for name in map_names(study)]


def map_covariate(study: Study, covariate: str, timing: Timing) -> Floats:
    """(the study's trials,) one of `map_covariates`, of the fixations within these times."""
    score, name = covariate.split(":")
    return _of_all_trials(study, score, name, timing, tuple(content_of(study, [name])))


@lru_cache(maxsize=8)
def _of_all_trials(study: Study, score: str, name: str, timing: Timing, _content: object) -> Floats:
    parts = cut(study, timing)
    rows = parts.order[parts.fate[parts.order] == Fate.KEPT]
    if not len(rows):
        return np.full(len(parts.end_ms), np.nan)
    gaze = GazeOnPictures.of(
        study, np.arange(len(parts.end_ms)), study.trial_id[rows], parts.position_px[rows]
    )
    return gaze.by_trial(getattr(map_values(gaze, name), score))
