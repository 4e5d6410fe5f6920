"""Adding participants or sessions to the open study, with a preview, and taking an addition back."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Input, Output, State, callback, ctx, dcc, html, no_update

from analysis import GazediffError, Study, redo_addition, undo_addition
from analysis.interface.importing import OPTIONS, SWITCHES, addition_order, earlier_imports, read_addition
from analysis.interface.studies import last_addition, last_undone, require_same_data
from analysis.interface.words import OTHER_NAMES
from dashboard.components import live
from dashboard.components.actions import Click, action, action_button, redraw
from dashboard.components.import_preview import previewed
from dashboard.components.parts import Children, button, caption, columns, controls, field, problem, section
from dashboard.components.path_picker import browser, field_values, path_field, path_in
from dashboard.jobs.board import Board
from dashboard.jobs.tasks import AddTask
from dashboard.state.import_options import on_the_add_tab, other_names_in
from dashboard.state.seen import as_seen
from dashboard.state.view import View

_PATHS = ("files", "design", "stimuli")
_WAYS = ("columns", "file_names", *SWITCHES)
_BEFORE_PREVIEW = (
    "Choose files, or press Preview. What is new in them will show here, before anything is saved."
)


def add_form(study: Study, kept_as: str) -> html.Div:
    """The browser keeps what is filled in under `kept_as`, for as long as its tab is open."""
    path = partial(path_field, kept_as=kept_as)
    files = section(
        "1. Files",
        path("New files", "more-files", "empty: the original folder", "files", "folder"),
        path("Design table", "more-design", "empty: the study's own", "file"),
        path(OPTIONS["stimuli"].label, "more-stimuli", "only for images that are new", "files"),
        browser(),
        _other_ways(study, kept_as),
        caption("They are read as this study was. Trials that it has already are passed over."),
        controls(button("Preview", id="add-look")),
    )
    preview = dcc.Loading(html.Div(caption(_BEFORE_PREVIEW), id="add-preview"), delay_show=400)
    # A preview holds only for the data that it was compared with.
    data = live.control(lambda view: dcc.Store(id="add-to", data=view.study.seen.data))
    save = section("3. Save", controls(button("Add", "primary", id="add-start")), html.Div(id="add-problem"))
    return columns(
        html.Div([files, live.result(_undoing)], className="import-form"),
        html.Div([section("2. Check", preview, data), save]),
    )


def _undoing(view: View) -> Children:
    undo = redo = None
    if people := last_addition(view.study):
        undo = section(
            "The last addition",
            html.P(f"It brought data of {people}. Undoing it deletes nothing."),
            controls(action_button("Undo it", undo_last)),
        )
    if people := last_undone(view.study):
        redo = section(
            "The addition that was undone",
            html.P(f"It had data of {people}. You can put it back until you add anything else."),
            controls(action_button("Put it back", put_back)),
        )
    return [undo, redo]


@action
def undo_last(click: Click) -> None:
    undo_addition(click.study)


@action
def put_back(click: Click) -> None:
    redo_addition(click.study)


def _switches(study: Study, **kept: Any) -> dict[str, dbc.Switch]:
    """A switch that was on for the study's import stays on for its additions."""
    were_on = []
    with suppress(GazediffError):  # The preview says what is damaged.
        were_on = [
            name for first in earlier_imports(study)[:1] for name in SWITCHES if getattr(first.settings, name)
        ]
    return {
        name: dbc.Switch(
            id=_field(name), label=each.label, value=name in were_on, disabled=name in were_on, **kept
        )
        for name, each in SWITCHES.items()
    }


def _other_ways(study: Study, kept_as: str) -> html.Details:
    kept: dict[str, Any] = {"persistence": kept_as, "persistence_type": "session"}

    def typed(label: str, name: str, placeholder: str) -> html.Label:
        return field(
            label, dbc.Input(id=_field(name), placeholder=placeholder, debounce=True, size="sm", **kept)
        )

    return html.Details(
        [
            html.Summary("Columns, names and faults, if the preview needs it"),
            controls(
                typed(OTHER_NAMES, "columns", "x=gaze_x; y=gaze_y"),
                typed(OPTIONS["file_names"].label, "file_names", "rec_{participant}"),
            ),
            *_switches(study, **kept).values(),
        ]
    )


def _field(name: str) -> dict[str, str]:
    return {"option": f"more-{name}"}


def _task() -> AddTask:
    values = {role.removeprefix("more-"): value for role, value in field_values().items()}
    files, design, stimuli = (path_in(values.get(name)) for name in _PATHS)
    return AddTask(
        (files,) if files else (),
        design,
        stimuli,
        switches=tuple(name for name in SWITCHES if values.get(name)),
        file_names=(values.get("file_names") or "").strip(),
        columns=other_names_in(values.get("columns")),
    )


@callback(
    Output("add-preview", "children"),
    Input("add-look", "n_clicks"),
    Input("add-to", "data"),
    *(Input(_field(name), "value") for name in (*_PATHS, *_WAYS)),
    State({"option": ALL}, "value"),
    State({"upload": ALL}, "data"),
    State("url", "search"),
)
def _preview(*arguments: Any) -> Children:
    has_paths = any(field_values().get(f"more-{name}") for name in _PATHS)
    is_asked_for = ctx.triggered_id in ("add-look", *map(_field, _WAYS))
    if ctx.triggered_id == "add-to" or not (is_asked_for or has_paths):
        return [caption(_BEFORE_PREVIEW)]
    shown: Children = []
    try:
        study, task = View.from_search(arguments[-1]).study, _task()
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
    State({"shown": ALL}, "data"),
    prevent_initial_call=True,
)
def _add(clicks: int | None, _options: Any, _uploads: Any, search: str, shown: list[dict[str, Any]]) -> Any:
    if not clicks:
        return no_update
    try:
        study = as_seen(View.from_search(search).study, shown[0]["seen"])
        require_same_data(study)
        task = replace(_task(), made_on=study.seen.data)
    except (GazediffError, OSError) as error:
        return problem(str(error))
    Board.of(study).start(study, task)
    redraw()
    return None
