"""What the address says is being looked at."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import parse_qs, urlencode

from analysis import (
    Cleaning,
    CompareRequest,
    Comparison,
    GazediffError,
    PowerRequest,
    Request,
    Stimulus,
    Study,
    cleaning_counts,
    saved_rois,
)
from analysis.catalogue import method_at
from analysis.figures.exhibit import Look
from analysis.question.design import Design, design_of
from analysis.question.selection import Selection, select
from analysis.reporting.address import (
    Query,
    address_of,
    as_query,
    comparable_factors,
    comparison_in,
    settings_in,
)
from analysis.study.quality import Quality, quality_of
from dashboard.state.catalog import current_catalog

Asked = TypeVar("Asked", bound=Request[Any])


@dataclass(frozen=True)
class View:
    """Anything absent from the query takes its default. Anything wrong is refused when it is first used."""

    query: Query

    @classmethod
    def from_search(cls, search: str | None) -> "View":
        return cls(as_query(parse_qs((search or "").removeprefix("?"))))

    def get(self, key: str, default: str = "") -> str:
        return self.query.get(key, [default])[0]

    def at(self, **changes: Any) -> "View":
        return replace(self, query=as_query(self.query | changes))

    def search(self, **changes: Any) -> str:
        text = urlencode(sorted(self.at(**changes).query.items()), doseq=True)
        return f"?{text}" if text else ""

    def link_to(self, request: Request[Any], **more: Any) -> str:
        page, query = address_of(request)
        return self.in_this_study(page, query | more)

    def in_this_study(self, page: str, query: Mapping[str, Any]) -> str:
        """The address of a page with only these settings."""
        return page + View({}).search(**{"study": self.study_key, **query})

    @property
    def study_key(self) -> str:
        return self.get("study", current_catalog().first_key)

    @cached_property
    def study(self) -> Study:
        return current_catalog().open(self.study_key)

    @property
    def factors(self) -> list[str]:
        return comparable_factors(self.study)

    @cached_property
    def comparison(self) -> Comparison:
        if not self.factors:
            raise GazediffError(
                "This study has nothing to compare. On the Data page, import it "
                "again with a column, such as 'condition', "
                "that has at least two levels."
            )
        return comparison_in(self.query, self.study)

    def request(self, kind: type[Asked], **given: Any) -> Asked:
        """An ROI's name in the address lapses when its last shape is deleted or renamed."""
        names = (
            {roi.name for roi in saved_rois(self.study)} if self.query.keys() & {"roi", "versus"} else set()
        )
        query = self.at(
            **{key: [name for name in self.query.get(key, []) if name in names] for key in ("roi", "versus")}
        ).query
        return settings_in(query, kind, comparison=comparison_in(query, self.study), **given)

    def check(self, page: str, needs_question: bool) -> None:
        """Refuses an address with a bad value."""
        self.look.image(self.study)
        if self.get("draft"):
            cleaning_counts(self.study, settings_in(self.query, Cleaning))
        if needs_question and self.factors:
            select(self.study, self.comparison)
            request = self.request(
                method.request if (method := method_at(page, self.query)) else CompareRequest
            )
            if isinstance(request, PowerRequest):
                request.effect(self.study)

    @property
    def look(self) -> Look:
        return settings_in(self.query, Look, stimulus=self.stimulus.name)

    @property
    def is_presented(self) -> bool:
        return self.get("pin").isdecimal()

    @property
    def stimulus(self) -> Stimulus:
        return self.study.stimulus(self.get("image", next(iter(self.study.stimuli))))

    @property
    def selection(self) -> Selection:
        return select(self.study, self.comparison)

    @property
    def design(self) -> Design:
        return design_of(self.selection, False)

    @property
    def quality(self) -> Quality:
        return quality_of(self.study)
