"""Decoding the levels from each image's grid of dwell times, and testing its cells."""

from collections.abc import Iterator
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
from analysis.inference.pvalues import Null, anywhere, by_scope, summed
from analysis.inference.shuffles import DEFAULT_SHUFFLES, Shuffles
from analysis.inference.verdicts import family_of, one_test
from analysis.method.tested import TestRequest, facts_of
from analysis.methods.features.maps import shuffled_maps
from analysis.methods.gridmaps.grid import cells_of
from analysis.methods.gridmaps.result import GridResult, ImageGrid
from analysis.methods.gridmaps.svm import accuracy_with_interval, held_out_hits
from analysis.methods.heatmaps import amounts_of, effect_weights, needs_fitting
from analysis.question.comparison import Comparison
from analysis.question.design import Design, work_out_design
from analysis.question.images import ImageData, image_named, tested_images
from analysis.question.matching import matched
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
    """Decode the levels on each image from a `side_cells` by `side_cells` grid. The result is stored."""
    return GridRequest(comparison=comparison, side_cells=side_cells, shuffles=shuffles, seed=seed).run(
        study, report
    )


@dataclass(frozen=True, kw_only=True, repr=False)
class GridRequest(TestRequest[GridResult]):
    side_cells: Annotated[int, Interval(ge=2, le=100), Setting("cells a side", flag="--grid", key="grid")] = (
        PAPER_SIDE_CELLS
    )

    name = "grid"
    title = "Group maps"
    result_type = GridResult

    def suits(self, study: Study) -> bool:
        return work_out_design(select(study, self.comparison)).kind == "between"

    def test(self, selection: Selection, shuffles: Shuffles, report: Reporter) -> GridResult:
        if is_timed := selection.study.has("duration"):
            selection = selection.timed("duration", "Dwell time")
        design = work_out_design(selection, with_empty_trials=True)
        nulls = list(shuffled_maps(design, shuffles, partial(_trial_grids, self.side_cells), _null, report))
        tests = family_of(nulls, shuffles, design.generalises)
        marks = self._marks(matched(design), shuffles, report)
        images = [
            ImageGrid(
                stimulus=name,
                accuracy=decoded.accuracy,
                ci=decoded.ci,
                means=decoded.means,
                difference=self._effect(design, name, decoded.means),
                marked=marks[name],
                **test.values,
            )
            for name, test, decoded in zip(design.names, tests, self._decoded(design, report), strict=True)
        ]
        return GridResult(
            **facts_of(matched(design), shuffles),
            side_cells=self.side_cells,
            unit="ms" if is_timed else "fixations",
            stimuli=tuple(images),
            headline=one_test(by_scope(anywhere, nulls), shuffles, design.generalises),
            pooled=one_test(by_scope(summed, nulls), shuffles, design.generalises),
        )

    def _marks(self, design: Design, shuffles: Shuffles, report: Reporter) -> dict[str, Ints]:
        """For each image, its cells that survive correction over cells and over images."""
        side = self.side_cells
        fields = list(
            shuffled_maps(design, shuffles, partial(_trial_grids, side), partial(_field, side), report)
        )
        tests = family_of([[each.peaks for each in own] for own in fields], shuffles, design.generalises)
        marks = {}
        for name, own, test in zip(design.names, fields, tests, strict=True):
            field = own[-1] if test.differs_in_population else own[0]
            marks[name] = field.marked_cells() if test.differs else np.zeros((side, side), np.int8)
        return marks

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


def _null(effects: Effects, image: ImageData) -> Null:
    return agreement_null(effects)


def _field(side_cells: int, effects: Effects, image: ImageData) -> Field:
    return shuffled_field(effects, (side_cells, side_cells), with_clusters=False)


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
