"""The job that runs any request."""

import json
import pkgutil
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from analysis import AlexNetRequest, CompareRequest, GazediffError, Request, Study, planned_test, write_report
from analysis.interface.addresses import Query, address_of, as_query
from analysis.interface.reports import Contents, contents_of, written_files
from analysis.interface.storage import Reporter, digest, record_from
from dashboard.jobs.receipts import Receipt, basis_of, keep_receipt

_RESULTS = "the results that it would hold"


@dataclass(frozen=True)
class RunTask:
    method: str  # where its request's class is
    settings: str  # the request as JSON
    kind: Literal["run"] = "run"

    @classmethod
    def of(cls, request: Request[Any]) -> Self:
        return cls(f"{type(request).__module__}:{type(request).__name__}", json.dumps(request.as_json()))

    @cached_property
    def request(self) -> Request[Any]:
        return record_from(self.settings.encode(), pkgutil.resolve_name(self.method))

    @property
    def title(self) -> str:
        return self.request.title

    @property
    def is_long(self) -> bool:
        return self.request.is_slow

    @property
    def subject(self) -> str:
        comparison = self.request.comparison
        question = [comparison.describe()] if comparison.has_term else comparison.limits
        return ", ".join([*question, *self.request.settings_in_words])

    @property
    def page(self) -> str:
        return address_of(self.request)[0]

    @property
    def address(self) -> Query:
        request, query = self.request, address_of(self.request)[1]
        if isinstance(request, AlexNetRequest):
            # A page shows all trained images, one of them large, and without a preset it chooses its own.
            query.setdefault("preset", [str(request.preset)])
            query |= {"image": query.pop("stimuli")[:1]} if request.stimuli else {}
        return query

    def run(self, study: Study, report: Reporter) -> None:
        self.request.run(study, report)


@dataclass(frozen=True)
class ReportTask:
    main: CompareRequest
    names: tuple[str, ...]
    out: Path
    union: bool = False
    leading: RunTask | None = None
    other_runs: bool = False
    margin_px: float = 0
    is_long: ClassVar[bool] = False
    kind: Literal["report"] = "report"
    page: ClassVar[str] = "/export"
    title: ClassVar[str] = "Report"

    @property
    def subject(self) -> str:
        return f"{self.main.comparison.describe()}, in {self.out}"

    @property
    def address(self) -> Query:
        """The Export page's, as it was when it asked for this."""
        model = self.leading.address if self.leading else {}
        own = {"lead": model.pop("outcome", None), "roi": self.names, "union": self.union or None}
        margin = {"margin_px": self.margin_px or None}
        runs = {"runs": "all" if self.other_runs else None}
        # A model has the chosen levels among its filters.
        return (
            {key: value for key, value in model.items() if key != "where"}
            | address_of(self.main)[1]
            | as_query(own | margin | runs)
        )

    @property
    def question(self) -> str:
        """The same for reports that differ only in their settings or folder."""
        return digest(self.main.comparison, self.leading)

    @property
    def settings(self) -> dict[str, Any]:
        """Those that every method is given."""
        margin = {"margin_px": self.margin_px} if self.margin_px else {}
        return {"names": self.names, "union": self.union, **margin, **self.main.draws.as_arguments}

    def contents(self, study: Study) -> Contents:
        leading = [self.leading.request] if self.leading else []
        with suppress(GazediffError):  # A damaged mark is named where it is shown.
            leading += filter(None, [planned_test(study)])
        return contents_of(study, self.main.comparison, leading, self.settings, self.other_runs)

    def changed_since(self, study: Study, receipt: Receipt) -> list[str]:
        """The results are named only if nothing else explains them."""
        changed = [name for name, mark in self._basis(study).items() if receipt.basis.get(name) != mark]
        return changed or ([] if receipt.basis[_RESULTS] == self._results(study) else [_RESULTS])

    def _basis(self, study: Study) -> dict[str, str]:
        return basis_of(study) | {"the report's settings": digest(self.settings, self.other_runs)}

    def _results(self, study: Study) -> str:
        requests = self.contents(study).requests
        return digest(
            [(each.name, each.as_json(), each.is_slow and not each.stored(study)) for each in requests]
        )

    def run(self, study: Study, report: Reporter) -> None:
        basis = self._basis(study)  # First, so that a change during the build leaves it out of date.
        leading = self.leading.request if self.leading else None
        choices: dict[str, Any] = {"leading": leading, "other_runs": self.other_runs}
        write_report(study, self.main.comparison, self.out, report=report, **choices, **self.settings)
        basis[_RESULTS] = self._results(study)
        keep_receipt(study, self.question, Receipt(self.out, basis, written_files(self.out)))
