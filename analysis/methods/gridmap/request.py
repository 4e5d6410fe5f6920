"""Decoding the levels from each image's grid of dwell times, and testing its cells."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np
from annotated_types import Interval

from analysis._base.arrays import Floats, Ints, group_means
from analysis._base.progress import Reporter
from analysis._base.setting import Setting
from analysis._base.workers import for_images
from analysis.inference.effects import Effects, agreement_null
from analysis.inference.fields import Field, shuffled_field
from analysis.inference.pvalues import Null, anywhere, summed
from analysis.inference.shuffles import DEFAULT_SHUFFLES
from analysis.inference.verdicts import Test
from analysis.inference.whom import Whom, combined
from analysis.methods.features.maps import shuffled_maps
from analysis.methods.gridmap.grid import cells_of
from analysis.methods.gridmap.result import GridResult, ImageGrid
from analysis.methods.gridmap.svm import accuracy_with_interval, held_out_hits
from analysis.methods.heatmaps import amounts_of, effect_weights, needs_fitting
from analysis.pipeline.driver import TestRequest
from analysis.pipeline.run import Run
from analysis.question.comparison import Comparison
from analysis.question.design import Design, work_out_design
from analysis.question.images import ImageData, image_named, tested_images
from analysis.question.selection import Selection, select
from analysis.study.model import Study

PAPER_SIDE_CELLS = 20
GRID_SIDES = (5, 10, 15, 20, 30, 40)


def grid_maps(
    study: Study,
    comparison: Comparison,
    *,
    side_cells: int = PAPER_SIDE_CELLS,
    shuffles: int = DEFAULT_SHUFFLES,
    seed: int = 0,
    report: Reporter | None = None,
) -> GridResult:
    """Test whether dwell times on a grid differ between the levels, and decode the levels from them.

    Parameters
    ----------
    {GridRequest}

    Returns
    -------
    GridResult
        The test, the accuracy and the grids of each image.

    Examples
    --------
    >>> print(grid_maps(study, comparison, side_cells=5).headline.verdict)
    Differs
    """
    return GridRequest(comparison=comparison, side_cells=side_cells, shuffles=shuffles, seed=seed).run(
        study, report
    )


@dataclass(frozen=True, kw_only=True, repr=False)
class GridRequest(TestRequest[GridResult]):
    """The settings of one run of `grid_maps`.

    Parameters
    ----------
    {GridRequest}

    Examples
    --------
    >>> GridRequest(comparison=comparison, side_cells=5).run(study).unit
    'ms'
    """

    side_cells: Annotated[
        int,
        Interval(ge=2, le=100),
        Setting("the number of cells along each side of the grid", flag="--grid", key="grid", label="Grid"),
    ] = PAPER_SIDE_CELLS

    name = "grid"
    title = "Grid maps"
    result_type = GridResult
    matches = "trials"

    def suits(self, study: Study) -> bool:
        return work_out_design(select(study, self.comparison)).kind == "between"

    def design(self, selection: Selection) -> Design:
        if selection.study.has("duration"):
            selection = selection.timed("duration", "Dwell time")
        return work_out_design(selection, with_empty_trials=True)

    def tested(self, run: Run) -> GridResult:
        side = self.side_cells
        shuffled = shuffled_maps(run, partial(_trial_grids, side), partial(_shuffled, side, run.in_full))
        by_image = dict(zip(run.design.names, shuffled, strict=True))
        statistics = {name: {whom: null for whom, (null, _) in own.items()} for name, own in by_image.items()}
        fields = {
            name: {whom: each for whom, (_, each) in own.items() if each} for name, own in by_image.items()
        }
        tests = run.family("images", statistics)
        return run.result(
            GridResult,
            run.test(combined(anywhere, statistics.values())),
            side_cells=self.side_cells,
            unit="ms" if run.design.selection.study.has("duration") else "fixations",
            stimuli=tuple(self._images(run, tests, self._marks(run, fields))) if run.in_full else (),
            pooled=run.test(combined(summed, statistics.values())),
        )

    def _images(self, run: Run, tests: Mapping[str, Test], marks: Mapping[str, Ints]) -> Iterator[ImageGrid]:
        for decoded, name in zip(self._decoded(run.whole, run.report), run.whole.names, strict=True):
            if name in tests:
                yield ImageGrid(
                    stimulus=name,
                    accuracy=decoded.accuracy,
                    ci=decoded.ci,
                    means=decoded.means,
                    difference=self._effect(run.whole, name, decoded.means),
                    marked=marks[name],
                    **tests[name].values,
                )

    def _marks(self, run: Run, fields: Mapping[str, Mapping[Whom, Field]]) -> dict[str, Ints]:
        """For each image, its cells that survive correction over cells and over images."""
        side = self.side_cells
        peaks = {name: {whom: each.peaks for whom, each in own.items()} for name, own in fields.items()}
        return {
            name: test.of_verdict(fields[name]).marked_cells()
            if test.differs
            else np.zeros((side, side), np.int8)
            for name, test in run.family("images", peaks).items()
        }

    def _decoded(self, design: Design, report: Reporter) -> Iterator["_Decoded"]:
        work = partial(_decode, self.side_cells, design.can_decode)
        return for_images(
            work, tested_images(design), names=design.names, verb="Decoding the grid of", report=report
        )

    def _effect(self, design: Design, name: str, means: Floats) -> Floats:
        if not needs_fitting(design.term):
            return design.term.effect_of(means)
        image = image_named(design, name)
        weights = effect_weights(design, np.searchsorted(design.trial_id, image.trial_id))
        return (weights @ _trial_grids(self.side_cells, image)).reshape(self.side_cells, self.side_cells)


def _trial_grids(side_cells: int, image: ImageData) -> Floats:
    """(trials, cells)"""
    place = image.trial * side_cells**2 + cells_of(image.position_px, image.stimulus, side_cells)
    amounts = amounts_of(image.fixations, "dwell" if "duration" in image.fixations else "count")
    return (
        np.bincount(place, amounts, len(image.cell) * side_cells**2).reshape(-1, side_cells**2).astype(float)
    )


def _shuffled(
    side_cells: int, by_cell: bool, effects: Effects, image: ImageData
) -> tuple[Null, Field | None]:
    """The statistic of the whole grid and, if asked for, those of its cells."""
    field = shuffled_field(effects, (side_cells, side_cells), with_clusters=False) if by_cell else None
    return agreement_null(effects), field


@dataclass(frozen=True, eq=False)
class _Decoded:
    means: Floats  # (the term's cells, rows, columns)
    accuracy: float | None = None
    ci: tuple[float, float] | None = None


def _decode(side_cells: int, can_decode: bool, image: ImageData) -> _Decoded:
    """From one mean grid for each participant and level."""
    keys, group = np.unique(image.unit * image.cells + image.cell, return_inverse=True)
    unit, cell = np.divmod(keys, image.cells)
    maps = group_means(_trial_grids(side_cells, image), group)
    means = group_means(maps, cell, image.cells).reshape(-1, side_cells, side_cells)
    if not can_decode:
        return _Decoded(means)
    return _Decoded(means, *accuracy_with_interval(held_out_hits(maps, cell, unit), cell))
