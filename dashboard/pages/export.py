"""The pins, presenting them, the planned test, and building a report."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import dash_bootstrap_components as dbc
from dash import Input, State, callback, html

from analysis import CompareRequest, GazediffError, ModelRequest, RoiRequest, planned_test
from analysis._base.words import counted
from analysis.figures.theme import as_json
from analysis.methods.model.outcomes import outcome_names
from analysis.reporting.abstract import name_of
from analysis.reporting.contents import contents_of
from analysis.reporting.folder import file_stem
from analysis.reporting.pins import MAX_NOTE_CHARS, Pins, pins_of
from analysis.reporting.report import usual_comparison
from dashboard.components import frame
from dashboard.components.choices import menu, setter, several, toggle
from dashboard.components.job_card import job_card
from dashboard.components.parts import (
    Children,
    action,
    answer,
    bullets,
    button,
    caption,
    controls,
    form,
    link_button,
    marks,
    problem,
    section,
)
from dashboard.components.path_picker import browser, path_field, path_in
from dashboard.jobs.board import Board
from dashboard.jobs.tasks import ReportTask, RunTask
from dashboard.state.view import View

_CONTENTS = (
    "A paper's method and results, with tables and figures: for Word, as text, and as a page that opens offline.",
    "A PowerPoint deck of the pins or, without any, of the main findings.",
    "Figures as SVG, PDF and 300 dpi PNG, at journal column widths.",
    "Tidy CSV tables, and a script that reproduces the numbers.",
)
_DOWNLOADS = {
    "methods_and_results.docx": "Download the paper (.docx)",
    "slides.pptx": "The deck (.pptx)",
    "report.html": "The page (.html)",
    "report.zip": "Everything (.zip)",
}


def _usual_folder(view: View) -> Path:
    parent = Path.cwd() / "data" if Path("data").is_dir() else Path.cwd()
    return parent / f"{file_stem(view.study.name)}-report"


def body(view: View) -> Children:
    pins = pins_of(view.study)
    present = setter(
        "Present",
        {"pin": 1},
        kind="primary present-start",
        disabled=all(each.lack(view.study) for each in pins),
    )
    keys = caption(
        "While presenting, the left and right arrows step, and Escape ends. Up and down move a slide's ROI margin."
    )
    return [
        answer(
            f"{counted(len(pins), 'view')} pinned." if pins else "Nothing is pinned yet.",
            "Pin a view with the button at the top right of its page.",
        ),
        section("Pins", *(_row(view, pins, place) for place in range(len(pins))), controls(present), keys)
        if pins
        else None,
        _planned(view) if view.factors else None,
        _report(view) if view.factors else None,
    ]


def _planned(view: View) -> html.Section:
    remove = action("Take the mark away", "plan/remove")
    try:
        planned = planned_test(view.study)
    except GazediffError as error:
        return section("The planned test", problem(str(error)), controls(remove))
    if planned is None:
        advice = (
            "None is marked. If you planned one, open its page and press “Mark as planned”. It then leads."
        )
        return section("The planned test", caption(advice))
    return section("The planned test", controls(html.A(name_of(planned), href=view.link_to(planned)), remove))


def _move(label: str, title: str, pair: Pins) -> html.Button:
    if len(pair) < 2:
        return button(label, title=title, disabled=True)
    return action(label, "pins/move", title=title, upper=pair[0].id, lower=pair[1].id)


def _row(view: View, pins: Pins, place: int) -> html.Div:
    pin, number = pins[place], place + 1
    page, lack = frame.PAGES.get(pin.page), pin.lack(view.study)
    image = f" of {View(pin.settings).get('image')}" if page and page.with_image else ""
    link = html.A(
        f"{number}. {page.name if page else pin.page}{image}", href=view.in_this_study(pin.page, pin.settings)
    )
    warning: Children = [
        html.Span("No result", className="verdict"),
        f" {lack} It is left out of the slides.",
    ]
    note = dbc.Input(
        name="note",
        value=pin.note,
        placeholder="Note",
        maxlength=MAX_NOTE_CHARS,
        size="sm",
        autocomplete="off",
    )
    return form(
        html.Div(
            [link, caption(pin.scope(view.study)), html.P(warning, className="caption") if lack else None]
        ),
        html.Label(
            [html.Span("Note", className="visually-hidden"), note],
            **marks(saves="pins/note", content=as_json({"pin": pin.id})),
        ),
        _move("↑", "Move up", pins[: place + 1][-2:]),
        _move("↓", "Move down", pins[place : place + 2]),
        action("Remove", "pins/remove", pin=pin.id),
        kind="pin",
    )


def _report(view: View) -> html.Section:
    task = _task(view, _usual_folder(view))
    model = f"‘{name_of(task.leading.request)}’, and then of " if task.leading else ""
    return section(
        f"A report of {model}{task.main.comparison.describe()}",
        bullets(_CONTENTS),
        caption(
            "It holds the current results and the pins. It runs every quick method, and starts no training. "
            "Every figure and table also downloads from its own page."
        ),
        _model_fields(view),
        _other_runs(view, task),
        path_field("Folder", "report", str(task.out)),
        browser(),
        controls(button("Build the report", "primary", id="report-start")),
        *_latest(view, task),
    )


def _other_runs(view: View, task: ReportTask) -> html.Div | None:
    leading = [task.leading.request] if task.leading else []
    with suppress(GazediffError):  # The section above says what is wrong.
        leading += filter(None, [planned_test(view.study)])
    contents = contents_of(view.study, task.main.comparison, leading, task.settings, with_other_runs=False)
    if not contents.other_runs:
        return None
    label = f"{counted(len(contents.other_runs), 'other run')} of this comparison, with other settings"
    return controls(
        toggle(label, "runs", {"count": "Only count them", "all": "Report them"}, view.get("runs", "count"))
    )


def _model_fields(view: View) -> html.Div:
    """They share the address's keys with the Model page, which has the other settings."""
    outcomes = {"": "No model"} | outcome_names(view.study)
    outcome = menu("Lead with a model of", "outcome", outcomes, view.get("outcome"), "wide")
    if not view.get("outcome"):
        return controls(outcome)
    factors = {name: name for name in view.factors if name != view.get("outcome")}
    return controls(outcome, several(view, "Its factors", "factors", factors))


