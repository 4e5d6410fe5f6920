"""Check my design: false alarms on these data, and power."""

from typing import Any

from dash import html

from analysis import AlarmsRequest, PowerRequest, Request
from analysis.interface.figures import Exhibit, exhibit_of, picture_url, place_figure
from dashboard.components import live
from dashboard.components.actions import Click, action, action_button
from dashboard.components.choices import toggle
from dashboard.components.figures import figures_of, graph
from dashboard.components.frame import Page, add_page
from dashboard.components.parts import Children, answer, bullets, caption, columns, controls, panel, section
from dashboard.components.results import offer
from dashboard.components.settings import setting
from dashboard.jobs.board import Board
from dashboard.jobs.tasks import RunTask
from dashboard.state.view import View, once

_CHECKS = {"alarms": "False alarms", "power": "Power"}


def _is_power(view: View) -> bool:
    return view.get("check") == "power"


def _request(view: View) -> Request[Any]:
    return view.request(PowerRequest) if _is_power(view) else view.request(AlarmsRequest)


@action
def start_check(click: Click) -> None:
    study, request = click.view.study, _request(click.view)
    if request.stored(study) is None:  # This also refuses a place that is off the image.
        Board.of(study).start(study, RunTask.of(request))


@once
def _result(view: View) -> Any:
    return _request(view).stored(view.study)


@once
def _exhibit(view: View) -> Exhibit:
    return exhibit_of(_result(view), view.look)


def _answer(view: View) -> html.Div:
    if _result(view):
        return answer(_exhibit(view).title, _exhibit(view).detail)
    if _is_power(view):
        level = view.selection.term.cells[0]
        return answer(
            "What size of effect would this study have found?",
            f"Click a place, and choose what share of the fixations shift there with {level}.",
        )
    return answer(
        "How often would each method find an effect here that is not there?",
        f"The labels are shuffled {view.request(AlarmsRequest).runs} times, and every method is run on each.",
    )


def _outcome(view: View) -> Any:
    if _result(view):
        return [figures_of(_exhibit(view)), caption(_exhibit(view).caption)]
    label = "Simulate power" if _is_power(view) else "Count false alarms"
    return offer(view, _request(view), label, action_button(label, start_check, "primary"))


def _place(view: View) -> Any:
    if not _is_power(view):
        return None
    effect, stimulus = view.request(PowerRequest).effect(view.study), view.stimulus
    place = place_figure(effect, stimulus, view.study.degree_px(stimulus), picture_url(view.study, stimulus))
    sections: Children = [
        section(
            "The planted effect",
            graph(place, "check-place", picks_place=True),
            caption(f"At x = {effect.x_px:g}, y = {effect.y_px:g}. Click the picture to move it."),
        ),
        live.result(
            lambda view: _result(view) and section("How this was simulated", bullets(_result(view).account))
        ),
    ]
    return columns(*sections)


add_page(
    Page(
        "/check",
        "Check design",
        [
            live.result(_answer),
            panel(
                controls(
                    lambda view: toggle("Check", "check", _CHECKS, "power" if _is_power(view) else "alarms"),
                    *(
                        setting(PowerRequest, name, applies=_is_power)
                        for name in ("effect_percent", "x_px", "y_px")
                    ),
                ),
                live.result(_outcome),
            ),
            live.result(_place),
        ],
        question="Can I trust it?",
        place=2,
        needs_term=True,
        terms=("False alarm", "Power", "As published"),
    )
)
