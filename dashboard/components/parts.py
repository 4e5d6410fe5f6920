"""Small pieces that every page uses. Text always goes in as text, never as Markdown or HTML."""

from collections.abc import Iterable, Mapping
from typing import Any

import dash_bootstrap_components as dbc
from dash import html
from dash.development.base_component import Component

from analysis._base.words import unbroken
from analysis.figures.theme import Figure, as_json
from analysis.inference.verdicts import Test, Verdict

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


def problem(message: str) -> html.Div:
    return html.Div(message, role="alert", className="problem")


def graph(figure: Figure, name: str, **settings: Any) -> html.Div:
    return widget("figure", name, figure=figure, **settings)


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


def group(title: str, *controls: Any, kind: str = "") -> html.Div:
    """Like `field`, for controls that a label element cannot wrap."""
    labelled: dict[str, Any] = {"role": "group", "aria-label": title}
    return html.Div([html.Span(title), html.Div(list(controls))], className=f"field {kind}", **labelled)


def controls(*fields: Any) -> html.Div:
    return html.Div(list(fields), className="controls")


def options(choices: Mapping[str, str] | Iterable[str]) -> list[Any]:
    labels = choices if isinstance(choices, Mapping) else {choice: choice for choice in choices}
    return [{"label": label, "value": value} for value, label in labels.items()]


def button(label: str, kind: str = "", **attributes: Any) -> html.Button:
    return html.Button(label, className=f"btn btn-sm {kind}", **attributes)


def link_button(label: str, href: str, **attributes: Any) -> html.A:
    return html.A(label, href=href, className="btn btn-sm", **attributes)


def action(label: str, route: str, kind: str = "", title: str | None = None, **content: Any) -> html.Button:
    """Posts the content, the address and the fields of its form to `/api/route`, and draws the page again."""
    return button(label, kind, title=title, **marks(post=route, content=as_json(content)))


def entry(label: str, name: str, value: Any = None) -> html.Label:
    """A field of an action's form."""
    return field(label, dbc.Input(name=name, value=value, size="sm", autocomplete="off"))


def form(*children: Any, kind: str = "") -> html.Div:
    return html.Div(list(children), className=kind, **marks(form="1"))
