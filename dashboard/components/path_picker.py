"""Choosing files or a folder on this computer: by typing, by browsing, or by uploading."""

from pathlib import Path
from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Input, Output, State, callback, ctx, dcc, html, no_update, set_props

from analysis.interface.words import natural_order
from dashboard.components.parts import button, caption, group, marks
from dashboard.state.paths import typed_path
from dashboard.state.uploads import uploaded_path

_MOST_ENTRIES = 500
_UPLOADS = {"file": "Upload", "files": "Upload files", "folder": "Upload a folder"}


def path_field(
    label: str, role: str, placeholder: str, *uploads: str, kept_as: str | None = None
) -> html.Div:
    """It belongs in a layout. With `kept_as`, what is typed also outlasts a reload or a visit to another page."""
    text = dbc.Input(
        id={"option": role},
        placeholder=placeholder,
        debounce=True,
        size="sm",
        persistence=kept_as,
        persistence_type="session",
    )
    buttons: list[Any] = [button("Browse", id={"browse": role})]
    for kind in uploads:
        buttons.append(button(_UPLOADS[kind], **marks(upload=role, kind=kind)))
    return group(label, text, *buttons, dcc.Store(id={"upload": role}, storage_type="session"), kind="path")


def field_values() -> dict[str, Any]:
    """In a callback that takes the `option` fields and the `upload` stores: each field's value by its role.

    An upload's name is replaced by its path.
    """
    controls = [
        each for part in (*ctx.inputs_list, *ctx.states_list) if isinstance(part, list) for each in part
    ]
    values = {each["id"]["option"]: each.get("value") for each in controls if "option" in each["id"]}
    for store in (each for each in controls if "upload" in each["id"]):
        role, upload = store["id"]["upload"], store.get("value")
        if upload and upload["label"] == values.get(role):
            values[role] = str(uploaded_path(upload["batch"], upload["name"]))
    return values


def path_in(text: str | None) -> Path | None:
    return typed_path(text).resolve() if text and text.strip() else None


def browser() -> html.Div:
    footer = dbc.ModalFooter(button("Use this folder", "primary", id="browse-use"))
    modal = dbc.Modal(
        [dbc.ModalHeader(id="browse-title"), dbc.ModalBody(id="browse-list"), footer],
        id="browse",
        scrollable=True,
        fade=False,
    )
    return html.Div(
        [modal, dcc.Store(id="browse-at"), html.P(id="upload-status", className="caption", role="status")]
    )


def _listing(folder: Path) -> list[Any]:
    def entry(label: str, path: Path) -> html.Button:
        return html.Button(
            label, id={"listed": str(path)}, className="list-group-item list-group-item-action"
        )

    entries: list[Any] = [entry("↑ Up", folder.parent)]
    try:
        found = sorted(
            (path for path in folder.iterdir() if not path.name.startswith(".")),
            key=lambda path: (not path.is_dir(), natural_order(path.name)),
        )
    except OSError as error:
        return [*entries, caption(f"This folder cannot be opened: {error.strerror}.")]
    entries += [
        entry(f"{path.name}/" if path.is_dir() else path.name, path) for path in found[:_MOST_ENTRIES]
    ]
    return [
        html.Div(entries, className="list-group"),
        caption("Type a path to reach the rest.") if len(found) > _MOST_ENTRIES else None,
    ]


@callback(
    Output("browse", "is_open"),
    Output("browse-title", "children"),
    Output("browse-list", "children"),
    Output("browse-at", "data"),
    Input({"browse": ALL}, "n_clicks"),
    Input({"listed": ALL}, "n_clicks"),
    Input("browse-use", "n_clicks"),
    State("browse-at", "data"),
    prevent_initial_call=True,
)
def _browse(_open: Any, _entry: Any, _use: Any, at: dict[str, str] | None) -> tuple[Any, ...]:
    pressed: Any = ctx.triggered_id
    if not pressed or not ctx.triggered[0]["value"]:
        return (no_update,) * 4
    at = at or {"folder": str(Path.cwd())}
    if pressed == "browse-use" or ("listed" in pressed and not Path(pressed["listed"]).is_dir()):
        set_props(
            {"option": at["role"]}, {"value": at["folder"] if pressed == "browse-use" else pressed["listed"]}
        )
        return False, no_update, no_update, at
    at = at | ({"role": pressed["browse"]} if "browse" in pressed else {"folder": pressed["listed"]})
    return True, at["folder"], _listing(Path(at["folder"])), at
