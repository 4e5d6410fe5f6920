"""Controls that write to the address, through `assets/address.js`. The page is then drawn from that."""

from collections.abc import Iterable, Mapping
from typing import Any

import dash_bootstrap_components as dbc
from dash import html

from analysis.figures.theme import as_json
from dashboard.components.parts import button, field, group, marks, options
from dashboard.state.view import View

Choices = Mapping[str, str] | Iterable[str]


def setter(
    label: str, changes: Mapping[str, Any], is_on: bool | None = None, kind: str = "", **attributes: Any
) -> html.Button:
    """A button that changes these keys. None removes one."""
    pressed: dict[str, Any] = {} if is_on is None else {"aria-pressed": str(is_on).lower()}
    return button(label, kind, **marks(set=as_json(changes)), **pressed, **attributes)


def _select(choices: Choices, value: str) -> dbc.Select:
    """Dash gives an empty value no option of its own, so a space stands for it."""
    listed = [each | {"value": each["value"] or " "} for each in options(choices)]
    return dbc.Select(listed, value or " ", size="sm")


def menu(
    label: str, key: str, choices: Choices, value: str, kind: str = "", clears: Iterable[str] = ()
) -> html.Label:
    return field(label, _select(choices, value), kind, **marks(address=key, clears=" ".join(clears)))


def menu_of_changes(label: str, choices: Mapping[str, Mapping[str, Any]], chosen: str) -> html.Label:
    """Each choice, by its label, changes several keys."""
    values = {text: as_json(changes) for text, changes in choices.items()}
    control = _select({value: text for text, value in values.items()}, values.get(chosen, ""))
    return field(label, control, **marks(address="*"))


def toggle(label: str, key: str, choices: Mapping[str, str], value: str) -> html.Div:
    return group(
        label, *(setter(text, {key: each}, each == value) for each, text in choices.items()), kind="toggle"
    )


def switches(label: str, key: str, choices: Iterable[str], chosen: Iterable[str]) -> html.Div:
    """Any number of them can be on."""
    on = set(chosen) - {"none"}
    return group(
        label,
        *(setter(each, {key: sorted(on ^ {each}) or "none"}, each in on) for each in choices),
        kind="toggle",
    )


def several(view: View, label: str, key: str, choices: Mapping[str, str]) -> html.Div:
    """Those that are chosen as buttons that take them away, and a menu that adds one."""
    chosen = view.query.get(key, [])
    rest = {"": "Add…"} | {value: text for value, text in choices.items() if value not in chosen}
    adding = html.Label(
        [html.Span(label, className="visually-hidden"), _select(rest, "")], **marks(address=key, appends="1")
    )
    chips = [
        setter(f"{choices.get(each, each)} ×", {key: [other for other in chosen if other != each]}, True)
        for each in chosen
    ]
    return group(label, *chips, adding, kind="toggle")


def number(view: View, label: str, key: str, placeholder: str = "", value: str | None = None) -> html.Label:
    """As text, since a field for numbers hides what was mistyped."""
    control = dbc.Input(
        value=view.get(key) if value is None else value,
        inputmode="decimal",
        placeholder=placeholder,
        size="sm",
        autocomplete="off",
    )
    return field(label, control, "narrow", **marks(address=key))


def text(view: View, label: str, key: str, clears: Iterable[str] = ()) -> html.Label:
    control = dbc.Input(value=view.get(key), size="sm", type="search")
    return field(label, control, **marks(address=key, clears=" ".join(clears)))


def slider(label: str, key: str, value: float, low: float, high: float, step: float) -> html.Label:
    control = dbc.Input(type="range", value=value, min=low, max=high, step=step, class_name="plain-range")
    return field(label, control, "slider", **marks(address=key))
