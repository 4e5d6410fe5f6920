"""Where the maps differ: a pixel-wise test and a cluster test, both from shuffles."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from analysis._base.arrays import Floats, Ints, as_type
from analysis._base.progress import Reporter
from analysis.inference.effects import Effects
from analysis.inference.fields import Field, shuffled_field
from analysis.inference.gaussians import Blobs, grid_shape
from analysis.inference.pvalues import largest
from analysis.inference.shuffles import DEFAULT_SHUFFLES
from analysis.inference.verdicts import Test
from analysis.inference.whom import Whom, combined
from analysis.methods.features.maps import shuffled_maps
from analysis.methods.features.ratios import trial_values
from analysis.methods.heatmaps import MapMeasure, SigmaDeg, Weighting, amounts_of
from analysis.methods.maps.result import ImageMaps, MapsResult, MapTest
from analysis.pipeline.driver import TestRequest
from analysis.pipeline.run import Run
from analysis.question.comparison import Comparison
from analysis.question.design import Design, work_out_design
from analysis.question.images import ImageData
from analysis.question.selection import Selection
from analysis.study.model import Study

# Two cells a sigma hold all of a smoothed map's detail.
_CELLS_PER_SIGMA, _FEWEST_CELLS, _MOST_CELLS = 2, 24, 128


def difference_maps(
    study: Study,
    comparison: Comparison,
    *,
    measure: MapMeasure = "count",
    sigma_deg: float = 1.0,
    shuffles: int = DEFAULT_SHUFFLES,
    seed: int = 0,
    report: Reporter | None = None,
) -> MapsResult:
    """Test where on each image the levels' maps differ, both pixel by pixel and by clusters.

    Parameters
    ----------
    {MapsRequest}

    Returns
    -------
    MapsResult
        The tests of each image, and the places that pass.

    Examples
    --------
    >>> print(difference_maps(study, comparison).headline.verdict)
    Differs
    """
    request = MapsRequest(
        comparison=comparison, weighting=measure, sigma_deg=sigma_deg, shuffles=shuffles, seed=seed
    )
    return request.run(study, report)


@dataclass(frozen=True, kw_only=True, repr=False)
class MapsRequest(TestRequest[MapsResult]):
    """The settings of one run of `difference_maps`.

    Parameters
    ----------
    {MapsRequest}

    Examples
    --------
    >>> print(MapsRequest(comparison=comparison, sigma_deg=2).run(study).headline.verdict)
    Differs
    """

    weighting: Weighting = "count"
    sigma_deg: SigmaDeg = 1.0

    name = "maps"
    title = "Map tests"
    result_type = MapsResult

    def design(self, selection: Selection) -> Design:
        return work_out_design(
            selection.timed("duration", "Dwell time") if self.weighting == "dwell" else selection
        )

    def tested(self, run: Run) -> MapsResult:
        features = partial(trial_maps, measure=self.weighting, sigma_deg=self.sigma_deg)
        by_image = shuffled_maps(run, features, partial(_field, self.sigma_deg))
        fields = dict(zip(run.design.names, by_image, strict=True))
        peaks = {name: {whom: each.peaks for whom, each in own.items()} for name, own in fields.items()}
        masses = {name: {whom: each.masses for whom, each in own.items()} for name, own in fields.items()}
        either = {name: combined(largest, [peaks[name], masses[name]]) for name in fields}
        pixel_tests, cluster_tests, tests = (run.family("images", each) for each in (peaks, masses, either))
        images = [
            ImageMaps(
                name,
                _marked(own, pixel_tests[name], Field.marked_cells),
                _marked(own, cluster_tests[name], Field.marked_clusters),
                tests[name],
            )
            for name, own in fields.items()
        ]
        return run.result(MapsResult, run.test(combined(largest, either.values())), stimuli=tuple(images))


def _marked(fields: Mapping[Whom, Field], test: Test, marks_of: Callable[[Field], Ints]) -> MapTest:
    marks = marks_of(test.of_verdict(fields)) if test.differs else np.zeros((1, 1), np.int8)
    return MapTest(marked=marks, **test.values)


def _cells(image: ImageData, sigma_deg: float) -> int:
    wanted = _CELLS_PER_SIGMA * image.stimulus.longer_side_px / (sigma_deg * image.degree_px)
    return int(np.clip(round(wanted), _FEWEST_CELLS, _MOST_CELLS))


def map_shape(image: ImageData, sigma_deg: float) -> tuple[int, int]:
    """The rows and columns that the cells of `trial_maps` make."""
    return grid_shape(image.stimulus, _cells(image, sigma_deg))


def _field(sigma_deg: float, effects: Effects, image: ImageData) -> Field:
    return shuffled_field(effects, map_shape(image, sigma_deg))


def trial_maps(image: ImageData, measure: MapMeasure, sigma_deg: float) -> Floats:
    """(trials, cells)"""
    amounts, trials = amounts_of(image.fixations, measure), len(image.cell)
    blobs = Blobs.on_picture(
        image.position_px, image.stimulus, sigma_deg * image.degree_px, _cells(image, sigma_deg)
    )
    sums = as_type(blobs.totals(amounts, image.trial, trials).reshape(trials, -1), np.float32)
    return trial_values(image.person, sums, np.bincount(image.trial, amounts)[:, None].astype(float))
