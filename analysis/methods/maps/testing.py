"""Where the maps differ: a pixel-wise test and a cluster test, both from shuffles."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from analysis._base.arrays import Floats, Ints, as_type
from analysis._base.progress import Reporter
from analysis.inference.effects import Effects
from analysis.inference.fields import Field, shuffled_field
from analysis.inference.gaussians import Blobs, grid_shape
from analysis.inference.pvalues import by_scope, largest
from analysis.inference.shuffles import DEFAULT_SHUFFLES, Shuffles
from analysis.inference.verdicts import Test, family_of, one_test
from analysis.method.tested import TestRequest, facts_of
from analysis.methods.features.maps import shuffled_maps
from analysis.methods.features.ratios import trial_values
from analysis.methods.heatmaps import Measure, SigmaDeg, Weighting, amounts_of
from analysis.methods.maps.result import ImageMaps, MapsResult, MapTest
from analysis.question.comparison import Comparison
from analysis.question.design import work_out_design
from analysis.question.images import ImageData
from analysis.question.matching import thinned
from analysis.question.selection import Selection
from analysis.study.model import Study

# Two cells a sigma hold all of a smoothed map's detail.
_CELLS_PER_SIGMA, _FEWEST_CELLS, _MOST_CELLS = 2, 24, 128


def difference_maps(
    study: Study,
    comparison: Comparison,
    *,
    measure: Measure = "count",
    sigma_deg: float = 1.0,
    shuffles: int = DEFAULT_SHUFFLES,
    seed: int = 0,
    report: Reporter | None = None,
) -> MapsResult:
    """Test each image's map of the effect.

    measure: 'count' of fixations, or 'dwell' time. sigma_deg: the smoothing.
    The other parameters are those of `compare`.
    """
    request = MapsRequest(
        comparison=comparison, weighting=measure, sigma_deg=sigma_deg, shuffles=shuffles, seed=seed
    )
    return request.run(study, report)


@dataclass(frozen=True, kw_only=True, repr=False)
class MapsRequest(TestRequest[MapsResult]):
    weighting: Weighting = "count"
    sigma_deg: SigmaDeg = 1.0

    name = "maps"
    title = "Map tests"
    result_type = MapsResult

    def test(self, selection: Selection, shuffles: Shuffles, report: Reporter) -> MapsResult:
        if self.weighting == "dwell":
            selection = selection.timed("duration", "Dwell time")
        design = thinned(work_out_design(selection))
        features = partial(trial_maps, measure=self.weighting, sigma_deg=self.sigma_deg)
        fields = list(shuffled_maps(design, shuffles, features, partial(_field, self.sigma_deg), report))
        peaks = [[each.peaks for each in own] for own in fields]
        masses = [[each.masses for each in own] for own in fields]
        either = [by_scope(largest, both) for both in zip(peaks, masses, strict=True)]
        tests = [family_of(nulls, shuffles, design.generalises) for nulls in (peaks, masses, either)]
        return MapsResult(
            **facts_of(design, shuffles),
            headline=one_test(by_scope(largest, either), shuffles, design.generalises),
            stimuli=tuple(map(_image_maps, design.names, fields, *tests)),
        )


def _image_maps(name: str, fields: list[Field], pixels: Test, clusters: Test, either: Test) -> ImageMaps:
    return ImageMaps(
        name,
        _marked(fields, pixels, Field.marked_cells),
        _marked(fields, clusters, Field.marked_clusters),
        either,
    )


def _marked(fields: list[Field], test: Test, marks_of: Callable[[Field], Ints]) -> MapTest:
    field = fields[-1 if test.differs_in_population else 0]
    return MapTest(marked=marks_of(field) if test.differs else np.zeros((1, 1), np.int8), **test.values)


def _cells(image: ImageData, sigma_deg: float) -> int:
    wanted = _CELLS_PER_SIGMA * image.stimulus.longer_side_px / (sigma_deg * image.degree_px)
    return int(np.clip(round(wanted), _FEWEST_CELLS, _MOST_CELLS))


def map_shape(image: ImageData, sigma_deg: float) -> tuple[int, int]:
    """The rows and columns that the cells of `trial_maps` make."""
    return grid_shape(image.stimulus, _cells(image, sigma_deg))


def _field(sigma_deg: float, effects: Effects, image: ImageData) -> Field:
    return shuffled_field(effects, map_shape(image, sigma_deg))


def trial_maps(image: ImageData, measure: Measure, sigma_deg: float) -> Floats:
    """(trials, cells)"""
    amounts, trials = amounts_of(image.fixations, measure), len(image.cell)
    blobs = Blobs.on_picture(
        image.position_px, image.stimulus, sigma_deg * image.degree_px, _cells(image, sigma_deg)
    )
    sums = as_type(blobs.totals(amounts, image.trial, trials).reshape(trials, -1), np.float32)
    return trial_values(image.person, sums, np.bincount(image.trial, amounts)[:, None].astype(float))
