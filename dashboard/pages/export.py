"""The pins, presenting them, the planned test, and building a report."""

from pathlib import Path

from dash import Input, Output, State, callback, html

from analysis import CompareRequest, GazediffError, MeasuresRequest, ModelRequest, planned_test
from analysis.interface.methods import listed_names, outcome_names
from analysis.interface.reports import Pin, file_stem, name_of, pins_of
from analysis.interface.words import counted, joined
from dashboard.components import live
from dashboard.components.actions import action_button, complain, redraw
from dashboard.components.choices import menu, setter, several, toggle
from dashboard.components.frame import PAGES, Page, add_page
from dashboard.components.job_card import job_card
from dashboard.components.parts import (
    Children,
    answer,
    bullets,
    button,
    caption,
    controls,
    link_button,
    panel,
    problem,
    section,
)
from dashboard.components.path_picker import browser, path_field, path_in
from dashboard.components.pin_list import TYPED_NOTES, pin_row, save_typed_notes
from dashboard.components.planning import take_mark_away
from dashboard.jobs.board import Board
from dashboard.jobs.receipts import last_receipt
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
_KEYS = "While presenting, the left and right arrows step, and Escape ends. Up and down move a slide's ROI margin."


def _count(view: View) -> html.Div:
    pins = pins_of(view.study)
    return answer(
        f"{counted(len(pins), 'view')} pinned." if pins else "Nothing is pinned yet.",
        "Pin a view with the button at the top right of its page.",
    )


def _pins(view: View) -> html.Section | None:
    if not (pins := pins_of(view.study)):
        return None
    rows = [pin_row(view, pins, place, _name_of_pin(pin)) for place, pin in enumerate(pins)]
    is_empty = all(each.lack(view.study) for each in pins)
    present = setter("Present", {"pin": 1}, kind="primary present-start", disabled=is_empty)
    return section("Pins", html.Div(rows), controls(present), caption(_KEYS))


def _name_of_pin(pin: Pin) -> str:
    if (page := PAGES.get(pin.page)) is None:
        return pin.page
    return f"{page.name} of {View(pin.settings).get('image')}" if page.with_image else page.name


def _planned(view: View) -> html.Section:
    remove = action_button("Take the mark away", take_mark_away)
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


def _usual_folder(view: View) -> Path:
    parent = Path.cwd() / "data" if Path("data").is_dir() else Path.cwd()
    return parent / f"{file_stem(view.study.name)}-report"


def report_task(view: View, folder: Path | None = None) -> ReportTask:
    """A model leads only if `lead` asks for it, since `outcome` follows the links from the Model page."""
    rois = view.request(MeasuresRequest)
    model = view.at(outcome=view.get("lead")).request(ModelRequest) if view.get("lead") else None
    return ReportTask(
        view.request(CompareRequest),
        rois.names,
        folder or _usual_folder(view),
        rois.union,
        RunTask.of(model) if model else None,
        other_runs=view.get("runs") == "all",
        margin_px=rois.margin_px,
    )


def _subject(view: View) -> Children:
    """With the settings that came along from other pages."""
    task = report_task(view)
    model = f"‘{name_of(task.leading.request)}’, and then of " if task.leading else ""
    rois = joined(list(task.names), len(task.names)) if task.names else "all"
    together = ", taken together" if task.union else ""
    margin = f", with a margin of {task.margin_px:g} px" if task.margin_px else ""
    use_all = setter("Use all ROIs as drawn, each apart", {"roi": None, "union": None, "margin_px": None})
    return [
        html.H2(f"A report of {model}{task.main.comparison.describe()}"),
        controls(caption(f"Its ROIs: {rois}{together}{margin}."), use_all)
        if task.names or together or margin
        else None,
    ]


def _lead(view: View) -> html.Label:
    labels = outcome_names(view.study)
    outcomes = {"": "No model"} | {
        name: labels[name] for name in listed_names(view.study, labels, [view.get("lead")])
    }
    return menu("Lead with a model of", "lead", outcomes, view.get("lead"), "wide")


def _factors(view: View) -> html.Div | None:
    """The model's other settings are the Model page's."""
    factors = [name for name in view.factors if name != view.get("lead")]
    return (
        several("Its factors", "factors", factors, view.query.get("factors", []))
        if view.get("lead")
        else None
    )


def _other_runs(view: View) -> html.Div | None:
    if not (runs := report_task(view).contents(view.study).other_runs):
        return None
    label = f"{counted(len(runs), 'other run')} of this comparison, with other settings"
    return toggle(
        label, "runs", {"count": "Only count them", "all": "Report them"}, view.get("runs", "count")
    )


def _job(view: View) -> html.Div | None:
    """The newest of this comparison and this model, unless it ended well."""
    question = report_task(view).question
    for job in Board.of(view.study).jobs():
        if isinstance(job.order.task, ReportTask) and job.order.task.question == question:
            return None if job.status.state == "done" else job_card(view, job)
    return None


def last_report(view: View) -> Children:
    """The last of this comparison and this model that was finished, whatever has failed since."""
    task = report_task(view)
    if (receipt := last_receipt(view.study, task.question)) is None:
        return []
    if not receipt.is_in_folder:
        return [caption(f"The last report of this, in {receipt.folder}, has been replaced or deleted since.")]
    changed = task.changed_since(view.study, receipt)
    outdated: Children = [
        html.Span("Out of date", className="verdict"),
        f" Changed since: {'; '.join(changed)}.",
    ]
    links = [
        link_button(label, view.in_this_study(f"/report/{receipt.id}/{name}", {}), download=name)
        for name, label in _DOWNLOADS.items()
    ]
    return [
        caption(f"The last report: {task.main.comparison.describe()}, in {receipt.folder}."),
        html.P(outdated, className="caption outdated") if changed else None,
        controls(*links),
    ]


def _report(view: View) -> Children:
    holds = (
        "It holds the planned test first, the current results and the pins. It runs every quick method, and starts "
        "no training. Every figure and table also downloads from its own page."
    )
    return [
        live.result(_planned),
        panel(
            live.result(_subject),
            bullets(_CONTENTS),
            caption(holds),
            controls(_lead, _factors, _other_runs),
            path_field("Folder", "report", str(_usual_folder(view)), kept_as=view.study_key),
            browser(),
            controls(button("Build the report", "once primary", id="report-start")),
            live.result(_job),
            live.result(last_report),
        ),
    ]


@callback(
    Input("report-start", "n_clicks"),
    State({"option": "report"}, "value"),
    State("url", "search"),
    State(TYPED_NOTES, "value"),
    running=[(Output("report-start", "disabled"), True, False)],
    prevent_initial_call=True,
)
def _build(clicks: int | None, folder: str | None, search: str, notes: str | None) -> None:
    if not clicks:
        return
    try:
        save_typed_notes(notes)
        view = View.from_search(search, "/export")
        Board.of(view.study).start(view.study, report_task(view, path_in(folder)))
    except (GazediffError, OSError) as error:
        complain(str(error))
    else:
        complain("")
    redraw()


_LAYOUT = [live.result(_count), live.result(_pins), live.layout(_report)]
add_page(Page("/export", "Export", _LAYOUT, question="At hand", place=2, with_image=False))
