"""Controls that write to the address. `assets/address.js` does the writing, by each control's rule.

A rule has:
    key: what the control sets. Without one, each of its values is a JSON object of changes.
    clears: keys that lapse with any change, or "all".
    start: changes that are made first, unless the address has the first of their keys.
    usual: what a slider shows while the address lacks its key.
    order, least, none: for a list, the order to keep, the fewest entries, and what stands for an empty one.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import dash_bootstrap_components as dbc
from dash import MATCH, ClientsideFunction, Input, clientside_callback, dcc, html

from analysis.interface.figures import as_json
from dashboard.components import live
from dashboard.components.parts import button, field, group, marks, options
from dashboard.state.view import View

Choices = Mapping[str, Any] | Iterable[str]
_AS_BUTTONS: dict[str, Any] = {
    "class_name": "choice-buttons",
    "input_class_name": "btn-check",
    "label_class_name": "btn btn-sm",
}

clientside_callback(
    ClientsideFunction("address", "controlChanged"),
    Input({"control": MATCH}, "value"),
    prevent_initial_call=True,
)


def _ruled(name: str, **rule: Any) -> dict[str, Any]:
    return marks(control=name, rule=as_json(rule))


def setter(label: str, changes: Mapping[str, Any], kind: str = "", **attributes: Any) -> html.Button:
    """A button that changes these keys. None removes one."""
    return button(label, kind, **marks(set=as_json(changes)), **attributes)


def link_with(label: Any, path: str, changes: Mapping[str, Any], **attributes: Any) -> html.A:
    """A link to a page or a download, with whatever the address says when it is clicked, and these changes."""
    return html.A(label, href=path, **marks(set=as_json(changes)), **attributes)


def _select(name: str, choices: Choices, value: str) -> dbc.Select:
    """A value from an address shows even if it is no choice. Dash has no empty option, so a space stands for it."""
    listed = options(choices)
    if value not in (each["value"] for each in listed):
        listed += options([value])
    spaced = [each | {"value": each["value"] or " "} for each in listed]
    return dbc.Select(spaced, value or " ", id={"control": name}, size="sm")


def menu(label: str, key: str, choices: Choices, value: str, kind: str = "", **rule: Any) -> html.Label:
    return field(label, _select(key, choices, value), kind, **_ruled(key, key=key, **rule))


def menu_of_changes(
    label: str, choices: Mapping[str, Mapping[str, Any]], chosen: str, kind: str = ""
) -> html.Label:
    """Each choice, by its label, changes several keys."""
    values = {text: as_json(changes) for text, changes in choices.items()}
    labels = {value: text for text, value in values.items()} | ({} if chosen in values else {"{}": chosen})
    return field(label, _select(label, labels, values.get(chosen, "{}")), kind, **_ruled(label))


def toggle(label: str, key: str, choices: Choices, value: str, **rule: Any) -> html.Div:
    buttons = dbc.RadioItems(options(choices), value, id={"control": key}, **_AS_BUTTONS)
    return group(label, buttons, **_ruled(key, key=key, **rule))


def switches(label: str, key: str, choices: Choices, chosen: Iterable[str], **rule: Any) -> html.Div:
    """A few choices, of which any number can be on."""
    listed = options(choices)
    on = [each["value"] for each in listed if each["value"] in chosen]
    buttons = dbc.Checklist(listed, on, id={"control": key}, **_AS_BUTTONS)
    return group(label, buttons, **_ruled(key, key=key, **rule))


def several(
    label: str, key: str, choices: Choices, chosen: Iterable[str], placeholder: str = "None", **rule: Any
) -> html.Div:
    """Any number out of a long list, which can be searched."""
    listed, values = options(choices), list(chosen)
    known = {each["value"] for each in listed}
    listed += options(each for each in values if each not in known)
    dropdown = dcc.Dropdown(listed, values, id={"control": key}, multi=True, placeholder=placeholder)
    return group(label, dropdown, kind="several", **_ruled(key, key=key, **rule))


def typed(
    view: View, label: str, key: str, placeholder: str = "", is_number: bool = True, **rule: Any
) -> html.Label:
    """Applies on Enter, or when it is left. Numbers are text too, since a field for numbers hides what is mistyped."""
    start = rule.get("start", {})
    box = dbc.Input(
        id=live.movable_id("typed", key),
        value=(view if next(iter(start), "") in view.query else view.at(**start)).get(key),
        inputmode="decimal" if is_number else None,
        placeholder=placeholder,
        debounce=True,
        size="sm",
        autocomplete="off",
        class_name="typed",
    )
    return field(label, box, "narrow" if is_number else "", **_ruled(key, key=key, **rule))


def slider(
    view: View, label: str, key: str, default: float, low: float, high: float, step: float
) -> html.Label:
    """Applies when it is let go. Its label's number is a part of its own, so that no drag is cut off."""
    control = dbc.Input(
        id=live.movable_id("typed", key),
        type="range",
        value=view.get(key, str(default)),
        min=low,
        max=high,
        step=step,
        class_name="typed plain-range",
    )
    title: Any = [f"{label} ", live.control(lambda view: view.get(key, f"{default:g}"))]
    return field(title, control, "slider", **_ruled(key, key=key, usual=default))
