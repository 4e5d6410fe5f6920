"""Buttons that change something. Each calls a function, which may refuse, and the page is then brought up to date."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import dash_bootstrap_components as dbc
from dash import (
    ALL,
    MATCH,
    ClientsideFunction,
    Input,
    Output,
    State,
    callback,
    clientside_callback,
    ctx,
    html,
    set_props,
)

from analysis import GazediffError, Study
from analysis.interface.figures import as_json
from dashboard.components.parts import button, field
from dashboard.state.seen import as_seen
from dashboard.state.view import View

Act = TypeVar("Act", bound=Callable[..., None])
_ACTIONS: dict[str, Callable[..., None]] = {}
_BUTTON = {"action": MATCH, "with": MATCH, "label": MATCH}


@dataclass(frozen=True)
class Click:
    """What the page said when the button was pressed."""

    view: View
    entries: dict[str, Any]
    seen: dict[str, Any] | None

    @cached_property
    def study(self) -> Study:
        """For making a change. The library refuses one that rests on what has changed since it was shown."""
        return as_seen(self.view.study, self.seen)


def action(act: Act) -> Act:
    """Makes `act(click, **content)` available to `action_button`."""
    _ACTIONS[_name_of(act)] = act
    return act


def _name_of(act: Callable[..., None]) -> str:
    return f"{act.__module__.rpartition('.')[2]} {act.__name__}"


def action_button(
    label: str, act: Callable[..., None], kind: str = "", title: str | None = None, **content: Any
) -> html.Button:
    own_id = {"action": _name_of(act), "with": as_json(content), "label": label}
    return button(label, f"once {kind}", id=own_id, title=title)


def entry(label: str, name: str, value: str = "", **attributes: Any) -> html.Label:
    """A field that actions read from `Click.entries`. It belongs in a layout, where nothing draws it again.

    Enter in it presses the action button of its row.
    """
    box = dbc.Input(id={"entry": name}, value=value, size="sm", autocomplete="off", **attributes)
    return field(label, box, "entry")


def redraw() -> None:
    """Call from a callback that has changed what the page shows."""
    set_props("redraw", {"data": time.time()})


def go(**changes: Any) -> None:
    """Call from a callback to change these keys of the address, and with `page` its page."""
    set_props("go", {"data": {"changes": changes, "at": time.time()}})


def complain(message: str) -> None:
    """Call from a callback to show a refusal above the page, or with "" to take it away."""
    set_props("notice", {"children": message, "is_open": bool(message)})


def carry_out(change: Callable[[], None]) -> None:
    """Call from a callback to make a change, show any refusal, and bring the page up to date."""
    try:
        change()
    except (GazediffError, OSError) as error:
        complain(str(error))
    else:
        complain("")
    redraw()


@callback(
    Input(_BUTTON, "n_clicks"),
    State("url", "pathname"),
    State("url", "search"),
    State({"shown": ALL}, "data"),
    State({"entry": ALL}, "value"),
    running=[(Output(_BUTTON, "disabled"), True, False)],
    prevent_initial_call=True,
)
def _act(
    clicks: int | None, page: str, search: str | None, shown: list[dict[str, Any]], _entries: Any
) -> None:
    if not clicks:
        return
    entries = {each["id"]["entry"]: each.get("value") for each in ctx.states_list[-1]}
    click = Click(View.from_search(search, page), entries, shown[0]["seen"] if shown else None)
    carry_out(lambda: _ACTIONS[ctx.triggered_id["action"]](click, **json.loads(ctx.triggered_id["with"])))


clientside_callback(ClientsideFunction("address", "follow"), Input("go", "data"), prevent_initial_call=True)
