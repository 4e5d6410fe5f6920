"""Everything that a report covers for one comparison."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from analysis._base.checked import field_types
from analysis._base.errors import GazediffError
from analysis._base.progress import Reporter
from analysis.catalogue import METHODS, exhibit_of, method_of
from analysis.figures.exhibit import Exhibit, Look
from analysis.method.request import Request
from analysis.method.result import Result
from analysis.methods.decoding.compare import CompareRequest
from analysis.methods.decoding.result import DecodingResult
from analysis.question.comparison import Comparison
from analysis.reporting.abstract import scope_of
from analysis.reporting.pins import pins_of, result_at_hand
from analysis.study.model import Study

# Images get figures of their own in the order of their p, up to this many.
MOST_IMAGES = 12


@dataclass(frozen=True)
class Section:
    heading: str
    result: Result[Any]
    of_all: list[Exhibit]
    by_image: list[Exhibit]  # the most telling first

    @property
    def exhibits(self) -> list[Exhibit]:
        return self.of_all + self.by_image


@dataclass(frozen=True)
class Findings:
    main: DecodingResult
    results: tuple[Result[Any], ...]
    omissions: tuple[str, ...]

    @property
    def study(self) -> Study:
        return self.main.study

    @property
    def subtitle(self) -> str:
        question = f"The question: whether {self.main.term.claim()}."
        return "\n".join([question, scope_of(self.study, self.main.comparison), *self.omissions])

    def best_images(self, result: Any) -> list[str]:
        """Those of the result's images that tell most."""
        design = self.main.design()
        names = [design.picture_for(each.stimulus) for each in self.main.by_p if each.stimulus in result]
        return names[:MOST_IMAGES]

    @cached_property
    def sections(self) -> list[Section]:
        return [self._section(result) for result in self.results]

    def _section(self, result: Result[Any]) -> Section:
        method, request = method_of(result.request), result.request
        best = self.best_images(result) if hasattr(result, "find") else []
        pages = [method.page]
        if isinstance(request, CompareRequest):
            pages = ["/", method.page] if self.main.has_accuracy else ["/"]
        look = Look(next(iter(best), None))
        of_all = [exhibit_of(result, look, page) for page in pages if page != method.for_each_image]
        by_image = []
        if method.for_each_image and getattr(result, "has_accuracy", True):
            by_image = [exhibit_of(result, Look(name), method.for_each_image) for name in best]
        settings = ", ".join(request.settings_in_words)
        return Section(
            f"{request.title} ({settings})" if settings else request.title, result, of_all, by_image
        )


def findings_of(study: Study, comparison: Comparison, report: Reporter, **settings: Any) -> Findings:
    """Each method takes those of the `settings` that it has."""

    def asked(kind: type[Request[Any]]) -> Request[Any]:
        return kind(
            comparison=comparison, **{name: settings[name] for name in settings.keys() & field_types(kind)}
        )

    main = asked(CompareRequest).run(study, report)
    pinned = []
    for pin in pins_of(study):
        with suppress(GazediffError):  # Its slide says why.
            pinned.append(pin.request(study))
    who_is_looking = comparison.filters_only
    results, omissions = [], []
    for method in METHODS:
        usual = [request for request in [asked(method.request)] if request.suits(study)]
        others = method.request.run_before(study) + [each for each in pinned if type(each) is method.request]
        others = [each for each in others if each.comparison in (comparison, who_is_looking)]
        for request in dict.fromkeys(usual + others):
            try:
                if result := result_at_hand(request, study, report):
                    results.append(result)
            except GazediffError as error:
                omissions.append(f"Left out: {request.title}. {error}")
    distinct = {each.request.key(study): each for each in results}
    return Findings(main, tuple(distinct.values()), tuple(dict.fromkeys(omissions)))
