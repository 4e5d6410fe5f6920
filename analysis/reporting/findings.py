"""The results that a report covers, each with its heading and figures."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from analysis._base.errors import GazediffError
from analysis._base.progress import Reporter
from analysis._base.words import joined
from analysis.catalogue import exhibit_of, method_of
from analysis.figures.exhibit import Exhibit, Look
from analysis.figures.exhibits.salience import salience_parts
from analysis.methods.arrivals import Arrivals
from analysis.methods.compare.request import CompareRequest
from analysis.methods.compare.result import DecodingResult
from analysis.methods.describing.paths import Paths
from analysis.methods.describing.result import Means
from analysis.methods.heatmaps import Heatmaps
from analysis.methods.saccades import Saccades
from analysis.methods.salience.result import Salience
from analysis.methods.scanpaths.result import Scanpaths
from analysis.methods.summary import Summary
from analysis.methods.viewers.types_result import ViewerTypes
from analysis.pipeline.request import Request
from analysis.pipeline.result import Result
from analysis.question.comparison import Comparison
from analysis.question.selection import select
from analysis.reporting.abstract import name_of, scope_of
from analysis.reporting.address import settings_in
from analysis.reporting.contents import Contents, contents_of, identity_of, is_about
from analysis.reporting.pins import pins_of, result_at_hand
from analysis.reporting.planned import is_test, planned_test
from analysis.reporting.processes import store_side_by_side
from analysis.study.model import Study

# Images get figures of their own in the order of their p, up to this many.
MOST_IMAGES = 12
_MOST_ROIS = 4  # with curves of arrival of their own


@dataclass(frozen=True, eq=False)
class Section:
    heading: str  # no two are alike
    result: Result[Any]
    of_all: list[Exhibit]
    by_image: list[Exhibit]  # the most telling first
    pinned: list[Exhibit]


@dataclass(frozen=True)
class Findings:
    study: Study
    comparison: Comparison
    results: tuple[Result[Any], ...]  # a planned or leading test comes first
    omissions: tuple[str, ...]
    planned: Request[Any] | None
    contents: Contents
    settings: dict[str, Any]  # that all methods were given

    @property
    def summary(self) -> Section:
        return next(each for each in self.sections if isinstance(each.result, Summary))

    @property
    def analyses(self) -> list[Section]:
        return [each for each in self.sections if not isinstance(each.result, Summary)]

    @property
    def tests(self) -> list[Section]:
        """The first leads the report."""
        return [each for each in self.sections if is_test(each.result.request)]

    @property
    def primary(self) -> Section | None:
        """The primary test's section.

        It is None if the planned test has no result, since no other may take its place.
        """
        first = self.tests[0]
        return first if self.planned in (None, first.result.request) else None

    @property
    def only_describes(self) -> bool:
        """It opens with means, of which none is tested."""
        first = self.tests[0].result
        return isinstance(first, Means) and not (first.tested or self.planned)

    @property
    def subtitle(self) -> str:
        first = self.tests[0]
        if isinstance(first.result, DecodingResult) and not self.planned:
            question = f"The question: whether {first.result.term.claim()}."
        elif not first.result.comparison.column and not self.planned:
            question = "The gaze as it is, without a comparison of conditions."
        else:
            question = f"The {'planned' if self.planned and self.primary else 'first'} test: {first.heading}."
        return "\n".join([question, scope_of(self.study, self.comparison), *self.omissions])

    def best_images(self, result: Any) -> list[str]:
        """The result's images with the strongest evidence."""
        design = result.design()
        return [design.picture_for(each.stimulus) for each in result.by_p[:MOST_IMAGES]]

    @cached_property
    def sections(self) -> list[Section]:
        sections: dict[str, Section] = {}
        for result in self.results:
            name = _name(result.request, self.study, self.comparison, self.settings)
            heading, run = name, 1
            while heading in sections:
                run += 1
                heading = f"{name}, run {run}"
            sections[heading] = Section(heading, result, *self._exhibits(result), self._pinned(result))
        return list(sections.values())

    def _exhibits(self, result: Result[Any]) -> tuple[list[Exhibit], list[Exhibit]]:
        """A result's figures of all images together, and its figures of single images."""
        if isinstance(result, Heatmaps):
            return [], self._heatmaps(result)
        method = method_of(result.request)
        best = self.best_images(result) if hasattr(result, "by_p") else []
        views = [(method.page, Look(next(iter(best), None)))]
        if isinstance(result.request, CompareRequest):
            # Without an image, the accuracy's figure leaves out the published bootstrap, which nobody asked for.
            views = [
                ("/", Look()),
                *([(method.page, Look())] if getattr(result, "has_accuracy", False) else []),
            ]
        if isinstance(result, Scanpaths | Paths):
            views.insert(0, (method.page, Look(show="all")))  # The transitions, which the text is about.
        if isinstance(result, ViewerTypes) and result.types > 1:
            views.append((method.page, Look(show="all")))  # Each type's gaze.
        if isinstance(result, Saccades):
            views.append((method.page, Look(show="all")))  # By fixation number.
        if isinstance(result, Salience):
            views = [(method.page, Look(part=part)) for part in salience_parts(result) if part != "maps"]
        if isinstance(result, Arrivals) and not result.sets_rois_side_by_side:
            views = [(method.page, Look(area=each.roi)) for each in result.areas[:_MOST_ROIS]]
        of_all = [exhibit_of(result, look, page) for page, look in views if page != method.for_each_image]
        if not method.for_each_image or not getattr(result, "has_accuracy", True):
            return of_all, []
        return of_all, [exhibit_of(result, Look(name), method.for_each_image) for name in best]

    def _heatmaps(self, maps: Heatmaps) -> list[Exhibit]:
        """Heatmaps of the first few images, if no map test draws them. Other heatmaps are only shown as pins."""
        if maps.comparison.has_term or maps.request.stimulus:
            return []
        names = maps.design().trials["stimulus"].sort_values().unique()[: 1 if maps.comparison.aligned else 4]
        return [exhibit_of(replace(maps.request, stimulus=name).run(self.study), Look()) for name in names]

    def _pinned(self, result: Result[Any]) -> list[Exhibit]:
        exhibits = []
        for pin in pins_of(self.study):
            with suppress(GazediffError):  # Its slide says why.
                if identity_of(pin.request(self.study), self.study) == identity_of(
                    result.request, self.study
                ):
                    exhibits.append(exhibit_of(result, settings_in(pin.settings, Look), pin.page))
        return exhibits


