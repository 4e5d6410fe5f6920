"""What the address says is being looked at."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, TypeVar
from urllib.parse import parse_qs, urlencode

from analysis import (
    Comparison,
    GazediffError,
    Request,
    Stimulus,
    Study,
    quality_of,
)
from analysis.interface.addresses import (
    NOTHING,
    Query,
    address_of,
    as_query,
    comparable_factors,
    comparison_in,
    settings_in,
)
from analysis.interface.figures import Look
from analysis.interface.questions import Design, OverTime, Selection, design_of, select
from analysis.interface.rois import roi_names
from analysis.interface.studies import Quality
from dashboard.state.catalog import current_catalog

Asked = TypeVar("Asked", bound=Request[Any])
Value = TypeVar("Value")


@dataclass(frozen=True)
class View:
    """Anything absent from the query takes its default. Anything wrong is refused when it is first used."""

    query: Query
    page: str = "/"
    pending: list[str] = field(default_factory=list)  # addresses of results that its page is shown without
    computed: dict[object, Any] = field(default_factory=dict)  # by `once`

    @classmethod
    def from_search(cls, search: str | None, page: str = "/") -> "View":
        return cls(as_query(parse_qs((search or "").removeprefix("?"))), page)

    @classmethod
    def at_address(cls, address: str) -> "View":
        page, _, search = address.partition("?")
        return cls.from_search(search, page)

    def get(self, key: str, default: str = "") -> str:
        return self.query.get(key, [default])[0]

    def at(self, **changes: Any) -> "View":
        return View(as_query(self.query | changes), self.page)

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

    @cached_property
    def factors(self) -> list[str]:
        return comparable_factors(self.study)

    @cached_property
    def comparison(self) -> Comparison:
        return comparison_in(self.query, self.study)

    @property
    def has_term(self) -> bool:
        """Whether anything is compared. A bad value elsewhere in the address does not hide that."""
        return bool(self.get("slope")) or self.get("by", [*self.factors, NOTHING][0]) != NOTHING

    def request(self, kind: type[Asked], **given: Any) -> Asked:
        """An ROI's name in the address lapses when its last shape is deleted or renamed."""
        names = set(roi_names(self.study)) if self.query.keys() & {"roi", "versus"} else set()
        query = self.at(
            **{key: [name for name in self.query.get(key, []) if name in names] for key in ("roi", "versus")}
        ).query
        return settings_in(query, kind, comparison=comparison_in(query, self.study), **given)

    @cached_property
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
        is_over_time = self.page == "/time"
        return select(self.study, OverTime.of(self.comparison) if is_over_time else self.comparison)

    @cached_property
    def kept_images(self) -> set[str]:
        return set(self.selection.fixations["stimulus"].unique())

    @property
    def design(self) -> Design:
        return design_of(self.selection, False)

    @property
    def quality(self) -> Quality:
        return quality_of(self.study)


def once(compute: Callable[[View], Value]) -> Callable[[View], Value]:
    """For what several parts of a page need: it is worked out, or refused, once for each view."""

    @wraps(compute)
    def kept(view: View) -> Value:
        if compute not in view.computed:
            try:
                view.computed[compute] = compute(view)
            except GazediffError as error:
                view.computed[compute] = error
        if isinstance(value := view.computed[compute], GazediffError):
            raise value
        return value

    return kept
