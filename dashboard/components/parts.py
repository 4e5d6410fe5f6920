"""Small pieces that every page uses. Text always goes in as text, never as Markdown or HTML."""

from collections.abc import Iterable, Mapping
from typing import Any

from dash import html
from dash.development.base_component import Component

from analysis.interface.figures import as_json
from analysis.interface.methods import Test, Verdict
from analysis.interface.words import unbroken
from dashboard.components import live

Children = list[Any]


def marks(**values: str) -> dict[str, Any]:
    """Attributes that the scripts in `assets/` act on."""
    return {f"data-{key.replace('_', '-')}": value for key, value in values.items()}


def widget(kind: str, name: str, **settings: Any) -> html.Div:
    """An element that `gazediff.widgets[kind]` draws."""
    own_id = f"{kind}-{name}".replace(".", "_").replace("{", "_")
    return html.Div(
        id=own_id,
        className=f"{kind}-widget",
        **marks(widget=kind, settings=as_json(settings | {"name": name})),
    )


def answer(sentence: str, detail: str = "") -> html.Div:
    size = "long" if len(sentence) > 170 else ""
    return html.Div(
        [html.H1(unbroken(sentence), className=size), html.P(unbroken(detail)) if detail else None],
        className="answer",
    )


def problem(message: str, *ways_on: Any) -> html.Div:
    return html.Div([html.Span(message), *ways_on], role="alert", className="problem")


def panel(*children: Any) -> html.Div:
    return html.Div(list(children), className="panel")


def section(title: str, *children: Any) -> html.Section:
    return html.Section([html.H2(title), *children], className="panel")


def folded(title: str, *children: Any) -> html.Details:
    return html.Details([html.Summary(title), *children], className="panel")


def columns(*children: Any) -> html.Div:
    return html.Div(list(children), className="columns")


def bullets(lines: Iterable[str]) -> html.Ul:
    return html.Ul([html.Li(line) for line in lines], className="notes")


def caption(text: str) -> html.P:
    return html.P(unbroken(text), className="caption")


def badge(test: Test) -> html.Span:
    kind = {Verdict.DIFFERS: "differs", Verdict.IN_SAMPLE: "in-sample"}.get(test.verdict, "")
    return html.Span(str(test.verdict), className=f"verdict {kind}")


def field(label: str, control: Component, kind: str = "", **attributes: Any) -> html.Label:
    return html.Label([html.Span(label), control], className=f"field {kind}", **attributes)


def group(title: str, *controls: Any, kind: str = "", **attributes: Any) -> html.Div:
    """Like `field`, for controls that a label element cannot wrap."""
    labelled: dict[str, Any] = {"role": "group", "aria-label": title, **attributes}
    return html.Div([html.Span(title), html.Div(list(controls))], className=f"field {kind}", **labelled)


def controls(*fields: Any) -> html.Div:
    """A row. A function of the view among them becomes a part that follows the address."""
    return html.Div([live.control(each) if callable(each) else each for each in fields], className="controls")


def options(choices: Mapping[str, Any] | Iterable[str]) -> list[Any]:
    labels = choices if isinstance(choices, Mapping) else {choice: choice for choice in choices}
    return [{"label": label, "value": value} for value, label in labels.items()]


def button(label: str, kind: str = "", **attributes: Any) -> html.Button:
    return html.Button(label, className=f"btn btn-sm {kind}", **attributes)


def link_button(label: str, href: str, **attributes: Any) -> html.A:
    return html.A(label, href=href, className="btn btn-sm", **attributes)