def _name(request: Request[Any], study: Study, comparison: Comparison, settings: dict[str, Any]) -> str:
    return name_of(request, settings, with_comparison=not is_about(request, comparison, study))


def findings_of(
    study: Study,
    comparison: Comparison,
    report: Reporter,
    leading: Request[Any] | None = None,
    other_runs: bool = False,
    **settings: Any,
) -> Findings:
    """Each method takes those of the `settings` that it has."""
    select(study, comparison)  # A bad comparison is refused once, not left out method by method.
    planned = planned_test(study)
    contents = contents_of(study, comparison, [*filter(None, [planned, leading])], settings, other_runs)
    store_side_by_side(contents.requests, study, report)
    results, names_by_reason = [], defaultdict(list)
    for request in contents.requests:
        try:
            if (result := result_at_hand(request, study, report)) is None:
                raise GazediffError("It has not been run with these settings and this version of gazediff.")
            results.append(result)
        except GazediffError as error:
            if request == leading:
                raise
            names_by_reason[str(error)].append(_name(request, study, comparison, settings))
    omissions = tuple(
        f"Left out: {joined(names, len(names))}. {why}" for why, names in names_by_reason.items()
    )
    if not any(is_test(each.request) for each in results):
        raise GazediffError(next(iter(names_by_reason)))
    return Findings(study, comparison, tuple(results), omissions, planned, contents, settings)
