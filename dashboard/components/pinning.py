"""The bar's Pin button, and the dialog that asks for the slide's note."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import Input, Output, State, callback, clientside_callback, html, set_props

from analysis import GazediffError
from analysis.interface.addresses import request_at
from analysis.interface.figures import exhibit_of, method_at
from analysis.interface.reports import MAX_NOTE_CHARS, add_pin
from dashboard.components.parts import Children, button, field
from dashboard.jobs.running import run_or_start, unfinished_job
from dashboard.state.seen import as_seen
from dashboard.state.view import View


def pin_button(view: View) -> Children | None:
    method = method_at(view.page, view.query, view.has_term)
    if method is None or not method.request.serves(view.has_term):
        return None
    return [
        dbc.Alert(id="pinned", is_open=False, duration=4_000, fade=False, color="success"),
        button("Pin", id="pin", title="Keep this view for presenting"),
    ]


def pin_dialog() -> dbc.Modal:
    """The backdrop takes no click, since the second of a double click on Pin would land there."""
    note = dbc.Textarea(id="pin-note", value="", maxlength=MAX_NOTE_CHARS, rows=3, autofocus=True)
    body = [field("Note for the slide", note), html.P(id="pin-problem", role="alert")]
    buttons = [button("Cancel", id="pin-cancel"), button("Pin this view", "once primary", id="pin-save")]
    return dbc.Modal(
        [dbc.ModalBody(body), dbc.ModalFooter(buttons)],
        id="pin-dialog",
        class_name="pin-dialog",
        backdrop="static",
        centered=True,
        fade=False,
    )


def pin_view(view: View, note: str) -> int:
    """Returns how many pins the study then has."""
    from dashboard.components.frame import PAGES  # The frame holds this file's button and dialog.

    view = view.at(**PAGES[view.page].corrections(view))
    _require_shown(view)
    return len(add_pin(as_seen(view.study, None), view.page, view.query, note))


def _require_shown(view: View) -> None:
    """Raises what the page would. A slow method may be pinned before it is run, and is not started here."""
    request = request_at(view.page, view.query, view.study)
    request.completed(view.study)
    if request.is_slow:
        return
    if result := run_or_start(view.study, request):
        exhibit_of(result, view.look, view.page)
    elif (job := unfinished_job(view.study, request)) and job.status.state == "failed":
        raise GazediffError(job.status.error)


@callback(
    Input("pin-save", "n_clicks"),
    State("pin-note", "value"),
    State("url", "pathname"),
    State("url", "search"),
    running=[(Output("pin-save", "disabled"), True, False)],
    prevent_initial_call=True,
)
def _save(clicks: Any, note: str | None, page: str, search: str | None) -> None:
    if not clicks:
        return
    try:
        count = pin_view(View.from_search(search, page), note or "")
    except (GazediffError, OSError) as error:
        set_props("pin-problem", {"children": f"This view cannot be pinned. {error}"})
    else:
        set_props("pin-note", {"value": ""})
        set_props("pin-dialog", {"is_open": False})
        set_props("pinned", {"children": f"Pinned ({count} in all)", "is_open": True})


clientside_callback(
    "clicks => clicks ? [true, ''] : [dash_clientside.no_update, dash_clientside.no_update]",
    Output("pin-dialog", "is_open"),
    Output("pin-problem", "children"),
    Input("pin", "n_clicks"),
    prevent_initial_call=True,
)
clientside_callback(
    "() => false",
    Output("pin-dialog", "is_open", allow_duplicate=True),
    Input("pin-cancel", "n_clicks"),
    prevent_initial_call=True,
)
