"""Marking a page's test as the planned one."""

from contextlib import suppress
from typing import Any

from dash import html

from analysis import GazediffError, HeatmapsRequest, Request, planned_test
from analysis.catalogue import method_at
from analysis.figures.exhibits.places import tests_of
from analysis.reporting.contents import identity_of
from analysis.reporting.planned import is_test
from dashboard.components.parts import action
from dashboard.state.view import View


def request_tested_on(view: View, page: str) -> Request[Any] | None:
    """The test that this page shows, if it shows one."""
    if (method := method_at(page, view.query)) is None or not view.factors:
        return None
    request: Request[Any] | None = view.request(method.request)
    if isinstance(request, HeatmapsRequest):
        request = tests_of(request)
    return request if request and is_test(request) else None


def plan_button(view: View, page: str) -> html.Button | None:
    with suppress(GazediffError):  # The page, or Export, says what is wrong.
        if (request := request_tested_on(view, page)) is None:
            return None
        planned = planned_test(view.study)
        if planned and identity_of(planned, view.study) == identity_of(request, view.study):
            return action("Planned ✓", "plan/remove", title="This is the planned test. Take the mark away")
        # The Overview opens with the planned test, so there "this" would be unclear.
        label = (
            f"Plan {'the overall test' if page == '/' else 'this'} instead" if planned else "Mark as planned"
        )
        return action(label, "plan/mark", title="Let this test lead the Overview and reports")
    return None
