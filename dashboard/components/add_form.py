"""Adding participants or sessions to the open study, with a preview, and taking an addition back."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Input, Output, State, callback, ctx, dcc, html, no_update

from analysis import GazediffError, Study
from analysis.importing.adding import addition_order, earlier_imports, read_addition
from analysis.importing.options import OPTIONS, SWITCHES
from analysis.study.additions import last_addition, last_undone
from analysis.study.changes import require_same_data
from dashboard.components.frame import redraw
from dashboard.components.import_preview import previewed
from dashboard.components.parts import Children, action, button, caption, columns, controls, problem, section
from dashboard.components.path_picker import browser, field_values, path_field, path_in
from dashboard.jobs.board import Board
from dashboard.jobs.tasks import AddTask
from dashboard.state.import_options import on_the_add_tab
from dashboard.state.seen import as_seen
from dashboard.state.view import View

_FIELDS = ("more", "more-design", "more-stimuli")
_BEFORE_PREVIEW = (
    "Choose files, or press Preview. What is new in them will show here, before anything is saved."
)


def add_form(study: Study) -> html.Div:
    def path(label: str, role: str, placeholder: str, *uploads: str) -> html.Div:
        return path_field(label, role, placeholder, *uploads, kept_as=study.fingerprint)

    files = section(
        "1. Files",
        path("New files", "more", "empty: look in the original folder again", "files", "folder"),
        path("Design table", "more-design", "empty: the study's own", "file"),
        path(OPTIONS["stimuli"].label, "more-stimuli", "only for images that are new", "files"),
        browser(),
        _skip_switch(study),
        caption("They are read as this study was. Trials that it has already are passed over."),
        controls(button("Preview", id="add-look")),
    )
    undo = redo = None
    if people := last_addition(study):
        undo = section(
            "The last addition",
            html.P(f"It brought data of {people}. Undoing it deletes nothing."),
            controls(action("Undo it", "addition/undo")),
        )
    if people := last_undone(study):
        redo = section(
            "The addition that was undone",
            html.P(f"It had data of {people}. You can put it back until you add anything else."),
            controls(action("Put it back", "addition/redo")),
        )
    preview = dcc.Loading(html.Div(caption(_BEFORE_PREVIEW), id="add-preview"), delay_show=400)
    save = section("3. Save", controls(button("Add", "primary", id="add-start")), html.Div(id="add-problem"))
    return columns(
        html.Div([files, undo, redo], className="import-form"), html.Div([section("2. Check", preview), save])
    )


def _skip_switch(study: Study) -> dbc.Switch:
    """Stays on if the study's import left faulty trials out, since its additions then do so too."""
    is_on = False
    with suppress(GazediffError):  # The preview says what is damaged.
        is_on = any(each.settings.skip_faulty for each in earlier_imports(study)[:1])
    label = SWITCHES["skip_faulty"].label
    return dbc.Switch(id={"option": "more-skip"}, label=label, value=is_on, disabled=is_on)


def _task() -> AddTask:
    files, design, stimuli = (path_in(field_values().get(role)) for role in _FIELDS)
    return AddTask(
        (files,) if files else (), design, stimuli, skip_faulty=bool(field_values().get("more-skip"))
    )


@callback(
    Output("add-preview", "children"),
    Input("add-look", "n_clicks"),
    *(Input({"option": role}, "value") for role in (*_FIELDS, "more-skip")),
    State({"option": ALL}, "value"),
    State({"upload": ALL}, "data"),
    State("url", "search"),
)
def _preview(*arguments: Any) -> Children:
    study, task = View.from_search(arguments[-1]).study, _task()
    is_asked_for = ctx.triggered_id in ("add-look", {"option": "more-skip"})
    if not (is_asked_for or task.files or task.design or task.stimuli):
        return [caption(_BEFORE_PREVIEW)]
    shown: Children = []
    try:
        with on_the_add_tab():
            addition = read_addition(study, addition_order(study, task.files, task.changes))
            shown += previewed(addition.study, is_addition=True)
            addition.check()
    except (GazediffError, OSError) as error:
        shown.insert(0, problem(str(error)))
    return shown


@callback(
    Output("add-problem", "children"),
    Input("add-start", "n_clicks"),
    State({"option": ALL}, "value"),
    State({"upload": ALL}, "data"),
    State("url", "search"),
    State("shown", "data"),
    prevent_initial_call=True,
)
def _add(clicks: int | None, _options: Any, _uploads: Any, search: str, shown: dict[str, Any]) -> Any:
    if not clicks:
        return no_update
    study = as_seen(View.from_search(search).study, shown.get("seen"))
    try:
        require_same_data(study)
    except GazediffError as error:
        return problem(str(error))
    Board.of(study).start(study, replace(_task(), made_on=study.seen.data))
    redraw()
    return None
