"""The one table of methods. Jobs, addresses, pins and reports all go by it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from analysis.checking.false_alarms import AlarmsRequest
from analysis.checking.power import PowerRequest
from analysis.figures.exhibit import Exhibit, Look, table_exhibit
from analysis.figures.exhibits import (
    answers,
    curves,
    described,
    individuals,
    kinds,
    model,
    places,
    salience,
    viewers,
    ways,
)
from analysis.methods.arrivals import ArrivalsRequest
from analysis.methods.compare.request import CompareRequest
from analysis.methods.describing.means import MeansRequest
from analysis.methods.describing.over_time import RoiSharesRequest
from analysis.methods.describing.paths import PathsRequest
from analysis.methods.gridmap.request import GridRequest
from analysis.methods.heatmaps import HeatmapsRequest
from analysis.methods.individuals.request import IndividualsRequest
from analysis.methods.kinds.request import ContentRequest, MeanContentRequest
from analysis.methods.maps.request import MapsRequest
from analysis.methods.measures.request import MeasuresRequest
from analysis.methods.model.request import ModelRequest
from analysis.methods.network.run import AlexNetRequest
from analysis.methods.observers.run import ObserversRequest
from analysis.methods.roi.sweep import RoiRequest
from analysis.methods.saccades import SaccadesRequest
from analysis.methods.salience.request import SalienceRequest
from analysis.methods.scanpaths.request import ScanpathsRequest
from analysis.methods.summary import SummaryRequest
from analysis.methods.time_course.request import CourseRequest, RoiCourseRequest
from analysis.methods.viewers.matched import MeanSimilarityRequest, SimilarityRequest
from analysis.methods.viewers.types import ViewerTypesRequest
from analysis.pipeline.request import Request
from analysis.pipeline.result import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DrawExhibit = Callable[[Any, Look], Exhibit]
ANY_METHODS_PAGE = "/result"


@dataclass(frozen=True)
class Command:
    """`gazediff NAME` runs the method and prints its result. Its flags follow from the request's settings."""

    name: str
    help: str


@dataclass(frozen=True)
class Method:
    """`pages` says how each page's result is drawn, its main page first.

    Where methods share a page, it shows the first that serves a question with a term, or one without. The address
    names any other with a `marker`: a key whose value is the method's name.
    """

    request: type[Request[Any]]
    pages: Mapping[str, DrawExhibit] = field(default_factory=lambda: {ANY_METHODS_PAGE: table_exhibit})
    marker: str = "method"
    for_each_image: str = ""  # the page that a report draws for each of the most telling images
    command: Command | None = None  # one that does more than print a result stands in `dashboard.cli`

    @property
    def page(self) -> str:
        return next(iter(self.pages))


_DECODING_PAGES: dict[str, DrawExhibit] = {
    "/accuracy": answers.accuracy,
    "/classification": places.classification,
}

# In the order of a report's sections.
METHODS = [
    Method(SummaryRequest, {"/data": table_exhibit}),
    Method(
        CompareRequest,
        _DECODING_PAGES | {"/": answers.overview},
        for_each_image="/classification",
        command=Command("compare", "test whether gaze differs, how, and on which images"),
    ),
    Method(AlexNetRequest, _DECODING_PAGES, "decoder", for_each_image="/classification"),
    Method(MeansRequest, {"/measures": described.means, "/": described.means}),
    Method(HeatmapsRequest, {"/heatmaps": places.heatmaps}),
    Method(
        MapsRequest,
        {"/heatmaps": places.tested_maps},
        for_each_image="/heatmaps",
        command=Command("maps", "pixel-wise and cluster tests of the difference maps"),
    ),
    Method(MeasuresRequest, {"/measures": ways.measures}),
    Method(ModelRequest, {"/model": model.model}),
    Method(
        RoiRequest,
        {"/roi": places.roi_sensitivity},
        command=Command("roi", "test ROIs, eroded and dilated by a range of margins"),
    ),
    Method(ScanpathsRequest, {"/scanpaths": ways.scanpaths}),
    Method(PathsRequest, {"/scanpaths": described.paths}),
    Method(SimilarityRequest, {"/similarity": viewers.similarity}),
    Method(MeanSimilarityRequest, {"/similarity": viewers.similarity}),
    Method(ViewerTypesRequest, {"/similarity": viewers.types}),
    Method(RoiSharesRequest, {"/time": described.roi_shares}),
    Method(CourseRequest, {"/time": ways.time_course}),
    Method(RoiCourseRequest, {"/time": ways.time_course}),
    Method(
        ArrivalsRequest,
        {"/arrivals": curves.arrivals},
        command=Command("arrivals", "describe how soon gaze arrives in each ROI"),
    ),
    Method(
        SaccadesRequest,
        {"/saccades": curves.saccades},
        command=Command("saccades", "describe saccades' directions and amplitudes"),
    ),
    Method(
        GridRequest,
        {"/groups": places.grid_maps},
        command=Command("gridmap", "decode groups from each image's grid of dwell times"),
    ),
    Method(ContentRequest, {"/content": kinds.content}),
    Method(MeanContentRequest, {"/content": kinds.content}),
    Method(SalienceRequest, {"/salience": salience.salience}),
    Method(ObserversRequest, {"/observers": answers.observer_decoding}),
    Method(IndividualsRequest, {"/individuals": individuals.individuals}),
    Method(AlarmsRequest, {"/check": answers.false_alarms}),
    Method(PowerRequest, {"/check": answers.power}, "check"),
]


def method_of(request: Request[Any]) -> Method:
    return next((each for each in METHODS if each.request is type(request)), Method(type(request)))


def method_at(page: str, query: Mapping[str, list[str]], has_term: bool = True) -> Method | None:
    on_page = [each for each in METHODS if page in each.pages]
    methods = [each for each in on_page if each.request.serves(has_term)] or on_page
    marked = (each for each in methods if query.get(each.marker) == [each.request.name])
    return next(marked, methods[0] if methods and page != Method(Request).page else None)


def exhibit_of(result: Result[Any], look: Look, page: str | None = None) -> Exhibit:
    method = method_of(result.request)
    return method.pages[page or method.page](result, look)


def plot(result: Result[Any], stimulus: str | None) -> "Figure":
    from analysis.figures.printing.files import sheet_of  # matplotlib would slow every launch.
    from analysis.figures.printing.paper import NOTEBOOK

    return sheet_of(exhibit_of(result, Look(stimulus)).figures[0].figure, result.study, NOTEBOOK)
