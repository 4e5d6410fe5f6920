"""Opening a study by its folder, and taking one off the Study menu. Neither needs the address's own study."""

from pathlib import Path
from typing import Any

from dash import Input, Output, State, callback, ctx, html, no_update

from analysis import GazediffError, open_study
from analysis.interface.figures import key_of
from analysis.interface.studies import SETTINGS_FILE
from dashboard.components import live
from dashboard.components.actions import Click, action, action_button, go, redraw
from dashboard.components.parts import Children, button, caption, controls, problem, section
from dashboard.components.path_picker import browser, path_field, path_in
from dashboard.state.catalog import current_catalog, forget, remember
from dashboard.state.view import View

_FIELD = {"option": "existing"}


def open_form() -> Children:
    return [
        section(
            "Open a study",
            path_field("Folder of the study", _FIELD["option"], f"the folder that holds its {SETTINGS_FILE}"),
            browser(),
            controls(button("Open", "primary", id="open-start")),
            html.Div(id="open-problem"),
        ),
        section(
            "Studies on the menu",
            live.result(_studies),
            caption("Taking a study off the menu leaves its folder as it is."),
        ),
    ]


def _studies(_view: View) -> html.Table:
    catalog, rows = current_catalog(), []
    names = catalog.names
    for key, folder in catalog.folders.items():
        name = html.A(names[key], href=f"/?study={key}") if key in names else "Gone or damaged"
        change = (
            "The server was started with it."
            if catalog.was_given(key)
            else action_button("Take off the menu", take_off_menu, study=key)
        )
        rows.append(html.Tr([html.Td(name), html.Td(str(folder), className="text-break"), html.Td(change)]))
    head = html.Thead(html.Tr([html.Th(title) for title in ("Study", "Folder", "")]))
    return html.Table([head, html.Tbody(rows)], className="table table-sm align-middle")


@action
def take_off_menu(click: Click, study: str) -> None:
    forget(study)
    if click.view.study_key == study:
        _leave(click.view, study=current_catalog().first_key, tab="open")


def _leave(view: View, **address: str) -> None:
    """One study's choices mean nothing in another."""
    go(**dict.fromkeys(view.query) | address)


def _study_folder(text: str | None) -> Path:
    """Refused unless the whole study opens."""
    if (path := path_in(text)) is None:
        raise GazediffError("Type or choose the study's folder.")
    folder = path.parent if path.name == SETTINGS_FILE else path
    if not folder.exists():
        raise GazediffError(f"There is no folder {folder}.")
    if not folder.is_dir():
        raise GazediffError(f"{folder} is a file. Choose the folder that holds the study's {SETTINGS_FILE}.")
    open_study(folder)
    return folder


@callback(
    Output("open-problem", "children"),
    Input("open-start", "n_clicks"),
    Input(_FIELD, "n_submit"),
    State(_FIELD, "value"),
    State("url", "search"),
    prevent_initial_call=True,
)
def _open(_clicks: int | None, _submits: int | None, text: str | None, search: str | None) -> Any:
    if not ctx.triggered[0]["value"]:
        return no_update
    try:
        remember(folder := _study_folder(text))
    except (GazediffError, OSError) as error:
        return problem(str(error))
    _leave(View.from_search(search), page="/", study=key_of(folder))
    redraw()
    return None