def _task(view: View, folder: Path) -> ReportTask:
    main, rois = view.request(CompareRequest), view.request(RoiRequest)
    model = view.request(ModelRequest) if view.get("outcome") else None
    if model and not view.query.keys() & {"by", "slope", "a"}:
        main = replace(
            main, comparison=replace(main.comparison, factor=usual_comparison(view.study, model).factor)
        )
    leading = RunTask.of(model) if model else None
    return ReportTask(main, rois.names, folder, rois.union, leading, other_runs=view.get("runs") == "all")


def _latest(view: View, asked: ReportTask) -> Children:
    """Of this comparison, and this model."""
    reports = (
        job
        for job in Board.of(view.study).jobs()
        if isinstance(task := job.order.task, ReportTask)
        and (task.main.comparison, task.leading) == (asked.main.comparison, asked.leading)
    )
    job = next(reports, None)
    if job is None or job.status.state != "done":
        return [job and job_card(view, job)]
    links = [
        link_button(label, view.in_this_study(f"/report/{job.id}/{name}", {}), download=name)
        for name, label in _DOWNLOADS.items()
    ]
    changed = (
        "" if job.order.fingerprint == view.study.fingerprint else " The study's data have changed since."
    )
    return [caption(f"The last report: {job.order.task.subject}.{changed}"), controls(*links)]


@callback(
    Input("report-start", "n_clicks"),
    State({"option": "report"}, "value"),
    State("url", "search"),
    prevent_initial_call=True,
)
def _build(clicks: int | None, folder: str | None, search: str) -> None:
    if clicks:
        view = View.from_search(search)
        Board.of(view.study).start(view.study, _task(view, path_in(folder) or _usual_folder(view)))
        frame.redraw()


frame.PAGES["/export"] = frame.Page("Export", body, with_image=False)
