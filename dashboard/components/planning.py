"""Marking a page's test as the planned one."""

from contextlib import suppress
from typing import Any

from dash import html

from analysis import GazediffError, HeatmapsRequest, Request, mark_planned, planned_test
from analysis.interface.figures import method_at, tests_of
from analysis.interface.reports import identity_of, is_test
from analysis.interface.rois import rois_vary_by_trial
from dashboard.components.actions import Click, action, action_button
from dashboard.state.view import View


def request_tested_on(view: View) -> Request[Any] | None:
    """The test that this page shows, if it shows one."""
    method = method_at(view.page, view.query, view.has_term)
    if method is None or not method.request.serves(view.has_term):
        return None
    request: Request[Any] | None = view.request(method.request)
    if isinstance(request, HeatmapsRequest):
        request = tests_of(request)
    return request if request and is_test(request) else None


@action
def mark(click: Click) -> None:
    if (request := request_tested_on(click.view)) is None:
        raise GazediffError("This view shows no test, so it cannot be the planned one.")
    mark_planned(click.study, request)


@action
def take_mark_away(click: Click) -> None:
    mark_planned(click.study, None)


def plan_button(view: View) -> html.Button | None:
    with suppress(GazediffError):  # The page, or Export, says what is wrong.
        if (request := request_tested_on(view)) is None:
            return None
        planned = planned_test(view.study)
        if planned and identity_of(planned, view.study) == identity_of(request, view.study):
            return action_button(
                "Planned ✓", take_mark_away, title="This is the planned test. Take the mark away"
            )
        # The Overview may open with another test, so there "this" would be unclear.
        this = "the overall test" if view.page == "/" else "this"
        if planned:
            label = f"Plan {this} instead"
        else:
            label = (
                f"Plan {this}" if view.page == "/" and rois_vary_by_trial(view.study) else "Mark as planned"
            )
        return action_button(label, mark, title="Let this test lead the Overview and reports")
    return None
