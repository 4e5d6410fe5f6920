"""The one test that the user planned, saved in the study."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from analysis._base.errors import GazediffError
from analysis._base.records import read_record, record_bytes, record_from
from analysis.catalogue import METHODS
from analysis.checking.false_alarms import AlarmsRequest
from analysis.checking.power import PowerRequest
from analysis.methods.arrivals import ArrivalsRequest
from analysis.methods.describing.over_time import RoiSharesRequest
from analysis.methods.describing.paths import PathsRequest
from analysis.methods.heatmaps import HeatmapsRequest
from analysis.methods.kinds.request import MeanContentRequest
from analysis.methods.saccades import SaccadesRequest
from analysis.methods.summary import SummaryRequest
from analysis.pipeline.request import Request
from analysis.question.comparison import IDENTITY
from analysis.question.selection import select
from analysis.study.changes import SavedFile, change
from analysis.study.model import Study
from analysis.study.seen import PLANNED_FILE

# It stays bytes, so that the mark can be taken away even if the file is damaged.
PLANNED: SavedFile[bytes | None] = SavedFile(
    name=PLANNED_FILE,
    empty=None,
    parse=lambda content: content,
    to_bytes=lambda content: content,
    things=lambda content: {} if content is None else {"the planned test": content},
)


@dataclass(frozen=True)
class _Saved:
    method: str
    settings: dict[str, Any]


def is_test(request: Request[Any]) -> bool:
    """The others describe the data, or check the design."""
    return not isinstance(
        request,
        SummaryRequest
        | HeatmapsRequest
        | PathsRequest
        | RoiSharesRequest
        | ArrivalsRequest
        | SaccadesRequest
        | MeanContentRequest
        | AlarmsRequest
        | PowerRequest,
    )


def mark_planned(study: Study, request: Request[Any] | None) -> None:
    """Make one test the study's planned test, in place of any other. It then leads the Overview and every report.

    Parameters
    ----------
    study
        A saved study.
    request
        The request of any test, which is not run here. None takes the mark away.

    Examples
    --------
    >>> copy = save_study(study, "copy")
    >>> mark_planned(copy, MeasuresRequest(comparison=comparison, only=["dwell_ms"]))
    >>> planned_test(copy).only
    ('dwell_ms',)
    """
    if study.folder is None:
        raise GazediffError("Save the study before marking a test as planned.")
    content = None if request is None else record_bytes(_saved(study, request))
    change(study, PLANNED, lambda _: content)


def _saved(study: Study, request: Request[Any]) -> _Saved:
    if not isinstance(request, Request):
        raise GazediffError(
            f"A planned test is a request, such as a result's `request`, not a {type(request).__name__}."
        )
    if not is_test(request):
        raise GazediffError(f"'{request.title}' is not a test, so it cannot be the planned one.")
    # A slip is refused now, not when the report is written.
    request.require_term()
    request.completed(study)
    if request.comparison.factor != IDENTITY:
        select(study, request.comparison)
    return _Saved(request.name, request.as_json())


def planned_test(study: Study) -> Request[Any] | None:
    """Give back the test that `mark_planned` saved.

    Parameters
    ----------
    study
        The study.

    Returns
    -------
    Request or None
        The planned test's request, or None if there is none.

    Examples
    --------
    >>> print(planned_test(study))
    None
    """
    if study.folder is None or not (study.folder / PLANNED_FILE).exists():
        return None
    kinds = {each.request.name: each.request for each in METHODS}
    if (saved := read_record(study.folder / PLANNED_FILE, _Saved)) and saved.method in kinds:
        with suppress(ValueError):
            return record_from(json.dumps(saved.settings).encode(), kinds[saved.method])
    raise GazediffError(f"The study's {PLANNED_FILE} is damaged. Delete it, and mark the test again.")
