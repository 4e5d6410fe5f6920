"""The job that runs any request."""

import json
import pkgutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from analysis import Request, Study, write_report
from analysis._base.progress import Reporter
from analysis._base.records import record_from
from analysis.methods.decoding.compare import CompareRequest
from analysis.question.comparison import IDENTITY
from analysis.reporting.address import Query, address_of, query_of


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
        question = comparison.limits if comparison.factor == IDENTITY else [comparison.describe()]
        return ", ".join([*question, *self.request.settings_in_words])

    @property
    def page(self) -> str:
        return address_of(self.request)[0]

    @property
    def address(self) -> Query:
        return address_of(self.request)[1]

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
    is_long: ClassVar[bool] = False
    kind: Literal["report"] = "report"
    page: ClassVar[str] = "/export"
    title: ClassVar[str] = "Report"

    @property
    def subject(self) -> str:
        return f"{self.main.comparison.describe()}, in {self.out}"

    @property
    def address(self) -> Query:
        return query_of(self.main.comparison)

    @property
    def settings(self) -> dict[str, Any]:
        """Those that every method is given."""
        return {"names": self.names, "union": self.union, **self.main.draws.as_arguments}

    def run(self, study: Study, report: Reporter) -> None:
        leading = self.leading.request if self.leading else None
        choices: dict[str, Any] = {"leading": leading, "other_runs": self.other_runs}
        write_report(study, self.main.comparison, self.out, report=report, **choices, **self.settings)
